/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The stream that /dev/appfp gives, and so the format of a trace.
 *
 * A trace is a struct appfp_trace_header and then records, little-endian. It may end at any
 * byte. Each record starts with a struct appfp_record. A reader skips types that it does not
 * know, and the bytes of a record beyond those that it knows; neither addition changes the
 * version. Reserved fields and padding are zero. Strings end with a NUL and are bytes as the
 * kernel holds them: they need not be UTF-8, nor printable.
 *
 * Format 2 adds PACKED_SLICE to format 1, and changes nothing else.
 *
 * MACHINE, RECORDING and every EVENT come first. The rest is not in time order: see ROUND.
 *
 * Times are nanoseconds of the kernel's local_clock(). Pids are those that the process which
 * started the recording sees. A task outside its namespace has APPFP_OUTSIDE_PID and its pid in
 * the initial one.
 * The ids of threads and images are never 0, and never reused within a trace. A process has the
 * id of the first of its threads that was seen.
 */
#ifndef _UAPI_APPFP_TRACE_H
#define _UAPI_APPFP_TRACE_H

#include <linux/types.h>

#define APPFP_TRACE_MAGIC "\211appfp\r\n"
#define APPFP_TRACE_VERSION 2

#define APPFP_OUTSIDE_PID 10000000

struct appfp_trace_header {
	char magic[8];
	__u32 version; /* a reader refuses a higher one than its own */
	__u32 size;    /* where the first record starts */
};

#define APPFP_RECORD_ALIGN 8
#define APPFP_RECORD_MAX 65528

struct appfp_record {
	__u16 type;
	__u16 size; /* with this header; a multiple of APPFP_RECORD_ALIGN */
	__u32 cpu;  /* the CPU that it is about, or APPFP_NO_CPU */
	__u64 time;
};

#define APPFP_NO_CPU 0xffffffffU

enum appfp_record_type {
	APPFP_RECORD_MACHINE = 1,   /* struct appfp_machine */
	APPFP_RECORD_RECORDING = 2, /* struct appfp_recording_info */
	APPFP_RECORD_EVENT = 3,	    /* struct appfp_event_info */
	APPFP_RECORD_CPU = 4,	    /* struct appfp_cpu_info */
	APPFP_RECORD_CLOCK = 5,	    /* struct appfp_clock */
	/*
	 * A bare header, at least every 100 ms: no later record has an earlier time. Records of
	 * equal time stand in stream order.
	 */
	APPFP_RECORD_ROUND = 6,
	APPFP_RECORD_LOST = 7, /* struct appfp_lost */
	APPFP_RECORD_END = 8,  /* struct appfp_end */

	APPFP_RECORD_IMAGE = 16,  /* struct appfp_name: an executed file's base name */
	APPFP_RECORD_CGROUP = 17, /* struct appfp_name: a cgroup's own name, and then its path */
	/*
	 * struct appfp_task: a thread that exists already. Every living thread, with its image and
	 * cgroup, is announced again after records were lost.
	 */
	APPFP_RECORD_THREAD = 18,
	APPFP_RECORD_FORK = 19, /* struct appfp_task: a new thread or process */
	/*
	 * struct appfp_task, after the IMAGE that it names. The thread keeps its id, though its tid
	 * may change. This is the first record of a recorded command.
	 */
	APPFP_RECORD_EXEC = 20,
	APPFP_RECORD_RENAME = 21, /* struct appfp_rename */
	APPFP_RECORD_EXIT = 22,	  /* struct appfp_exit */
	APPFP_RECORD_LEAVE = 23,  /* struct appfp_leave */

	APPFP_RECORD_SLICE = 32,	/* struct appfp_slice */
	APPFP_RECORD_SAMPLE = 33,	/* struct appfp_sample */
	APPFP_RECORD_MAP = 34,		/* struct appfp_map */
	APPFP_RECORD_WEIGHTS = 35,	/* struct appfp_weights */
	APPFP_RECORD_WAITING = 36,	/* struct appfp_waiting, in <appfp/causes.h> */
	APPFP_RECORD_COUNTERS = 37,	/* struct appfp_counters_info */
	APPFP_RECORD_PACKED_SLICE = 38, /* struct appfp_packed_slice, in <appfp/packed.h> */
	APPFP_RECORD_TURNS = 39,	/* struct appfp_turns */

