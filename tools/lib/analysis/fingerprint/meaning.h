/* SPDX-License-Identifier: GPL-2.0-only */
/* What an event says about a program, going by its name. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_MEANING_H
#define APPFP_ANALYSIS_FINGERPRINT_MEANING_H

#include <glib.h>

struct meaning {
	const char *key;   /* interned, and the same for all the names of what it counts */
	gboolean portable; /* it counts the same thing on any CPU */
	gboolean timing;   /* it counts cycles or stalls, which describe the machine */
	/* Below about this count for each instruction, it follows the neighbours, or chance. */
	double rare;
};

/* Takes an interned name. The result lasts for ever, and any thread may call this. */
const struct meaning *meaning_of(const char *name);

#endif
