// SPDX-License-Identifier: GPL-2.0-only
#include "spent.h"

#include "read/output/page.h"
#include "read/views/causes/causes.h"
#include "read/views/stacks/flame.h"
#include "util/text.h"

#define MOST_MEMBERS 25

/* The time of each kind that has any, and the largest in words. */
static json_t *describe_whole(const struct causes *causes)
{
	json_t *kinds = json_object(), *whole = json_pack("{so}", "kinds", kinds);
	struct lead leads[CAUSE_KINDS];
	guint count = leading_kinds(causes, leads);
	g_autofree char *words = count ? causes_lead_phrase(&leads[0]) : NULL;

	for (guint i = 0; i < count; i++)
		data_set_number(kinds, cause_kind_name(leads[i].all.kind), leads[i].all.ns);
	data_set_number(whole, "working_ns", causes_working_ns(causes));
	json_object_set_new(whole, "finding",
			    count ? json_sprintf("%s %s", text_percent(leads[0].share).text,
						 words) :
				    json_string("idle"));
	return whole;
}

static json_t *describe_members(const struct study *study, const struct series_group *group)
{
	g_autoptr(GList) members = series_group_members(group);
	json_t *list = json_array();

	for (const GList *link = members; link && json_array_size(list) < MOST_MEMBERS;
	     link = link->next) {
		const struct series_member *member = link->data;
		const struct causes *causes = series_program_causes(study->series,
								    g_intern_string(member->name));
		json_t *object = describe_whole(causes ?: &(struct causes){ 0 });

		data_set_text(object, "name", member->name);
		data_set_number(object, "processes", member->processes);
		json_array_append_new(list, object);
	}
	return list;
}

static json_t *describe_columns(const struct study *study, const struct causes *causes)
{
	json_t *kinds = json_array();

	for (enum cause_kind kind = 0; kind < CAUSE_IDLE; kind++) {
		double ns[CAUSES_COLUMNS];
		float threads[CAUSES_COLUMNS];

		if (!causes_kind_ns(causes, kind))
			continue;
		causes_over_time(causes, kind, ns);
		for (guint i = 0; i < CAUSES_COLUMNS; i++)
			threads[i] = (float)(ns[i] / causes_column_ns(causes));
		json_array_append_new(kinds,
				      json_pack("{ss so}", "kind", cause_kind_name(kind), "threads",
						page_floats(threads, CAUSES_COLUMNS)));
	}
	return json_pack("{sf sf so}", "start_ns", (double)study->selection.from_ns, "width_ns",
			 causes_column_ns(causes), "kinds", kinds);
}

json_t *spent_new(const struct study *study, const struct series_group *group)
{
	struct document *answer, *tree;
	json_t *spent;

	if (!group->causes.known)
		return json_null();
	tree = document_new(FORMAT_VALUE, FALSE);
	causes_add_tree(tree, group);
	spent = document_take_value(tree);
	answer = page_document();
	causes_add_answer(answer, study, group);
	json_object_set_new(spent, "answer", page_blocks(answer));
	json_object_set_new(spent, "columns", describe_columns(study, &group->causes));
	json_object_set_new(spent, "flame", flame_new(study, group));
	json_object_set_new(spent, "whole", describe_whole(&group->causes));
	json_object_set_new(spent, "members", describe_members(study, group));
	data_set_number(spent, "programs", group->members ? g_hash_table_size(group->members) : 0);
	return spent;
}

json_t *spent_titles(void)
{
	json_t *titles = json_object();

	for (enum cause_kind kind = 0; kind < CAUSE_IDLE; kind++)
		data_set_text(titles, cause_kind_name(kind), cause_kind_title(kind));
	return titles;
}
