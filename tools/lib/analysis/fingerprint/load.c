// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/load.h"

#include "analysis/fingerprint/scan.h"
#include "util/text.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/wait.h>

/* More than any count, and little enough for sums and ratios to stay finite. */
#define MOST_AMOUNT 1e30
#define MOST_EXIT_STATUS 255
#define MOST_SIGNAL 127
#define RECENT_NAMES 1021

/* Every file has much the same names, and GLib takes a lock to look one up. */
static const char *intern(const char *text)
{
	static _Thread_local const char *recent[RECENT_NAMES];
	const char **slot = &recent[g_str_hash(text) % RECENT_NAMES];

	if (!*slot || strcmp(*slot, text) != 0)
		*slot = text_intern(text);
	return *slot;
}

static const char *load_name(struct scan *scan)
{
	return scan_null(scan) ? NULL : intern(scan_string(scan));
}

static double load_within(struct scan *scan, double least, double most)
{
	double value = scan_number(scan);

	if (value < least || value > most)
		scan_fail(scan, "a number is out of range");
	return value;
}

static double load_amount(struct scan *scan)
{
	return load_within(scan, 0, MOST_AMOUNT);
}

/* A string of `count` whole numbers, with a space between them. */
static void load_row(struct scan *scan, double *values, guint count, double most)
{
	const char *at = scan_string(scan);

	for (guint i = 0; i < count; i++) {
		const char *start = at;
		double value = 0;

		while (*at >= '0' && *at <= '9')
			value = value * 10 + (*at++ - '0');
		if (at == start || *at++ != (i + 1 < count ? ' ' : '\0') || value > most) {
			scan_fail(scan, "a row of numbers is not valid");
			return;
		}
		values[i] = value;
	}
}

static void load_deciles(struct scan *scan, struct run_deciles *deciles)
{
	double levels[DIGEST_DECILES] = { 0 };

	if (scan_null(scan))
		return;
	load_row(scan, levels, DIGEST_DECILES, G_MAXUINT16);
	for (guint i = 0; i < DIGEST_DECILES; i++) {
		if (i && levels[i] < levels[i - 1])
			scan_fail(scan, "deciles are out of order");
		deciles->levels[i] = (guint16)levels[i];
	}
	deciles->known = TRUE;
}

static void load_starts(struct scan *scan, struct run_event *event)
{
	scan_open(scan, '[');
	for (guint start = 0; scan_item(scan); start++)
		if (start < RUN_STARTS)
			load_deciles(scan, &event->starts[start]);
		else
			scan_skip(scan);
}

static void load_event(struct scan *scan, struct run_event *event)
{
	scan_open(scan, '{');
	while (scan_key(scan))
		if (scan_key_is(scan, "name"))
			event->name = load_name(scan);
		else if (scan_key_is(scan, "r"))
			event->r = scan_null(scan) ? NAN : (float)load_within(scan, -1, 1);
		else if (scan_key_is(scan, "total"))
			event->total = load_amount(scan);
		else if (scan_key_is(scan, "counted"))
			event->counted = (float)load_within(scan, 0, 1);
		else if (scan_key_is(scan, "windows"))
			event->windows = (float)load_amount(scan);
		else if (scan_key_is(scan, "deciles"))
			load_deciles(scan, &event->whole);
		else if (scan_key_is(scan, "starts"))
			load_starts(scan, event);
		else
			scan_skip(scan);
	event->strength = isnan(event->r) ? 0 : fabsf(event->r);
	if (!event->name || !event->whole.known || event->windows < 1)
		scan_fail(scan, "an event lacks its name, windows or deciles");
}

static void load_events(struct scan *scan, struct run *run)
{
	scan_open(scan, '[');
	while (scan_item(scan))
		load_event(scan, run_add_event(run, NULL));
}

static void load_total(struct scan *scan, struct run *run, const char *name)
{
	run_add_event(run, name)->total = load_amount(scan);
}

static void load_count(struct scan *scan, struct run *run, const char *name)
{
	run_add_shape(run, name, load_amount(scan));
}

