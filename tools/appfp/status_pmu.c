// SPDX-License-Identifier: GPL-2.0-only
#include "status_pmu.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "cli.h"
#include "record/events/pmus.h"
#include "record/events/stamps.h"
#include "record/events/trial.h"

#define MOST_COUNTERS 64

struct taken {
	int fds[MOST_COUNTERS];
	guint count;
};

static bool is_guest(void)
{
#ifdef __x86_64__
	unsigned int features, unused;

	__cpuid(1, unused, unused, features, unused);
	return features >> 31;
#else
	return false;
#endif
}

static bool has_precision(const GPtrArray *pmus, const struct pmu *core)
{
	g_autofree char *most = pmu_read(core, "caps", "max_precise");

	return (most && *most != '0') || pmus_find(pmus, "ibs_op");
}

/* Debian lets no other user than root open an event, but anyone can read sysfs. */
static guint32 find_flags(const GPtrArray *pmus)
{
	const struct event instructions = { .type = PERF_TYPE_HARDWARE,
					    .config = { PERF_COUNT_HW_INSTRUCTIONS } };
	const struct event cycles = { .type = PERF_TYPE_HARDWARE,
				      .config = { PERF_COUNT_HW_CPU_CYCLES } };
	const struct pmu *core = pmus_find(pmus, PMUS_CORE);
	guint32 flags = is_guest() ? APPFP_MACHINE_GUEST : 0;

	if (!core)
		return flags;
	if (trial_open(&instructions) != TRIAL_FAILS)
		flags |= APPFP_MACHINE_PMU;
	else if (trial_open(&cycles) != TRIAL_FAILS)
		flags |= APPFP_MACHINE_CYCLES_ONLY;
	else
		return flags;
	return flags | (has_precision(pmus, core) ? APPFP_MACHINE_PRECISE : 0);
}

static void show_cycles_only(void)
{
	cli_row("PMU", "partial: it counts cycles, but not instructions");
	cli_row("", "events are ranked against user-share, the share of its CPU time that a");
	cli_row("", "program spends in user mode");
}

static void show_absence(guint32 flags)
{
	if (flags & APPFP_MACHINE_GUEST) {
		cli_row("PMU", "none: this is a virtual machine that hides it");
		cli_row("",
			"switch on its virtual PMU (QEMU: -cpu host), or use a bare-metal instance");
	} else {
		cli_row("PMU", "none: the kernel has no driver for it, or a hypervisor hides it");
		cli_row("",
			"see 'dmesg | grep -i -e pmu -e perf'; a new CPU may need a newer kernel");
	}
	cli_row("", "until then, software events, tracepoints and system calls are ranked against");
	cli_row("", "user-share, the share of its CPU time that a program spends in user mode");
}

/*
 * A pinned event that finds no counter opens, but reads as empty. One that is pinned to a task
 * takes nothing from the watchdog or a recording, whose events are pinned to CPUs.
 */
static bool take(struct taken *taken, const struct pmu *pmu, enum perf_hw_id event)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.size = sizeof(attr),
		.config = event | (pmu->hybrid ? (__u64)pmu->type << PERF_PMU_TYPE_SHIFT : 0),
		.pinned = 1,
		.exclude_kernel = 1,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	__u64 count;

	if (fd < 0)
		return false;
	if (taken->count < MOST_COUNTERS && read(fd, &count, sizeof(count)) > 0) {
		taken->fds[taken->count++] = fd;
		return true;
	}
	close(fd);
	errno = ENOSPC;
	return false;
}

/* Fills the general counters with an event that fits no fixed one. Returns an errno, or 0. */
static int take_general(struct taken *taken, const struct pmu *pmu)
{
	while (take(taken, pmu, PERF_COUNT_HW_BRANCH_MISSES))
		;
#ifdef __aarch64__
	/* Not every PMU has that event, and this one has no fixed counter before Armv9.4. */
	while (errno != ENOSPC && take(taken, pmu, PERF_COUNT_HW_INSTRUCTIONS))
		errno = 0;
#endif
	return errno == ENOSPC ? 0 : errno;
}

static int move_to(const struct pmu *pmu)
{
	g_autofree char *cpus = pmu_read(pmu, "", "cpus");
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(g_ascii_strtoull(cpus ?: "0", NULL, 10), &set);
	return sched_setaffinity(0, sizeof(set), &set) ? errno : 0;
}

