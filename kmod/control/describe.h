/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CONTROL_DESCRIBE_H
#define APPFP_CONTROL_DESCRIBE_H

/* The records by which the stream describes itself. They go into the notes. */

#include <linux/types.h>

struct appfp_recording;

/* The trace's header, the machine, the recording, its events, its CPUs and the clocks. */
int appfp_describe_recording(struct appfp_recording *rec);
int appfp_describe_cpus(struct appfp_recording *rec, u64 time);
int appfp_describe_weights(struct appfp_recording *rec, const u8 *weights, u32 count);
int appfp_describe_clock(struct appfp_recording *rec);

#endif
