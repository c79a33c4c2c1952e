/* SPDX-License-Identifier: GPL-2.0-only */
/* The details in the record of a system call. */
#ifndef APPFP_INPUT_TRACE_CALL_H
#define APPFP_INPUT_TRACE_CALL_H

#include <appfp/calls.h>
#include <stddef.h>

/* 0 if it is not known. */
static inline __u64 call_duration_ns(const struct appfp_call *call)
{
	return call->head.size >= sizeof(struct appfp_whole_call) ?
		       ((const struct appfp_whole_call *)call)->ns :
		       0;
}

/* The detail after `last`, or the first for NULL. One that overruns the record ends them. */
static inline const struct appfp_call_detail *call_next_detail(const struct appfp_call *call,
							       const struct appfp_call_detail *last)
{
	size_t at = last ? (const char *)last - (const char *)call +
				    APPFP_DETAIL_SIZE(last->length) :
			   sizeof(struct appfp_whole_call);
	const struct appfp_call_detail *next;

	if (at + sizeof(*next) > call->head.size)
		return NULL;
	next = (const void *)((const char *)call + at);
	return next->type && at + APPFP_DETAIL_SIZE(next->length) <= call->head.size ? next : NULL;
}

/* The first for that place, or NULL. */
static inline const struct appfp_call_detail *call_detail(const struct appfp_call *call,
							  unsigned int place)
{
	const struct appfp_call_detail *detail = call_next_detail(call, NULL);

	while (detail && detail->place != place)
		detail = call_next_detail(call, detail);
	return detail;
}

#endif
