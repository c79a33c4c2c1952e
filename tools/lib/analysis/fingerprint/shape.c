// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/shape.h"

static void count(struct run *run, const char *prefix, const char *kind, double share)
{
	g_autofree char *text = g_strconcat(prefix, ":", kind, NULL);
	const char *name = g_intern_string(text);
	guint i = 0;

	while (i < run->shape->len && g_array_index(run->shape, struct run_count, i).name != name)
		i++;
	if (i == run->shape->len)
		run_add_shape(run, name, 0);
	g_array_index(run->shape, struct run_count, i).count += share;
}

void shape_describe(const struct computation *computation, guint runs, struct run *run)
{
	const GPtrArray *processes = computation->processes, *objects = computation->objects;

	if (!(computation->discovery.watch & APPFP_WATCH_OBJECTS))
		return;
	for (guint i = 0; i < processes->len; i++)
		count(run, "joined",
		      computation_reason(((struct comp_process *)processes->pdata[i])->joined),
		      1.0 / runs);
	for (guint i = 0; i < objects->len; i++)
		count(run, "objects",
		      computation_kind(((struct comp_object *)objects->pdata[i])->kind),
		      1.0 / runs);
}