static void show_counters(const struct pmu *pmu)
{
	g_autofree char *where = pmu->hybrid ? g_strconcat(" on ", pmu->name, NULL) : g_strdup("");
	struct taken taken = { .count = 0 };
	int errnum = (pmu->hybrid ? move_to(pmu) : 0) ?: take_general(&taken, pmu);
	guint general = taken.count;

	take(&taken, pmu, PERF_COUNT_HW_INSTRUCTIONS);
	take(&taken, pmu, PERF_COUNT_HW_CPU_CYCLES);
	take(&taken, pmu, PERF_COUNT_HW_REF_CPU_CYCLES);
	for (guint i = 0; i < taken.count; i++)
		close(taken.fds[i]);
	if (errnum)
		cli_row("counters", "unknown%s: %s", where,
			errnum == EACCES && geteuid() ? "only root may try them" :
							g_strerror(errnum));
	else
		cli_row("counters", "%u general and %u fixed are free%s", general,
			taken.count - general, where);
	if (!errnum && !general)
		cli_row("", "a recording or another profiler has the general ones: stop it first");
}

static void show_precision(guint32 flags)
{
	if (flags & APPFP_MACHINE_PRECISE)
		cli_row("precise", "yes: try 'appfp record --sample cycles:p'");
	else if (!(flags & EVENT_HAS_COUNTERS))
		cli_row("precise", "no, for lack of a PMU: use --sample cpu-clock");
	else
		cli_row("precise", "no: %s has no PEBS or IBS; use --sample cycles, which skids",
			flags & APPFP_MACHINE_GUEST ? "the virtual PMU" : "the PMU");
}

/* As in a CPU record, as far as it bears on times. */
static char *this_model(void)
{
#ifdef __x86_64__
	unsigned int vendor[3], version, unused;

	__cpuid(0, unused, vendor[0], vendor[2], vendor[1]);
	__cpuid(1, version, unused, unused, unused);
	return g_strdup_printf("%.12s-%u-%X", (char *)vendor,
			       (version >> 8 & 0xf) + (version >> 20 & 0xff),
			       (version >> 4 & 0xf) | (version >> 12 & 0xf0));
#else
	return g_strdup("0x");
#endif
}

/* On x86, perf sets cap_user_time on the very condition on which it converts PEBS times. */
static bool ask_for_tsc_clock(bool *tsc_clock)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.size = sizeof(attr),
					.config = PERF_COUNT_SW_DUMMY,
					.exclude_kernel = 1 };
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	struct perf_event_mmap_page *page;

	if (fd < 0)
		return false;
	page = mmap(NULL, sizeof(*page), PROT_READ, MAP_SHARED, fd, 0);
	close(fd);
	if (page == MAP_FAILED)
		return false;
	*tsc_clock = page->cap_user_time;
	munmap(page, sizeof(*page));
	return true;
}

static void show_times(guint32 flags)
{
	g_autofree char *model = this_model();
	const char *obstacle = stamps_machine_obstacle(model, flags, true);
	bool tsc_clock = false;

	if (!obstacle && !ask_for_tsc_clock(&tsc_clock)) {
		cli_row("sample times", "unknown: %s",
			errno == EACCES && geteuid() ? "only root may ask" : g_strerror(errno));
		return;
	}
	obstacle = obstacle ?: stamps_machine_obstacle(model, flags, tsc_clock);
	if (obstacle)
		cli_row("sample times", "software: %s", obstacle);
	else
		cli_row("sample times", "hardware, for precise events such as cycles:p");
	if (obstacle)
		cli_row("", "hardware times need PEBS on Skylake or later, and a stable TSC");
}

void status_pmu_show(const guint32 *known)
{
	g_autoptr(GPtrArray) pmus = pmus_read(NULL);
	guint32 flags = known ? *known : find_flags(pmus);

	if (flags & APPFP_MACHINE_PMU)
		cli_row("PMU", "yes: hardware events are ranked against instructions");
	else if (flags & APPFP_MACHINE_CYCLES_ONLY)
		show_cycles_only();
	else
		show_absence(flags);
	for (guint i = 0; flags & APPFP_MACHINE_PMU && i < pmus->len; i++)
		if (((const struct pmu *)pmus->pdata[i])->core)
			show_counters(pmus->pdata[i]);
	show_precision(flags);
	show_times(flags);
}
