// SPDX-License-Identifier: GPL-2.0-only
#include "fake_sources.h"

#include <ftw.h>
#include <stdio.h>

static char *root;
static struct sources machines[FAKE_MACHINES];

static const char *const files[][2] = {
	{ "events/enable", "0\n" },
	{ "events/kmem/enable", "0\n" },
	{ "events/kmem/mm_page_alloc/id", "500\n" },
	{ "events/sched/sched_waking/id", "300\n" },
	{ "events/syscalls/sys_enter_read/id", "700\n" },
	{ "0/software/type", "1\n" },
	{ "1/cpu/type", "4\n" },
	{ "1/cpu/format/event", "config:0-7\n" },
	{ "1/cpu/format/umask", "config:8-15\n" },
	{ "1/cpu/format/inv", "config:23\n" },
	{ "1/cpu/format/cmask", "config:24-31\n" },
	{ "1/cpu/format/ldlat", "config1:0-15\n" },
	{ "1/cpu/format/offcore_rsp", "config1:0-63\n" },
	{ "1/cpu/events/cpu-cycles", "event=0x3c\n" },
	{ "1/cpu/events/instructions", "event=0xc0\n" },
	{ "1/cpu/events/mem-loads", "event=0xcd,umask=0x1,ldlat=3\n" },
	{ "1/cpu/events/mem-loads.scale", "2\n" },
	{ "1/cpu/events/open-ended", "event=0x11,umask=?\n" },
	{ "1/amd/type", "20\n" },
	{ "1/amd/format/event", "config:0-7,32-35\n" },
	{ "1/amd/format/filter", "config2:4-7\n" },
	{ "1/amd/format/later", "config3:0-7\n" },
	{ "1/msr/type", "9\n" },
	{ "1/msr/format/event", "config:0-63\n" },
	{ "1/msr/events/aperf", "event=0x01\n" },
	{ "1/power/type", "11\n" },
	{ "1/power/cpumask", "0\n" },
	{ "1/power/format/event", "config:0-7\n" },
	{ "1/power/events/energy-pkg", "event=0x02\n" },
	{ "2/cpu_core/type", "4\n" },
	{ "2/cpu_core/cpus", "0-7\n" },
	{ "2/cpu_core/format/event", "config:0-7\n" },
	{ "2/cpu_core/format/umask", "config:8-15\n" },
	{ "2/cpu_core/events/mem-stores", "event=0xcd,umask=0x2\n" },
	{ "2/cpu_core/events/slots", "event=0x00,umask=0x4\n" },
	{ "2/cpu_atom/type", "10\n" },
	{ "2/cpu_atom/cpus", "8-15\n" },
	{ "2/cpu_atom/format/event", "config:0-7\n" },
	{ "2/cpu_atom/format/umask", "config:8-15\n" },
	{ "2/cpu_atom/events/mem-stores", "event=0xd0,umask=0x6\n" },
};

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
	return remove(path);
}

static void remove_all(void)
{
	for (int i = 0; i < FAKE_MACHINES; i++)
		sources_clear(&machines[i]);
	nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *fake_file(const char *name, const char *text)
{
	static char path[PATH_MAX];
	g_autofree char *directory = NULL;

	if (!root) {
		root = g_dir_make_tmp("appfp-sources.XXXXXX", NULL);
		g_assert_nonnull(root);
		atexit(remove_all);
	}
	g_snprintf(path, sizeof(path), "%s/%s", root, name);
	directory = g_path_get_dirname(path);
	g_assert_no_errno(g_mkdir_with_parents(directory, 0700));
	g_assert_true(g_file_set_contents(path, text, -1, NULL));
	return path;
}

static bool opens(const struct event *event)
{
	return event->config[0] != 0x2c4;
}

struct sources *fake_sources(enum fake_machine machine)
{
	if (machines[machine].sysfs)
		return &machines[machine];
	g_setenv("LIBPFM_FORCE_PMU", "skl", TRUE);
	for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
		fake_file(files[i][0], files[i][1]);
	machines[machine] = (struct sources){ .tracefs.path = root,
					      .sysfs = g_strdup_printf("%s/%d", root, machine),
					      .opens = opens,
					      .asked_perf = true,
					      .model = g_strdup(machine == FAKE_HYBRID ?
									"GenuineIntel-6-97" :
									"GenuineIntel-6-5E") };
	return &machines[machine];
}
