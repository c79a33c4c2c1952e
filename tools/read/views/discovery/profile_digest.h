/* SPDX-License-Identifier: GPL-2.0-only */
/* The profile for people: the busiest first, and the threads of a role added up. */
#ifndef APPFP_READ_PROFILE_DIGEST_H
#define APPFP_READ_PROFILE_DIGEST_H

#include "model/computation/computation.h"
#include "read/output/document.h"

/* Adds the tables of processes, of objects and of what could not be seen. */
void profile_add_digest(struct document *doc, const struct computation *computation);

#endif
