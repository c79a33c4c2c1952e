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
/* The histogram's bounds are these powers of two, in nanoseconds: from 16 us to 17 s. */
#define FIRST_BOUND 14
#define LAST_BOUND 34
#define BOUND_STEP 2

struct family {
	const char *name;
	const char *help;
};

static const struct family families[NR_VALUES] = {
	[PROCESSES] = { "processes", "Running processes that behave like the program." },
	[SLOW] = { "slow_processes", "Those of them that are below its enrolled speed." },
	[MISMATCHED] = { "mismatched_processes",
			 "Running processes that should behave like the program, and do not." },
	[SPEED] = { "speed_ratio", "The slowest one's recent speed over the enrolled speed." },
	[IDENTIFICATIONS] = { "identifications_total", "Processes identified as the program." },
	[SLOWDOWNS] = { "slowdowns_total", "Times that one fell below its enrolled speed." },
	[MISMATCHES] = { "mismatches_total", "Processes that did not behave as it should." },
};

enum server_value {
	SERVER_SLOW,
	SERVER_RATIO,
	SERVER_USUAL,
	SERVER_SLOWDOWNS,
	NR_SERVER_VALUES
};

static const struct family server_families[NR_SERVER_VALUES] = {
	[SERVER_SLOW] = { "server_slow", "1 if the server is slow, and 0 if it is not." },
	[SERVER_RATIO] = { "server_service_time_ratio",
			   "Its latest mean service time over the usual one." },
	[SERVER_USUAL] = { "server_usual_service_time_seconds", "Its usual mean service time." },
	[SERVER_SLOWDOWNS] = { "server_slowdowns_total", "Times that it was reported as slow." },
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
		[REPORT_ACCEPTED] = "accepted",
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
		values[SLOWDOWNS] = NAN;
		g_tree_insert(metrics->programs, (char *)program->name, values);
	}
	return values;
}

/* A value that is not known stays absent until something is added to it, even 0. */
static void add_to(double *value, double more)
{
	*value = isnan(*value) ? more : *value + more;
}

void metrics_count(struct metrics *metrics, const struct report *report)
{
	const struct fingerprint *program = report->server ? report->server->program :
							     report->state->program;

	metrics->reports[report->kind]++;
	if (report->kind == REPORT_IDENTIFIED)
		values_of(metrics, program)[IDENTIFICATIONS]++;
	else if (report->kind == REPORT_SLOW && program)
		add_to(&values_of(metrics, program)[SLOWDOWNS], 1);
	else if (report->kind == REPORT_MISMATCH)
		values_of(metrics, report->state->expected)[MISMATCHES]++;
}

static gboolean clear_gauges(void *name, void *value, void *data)
{
	double *values = value;

	for (int i = 0; i < FIRST_COUNTER; i++)
		values[i] = i == SPEED || i == SLOW ? NAN : 0;
	return FALSE;
}

static double time_ratio(const struct server_reading *reading)
{
	return reading->now.of[MEASURE_MEAN] / reading->usual.of[MEASURE_MEAN];
}

static void add_speed(double *values, gboolean slow, double ratio)
{
	add_to(&values[SLOW], slow);
	add_to(&values[SLOWDOWNS], 0);
	values[SPEED] = fmin(values[SPEED], ratio);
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
	if (state->server && state->server->reading.source)
		add_speed(values, state->server->slow, 1 / time_ratio(&state->server->reading));
	else if (state->slow || !isnan(state->pace.standing))
		add_speed(values, state->slow, state->pace.overall / state->pace.enrolled);
}

static void add_typed_family(GString *text, const char *name, const char *type, const char *help)
{
	g_string_append_printf(text, "# HELP appfp_%s %s\n# TYPE appfp_%s %s\n", name, help, name,
			       type);
}

static void add_family(GString *text, const char *name, const char *help)
{
	add_typed_family(text, name, g_str_has_suffix(name, "_total") ? "counter" : "gauge", help);
}

#define LABELS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* `labels` has each one's name and then its value, which is clean text and so has no line end. */
static void add_sample(GString *text, const char *family, const char *const *labels, double value)
{
	if (!isfinite(value))
		return;
	g_string_append_printf(text, "appfp_%s", family);
	for (guint i = 0; labels[i]; i += 2) {
		g_autoptr(GString) escaped = g_string_new(labels[i + 1]);

		g_string_replace(escaped, "\\", "\\\\", 0);
		g_string_replace(escaped, "\"", "\\\"", 0);
		g_string_append_printf(text, "%c%s=\"%s\"", i ? ',' : '{', labels[i], escaped->str);
	}
	g_string_append_printf(text, "} %.15g\n", value);
}

