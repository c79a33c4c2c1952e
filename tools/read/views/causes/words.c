// SPDX-License-Identifier: GPL-2.0-only
/* Puts causes into words. */
#include "causes.h"

#include "model/causes/parties.h"
#include "read/views/bottlenecks/bottlenecks.h"
#include "read/views/describe.h"
#include "read/views/stacks/functions.h"
#include "util/text.h"

#include <math.h>

/* A kind with several causes is "mostly" one that has this share of it. */
#define MOSTLY 0.5
/* A second kind with this share of the working time is part of the answer. */
#define NOTABLE 0.25

static char *phrase_other(const struct cause *cause)
{
	static const char *const phrases[][2] = {
		{ CAUSE_WAKE_UP, "waiting for an idle CPU to wake up" },
		{ CAUSE_IN_KERNEL, "in the kernel" },
		{ CAUSE_UNSAMPLED, "on a CPU, too briefly to tell in what" },
		{ CAUSE_OVERFLOW, "in waits that the module had no room to tell apart" },
		{ CAUSE_UNKNOWN, "in waits whose cause was not recorded" },
		{ CAUSE_STOPPED, "stopped by a signal, a debugger or a freezer" },
	};

	for (guint i = 0; i < G_N_ELEMENTS(phrases); i++)
		if (!g_strcmp0(cause->name, phrases[i][0]))
			return g_strdup(phrases[i][1]);
	return g_strdup_printf("blocked in the kernel, in %s", cause->name ?: "no call");
}

/* The words of a kind with no name, and those that go before a name. */
static const struct {
	const char *bare;
	const char *before;
} wordings[CAUSE_KINDS] = {
	[CAUSE_CODE] = { "in its own code" },
	[CAUSE_SYSCALL] = { "in system calls", "in" },
	[CAUSE_FAULT] = { "in page faults" },
	[CAUSE_INTERRUPT] = { "in interrupts" },
	[CAUSE_STEAL] = { "waiting for a CPU that the hypervisor had stolen" },
	[CAUSE_NEIGHBOUR] = { "waiting for a CPU", "behind its neighbour" },
	[CAUSE_OWN_THREADS] = { "waiting for a CPU, behind its own threads" },
	[CAUSE_THROTTLED] = { "throttled by a CPU quota", "in the cgroup" },
	[CAUSE_DISK] = { "blocked on disk", "in" },
	[CAUSE_LOCK] = { "blocked on a lock", "held by" },
	[CAUSE_PEER] = { "blocked on a peer", "waiting for" },
	[CAUSE_SLEEP] = { "in a sleep of its own", "in" },
	[CAUSE_IDLE] = { "waiting for work" },
};

static char *phrase(const struct cause *cause, const char *extent)
{
	const char *name = cause_short_name(cause);

	if (cause->kind == CAUSE_OTHER)
		return phrase_other(cause);
	if (cause->kind == CAUSE_NEIGHBOUR && !name)
		return g_strdup("waiting for a CPU, behind its neighbours");
	if (cause->kind == CAUSE_NEIGHBOUR && g_str_equal(name, PARTIES_KERNEL))
		return g_strdup_printf("waiting for a CPU, %sbehind the kernel's threads", extent);
	if (!name || !wordings[cause->kind].before)
		return g_strdup(wordings[cause->kind].bare);
	return g_strdup_printf("%s, %s%s %s%s", wordings[cause->kind].bare, extent,
			       wordings[cause->kind].before, name,
			       g_str_equal(name, CAUSE_PAGE_FAULT) ? "s" : "");
}

char *causes_phrase(const struct cause *cause)
{
	return phrase(cause, "");
}

char *causes_lead_phrase(const struct lead *lead)
{
	if (lead_has_one_cause(lead))
		return phrase(&lead->most, "");
	return phrase(&lead->most,
		      lead->most.ns >= MOSTLY * lead->all.ns ? "mostly " : "above all ");
}

static double total_of(const struct series_group *group, const char *name)
{
	const struct catalog_event *event = g_hash_table_lookup(group->catalog->by_name, name);

	return event ? fmax(round(sums_total(&group->sums, event->id)), 0) : 0;
}

struct cause causes_counted(const struct series_group *group, const struct cause *cause)
{
	g_autofree char *call = g_strconcat(CATALOG_CALL_PREFIX, cause->name, NULL);
	struct cause counted = *cause;

	if (cause->kind == CAUSE_SYSCALL)
		counted.count = total_of(group, cause->name ? call : "syscalls");
	else if (cause->kind == CAUSE_FAULT)
		counted.count = total_of(group, "page-faults");
	/* One fsync sleeps for its data and again for the journal. To its caller that is one wait. */
	if (cause->kind == CAUSE_DISK && cause->name && total_of(group, call)) {
		counted.count = MIN(cause->count, total_of(group, call));
		counted.longest_ns = MAX(cause->longest_ns,
					 round(cause->ns / MAX(counted.count, 1)));
	}
	return counted;
}

char *causes_predicate(const struct series_group *group, const struct lead *lead)
{
	g_autofree char *words = causes_lead_phrase(lead);
	struct cause most = causes_counted(group, &lead->most);
	g_autoptr(GString) details = g_string_new(NULL);
	GString *text = g_string_new(NULL);

	g_string_printf(text, "spent %s of its working time %s", text_percent(lead->share).text,
			words);
	if (!lead_has_one_cause(lead))
		text_list(details, "%s", text_percent(lead->most_share).text);
	if (most.count == 1)
		text_list(details, "once, for %s", text_duration(most.ns).text);
	else if (most.count)
		text_list(details, "%s times, %s each", text_whole(most.count).text,
			  text_duration(most.ns / most.count).text);
	if (details->len)
		g_string_append_printf(text, " (%s)", details->str);
	if (lead->most.ns >= MOSTLY * lead->all.ns)
		functions_add_phrase(text, &group->causes, &lead->most);
	return g_string_free(text, FALSE);
}

char *causes_sentence(const struct study *study, const struct series_group *group)
{
	g_autofree char *title = describe_title(group), *first = NULL, *second = NULL;
	g_autofree char *hardware = NULL;
	struct lead leads[CAUSE_KINDS];

	if (!group->causes.known)
		return NULL;
	if (!leading_kinds(&group->causes, leads))
		return g_strdup_printf("%s was idle throughout: it only waited for work.", title);
	first = causes_predicate(group, &leads[0]);
	hardware = bottlenecks_ending(
		group, leads[1].share < NOTABLE && !group->causes.stacks.sums ? ", where" :
										"; on the CPU,");
	if (leads[1].share < NOTABLE)
		return g_strdup_printf("%s %s%s.", title, first, hardware);
	second = causes_lead_phrase(&leads[1]);
	return g_strdup_printf("%s %s, and %s %s%s.", title, first,
			       text_percent(leads[1].share).text, second, hardware);
}
