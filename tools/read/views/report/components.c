// SPDX-License-Identifier: GPL-2.0-only
#include "components.h"

#include "model/computation/gather.h"
#include "read/output/page.h"
#include "read/views/discovery/discovered.h"
#include "read/views/discovery/graph.h"
#include "read/views/discovery/profile_digest.h"

/* Boxes and arrows. Beyond this, dot is slow and its picture unreadable. */
#define MOST_DRAWN 300
#define TOO_LARGE "The graph is too large to draw here. Select a part, or use --graph -o FILE.svg."

struct components {
	const struct input *input;
	struct computation *computation;
	struct gather *gather; /* NULL once it has finished */
	gboolean plain;	       /* there is no discovery, so nothing is kept for each thread */
};

static void begin(void *data)
{
	gather_ops.begin(((struct components *)data)->gather);
}

static void take_task(struct trace_thread *thread, const struct appfp_record *record, void *data)
{
	struct components *components = data;

	if (!components->plain)
		gather_ops.task(thread, record, components->gather);
}

static void take_span(const struct trace_span *span, void *data)
{
	struct components *components = data;

	if (!components->plain)
		gather_ops.span(span, components->gather);
}

/* The record of discovery comes before any slice. */
static void take_slice(const struct trace_slice *slice, void *data)
{
	struct components *components = data;

	components->plain = !components->computation->discovery.watch;
	if (!components->plain)
		gather_ops.slice(slice, components->gather);
}

static void take_other(const struct appfp_record *record, struct tasks *tasks, void *data)
{
	struct components *components = data;

	if (!components->plain)
		gather_ops.other(record, tasks, components->gather);
}

struct components *components_new(const struct study *study, const struct input *input,
				  struct decoder *decoder)
{
	static const struct decoder_ops ops = { .begin = begin,
						.task = take_task,
						.span = take_span,
						.slice = take_slice,
						.other = take_other };
	struct components *components = g_new0(struct components, 1);

	components->input = input;
	components->computation = computation_new(input->trace);
	components->gather = gather_new(components->computation, &study->selection);
	decoder_listen(decoder, &ops, components);
	return components;
}

void components_free(struct components *components)
{
	g_clear_pointer(&components->gather, gather_finish);
	computation_free(components->computation);
	g_free(components);
}

static guint count_drawn(const struct outline *outline)
{
	guint count = 2 * outline->nodes->len + outline->signals->len;

	for (guint i = 0; i < outline->things->len; i++) {
		const struct outline_thing *thing = outline->things->pdata[i];

		count += 1 + thing->links->len + thing->peers->len;
	}
	return count;
}

/* The page shows it as an image, in which nothing can run. */
static void add_picture(json_t *graph, const struct outline *outline, gssize room)
{
	g_autoptr(json_t) picture = NULL;
	g_autoptr(GError) error = NULL;
	g_autofree char *svg = NULL;

	if (count_drawn(outline) <= MOST_DRAWN) {
		g_autoptr(GString) dot = graph_dot_new(outline, NULL, NULL);

		svg = graph_dot_draw(dot, &error);
	}
	if (svg) {
		g_autofree char *text = g_base64_encode((const guchar *)svg, strlen(svg));

		picture = json_string(text);
	}
	if (picture && page_fits(picture, &room))
		json_object_set(graph, "svg", picture);
	else if (error)
		json_object_set_new(graph, "obstacle",
				    json_sprintf("No picture: %s.", text_intern(error->message)));
	else
		data_set_text(graph, "obstacle", TOO_LARGE);
}

static void add_tree(json_t *graph, const struct outline *outline, gssize room)
{
	g_autofree char *tree = graph_tree_new(outline);
	g_auto(GStrv) lines = g_strsplit(g_strchomp(tree), "\n", 0);
	json_t *list = json_array();

	for (char **line = lines; *line; line++)
		json_array_append_new(list, json_string(*line));
	data_set_number(graph, "cut", (double)page_cut(list, &room));
	json_object_set_new(graph, "tree", list);
}

void components_describe(struct components *components, gssize room, json_t *object)
{
	const struct computation *computation = components->computation;
	g_autofree char *gaps = NULL;
	struct outline *outline;
	struct document *profile;
	json_t *graph;

	g_clear_pointer(&components->gather, gather_finish);
	if (!computation->discovery.watch)
		return;
	gaps = discovered_gaps(computation);
	graph = json_pack("{ss ss?}", "input", components->input->name, "gaps", gaps);
	outline = outline_new(computation, FALSE);
	add_picture(graph, outline, room / 2);
	add_tree(graph, outline, room / 4);
	outline_free(outline);
	json_object_set_new(object, "graph", graph);
	profile = page_document();
	profile_add_digest(profile, computation);
	json_object_set_new(object, "profile", page_section(profile, room / 4));
}
