// SPDX-License-Identifier: GPL-2.0-only
#include "stretches.h"

#include "read/views/bottlenecks/bottlenecks.h"

#define LEAST_NS 100e6
#define LEAST_SLICES 8

/* The open stretch of one group on one type of core. */
struct stretch {
	const struct series_group *group;
	const char *core;
	struct chrome_track track;
	struct tally *tally; /* NULL between stretches */
	guint64 begin;
	guint64 end;
	guint events;  /* the most that a stretch has had */
	double new_at; /* the number of slices when the latest new event came */
};

struct stretches {
	struct drawing *drawing;
	GHashTable *by_group; /* each value is a GSList of struct stretch */
	GPtrArray *all;
};

/* Every event has had a turn if none has been new for as long as it took the others to come. */
static gboolean is_complete(const struct stretch *stretch)
{
	return stretch->tally->slices >= MAX(LEAST_SLICES, 2 * stretch->new_at);
}

static void add_track(struct drawing *drawing, struct stretch *stretch)
{
	g_autofree char *name = g_strconcat("bottleneck of ", stretch->group->name,
					    stretch->group->sums.tallies->len > 1 ? " on " : NULL,
					    stretch->core, NULL);

	stretch->track = lanes_add_track(drawing->lanes, name);
}

static void draw(struct drawing *drawing, struct stretch *stretch, const struct bottlenecks *all)
{
	const struct bottleneck *lead = bottlenecks_lead(all);
	g_autofree char *label = lead ? bottlenecks_label(lead) : g_strdup("none stands out");
	g_autofree char *sentence = bottlenecks_sentence(all);
	struct chrome *chrome = &drawing->chrome;

	if (!stretch->track.tid)
		add_track(drawing, stretch);
	chrome_span(chrome, stretch->track, "bottleneck", label,
		    chrome->trace->start + stretch->begin, chrome->trace->start + stretch->end);
	chrome_text(chrome, "summary", sentence);
	chrome_text(chrome, "method", bottleneck_method_name(all->at->method));
	for (guint i = 0; i < all->count; i++) {
		g_autofree char *key = g_strconcat(all->at[i].whole.term->name, " %", NULL);

		chrome_integer(chrome, key, lround(100 * all->at[i].whole.share));
	}
}

static void close_stretch(struct drawing *drawing, struct stretch *stretch)
{
	struct bottlenecks *all = bottlenecks_of_tally(stretch->tally);

	if (all->count)
		draw(drawing, stretch, all);
	bottlenecks_free(all);
	stretch->events = MAX(stretch->events, stretch->tally->events.count);
	g_clear_pointer(&stretch->tally, tally_free);
}

static struct stretch *need_stretch(struct stretches *stretches, const struct series_group *group,
				    const char *core)
{
	GSList *list = g_hash_table_lookup(stretches->by_group, group);
	struct stretch *stretch;

	for (GSList *link = list; link; link = link->next)
		if (((struct stretch *)link->data)->core == core)
			return link->data;
	stretch = g_new(struct stretch, 1);
	*stretch = (struct stretch){ .group = group, .core = core };
	g_ptr_array_add(stretches->all, stretch);
	g_hash_table_steal(stretches->by_group, group);
	g_hash_table_insert(stretches->by_group, (void *)group, g_slist_prepend(list, stretch));
	return stretch;
}

static void observe(struct series_group *group, const struct observation *seen, void *data)
{
	struct stretches *stretches = data;
	struct observation counters = *seen;
	struct stretch *stretch;
	guint events;

	/* The drawing begins with a trace. The output of perf stat is read only to be refused. */
	if (!seen->per || !stretches->drawing->lanes)
		return;
	stretch = need_stretch(stretches, group, seen->core);
	if (!stretch->tally) {
		stretch->tally = tally_new(group->catalog, seen->core);
		stretch->begin = MAX(stretch->end, seen->time_ns);
	}
	events = stretch->tally->events.count;
	/* A system call that is made for the first time says nothing about the turns. */
	counters.nr_calls = 0;
	tally_add(stretch->tally, &counters, FALSE);
	if (stretch->tally->events.count > events)
		stretch->new_at = stretch->tally->slices;
	stretch->end = MAX(MAX(stretch->end, stretch->begin), seen->time_ns + seen->cpu_ns);
	if ((double)(stretch->end - stretch->begin) >= LEAST_NS && is_complete(stretch))
		close_stretch(stretches->drawing, stretch);
}

struct stretches *stretches_new(struct series *series, struct drawing *drawing)
{
	struct stretches *stretches = g_new(struct stretches, 1);

	*stretches = (struct stretches){
		drawing, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free),
		g_ptr_array_new_with_free_func(g_free)
	};
	series->by_cycle = TRUE;
	series->observe = observe;
	series->data = stretches;
	return stretches;
}

void stretches_finish(struct stretches *stretches)
{
	for (guint i = 0; i < stretches->all->len; i++) {
		struct stretch *stretch = stretches->all->pdata[i];

		if (stretch->tally &&
		    (stretch->events ? stretch->tally->events.count >= stretch->events :
				       is_complete(stretch)))
			close_stretch(stretches->drawing, stretch);
		g_clear_pointer(&stretch->tally, tally_free);
	}
}

void stretches_free(struct stretches *stretches)
{
	g_hash_table_unref(stretches->by_group);
	g_ptr_array_unref(stretches->all);
	g_free(stretches);
}
