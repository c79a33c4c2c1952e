/* SPDX-License-Identifier: GPL-2.0-only */
/* Where in a run's CPU time each of several counts fell, in bounded memory. */
#ifndef APPFP_FINGERPRINT_COURSE_H
#define APPFP_FINGERPRINT_COURSE_H

#include "fingerprint/run.h"

/* All zero when empty. */
struct course {
	GHashTable *rows;
	double ns;
	double bin_ns;
	guint bin; /* of the latest step */
};

/* Moves on by `ns`. The counts that are added next fell in that time. */
void course_step(struct course *course, double ns);
void course_add(struct course *course, guint row, double count);
void course_clear(struct course *course);

/* Sums a row in parts of about equal time. Returns FALSE if nothing was ever added to it. */
gboolean course_parts(const struct course *course, guint row, double parts[RUN_PARTS]);

#endif
