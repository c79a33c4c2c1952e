// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/save.h"

#include <math.h>
#include <string.h>
#include <sys/wait.h>

static json_t *whole(double value)
{
	if (!isfinite(value))
		return json_null();
	return value < 0x1p63 ? json_integer(llround(value)) : json_real(value);
}

static json_t *fraction(double value)
{
	return isfinite(value) ? json_real(round(value * 1e4) / 1e4) : json_null();
}

/* A row in a string stays on one line, whatever reformats the file, and is quick to read. */
static json_t *row(const double *values, guint count)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (guint i = 0; i < count; i++)
		g_string_append_printf(text, "%s%.0f", i ? " " : "", values[i]);
	return json_string(text->str);
}

static json_t *deciles_row(const struct run_deciles *deciles)
{
	double levels[DIGEST_DECILES];

	for (guint i = 0; i < DIGEST_DECILES; i++)
		levels[i] = deciles->levels[i];
	return deciles->known ? row(levels, DIGEST_DECILES) : json_null();
}

static json_t *save_starts(const struct run_event *event)
{
	json_t *starts = json_array();
	guint count = RUN_STARTS;

	while (count && !event->starts[count - 1].known)
		count--;
	for (guint start = 0; start < count; start++)
		json_array_append_new(starts, deciles_row(&event->starts[start]));
	return starts;
}

static json_t *save_event(const struct run_event *event)
{
	return json_pack("{s:s,s:o,s:o,s:o,s:o,s:o,s:o}", "name", event->name, "r",
			 fraction(event->r), "total", whole(event->total), "counted",
			 fraction(event->counted), "windows", whole(event->windows), "deciles",
			 deciles_row(&event->whole), "starts", save_starts(event));
}

static void save_events(json_t *object, const struct run *run)
{
	json_t *events = json_array(), *totals = json_object();

	for (guint i = 0; i < run->events->len; i++) {
		const struct run_event *event = run_event_at(run, i);

		if (event->whole.known)
			json_array_append_new(events, save_event(event));
		else
			json_object_set_new(totals, event->name, whole(event->total));
	}
	json_object_set_new(object, "events", events);
	json_object_set_new(object, "totals", totals);
}

static void save_calls(json_t *object, const struct run *run)
{
	json_t *calls = json_object();

	for (guint i = 0; i < run->calls->len; i++)
		json_object_set_new(calls, run_call_at(run, i)->name,
				    row(run_call_at(run, i)->bins, RUN_BINS));
	json_object_set_new(object, "parts_ns", row(run->bins_ns, RUN_BINS));
	json_object_set_new(object, "parts_user_ns", row(run->bins_user_ns, RUN_BINS));
	json_object_set_new(object, "parts_faults", row(run->bins_faults, RUN_BINS));
	json_object_set_new(object, "calls", calls);
}

static void save_code(json_t *object, const struct run *run)
{
	double values[3 * RUN_PAGES], *next = values;

	for (guint i = 0; i < run->pages->len; i++) {
		*next++ = run_page_at(run, i)->file;
		*next++ = run_page_at(run, i)->page;
		*next++ = run_page_at(run, i)->samples;
	}
	json_object_set_new(object, "code_samples", whole(run->code_samples));
	json_object_set_new(object, "code", row(values, next - values));
}

static json_t *save_shape(const GArray *shape)
{
	json_t *object = json_object();

	for (guint i = 0; i < shape->len; i++) {
		const struct run_count *entry = &g_array_index(shape, struct run_count, i);

		json_object_set_new(object, entry->name, whole(entry->count));
	}
	return object;
}

static json_t *save_fitness(const struct fitness *fitness)
{
	guint32 status = fitness->status;

	return json_pack("{s:s?,s:s,s:i,s:i,s:i}", "flaw", fitness_flaw_key(fitness->flaw),
			 "extent", fitness_extent_key(fitness->extent), "exit_status",
			 WEXITSTATUS(status), "signal", WTERMSIG(status), "child_signal",
			 fitness->child_crash);
}

static json_t *save_run(const struct run *run)
{
	json_t *object = json_pack("{s:s?,s:o,s:o,s:o,s:o,s:o,s:o,s:o,s:o}", "program",
				   run->program, "wall_ns", whole(run->wall_ns), "cpu_ns",
				   whole(run->cpu_ns), "slices", whole(run->slices),
				   "reference_total", whole(run->reference_total), "user_share",
				   fraction(run->user_share), "speed",
				   whole(run->reference_total * 1e9 / run->cpu_ns), "speed_deciles",
				   deciles_row(&run->speed), "shape", save_shape(run->shape));

	if (run->reference_unseen)
		json_object_set_new(object, "reference_unseen", fraction(run->reference_unseen));
	if (!isnan(run->service_ns))
		json_object_set_new(object, "service_ns", whole(run->service_ns));
	if (!run->fitness.assumed)
		json_object_set_new(object, "fitness", save_fitness(&run->fitness));
	save_events(object, run);
	if (run_counts_calls(run))
		save_calls(object, run);
	if (run->pages->len)
		save_code(object, run);
	return object;
}

/* Runs from perf do not name their CPU, so the file's is that of any run that does. */
static void complete(json_t *document, const struct fingerprint *print)
{
	json_t *runs = json_incref(json_object_get(document, "runs")) ?: json_array();

	for (guint i = json_array_size(runs); i < print->runs->len; i++) {
		const struct run_setting *setting = &fingerprint_run(print, i)->setting;

		json_object_update_new(document,
				       json_pack("{ss* ss* ss*}", "cpu", setting->cpu, "cpu_name",
						 setting->cpu_name, "core", setting->core));
		json_array_append_new(runs, save_run(fingerprint_run(print, i)));
	}
	json_object_set_new(document, "runs", runs);
}

json_t *save_json(const struct fingerprint *print)
{
	json_t *document = json_pack("{ss si ss ss}", "format", FINGERPRINT_FORMAT, "version",
				     FINGERPRINT_VERSION, "name", print->name, "reference",
				     fingerprint_run(print, 0)->setting.reference);

	complete(document, print);
	return document;
}

json_t *save_json_after(const struct fingerprint *print, const char *earlier, GError **error)
{
	json_error_t fault;
	/* Jansson takes no byte order mark. */
	json_t *document = json_loads(strchr(earlier, '{'), JSON_REJECT_DUPLICATES, &fault);

	if (document)
		complete(document, print);
	else
		g_set_error(error, FINGERPRINT_ERROR, FINGERPRINT_ERROR_DAMAGED,
			    "damaged at line %d: %s", fault.line, fault.text);
	return document;
}

char *save_text(const json_t *document)
{
	g_autofree char *json = json_dumps(document, JSON_INDENT(1) | JSON_REAL_PRECISION(15));

	return g_strconcat(json, "\n", NULL);
}
