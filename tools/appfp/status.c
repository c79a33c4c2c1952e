// SPDX-License-Identifier: GPL-2.0-only
/* appfp status: as much as can be known, even with no module or no root. */
#include <appfp/version.h>
#include <errno.h>
#include <stdio.h>

#include "cli.h"
#include "record/control/control.h"
#include "status_kernel.h"
#include "status_pmu.h"
#include "util/text.h"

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

static const char *describe_state(guint32 state)
{
	if (state & APPFP_STATE_STOPPED)
		return "; stopped, and still being read";
	if (state & APPFP_STATE_HAS_COUNTERS)
		return "; has the hardware counters";
	return state & APPFP_STATE_LACKS_COUNTERS ? "; waits for the hardware counters" : "";
}

static void show_recording(const struct control_recording *recording)
{
	if (!recording->started) {
		cli_row("recording", "%s (pid %u): not started", recording->comm, recording->pid);
		return;
	}
	cli_row("recording", "%s (pid %u): %s%s, %u event%s, slices of %u ms%s", recording->comm,
		recording->pid, recording->state & APPFP_STATE_PLAIN ? "a plain read of " : "",
		scope_name(recording->scope), recording->nr_events,
		text_plural(recording->nr_events), recording->interval_ms,
		describe_state(recording->state));
}

static void show_recordings(const struct control_status *status)
{
	if (status->nr_recordings)
		cli_row("device", "%u recording%s, of at most %u", status->nr_recordings,
			text_plural(status->nr_recordings), APPFP_MAX_RECORDINGS);
	else
		cli_row("device", "idle");
	for (guint i = 0; i < status->nr_recordings; i++)
		show_recording(&status->recordings[i]);
}

static void show_loaded(const GError *error)
{
	g_autofree char *version = status_kernel_read("/sys/module/appfp/version");

	if (!g_error_matches(error, CONTROL_ERROR, EPROTO) &&
	    (!version || g_str_equal(version, APPFP_VERSION))) {
		cli_row("module", "loaded");
		return;
	}
	cli_row("module", "loaded, but of another version (%s) than this program (%s)",
		version ?: "unknown", APPFP_VERSION);
	cli_row("", "run 'rmmod appfp' and load the module that came with the program");
}

static bool show_module(struct control_status *status, GError **error)
{
	control_autoclose struct control *control = control_open(error);
	bool answered = control && control_status(control, status, error);

	if (control)
		show_loaded(*error);
	else if ((*error)->code == ENOPKG)
		status_kernel_installed();
	else
		cli_row("module", "unknown");
	if (answered)
		show_recordings(status);
	return answered;
}

int status_main(GOptionContext *context, char **argv)
{
	g_autoptr(GError) error = NULL;
	struct control_status status;

	if (!cli_parse(context, argv, &error))
		return cli_fail(error);
	status_pmu_show(show_module(&status, &error) ? &status.machine_flags : NULL);
	status_kernel_show();
	fflush(stdout);
	return error ? cli_fail(error) : EXIT_SUCCESS;
}
