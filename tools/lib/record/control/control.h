/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The client of the module's netlink family: a function for each command of <appfp/netlink.h>.
 * A refusal's GError holds the module's own message.
 */
#ifndef APPFP_RECORD_CONTROL_CONTROL_H
#define APPFP_RECORD_CONTROL_CONTROL_H

#include <sys/types.h>

#include "record/events/plan.h"

/* Its codes are errno values. ENOPKG: the module is not loaded. EPROTO: it is another version. */
#define CONTROL_ERROR (control_error_quark())

GQuark control_error_quark(void);

/* An open device. */
struct control_recording {
	guint32 pid; /* of its reader */
	char comm[APPFP_COMM_LEN];
	bool started; /* the rest is filled in */
	guint32 scope;
	guint32 interval_ms;
	guint32 nr_events;
	guint32 state; /* APPFP_STATE_* */
};

struct control_status {
	guint32 trace_version;
	guint32 machine_flags;
	guint nr_recordings;
	struct control_recording recordings[APPFP_MAX_RECORDINGS]; /* oldest first */
};

struct control_function {
	char *name; /* the caller frees it */
	guint32 offset;
	guint32 size;
};

struct control;

/* Succeeds for any user if the module is loaded; the commands need root. */
struct control *control_open(GError **error);
void control_close(struct control *control);

static inline void control_cleanup(struct control **control)
{
	g_clear_pointer(control, control_close);
}

#define control_autoclose __attribute__((cleanup(control_cleanup)))

/* Fails if the module speaks another version of the protocol or of the trace: call it first. */
bool control_status(struct control *control, struct control_status *status, GError **error);

/* Fills an empty plan with the defaults of a plain `cat`. */
bool control_get_config(struct control *control, struct plan *plan, GError **error);
bool control_set_config(struct control *control, const struct plan *plan, GError **error);

/* A new recording: a non-blocking descriptor, or -1. EBUSY's message names those that there are. */
int control_open_device(struct control *control, GError **error);

bool control_start(struct control *control, int device, enum appfp_scope scope,
		   const struct plan *plan, GError **error);
bool control_follow(struct control *control, int device, pid_t pid, GError **error);
bool control_weigh(struct control *control, int device, const GByteArray *weights, GError **error);
bool control_stop(struct control *control, int device, GError **error);

/* All of `function` is zero if the kernel has no name for the address. */
bool control_look_up(struct control *control, guint64 address, struct control_function *function,
		     GError **error);

/* `text` has 1 to APPFP_MAX_MARK bytes. ENOENT: no recording is running. */
bool control_mark(struct control *control, enum appfp_mark_kind kind, const char *text,
		  GError **error);

#endif
