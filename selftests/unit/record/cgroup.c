// SPDX-License-Identifier: GPL-2.0-only
#include "record/control/cgroup.h"

#include <sys/stat.h>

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

#define TAIL "5c83e6b1f09a7d3c2e5b8a4f6d1c0e9b7a3f2d5c8e1b6a4f0d9c"
#define USER(uid) "user.slice/user-" uid ".slice/user@" uid ".service/"
#define POD "kubepods/burstable/pod9d2e7c41-5b3a-4f8e-a1c6-0e7b2d9f4a35"
#define WHOLE_NAME 255

typedef bool finder(const char *, const char *, struct cgroup_target *, GError **);

static const char *const groups[] = {
	"system.slice/nginx.service",
	"system.slice/dbus.service",
	"system.slice/system-postgresql.slice/postgresql@15-main.service",
	"system.slice/system-getty.slice/getty@tty1.service",
	"system.slice/system-getty.slice/getty@tty2.service",
	USER("1000") "session.slice/dbus.service",
	USER("1000") "session.slice/pipewire.service",
	USER("1001") "session.slice/pipewire.service",
	USER("1001") "app.slice/mine.service",
	"docker/4f1c9e0b7a2d" TAIL "/system.slice/inner.service",
	"machine.slice/libpod-4f1d00000000" TAIL ".scope/container",
	"machine.slice/libpod-conmon-4f1d00000000" TAIL ".scope",
	POD "/crio-db0000000000" TAIL,
	POD "/crio-conmon-db0000000000" TAIL,
};

static char mount[PATH_MAX];

/* Ordinary folders stand in for the hierarchy. Returns the table of mounts. */
static const char *lay_out(void)
{
	g_autofree char *top = g_path_get_dirname(fake_file("v2/cgroup.procs", ""));
	g_autofree char *table = g_strdup_printf("none %s cgroup2 rw 0 0\n", top);

	g_strlcpy(mount, top, sizeof(mount));
	for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
		g_autofree char *file = g_strconcat("v2/", groups[i], "/cgroup.procs", NULL);

		fake_file(file, "");
	}
	return fake_file("mounts", table);
}

static void found(finder *find, const char *name, const char *group, guint stem)
{
	struct cgroup_target target = { 0 };
	g_autoptr(GError) error = NULL;
	g_autofree char *path = NULL;
	struct stat folder;

	find(lay_out(), name, &target, &error);
	g_assert_no_error(error);
	path = g_build_filename(mount, group, NULL);
	g_assert_no_errno(stat(path, &folder));
	g_assert_cmpuint(target.id, ==, folder.st_ino);
	g_assert_true(target.follows_restarts);
	g_assert_cmpuint(target.stem, ==, stem);
}

static void not_found(finder *find, const char *name, const char *part)
{
	g_autoptr(GError) error = NULL;

	g_assert_false(find(lay_out(), name, &(struct cgroup_target){ 0 }, &error));
	if (!strstr(error->message, part))
		g_error("'%s' lacks '%s'", error->message, part);
}

static void test_units(void)
{
	found(cgroup_find_unit, "nginx", groups[0], WHOLE_NAME);
	found(cgroup_find_unit, "nginx.service", groups[0], WHOLE_NAME);
	found(cgroup_find_unit, "dbus", groups[1], WHOLE_NAME);
	found(cgroup_find_unit, "postgresql", groups[2], WHOLE_NAME);
	found(cgroup_find_unit, "getty@tty2", groups[4], WHOLE_NAME);
	found(cgroup_find_unit, "user@1000/dbus", groups[5], WHOLE_NAME);
	found(cgroup_find_unit, "mine", groups[8], WHOLE_NAME);
	found(cgroup_find_unit, "machine.slice", "machine.slice", WHOLE_NAME);
	not_found(cgroup_find_unit, "getty", "getty@tty1.service, getty@tty2.service: name one");
	not_found(cgroup_find_unit, "pipewire",
		  "user@1000/pipewire.service, user@1001/pipewire.service");
	not_found(cgroup_find_unit, "ngin", "running are nginx.service");
	not_found(cgroup_find_unit, "inner", "no unit 'inner' is running");
	not_found(cgroup_find_unit, "", "no unit '' is running");
}

static void test_containers(void)
{
	found(cgroup_find_container, "4f1c", "docker/4f1c9e0b7a2d" TAIL, WHOLE_NAME);
	found(cgroup_find_container, "docker://4F1C9E0B7A2D" TAIL, "docker/4f1c9e0b7a2d" TAIL,
	      WHOLE_NAME);
	found(cgroup_find_container, "podman:4f1d00000000",
	      "machine.slice/libpod-4f1d00000000" TAIL ".scope", WHOLE_NAME);
	found(cgroup_find_container, "db0", groups[12], strlen("crio-"));
	found(cgroup_find_container, "pod:9d2e7c41/db0000000000", groups[12], strlen("crio-"));
	found(cgroup_find_container, "pod:9d2e", POD, WHOLE_NAME);
	found(cgroup_find_container, "pod:9d2e7c41-5b3a-4f8e-a1c6-0e7b2d9f4a35", POD, WHOLE_NAME);
	not_found(cgroup_find_container, "4f1", "docker:4f1c9e0b7a2d, podman:4f1d00000000: name");
	not_found(cgroup_find_container, "5c83", "no running container");
	not_found(cgroup_find_container, "pod:4f1c", "no running pod");
	not_found(cgroup_find_container, "db", "not an ID");
	not_found(cgroup_find_container, "web", "not an ID");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/cgroup/only-version-1-is-mounted", test_only_version_1_is_mounted);
	g_test_add_func("/cgroup/other-directories-are-no-cgroups",
			test_other_directories_are_no_cgroups);
	g_test_add_func("/cgroup/units", test_units);
	g_test_add_func("/cgroup/containers", test_containers);
	return g_test_run();
}
