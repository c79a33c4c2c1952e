/* SPDX-License-Identifier: GPL-2.0-only */
/* An event as the module is asked for it. */
#ifndef APPFP_INPUT_EVENT_H
#define APPFP_INPUT_EVENT_H

#include <appfp/netlink.h>
#include <appfp/trace.h>
#include <glib.h>
#include <stdbool.h>

#define EVENT_ERROR (event_error_quark())

enum event_error {
	EVENT_ERROR_UNKNOWN,   /* no event has this name */
	EVENT_ERROR_INVALID,   /* it cannot be written or used in this way */
	EVENT_ERROR_NO_ACCESS, /* the name could not be looked up */
};

GQuark event_error_quark(void);

/* A plain value: lists of events are GArrays of it. */
/* The flags of a machine that can count some hardware event. */
#define EVENT_HAS_COUNTERS (APPFP_MACHINE_PMU | APPFP_MACHINE_CYCLES_ONLY)

struct event {
	char name[APPFP_MAX_EVENT_NAME + 1]; /* as it was typed */
	guint32 type;
	guint64 config[3];
	guint32 flags; /* APPFP_EVENT_* */
	guint8 role;   /* enum appfp_role */
	guint8 precise;
	guint64 period;
};

/* Whether both count the same thing, whatever their names and roles. */
bool event_same(const struct event *a, const struct event *b);
/* Whether any of a list of struct event does. */
bool event_is_among(const struct event *event, const GArray *events);

/* Sets EVENT_ERROR_INVALID, with the event's name before the reason. Gives false. */
bool event_invalid(const struct event *event, GError **error, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Reads perf's "rNNNN". */
bool event_raw_code(const char *name, guint64 *code);

/*
 * Splits a list at the commas outside "pmu/.../". Space around an item and empty items are
 * dropped. Free the result with g_strfreev().
 */
char **event_split(const char *list);

bool event_is_own(const struct event *event, enum appfp_own_event which);

/* In words, why the kernel answers `errnum` when an event of this type is opened. */
const char *event_failure_cause(guint32 type, int errnum, bool has_pmu);

#endif
