// SPDX-License-Identifier: GPL-2.0-only
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "machine.h"
#include "sandbox.h"
#include "shell.h"

int perf_open_pinned(__u32 type, __u64 config, int cpu)
{
	struct perf_event_attr attr = {
		.type = type, .size = sizeof(attr), .config = config, .pinned = 1
	};

	return syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

bool has_pmu(void)
{
	int fd = perf_open_pinned(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, usable_cpu(0));

	return fd >= 0 && !close(fd);
}

bool has_model(void)
{
	return !access("/dev/pmumodel", F_OK) && has_program("drive");
}

bool is_realtime(void)
{
	return strstr(read_text("/proc/version"), "PREEMPT_RT");
}

bool has_program(const char *name)
{
	return g_find_program_in_path(name);
}

char *helper_file(const char *helper, const char *name)
{
	return g_strdup_printf("%s/.build/%s/%s/%s", getenv("APPFP_SOURCE") ?: "", helper,
			       getenv("APPFP_GUEST") ?: "", name);
}

static struct {
	const char *name;
	char *bytes;
	gsize size;
} preloaded;

void preload_helper(const char *helper)
{
	preloaded.name = helper;
	g_file_get_contents(helper_file(helper, g_strconcat(helper, ".ko", NULL)), &preloaded.bytes,
			    &preloaded.size, NULL);
}

bool insert_helper(const char *parameters)
{
	if (!preloaded.bytes)
		return false;
	CHECK(g_file_set_contents("helper.ko", preloaded.bytes, preloaded.size, NULL));
	must_run("insmod helper.ko %s", parameters);
	undo("rmmod %s", preloaded.name);
	return true;
}

static const cpu_set_t *usable(void)
{
	static cpu_set_t set;

	if (!CPU_COUNT(&set))
		CHECK(!sched_getaffinity(0, sizeof(set), &set));
	return &set;
}

int usable_cpus(void)
{
	return CPU_COUNT(usable());
}

int usable_cpu(int nth)
{
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, usable()) && !nth--)
			return cpu;
	fail("too few CPUs");
}

const char *pmu_of(int cpu)
{
	char *list, *range;
	int first, last;

	if (!g_file_get_contents(PMUS "cpu_atom/cpus", &list, NULL, NULL))
		return "cpu";
	while ((range = strsep(&list, ","))) {
		int fields = sscanf(range, "%d-%d", &first, &last);

		if (fields > 0 && cpu >= first && cpu <= (fields > 1 ? last : first))
			return "cpu_atom";
	}
	return "cpu_core";
}

static int first_cpu_of(const char *pmu)
{
	for (int nth = 0; nth < usable_cpus(); nth++)
		if (!strcmp(pmu_of(usable_cpu(nth)), pmu))
			return usable_cpu(nth);
	return -1;
}

int core_types(void)
{
	return 1 + (first_cpu_of("cpu_core") >= 0 && first_cpu_of("cpu_atom") >= 0);
}

int cpu_of_type(int type)
{
	return core_types() == 1 ? usable_cpu(0) : first_cpu_of(type ? "cpu_atom" : "cpu_core");
}

void move_to_cpu(pid_t pid, int cpu)
{
	cpu_set_t set = {};

	CHECK(CPU_ISSET(cpu, usable()));
	CPU_SET(cpu, &set);
	CHECK(!sched_setaffinity(pid, sizeof(set), &set));
}

void pin_to_cpu(int cpu)
{
	move_to_cpu(0, cpu);
}

pid_t module_thread(int cpu)
{
	char *wanted = g_strdup_printf("appfp/%d\n", cpu), *comm;
	g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
	const char *name;

	while ((name = g_dir_read_name(proc)))
		if (g_file_get_contents(g_strdup_printf("/proc/%s/comm", name), &comm, NULL,
					NULL) &&
		    !strcmp(comm, wanted))
			return atoi(name);
	return 0;
}
