// SPDX-License-Identifier: GPL-2.0-only
#include "graph.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#define LABEL_WIDTH 56
#define CAPTION_WIDTH 100

#define add(dot, ...) g_string_append_printf(dot, __VA_ARGS__)

static const char prologue[] =
	"digraph computation {\n"
	"\tgraph [fontname=\"sans-serif\", fontsize=11, nodesep=0.4, ranksep=0.35];\n"
	"\tnode [fontname=\"sans-serif\", fontsize=11, shape=box, style=filled, color=gray40];\n"
	"\tedge [fontname=\"sans-serif\", fontsize=9, arrowsize=0.7];\n";

/*
 * dot expands backslashes and entities in a label, and refuses a long string, so each line is
 * a string of its own. XML has no way to hold U+FFFE or U+FFFF.
 */
static void add_lines(GString *dot, const char *text, guint width)
{
	guint column = 0;

	g_string_append_c(dot, '"');
	for (; *text; text = g_utf8_next_char(text)) {
		gunichar c = g_utf8_get_char(text);

		if (column++ >= width || (column > width * 3 / 4 && (c == '/' || c == ' ') &&
					  g_utf8_strlen(text, width / 4 + 1) > width / 4)) {
			g_string_append(dot, "\\n\" + \"");
			column = 1;
		}
		if (c == '&')
			g_string_append(dot, "&amp;");
		else if (c == '"' || c == '\\')
			add(dot, "\\%c", (char)c);
		else if (c == 0xfffe || c == 0xffff)
			add(dot, "\\\\u{%04x}", c);
		else
			g_string_append_unichar(dot, c);
	}
	g_string_append(dot, "\\n\"");
}

void graph_dot_label(GString *dot, GPtrArray *phrases)
{
	for (guint i = 0; i < phrases->len; i++) {
		g_string_append(dot, i ? " + " : ", label=");
		add_lines(dot, phrases->pdata[i], LABEL_WIDTH);
	}
	g_string_append(dot, "];\n");
	g_ptr_array_unref(phrases);
}

static void add_node(GString *dot, const struct outline_node *node)
{
	add(dot, "\tp%u [style=\"filled,rounded\", fillcolor=\"%s\", peripheries=%d", node->index,
	    node->is_outside ? "#fde0b8" : "#cfe2f7", node->processes->len > 1 ? 2 : 1);
	graph_dot_label(dot, label_node(node));
	if (node->parent)
		add(dot, "\tp%u -> p%u [color=gray55, penwidth=2, weight=4];\n",
		    node->parent->index, node->index);
}

static void add_link(GString *dot, const struct outline_link *link)
{
	gboolean reads = link->traffic.read_bytes > 0, writes = link->traffic.written_bytes > 0;

	/* The direction of an edge decides the layout, and data should flow downwards. */
	if (!writes && (reads || link->node->is_outside))
		add(dot, "\to%u -> p%u [", link->thing->index, link->node->index);
	else if (reads && (link->uses & COMP_BIT(COMP_ACCEPTED) || link->node->is_outside))
		add(dot, "\to%u -> p%u [dir=both, ", link->thing->index, link->node->index);
	else
		add(dot, "\tp%u -> o%u [%s", link->node->index, link->thing->index,
		    reads ? "dir=both, " : "");
	g_string_append(dot, reads || writes ? "color=\"#1f6f43\"" : "dir=none, color=gray55");
	graph_dot_label(dot, label_link(link));
}

static gboolean is_outside(const struct outline_thing *thing)
{
	return thing->links->len &&
	       ((struct outline_link *)thing->links->pdata[0])->node->is_outside;
}

static gboolean comes_before(const struct outline_thing *a, const struct outline_thing *b)
{
	return is_outside(a) == is_outside(b) ? a->index < b->index : is_outside(b);
}

