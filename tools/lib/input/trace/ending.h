/* SPDX-License-Identifier: GPL-2.0-only */
/* Words for why a recording stopped, which the recorder and the reader share. */
#ifndef APPFP_INPUT_TRACE_ENDING_H
#define APPFP_INPUT_TRACE_ENDING_H

#include <appfp/recorder.h>

/* For programs, such as "settled". NULL for no reason, or one that this version does not know. */
const char *ending_key(const struct appfp_ending *ending);

/* "stopped after 3 runs: the last run failed". Free it with g_free(). */
char *ending_describe(const struct appfp_ending *ending);

#endif
