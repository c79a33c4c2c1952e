/* SPDX-License-Identifier: GPL-2.0-only */
/* Student's t distribution. The degrees of freedom are above zero, and need not be whole. */
#ifndef APPFP_STATS_STUDENT_H
#define APPFP_STATS_STUDENT_H

/* The chance of a value at least as far from zero as `t`, on either side. */
double student_tails(double t, double freedom);

/* The t above zero that has that chance. */
double student_critical(double chance, double freedom);

#endif
