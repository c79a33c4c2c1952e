/* SPDX-License-Identifier: GPL-2.0-only */
/* Sorts the time of a trace's threads into units and servers, in bounded memory, as it streams by. */
#ifndef APPFP_ANALYSIS_WATCH_SERVICES_H
#define APPFP_ANALYSIS_WATCH_SERVICES_H

#include "analysis/watch/server.h"
#include "model/causes/ledger.h"

#define SERVICES_MOST_SERVERS 256
/* Beyond half of this many units, only one with a server gets its own sums. */
#define SERVICES_MOST_UNITS 200
#define SERVICES_OTHER_UNITS "[other]"

/* A systemd unit, a container, or a cgroup that belongs to neither. */
struct unit {
	char *name;
	struct causes causes; /* as of the last whole step */
	struct ledger ledger;
	gboolean has_causes;
	guint64 active_ns;
};

struct services;

/* The pointers outlast it. It uses the `data` of processes. Without `sum_units`, it has no units. */
struct services *services_new(const struct report_sink *sink, const struct trace *trace,
			      gboolean sum_units);
void services_free(struct services *services);

/* Ends the step if it is over by `time`, which is a record's. */
void services_advance(struct services *services, guint64 time);

/* Adds the last, partial step to the units. */
void services_finish(struct services *services);

/* Takes a slice and its struct cause. Returns the server of its program and unit, or NULL. */
struct server *services_slice(struct services *services, const struct trace_slice *slice,
			      const struct observation *seen, const GArray *causes);

/* Takes a wait that is under way. `cause` is NULL if it is idle time. */
void services_waiting(struct services *services, const struct appfp_waiting *record,
		      struct trace_thread *thread, const struct cause *cause);

/* Says that a thread's wait is over or, with NULL, that the end of any wait may have been lost. */
void services_end_wait(struct services *services, const struct trace_thread *thread);

/* Takes a thread that has exited. */
void services_exit(struct services *services, struct trace_thread *thread);

/* Each struct server_state, and each struct unit, by name. Free the arrays alone. */
GPtrArray *services_servers(const struct services *services);
GPtrArray *services_units(const struct services *services);

/* Whether a server is not being watched, because there are too many. */
gboolean services_are_crowded(const struct services *services);

#endif
