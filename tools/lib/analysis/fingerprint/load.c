// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/load.h"

#include "util/text.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <string.h>
#include <sys/wait.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
/* More than any count, and little enough for sums and ratios to stay finite. */
#define MOST_AMOUNT 1e30
#define MOST_EXIT_STATUS 255
#define MOST_SIGNAL 127
#define RECENT_NAMES 1021

/* A value of the file, which is NULL if it is absent, and where to say what is wrong with it. */
struct member {
	json_t *value;
	const char *key;
	char **fault; /* keeps the first, so that a caller need only look in the end */
};

static struct member member_of(struct member object, const char *key)
{
	return (struct member){ json_object_get(object.value, key), key, object.fault };
}

static struct member item_of(struct member list, size_t index)
{
	return (struct member){ json_array_get(list.value, index), list.key, list.fault };
}

static gboolean expect(struct member member, gboolean holds, const char *otherwise)
{
	if (!holds && !*member.fault)
		*member.fault = g_strdup_printf("\"%s\" %s", member.key, otherwise);
	return holds;
}

static gboolean has_value(struct member member)
{
	return member.value && !json_is_null(member.value);
}

static gboolean is_object(struct member member)
{
	return member.value && expect(member, json_is_object(member.value), "is not an object");
}

static size_t list_size(struct member member)
{
	expect(member, !member.value || json_is_array(member.value), "is not a list");
	return json_array_size(member.value);
}

/* Every file has much the same names, and GLib takes a lock to look one up. */
static const char *intern(const char *text)
{
	static _Thread_local const char *recent[RECENT_NAMES];
	const char **slot = &recent[g_str_hash(text) % RECENT_NAMES];

	if (!*slot || strcmp(*slot, text) != 0)
		*slot = text_intern(text);
	return *slot;
}

static const char *load_name(struct member member)
{
	if (!has_value(member) || !expect(member, json_is_string(member.value), "is not a string"))
		return NULL;
	return intern(json_string_value(member.value));
}

/* 0 if it is absent. */
static double load_within(struct member member, double least, double most)
{
	double value = json_number_value(member.value);

	expect(member, !member.value || json_is_number(member.value), "is not a number");
	return expect(member, value >= least && value <= most, "is out of range") ? value : 0;
}

static double load_optional(struct member member, double least, double most)
{
	return has_value(member) ? load_within(member, least, most) : NAN;
}

static double load_amount(struct member member)
{
	return load_within(member, 0, MOST_AMOUNT);
}

/* A string of `count` whole numbers, with a space between them. */
static void load_row(struct member member, double *values, guint count, double most)
{
	const char *at = json_string_value(member.value) ?: "";

	for (guint i = 0; member.value && i < count; i++) {
		const char *start = at;
		double value = 0;

		while (*at >= '0' && *at <= '9')
			value = value * 10 + (*at++ - '0');
		if (!expect(member,
			    at != start && *at++ == (i + 1 < count ? ' ' : '\0') && value <= most,
			    "is not a valid row of numbers"))
			return;
		values[i] = value;
	}
}

static struct run_deciles load_deciles(struct member member)
{
	struct run_deciles deciles = { .known = has_value(member) };
	double levels[DIGEST_DECILES] = { 0 };

	if (!deciles.known)
		return deciles;
	load_row(member, levels, DIGEST_DECILES, G_MAXUINT16);
	for (guint i = 0; i < DIGEST_DECILES; i++) {
		expect(member, !i || levels[i] >= levels[i - 1], "is out of order");
		deciles.levels[i] = (guint16)levels[i];
	}
	return deciles;
}

