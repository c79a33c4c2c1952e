/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * What the module writes with APPFP_ATTR_STACKS. These records hold kernel addresses and the bytes
 * of stacks, so they are for the recorder alone: it turns them into those of <appfp/stacks.h>, and
 * never writes them to a trace.
 */
#ifndef _UAPI_APPFP_CAPTURES_H
#define _UAPI_APPFP_CAPTURES_H

#include <appfp/stacks.h>

enum appfp_capture_record_type {
	APPFP_RECORD_CAPTURE = 40,	 /* struct appfp_capture */
	APPFP_RECORD_CAPTURED_WAIT = 41, /* struct appfp_captured_wait */
};

/* The time between two captures of a CPU that runs members. */
#define APPFP_PLACES_PERIOD_NS (7 * APPFP_TICK_NS)
#define APPFP_STACKS_PERIOD_NS APPFP_TICK_NS

/* The general registers, by their numbers in DWARF, and then the program counter. */
#if defined(__x86_64__)
#define APPFP_REGISTER_FP 6
#define APPFP_REGISTER_SP 7
#define APPFP_REGISTER_PC 16
#elif defined(__aarch64__)
#define APPFP_REGISTER_FP 29
#define APPFP_REGISTER_SP 31
#define APPFP_REGISTER_PC 32
#endif
#define APPFP_REGISTERS (APPFP_REGISTER_PC + 1)

#define APPFP_CAPTURE_BLOCKED (1U << 0)	 /* it is of a wait in which the thread slept */
#define APPFP_CAPTURE_RUNNABLE (1U << 1) /* it is of a wait for a CPU only */
#define APPFP_CAPTURE_TO_TOP (1U << 2)	 /* the bytes end where the stack does */
#define APPFP_CAPTURE_SLOWED (1U << 3)	 /* the rate was lowered, since the reader was behind */

/*
 * Where a thread was. `words` has the kernel's frames, innermost first; then the user's registers;
 * then the user's stack from its pointer up, with zeros for any page that was not in memory. Of the
 * registers there are all, only the program counter, or none.
 */
struct appfp_capture {
	struct appfp_record head;
	__u64 thread;
	__u64 image;
	__u64 ns; /* as in struct appfp_stack_run, and so is `key`; both are 0 for a wait */
	__u32 pid;
	__u16 key;
	__u16 flags;
	__u16 nr_kernel;
	__u16 nr_registers;
	__u32 stack_size;
	__u64 words[];
};

/* One part of a wait. It is of its thread's latest BLOCKED or latest RUNNABLE capture. */
struct appfp_captured_wait {
	struct appfp_record head;
	__u64 thread;
	__u64 image;
	__u64 captured;		/* the time of that capture, which may have been lost */
	struct appfp_wait wait; /* as in struct appfp_stack_wait */
};

#endif
