// SPDX-License-Identifier: GPL-2.0-only
/* appfp status: as much as can be known, even with no module or no root. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cli.h"
#include "control/control.h"
#include "sampling.h"
#include "text/text.h"

static const char *scope_name(guint32 scope)
{
	switch (scope) {
	case APPFP_SCOPE_MACHINE:
		return "the whole machine";
	case APPFP_SCOPE_COMMAND:
		return "a command";
	case APPFP_SCOPE_PROCESS:
		return "a process";
	case APPFP_SCOPE_CGROUP:
		return "a cgroup";
	default:
		return "a part of the machine";
	}
}

static void show_holder(const struct control_status *status)
{
	if (!status->held) {
		cli_row("device", "idle");
		return;
	}
	cli_row("device", "held by %s (pid %u)", status->holder_comm, status->holder_pid);
	if (status->started)
		cli_row("recording", "%s, %u event%s, slices of %u ms", scope_name(status->scope),
			status->nr_events, text_plural(status->nr_events), status->interval_ms);
	else
		cli_row("recording", "not started");
}

static void show_pmu(guint32 flags)
{
	if (flags & APPFP_MACHINE_PMU) {
		cli_row("PMU", "yes: hardware events are ranked against instructions");
		return;
	}
	cli_row("PMU", "none: software events, tracepoints and system calls are ranked against");
	cli_row("", "user-share, the share of its CPU time that a program spends in user mode");
	if (flags & APPFP_MACHINE_GUEST)
		cli_row("", "this is a virtual machine: hardware events need a virtual PMU");
}

static void probe_pmu(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.disabled = 1,
		.exclude_kernel = 1,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);

	if (fd >= 0 || errno == ENOENT)
		show_pmu(fd >= 0 ? APPFP_MACHINE_PMU : 0);
	else
		cli_row("PMU", "unknown (perf_event_open: %m)");
	if (fd >= 0)
		close(fd);
}

static void show_watchdog(void)
{
	g_autofree char *setting = NULL;

	if (!g_file_get_contents("/proc/sys/kernel/nmi_watchdog", &setting, NULL, NULL))
		cli_row("NMI watchdog", "not in this kernel");
	else if (*setting == '0')
		cli_row("NMI watchdog", "off");
	else
		cli_row("NMI watchdog", "on: recordings leave it a counter, so it can stay on");
}

static bool show_module(GError **error)
{
	control_autoclose struct control *control = control_open(error);
	struct control_status status;

	if (!control) {
		cli_row("module", (*error)->code == ENOPKG ? "not loaded" : "unknown");
		return false;
	}
	cli_row("module", "loaded");
	if (!control_status(control, &status, error))
		return false;
	show_holder(&status);
	show_pmu(status.machine_flags);
	sampling_show_status(status.machine_flags);
	return true;
}

int status_main(GOptionContext *context, char **argv)
{
	g_autoptr(GError) error = NULL;

	if (!cli_parse(context, argv, &error))
		return cli_fail(error);
	if (!show_module(&error))
		probe_pmu();
	show_watchdog();
	fflush(stdout);
	return error ? cli_fail(error) : EXIT_SUCCESS;
}
