/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One watched server: all the processes of one program in one unit that answer requests, across
 * their restarts. It is judged a step at a time. See Documentation/watch.rst.
 */
#ifndef APPFP_ANALYSIS_WATCH_SERVER_H
#define APPFP_ANALYSIS_WATCH_SERVER_H

#include "analysis/watch/report.h"
#include "input/trace/decoder.h"

struct server;

/* `sink` outlasts it. It has one reference, and is freed with the last. */
struct server *server_new(const struct report_sink *sink, const char *unit, const char *program);
struct server *server_ref(struct server *server);
void server_unref(struct server *server);

const struct server_state *server_state(const struct server *server);

/* Says that one of its processes behaves like this run. The library outlasts the server. */
void server_enrol(struct server *server, const struct fingerprint *program, const struct run *run);

/* Takes a slice of one of its threads. It uses the thread's `data`. */
void server_add_slice(struct server *server, const struct trace_slice *slice,
		      const struct observation *seen);

/* Takes each cause of that slice, idle time included. */
void server_add_cause(struct server *server, const struct cause *cause);

/* Says that one of its processes has had its first request, or has exited. */
void server_add_turnover(struct server *server);

/* Takes a part of a wait that is under way. With `holds_up`, its thread has requests to answer. */
void server_add_open_wait(struct server *server, const struct cause *cause, gboolean holds_up);

/* Judges the step that ends `now_ns` into the input. */
void server_end_step(struct server *server, guint64 now_ns, double length_ns);

#endif
