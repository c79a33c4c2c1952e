// SPDX-License-Identifier: GPL-2.0-only
#include "util/cgroup_name.h"

#include <glib.h>

#define ID "4f1c9e0b7a2d5c83e6b1f09a7d3c2e5b8a4f6d1c0e9b7a3f2d5c8e1b6a4f0d9c"
#define OUTER "aaaaaaaaaaaa5c83e6b1f09a7d3c2e5b8a4f6d1c0e9b7a3f2d5c8e1b6a4f0d9c"
#define SHORT "4f1c9e0b7a2d"
#define POD "pod9d2e7c41-5b3a-4f8e-a1c6-0e7b2d9f4a35"
#define POD_SLICE "pod9d2e7c41_5b3a_4f8e_a1c6_0e7b2d9f4a35.slice"
#define BURSTABLE "/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-" POD_SLICE
#define KIND "/kubelet.slice/kubelet-kubepods.slice/kubelet-kubepods-" POD_SLICE
#define USER "/user.slice/user-1000.slice/user@1000.service"

/* `rest` is what the short name has after the service's. */
static void check(const char *path, const char *service, const char *rest)
{
	g_autofree char *name = cgroup_service_name(path), *shortened = cgroup_short_name(path);
	g_autofree char *expected = service ? g_strconcat(service, rest, NULL) : g_strdup(path);

	g_assert_cmpstr(name, ==, service);
	g_assert_cmpstr(shortened, ==, expected);
}

static void test_units(void)
{
	check("/system.slice/nginx.service", "nginx.service", "");
	check("system.slice/nginx.service", "nginx.service", "");
	check("/system.slice/system-postgresql.slice/postgresql@15-main.service",
	      "postgresql@15-main.service", "");
	check("/system.slice/systemd-udevd.service/udev", "systemd-udevd.service", "/udev");
	check("/system.slice/_cpu.service", "cpu.service", "");
	check("/system.slice/docker.service", "docker.service", "");
	check("/system.slice", "system.slice", "");
	check("/init.scope", "init.scope", "");
	check(USER, "user@1000.service", "");
	check(USER "/session.slice/dbus.service", "user@1000/dbus.service", "");
	check("/machine.slice/systemd-nspawn@a.service/payload/system.slice/cron.service",
	      "systemd-nspawn@a.service", "/payload/system.slice/cron.service");
}

static void test_containers(void)
{
	check("/system.slice/docker-" ID ".scope", "docker:" SHORT, "");
	check("/docker/" ID, "docker:" SHORT, "");
	check(USER "/user.slice/docker-" ID ".scope", "docker:" SHORT, "");
	check("/docker/" ID "/system.slice/cron.service", "docker:" SHORT,
	      "/system.slice/cron.service");
	check("/machine.slice/libpod-" ID ".scope/container", "podman:" SHORT, "/container");
	check("/machine.slice/libpod-conmon-" ID ".scope", "conmon:" SHORT, "");
	check("/machine.slice/machine-libpod_pod_" OUTER ".slice/libpod-" ID ".scope",
	      "podman:" SHORT, "");
	check("/libpod_parent/libpod-" ID, "podman:" SHORT, "");
	check(USER "/user.slice/libpod-" ID ".scope", "podman:" SHORT, "");
	check("/system.slice/web.service/libpod-payload-" ID, "web.service", "/" SHORT);
	check("/default/" ID, "container:" SHORT, "");
}

static void test_pods(void)
{
	check(BURSTABLE, "pod:9d2e7c41", "");
	check(BURSTABLE "/cri-containerd-" ID ".scope", "pod:9d2e7c41", "/" SHORT);
	check(BURSTABLE "/crio-" ID ".scope/container", "pod:9d2e7c41", "/" SHORT "/container");
	check(BURSTABLE "/crio-conmon-" ID ".scope", "pod:9d2e7c41", "/conmon:" SHORT);
	check("/kubepods.slice/kubepods-" POD_SLICE "/docker-" ID ".scope", "pod:9d2e7c41",
	      "/" SHORT);
	check("/kubepods/besteffort/" POD "/" ID, "pod:9d2e7c41", "/" SHORT);
	check("/kubepods/pod9d2e7c415b3a4f8ea1c60e7b2d9f4a35/crio-" ID, "pod:9d2e7c41", "/" SHORT);
	check("/system.slice/containerd.service/kubepods-burstable-" POD_SLICE
	      ":cri-containerd:" ID,
	      "pod:9d2e7c41", "/" SHORT);
	check("/system.slice/docker-" OUTER ".scope" KIND "/cri-containerd-" ID ".scope",
	      "pod:9d2e7c41", "/" SHORT);
}

static void test_other_cgroups_keep_their_paths(void)
{
	check("", NULL, NULL);
	check("/", NULL, NULL);
	check("[unknown]", NULL, NULL);
	check("/batch/podcast", NULL, NULL);
	check("/docker/" SHORT, NULL, NULL);
	check("/docker/0" ID, NULL, NULL);
	check("/lxc.payload.a/system.slice/cron.service", NULL, NULL);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/cgroup-name/units", test_units);
	g_test_add_func("/cgroup-name/containers", test_containers);
	g_test_add_func("/cgroup-name/pods", test_pods);
	g_test_add_func("/cgroup-name/other-cgroups-keep-their-paths",
			test_other_cgroups_keep_their_paths);
	return g_test_run();
}
