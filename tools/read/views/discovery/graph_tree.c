// SPDX-License-Identifier: GPL-2.0-only
#include "graph.h"

#include "model/computation/reads.h"

#define BULLET "\u00b7 "

/* A deeper tree is indented no further, or a chain of forks would print its square. */
#define MOST_DEPTH 30
#define MOST_PARTNERS 3
/* The names of files that were read fill a line up to this many bytes. */
#define READS_WIDTH 80

#define add(out, ...) g_string_append_printf(out, __VA_ARGS__)

/* What stands to the left of a node's children. */
static void add_margin(GString *out, const struct outline_node *node)
{
	const char *columns[MOST_DEPTH];
	guint count = 0;

	for (; node->parent && count < MOST_DEPTH; node = node->parent)
		columns[count++] = node->is_last ? BLANK : TRUNK;
	while (count)
		add(out, "%s", columns[--count]);
}

static void begin_detail(GString *out, const struct outline_node *node)
{
	add_margin(out, node);
	add(out, "%s" BULLET, node->has_children ? TRUNK : BLANK);
}

static void add_phrases(GString *out, const GPtrArray *phrases, guint first, const char *lead)
{
	for (guint i = first; i < phrases->len; i++)
		add(out, "%s%s", i == first ? lead : ", ", (char *)phrases->pdata[i]);
}

static void add_name(GString *out, const struct outline_node *node, guint32 pid)
{
	if (!node)
		add(out, "pid %u", pid);
	else if (node->processes->len == 1)
		add(out, "%s %u", label_process(node)->name, label_process(node)->pid);
	else
		add(out, "%s", label_process(node)->name);
}

static void add_partners(GString *out, const struct outline_link *link)
{
	const GPtrArray *links = link->thing->links;
	guint count = 0;

	for (guint i = 0; i < links->len && count < MOST_PARTNERS; i++) {
		const struct outline_link *other = links->pdata[i];

		if (other == link)
			continue;
		add(out, "%s", count++ ? ", " : "; with ");
		add_name(out, other->node, 0);
	}
	if (links->len - 1 > count)
		add(out, " and %u more", links->len - 1 - count);
}

/* A socket that no other node holds is told by the socket that it talked to. */
static void add_peers(GString *out, const struct outline_thing *thing)
{
	const struct outline_thing *peer = thing->peers->pdata[0];

	add(out, "; peer %s", peer->name);
	if (thing->peers->len > 1)
		add(out, " and %u more", thing->peers->len - 1);
}

static void add_link(GString *out, const struct outline_link *link)
{
	g_autoptr(GPtrArray) thing = label_thing(link->thing);
	g_autoptr(GPtrArray) use = label_link(link);

	begin_detail(out, link->node);
	add(out, "%s", (char *)thing->pdata[0]);
	add_phrases(out, use, 0, ": ");
	add_partners(out, link);
	if (link->thing->links->len == 1 && link->thing->peers->len &&
	    !(link->uses & COMP_BIT(COMP_LISTENED)))
		add_peers(out, link->thing);
	add_phrases(out, thing, 1, "; ");
	g_string_append_c(out, '\n');
}

static void add_reads(GString *out, const struct outline_node *node)
{
	g_autoptr(GPtrArray) names = reads_name(node->read_files);

	for (guint i = 0; i < names->len;) {
		size_t start;

		begin_detail(out, node);
		start = out->len;
		add(out, "read %s", (char *)names->pdata[i++]);
		while (i < names->len && out->len - start + strlen(names->pdata[i]) < READS_WIDTH)
			add(out, ", %s", (char *)names->pdata[i++]);
		g_string_append_c(out, '\n');
	}
}

static void add_signal(GString *out, const struct outline_node *node,
		       const struct outline_signal *signal)
{
	g_autoptr(GPtrArray) label = label_signal(signal);

	begin_detail(out, node);
	if (signal->sender) {
		add(out, "sent %s to ", (char *)label->pdata[0]);
		add_name(out, signal->target, signal->first->target_pid);
	} else {
		add(out, "got %s from ", (char *)label->pdata[0]);
		add_name(out, NULL, signal->first->pid);
	}
	g_string_append_c(out, '\n');
}

static void add_node(GString *out, const struct outline_node *node)
{
	g_autoptr(GPtrArray) label = label_node(node);

	if (node->parent) {
		add_margin(out, node->parent);
		add(out, "%s", node->is_last ? LAST_BRANCH : BRANCH);
	}
	add(out, "%s", (char *)label->pdata[0]);
	add_phrases(out, label, 1, "  ");
	if (node->depth > MOST_DEPTH)
		add(out, ", at depth %u", node->depth);
	g_string_append_c(out, '\n');
	add_reads(out, node);
	for (guint i = 0; i < node->links->len; i++)
		add_link(out, node->links->pdata[i]);
	for (guint i = 0; i < node->signals->len; i++)
		add_signal(out, node, node->signals->pdata[i]);
}

char *graph_tree_new(const struct outline *outline)
{
	GString *out = g_string_new(NULL);

	for (guint i = 0; i < outline->nodes->len; i++)
		add_node(out, outline->nodes->pdata[i]);
	if (outline->folded)
		add(out,
		    "\nSimilar processes and objects are merged, unused objects are hidden, and libraries, locales\nand the like are only counted; --all shows each.\n");
	return g_string_free(out, FALSE);
}
