// SPDX-License-Identifier: GPL-2.0-only
#include "spells.h"

#include "counters.h"
#include "input/catalog.h"
#include "input/trace/syscalls.h"

/* A slice with time that is yet to be drawn. */
struct share {
	struct appfp_slice *slice;
	char *program;
	guint64 left_ns;
	gboolean drawn;
};

struct spells {
	const struct spells_context *context;
	struct chrome_track track;
	struct counters *counters;
	guint64 end;	/* of the last spell */
	GSList *shares; /* at most one for each CPU */
	struct share *running;
	guint64 since;
};

struct spells *spells_new(const struct spells_context *context, struct chrome_track track,
			  guint64 end)
{
	struct spells *spells = g_new(struct spells, 1);

	*spells = (struct spells){
		.context = context,
		.track = track,
		.end = end,
		.counters = counters_new(context->chrome, track),
	};
	return spells;
}

static void add_counts(struct chrome *chrome, const struct appfp_slice *slice)
{
	chrome_integer(chrome, "cpu_ns", (gint64)slice->cpu_ns);
	chrome_integer(chrome, "waiting_ns", (gint64)slice->wait_ns);
	for (guint i = 0; i < slice->nr_counts + slice->nr_calls; i++) {
		guint key = APPFP_ENTRY_KEY(slice->entries[i]);
		gint64 count = (gint64)APPFP_ENTRY_VALUE(slice->entries[i]);

		if (i < slice->nr_counts) {
			chrome_integer(chrome, trace_event(chrome->trace, key)->name, count);
		} else {
			g_autofree char *call = syscalls_name(chrome->trace, key);
			g_autofree char *name =
				g_strconcat(CATALOG_CALL_PREFIX, call,
					    key & APPFP_CALL_COMPAT ? " (32-bit)" : "", NULL);

			chrome_integer(chrome, name, count);
		}
	}
}

/* Only a slice's first spell has its counts, so that they add up. */
static void draw(struct spells *spells, struct share *share, guint64 begin, guint64 end)
{
	struct chrome *chrome = spells->context->chrome;

	chrome_span(chrome, spells->track, "run", share->program, begin, end);
	chrome_integer(chrome, "cpu", share->slice->head.cpu);
	if (!share->drawn)
		add_counts(chrome, share->slice);
	share->drawn = TRUE;
}

static void rest(struct spells *spells)
{
	if (spells->context->lost_until > spells->end)
		counters_lose(spells->counters, spells->end);
	else
		counters_rest(spells->counters, spells->end);
}

void spells_switch_out(struct spells *spells, guint64 time)
{
	struct share *share = g_steal_pointer(&spells->running);
	guint64 begin = MAX(spells->since, spells->end), end;

	if (!share)
		return;
	end = MIN(MIN(time, share->slice->head.time), begin + share->left_ns);
	if (end <= begin)
		return;
	draw(spells, share, begin, end);
	if (begin > spells->end)
		rest(spells);
	counters_run(spells->counters, begin, share->slice);
	share->left_ns -= end - begin;
	spells->end = end;
}

static struct share *find_share(const struct spells *spells, guint32 cpu)
{
	for (GSList *link = spells->shares; link; link = link->next)
		if (((struct share *)link->data)->slice->head.cpu == cpu)
			return link->data;
	return NULL;
}

/* One that came too late for its place, as after a loss, gets no length but keeps its counts. */
static void drop_share(struct spells *spells, struct share *share)
{
	if (!share->drawn)
		draw(spells, share, share->slice->start, share->slice->start);
	spells->shares = g_slist_remove(spells->shares, share);
	g_free(share->slice);
	g_free(share->program);
	g_free(share);
}

void spells_switch_in(struct spells *spells, guint64 time, guint32 cpu)
{
	struct share *share = find_share(spells, cpu);

	/* The switch that opens a slice is stamped just after the slice's start. */
	if (share == spells->running)
		return;
	spells_switch_out(spells, time);
	spells->running = share;
	spells->since = time;
}

void spells_slice(struct spells *spells, const struct appfp_slice *slice, const char *program)
{
	struct share *share = g_new(struct share, 1);
	struct share *before = find_share(spells, slice->head.cpu);

	spells_switch_out(spells, slice->start);
	if (before)
		drop_share(spells, before);
	*share = (struct share){ g_memdup2(slice, slice->head.size), g_strdup(program),
				 slice->cpu_ns, FALSE };
	spells->shares = g_slist_prepend(spells->shares, share);
	spells->running = share;
	spells->since = slice->start;
	if (spells->context->has_switches)
		return;
	spells_switch_out(spells, G_MAXUINT64);
	drop_share(spells, share);
}

guint64 spells_finish(struct spells *spells)
{
	guint64 end;

	spells_switch_out(spells, G_MAXUINT64);
	while (spells->shares)
		drop_share(spells, spells->shares->data);
	rest(spells);
	counters_free(spells->counters);
	end = spells->end;
	g_free(spells);
	return end;
}
