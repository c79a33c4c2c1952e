// SPDX-License-Identifier: GPL-2.0-only
#include "discovered.h"

#include "model/computation/gaps.h"
#include "model/computation/gather.h"

struct discovered {
	struct computation *computation;
	struct gather *gather; /* NULL once it has finished */
};

gboolean discovered_prepare(struct study *study, GError **error)
{
	if (!study->paths[1])
		return TRUE;
	return view_misuse(error, "--%s takes one trace at a time", study->view->option);
}

void discovered_listen(struct study *study, struct input *input, struct decoder *decoder)
{
	struct discovered *discovered = g_new(struct discovered, 1);

	discovered->computation = computation_new(input->trace);
	discovered->gather = gather_new(discovered->computation, &study->selection);
	decoder_listen(decoder, &gather_ops, discovered->gather);
	study->data = discovered;
}

struct computation *discovered_so_far(const struct study *study)
{
	return ((struct discovered *)study->data)->computation;
}

const struct computation *discovered_finish(const struct study *study)
{
	struct discovered *discovered = study->data;

	g_clear_pointer(&discovered->gather, gather_finish);
	return discovered->computation;
}

void discovered_clear(struct study *study)
{
	if (!study->data)
		return;
	discovered_finish(study);
	computation_free(discovered_so_far(study));
	g_clear_pointer(&study->data, g_free);
}

void discovered_add_head(const struct study *study)
{
	const struct computation *computation = discovered_finish(study);

	document_flag(study->document, "complete", !computation->gaps->len);
	document_texts(study->document, "gaps", computation->gaps);
	describe_study(study->document, study);
}

void discovered_add_traffic(struct document *doc, const struct comp_traffic *traffic)
{
	document_number(doc, "read_bytes", (double)traffic->read_bytes);
	document_number(doc, "written_bytes", (double)traffic->written_bytes);
	document_number(doc, "reads", (double)traffic->reads);
	document_number(doc, "writes", (double)traffic->writes);
}

static void add_unseen(struct document *doc, guint unseen)
{
	json_t *list = json_array();

	for (guint i = 0; i < COMP_UNSEEN_KINDS; i++)
		if (unseen & COMP_BIT(i))
			json_array_append_new(list, json_string(gaps_unseen[i].key));
	document_value(doc, "unseen", list);
}

void discovered_add_process(struct document *doc, const struct comp_process *process)
{
	const struct comp_object *through = process->joined_through;

	document_row(doc);
	document_number(doc, "pid", process->pid);
	document_text(doc, "name", process->name);
	document_text(doc, "joined_by", computation_reason(process->joined));
	document_id(doc, "id", process->id);
	document_id(doc, "parent", process->parent ? process->parent->pid : 0);
	document_id(doc, "parent_id", process->parent ? process->parent->id : 0);
	document_id(doc, "joined_through", through && through->selected ? through->id : 0);
	document_id(doc, "hops", process->hops);
	document_number(doc, "cpu_ns", (double)process->work.cpu_ns);
	add_unseen(doc, process->unseen);
}

void discovered_add_object(struct document *doc, const struct comp_object *object)
{
	json_t *peers = json_array();

	document_row(doc);
	document_id(doc, "id", object->id);
	document_text(doc, "kind", computation_kind(object->kind));
	document_text(doc, "name", object->name);
	document_texts(doc, "names", object->names);
	for (guint i = 0; object->peers && i < object->peers->len; i++) {
		const struct comp_object *peer = object->peers->pdata[i];

		if (peer->selected)
			json_array_append_new(peers, json_integer((json_int_t)peer->id));
	}
	document_value(doc, "peers", peers);
	add_unseen(doc, object->unseen);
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

void discovered_add_gaps(const struct study *study)
{
	g_autofree char *gaps = discovered_gaps(discovered_finish(study));

	if (!gaps)
		return;
	document_gap(study->document);
	document_note(study->document, gaps);
}
