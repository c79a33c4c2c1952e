/* SPDX-License-Identifier: GPL-2.0-only */
/* A program made of phases, in which each event has exactly the r that was planted for it. */
#ifndef APPFP_SUPPORT_SCRIPT_H
#define APPFP_SUPPORT_SCRIPT_H

#include <glib.h>

#define SCRIPT_PLANTED 10

struct script_recipe {
	guint events;
	guint phases;
	double shortest_ms;
	double longest_ms;
	/* The first SCRIPT_PLANTED events have |r| evenly between these, and alternate in sign. */
	double strongest;
	double weakest;
	double decoys; /* the others' r is uniform within this of zero */
};

struct script {
	guint events;
	guint phases;
	guint64 *ns;   /* of each phase */
	double *rates; /* a row for each phase, per microsecond: the reference, then the events */
	double *r;     /* of each event over one pass, with the phases weighted by their time */
};

struct script *script_new(const struct script_recipe *recipe, guint seed);
void script_free(struct script *script);

static inline double *script_row(const struct script *script, guint phase)
{
	return script->rates + (size_t)phase * (script->events + 1);
}

/* These three leave every r as it is. The first makes one pass last `ns`, less the rounding. */
void script_scale(struct script *script, double ns);
void script_repeat(struct script *script, guint times);
/* Cuts the phases into pieces of at most `ns`. */
void script_split(struct script *script, guint64 ns);

guint64 script_length_ns(const struct script *script);

/* An event's count in one pass. */
double script_total(const struct script *script, guint event);

/* Prints the phases for `drive`, with each event's code in hex. */
void script_print(const struct script *script, char **codes);

#endif
