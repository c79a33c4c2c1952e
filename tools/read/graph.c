// SPDX-License-Identifier: GPL-2.0-only
#include "parts.h"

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
	data_json_begin(parts_head(study), "processes");
	for (guint i = 0; i < computation->processes->len; i++)
		data_json_item(parts_process(computation->processes->pdata[i]));
	data_json_next("objects");
	for (guint i = 0; i < computation->objects->len; i++)
		data_json_item(parts_object(computation->objects->pdata[i]));
	data_json_next("edges");
	for (guint i = 0; i < computation->edges->len; i++)
		data_json_item(parts_edge(computation->edges->pdata[i]));
	data_json_next("signals");
	for (guint i = 0; i < computation->signals->len; i++)
		data_json_item(describe_signal(computation->signals->pdata[i]));
	data_json_end();
}

static gboolean show(struct study *study, GError **error)
{
	print_json(study, parts_finish(study));
	return TRUE;
}

const struct view graph_view = {
	.option = "graph",
	.help = "Draw the processes and the objects between them",
	.prepare = parts_prepare,
	.listen = parts_listen,
	.show = show,
	.clear = parts_clear,
};