static void load_event(struct member object, struct run *run)
{
	const char *name = load_name(member_of(object, "name"));
	struct run_event *event = run_add_event(run, name ?: intern(""));
	struct member starts = member_of(object, "starts");

	event->r = (float)load_optional(member_of(object, "r"), -1, 1);
	event->strength = isnan(event->r) ? 0 : fabsf(event->r);
	event->total = load_amount(member_of(object, "total"));
	event->counted = (float)load_within(member_of(object, "counted"), 0, 1);
	event->windows = (float)load_amount(member_of(object, "windows"));
	event->whole = load_deciles(member_of(object, "deciles"));
	for (size_t i = 0; i < list_size(starts) && i < RUN_STARTS; i++)
		event->starts[i] = load_deciles(item_of(starts, i));
	expect(object, name && event->whole.known && event->windows >= 1,
	       "has one that lacks its name, windows or deciles");
}

static void load_total(struct member member, struct run *run)
{
	run_add_event(run, member.key)->total = load_amount(member);
}

static void load_count(struct member member, struct run *run)
{
	run_add_shape(run, member.key, load_amount(member));
}

static void load_call(struct member member, struct run *run)
{
	struct run_call *call = run_add_call(run, member.key);

	load_row(member, call->bins, RUN_BINS, MOST_AMOUNT);
	for (guint bin = 0; bin < RUN_BINS; bin++)
		call->total += call->bins[bin];
}

/* A row with three numbers for each page. */
static void load_pages(struct member member, struct run *run)
{
	double values[3 * RUN_PAGES] = { 0 };
	guint count = 1;

	for (const char *at = json_string_value(member.value) ?: ""; *at; at++)
		count += *at == ' ';
	count = CLAMP(count / 3, 1, RUN_PAGES);
	load_row(member, values, 3 * count, G_MAXUINT32);
	for (const double *at = values; member.value && count--; at += 3) {
		struct run_page page = { (guint32)at[0], (guint32)at[1], at[2] };

		if (expect(member, page.samples > 0, "has a page with no samples"))
			g_array_append_val(run->pages, page);
	}
}

static void load_by_name(struct member object, struct run *run,
			 void (*load)(struct member member, struct run *run))
{
	const char *key;
	json_t *value;

	if (!is_object(object))
		return;
	json_object_foreach(object.value, key, value)
		load((struct member){ value, intern(key), object.fault }, run);
}

static struct fitness load_fitness(struct member object)
{
	struct member extent = member_of(object, "extent");
	guint32 code = (guint32)load_within(member_of(object, "exit_status"), 0, MOST_EXIT_STATUS);
	guint32 signal = (guint32)load_within(member_of(object, "signal"), 0, MOST_SIGNAL);

	return (struct fitness){
		.flaw = fitness_find_flaw(load_name(member_of(object, "flaw"))),
		.extent = extent.value ? fitness_find_extent(load_name(extent)) : FITNESS_WHOLE,
		.status = W_EXITCODE(code, signal),
		.child_crash = (guint32)load_within(member_of(object, "child_signal"), 0,
						    MOST_SIGNAL),
	};
}

/* Where the file does not say how a run ended, its system calls still show whether it exited. */
static struct fitness infer_fitness(const struct run *run)
{
	gboolean exited = run_call(run, intern("exit_group")) || run_call(run, intern("exit"));

	return (struct fitness){
		.extent = run_counts_calls(run) && !exited ? FITNESS_PART : FITNESS_WHOLE,
		.assumed = TRUE,
	};
}

static struct run *load_run(struct member object, const struct run_setting *setting)
{
	struct member events = member_of(object, "events"), fitness = member_of(object, "fitness");
	struct run *run = run_new();

