/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of a slice that follows its entries. */
#ifndef APPFP_INPUT_TRACE_SLICE_H
#define APPFP_INPUT_TRACE_SLICE_H

#include <appfp/causes.h>

/* It is empty for a slice that has none. */
static inline const struct appfp_slice_causes *slice_causes(const struct appfp_slice *slice)
{
	static const struct appfp_slice_causes none;

	if (!(slice->flags & APPFP_SLICE_CAUSES))
		return &none;
	return (const void *)(slice->entries + slice->nr_counts + slice->nr_calls);
}

static inline const struct appfp_wait *slice_waits(const struct appfp_slice_causes *causes)
{
	return (const void *)(causes->entries + causes->nr_entries);
}

/* The value of one of its entries, or 0. */
static inline __u64 slice_cause_value(const struct appfp_slice_causes *causes, unsigned int key)
{
	for (unsigned int i = 0; i < causes->nr_entries; i++)
		if (APPFP_ENTRY_KEY(causes->entries[i]) == key)
			return APPFP_ENTRY_VALUE(causes->entries[i]);
	return 0;
}

#endif
