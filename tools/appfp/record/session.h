/* SPDX-License-Identifier: GPL-2.0-only */
/* One recording, from the open of the device to the end of its stream. */
#ifndef APPFP_SESSION_H
#define APPFP_SESSION_H

#include "../../common/progress.h"
#include "command.h"
#include "record/control/control.h"
#include "captures.h"
#include "copier.h"
#include "request.h"
#include "steering.h"
#include "exits.h"

struct session {
	/* The caller sets these, and they outlive the session. */
	const struct request *request;
	struct control *control;
	struct output *output;
	struct receipt *receipt;
	int signals;

	struct command command;
	struct exits *exits; /* NULL for the whole machine */
	struct copier *copier;
	struct names *names;
	struct mappings *mappings;
	struct captures *captures;
	struct steering *steering;
	struct progress progress;
	gint64 deadline;
	int ending_signal; /* that the command was sent to end it, or 0 */
	int status;	   /* of the last run that was waited for */
	bool signalled;
	bool timed_out; /* --duration or --until-stable ended it */
	bool over;
};

/* Until this has succeeded, no command has run and no earlier file is touched. */
bool session_start(struct session *session, GError **error);

/* Records until the target's end, a signal or the deadline. Gives the exit status. */
int session_run(struct session *session);

/* After session_start(), whether or not that succeeded. */
void session_clear(struct session *session);

#endif
