/* SPDX-License-Identifier: GPL-2.0-only */
/* How the views say whether rates are per cycle or per second. `per` is as in an observation. */
#ifndef APPFP_READ_RATES_H
#define APPFP_READ_RATES_H

#include "describe.h"

/* Sets "rates_per" and "cycles_event". */
void rates_describe(json_t *object, const struct catalog_event *per);

/* A value of catalog_speed() for people: a count per second or per cycle, or a percentage. */
struct text_number rates_speed(const struct catalog *catalog, const struct catalog_event *per,
			       double speed);

/* Prints the line under a ranking. */
void rates_print(const struct tally *tally);

#endif
