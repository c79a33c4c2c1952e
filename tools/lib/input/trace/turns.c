// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/turns.h"

#include <math.h>

/* Counted references. NULL stands for even rotation. */
struct table {
	double rotating;
	double sum;
	double heaviest;
	guint count;
	guint8 weights[]; /* 0 for an event that does not rotate */
};

/* A CPU chooses a group when an interval ends, and keeps it while it is idle. */
struct place {
	guint64 time;	      /* of its latest slice's record */
	struct table *latest; /* in force then */
	struct table *chosen; /* in force at the end of the interval before */
};

struct turns {
	const struct trace *trace;
	struct table *table;
	GArray *places; /* by CPU */
	/* Of the latest slice. */
	const struct table *chosen;
	double room;
};

static void set_table(struct table **holder, struct table *table)
{
	if (*holder == table)
		return;
	g_clear_pointer(holder, g_rc_box_release);
	*holder = table ? g_rc_box_acquire(table) : NULL;
}

static void clear_place(void *data)
{
	struct place *place = data;

	set_table(&place->latest, NULL);
	set_table(&place->chosen, NULL);
}

struct turns *turns_new(const struct trace *trace)
{
	struct turns *turns = g_new0(struct turns, 1);

	turns->trace = trace;
	turns->places = g_array_new(FALSE, TRUE, sizeof(struct place));
	g_array_set_clear_func(turns->places, clear_place);
	return turns;
}

void turns_free(struct turns *turns)
{
	set_table(&turns->table, NULL);
	g_array_unref(turns->places);
	g_free(turns);
}

void turns_weigh(struct turns *turns, const struct appfp_weights *record)
{
	struct table *table = g_rc_box_alloc0(sizeof(*table) + record->count);

	table->count = record->count;
	for (guint index = 0; index < record->count; index++) {
		if (!trace_event_rotates(trace_event(turns->trace, index)))
			continue;
		table->weights[index] = record->weights[index];
		table->rotating++;
		table->sum += record->weights[index];
		table->heaviest = fmax(table->heaviest, record->weights[index]);
	}
	set_table(&turns->table, table);
	g_rc_box_release(table);
}

void turns_slice(struct turns *turns, const struct appfp_slice *record)
{
	const GPtrArray *cpus = turns->trace->cpus;
	guint number = record->head.cpu;
	const struct trace_cpu *cpu = number < cpus->len ? cpus->pdata[number] : NULL;
	struct place *place;

	turns->chosen = turns->table;
	turns->room = cpu && cpu->room ? cpu->room : 1;
	if (!cpu)
		return;
	g_array_set_size(turns->places, cpus->len);
	place = &g_array_index(turns->places, struct place, number);
	if (record->start >= place->time)
		set_table(&place->chosen, place->latest);
	set_table(&place->latest, turns->table);
	place->time = record->head.time;
	turns->chosen = place->chosen;
}

/* The heaviest event has one turn in each lap, and no more than one lap fits in a group. */
static double factor_under(const struct table *table, guint index, double room)
{
	if (!table || index >= table->count || !table->weights[index])
		return 1;
	return fmax(table->heaviest, table->sum / room) /
	       (table->weights[index] * fmax(1, table->rotating / room));
}

/*
 * Next to a change, either table may have chosen the group. The one that favours the event is the
 * likelier, and the other would give a single slice the weight of many.
 */
double turns_factor(const struct turns *turns, guint index)
{
	return fmin(factor_under(turns->table, index, turns->room),
		    factor_under(turns->chosen, index, turns->room));
}
