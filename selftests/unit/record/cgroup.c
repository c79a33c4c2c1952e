// SPDX-License-Identifier: GPL-2.0-only
#include "record/control/cgroup.h"
#include "../support/fake_sources.h"

static void refused(const char *mounts, const char *name, const char *part)
{
	g_autoptr(GError) error = NULL;
	guint64 id;

	g_assert_false(cgroup_find(fake_file("mounts", mounts), name, &id, &error));
	g_assert_nonnull(strstr(error->message, part));
}

static void test_only_version_1_is_mounted(void)
{
	refused("cgroup /sys/fs/cgroup/cpu cgroup rw,cpu 0 0\n", "docker", "v2 is not mounted");
}

static void test_other_directories_are_no_cgroups(void)
{
	refused("none /a\\040b cgroup2 rw 0 0\n", "/tmp", "no cgroup '/tmp' in /a b");
	refused("none /proc cgroup2 rw 0 0\n", "self", "no cgroup 'self'");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/cgroup/only-version-1-is-mounted", test_only_version_1_is_mounted);
	g_test_add_func("/cgroup/other-directories-are-no-cgroups",
			test_other_directories_are_no_cgroups);
	return g_test_run();
}
