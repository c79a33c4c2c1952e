// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/stacks/hottest.h"

#include "analysis/stacks/fitted.h"
#include "util/sort.h"

#include <string.h>

gboolean hottest_is_system_library(const char *path)
{
	const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;

	return g_str_has_prefix(name, "libc.so") || g_str_has_prefix(name, "libc-2.") ||
	       g_str_has_prefix(name, "libpthread") || g_str_has_prefix(name, "ld-musl-") ||
	       g_str_has_prefix(name, "ld-linux") || g_str_has_prefix(name, "libstdc++.so") ||
	       g_str_equal(name, "[vdso]");
}

const struct frame *hottest_frame(const struct stack_sum *sum)
{
	const struct frame *entry = sum->frame, *own;

	if (sum->state == TIME_CPU)
		return entry;
	while (entry->in_kernel && entry->caller && entry->caller->site)
		entry = entry->caller;
	if (sum->state == TIME_WAITING)
		return entry;
	for (own = entry; own && own->site; own = own->caller)
		if (!hottest_is_system_library(frame_place(own)->file))
			return own;
	return entry;
}

static guint place_hash(const void *key)
{
	const struct symbols_place *place = key;

	return g_direct_hash(place->label);
}

static gboolean same_function(const void *a, const void *b)
{
	const struct symbols_place *left = a, *right = b;

	return left->label == right->label && left->file == right->file;
}

static int largest_first(const void *a, const void *b)
{
	const struct hot_function *left = a, *right = b;

	return sort_descending(left->ns, right->ns)		       ?:
		       strcmp(left->place->label, right->place->label) ?:
		       strcmp(left->place->file, right->place->file);
}

static void add(GArray *functions, GHashTable *positions, const struct stack_sum *sum)
{
	struct hot_function new = { frame_place(hottest_frame(sum)), sum->kind, sum->state,
				    .name = sum->name };
	guint after = GPOINTER_TO_UINT(g_hash_table_lookup(positions, new.place));

	if (!after) {
		after = g_array_append_val(functions, new)->len;
		g_hash_table_insert(positions, (void *)new.place, GUINT_TO_POINTER(after));
	}
	hottest_at(functions, after - 1)->ns += sum->ns;
	hottest_at(functions, after - 1)->samples += sum->samples;
}

GArray *hottest_functions(const struct causes *causes, const struct cause *cause)
{
	GArray *functions = g_array_new(FALSE, FALSE, sizeof(struct hot_function));
	g_autoptr(GHashTable) positions = g_hash_table_new(place_hash, same_function);
	g_autoptr(GArray) sums = stacks_list(&causes->stacks);
	double sampled_ns = 0, factor;

	for (guint i = 0; i < sums->len; i++) {
		const struct stack_sum *sum = &g_array_index(sums, struct stack_sum, i);

		if (sum->kind != cause->kind || sum->name != cause->name)
			continue;
		add(functions, positions, sum);
		sampled_ns += sum->ns;
	}
	/* Every moment on a CPU has the same chance of a sample, but a wait may have had none. */
	factor = cause->state == TIME_CPU && sampled_ns ? cause->ns / sampled_ns :
							  fitted_factor(sampled_ns, cause->ns);
	for (guint i = 0; i < functions->len; i++)
		hottest_at(functions, i)->ns *= factor;
	g_array_sort(functions, largest_first);
	return functions;
}

GArray *hottest_of_all(const struct causes *causes)
{
	GArray *all = g_array_new(FALSE, FALSE, sizeof(struct hot_function));
	g_autoptr(GArray) sorted = causes_sorted(causes);

	for (guint i = 0; causes->stacks.sums && i < sorted->len; i++) {
		g_autoptr(GArray) functions =
			hottest_functions(causes, &g_array_index(sorted, struct cause, i));

		g_array_append_vals(all, functions->data, functions->len);
	}
	return all;
}
