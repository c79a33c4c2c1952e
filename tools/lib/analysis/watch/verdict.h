/* SPDX-License-Identifier: GPL-2.0-only */
/* What a stretch of a process is: a match that allows for its speed, and is set against its name. */
#ifndef APPFP_ANALYSIS_WATCH_VERDICT_H
#define APPFP_ANALYSIS_WATCH_VERDICT_H

#include "analysis/fingerprint/match.h"
#include "analysis/watch/pace.h"

/* A speed is low if it is under this part of what it should be. */
#define VERDICT_SLOW 0.85

struct verdict {
	struct match *match;
	struct match_candidate found; /* its program is NULL if there is none */
	/* The nearest program that was enrolled under that name or from that file, or NULL. */
	const struct match_candidate *namesake;
	gboolean mismatch; /* there is one, and the stretch is not like it */
};

/* `name` is that of the executed file, or NULL. `known` is what it was found to be, or NULL. */
struct verdict verdict_reach(const struct library *library, const struct run *seen,
			     const struct pace *pace, const char *name,
			     const struct fingerprint *known);
void verdict_clear(struct verdict *verdict);

/* Whether a server was enrolled under that name, or from that file. */
gboolean verdict_names_server(const struct library *library, const char *name);

#endif
