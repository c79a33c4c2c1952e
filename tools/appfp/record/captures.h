/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes the module's captures out of the stream, and puts the records of <appfp/stacks.h> in. */
#ifndef APPFP_CAPTURES_H
#define APPFP_CAPTURES_H

#include "mappings.h"

struct captures;

/* It must begin to listen after `mappings` has. */
struct captures *captures_new(struct inserter *inserter, struct mappings *mappings,
			      struct names *names);
void captures_free(struct captures *captures);

/* Says on stderr whatever has made the stacks fewer or shorter. */
void captures_report(const struct captures *captures);
/* The CPU time that was spent on them outside the recorder's own process. */
guint64 captures_cpu_ns(const struct captures *captures);

#endif
