/* SPDX-License-Identifier: GPL-2.0-only */
/* The records of discovery in a raw trace. What is asked for must be there. */
#ifndef SUPPORT_FACTS_H
#define SUPPORT_FACTS_H

#include <appfp/discovery.h>

#include "raw.h"

/* Moves a descriptor to `number`, so that facts_object() finds what it is open on. Returns it. */
int facts_pin(int fd, int number);
const struct appfp_object_info *facts_object(const struct raw *raw, int number);

/* The last such record. */
const struct appfp_descriptor *facts_descriptor(const struct raw *raw, enum appfp_descriptor_op op,
						int fd);
/* The sum of an object's records. */
struct appfp_traffic facts_traffic(const struct raw *raw, __u64 object);
/* The first bytes that were kept of an object's reads, or of its writes; or NULL. */
const struct appfp_data *facts_data(const struct raw *raw, __u64 object, bool written);

#endif