	/* Types 40 and 41 are in <appfp/captures.h>. */
	/* Type 43 is in <appfp/calls.h>, and 44 to 47 are in <appfp/changes.h>. */
	/* Types from 48 are in <appfp/discovery.h>. */

	/* Types from here up are in <appfp/recorder.h>: the module never writes them. */
	APPFP_RECORD_RECORDER = 0x8000,
};

#define APPFP_MACHINE_PMU (1U << 0)	/* retired instructions can be counted */
#define APPFP_MACHINE_PRECISE (1U << 1) /* cycles can be sampled precisely */
#define APPFP_MACHINE_GUEST (1U << 2)	/* known to run under a hypervisor */
#define APPFP_MACHINE_UNSTABLE_TSC (1U << 3)
#define APPFP_MACHINE_CYCLES_ONLY (1U << 4) /* cycles can be counted, and instructions cannot */

struct appfp_machine {
	struct appfp_record head;
	__u32 flags;
	__u32 cpus;	   /* online at the start */
	__u32 native_abi;  /* AUDIT_ARCH_*: how system calls are numbered */
	__u32 compat_abi;  /* the same for calls marked APPFP_CALL_COMPAT */
	char arch[16];	   /* as uname -m */
	char kernel[72];   /* as uname -r */
	char cpu_name[64]; /* for people; may be empty */
};

enum appfp_scope {
	APPFP_SCOPE_MACHINE = 0, /* every task */
	APPFP_SCOPE_COMMAND = 1, /* each root from its next exec, and its descendants */
	APPFP_SCOPE_PROCESS = 2, /* each root from now, and its descendants, present and future */
	APPFP_SCOPE_CGROUP = 3,	 /* each process for as long as it is in a cgroup, or below it */
};

#define APPFP_RECORDING_GENERIC (1U << 0)   /* the module's own list of events was added */
#define APPFP_RECORDING_ADDRESSES (1U << 1) /* samples have addresses */
#define APPFP_RECORDING_MAPS (1U << 2)	    /* new executable mappings give MAP records */
#define APPFP_RECORDING_CAUSES (1U << 3)    /* it has what <appfp/causes.h> describes */
#define APPFP_RECORDING_TICKS (1U << 4)	    /* a timer samples what each thread is doing */
#define APPFP_RECORDING_PLACES (1U << 5)    /* these two are in <appfp/stacks.h> */
#define APPFP_RECORDING_STACKS (1U << 6)

/* How often it does, with user-share and with any other reference. Neither keeps step with a round period. */
#define APPFP_USER_SHARE_TICK_NS 251357
#define APPFP_TICK_NS 1009033

/* Its time is the start of the recording, and of interval 0. */
struct appfp_recording_info {
	struct appfp_record head;
	__u64 interval_ns;
	__u32 scope;
	__u32 flags;
};

/* An event's type is a perf_event_attr.type, or this one with a config from the enum. */
#define APPFP_TYPE_OWN 0xffffffffU

enum appfp_own_event {
	/* The reference only. It has no count: it is a slice's user_ticks over all its ticks. */
	APPFP_OWN_USER_SHARE = 0,
	/* Counts system calls, and makes slices list the count of each. */
	APPFP_OWN_SYSCALLS = 1,
	/* The units of work that members report with APPFP_MARK_PROGRESS. */
	APPFP_OWN_PROGRESS = 2,
	/* Counts the first write to an accepted connection after a read from it, and times it. */
	APPFP_OWN_REPLIES = 3,
};

enum appfp_role {
	APPFP_ROLE_COUNTED = 0,
	APPFP_ROLE_REFERENCE = 1, /* counted all the time; exactly one has it and no error */
	APPFP_ROLE_SAMPLED = 2,
};

