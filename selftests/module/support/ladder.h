/* SPDX-License-Identifier: GPL-2.0-only */
/* Precise samples of the workload `ladder`, whose addresses give their true order. */
#ifndef SUPPORT_LADDER_H
#define SUPPORT_LADDER_H

#include <stdbool.h>
#include <glib.h>

/* What the samples show when they are taken in time order. Only some occurrences are sampled. */
struct climb {
	unsigned int calls, returns;
	unsigned int turns;	/* changes from calls to returns, or back */
	unsigned int backwards; /* samples that are not above the one before */
	unsigned int misplaced; /* samples that are not on an instruction of their event */
	unsigned int software;	/* samples with the time of their interrupt */
	guint64 last;
};

/* Why this CPU cannot sample the ladder with hardware times, or NULL. It does not ask the module. */
const char *ladder_obstacle(int cpu);
const char *ladder_command(void);

void climb_add(struct climb *climb, guint64 ip, bool is_call);
/* Records the ladder into the file "trace". */
struct climb climb_with_appfp(void);

#endif
