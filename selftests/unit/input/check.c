// SPDX-License-Identifier: GPL-2.0-only
#include "../support/builder.h"
#include "input/trace/check.h"

#include <appfp/discovery.h>
#include <sys/socket.h>

static struct trace *trace;

union record {
	struct appfp_record head;
	struct appfp_machine machine;
	struct appfp_name name;
	struct appfp_task task;
	struct appfp_slice slice;
	struct appfp_event_info event;
	struct appfp_traffic traffic;
	struct appfp_socket socket;
	struct appfp_call call;
	struct appfp_data data;
	__u64 words[64];
};

static void expect(union record *record, guint16 type, size_t size, const char *damage)
{
	record->head.type = type;
	record->head.size = size;
	g_assert_cmpstr(check_record(trace, &record->head), ==, damage);
}

static void test_too_short(void)
{
	static const guint16 types[] = {
		1, 2, 3, 4, 5, 7, 8, 16, 17, 18, 19, 20, 21, 22, 32, 33, 34
	};
	union record record = { 0 };

	for (guint i = 0; i < G_N_ELEMENTS(types); i++)
		expect(&record, types[i], sizeof(record.head), "too few bytes for its type");
	expect(&record, APPFP_RECORD_ROUND, sizeof(record.head), NULL);
	expect(&record, 15, sizeof(record.head), NULL);
	expect(&record, G_MAXUINT16, sizeof(record.head), NULL);
}

static void test_strings(void)
{
	const char *endless = "a string with no end";
	union record record;

	memset(&record, 'x', sizeof(record));
	record.head.time = 0;
	expect(&record, APPFP_RECORD_MACHINE, sizeof(record.machine), endless);
	expect(&record, APPFP_RECORD_FORK, sizeof(record.task), endless);
	record.words[4] = 0;
	expect(&record, APPFP_RECORD_IMAGE, sizeof(record.name), endless);
	expect(&record, APPFP_RECORD_IMAGE, sizeof(record.name) + 8, endless);
	expect(&record, APPFP_RECORD_IMAGE, sizeof(record.name) + 16, NULL);
}

static void test_slices(void)
{
	union record record = { .slice = { .thread = 1, .nr_counts = 1, .nr_calls = 1 } };
	size_t size = sizeof(record.slice) + 16;
	__u64 *entries = record.words + sizeof(record.slice) / 8;

	expect(&record, APPFP_RECORD_SLICE, size, NULL);
	expect(&record, APPFP_RECORD_SLICE, size + 64, NULL);
	expect(&record, APPFP_RECORD_SLICE, size - 8, "more counts than it has room for");
	entries[1] = APPFP_ENTRY(2 * APPFP_CALL_COMPAT, 1);
	expect(&record, APPFP_RECORD_SLICE, size, "an absurd value");
	entries[0] = APPFP_ENTRY(BROKEN + 1, 1);
	expect(&record, APPFP_RECORD_SLICE, size, "an event that is not defined");
	record.slice.cpu_ns = G_MAXINT64;
	expect(&record, APPFP_RECORD_SLICE, size, "an absurd value");
	record.head.time = G_MAXINT64;
	expect(&record, APPFP_RECORD_SLICE, size, "an absurd time");
}

static void test_longest_recording(void)
{
	const guint64 year = TRACE_SECOND * 365 * 24 * 3600;
	union record record = { .head.time = BUILD_START + 5 * year };

	expect(&record, APPFP_RECORD_ROUND, sizeof(record.head), NULL);
	record.head.time += year;
	expect(&record, APPFP_RECORD_ROUND, sizeof(record.head), "an absurd time");
}

static void test_facts(void)
{
	const char *too_short = "too few bytes for its type", *absurd = "an absurd value";
	size_t unix_size = sizeof(struct appfp_socket) + 2 * APPFP_UNIX_NAME_LEN;
	union record record = { .data = { .thread = 1, .size = 9, .length = 9 } };

	for (guint type = APPFP_RECORD_DISCOVERY; type <= APPFP_RECORD_MARK; type++)
		expect(&record, type, sizeof(record.head) + 8, too_short);
	expect(&record, APPFP_RECORD_DATA, sizeof(record.data) + 16, NULL);
	expect(&record, APPFP_RECORD_DATA, sizeof(record.data) + 8,
	       "more data than it has room for");
	record.call = (struct appfp_call){ .thread = 1, .number = CHECK_CALL_KEYS };
	expect(&record, APPFP_RECORD_CALL, sizeof(record.call), absurd);
	record.traffic = (struct appfp_traffic){ .process = 1, .object = 1, .read_bytes = -1 };
	expect(&record, APPFP_RECORD_TRAFFIC, sizeof(record.traffic), absurd);
	memset(record.words + 2, 'x', sizeof(record) - sizeof(record.head));
	expect(&record, APPFP_RECORD_OBJECT, 64, "a string with no end");
	expect(&record, APPFP_RECORD_MARK, 64, "a string with no end");
	expect(&record, APPFP_RECORD_SOCKET, sizeof(record.socket), NULL);
	record.socket.family = AF_UNIX;
	expect(&record, APPFP_RECORD_SOCKET, unix_size - 8, too_short);
	expect(&record, APPFP_RECORD_SOCKET, unix_size, "a string with no end");
	record.socket.thread = 0;
	expect(&record, APPFP_RECORD_DESCRIPTOR, unix_size, absurd);
}

int main(int argc, char **argv)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_MACHINE);
	static const struct decoder_ops ops;

	g_test_init(&argc, &argv, NULL);
	trace = build_decode(bytes, bytes->len, &ops, NULL);
	g_test_add_func("/check/too-short", test_too_short);
	g_test_add_func("/check/strings", test_strings);
	g_test_add_func("/check/slices", test_slices);
	g_test_add_func("/check/longest-recording", test_longest_recording);
	g_test_add_func("/check/facts", test_facts);
	return g_test_run();
}