#define APPFP_EVENT_NO_USER (1U << 0)	/* perf's exclude_user */
#define APPFP_EVENT_NO_KERNEL (1U << 1) /* exclude_kernel */
#define APPFP_EVENT_NO_HV (1U << 2)	/* exclude_hv */
#define APPFP_EVENT_OPTIONAL (1U << 3)	/* counted if it opens, and left out if not */
/* PERF_TYPE_RAW means the one PMU that has that type, and not each core's own. */
#define APPFP_EVENT_ONE_PMU (1U << 4)
/* The module sets the rest. */
#define APPFP_EVENT_HARDWARE (1U << 16)	 /* it takes a hardware counter */
#define APPFP_EVENT_CLOCK (1U << 17)	 /* it counts nanoseconds on the CPU */
#define APPFP_EVENT_IMPLIED (1U << 18)	 /* the module chose it, and nobody asked for it by name */
#define APPFP_EVENT_STEADY (1U << 19)	 /* it keeps its hardware counter, and does not rotate */
#define APPFP_EVENT_IBS (1U << 20)	 /* AMD's IBS samples it, on none of the core's counters */
#define APPFP_EVENT_NO_SOURCE (1U << 21) /* the driver refused to sample its data source */
#define APPFP_EVENT_PREDICTED (1U << 22) /* a packed slice need not list it: see <appfp/packed.h> */

/*
 * Indexes count up from 0. An implied event that does not open is left out, unless it was to be
 * the reference: that one stays, with its error, beside the user-share that stands in for it.
 */
struct appfp_event_info {
	struct appfp_record head;
	__u16 index;
	__u8 role;
	__u8 precise; /* perf's precise_ip */
	__u32 flags;
	__u32 error; /* the errno that keeps it from being counted, or 0 */
	__u32 type;
	__u64 config[3];
	__u64 period; /* of a sampled event */
	char name[];
};

/* Written when a CPU starts to count, and again whenever `room` changes. */
struct appfp_cpu_info {
	struct appfp_record head;
	__u32 core_type; /* equal for CPUs that share a PMU; 0 with none */
	__u32 room;	 /* how many rotating events it counts at once; 0 if there are none */
	char pmu[32];	 /* as in /sys/bus/event_source/devices; empty with none */
	char model[32];	 /* "GenuineIntel-6-5E", or an Arm MIDR such as "0x410fd070" */
};

/* What other clocks read at this record's time. Written at the start and every 10 seconds. */
struct appfp_clock {
	struct appfp_record head;
	__u64 realtime_ns;
	__u64 monotonic_ns;
};

enum appfp_loss {
	APPFP_LOSS_RECORDS = 0,	     /* records other than samples, for which a ring had no room */
	APPFP_LOSS_SAMPLES = 1,	     /* samples for which a ring had no room */
	APPFP_LOSS_THREADS = 2,	     /* new threads that are not followed: the table was full */
	APPFP_LOSS_DRIVER = 3,	     /* samples that the PMU's driver did not hand over */
	APPFP_LOSS_THROTTLES = 4,    /* times that the kernel stopped a sampled event for a tick */
	APPFP_LOSS_UNSAMPLED_NS = 5, /* CPU time for which a sampled event had no counter */
	APPFP_LOSS_UNSAMPLED_EXECS = 6, /* set-id programs, on which the kernel ends sampling */
	APPFP_LOSS_MAPS = 7,		/* new mappings that the hook missed */
	APPFP_LOSS_CPUS = 8,   /* CPUs that came online and are not recorded, for lack of memory */
	APPFP_LOSS_MARKS = 9,  /* marks beyond the limit on their rate, or that were unreadable */
	APPFP_LOSS_FACTS = 10, /* things that discovery missed, or had to forget */
	APPFP_LOSS_RENAMES = 11, /* renames of threads beyond the limit on their rate */
	/* Threads whose files, calls, data, marks and addresses the trace's owner may not see. */
	APPFP_LOSS_WITHHELD = 12,
	APPFP_LOSS_REQUESTS = 13, /* unanswered requests that were forgotten: the table was full */
};

/* What was lost since the last such record. */
struct appfp_lost {
	struct appfp_record head;
	__u64 count;
	__u32 kind;
	__u32 reserved;
};

/* The last record of a recording that was stopped through netlink. */
struct appfp_end {
	struct appfp_record head;
	__u32 survivors; /* recorded processes that still ran */
	__u32 reserved;
	/*
	 * CPU time of the module's threads, and an estimate for its busiest hooks. Recordings that run
	 * together divide it by the CPU time that each records.
	 */
	__u64 cost_ns;
	/* When counting stopped, which can be long before this record. Absent from 0.1.0's traces. */
	__u64 counted_until;
};

