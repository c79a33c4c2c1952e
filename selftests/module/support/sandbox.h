/* SPDX-License-Identifier: GPL-2.0-only */
/* Leaves the machine as a test found it, however the test ends. */
#ifndef SUPPORT_SANDBOX_H
#define SUPPORT_SANDBOX_H

#include <stdbool.h>
#include <glib.h>

/* The most time that a test gets. Outside `make stress` it gets a tenth of that. */
#define SANDBOX_SECONDS 1800

static inline bool is_stress_run(void)
{
	return g_getenv("APPFP_STRESS");
}

/*
 * Returns in a child whose working directory is new and empty, and open to every user. When the
 * child ends or runs out of time, the caller kills its process group, runs what undo() was
 * given, removes the directory and ends as the child did.
 */
void sandbox_enter(void);

/* Keeps a shell command for the end of the test. The last one given runs first. */
void undo(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Writes to a file of /proc or /sys, which gets its old value back at the end of the test. */
void set_knob(const char *path, const char *value);

/* From now on, what the test mounts or unmounts is seen by it alone. */
void private_mounts(void);

/* Hides /etc behind one whose only user is ann, with uid 4321 and the groups 4400 and 4500. */
void add_user_ann(void);

#endif
