// SPDX-License-Identifier: GPL-2.0-only
#include "discovered.h"

#include "model/computation/gaps.h"
#include "model/computation/gather.h"
#include "read/output/table.h"

struct parts {
	struct computation *computation;
	struct gather *gather; /* NULL once it has finished */
};

static const char *const use_keys[COMP_USES] = {
	[COMP_OPENED] = "opened",     [COMP_INHERITED] = "inherited", [COMP_CREATED] = "created",
	[COMP_WRITABLE] = "writable", [COMP_MAPPED] = "mapped",	      [COMP_LOCKED] = "locked",
	[COMP_LISTENED] = "listened", [COMP_CONNECTED] = "connected", [COMP_ACCEPTED] = "accepted",
	[COMP_JOINED] = "joined",
};

gboolean discovered_prepare(struct study *study, GError **error)
{
	if (!study->paths[1])
		return TRUE;
	return view_misuse(error, "--%s takes one trace at a time", study->view->option);
}

void discovered_listen(struct study *study, struct input *input, struct decoder *decoder)
{
	struct parts *parts = g_new(struct parts, 1);

	parts->computation = computation_new(input->trace);
	parts->gather = gather_new(parts->computation, &study->selection);
	decoder_listen(decoder, &gather_ops, parts->gather);
	study->data = parts;
}

struct computation *discovered_so_far(const struct study *study)
{
	return ((struct parts *)study->data)->computation;
}

const struct computation *discovered_finish(const struct study *study)
{
	struct parts *parts = study->data;

	g_clear_pointer(&parts->gather, gather_finish);
	return parts->computation;
}

void discovered_clear(struct study *study)
{
	if (!study->data)
		return;
	discovered_finish(study);
	computation_free(discovered_so_far(study));
	g_clear_pointer(&study->data, g_free);
}

json_t *discovered_head(const struct study *study)
{
	const struct computation *computation = discovered_finish(study);
	json_t *head = json_pack("{sbso}", "complete", !computation->gaps->len, "gaps",
				 data_texts(computation->gaps));

	json_object_update_new(head, describe_study(study));
	return head;
}

void discovered_set_id(json_t *object, const char *key, guint64 id)
{
	json_object_set_new(object, key, id ? json_integer((json_int_t)id) : json_null());
}

void discovered_set_traffic(json_t *object, const struct comp_traffic *traffic)
{
	data_set_number(object, "read_bytes", (double)traffic->read_bytes);
	data_set_number(object, "written_bytes", (double)traffic->written_bytes);
	data_set_number(object, "reads", (double)traffic->reads);
	data_set_number(object, "writes", (double)traffic->writes);
}

static void set_unseen(json_t *object, guint unseen)
{
	json_t *list = json_array();

	for (guint i = 0; i < COMP_UNSEEN_KINDS; i++)
		if (unseen & COMP_BIT(i))
			json_array_append_new(list, json_string(gaps_unseen[i].key));
	json_object_set_new(object, "unseen", list);
}

json_t *discovered_process(const struct comp_process *process)
{
	const struct comp_object *through = process->joined_through;
	json_t *object = json_object();

	data_set_number(object, "pid", process->pid);
	data_set_text(object, "name", process->name);
	data_set_text(object, "joined_by", computation_reason(process->joined));
	discovered_set_id(object, "id", process->id);
	describe_id(object, "parent", process->parent ? process->parent->pid : 0);
	discovered_set_id(object, "parent_id", process->parent ? process->parent->id : 0);
	discovered_set_id(object, "joined_through", through && through->selected ? through->id : 0);
	describe_id(object, "hops", process->hops);
	data_set_number(object, "cpu_ns", (double)process->work.cpu_ns);
	set_unseen(object, process->unseen);
	return object;
}

json_t *discovered_object(const struct comp_object *source)
{
	json_t *object = json_object(), *peers = json_array();

	discovered_set_id(object, "id", source->id);
	data_set_text(object, "kind", computation_kind(source->kind));
	data_set_text(object, "name", source->name);
	json_object_set_new(object, "names", data_texts(source->names));
	for (guint i = 0; source->peers && i < source->peers->len; i++) {
		const struct comp_object *peer = source->peers->pdata[i];

		if (peer->selected)
			json_array_append_new(peers, json_integer((json_int_t)peer->id));
	}
	json_object_set_new(object, "peers", peers);
	set_unseen(object, source->unseen);
	return object;
}

json_t *discovered_edge(const struct comp_edge *edge)
{
	json_t *object = json_object(), *uses = json_array();

	data_set_number(object, "pid", edge->process->pid);
	discovered_set_id(object, "object", edge->object->id);
	discovered_set_traffic(object, &edge->traffic);
	discovered_set_id(object, "process", edge->process->id);
	for (guint i = 0; i < COMP_USES; i++)
		if (edge->uses & COMP_BIT(i))
			json_array_append_new(uses, json_string(use_keys[i]));
	json_object_set_new(object, "uses", uses);
	return object;
}

char *discovered_gaps(const struct computation *computation)
{
	GString *text;

	if (!computation->gaps->len)
		return NULL;
	text = g_string_new("Not complete");
	for (guint i = 0; i < computation->gaps->len; i++)
		g_string_append_printf(text, "%s %s", i ? ";" : ":",
				       (char *)computation->gaps->pdata[i]);
	return g_string_free(g_string_append_c(text, '.'), FALSE);
}

void discovered_print_gaps(const struct study *study, gboolean under_table)
{
	g_autofree char *gaps = discovered_gaps(discovered_finish(study));

	if (gaps && under_table) {
		table_gap();
		table_paragraph("", "%s", gaps);
	} else if (gaps) {
		g_printerr("appfp-read: %s\n", gaps);
	}
}
