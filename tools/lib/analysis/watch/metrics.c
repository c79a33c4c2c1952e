// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/watch/metrics.h"

#include <math.h>
#include <string.h>

enum value {
	PROCESSES,
	SLOW,
	MISMATCHED,
	SPEED,
	IDENTIFICATIONS,
	SLOWDOWNS,
	MISMATCHES,
	NR_VALUES
};

#define FIRST_COUNTER IDENTIFICATIONS

static const struct {
	const char *name;
	const char *help;
} families[NR_VALUES] = {
	[PROCESSES] = { "processes", "Running processes that behave like the program." },
	[SLOW] = { "slow_processes", "Those of them that are below its enrolled speed." },
	[MISMATCHED] = { "mismatched_processes",
			 "Running processes that should behave like the program, and do not." },
	[SPEED] = { "speed_ratio", "The slowest one's recent speed over the enrolled speed." },
	[IDENTIFICATIONS] = { "identifications_total", "Processes identified as the program." },
	[SLOWDOWNS] = { "slowdowns_total", "Times that one fell below its enrolled speed." },
	[MISMATCHES] = { "mismatches_total", "Processes that did not behave as it should." },
};

struct metrics {
	GTree *programs; /* by name, an array of NR_VALUES; only those that have been seen */
	double reports[NR_REPORT_KINDS];
};

const char *metrics_kind_name(enum report_kind kind)
{
	static const char *const names[] = {
		[REPORT_IDENTIFIED] = "identified",
		[REPORT_UNKNOWN] = "unknown",
		[REPORT_MISMATCH] = "mismatch",
		[REPORT_SLOW] = "slow",
		[REPORT_RECOVERED] = "recovered",
		[REPORT_AMBIGUOUS] = "ambiguous",
		[REPORT_NOT_COMPARABLE] = "not-comparable",
	};

	return names[kind];
}

static int by_name(const void *a, const void *b, void *data)
{
	return strcmp(a, b);
}

struct metrics *metrics_new(void)
{
	struct metrics *metrics = g_new0(struct metrics, 1);

	metrics->programs = g_tree_new_full(by_name, NULL, NULL, g_free);
	return metrics;
}

void metrics_free(struct metrics *metrics)
{
	g_tree_unref(metrics->programs);
	g_free(metrics);
}

static double *values_of(struct metrics *metrics, const struct fingerprint *program)
{
	double *values = g_tree_lookup(metrics->programs, program->name);

	if (!values) {
		values = g_new0(double, NR_VALUES);
		values[SPEED] = NAN;
		g_tree_insert(metrics->programs, (char *)program->name, values);
	}
	return values;
}

void metrics_count(struct metrics *metrics, const struct report *report)
{
	metrics->reports[report->kind]++;
	if (report->kind == REPORT_IDENTIFIED)
		values_of(metrics, report->state->program)[IDENTIFICATIONS]++;
	else if (report->kind == REPORT_SLOW)
		values_of(metrics, report->state->program)[SLOWDOWNS]++;
	else if (report->kind == REPORT_MISMATCH)
		values_of(metrics, report->state->expected)[MISMATCHES]++;
}

static gboolean clear_gauges(void *name, void *value, void *data)
{
	double *values = value;

	for (int i = 0; i < FIRST_COUNTER; i++)
		values[i] = i == SPEED ? NAN : 0;
	return FALSE;
}

static void add_state(struct metrics *metrics, const struct report_state *state)
{
	double *values;

	if (state->expected)
		values_of(metrics, state->expected)[MISMATCHED]++;
	if (!state->program)
		return;
	values = values_of(metrics, state->program);
	values[PROCESSES]++;
	values[SLOW] += state->slow;
	values[SPEED] = fmin(values[SPEED], state->pace.overall / state->pace.enrolled);
}

static void add_family(GString *text, const char *name, const char *help)
{
	g_string_append_printf(text, "# HELP appfp_%s %s\n# TYPE appfp_%s %s\n", name, help, name,
			       g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

/* A name is clean text, and so has no line end. */
static void add_sample(GString *text, const char *family, const char *label, const char *name,
		       double value)
{
	g_autoptr(GString) escaped = g_string_new(name);

	g_string_replace(escaped, "\\", "\\\\", 0);
	g_string_replace(escaped, "\"", "\\\"", 0);
	if (isfinite(value))
		g_string_append_printf(text, "appfp_%s{%s=\"%s\"} %.15g\n", family, label,
				       escaped->str, value);
}

static void add_single(GString *text, const char *name, const char *help, double value)
{
	add_family(text, name, help);
	g_string_append_printf(text, "appfp_%s %.15g\n", name, value);
}

char *metrics_text(struct metrics *metrics, const GPtrArray *states,
		   const struct metrics_stream *stream)
{
	GString *text = g_string_new(NULL);
	double unknown = 0;

	g_tree_foreach(metrics->programs, clear_gauges, NULL);
	for (guint i = 0; i < states->len; i++) {
		add_state(metrics, states->pdata[i]);
		unknown += ((const struct report_state *)states->pdata[i])->unknown;
	}
	for (int i = 0; i < NR_VALUES; i++) {
		add_family(text, families[i].name, families[i].help);
		for (GTreeNode *node = g_tree_node_first(metrics->programs); node;
		     node = g_tree_node_next(node))
			add_sample(text, families[i].name, "program", g_tree_node_key(node),
				   ((double *)g_tree_node_value(node))[i]);
	}
	add_family(text, "reports_total", "Lines that were printed, of each kind.");
	for (int kind = 0; kind < NR_REPORT_KINDS; kind++)
		add_sample(text, "reports_total", "kind", metrics_kind_name(kind),
			   metrics->reports[kind]);
	add_single(text, "unknown_processes", "Running processes that were reported as unknown.",
		   unknown);
	add_single(text, "enrolled_programs", "Programs in the library.", stream->fingerprints);
	add_single(text, "lost_records_total", "Records for which the module had no room.",
		   (double)stream->lost);
	add_single(text, "last_update_timestamp_seconds", "When this file was written.",
		   stream->now);
	return g_string_free(text, FALSE);
}
