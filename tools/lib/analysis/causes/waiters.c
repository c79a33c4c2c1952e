// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/causes/waiters.h"

#include "util/sort.h"

static void waiter_free(void *data)
{
	struct waiter *waiter = data;

	g_array_unref(waiter->causes);
	g_free(waiter);
}

gboolean waiters_is_wait(const struct cause *cause)
{
	return cause->state != TIME_CPU && cause->kind != CAUSE_SLEEP && cause->kind != CAUSE_OTHER;
}

static struct waiter *find_program(const GPtrArray *waiters, const char *name)
{
	for (guint i = 0; i < waiters->len; i++)
		if (waiters_at(waiters, i)->name == name && !waiters_at(waiters, i)->group)
			return waiters->pdata[i];
	return NULL;
}

static gboolean is_blocked_on_member(const struct cause *cause)
{
	return (cause->kind == CAUSE_LOCK || cause->kind == CAUSE_PEER) && cause->of_member &&
	       cause->name;
}

const struct waiter *waiters_named(const GPtrArray *waiters, const struct cause *cause)
{
	return cause_names_party(cause->kind) && cause->of_member ?
		       find_program(waiters, cause->name) :
		       NULL;
}

const struct waiter *waiters_party(const GPtrArray *waiters, const struct cause *cause)
{
	return is_blocked_on_member(cause) ? find_program(waiters, cause->name) : NULL;
}

static struct waiter *add_waiter(GPtrArray *waiters, const char *name, const struct causes *causes)
{
	struct waiter *waiter = g_new(struct waiter, 1);

	*waiter = (struct waiter){ .name = g_intern_string(name),
				   .causes = causes_sorted(causes),
				   .working_ns = causes_working_ns(causes) };
	g_ptr_array_add(waiters, waiter);
	return waiter;
}

/* NULL if its causes are not known. */
static struct waiter *need_program(GPtrArray *waiters, const struct series *series,
				   const char *name)
{
	const char *interned = g_intern_string(name);
	struct waiter *waiter = find_program(waiters, interned);
	const struct causes *causes = waiter ? NULL : series_program_causes(series, interned);

	return causes ? add_waiter(waiters, name, causes) : waiter;
}

static void add_group(GPtrArray *waiters, const struct series *series,
		      const struct series_group *group)
{
	g_autoptr(GList) members = series_group_members(group);

	for (const GList *link = members; link; link = link->next)
		need_program(waiters, series, ((struct series_member *)link->data)->name);
	if (group->kind == SERIES_PROGRAM)
		add_waiter(waiters, group->name, &group->causes);
	else if (!members)
		add_waiter(waiters, group->name, &group->causes)->group = group;
}

static void follow(GPtrArray *waiters, const struct series *series, struct waiter *waiter)
{
	for (guint i = 0; i < waiter->causes->len; i++) {
		const struct cause *cause = &g_array_index(waiter->causes, struct cause, i);
		struct waiter *party = NULL;

		if (waiters_is_wait(cause))
			waiter->waited_ns += cause->ns;
		if (is_blocked_on_member(cause) && cause->name != waiter->name)
			party = need_program(waiters, series, cause->name);
		if (party)
			party->awaited_ns += cause->ns;
	}
}

static int chain_heads_first(const void *a, const void *b)
{
	const struct waiter *left = *(void *const *)a, *right = *(void *const *)b;

	return sort_descending(left->waited_ns - left->awaited_ns,
			       right->waited_ns - right->awaited_ns);
}

GPtrArray *waiters_find(const struct series *series)
{
	GPtrArray *waiters = g_ptr_array_new_with_free_func(waiter_free);

	for (guint i = 0; i < series->groups->len; i++) {
		const struct series_group *group = series->groups->pdata[i];

		if (group->causes.known)
			add_group(waiters, series, group);
	}
	/* It grows meanwhile. */
	for (guint i = 0; i < waiters->len; i++)
		follow(waiters, series, waiters->pdata[i]);
	g_ptr_array_sort(waiters, chain_heads_first);
	return waiters;
}
