// SPDX-License-Identifier: GPL-2.0-only
#include "rank_advice.h"

#include "read/views/describe.h"
#include "util/sort.h"
#include "util/text.h"

#include <appfp/netlink.h>
#include <math.h>

#define MOST_NAMES 6
#define NOTABLE_OMISSION 0.1
#define MOSTLY_USER 0.85
#define MOSTLY_LEFT_OUT 0.5
#define LONGER 10
/* What advice aims for, so that a run which follows it has enough to spare. */
#define AMPLE_SLICES (1.5 * RANK_STEADY_SLICES)

static gboolean has_pmu(const struct study *study)
{
	for (guint i = 0; i < study->inputs->len; i++)
		if (study_input(study, i)->trace->machine_flags & APPFP_MACHINE_PMU)
			return TRUE;
	return FALSE;
}

/* A PMU may count cycles and yet no instructions. */
static gboolean can_count_instructions(const struct study *study, const struct catalog *catalog)
{
	const struct catalog_event *event = g_hash_table_lookup(catalog->by_name, "instructions");

	return has_pmu(study) && !(event && event->failure);
}

static const char *steady_advice(const struct study *study, const struct tally *tally)
{
	if (!tally->catalog->user_share)
		return "The program runs at one speed, so no event can be seen to move with it.";
	if (can_count_instructions(study, tally->catalog))
		return "To see more, record with --reference instructions.";
	if (tally->spread.middle.mean_y >= MOSTLY_USER)
		return "A PMU is needed to see more.";
	return "Apart from start-up and exit, the share of user mode is constant, so nothing can correlate with it.";
}

static const char *perf_advice(enum rank_verdict verdict)
{
	switch (verdict) {
	case RANK_ZERO_REFERENCE:
		return "Choose an event that occurs with --reference.";
	case RANK_NO_REFERENCE:
		return "It never got a counter: give perf fewer events or smaller groups, or choose another with --reference.";
	case RANK_IN_STEP:
		return "The work is the same throughout, or only the load or the clock varied: count cycles too, so that rates are per cycle.";
	default:
		return "Count a longer run or shorter intervals (perf stat -I 20), or pool several files with --program NAME.";
	}
}

static double interval_ms(const struct study *study)
{
	return (double)study_input(study, 0)->trace->interval_ns / 1e6;
}

/* A longer interval gives fewer slices, so the advice names the length of run that it needs. */
static void advise_longer_interval(GString *text, const struct study *study)
{
	double ms = fmin(LONGER * interval_ms(study), APPFP_MAX_INTERVAL_MS);

	if (ms > interval_ms(study))
		g_string_append_printf(
			text,
			" Longer slices are more often usable: use appfp record -I %.0f, on a run of %.0f s or more.",
			ms, ceil(ms * AMPLE_SLICES / 1e3));
}

/* Shorter slices help only if there will be enough, and if those of today are mostly usable. */
static void advise_more_slices(GString *text, const struct study *study, const struct tally *tally)
{
	double ms = floor(interval_ms(study) * tally->used_slices / AMPLE_SLICES);

	g_string_append(text, " Record a longer run or several (appfp record --repeat auto)");
	if (ms >= APPFP_MIN_INTERVAL_MS && tally_left_out(tally) < MOSTLY_LEFT_OUT)
		g_string_append_printf(text, ", or shorter slices (appfp record -I %.0f)", ms);
	g_string_append_c(text, '.');
}

/* NULL where the advice depends on the interval. */
static const char *fixed_advice(const struct study *study, const struct ranking *ranking)
{
	const struct tally *tally = ranking->tally;

	if (tally->catalog->absence)
		return tally->catalog->remedy;
	if (ranking->verdict == RANK_STEADY)
		return steady_advice(study, tally);
	if (tally->coarse)
		return perf_advice(ranking->verdict);
	switch (ranking->verdict) {
	case RANK_TOO_SHORT:
	case RANK_TOO_BRIEF:
		return NULL;
	case RANK_IN_STEP:
		return "The work is the same throughout, and only the CPU's speed varies, as under a busy hypervisor.";
	default:
		if (tally->catalog->user_share)
			return "It never left the kernel.";
		if (catalog_is_by_replies(tally->catalog))
			return "It answered no request on a connection that it had accepted.";
		return "If this is a virtual machine whose PMU does not count, use appfp record --reference user-share.";
	}
}