static void load_call(struct scan *scan, struct run *run, const char *name)
{
	struct run_call *call = run_add_call(run, name);

	load_row(scan, call->bins, RUN_BINS, MOST_AMOUNT);
	for (guint bin = 0; bin < RUN_BINS; bin++)
		call->total += call->bins[bin];
}

static void load_by_name(struct scan *scan, struct run *run,
			 void (*load)(struct scan *scan, struct run *run, const char *name))
{
	const char *key;

	scan_open(scan, '{');
	while ((key = scan_key(scan)))
		load(scan, run, intern(key));
}

static void load_fitness(struct scan *scan, struct fitness *fitness)
{
	*fitness = (struct fitness){ 0 };
	scan_open(scan, '{');
	while (scan_key(scan))
		if (scan_key_is(scan, "flaw"))
			fitness->flaw = fitness_find_flaw(load_name(scan));
		else if (scan_key_is(scan, "extent"))
			fitness->extent = fitness_find_extent(load_name(scan));
		else if (scan_key_is(scan, "exit_status"))
			fitness->status |=
				W_EXITCODE((guint32)load_within(scan, 0, MOST_EXIT_STATUS), 0);
		else if (scan_key_is(scan, "signal"))
			fitness->status |= (guint32)load_within(scan, 0, MOST_SIGNAL);
		else if (scan_key_is(scan, "child_signal"))
			fitness->child_crash = (guint32)load_within(scan, 0, MOST_SIGNAL);
		else
			scan_skip(scan);
}

/* Where the file does not say how a run ended, its system calls still show whether it exited. */
static void infer_fitness(struct run *run)
{
	if (run_counts_calls(run) && !run_call(run, intern("exit_group")) &&
	    !run_call(run, intern("exit")))
		run->fitness.extent = FITNESS_PART;
}

static void load_run_member(struct scan *scan, struct run *run)
{
	if (scan_key_is(scan, "program"))
		run->program = load_name(scan);
	else if (scan_key_is(scan, "fitness"))
		load_fitness(scan, &run->fitness);
	else if (scan_key_is(scan, "wall_ns"))
		run->wall_ns = load_amount(scan);
	else if (scan_key_is(scan, "cpu_ns"))
		run->cpu_ns = load_amount(scan);
	else if (scan_key_is(scan, "slices"))
		run->slices = load_amount(scan);
	else if (scan_key_is(scan, "reference_total"))
		run->reference_total = scan_null(scan) ? NAN : load_amount(scan);
	else if (scan_key_is(scan, "user_share"))
		run->user_share = scan_null(scan) ? NAN : load_within(scan, 0, 1);
	else if (scan_key_is(scan, "speed_deciles"))
		load_deciles(scan, &run->speed);
	else if (scan_key_is(scan, "shape"))
		load_by_name(scan, run, load_count);
	else if (scan_key_is(scan, "events"))
		load_events(scan, run);
	else if (scan_key_is(scan, "totals"))
		load_by_name(scan, run, load_total);
	else if (scan_key_is(scan, "parts_ns"))
		load_row(scan, run->bins_ns, RUN_BINS, MOST_AMOUNT);
	else if (scan_key_is(scan, "parts_user_ns"))
		load_row(scan, run->bins_user_ns, RUN_BINS, MOST_AMOUNT);
	else if (scan_key_is(scan, "parts_faults"))
		load_row(scan, run->bins_faults, RUN_BINS, MOST_AMOUNT);
	else if (scan_key_is(scan, "calls"))
		load_by_name(scan, run, load_call);
	else
		scan_skip(scan);
}

static void load_runs(struct scan *scan, GPtrArray *runs)
{
	scan_open(scan, '[');
	while (scan_item(scan)) {
		struct run *run = run_new();

		g_ptr_array_add(runs, run);
		run->fitness.assumed = TRUE;
		scan_open(scan, '{');
		while (scan_key(scan))
			load_run_member(scan, run);
		if (run->fitness.assumed)
			infer_fitness(run);
		if (!run->cpu_ns || (!run_has_deciles(run) && !run_counts_calls(run)))
			scan_fail(scan, "a run lacks its time or its counts");
	}
}