static void add_single(GString *text, const char *name, const char *help, double value)
{
	add_family(text, name, help);
	g_string_append_printf(text, "appfp_%s %.15g\n", name, value);
}

static void add_programs(GString *text, struct metrics *metrics, const GPtrArray *states)
{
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
			add_sample(text, families[i].name, LABELS("program", g_tree_node_key(node)),
				   ((double *)g_tree_node_value(node))[i]);
	}
	add_single(text, "unknown_processes", "Running processes that were reported as unknown.",
		   unknown);
}

static double server_value(const struct server_state *server, enum server_value which)
{
	const struct server_reading *reading = &server->reading;
	const double values[NR_SERVER_VALUES] = {
		[SERVER_SLOW] = server->slow,
		[SERVER_RATIO] = time_ratio(reading),
		[SERVER_USUAL] = reading->usual.of[MEASURE_MEAN] / 1e9,
		[SERVER_SLOWDOWNS] = server->slowdowns,
	};

	return reading->source || (which == SERVER_SLOWDOWNS && server->slowdowns) ? values[which] :
										     NAN;
}

static void add_servers(GString *text, const struct services *services)
{
	g_autoptr(GPtrArray) servers = services_servers(services);

	for (int which = 0; which < NR_SERVER_VALUES; which++) {
		add_family(text, server_families[which].name, server_families[which].help);
		for (guint i = 0; i < servers->len; i++) {
			const struct server_state *server = servers->pdata[i];

			add_sample(text, server_families[which].name,
				   LABELS("unit", server->unit, "program", server->name),
				   server_value(server, which));
		}
	}
}

static void add_causes(GString *text, const struct unit *unit)
{
	for (guint kind = 0; kind < CAUSE_IDLE && unit->has_causes; kind++)
		add_sample(text, "cause_seconds_total",
			   LABELS("unit", unit->name, "kind", cause_kind_name(kind)),
			   causes_kind_ns(&unit->causes, kind) / 1e9);
}

static void add_replies(GString *text, const struct unit *unit)
{
	if (unit->causes.service.replies)
		add_sample(text, "replies_total", LABELS("unit", unit->name),
			   unit->causes.service.replies);
}

static void add_service_times(GString *text, const struct unit *unit)
{
	const struct service *service = &unit->causes.service;

	if (!service->replies)
		return;
	for (guint bits = FIRST_BOUND; bits <= LAST_BOUND; bits += BOUND_STEP) {
		g_autofree char *bound = g_strdup_printf("%.11g", ldexp(1e-9, (int)bits));

		add_sample(text, "service_time_seconds_bucket",
			   LABELS("unit", unit->name, "le", bound),
			   service_count_below(service, 1ULL << bits));
	}
	add_sample(text, "service_time_seconds_bucket", LABELS("unit", unit->name, "le", "+Inf"),
		   service->replies);
	add_sample(text, "service_time_seconds_sum", LABELS("unit", unit->name), service->ns / 1e9);
	add_sample(text, "service_time_seconds_count", LABELS("unit", unit->name),
		   service->replies);
}

static void add_units(GString *text, const struct services *services)
{
	g_autoptr(GPtrArray) units = services_units(services);

	add_family(text, "cause_seconds_total",
		   "The working time of the unit's threads, by cause.");
	for (guint i = 0; i < units->len; i++)
		add_causes(text, units->pdata[i]);
	add_family(text, "replies_total", "Replies that the unit's servers sent.");
	for (guint i = 0; i < units->len; i++)
		add_replies(text, units->pdata[i]);
	add_typed_family(text, "service_time_seconds", "histogram",
			 "The time from the read of a request to its reply.");
	for (guint i = 0; i < units->len; i++)
		add_service_times(text, units->pdata[i]);
}

char *metrics_text(struct metrics *metrics, const GPtrArray *states,
		   const struct metrics_stream *stream)
{
	GString *text = g_string_new(NULL);

	if (stream->fingerprints)
		add_programs(text, metrics, states);
	if (stream->services) {
		add_servers(text, stream->services);
		add_units(text, stream->services);
	}
	add_family(text, "reports_total", "Lines that were printed, of each kind.");
	for (int kind = 0; kind < NR_REPORT_KINDS; kind++)
		add_sample(text, "reports_total", LABELS("kind", metrics_kind_name(kind)),
			   metrics->reports[kind]);
	add_single(text, "enrolled_programs", "Programs in the library.", stream->fingerprints);
	add_single(text, "lost_records_total", "Records for which the module had no room.",
		   (double)stream->lost);
	add_single(text, "last_update_timestamp_seconds", "When this file was written.",
		   stream->now);
	return g_string_free(text, FALSE);
}