char *rank_advice_program(const struct study *study, const struct ranking *ranking)
{
	g_autofree char *reason = rank_program_reason(ranking->tally, ranking->verdict);
	const char *fixed = fixed_advice(study, ranking);
	g_autoptr(GString) advice = g_string_new(NULL);

	if (fixed)
		g_string_printf(advice, " %s", fixed);
	else if (ranking->verdict == RANK_TOO_SHORT)
		advise_more_slices(advice, study, ranking->tally);
	else
		advise_longer_interval(advice, study);
	return g_strdup_printf("No ranking: %s.%s", reason, advice->str);
}

/* The module's own choice of reference fails on every machine with no PMU, which a note says. */
static gboolean is_worth_naming(const struct study *study, const struct rank_event *event)
{
	if (event->verdict == RANK_NOT_OPENED)
		return !event->event->implied || has_pmu(study);
	if (catalog_is_unused(event->event, event->total))
		return FALSE;
	return event->event->kind != CATALOG_CALL;
}

guint rank_advice_uncounted(const struct study *study, const struct ranking *ranking)
{
	guint count = 0;

	for (guint i = 0; i < ranking->unranked->len; i++) {
		const struct rank_event *row = rank_event_at(ranking->unranked, i);

		count += isnan(row->total) && is_worth_naming(study, row);
	}
	return count;
}

static int most_first(const void *a, const void *b)
{
	double left = fmax(((const struct rank_event *)a)->total, -1);
	double right = fmax(((const struct rank_event *)b)->total, -1);

	return sort_descending(left, right);
}

void rank_advice_sort(GArray *events)
{
	g_array_sort(events, most_first);
}

/* NULL for an empty list. */
static char *end_list(GString *list, guint count)
{
	text_list_rest(list, count, MOST_NAMES);
	return g_string_free(list, !count);
}

static char *list_names(const struct study *study, const struct ranking *ranking,
			enum rank_verdict verdict)
{
	GString *list = g_string_new(NULL);
	guint count = 0;

	for (guint i = 0; i < ranking->unranked->len; i++) {
		const struct rank_event *row = rank_event_at(ranking->unranked, i);

		if (row->verdict != verdict || !is_worth_naming(study, row) ||
		    row->event == ranking->tally->per || ++count > MOST_NAMES)
			continue;
		text_list(list, "%s", row->event->name);
		if (verdict == RANK_NOT_OPENED)
			g_string_append_printf(list, " (%s)", row->event->failure);
	}
	return end_list(list, count);
}

static char *list_family(const struct ranking *ranking, const struct rank_event *best)
{
	const struct rank_event *end = rank_event_at(ranking->ranked, ranking->ranked->len);
	GString *list = g_string_new(NULL);
	guint count = 0;

	for (const struct rank_event *event = best + 1; event < end; event++)
		if (event->family == best && ++count <= MOST_NAMES)
			text_list(list, "%s", event->event->name);
	return end_list(list, count);
}

void rank_advice_family(struct document *doc, const struct study *study,
			const struct ranking *ranking, const struct rank_event *best, guint number)
{
	g_autofree char *names = study->all ? NULL : list_family(ranking, best);
	g_autofree char *lead = g_strdup_printf("  [%u] ", number);
	const char *reference = ranking->tally->catalog->reference;
	const char *gloss = catalog_is_by_replies(ranking->tally->catalog) ?
				    ": it rises and falls with the traffic" :
				    "";

	if (best->restates_reference && names)
		document_paragraph(doc, lead, "Only restates %s%s. Folded in: %s.", reference,
				   gloss, names);
	else if (best->restates_reference)
		document_paragraph(doc, lead, "Only restates %s%s.", reference, gloss);
	else if (names)
		document_paragraph(doc, lead, "Folded in, since they keep a fixed ratio to it: %s.",
				   names);
	else
		document_paragraph(doc, lead, "These keep a fixed ratio to each other.");
}