	run->setting = *setting;
	run->program = load_name(member_of(object, "program"));
	run->wall_ns = load_amount(member_of(object, "wall_ns"));
	run->cpu_ns = load_amount(member_of(object, "cpu_ns"));
	run->slices = load_amount(member_of(object, "slices"));
	run->reference_total = load_optional(member_of(object, "reference_total"), 0, MOST_AMOUNT);
	run->reference_unseen = load_within(member_of(object, "reference_unseen"), 0, 1);
	run->user_share = load_optional(member_of(object, "user_share"), 0, 1);
	run->service_ns = load_optional(member_of(object, "service_ns"), 0, MOST_AMOUNT);
	run->speed = load_deciles(member_of(object, "speed_deciles"));
	load_by_name(member_of(object, "shape"), run, load_count);
	for (size_t i = 0; i < list_size(events); i++)
		load_event(item_of(events, i), run);
	load_by_name(member_of(object, "totals"), run, load_total);
	load_row(member_of(object, "parts_ns"), run->bins_ns, RUN_BINS, MOST_AMOUNT);
	load_row(member_of(object, "parts_user_ns"), run->bins_user_ns, RUN_BINS, MOST_AMOUNT);
	load_row(member_of(object, "parts_faults"), run->bins_faults, RUN_BINS, MOST_AMOUNT);
	load_by_name(member_of(object, "calls"), run, load_call);
	run->code_samples = load_amount(member_of(object, "code_samples"));
	load_pages(member_of(object, "code"), run);
	run->fitness = is_object(fitness) ? load_fitness(fitness) : infer_fitness(run);
	expect(object, run->cpu_ns && (run_has_deciles(run) || run_counts_calls(run)),
	       "has one that lacks its time or its counts");
	return run;
}

static struct fingerprint *load_document(struct member top)
{
	struct member version = member_of(top, "version"), name = member_of(top, "name");
	struct member reference = member_of(top, "reference"), runs = member_of(top, "runs");
	struct fingerprint *print = fingerprint_new(NULL);
	struct run_setting setting = {
		.reference = load_name(reference),
		.cpu = load_name(member_of(top, "cpu")),
		.cpu_name = load_name(member_of(top, "cpu_name")),
		.core = load_name(member_of(top, "core")),
	};

	print->name = load_name(name);
	expect(version, json_number_value(version.value) == FINGERPRINT_VERSION, "is missing");
	expect(name, print->name && *print->name, "is missing");
	expect(reference, setting.reference != NULL, "is missing");
	expect(runs, list_size(runs) > 0, "is missing");
	for (size_t i = 0; i < list_size(runs) && !*top.fault; i++)
		g_ptr_array_add(print->runs, load_run(item_of(runs, i), &setting));
	return print;
}

/* `failure` is Jansson's, if there is no document. */
static gboolean check_format(const json_t *document, const json_error_t *failure, const char *text,
			     GError **error)
{
	const char *format = json_string_value(json_object_get(document, "format"));
	double version = json_number_value(json_object_get(document, "version"));

	if (document ? g_strcmp0(format, FINGERPRINT_FORMAT) != 0 :
		       !strstr(text, FINGERPRINT_FORMAT))
		g_set_error(error, FINGERPRINT_ERROR, FINGERPRINT_ERROR_FOREIGN, "%s",
			    *text ? "not a fingerprint in UTF-8 JSON" : "it is empty");
	else if (!document)
		g_set_error(error, FINGERPRINT_ERROR, FINGERPRINT_ERROR_DAMAGED,
			    "damaged at line %d: %s", failure->line,
			    text[failure->position] ? "it is not valid JSON" : "it is cut short");
	else if (version > FINGERPRINT_VERSION)
		g_set_error(error, FINGERPRINT_ERROR, FINGERPRINT_ERROR_NEWER,
			    "a fingerprint of version %g, and this appfp reads %d: update appfp",
			    version, FINGERPRINT_VERSION);
	else
		return TRUE;
	return FALSE;
}

struct fingerprint *load_fingerprint(const char *text, size_t size, GError **error)
{
	size_t skipped = strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) ?
				 0 :
				 strlen(BYTE_ORDER_MARK);
	json_error_t failure;
	json_t *document = json_loadb(text + skipped, size - skipped, JSON_DECODE_INT_AS_REAL,
				      &failure);
	struct fingerprint *print = NULL;
	g_autofree char *fault = NULL;

	if (check_format(document, &failure, text + skipped, error))
		print = load_document((struct member){ document, NULL, &fault });
	json_decref(document);
	if (fault) {
		g_set_error(error, FINGERPRINT_ERROR, FINGERPRINT_ERROR_DAMAGED, "damaged: %s",
			    fault);
		g_clear_pointer(&print, fingerprint_free);
	}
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
