// SPDX-License-Identifier: GPL-2.0-only
#include "discovered.h"
#include "graph_dot.h"
#include "graph_tree.h"
#include "read/study/save.h"

#include <stdio.h>

static gboolean as_dot;

static const GOptionEntry options[] = {
	{ "dot", 0, 0, G_OPTION_ARG_NONE, &as_dot, "Print the graph for Graphviz", NULL },
	G_OPTION_ENTRY_NULL,
};

static const char *const columns[] = {
	"pid",	"program", "joined_by",	 "parent",	  "object",
	"kind", "name",	   "read_bytes", "written_bytes", NULL,
};

static gboolean prepare(struct study *study, GError **error)
{
	const char *fault = NULL;

	if (as_dot + !!study->output + (study->format != FORMAT_TABLE) > 1)
		fault = "choose one of --json, --csv, --dot and -o";
	else if (study->output && !g_str_has_suffix(study->output, ".svg"))
		fault = "--graph -o takes FILE.svg; for another format, pipe --dot to Graphviz's dot";
	return fault ? view_misuse(error, "%s", fault) : discovered_prepare(study, error);
}

static json_t *describe_signal(const struct comp_signal *signal)
{
	json_t *object = json_object();

	data_set_number(object, "pid", signal->pid);
	data_set_number(object, "target_pid", signal->target_pid);
	data_set_number(object, "signal", signal->number);
	data_set_number(object, "count", (double)signal->count);
	return object;
}

static void print_json(const struct study *study, const struct computation *computation)
{
	data_json_begin(discovered_head(study), "processes");
	for (guint i = 0; i < computation->processes->len; i++)
		data_json_item(discovered_process(computation->processes->pdata[i]));
	data_json_next("objects");
	for (guint i = 0; i < computation->objects->len; i++)
		data_json_item(discovered_object(computation->objects->pdata[i]));
	data_json_next("edges");
	for (guint i = 0; i < computation->edges->len; i++)
		data_json_item(discovered_edge(computation->edges->pdata[i]));
	data_json_next("signals");
	for (guint i = 0; i < computation->signals->len; i++)
		data_json_item(describe_signal(computation->signals->pdata[i]));
	data_json_end();
}

/* A row for each edge, and one for a process that has none. */
static void print_rows(const struct comp_process *process)
{
	g_autoptr(json_t) row = discovered_process(process);

	data_set_text(row, "program", process->name);
	data_set_text(row, "name", NULL);
	if (!process->edges->len)
		data_csv_row(columns, row);
	for (guint i = 0; i < process->edges->len; i++) {
		const struct comp_edge *edge = process->edges->pdata[i];

		json_object_update_new(row, discovered_edge(edge));
		data_set_text(row, "kind", computation_kind(edge->object->kind));
		data_set_text(row, "name", edge->object->name);
		data_csv_row(columns, row);
	}
}

static gboolean draw(const struct study *study, const struct outline *outline, GError **error)
{
	g_autofree char *caption = discovered_gaps(discovered_finish(study));
	g_autoptr(GString) dot = graph_dot_new(outline, caption);
	g_autofree char *svg = NULL;

	if (as_dot) {
		printf("%s", dot->str);
		return TRUE;
	}
	svg = graph_dot_draw(dot, error);
	return svg && save_output(study, svg, strlen(svg), error);
}

static void print_tree(const struct outline *outline)
{
	g_autofree char *tree = graph_tree_new(outline);

	printf("%s", tree);
}

static gboolean show_outline(const struct study *study, GError **error)
{
	struct outline *outline = outline_new(discovered_finish(study), study->all);
	gboolean ok = TRUE;

	if (as_dot || study->output)
		ok = draw(study, outline, error);
	else
		print_tree(outline);
	outline_free(outline);
	return ok;
}

static gboolean show(struct study *study, GError **error)
{
	const struct computation *computation = discovered_finish(study);

	if (study->format == FORMAT_JSON) {
		print_json(study, computation);
		return TRUE;
	}
	if (study->format == FORMAT_CSV) {
		data_csv_header(columns);
		for (guint i = 0; i < computation->processes->len; i++)
			print_rows(computation->processes->pdata[i]);
	} else if (!show_outline(study, error)) {
		return FALSE;
	}
	discovered_print_gaps(study, study->format == FORMAT_TABLE && !as_dot && !study->output);
	return TRUE;
}

const struct view graph_view = {
	.option = "graph",
	.help = "Draw the processes and the objects between them",
	.options = options,
	.saves = CONTENT_GRAPH,
	.prepare = prepare,
	.listen = discovered_listen,
	.show = show,
	.clear = discovered_clear,
};