static void list_omission(GString *list, const struct tally *tally, enum tally_omission why)
{
	static const char *const slices[] = {
		[TALLY_STALLED] = "slices that a hypervisor or a real-time task stalled",
		[TALLY_PARTIAL] = "the first, the last and idle intervals",
		[TALLY_BRIEF] = "slices under 50 microseconds",
		[TALLY_UNMEASURED] = "slices in which the reference was not counted",
		[TALLY_NOT_SERVING] = "threads that had yet to send a reply",
	};

	text_list(list, "%s in ", text_percent(tally->omitted_ns[why] / tally_cpu_ns(tally)).text);
	if (why == TALLY_STALLED)
		g_string_append_printf(list, "%.0f of %.0f ", tally->stalled_slices, tally->slices);
	g_string_append(list, why == TALLY_UNMEASURED && tally->catalog->user_share ?
				      "slices in which no timer tick fell" :
				      slices[why]);
	if (why == TALLY_UNMEASURED && tally->per)
		g_string_append(list, " or that have no cycles");
}

char *rank_advice_left_out(const struct study *study, const struct ranking *ranking)
{
	const struct tally *tally = ranking->tally;
	g_autoptr(GString) text = g_string_new(NULL);
	double share = tally_left_out(tally);

	if (!share || tally->catalog->absence)
		return NULL;
	for (int why = 0; why < TALLY_OMISSIONS; why++)
		if (tally->omitted_ns[why])
			list_omission(text, tally, why);
	g_string_append_c(text, '.');
	/* A program with no ranking has had its advice. */
	if (ranking->verdict == RANK_RANKED && !tally->coarse &&
	    share - tally->omitted_ns[TALLY_NOT_SERVING] / tally_cpu_ns(tally) >= NOTABLE_OMISSION)
		advise_longer_interval(text, study);
	return g_strdup_printf(
		"The ranking leaves out %s of the CPU time, which counts only in totals: %s",
		text_percent(share).text, text->str);
}

void rank_advice_events(struct document *doc, const struct study *study,
			const struct ranking *ranking)
{
	static const struct {
		enum rank_verdict verdict;
		const char *lead;
		const char *advice;
	} reasons[] = {
		{ RANK_NOT_OPENED, "Did not open", "" },
		{ RANK_NOT_COUNTED, "Never counted",
		  " Record a longer run, or fewer events (appfp record -e)." },
		{ RANK_SILENT,
		  "Not counted, since they cannot be zero and yet read zero, as when a hypervisor filters them",
		  "" },
		{ RANK_FEW_SLICES, "Counted in too few slices",
		  " Record a longer run, or fewer events (appfp record -e)." },
		{ RANK_RARE, "Too rare to rank", "" },
		{ RANK_CONSTANT, "Constant", "" },
		{ RANK_STEADY_THERE, "Counted only while the reference was constant", "" },
		{ RANK_ZERO, "Always zero", "" },
		{ RANK_CYCLES, "Not ranked, since they only count a clock's cycles", "" },
	};

	for (guint i = 0; i < G_N_ELEMENTS(reasons); i++) {
		g_autofree char *names = list_names(study, ranking, reasons[i].verdict);

		if (names)
			document_paragraph(doc, "  ", "%s: %s.%s", reasons[i].lead, names,
					   ranking->tally->coarse ? "" : reasons[i].advice);
	}
}

static gboolean only_generic(const struct study *study)
{
	for (guint i = 0; i < study->inputs->len; i++) {
		const struct trace *trace = study_input(study, i)->trace;

		if (!(trace->flags & APPFP_RECORDING_GENERIC))
			return FALSE;
		for (guint index = 0; index < trace->events->len; index++) {
			const struct trace_event *event = trace_event(trace, index);

			if (event && event->role == APPFP_ROLE_COUNTED &&
			    (event->flags & APPFP_EVENT_HARDWARE) &&
			    !(event->flags & APPFP_EVENT_IMPLIED))
				return FALSE;
		}
	}
	return TRUE;
}

void rank_advice_study(struct document *doc, const struct study *study)
{
	describe_notes(doc, study);
	if (!study->series->groups->len || !only_generic(study))
		return;
	document_paragraph(doc, "",
			   "Only generic events%s were tried. To try %s, use appfp record -e all.",
			   has_pmu(study) ? ", and those that name a bottleneck," : "",
			   has_pmu(study) ? "this CPU's own" : "more tracepoints");
}
