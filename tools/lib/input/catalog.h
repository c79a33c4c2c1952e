/* SPDX-License-Identifier: GPL-2.0-only */
/* The events, by name, of all the inputs that share a reference. */
#ifndef APPFP_INPUT_CATALOG_H
#define APPFP_INPUT_CATALOG_H

#include "input/cycles.h"
#include "input/observation.h"

#define CATALOG_NONE G_MAXUINT
/* The reference of an input that has no measure of work. Its events have totals and rates. */
#define CATALOG_NO_REFERENCE "none"
/* What a system call's name follows in that of its event. */
#define CATALOG_CALL_PREFIX "syscalls:"
#define CATALOG_PROGRESS "progress"
#define CATALOG_REPLIES "replies"

/* A briefer slice is mostly the cost of switching to it, and has wild rates. */
#define CATALOG_LEAST_NS 50000

enum catalog_kind {
	CATALOG_COUNTER,
	CATALOG_CLOCK,
	CATALOG_SYSCALLS, /* the sum of the calls */
	CATALOG_CALL,	  /* one system call: zero wherever the sum was counted without it */
};

struct catalog_event {
	guint id;
	char *name;
	enum catalog_kind kind;
	const char *failure; /* why it opened in no input, in static words, or NULL */
	gboolean implied;    /* nobody asked for it by name */
	gboolean
		silent; /* it cannot be zero, and yet was throughout an input: see model/silent.h */
	enum cycles_kind cycles;
	const char *vendor_name; /* static: perf's name for its encoding, where that is known */
};

struct catalog {
	char *reference;
	gboolean user_share; /* the reference is a share of ticks, and no event */
	/* NULL unless the reference is CATALOG_NO_REFERENCE: why, and a sentence of advice. */
	const char *absence;
	char *remedy;
	/* Each is CATALOG_NONE if there is no such event. */
	guint reference_id;
	guint syscalls_id;
	guint faults_id;
	guint replies_id;
	GSList *clock_ids;
	gboolean has_cycles; /* some event counts them */
	GPtrArray *events;   /* by id */
	GHashTable *by_name;
	struct catalog *for_servers; /* or NULL: see catalog_for_servers() */
};

/* It copies `reference`. The caller frees the catalog, which owns its events. */
struct catalog *catalog_new(const char *reference, gboolean user_share);
void catalog_free(struct catalog *catalog);

/* Returns the event of that name, which it adds if it is new. */
struct catalog_event *catalog_add(struct catalog *catalog, const char *name, enum catalog_kind kind,
				  const char *failure);

/*
 * The same events with replies as the reference, or NULL if they are not among them. The catalog
 * owns the result, which is the same each time. Ask again once an input has added its events.
 */
const struct catalog *catalog_for_servers(struct catalog *catalog);

static inline gboolean catalog_is_by_replies(const struct catalog *catalog)
{
	return catalog->reference_id == catalog->replies_id && catalog->replies_id != CATALOG_NONE;
}

/*
 * Whether the reference is replies, and the observation's thread has yet to send one. A server's
 * start-up, its helper threads and a client in the same command are then not taken to be slow.
 */
static inline gboolean catalog_awaits_reply(const struct catalog *catalog,
					    const struct observation *seen)
{
	return catalog_is_by_replies(catalog) && !seen->serving;
}

static inline const struct catalog_event *catalog_event(const struct catalog *catalog, guint id)
{
	return catalog->events->pdata[id];
}

/* Unlike catalog_event(), it may be asked while another thread adds system calls. */
gboolean catalog_is_clock(const struct catalog *catalog, guint id);

static inline gboolean catalog_reference_is_silent(const struct catalog *catalog)
{
	return catalog->reference_id != CATALOG_NONE &&
	       catalog_event(catalog, catalog->reference_id)->silent;
}

/*
 * Whether an event with this total is one that only some programs have, replies or progress, and
 * was neither asked for nor seen. People need not be told of it.
 */
gboolean catalog_is_unused(const struct catalog_event *event, double total);

/* The reference's count in an observation. NaN if it has none. */
static inline double catalog_reference_count(const struct catalog *catalog,
					     const struct observation *seen)
{
	return observation_count(seen, catalog->reference_id);
}

/* What the next two share: the count for each billion of `length`, or the share of user ticks. */
static inline double catalog_reference_per(const struct catalog *catalog,
					   const struct observation *seen, double length)
{
	if (seen->cpu_ns < CATALOG_LEAST_NS || seen->partial || !length)
		return NAN;
	if (catalog->user_share)
		return observation_user_share(seen);
	if (catalog_awaits_reply(catalog, seen))
		return NAN;
	return catalog_reference_count(catalog, seen) * 1e9 / length;
}

/*
 * The reference's count for each second on the CPU, or the share of user ticks. NaN if the
 * observation is too brief, is stalled or has no reference.
 */
static inline double catalog_reference_rate(const struct catalog *catalog,
					    const struct observation *seen)
{
	return seen->stalled ? NAN : catalog_reference_per(catalog, seen, (double)seen->cpu_ns);
}

/*
 * What events are correlated with: that rate or, where rates are per cycle, the reference's count
 * for each billion cycles. A stall does not change that. With NaN, the observation adds only to
 * the totals.
 */
static inline double catalog_speed(const struct catalog *catalog, const struct observation *seen)
{
	return seen->per ? catalog_reference_per(catalog, seen, seen->cycles) :
			   catalog_reference_rate(catalog, seen);
}

#endif