struct head {
	gboolean ours;
	double version;
	struct run_setting setting;
};

static void load_member(struct scan *scan, struct head *head, struct fingerprint *print)
{
	if (scan_key_is(scan, "name"))
		print->name = load_name(scan);
	else if (scan_key_is(scan, "reference"))
		head->setting.reference = load_name(scan);
	else if (scan_key_is(scan, "cpu"))
		head->setting.cpu = load_name(scan);
	else if (scan_key_is(scan, "cpu_name"))
		head->setting.cpu_name = load_name(scan);
	else if (scan_key_is(scan, "core"))
		head->setting.core = load_name(scan);
	else if (scan_key_is(scan, "runs"))
		load_runs(scan, print->runs);
	else
		scan_skip(scan);
}

/* With no fingerprint to fill, it reads only what every version of the format has. */
static void load_file(struct scan *scan, struct head *head, struct fingerprint *print)
{
	scan_open(scan, '{');
	while (scan_key(scan))
		if (scan_key_is(scan, "format"))
			head->ours = !strcmp(scan_string(scan), FINGERPRINT_FORMAT);
		else if (scan_key_is(scan, "version"))
			head->version = scan_number(scan);
		else if (print)
			load_member(scan, head, print);
		else
			scan_skip(scan);
	scan_finish(scan);
}

static const char *find_gap(const struct head *head, const struct fingerprint *print)
{
	if (head->version != FINGERPRINT_VERSION)
		return "version";
	if (!print->name || !*print->name)
		return "name";
	if (!head->setting.reference)
		return "reference";
	return print->runs->len ? NULL : "runs";
}

/* A newer file may have its version after whatever this reader stumbled on. */
static void explain(const struct scan *failed, const char *gap, GError **error)
{
	struct head head = { 0 };
	struct scan scan;

	scan_init(&scan, failed->start, failed->end - failed->start);
	load_file(&scan, &head, NULL);
	if (!head.ours && !strstr(failed->start, FINGERPRINT_FORMAT))
		g_set_error(error, FINGERPRINT_ERROR, FINGERPRINT_ERROR_FOREIGN, "%s",
			    failed->end == failed->start ? "it is empty" :
							   "not a fingerprint in UTF-8 JSON");
	else if (head.version > FINGERPRINT_VERSION)
		g_set_error(error, FINGERPRINT_ERROR, FINGERPRINT_ERROR_NEWER,
			    "a fingerprint of version %g, and this appfp reads %d: update appfp",
			    head.version, FINGERPRINT_VERSION);
	else if (failed->fault)
		g_set_error(error, FINGERPRINT_ERROR, FINGERPRINT_ERROR_DAMAGED,
			    "damaged at line %u: %s", failed->fault_line, failed->fault);
	else
		g_set_error(error, FINGERPRINT_ERROR, FINGERPRINT_ERROR_DAMAGED,
			    "damaged: it has no %s", gap);
}

struct fingerprint *load_fingerprint(const char *text, size_t size, GError **error)
{
	struct fingerprint *print = fingerprint_new(NULL);
	struct head head = { 0 };
	struct scan scan;
	const char *gap;

	scan_init(&scan, text, size);
	load_file(&scan, &head, print);
	gap = head.ours ? find_gap(&head, print) : "format";
	if (scan.fault || gap) {
		explain(&scan, gap, error);
		fingerprint_free(print);
		return NULL;
	}
	for (guint i = 0; i < print->runs->len; i++)
		fingerprint_run(print, i)->setting = head.setting;
	return print;
}

struct fingerprint *load_path(const char *path, GError **error)
{
	g_autofree char *text = NULL;
	size_t size;

	if (g_file_get_contents(path, &text, &size, NULL))
		return load_fingerprint(text, size, error);
	g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(errno), g_strerror(errno));
	return NULL;
}
