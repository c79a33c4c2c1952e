/* SPDX-License-Identifier: GPL-2.0-only */
/* Several recordings of one witness, which start and stop in an order chosen by chance. */
#ifndef SUPPORT_RELAY_H
#define SUPPORT_RELAY_H

#include "witness.h"

#define RELAY_RECORDINGS 4

struct relay {
	struct witness witness;
	struct witness stranger; /* only recordings of the whole machine may know it */
	struct leg {
		struct live live;
		enum appfp_scope scope;
		struct witness at_start;
	} legs[RELAY_RECORDINGS];
	int vacant;  /* the leg that was stopped last */
	bool whole;  /* no recording so far has had a loss or a gap */
	bool honest; /* each that had a gap has also told of a loss */
};

/* Starts all of the recordings, of which one is a plain read. */
struct relay relay_start(void);
/* Stops one recording, or closes it unread, and starts another in its place. */
void relay_replace_one(struct relay *relay);
/* The same in two steps. The first returns what a recording of the caller's may do meanwhile. */
enum extras relay_stop_one(struct relay *relay);
void relay_refill(struct relay *relay);
/* Stops the rest. Every stop fails the test if a count is wrong. Returns `whole`. */
bool relay_finish(struct relay *relay);

#endif
