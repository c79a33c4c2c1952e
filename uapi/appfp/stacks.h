/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The records that say where in the code a thread's time went. `appfp record` makes them, by the
 * rules of <appfp/recorder.h>. They hold no byte of a stack and no address of the kernel's.
 *
 * With APPFP_RECORDING_PLACES there are STACK_RUN records, whose stacks have one frame. With
 * APPFP_RECORDING_STACKS as well, the stacks are whole, and there are STACK_WAIT records too.
 *
 * The frames of a trace form a tree, in which each has its caller as its parent. A stack is known
 * by its innermost frame, so that it is stored once, however many threads and processes have it.
 * Codes and frames are each numbered from 1 in stream order, and are defined before they are used.
 */
#ifndef _UAPI_APPFP_STACKS_H
#define _UAPI_APPFP_STACKS_H

#include <appfp/causes.h>

enum appfp_stack_record_type {
	APPFP_RECORD_CODE = 0x8020,	   /* struct appfp_code */
	APPFP_RECORD_FRAMES = 0x8021,	   /* struct appfp_frames */
	APPFP_RECORD_STACK_RUN = 0x8022,   /* struct appfp_stack_run */
	APPFP_RECORD_STACK_WAIT = 0x8023,  /* struct appfp_stack_wait */
	APPFP_RECORD_PACKED_RUNS = 0x8024, /* struct appfp_packed_runs */
};

enum appfp_code_kind {
	APPFP_CODE_UNKNOWN = 0, /* no mapping or function is known to hold the address */
	/* It stands for the callers that were not found, as the root of a stack that is cut short. */
	APPFP_CODE_CUT = 1,
	APPFP_CODE_FILE = 2,	  /* the name is its path; a BUILD_ID record may have its `file` */
	APPFP_CODE_VDSO = 3,	  /* a frame's offset counts from the start of the vDSO */
	APPFP_CODE_ANONYMOUS = 4, /* memory of the process `pid`; a frame's offset is its address */
	APPFP_CODE_KERNEL = 5,	  /* a frame's offset is a place, as in <appfp/recorder.h> */
};

/* What frames lie in. What its kind does not use is zero, or empty. */
struct appfp_code {
	struct appfp_record head;
	__u32 id;
	__u32 kind;
	__u32 pid;
	__u32 reserved;
	struct appfp_file_id file;
	char name[];
};

struct appfp_frame {
	__u32 caller; /* an earlier frame, or 0 */
	__u32 code;
	/* In the file, in bytes. A caller's lies within its call instruction, and not after it. */
	__u64 offset;
};

struct appfp_frames {
	struct appfp_record head;
	__u32 first; /* the id of frames[0] */
	__u32 count;
	struct appfp_frame frames[];
};

/* In place of a key of <appfp/causes.h>. */
#define APPFP_STACK_IN_USER 0xffffU
#define APPFP_STACK_IN_KERNEL_THREAD 0xfffeU

/* A timer found the thread on a CPU. */
struct appfp_stack_run {
	struct appfp_record head;
	__u64 thread;
	__u64 image;
	__u64 ns; /* the CPU time that the sample stands for */
	__u32 frame;
	/* A call's key, APPFP_KEY_FAULT_TICKS, APPFP_KEY_INTERRUPT_TICKS or one of the two above. */
	__u16 key;
	__u16 reserved;
};

/*
 * Several STACK_RUN records, which is how the recorder writes them. The kinds of field are those of
 * <appfp/packed.h>. The runs end with the record, or at a `frame` of 0. Each has these fields, where
 * the run before the first is all zero:
 *
 *   number  frame
 *   time    its time, less that of the run before. It counts as no earlier than the record's.
 *   offset  thread, from that of the run before
 *   offset  image, from thread
 *   offset  ns, from that of the run before
 *   number  key plus APPFP_PACKED_KEY_BIAS, modulo 2^16
 */
struct appfp_packed_runs {
	struct appfp_record head;
	__u8 fields[];
};

#define APPFP_PACKED_KEY_BIAS 2

/*
 * One wait, which ended shortly before the record's time, with the facts that a slice has of it.
 * Short waits are sampled by their length: `wait.longest_ns` is this one's own length, and
 * `wait.ns` and `wait.count` are of all those that it stands for. A wait that was under way at the
 * stop has APPFP_WAIT_OPEN, and the facts of its WAITING record.
 */
struct appfp_stack_wait {
	struct appfp_record head;
	__u64 thread;
	__u64 image;
	__u32 frame;
	__u32 reserved;
	struct appfp_wait wait;
};

#endif
