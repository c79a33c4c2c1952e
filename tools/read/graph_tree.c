// SPDX-License-Identifier: GPL-2.0-only
#include "graph_tree.h"

#include "graph_labels.h"

#include <stdio.h>

#define TRUNK "\u2502  "
#define BRANCH "\u251c\u2500 "
#define LAST_BRANCH "\u2514\u2500 "
#define BLANK "   "
#define BULLET "\u00b7 "

/* A deeper tree is indented no further, or a chain of forks would print its square. */
#define MOST_DEPTH 30
#define MOST_PARTNERS 3

/* What stands to the left of a node's children. */
static void print_margin(const struct outline_node *node)
{
	const char *columns[MOST_DEPTH];
	guint count = 0;

	for (; node->parent && count < MOST_DEPTH; node = node->parent)
		columns[count++] = node->is_last ? BLANK : TRUNK;
	while (count)
		printf("%s", columns[--count]);
}

static void begin_detail(const struct outline_node *node)
{
	print_margin(node);
	printf("%s" BULLET, node->has_children ? TRUNK : BLANK);
}

static void print_phrases(const GPtrArray *phrases, guint first, const char *lead)
{
	for (guint i = first; i < phrases->len; i++)
		printf("%s%s", i == first ? lead : ", ", (char *)phrases->pdata[i]);
}

static void print_name(const struct outline_node *node, guint32 pid)
{
	if (!node)
		printf("pid %u", pid);
	else if (node->processes->len == 1)
		printf("%s %u", label_process(node)->name, label_process(node)->pid);
	else
		printf("%s", label_process(node)->name);
}

static void print_partners(const struct outline_link *link)
{
	const GPtrArray *links = link->thing->links;
	guint count = 0;

	for (guint i = 0; i < links->len && count < MOST_PARTNERS; i++) {
		const struct outline_link *other = links->pdata[i];

		if (other == link)
			continue;
		printf("%s", count++ ? ", " : "; with ");
		print_name(other->node, 0);
	}
	if (links->len - 1 > count)
		printf(" and %u more", links->len - 1 - count);
}

/* A socket that no other node holds is told by the socket that it talked to. */
static void print_peers(const struct outline_thing *thing)
{
	const struct outline_thing *peer = thing->peers->pdata[0];

	printf("; peer %s", peer->name);
	if (thing->peers->len > 1)
		printf(" and %u more", thing->peers->len - 1);
}

static void print_link(const struct outline_link *link)
{
	g_autoptr(GPtrArray) thing = label_thing(link->thing);
	g_autoptr(GPtrArray) use = label_link(link);

	begin_detail(link->node);
	printf("%s", (char *)thing->pdata[0]);
	print_phrases(use, 0, ": ");
	print_partners(link);
	if (link->thing->links->len == 1 && link->thing->peers->len &&
	    !(link->uses & COMP_BIT(COMP_LISTENED)))
		print_peers(link->thing);
	print_phrases(thing, 1, "; ");
	putchar('\n');
}

static void print_signal(const struct outline_node *node, const struct outline_signal *signal)
{
	g_autoptr(GPtrArray) label = label_signal(signal);

	begin_detail(node);
	if (signal->sender) {
		printf("sent %s to ", (char *)label->pdata[0]);
		print_name(signal->target, signal->first->target_pid);
	} else {
		printf("got %s from ", (char *)label->pdata[0]);
		print_name(NULL, signal->first->pid);
	}
	putchar('\n');
}

static void print_node(const struct outline_node *node)
{
	g_autoptr(GPtrArray) label = label_node(node);

	if (node->parent) {
		print_margin(node->parent);
		printf("%s", node->is_last ? LAST_BRANCH : BRANCH);
	}
	printf("%s", (char *)label->pdata[0]);
	print_phrases(label, 1, "  ");
	if (node->depth > MOST_DEPTH)
		printf(", at depth %u", node->depth);
	putchar('\n');
	for (guint i = 0; i < node->links->len; i++)
		print_link(node->links->pdata[i]);
	for (guint i = 0; i < node->signals->len; i++)
		print_signal(node, node->signals->pdata[i]);
}

void graph_tree_print(const struct outline *outline)
{
	for (guint i = 0; i < outline->nodes->len; i++)
		print_node(outline->nodes->pdata[i]);
	if (outline->folded)
		puts("\nAlike parts are merged, and idle ones and files that were only read are folded; --all shows each.");
}
