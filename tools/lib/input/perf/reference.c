// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/reference.h"

#include "input/cycles.h"

#define MOST_CHOICES 8
#define USE_APPFP "use 'appfp record --reference user-share', which needs no PMU"

/* What the rows of an event show. Of several rows, the highest value holds. */
enum showing {
	ABSENT,
	UNSUPPORTED,
	UNCOUNTED,
	ZERO,
	COUNTS,
};

static enum showing showing_of(const struct perfstat_line *line)
{
	if (line->state == PERFSTAT_COUNTED)
		return line->value ? COUNTS : ZERO;
	return line->state == PERFSTAT_NOT_SUPPORTED ? UNSUPPORTED : UNCOUNTED;
}

static gboolean measures_work(const struct perfstat_name *name)
{
	return !perfstat_name_is_clock(name) && !perfstat_name_is_tool(name);
}

/* An event that counts comes before one that does not, and then the name that fits best. */
static const struct perfstat_line *find_best(const GPtrArray *lines, const char *wanted)
{
	const struct perfstat_line *best = NULL;
	guint best_fit = 0;

	for (guint i = 0; i < lines->len; i++) {
		const struct perfstat_line *line = lines->pdata[i];
		guint fit = perfstat_name_fit(line->name, wanted);

		if (fit && (!best || showing_of(line) > showing_of(best) ||
			    (showing_of(line) == showing_of(best) && fit > best_fit))) {
			best = line;
			best_fit = fit;
		}
	}
	return best;
}

static gboolean always_counts(const struct perfstat_name *name)
{
	return perfstat_name_fit(name, NULL) ||
	       (perfstat_name_is_hardware(name) && cycles_kind(name->event) == CYCLES_CORE &&
		!g_str_has_prefix(name->event, "msr/"));
}

/* In a single interval of nothing but zeros, the program may just have been idle. */
static gboolean is_pmu_dead(const GPtrArray *lines)
{
	const struct perfstat_line *first = lines->pdata[0];
	gboolean ran = FALSE, zero = FALSE;

	for (guint i = 0; i < lines->len; i++) {
		const struct perfstat_line *line = lines->pdata[i];

		if (showing_of(line) >= ZERO && always_counts(line->name)) {
			if (line->value)
				return FALSE;
			zero = TRUE;
		}
		ran |= line->value || line->time_ns != first->time_ns;
	}
	return ran && zero;
}

/* Whether anything was counted after the first interval, so that the program was not asleep. */
static gboolean has_run_long(const GPtrArray *lines)
{
	const struct perfstat_line *first = lines->pdata[0];

	for (guint i = 0; i < lines->len; i++) {
		const struct perfstat_line *line = lines->pdata[i];

		if (line->value && line->time_ns != first->time_ns &&
		    !perfstat_name_is_tool(line->name))
			return TRUE;
	}
	return FALSE;
}

/* Ends with "or", so that another remedy can follow. Empty if there is no choice. */
static char *offer_choices(const GPtrArray *lines)
{
	const char *names[MOST_CHOICES + 1] = { NULL };
	g_autofree char *list = NULL;
	guint count = 0;

	for (guint i = 0; i < lines->len && count < MOST_CHOICES; i++) {
		const struct perfstat_line *line = lines->pdata[i];

		if (line->value && measures_work(line->name) &&
		    !g_strv_contains(names, line->name->event))
			names[count++] = line->name->event;
	}
	list = g_strjoinv(", ", (char **)names);
	return count ? g_strdup_printf(
			       "choose an event that measures work with --reference (%s), or ",
			       list) :
		       g_strdup("");
}

static gboolean refuse(const GPtrArray *lines, const char *wanted, const struct perfstat_line *best,
		       GError **error)
{
	g_autofree char *choices = offer_choices(lines);
	const char *why = "is not among the events", *remedy = "add it to perf's events";

	if (best) {
		why = measures_work(best->name) ? "is not supported on that machine" :
						  "only measures the interval";
		remedy = "leave --reference out";
	}
	g_set_error(error, PERFSTAT_ERROR, PERFSTAT_ERROR_NO_REFERENCE,
		    "the reference, %s, %s; %s%s", wanted, why, choices, remedy);
	return FALSE;
}

static gboolean check_supported(const GPtrArray *lines, GError **error)
{
	for (guint i = 0; i < lines->len; i++) {
		const struct perfstat_line *line = lines->pdata[i];

		if (showing_of(line) != UNSUPPORTED && !perfstat_name_is_tool(line->name))
			return TRUE;
	}
	g_set_error(
		error, PERFSTAT_ERROR, PERFSTAT_ERROR_NO_REFERENCE,
		"perf counted none of its events on that machine; add task-clock and page-faults, which need no PMU, or count another measure of work and give it to --reference");
	return FALSE;
}

static void explain_absence(struct perfstat_reference *reference, const GPtrArray *lines,
			    enum showing showing)
{
	g_autofree char *choices = offer_choices(lines);
	const char *remedy = USE_APPFP;

	if (reference->dead_pmu) {
		reference->absence =
			"the hardware counters stayed at zero while it ran, so that machine's PMU does not count, as in many virtual machines";
	} else if (showing == ZERO) {
		reference->absence =
			"instructions stayed at zero while cycles did not, so that machine's PMU does not count them";
	} else if (showing == UNCOUNTED) {
		reference->absence = "instructions never got a turn on a counter";
		remedy = "give perf fewer events, or smaller groups";
	} else if (showing == UNSUPPORTED) {
		reference->absence =
			"perf could not count instructions, as on a machine with no PMU";
	} else {
		reference->absence =
			"instructions, the measure of its speed, is not among perf's events";
		remedy = "add instructions to perf's events";
	}
	reference->remedy = g_strdup_printf("For a ranking, %s%s.", choices, remedy);
}

gboolean perfstat_reference_choose(struct perfstat_reference *reference,
				   struct perfstat_source *source, const GPtrArray *lines,
				   GError **error)
{
	const struct perfstat_line *best = find_best(lines, source->reference);
	const struct perfstat_line *first = lines->pdata[0], *last = lines->pdata[lines->len - 1];
	enum showing showing = best ? showing_of(best) : ABSENT;
	gboolean dead_pmu = is_pmu_dead(lines);
	gboolean stuck = showing == ZERO && (dead_pmu || first->time_ns != last->time_ns);

	*reference = (struct perfstat_reference){ .dead_pmu = dead_pmu };
	if (source->reference && (showing < UNCOUNTED || !measures_work(best->name)))
		return refuse(lines, source->reference, best, error);
	if (!check_supported(lines, error))
		return FALSE;
	if (dead_pmu)
		perfstat_warn(
			source,
			"The hardware counters in %s stayed at zero, so they are taken as not counted.",
			source->file);
	if (source->reference ?
		    stuck && dead_pmu && perfstat_name_is_hardware(best->name) :
		    stuck || showing < UNCOUNTED || (showing == UNCOUNTED && has_run_long(lines)))
		explain_absence(reference, lines, showing);
	else
		reference->name = best->name;
	return TRUE;
}