/*
 * It may come more than once, and the last holds. Kernel threads share one image, "[kernel]".
 * A cgroup's name is followed by a second string: its path, as /proc/PID/cgroup shows it in the
 * initial namespace. One of over 4,095 bytes is "[ID]/NAME". 0.1.0's traces have no path.
 */
struct appfp_name {
	struct appfp_record head;
	__u64 id;
	char name[];
};

enum appfp_joined {
	APPFP_JOINED_MACHINE = 0, /* it was there when a recording of the whole machine began */
	APPFP_JOINED_ROOT = 1,
	APPFP_JOINED_FORK = 2,
	/* The outsiders that discovery adopts. */
	APPFP_JOINED_SIGNAL = 3,
	APPFP_JOINED_FIFO = 4,
	APPFP_JOINED_PIPE = 5,
	APPFP_JOINED_SHM = 6,
	APPFP_JOINED_SOCKET = 7,
	APPFP_JOINED_LOCK = 8,
	APPFP_JOINED_FILE = 9, /* it opened a file that a member wrote */
};

#define APPFP_COMM_LEN 16

/* A child runs its parent's image until it executes a file. */
struct appfp_task {
	struct appfp_record head;
	__u64 thread;
	__u64 process;
	__u64 image;
	__u64 parent;	   /* the thread that made it; 0 if that is not known or not recorded */
	__u64 clone_flags; /* in a FORK record only */
	__u32 pid;
	__u32 tid;
	__u32 ns_tid; /* as the thread sees it itself */
	__u32 joined; /* how its process came to be recorded */
	char comm[APPFP_COMM_LEN];
};

struct appfp_rename {
	struct appfp_record head;
	__u64 thread;
	char comm[APPFP_COMM_LEN];
};

/*
 * Written at the thread's last context switch. A slice that it left open on another CPU follows
 * when that CPU ends the interval. The same goes for a slice of an old image after an EXEC.
 */
struct appfp_exit {
	struct appfp_record head;
	__u64 thread;
	__u32 status; /* as wait(2) gives it */
	__u32 reserved;
};

/*
 * The thread lives on, but is not recorded from here until its next THREAD record: it has left the
 * recorded cgroup, or begun to read the device. At a stop, the threads that wait for a CPU have one.
 */
struct appfp_leave {
	struct appfp_record head;
	__u64 thread;
	__u64 wait_ns; /* runnable but not running, since its last slice */
};

/*
 * The slice is still open, and this is its state so far. The next slice of the same thread on
 * the same CPU takes its place, so it counts only if the trace holds no such slice.
 */
#define APPFP_SLICE_PROVISIONAL (1U << 0)
/* A struct appfp_slice_causes follows the entries: see <appfp/causes.h>. */
#define APPFP_SLICE_CAUSES (1U << 1)

/*
 * One thread's share of one interval on one CPU. It ends at the record's time or before. The
 * share comes as several slices if the thread executes a file, or a CPU's tables fill up. Where
 * over 64 threads run in an interval, or the reader is far behind, brief shares of several intervals
 * make one slice, which has the number of the first.
 *
 * The entries are `nr_counts` of events, then `nr_calls` of system calls, each in no set order.
 * Every count covers all of `cpu_ns`. An event with no entry, the reference included, was not
 * counted. A system call with no entry was not made, provided that `syscalls` has one.
 *
 * Since format 2, the module writes it as a PACKED_SLICE. A trace may have slices of both types.
 */
struct appfp_slice {
	struct appfp_record head;
	__u64 thread;
	__u64 image;
	__u64 cgroup;	/* in the unified hierarchy */
	__u64 interval; /* its number on the grid */
	__u64 start;	/* when the thread first ran in it */
	__u64 cpu_ns;
	__u64 wait_ns; /* runnable but not running, before each time that it ran in this slice */
	/*
	 * The mode that a timer found it in: at each tick with APPFP_RECORDING_TICKS or when the
	 * reference is user-share, and otherwise once an interval. After 64 of user-share's ticks in
	 * user mode, it samples at every other tick, and counts each sample twice.
	 */
	__u32 user_ticks;
	__u32 kernel_ticks;
	__u16 nr_counts;
	__u16 nr_calls;
	__u32 flags;
	__u64 entries[];
};

