// SPDX-License-Identifier: GPL-2.0-only
#include "content.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/unpacker.h"
#include "analysis/fingerprint/load.h"
#include "input/trace/decoder.h"

#define HEAD_SIZE 4096
#define LARGEST_FINGERPRINT (64 << 20)
#define FALSE_START_NS (5 * TRACE_SECOND)
#define LARGEST_FALSE_START (2 << 20)

/* Each pattern also fits what earlier versions wrote, and nothing that other tools write. */
static const struct {
	const char *noun;
	const char *head;
} kinds[CONTENT_OTHER] = {
	[CONTENT_REPORT] = { "a report", "<!DOCTYPE html>.*<title>appfp report</title>" },
	[CONTENT_TRACE] = { "a trace", NULL },
	[CONTENT_TIMELINE] = { "a timeline",
			       "{\"displayTimeUnit\":\"ns\",\"traceEvents\":\\[\n({\"ph\":\".\",\"pid\":|],\"otherData\")" },
	[CONTENT_GRAPH] = { "a graph",
			    "<\\?xml .*class=\"graph\"[^>]*>\n<title>computation</title>" },
	[CONTENT_FINGERPRINT] = { "a fingerprint", NULL },
	[CONTENT_METRICS] = { "a file of metrics", "# HELP appfp_" },
	[CONTENT_PROFILE] = { "a profile", "\x1f\x8b\x08\x10.{6}" CONTENT_PROFILE_MARK },
};

const char *content_noun(enum content_kind kind)
{
	return kinds[kind].noun;
}

/* Reads on until `bytes` has `limit` bytes or the file ends. */
static bool read_up_to(int fd, GString *bytes, size_t limit)
{
	char chunk[16 * HEAD_SIZE];
	ssize_t size = 1;

	while (size > 0 && bytes->len < limit) {
		size = read(fd, chunk, MIN(sizeof(chunk), limit - bytes->len));
		g_string_append_len(bytes, chunk, MAX(size, 0));
	}
	return size >= 0;
}

static void take_unpacked(struct unpacker *unpacker, GString *plain)
{
	const struct unpacked *got;

	while (plain->len < LARGEST_FALSE_START && (got = unpacker_next(unpacker))->size)
		g_string_append_len(plain, got->bytes, (gssize)got->size);
}

static void unpack(GString *bytes)
{
	g_autoptr(GString) packed = g_string_new_len(bytes->str, (gssize)bytes->len);
	struct unpacker *unpacker = unpacker_new();

	g_string_truncate(bytes, 0);
	unpacker_feed(unpacker, packed->str, packed->len);
	take_unpacked(unpacker, bytes);
	unpacker_feed(unpacker, NULL, 0);
	take_unpacked(unpacker, bytes);
	unpacker_free(unpacker);
}

/* SIGTERM is how the recorder itself ends a command that has run for long enough. */
static void note_failure(struct trace_thread *thread, const struct appfp_record *record, void *data)
{
	const struct trace_process *process = thread->process;
	bool *failed = data;

	if (record->type == APPFP_RECORD_EXIT && process->joined == APPFP_JOINED_ROOT &&
	    !process->living)
		*failed = process->status && process->status != W_EXITCODE(0, SIGTERM);
}

static bool is_false_start(const GString *bytes)
{
	static const struct decoder_ops ops = { .task = note_failure };
	struct trace *trace = trace_new();
	bool failed = false;
	struct decoder *decoder = decoder_new(trace, &ops, &failed);

	decoder_feed(decoder, bytes->str, bytes->len, NULL);
	decoder_finish(decoder, NULL);
	failed &= trace->scope == APPFP_SCOPE_COMMAND &&
		  trace->ending.reason != APPFP_ENDING_DURATION &&
		  trace_elapsed(trace, trace->latest) < FALSE_START_NS;
	trace_free(trace);
	return failed;
}

static bool read_trace(int fd, GString *bytes, struct content *content)
{
	if (!read_up_to(fd, bytes, LARGEST_FALSE_START))
		return false;
	if (unpacker_recognises(bytes->str, bytes->len))
		unpack(bytes);
	if (g_str_has_prefix(bytes->str, APPFP_TRACE_MAGIC)) {
		content->kind = CONTENT_TRACE;
		content->false_start = bytes->len < LARGEST_FALSE_START && is_false_start(bytes);
	}
	return true;
}

/* A fingerprint may have been reformatted, so its name can be anywhere in it. */
static bool read_fingerprint(int fd, GString *bytes, struct content *content)
{
	struct fingerprint *print;

	if (!read_up_to(fd, bytes, LARGEST_FINGERPRINT))
		return false;
	print = load_fingerprint(bytes->str, bytes->len, NULL);
	if (print) {
		content->kind = CONTENT_FINGERPRINT;
		content->program = print->name;
		fingerprint_free(print);
	}
	return true;
}

static bool starts_as(const GString *head, const char *pattern)
{
	GRegexCompileFlags flags = G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED;
	g_autoptr(GRegex) regex = pattern ? g_regex_new(pattern, flags, 0, NULL) : NULL;

	return regex && g_regex_match_full(regex, head->str, (gssize)head->len, 0, 0, NULL, NULL);
}

static bool identify(int fd, struct content *content)
{
	g_autoptr(GString) head = g_string_new(NULL);

	if (!read_up_to(fd, head, HEAD_SIZE))
		return false;
	*content = (struct content){ .kind = head->len ? CONTENT_OTHER : CONTENT_NONE };
	if (g_str_has_prefix(head->str, APPFP_TRACE_MAGIC) ||
	    unpacker_recognises(head->str, head->len))
		return read_trace(fd, head, content);
	for (enum content_kind kind = 0; kind < CONTENT_OTHER; kind++)
		if (starts_as(head, kinds[kind].head)) {
			content->kind = kind;
			return true;
		}
	return !starts_as(head, "(\ufeff)?\\s*{") || read_fingerprint(fd, head, content);
}

bool content_read(int directory, const char *name, struct content *content)
{
	int fd = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	bool known = fd >= 0 && identify(fd, content);

	if (fd >= 0)
		close(fd);
	return known;
}
