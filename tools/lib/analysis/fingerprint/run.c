// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/run.h"

#include <math.h>

/*
 * An event much rarer than this costs no time that matters, and its few counts are mostly
 * chance. Levels flatten out below it, so that zero needs no special case at any interval.
 */
#define RARE_RATIO 1e-6

/* Less is mostly the loading of a program, which is alike for all. */
#define LEAST_CPU_NS 1e7
#define LEAST_SLICES 2
#define LEAST_CALLS 10

struct run *run_new(void)
{
	struct run *run = g_new0(struct run, 1);

	run->reference_total = NAN;
	run->user_share = NAN;
	run->service_ns = NAN;
	run->events = g_array_new(FALSE, FALSE, sizeof(struct run_event));
	run->calls = g_array_new(FALSE, FALSE, sizeof(struct run_call));
	run->pages = g_array_new(FALSE, FALSE, sizeof(struct run_page));
	run->shape = g_array_new(FALSE, FALSE, sizeof(struct run_count));
	return run;
}

void run_free(struct run *run)
{
	g_array_unref(run->events);
	g_array_unref(run->calls);
	g_array_unref(run->pages);
	g_array_unref(run->shape);
	g_free(run);
}

static void squeeze_array(struct squeezed *squeezed, GArray *array)
{
	guint64 length = array->len;

	squeeze(squeezed, &length, sizeof(length));
	squeeze(squeezed, array->data, length * g_array_get_element_size(array));
}

struct squeezed run_squeeze(const struct run *run)
{
	struct squeezed squeezed = { 0 };

	squeeze(&squeezed, run, sizeof(*run));
	squeeze_array(&squeezed, run->events);
	squeeze_array(&squeezed, run->calls);
	squeeze_array(&squeezed, run->pages);
	squeeze_array(&squeezed, run->shape);
	squeezed_trim(&squeezed);
	return squeezed;
}

static GArray *unsqueeze_array(const guint8 **from, guint element_size)
{
	GArray *array = g_array_new(FALSE, FALSE, element_size);
	guint64 length;

	*from = unsqueeze(*from, &length, sizeof(length));
	g_array_set_size(array, length);
	*from = unsqueeze(*from, array->data, length * element_size);
	return array;
}

struct run *run_unsqueeze(const struct squeezed *squeezed)
{
	struct run *run = g_new(struct run, 1);
	const guint8 *from = unsqueeze(squeezed->bytes, run, sizeof(*run));

	run->events = unsqueeze_array(&from, sizeof(struct run_event));
	run->calls = unsqueeze_array(&from, sizeof(struct run_call));
	run->pages = unsqueeze_array(&from, sizeof(struct run_page));
	run->shape = unsqueeze_array(&from, sizeof(struct run_count));
	return run;
}

struct run_event *run_event(const struct run *run, const char *name)
{
	for (guint i = 0; i < run->events->len; i++)
		if (run_event_at(run, i)->name == name)
			return run_event_at(run, i);
	return NULL;
}

const struct run_call *run_call(const struct run *run, const char *name)
{
	for (guint i = 0; i < run->calls->len; i++)
		if (run_call_at(run, i)->name == name)
			return run_call_at(run, i);
	return NULL;
}

struct run_event *run_add_event(struct run *run, const char *name)
{
	struct run_event event = { .name = name, .meaning = meaning_of(name), .r = NAN };

	g_array_append_val(run->events, event);
	return run_event_at(run, run->events->len - 1);
}

struct run_call *run_add_call(struct run *run, const char *name)
{
	struct run_call call = { .name = name };

	g_array_append_val(run->calls, call);
	return run_call_at(run, run->calls->len - 1);
}

void run_add_shape(struct run *run, const char *name, double count)
{
	struct run_count entry = { name, count };

	g_array_append_val(run->shape, entry);
}

struct run run_stretched(const struct run *run, double factor)
{
	struct run stretched = *run;

	stretched.cpu_ns *= factor;
	for (guint bin = 0; bin < RUN_BINS; bin++) {
		stretched.bins_ns[bin] *= factor;
		stretched.bins_user_ns[bin] *= factor;
	}
	return stretched;
}

gboolean run_counts_calls(const struct run *run)
{
	for (guint bin = 0; bin < RUN_BINS; bin++)
		if (run->bins_ns[bin])
			return TRUE;
	return FALSE;
}

gboolean run_has_deciles(const struct run *run)
{
	for (guint i = 0; i < run->events->len; i++)
		if (run_event_at(run, i)->whole.known)
			return TRUE;
	return FALSE;
}

gboolean run_has_code(const struct run *run)
{
	return run->pages->len && run->code_samples;
}

gboolean run_counts_reference(const struct run *run)
{
	return !isnan(run->reference_total);
}

double run_level(double ratio)
{
	return RUN_LEVEL_UNIT * log1p(ratio / RARE_RATIO);
}

double run_ratio(double level)
{
	return RARE_RATIO * (exp(level / RUN_LEVEL_UNIT) - 1);
}

double run_speed(const struct run *run, guint decile)
{
	return run->speed.known ? run_ratio(run->speed.levels[decile - 1]) * 1e9 : NAN;
}

static gboolean differ(const char *left, const char *right)
{
	return left && right && left != right;
}

gboolean run_setting_is_foreign(const struct run_setting *enrolled, const struct run_setting *other)
{
	return differ(enrolled->cpu, other->cpu) || differ(enrolled->core, other->core);
}

char *run_setting_conflict(const struct run_setting *enrolled, const struct run_setting *other)
{
	if (enrolled->reference != other->reference)
		return g_strdup_printf("enrolled with the reference %s, not %s",
				       enrolled->reference, other->reference ?: "none");
	if (differ(enrolled->cpu, other->cpu))
		return g_strdup_printf("enrolled on a CPU of type %s, not %s", enrolled->cpu,
				       other->cpu);
	if (differ(enrolled->core, other->core))
		return g_strdup_printf("enrolled on a core of type %s, not %s", enrolled->core,
				       other->core);
	return NULL;
}

gboolean run_is_quiet(const struct run *run)
{
	double calls = 0;

	for (guint i = 0; i < run->calls->len; i++)
		calls += run_call_at(run, i)->total;
	return run_counts_calls(run) && !run_counts_reference(run) && calls < LEAST_CALLS;
}

const char *run_shortfall(const struct run *run)
{
	if (run->cpu_ns < LEAST_CPU_NS)
		return "it ran for less than 10 ms";
	if (!run_counts_calls(run) && run->slices < LEAST_SLICES)
		return run_counts_reference(run) ?
			       "the reference was counted in fewer than 2 whole intervals" :
			       "it ran in fewer than 2 whole intervals";
	return run_is_quiet(run) && !run_has_code(run) ?
		       "it made fewer than 10 system calls, and there is no PMU" :
		       NULL;
}
