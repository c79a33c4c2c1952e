// SPDX-License-Identifier: GPL-2.0-only
/* appfp events: what this machine can count. It needs neither root nor the module. */
#include <linux/perf_event.h>

#include "../common/data.h"
#include "cli.h"
#include "record/counting.h"
#include "record/events/for_perf.h"
#include "record/events/trial.h"
#include "util/text.h"

#define NAME_WIDTH 42

struct query {
	char **patterns;
	char *perf_list;
	gboolean json;
	gboolean csv;
	gboolean for_perf;
};

static const char *const source_names[] = {
	[LISTED_GENERIC] = "generic",	[LISTED_PERF_LIST] = "perf-list",
	[LISTED_SYSFS] = "sysfs",	[LISTED_LIBPFM] = "libpfm4",
	[LISTED_BUILT_IN] = "built-in", [LISTED_TRACEPOINT] = "tracepoint",
};

static const char *const columns[] = { "name",	  "source",  "type",	    "config",
				       "config1", "config2", "description", NULL };

static json_t *describe(const struct listed *listed)
{
	g_autofree char *name = text_clean(listed->event.name);
	g_autofree char *description = text_clean(listed->description);
	const guint64 *config = listed->event.config;

	return json_pack("{s:s,s:s,s:I,s:o,s:o,s:o,s:s}", "name", name, "source",
			 source_names[listed->source], "type", (json_int_t)listed->event.type,
			 "config", json_sprintf("0x%" G_GINT64_MODIFIER "x", config[0]), "config1",
			 json_sprintf("0x%" G_GINT64_MODIFIER "x", config[1]), "config2",
			 json_sprintf("0x%" G_GINT64_MODIFIER "x", config[2]), "description",
			 description);
}

static void print_json(const GArray *listing, const char *caveat)
{
	g_autoptr(json_t) head = json_pack("{ss?}", "note", caveat);
	struct data_json json = { 0 };

	data_json_begin_list(&json, head, "events");
	for (guint i = 0; i < listing->len; i++) {
		g_autoptr(json_t) event = describe(listing_at(listing, i));

		data_json_item(&json, event);
	}
	data_json_end_list(&json);
	data_json_end(&json, NULL);
}

static void print_csv(const GArray *listing)
{
	for (const char *const *column = columns; *column; column++)
		data_csv_text(*column, !column[1]);
	for (guint i = 0; i < listing->len; i++) {
		g_autoptr(json_t) row = describe(listing_at(listing, i));

		for (const char *const *column = columns; *column; column++)
			data_csv_value(json_object_get(row, *column), !column[1]);
	}
}

/* A description stays on its event's line, so that grep finds both. */
static void print_table(const GArray *listing)
{
	for (guint i = 0; i < listing->len; i++) {
		const struct listed *listed = listing_at(listing, i);
		g_autofree char *line =
			g_strdup_printf("%-*s  %-10s  %s", NAME_WIDTH, listed->event.name,
					source_names[listed->source], listed->description);
		g_autofree char *clean = text_clean(g_strchomp(line));

		if (!i)
			printf("%-*s  %-10s  %s\n", NAME_WIDTH, "event", "source", "description");
		puts(clean);
	}
}

static enum trial_result try_pmu(struct sources *sources)
{
	static const struct event instructions = { .type = PERF_TYPE_HARDWARE,
						   .config = { PERF_COUNT_HW_INSTRUCTIONS } };

	return pmus_find(sources_pmus(sources), PMUS_CORE) ? trial_open(&instructions) :
							     TRIAL_FAILS;
}

/* Why the list may be other than was expected, or NULL. */
static const char *find_caveat(struct sources *sources)
{
	enum trial_result result = try_pmu(sources);

	if (result == TRIAL_FAILS)
		return "no hardware event is listed, because the kernel has no PMU to count it; most VMs have none. 'appfp events \"*:*\"' lists the tracepoints";
	if (result == TRIAL_FORBIDDEN)
		return "these events were not tried, and some may not open: run this as root";
	return sources_need_table(sources);
}

