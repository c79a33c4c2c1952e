// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/fingerprint.h"

#include "input/catalog.h"
#include "util/sort.h"
#include "analysis/fingerprint/distance.h"
#include "util/text.h"

#include <math.h>

/* How closely an event follows one that it repeats: in r, and as a part of its range. */
#define REPEAT_R 0.01
#define REPEAT_SLACK 0.02

G_DEFINE_QUARK(fingerprint, fingerprint_error)

/* An event, over all the runs. */
struct contender {
	const char *name;
	guint runs;
	gboolean stalls; /* so that matching will hardly use it */
	double strength;
	double level;
};

struct fingerprint *fingerprint_new(const char *name)
{
	struct fingerprint *print = g_new(struct fingerprint, 1);

	print->name = name ? text_intern(name) : NULL;
	print->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
	return print;
}

void fingerprint_free(struct fingerprint *print)
{
	g_ptr_array_unref(print->runs);
	g_free(print);
}

/* A file has one setting, so a run must fit each one that it knows more than the others of. */
static char *find_obstacle(const struct fingerprint *print, const struct run *run)
{
	char *obstacle = print->runs->len && !distance_uses_rates(run) ?
				 distance_obstacle(fingerprint_run(print, 0), run) :
				 NULL;

	for (guint i = 0; i < print->runs->len && !obstacle; i++)
		obstacle = run_setting_conflict(&fingerprint_run(print, i)->setting, &run->setting);
	return obstacle;
}

static const char *lack_of(const struct run *run)
{
	if (run_counts_reference(run))
		return "no event but the reference was counted often enough";
	if (!g_strcmp0(run->setting.reference, CATALOG_NO_REFERENCE))
		return "it has only a clock: add page-faults and context-switches to perf's events";
	return "with no PMU it takes system calls: record with -e syscalls";
}

/* Events that are too rare to recognise a program by still give totals to compare. */
static char *find_fault(const struct fingerprint *print, const struct run *run)
{
	g_autofree char *useless = distance_obstacle(run, run);
	g_autofree char *obstacle = find_obstacle(print, run);

	if (run_shortfall(run))
		return g_strconcat("too short: ", run_shortfall(run), NULL);
	if (useless && !distance_uses_rates(run))
		return g_strdup(lack_of(run));
	return obstacle ? g_strconcat("not comparable with the first run: ", obstacle, NULL) : NULL;
}

gboolean fingerprint_add(struct fingerprint *print, struct run *run, GError **error)
{
	g_autofree char *fault = find_fault(print, run);

	if (!fault) {
		g_ptr_array_add(print->runs, run);
		return TRUE;
	}
	g_set_error_literal(error, FINGERPRINT_ERROR, FINGERPRINT_ERROR_UNFIT, fault);
	run_free(run);
	return FALSE;
}

static const struct run_event *measured(const struct run *run, const char *name)
{
	const struct run_event *event = run_event(run, name);

	return event && event->whole.known ? event : NULL;
}

static struct contender contender_of(const struct fingerprint *print, const char *name)
{
	struct contender contender = {
		.name = name,
		.stalls = meaning_of(name)->timing && cycles_kind(name) != CYCLES_CORE,
	};

	for (guint i = 0; i < print->runs->len; i++) {
		const struct run_event *event = measured(fingerprint_run(print, i), name);

		if (!event)
			continue;
		contender.runs++;
		contender.strength += event->strength;
		contender.level += event->whole.levels[DIGEST_DECILES - 1];
	}
	return contender;
}

/* A steady program ranks nothing, and then its commonest events are the best measured. */
static int best_first(const void *a, const void *b)
{
	const struct contender *left = a, *right = b;

	return sort_descending(left->runs, right->runs)						  ?:
		       left->stalls - right->stalls						  ?:
		       sort_descending(round(left->strength * 1e6), round(right->strength * 1e6)) ?:
		       sort_descending(left->level, right->level);
}

/*
 * Two events that rotate are seldom counted together, so their own correlation is not known.
 * They count one thing if they rank alike and their deciles keep a fixed ratio. A steady program
 * keeps every ratio fixed, so there the deciles must be the very same, and not just zero.
 */
static gboolean repeats(const struct run_event *event, const struct run_event *other)
{
	const guint16 *ours = event->whole.levels, *theirs = other->whole.levels;
	int least = G_MAXINT, most = G_MININT, last = DIGEST_DECILES - 1;

	for (guint i = 0; i < DIGEST_DECILES; i++) {
		least = MIN(least, ours[i] - theirs[i]);
		most = MAX(most, ours[i] - theirs[i]);
	}
	if (!least && !most && event->total && event->total == other->total)
		return TRUE;
	return event->strength && fabsf(event->r - other->r) <= REPEAT_R &&
	       most - least < REPEAT_SLACK * (ours[last] - ours[0]);
}

static gboolean always_repeats(const struct fingerprint *print, const char *name, const char *other)
{
	for (guint i = 0; i < print->runs->len; i++) {
		const struct run_event *ours = measured(fingerprint_run(print, i), name);
		const struct run_event *theirs = measured(fingerprint_run(print, i), other);

		if (!ours || !theirs || !repeats(ours, theirs))
			return FALSE;
	}
	return TRUE;
}

static gboolean is_redundant(const struct fingerprint *print, const char *name,
			     const GPtrArray *chosen)
{
	for (guint i = 0; i < chosen->len; i++)
		if (always_repeats(print, name, chosen->pdata[i]))
			return TRUE;
	return FALSE;
}

static void keep_chosen(struct run *run, const GPtrArray *chosen)
{
	guint kept = 0;

	for (guint i = 0; i < chosen->len; i++) {
		struct run_event *event = run_event(run, chosen->pdata[i]), displaced;

		if (!event || !event->whole.known)
			continue;
		displaced = *run_event_at(run, kept);
		*run_event_at(run, kept++) = *event;
		*event = displaced;
	}
	for (; kept < run->events->len; kept++) {
		struct run_event *event = run_event_at(run, kept);

		*event = (struct run_event){ event->name, event->meaning, event->total, .r = NAN };
	}
}

static GPtrArray *measured_names(const struct run *run)
{
	GPtrArray *names = g_ptr_array_new();

	for (guint i = 0; i < run->events->len; i++)
		if (run_event_at(run, i)->whole.known)
			g_ptr_array_add(names, (char *)run_event_at(run, i)->name);
	return names;
}

void fingerprint_choose(struct fingerprint *print, guint count)
{
	g_autoptr(GArray) contenders = g_array_new(FALSE, FALSE, sizeof(struct contender));
	g_autoptr(GPtrArray) names = measured_names(fingerprint_run(print, 0));
	g_autoptr(GPtrArray) chosen = g_ptr_array_new();

	for (guint i = 0; i < names->len; i++) {
		struct contender contender = contender_of(print, names->pdata[i]);

		g_array_append_val(contenders, contender);
	}
	g_array_sort(contenders, best_first);
	for (guint i = 0; i < contenders->len && chosen->len < count; i++) {
		const char *name = g_array_index(contenders, struct contender, i).name;

		if (!is_redundant(print, name, chosen))
			g_ptr_array_add(chosen, (char *)name);
	}
	for (guint i = 0; i < print->runs->len; i++)
		keep_chosen(fingerprint_run(print, i), chosen);
}

void fingerprint_choose_as_before(struct fingerprint *print, guint first)
{
	g_autoptr(GPtrArray) chosen = measured_names(fingerprint_run(print, 0));

	for (guint i = first; i < print->runs->len; i++)
		keep_chosen(fingerprint_run(print, i), chosen);
}
