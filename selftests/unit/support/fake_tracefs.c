// SPDX-License-Identifier: GPL-2.0-only
#include "fake_tracefs.h"

#include <ftw.h>
#include <stdio.h>

static struct tracefs fake;

static void put(const char *name, const char *text)
{
	g_autofree char *path = g_build_filename(fake.path, "events", name, NULL);
	g_autofree char *directory = g_path_get_dirname(path);

	g_assert_no_errno(g_mkdir_with_parents(directory, 0700));
	g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
	return remove(path);
}

static void remove_fake(void)
{
	tracefs_close(&fake);
	nftw(fake.path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

struct tracefs *fake_tracefs(void)
{
	if (fake.path)
		return &fake;
	fake.path = g_dir_make_tmp("appfp-tracefs.XXXXXX", NULL);
	g_assert_nonnull(fake.path);
	atexit(remove_fake);
	put("enable", "0\n");
	put("kmem/enable", "0\n");
	put("kmem/mm_page_alloc/id", "500\n");
	put("sched/sched_waking/id", "300\n");
	put("syscalls/sys_enter_read/id", "700\n");
	return &fake;
}
