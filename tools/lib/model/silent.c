// SPDX-License-Identifier: GPL-2.0-only
#include "model/silent.h"

#include "input/never_zero.h"

/* A briefer time may have been spent wholly in the kernel, or in one tight loop. */
#define LEAST_NS 2e6

static gboolean cannot_be_zero(const struct catalog_event *event)
{
	return event->kind == CATALOG_COUNTER &&
	       (never_zero(event->name) || (event->vendor_name && never_zero(event->vendor_name)));
}

static void add_events(struct silence *silence, const struct catalog *catalog)
{
	silence->catalog = catalog;
	silence->zero_ns = g_renew(double, silence->zero_ns, catalog->events->len);
	for (guint id = silence->nr_events; id < catalog->events->len; id++) {
		gboolean suspect = cannot_be_zero(catalog_event(catalog, id));

		silence->zero_ns[id] = suspect ? 0 : NAN;
		silence->suspects += suspect;
	}
	silence->nr_events = catalog->events->len;
}

void silence_add(struct silence *silence, const struct catalog *catalog,
		 const struct observation *seen)
{
	if (silence->nr_events < catalog->events->len)
		add_events(silence, catalog);
	silence->coarse |= seen->coarse;
	for (guint i = 0; silence->suspects && i < seen->nr_counts; i++) {
		double *zero_ns = &silence->zero_ns[seen->counts[i].event];

		*zero_ns += (double)seen->cpu_ns;
		if (isnan(*zero_ns) || !seen->counts[i].count)
			continue;
		*zero_ns = NAN;
		silence->suspects--;
		silence->has_run = TRUE;
	}
}

GArray *silence_end(struct silence *silence)
{
	GArray *ids = g_array_new(FALSE, FALSE, sizeof(guint));
	/* perf stat's intervals go on while the program sleeps. */
	gboolean maybe_asleep = silence->coarse && !silence->has_run;

	for (guint id = 0; !maybe_asleep && id < silence->nr_events; id++) {
		struct catalog_event *event = silence->catalog->events->pdata[id];

		if (!(silence->zero_ns[id] >= LEAST_NS))
			continue;
		event->silent = TRUE;
		g_array_append_val(ids, id);
	}
	g_free(silence->zero_ns);
	*silence = (struct silence){ 0 };
	return ids;
}
