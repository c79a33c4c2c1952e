/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The records that `appfp record` adds to the module's stream. They follow the rules of
 * <appfp/trace.h>, ROUND's promise included, and lie after the last EVENT and before END.
 */
#ifndef _UAPI_APPFP_RECORDER_H
#define _UAPI_APPFP_RECORDER_H

#include <appfp/trace.h>

enum appfp_recorder_record_type {
	/* Types up to 0x800f serve to name the addresses of samples. */

	/*
	 * struct appfp_map: one that a process had when it was announced. It has the time of that
	 * THREAD or FORK record, and comes again when the process is announced after a loss.
	 */
	APPFP_RECORD_EARLIER_MAP = 0x8000,
	APPFP_RECORD_BUILD_ID = 0x8001, /* struct appfp_build_id */
	APPFP_RECORD_FUNCTION = 0x8002, /* struct appfp_function */

	APPFP_RECORD_ENDING = 0x8010, /* struct appfp_ending */
	/* A bare header, near the start. A trace that has it and has no END was cut short. */
	APPFP_RECORD_OPENING = 0x8011,
	APPFP_RECORD_METRIC = 0x8012, /* struct appfp_metric, near the start */
};

#define APPFP_BUILD_ID_MAX 60

/*
 * The GNU build ID of the very file that mappings with an equal `file` have mapped, from this
 * record's time on. There is none for a file that has no ID, or that the recorder did not reach.
 */
struct appfp_build_id {
	struct appfp_record head;
	struct appfp_file_id file;
	__u32 length; /* from 1 */
	__u8 bytes[APPFP_BUILD_ID_MAX];
};

/*
 * A trace holds places in the kernel, and not its addresses. The recorder numbers the kernel's
 * functions from 1 as it meets them, and a place is that number and an offset in the function.
 */
#define APPFP_PLACE(function, offset) ((__u64)(function) << 32 | (offset))
#define APPFP_NO_PLACE 0 /* the kernel has no name for the address */

/* A SAMPLE record has this flag in place of APPFP_SAMPLE_IP if its `ip` is such a place. */
#define APPFP_SAMPLE_PLACE (1U << 15)

enum appfp_function_space {
	APPFP_SPACE_KERNEL = 0, /* `start` is a place; a module's name is "FUNCTION [MODULE]" */
	APPFP_SPACE_VDSO = 1,	/* `start` is an offset in the vDSO of 64-bit processes */
	APPFP_SPACE_PROCESS =
		2, /* `start` is an address of `pid`, whose perf-PID.map has the name */
};

/*
 * A function that no file would name later. It takes the place of any that it overlaps. One of a
 * process also names the earlier addresses that had no name, and may follow the process's exit.
 */
struct appfp_function {
	struct appfp_record head;
	__u64 start;
	__u64 size;
	__u32 space;
	__u32 pid;
	char name[];
};

/* A reader takes a reason that it does not know for APPFP_ENDING_NONE. */
enum appfp_ending_reason {
	APPFP_ENDING_NONE = 0,	      /* none of those below, as when a write fails */
	APPFP_ENDING_EXITED = 1,      /* the target exited, or made all the runs asked for */
	APPFP_ENDING_FAILED = 2,      /* a run failed, or could not start */
	APPFP_ENDING_DURATION = 3,    /* --duration was over */
	APPFP_ENDING_INTERRUPTED = 4, /* the recorder got a signal */
	APPFP_ENDING_MOST_RUNS = 5,   /* --repeat auto reached its bound */
	/* With these, more of the same would not have improved the ranking. */
	APPFP_ENDING_SETTLED = 6,      /* the leading events and their order are known */
	APPFP_ENDING_DRIFTING = 7,     /* some are not, as the program changes too slowly */
	APPFP_ENDING_STEADY = 8,       /* the program does the same throughout */
	APPFP_ENDING_NO_REFERENCE = 9, /* the reference stayed at zero, or was never counted */
	APPFP_ENDING_BRIEF = 10,       /* the program's slices are too short to rank */
	APPFP_ENDING_IDLE = 11,	       /* the target hardly ran */

	APPFP_ENDING_NO_INPUT = 12, /* a run used up a pipe, so the next would do other work */
};

/*
 * Why the recording stopped. It comes once, near the end. appfp 0.1.0 wrote it only with --repeat
 * or --until-stable.
 */
struct appfp_ending {
	struct appfp_record head;
	__u32 reason;
	__u32 runs; /* of the command that were started; 0 without --repeat */
};

/* Nobody asked for it, but another metric's formula refers to it. */
#define APPFP_METRIC_HELPER (1U << 0)

/*
 * One of perf's named metrics. `text` has four strings: the name, the formula in perf's syntax, a
 * factor and a unit such as "100%", and a description. The last two may be empty. A name in the
 * formula is that of another metric, that of an event, or duration_time. A hybrid CPU may have a
 * formula of one name for each type of core.
 */
struct appfp_metric {
	struct appfp_record head;
	__u32 flags;
	__u32 reserved;
	char text[];
};

#endif
