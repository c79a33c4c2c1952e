/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the bytes of a trace into calls, in time order and in bounded memory. */
#ifndef APPFP_INPUT_TRACE_DECODER_H
#define APPFP_INPUT_TRACE_DECODER_H

#include "input/trace/framer.h"
#include "input/trace/tasks.h"

/* The time for which a thread had one image, whether it ran or not. */
struct trace_span {
	struct trace_thread *thread;
	guint64 start;
	guint64 end;
	gboolean last; /* the thread is about to be forgotten; else it executes a file, or leaves */
	guint64 wait_ns; /* for a CPU, at its end, which no slice holds */
};

struct trace_slice {
	const struct appfp_slice *record;
	struct trace_thread *thread;
	struct trace_name *image; /* the thread may have another by now */
	struct tasks *tasks;	  /* for the parties of its waits */
};

/* Each may be NULL. What they are handed lasts for the call. */
struct decoder_ops {
	/* Once, before the others, when the machine, the recording and the events are known. */
	void (*begin)(void *data);
	/* After a THREAD, FORK, EXEC, RENAME or EXIT record has been applied to its thread. */
	void (*task)(struct trace_thread *thread, const struct appfp_record *record, void *data);
	/* A thread's last span comes after all its slices, and may be long after its exit. */
	void (*span)(const struct trace_span *span, void *data);
	/*
	 * Each slice that counts, once. It comes late if it is provisional and nothing took its
	 * place, or if it waited for the names that a loss took. It may follow its thread's exit.
	 */
	void (*slice)(const struct trace_slice *slice, void *data);
	/* Every other record that passes check_record(), rounds and unknown types included. */
	void (*other)(const struct appfp_record *record, struct tasks *tasks, void *data);
};

struct decoder;

/* Fills in `trace` as it goes, with the damage that it meets. */
struct decoder *decoder_new(struct trace *trace, const struct decoder_ops *ops, void *data);

#define DECODER_LISTENERS 8

/* Adds callbacks, which run after those that it has, before the first bytes are fed. */
void decoder_listen(struct decoder *decoder, const struct decoder_ops *ops, void *data);

typedef void decoder_tap_fn(const struct appfp_record *record, void *data);

/* Has `tap` see each sound record, unpacked and in time order, before any of the callbacks does. */
void decoder_tap(struct decoder *decoder, decoder_tap_fn *tap, void *data);

/*
 * Takes the next bytes. Returns FALSE if more would be of no use: with `error` set if this is not
 * a trace that can be read, and otherwise with the reason in the trace's `unreadable`.
 */
gboolean decoder_feed(struct decoder *decoder, const void *bytes, size_t size, GError **error);

/* Hands over all that is left and frees the decoder. Fails if there was no whole header. */
gboolean decoder_finish(struct decoder *decoder, GError **error);

#endif
