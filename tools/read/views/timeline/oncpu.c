// SPDX-License-Identifier: GPL-2.0-only
#include "oncpu.h"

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

struct oncpu {
	const struct oncpu_context *context;
	struct chrome_track track;
	struct counters *counters;
	struct waits *waits;
	guint64 end;	/* of the last span */
	GSList *shares; /* at most one for each CPU */
	struct share *running;
	guint64 since;
};

struct oncpu *oncpu_new(const struct oncpu_context *context, struct chrome_track track, guint64 end,
			struct waits *waits)
{
	struct oncpu *oncpu = g_new(struct oncpu, 1);

	*oncpu = (struct oncpu){
		.context = context,
		.track = track,
		.end = end,
		.waits = waits,
		.counters = counters_new(context->chrome, track),
	};
	return oncpu;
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

/* Only a slice's first span has its counts, so that they add up. */
static void draw(struct oncpu *oncpu, struct share *share, guint64 begin, guint64 end)
{
	struct chrome *chrome = oncpu->context->chrome;

	chrome_span(chrome, oncpu->track, "run", share->program, begin, end);
	chrome_integer(chrome, "cpu", share->slice->head.cpu);
	if (!share->drawn)
		add_counts(chrome, share->slice);
	share->drawn = TRUE;
}

static void rest(struct oncpu *oncpu)
{
	if (oncpu->context->lost_until > oncpu->end)
		counters_lose(oncpu->counters, oncpu->end);
	else
		counters_rest(oncpu->counters, oncpu->end);
}

void oncpu_switch_out(struct oncpu *oncpu, guint64 time)
{
	struct share *share = g_steal_pointer(&oncpu->running);
	guint64 begin = MAX(oncpu->since, oncpu->end), end;

	if (!share)
		return;
	end = MIN(MIN(time, share->slice->head.time), begin + share->left_ns);
	if (end <= begin)
		return;
	waits_draw(oncpu->waits, begin, end);
	draw(oncpu, share, begin, end);
	if (begin > oncpu->end)
		rest(oncpu);
	counters_run(oncpu->counters, begin, share->slice);
	share->left_ns -= end - begin;
	oncpu->end = end;
}

static struct share *find_share(const struct oncpu *oncpu, guint32 cpu)
{
	for (GSList *link = oncpu->shares; link; link = link->next)
		if (((struct share *)link->data)->slice->head.cpu == cpu)
			return link->data;
	return NULL;
}

/* One that came too late for its place, as after a loss, gets no length but keeps its counts. */
static void drop_share(struct oncpu *oncpu, struct share *share)
{
	if (!share->drawn)
		draw(oncpu, share, share->slice->start, share->slice->start);
	oncpu->shares = g_slist_remove(oncpu->shares, share);
	g_free(share->slice);
	g_free(share->program);
	g_free(share);
}

void oncpu_switch_in(struct oncpu *oncpu, guint64 time, guint32 cpu)
{
	struct share *share = find_share(oncpu, cpu);

	/* The switch that opens a slice is stamped just after the slice's start. */
	if (share == oncpu->running)
		return;
	oncpu_switch_out(oncpu, time);
	oncpu->running = share;
	oncpu->since = time;
}

void oncpu_slice(struct oncpu *oncpu, const struct appfp_slice *slice, const char *program)
{
	struct share *share = g_new(struct share, 1);
	struct share *before = find_share(oncpu, slice->head.cpu);

	oncpu_switch_out(oncpu, slice->start);
	if (before)
		drop_share(oncpu, before);
	*share = (struct share){ g_memdup2(slice, slice->head.size), g_strdup(program),
				 slice->cpu_ns, FALSE };
	oncpu->shares = g_slist_prepend(oncpu->shares, share);
	oncpu->running = share;
	oncpu->since = slice->start;
	if (oncpu->context->has_switches)
		return;
	oncpu_switch_out(oncpu, G_MAXUINT64);
	drop_share(oncpu, share);
}

guint64 oncpu_finish(struct oncpu *oncpu)
{
	guint64 end;

	oncpu_switch_out(oncpu, G_MAXUINT64);
	while (oncpu->shares)
		drop_share(oncpu, oncpu->shares->data);
	rest(oncpu);
	counters_free(oncpu->counters);
	end = oncpu->end;
	g_free(oncpu);
	return end;
}