/* An entry's key is an event's index, or a system call's number. */
#define APPFP_ENTRY_VALUE_MAX ((1ULL << 48) - 1)
#define APPFP_ENTRY(key, value) ((__u64)(key) << 48 | (value))
#define APPFP_ENTRY_KEY(entry) ((__u16)((entry) >> 48))
#define APPFP_ENTRY_VALUE(entry) (APPFP_ENTRY_VALUE_MAX & (entry))

#define APPFP_CALL_OTHER 0x3ffU	 /* stands for every number from here up, and negative ones */
#define APPFP_CALL_COMPAT 0x400U /* added to the number of a 32-bit call */

/*
 * From this time on, each rotating event gets turns on the counters in proportion to its weight,
 * up to one turn in every group. Until the first such record, all have the same.
 */
struct appfp_weights {
	struct appfp_record head;
	__u32 count;
	__u32 reserved;
	__u8 weights[]; /* by event index, each 1 or more */
};

/*
 * The turns that groups of events have had on a CPU's counters since its last such record. A turn
 * lasts several intervals where the counters are slow to program.
 */
struct appfp_turns {
	struct appfp_record head;
	__u64 count;
	__u64 cpu_ns;  /* for which recorded threads ran in them */
	__u64 cost_ns; /* that it took to change the groups */
};

enum appfp_counters_state {
	/* Another has them. The rotating events are not counted, and implied ones not sampled. */
	APPFP_COUNTERS_LACKED = 1,
	APPFP_COUNTERS_REGAINED = 2, /* the other has ended */
	APPFP_COUNTERS_TAKEN = 3,    /* from a plain read, which lacks them until this one ends */
};

/*
 * Of several recordings, one has the rotating counters. This tells of a change, and comes again after
 * records were lost. A recording that has never had to share them has none.
 */
struct appfp_counters_info {
	struct appfp_record head;
	__u64 since;	 /* the time of the change */
	__u64 lacked_ns; /* for how long it had lacked them before that */
	__u32 state;
	__u32 pid; /* of the other recording's reader, in the initial namespace */
	char comm[APPFP_COMM_LEN];
};

#define APPFP_SAMPLE_HARDWARE_TIME (1U << 0) /* else the interrupt handler read the clock */
#define APPFP_SAMPLE_KERNEL (1U << 1)	     /* taken in kernel mode */
#define APPFP_SAMPLE_EXACT (1U << 2)	     /* ip is the very instruction that caused the event */
/* A field whose flag is clear is zero, and means nothing. */
#define APPFP_SAMPLE_IP (1U << 3)
#define APPFP_SAMPLE_ADDRESS (1U << 4)
#define APPFP_SAMPLE_LATENCY (1U << 5)
#define APPFP_SAMPLE_SOURCE (1U << 6)

struct appfp_sample {
	struct appfp_record head;
	__u64 thread;
	__u64 image;
	__u32 pid;
	__u32 tid;
	__u16 event;
	__u16 flags;
	__u32 latency; /* in core cycles */
	__u64 period;
	__u64 ip;
	__u64 address; /* of the data */
	__u64 source;  /* a union perf_mem_data_src */
};

/* One version of one file. All of it is zero for none. */
struct appfp_file_id {
	__u64 inode; /* these three as in /proc/PID/maps, which may not be as stat() gives them */
	__u32 major;
	__u32 minor;
	__u64 size;
	__u64 ctime_ns;
};

/* Made during an exec: it belongs to the image of the process's next EXEC record. */
#define APPFP_MAP_EXEC (1U << 0)

/*
 * An executable mapping, which takes the place of whatever it overlaps. A child starts with
 * its parent's, and an exec ends them all.
 */
struct appfp_map {
	struct appfp_record head;
	__u64 start;
	__u64 end;
	__u64 offset; /* in the file, in bytes */
	struct appfp_file_id file;
	__u32 pid;
	__u32 flags;
	char path[]; /* as the process sees it; with no file, empty or such as "[vdso]" */
};

#endif