static void say_no_match(struct sources *sources, const char *typed, const char *pattern)
{
	g_autofree char *advice = sources_tracepoint_advice(sources, pattern);

	/* Without root, tracefs may be closed, and then it is not known whether any would match. */
	if (!advice && !strchr(typed, ':') && !tracefs_check(&sources->tracefs, typed, NULL))
		advice = g_strdup("; for tracepoints, run this as root");
	cli_say("no event matches '%s'%s", typed, advice ?: "");
}

static bool list(const struct query *query, struct sources *sources, GError **error)
{
	const char *typed = query->patterns ? query->patterns[0] : "*";
	g_autofree char *pattern = listing_is_pattern(typed) ? g_strdup(typed) :
							       g_strdup_printf("*%s*", typed);
	g_autoptr(GArray) listing = sources_match(sources, pattern);
	const char *caveat = find_caveat(sources);

	if (!listing->len && sources_ask_perf(sources)) {
		g_array_unref(listing);
		listing = sources_match(sources, pattern);
	}
	if (!listing->len && strchr(pattern, ':') &&
	    !tracefs_check(&sources->tracefs, typed, error))
		return false;
	if (query->json)
		print_json(listing, caveat);
	else if (query->csv)
		print_csv(listing);
	else
		print_table(listing);
	fflush(stdout);
	if (!listing->len)
		say_no_match(sources, typed, pattern);
	if (caveat && !query->json && !strchr(typed, ':'))
		cli_say("%s", caveat);
	return true;
}

static bool print_for_perf(struct sources *sources)
{
	static const struct event clock = { .type = PERF_TYPE_SOFTWARE,
					    .config = { PERF_COUNT_SW_TASK_CLOCK } };
	g_autofree char *command = for_perf_command(sources);

	puts(command);
	fflush(stdout);
	cli_say("add a command or -p PID to that, and then run 'appfp-read " FOR_PERF_OUTPUT
		" --rank'");
	if (try_pmu(sources) == TRIAL_FAILS)
		cli_say("this machine has no PMU, so the reader will give totals and rates, and no bottleneck");
	if (trial_open(&clock) == TRIAL_FORBIDDEN)
		cli_say("you may not count events here: run both this and perf as root");
	return true;
}

static bool check(const struct query *query, GError **error)
{
	if (query->for_perf && (query->patterns || query->json || query->csv))
		return cli_misuse(error, "--for-perf takes no pattern, --json or --csv");
	if (query->patterns && query->patterns[1])
		return cli_misuse(error, "give one pattern, in quotes if it has a * in it");
	return !(query->json && query->csv) || cli_misuse(error, "give --json or --csv, not both");
}

int events_main(GOptionContext *context, char **argv)
{
	g_autoptr(GError) error = NULL;
	struct sources sources = { 0 };
	struct query query = { 0 };
	const GOptionEntry entries[] = {
		CLI_FLAG("json", 0, &query.json, "Write JSON, with each event's encoding"),
		CLI_FLAG("csv", 0, &query.csv, "Write the same as CSV"),
		CLI_FLAG("for-perf", 0, &query.for_perf,
			 "Print the perf stat command whose output tells appfp-read most"),
		COUNTING_PERF_LIST(&query.perf_list),
		CLI_TEXTS(G_OPTION_REMAINING, 0, &query.patterns, NULL, NULL),
		G_OPTION_ENTRY_NULL,
	};
	bool done;

	g_option_context_add_main_entries(context, entries, NULL);
	g_option_context_set_strict_posix(context, FALSE);
	done = cli_parse(context, argv, &error) && check(&query, &error) &&
	       counting_read_perf_list(query.perf_list, &sources, &error) &&
	       (query.for_perf ? print_for_perf(&sources) : list(&query, &sources, &error));
	sources_clear(&sources);
	g_strfreev(query.patterns);
	g_free(query.perf_list);
	return done ? EXIT_SUCCESS : cli_fail(error);
}
