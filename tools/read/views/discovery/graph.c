// SPDX-License-Identifier: GPL-2.0-only
#include "discovered.h"
#include "graph.h"
#include "graph_waits.h"
#include "read/study/save.h"

#include <stdio.h>

static gboolean as_dot;

static const GOptionEntry options[] = {
	{ "dot", 0, 0, G_OPTION_ARG_NONE, &as_dot, "Print the graph for Graphviz", NULL },
	G_OPTION_ENTRY_NULL,
};

static const char *const use_keys[COMP_USES] = {
	[COMP_OPENED] = "opened",     [COMP_INHERITED] = "inherited", [COMP_CREATED] = "created",
	[COMP_WRITABLE] = "writable", [COMP_MAPPED] = "mapped",	      [COMP_LOCKED] = "locked",
	[COMP_LISTENED] = "listened", [COMP_CONNECTED] = "connected", [COMP_ACCEPTED] = "accepted",
	[COMP_JOINED] = "joined",
};

static gboolean prepare(struct study *study, GError **error)
{
	const char *fault = NULL;

	if (as_dot + !!study->output + (study->format != FORMAT_TEXT) > 1)
		fault = "choose one of --json, --csv, --dot and -o";
	else if (study->output && !g_str_has_suffix(study->output, ".svg"))
		fault = "--graph -o takes FILE.svg; for another format, pipe --dot to Graphviz's dot";
	return fault ? view_misuse(error, "%s", fault) : discovered_prepare(study, error);
}

static void add_edge(struct document *doc, const struct comp_edge *edge)
{
	json_t *uses = json_array();

	document_row(doc);
	document_number(doc, "pid", edge->process->pid);
	document_id(doc, "object", edge->object->id);
	discovered_add_traffic(doc, &edge->traffic);
	document_id(doc, "process", edge->process->id);
	for (guint i = 0; i < COMP_USES; i++)
		if (edge->uses & COMP_BIT(i))
			json_array_append_new(uses, json_string(use_keys[i]));
	document_value(doc, "uses", uses);
}

static void add_signal(struct document *doc, const struct comp_signal *signal)
{
	document_row(doc);
	document_number(doc, "pid", signal->pid);
	document_number(doc, "target_pid", signal->target_pid);
	document_number(doc, "signal", signal->number);
	document_number(doc, "count", (double)signal->count);
}

static void add_lists(struct document *doc, const struct computation *computation)
{
	document_list(doc, "processes");
	for (guint i = 0; i < computation->processes->len; i++)
		discovered_add_process(doc, computation->processes->pdata[i]);
	document_end(doc);
	document_list(doc, "objects");
	for (guint i = 0; i < computation->objects->len; i++)
		discovered_add_object(doc, computation->objects->pdata[i]);
	document_end(doc);
	document_list(doc, "edges");
	for (guint i = 0; i < computation->edges->len; i++)
		add_edge(doc, computation->edges->pdata[i]);
	document_end(doc);
	document_list(doc, "signals");
	for (guint i = 0; i < computation->signals->len; i++)
		add_signal(doc, computation->signals->pdata[i]);
	document_end(doc);
}

/* CSV joins the lists: it has a line for each edge, and one for a process that has none. */
static void add_joined_process(struct document *doc, const struct comp_process *process)
{
	discovered_add_process(doc, process);
	if (!process->edges->len)
		document_csv_line(doc);
	document_list(doc, "edges");
	for (guint i = 0; i < process->edges->len; i++) {
		const struct comp_edge *edge = process->edges->pdata[i];

		add_edge(doc, edge);
		document_text(doc, "kind", computation_kind(edge->object->kind));
		document_text(doc, "object_name", edge->object->name);
		document_csv_line(doc);
	}
	document_end(doc);
}

static void add_joined(struct document *doc, const struct computation *computation)
{
	document_csv(
		doc,
		"/pid,program=/name,/joined_by,/parent,object,kind,name=object_name,read_bytes,written_bytes");
	document_list(doc, "processes");
	for (guint i = 0; i < computation->processes->len; i++)
		add_joined_process(doc, computation->processes->pdata[i]);
	document_end(doc);
}

static void add_tree(const struct study *study)
{
	struct outline *outline = outline_new(discovered_finish(study), study->all);
	g_autofree char *tree = graph_tree_new(outline);

	if (*tree)
		document_line(study->document, "%.*s", (int)strlen(tree) - 1, tree);
	outline_free(outline);
}

/* Without discovery, a machine's processes are a hundred boxes that would bury the waits. */
static gboolean is_crowd(const struct study *study)
{
	const struct computation *computation = discovered_finish(study);

	return computation->trace->scope == APPFP_SCOPE_MACHINE && !computation->discovery.watch &&
	       !study->all;
}

/* A picture is not a document: Graphviz draws it. */
static gboolean draw(const struct study *study, GError **error)
{
	struct outline *outline = outline_new(discovered_finish(study), study->all);
	g_autofree char *gaps = discovered_gaps(discovered_finish(study));
	g_autofree char *waits = graph_waits_dot(study);
	g_autoptr(GString)
		dot = graph_dot_new(waits && is_crowd(study) ? NULL : outline, waits, gaps);
	g_autofree char *svg = as_dot ? NULL : graph_dot_draw(dot, error);

	outline_free(outline);
	if (as_dot)
		printf("%s", dot->str);
	else if (!svg || !save_output(study, svg, strlen(svg), error))
		return FALSE;
	if (gaps)
		g_printerr("appfp-read: %s\n", gaps);
	return TRUE;
}

static gboolean show(struct study *study, GError **error)
{
	if (as_dot || study->output)
		return draw(study, error);
	discovered_add_head(study);
	if (study->format == FORMAT_JSON)
		add_lists(study->document, discovered_finish(study));
	else if (study->format == FORMAT_CSV)
		add_joined(study->document, discovered_finish(study));
	else
		add_tree(study);
	if (study->format != FORMAT_CSV)
		graph_waits_add(study->document, study);
	discovered_add_gaps(study);
	return TRUE;
}

const struct view graph_view = {
	.option = "graph",
	.help = "Draw the processes, the objects between them, and who waits for whom",
	.options = options,
	.saves = CONTENT_GRAPH,
	.prepare = prepare,
	.listen = discovered_listen,
	.show = show,
	.clear = discovered_clear,
};
