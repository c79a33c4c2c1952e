/* SPDX-License-Identifier: GPL-2.0-only */
/* The recorded command: a child that waits at a gate until the module follows it. */
#ifndef APPFP_COMMAND_H
#define APPFP_COMMAND_H

#include "environment.h"

/* The code of such an error is the exit status for it: 126 or 127, as in a shell. */
#define COMMAND_ERROR (g_quark_from_static_string("appfp-command-error"))

#define EXIT_SIGNALLED 128 /* plus the signal's number */

struct command {
	char **argv;
	const struct environment *environment;
	const struct account *account; /* may be NULL */
	bool stdout_is_trace;	       /* then its output goes to stderr */
	pid_t pid;		       /* 0 unless there is a child to wait for */
	int gate;
};

/* Adds the paths of the files that the command is known to read: its program and arguments. */
void command_list_inputs(char **argv, const struct environment *environment, GPtrArray *paths);

bool command_prepare(struct command *command, GError **error);

/* Lets the child go, and returns once it has executed the command or failed to. */
bool command_release(struct command *command, GError **error);

bool command_has_ended(const struct command *command);

/* Waits for the child, and gives its status as a shell does. One at the gate never runs. */
int command_wait(struct command *command);

#endif