static void add_thing(GString *dot, const struct outline_thing *thing)
{
	static const char *const looks[] = {
		[APPFP_OBJECT_OTHER] = "fillcolor=gray95",
		[APPFP_OBJECT_FILE] = "shape=note, fillcolor=white",
		[APPFP_OBJECT_PIPE] = "shape=cds, margin=0.15, fillcolor=\"#dff0d8\"",
		[APPFP_OBJECT_FIFO] = "shape=cds, margin=0.15, fillcolor=\"#dff0d8\"",
		[APPFP_OBJECT_SHM] = "shape=box3d, fillcolor=\"#fff6c9\"",
		[APPFP_OBJECT_SOCKET] = "shape=component, fillcolor=\"#eadcf4\"",
		[APPFP_OBJECT_PTY] = "shape=tab, fillcolor=gray95",
	};
	const struct comp_object *object = thing->objects->pdata[0];

	add(dot, "\to%u [%s%s", thing->index, looks[object->kind],
	    thing->unseen ? ", style=\"filled,dashed\"" : "");
	graph_dot_label(dot, label_thing(thing));
	for (guint i = 0; i < thing->links->len; i++)
		add_link(dot, thing->links->pdata[i]);
	for (guint i = 0; i < thing->peers->len; i++) {
		const struct outline_thing *peer = thing->peers->pdata[i];

		if (comes_before(thing, peer))
			add(dot, "\to%u -> o%u [dir=none, style=dotted];\n", thing->index,
			    peer->index);
	}
}

static void add_signal(GString *dot, const struct outline_signal *signal)
{
	const struct outline_node *sender = signal->sender, *target = signal->target;
	guint32 outsider = sender ? signal->first->target_pid : signal->first->pid;

	if (!sender || !target)
		add(dot, "\tx%u [style=\"rounded,dashed\", label=\"pid %u\"];\n", outsider,
		    outsider);
	add(dot, "\t%c%u -> %c%u [style=dashed, color=\"#b3261e\"", sender ? 'p' : 'x',
	    sender ? sender->index : outsider, target ? 'p' : 'x',
	    target ? target->index : outsider);
	graph_dot_label(dot, label_signal(signal));
}

static void add_outline(GString *dot, const struct outline *outline)
{
	for (guint i = 0; i < outline->nodes->len; i++)
		add_node(dot, outline->nodes->pdata[i]);
	for (guint i = 0; i < outline->things->len; i++)
		add_thing(dot, outline->things->pdata[i]);
	for (guint i = 0; i < outline->signals->len; i++)
		add_signal(dot, outline->signals->pdata[i]);
}

GString *graph_dot_new(const struct outline *outline, const char *waits, const char *caption)
{
	GString *dot = g_string_new(prologue);

	if (caption) {
		g_string_append(dot, "\tlabel=");
		add_lines(dot, caption, CAPTION_WIDTH);
		g_string_append(dot, ";\n");
	}
	if (outline)
		add_outline(dot, outline);
	if (waits)
		add(dot,
		    "\tsubgraph cluster_waits {\n\tlabel=\"Who waits for whom\"; color=gray70;\n%s\t}\n",
		    waits);
	return g_string_append(dot, "}\n");
}

static void read_from(void *fd)
{
	dup2(GPOINTER_TO_INT(fd), STDIN_FILENO);
}

static char *run_dot(int input, GError **error)
{
	static const char *const argv[] = { "dot", "-Tsvg", NULL };
	g_autofree char *complaint = NULL;
	g_autofree char *svg = NULL;
	g_autoptr(GError) fault = NULL;
	int status;

	if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, read_from,
			  GINT_TO_POINTER(input), &svg, &complaint, &status, &fault))
		g_set_error(
			error, fault->domain, fault->code,
			"cannot run Graphviz's dot (%s); install graphviz, or use --graph --dot",
			fault->message);
	else if (!g_spawn_check_wait_status(status, &fault))
		g_set_error(error, fault->domain, fault->code, "dot failed: %s",
			    *complaint ? g_strstrip(complaint) : fault->message);
	return fault ? NULL : g_steal_pointer(&svg);
}

/* The text goes through memory, so that no other user can read it on the way. */
char *graph_dot_draw(const GString *dot, GError **error)
{
	int fd = memfd_create("graph", MFD_CLOEXEC);
	char *svg = NULL;

	if (fd < 0 || pwrite(fd, dot->str, dot->len, 0) != (ssize_t)dot->len)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_IO,
			    "cannot hand the graph to dot: %s", g_strerror(errno));
	else
		svg = run_dot(fd, error);
	if (fd >= 0)
		close(fd);
	return svg;
}
