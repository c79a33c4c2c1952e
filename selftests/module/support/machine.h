/* SPDX-License-Identifier: GPL-2.0-only */
/* What this machine has, found without the module. */
#ifndef SUPPORT_MACHINE_H
#define SUPPORT_MACHINE_H

#include <stdbool.h>
#include <sys/types.h>
#include <linux/perf_event.h>

#define PMUS "/sys/bus/event_source/devices/"

/* perf can open retired instructions. */
bool has_pmu(void);
/* The PMU is a model, where events happen only as `drive` orders them. */
bool has_model(void);
bool is_realtime(void);
bool has_program(const char *name);
/* The path of a file that was built for this guest along with the module stress/HELPER.c. */
char *helper_file(const char *helper, const char *name);

/*
 * Reads that module before the first test. arm64's clock jumps while it waits for the host's files,
 * which would time a test out.
 */
#define PRELOAD_HELPER(helper)                                 \
	static void __attribute__((constructor)) preload(void) \
	{                                                      \
		preload_helper(helper);                        \
	}
void preload_helper(const char *helper);
/* Loads it for the length of the test. Is false if it was not built for this guest. */
bool insert_helper(const char *parameters);

/* The CPUs that this test could use when it first asked: how many, and the number of each. */
int usable_cpus(void);
int usable_cpu(int nth);
/* A hybrid has two types of core, and its big ones are type 0. */
int core_types(void);
int cpu_of_type(int type);
/* The name of an x86 CPU's PMU. */
const char *pmu_of(int cpu);
/* Children inherit it. */
void pin_to_cpu(int cpu);
void move_to_cpu(pid_t pid, int cpu);

/* The pid of the module's thread for a CPU, or 0. */
pid_t module_thread(int cpu);

/* Opens a pinned hardware event of perf's own on a CPU. Returns a descriptor, or -1. */
int perf_open_pinned(__u32 type, __u64 config, int cpu);

#endif
