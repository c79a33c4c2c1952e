// SPDX-License-Identifier: GPL-2.0-only
/* The bytes here were written by hand from <appfp/packed.h> and <appfp/stacks.h>. */
#include "input/trace/unpack.h"

#include <string.h>

#include "input/trace/check.h"
#include "input/trace/slice.h"
#include "record/stacks/numbering.h"
#include "../support/builder.h"

#define START 1000000000
#define INTERVAL 5000000
#define UNPACK_BRIEF(flags, ...)                             \
	unpack_brief(flags, (const guint8[]){ __VA_ARGS__ }, \
		     sizeof((const guint8[]){ __VA_ARGS__ }))

enum {
	CYCLES,
	FAULTS,
	CLOCK,
	CALLS,
	SWITCHES,
	UNDEFINED
};

static struct unpack *unpack;
static const char *damage;

static const guint8 busy[] = {
	0x02,				    /* predicted */
	0xac, 0x02, 0x03, 0x09, 0xc8, 0x01, /* thread 300, image 298, cgroup 9, interval 200 */
	0x10, 0x27, 0x00,		    /* 10,000 ns into it */
	0x80, 0x96, 0x98, 0x01,		    /* for 10,000,000 ns */
	0x3f, 0x14,			    /* 20 user ticks and 3 of the kernel */
	0x32, 0x62,			    /* 2 events, 3 calls, 2 entries and 6 waits */
	0x00, 0x80, 0x89, 0x7a, 0x04, 0x05, /* 2,000,000 cycles and 5 switches */
	0x12, 0x00, 0x80, 0x0e,		    /* call 1 twice, and call 232 as often */
	0x3f, 0x40, 0x64,		    /* compat call 3 a hundred times */
	0x3f, 0x80, 0xe8, 0x07, 0x40, 0x80, /* a service time of 1,000 ns, the longest too */
	0x02, 0x64, 0x00, 0x00,		    /* 100 ns runnable */
	0xa1, 0x06, 0x04, 0x01,		    /* behind pid 100, process 302, image 301 */
	0xee, 0x02, 0x2d, 0x00, 0x01, 0x00, /* 256 ns asking the same party, in call 45 */
	0x03, 0xc8, 0x00, 0x00,		    /* in 3 waits of up to 200 ns */
	0x03, 0x05, 0x00, 0x00, 0x04, 0x09, /* 5 ns throttled by cgroup 9 */
	0x0f, 0x06, 0x00, 0x00,		    /* 6 ns on a pipe */
	0x3a, 0x02, 's',  'h',		    /* of the outsider sh, with pid 7 */
	0x05, 0x00, 0x00, 0x80, 0x01, 0x00, /* 8,388,608 ns for I/O, and nobody */
	0x02, 0x04, 0x00, 0x00, 0x02, 0xff, /* 4 ns runnable behind appfp */
};

static const __u64 busy_counts[] = { APPFP_ENTRY(CYCLES, 2000000), APPFP_ENTRY(SWITCHES, 5) };
static const __u64 busy_calls[] = { APPFP_ENTRY(1, 2), APPFP_ENTRY(232, 2),
				    APPFP_ENTRY(APPFP_CALL_COMPAT + 3, 100) };
static const __u64 busy_entries[] = { APPFP_ENTRY(APPFP_KEY_SERVICE_NS, 1000),
				      APPFP_ENTRY(APPFP_KEY_LONGEST_SERVICE_NS, 1000) };

#define WAIT(length, why, ...)                                                       \
	{                                                                            \
		.ns = (length), .longest_ns = (length), .count = 1, .reason = (why), \
		.call = APPFP_NO_CALL, __VA_ARGS__                                   \
	}

static const struct appfp_wait busy_waits[] = {
	WAIT(100, APPFP_WAIT_CPU, .party = { APPFP_PARTY_MEMBER, 100, .member = { 302, 301 } }),
	{ 256, 200, 3, .reason = APPFP_WAIT_CONNECTED, .flags = APPFP_WAIT_ASKING, .call = 45,
	  .party = { APPFP_PARTY_MEMBER, 100, .member = { 302, 301 } } },
	WAIT(5, APPFP_WAIT_QUOTA, .party = { APPFP_PARTY_CGROUP, .cgroup = 9 }),
	WAIT(6, APPFP_WAIT_PIPE, .party = { APPFP_PARTY_OUTSIDER, 7, .comm = "sh" }),
	WAIT(8388608, APPFP_WAIT_IO, .party.type = APPFP_PARTY_NONE),
	WAIT(4, APPFP_WAIT_CPU, .party = { APPFP_PARTY_OUTSIDER, .comm = "appfp" }),
};

static const struct appfp_slice busy_fields = {
	.head = { .cpu = 3, .time = 3ULL * START },
	.thread = 300,
	.image = 298,
	.cgroup = 9,
	.interval = 200,
	.start = 2000010000,
	.cpu_ns = 10000000,
	.wait_ns = 109,
	.user_ticks = 20,
	.kernel_ticks = 3,
};

/* The record is exactly as long as its fields, so that the sanitizer sees any read beyond them. */
static const struct appfp_slice *unpack_fields(const guint8 *fields, size_t size)
{
	g_autofree struct appfp_packed_slice *record = g_malloc(sizeof(*record) + size);

	record->head = busy_fields.head;
	record->head.size = sizeof(*record) + size;
	memcpy(record->fields, fields, size);
	return unpack_slice(unpack, &record->head, &damage);
}

/* Thread 1 with image 1 and no cgroup runs for 7 ns from the start, with no ticks. */
static const struct appfp_slice *unpack_brief(guint8 flags, const guint8 *rest, size_t size)
{
	const guint8 fixed[] = { flags, 1, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0 };
	guint8 fields[64];

	memcpy(mempcpy(fields, fixed, sizeof(fixed)), rest, size);
	return unpack_fields(fields, sizeof(fixed) + size);
}

static gint64 count_of(const struct appfp_slice *slice, guint event)
{
	for (guint i = 0; i < slice->nr_counts; i++)
		if (APPFP_ENTRY_KEY(slice->entries[i]) == event)
			return (gint64)APPFP_ENTRY_VALUE(slice->entries[i]);
	return -1;
}

static void test_unpacks_each_kind_of_field(void)
{
	const size_t head = sizeof(struct appfp_record);
	const size_t size = offsetof(struct appfp_slice, nr_counts) - head;
	const struct appfp_slice *slice = unpack_fields(busy, sizeof(busy));
	const gint64 counts[] = { 2000000, 0, 10000000, 104, 5, -1 };
	const struct appfp_slice_causes *causes = slice_causes(slice);

	g_assert_cmpuint(slice->head.type, ==, APPFP_RECORD_SLICE);
	g_assert_cmpuint(slice->head.cpu, ==, 3);
	g_assert_cmpuint(slice->head.size, ==, 88 + 8 * (5 + 3) + 8 + 8 * 2 + 48 * 6);
	g_assert_cmpuint(slice->flags, ==, APPFP_SLICE_CAUSES);
	g_assert_cmpmem((const char *)slice + head, size, (const char *)&busy_fields + head, size);
	for (guint i = 0; i < G_N_ELEMENTS(counts); i++)
		g_assert_cmpint(count_of(slice, i), ==, counts[i]);
	g_assert_cmpmem(slice->entries + slice->nr_counts, slice->nr_calls * sizeof(__u64),
			busy_calls, sizeof(busy_calls));
	g_assert_cmpmem(causes->entries, causes->nr_entries * sizeof(__u64), busy_entries,
			sizeof(busy_entries));
	g_assert_cmpmem(slice_waits(causes), causes->nr_waits * sizeof(struct appfp_wait),
			busy_waits, sizeof(busy_waits));
}

static void test_packs_each_kind_of_field(void)
{
	g_autofree struct appfp_slice *slice = g_malloc(sizeof(*slice) + sizeof(busy_counts));
	g_autofree struct appfp_packed_slice *record = g_malloc(APPFP_RECORD_MAX);
	guint8 padded[(sizeof(busy) + 7) / 8 * 8] = { 0 };

	*slice = busy_fields;
	slice->flags = APPFP_PACKED_PREDICTED;
	slice->nr_counts = G_N_ELEMENTS(busy_counts);
	slice->nr_calls = G_N_ELEMENTS(busy_calls);
	memcpy(slice->entries, busy_counts, sizeof(busy_counts));
	memset(record, 0xff, APPFP_RECORD_MAX);
	appfp_pack_slice(record, &(struct appfp_slice_parts){ slice, 2000000000, busy_calls,
							      busy_entries, busy_waits, 2, 6 });
	memcpy(padded, busy, sizeof(busy));
	g_assert_cmpuint(record->head.type, ==, APPFP_RECORD_PACKED_SLICE);
	g_assert_cmpmem(record->fields, record->head.size - sizeof(*record), padded,
			sizeof(padded));
}

/* Each length of each kind of field, and a start before the interval's. */
static void test_extreme_values_come_back(void)
{
	g_autofree struct appfp_packed_slice *record = g_malloc(APPFP_RECORD_MAX);

	for (guint i = 1; i < 2 * 64; i++) {
		guint64 value = (1ULL << i / 2) - !(i % 2);
		guint64 count = MIN(value, APPFP_ENTRY_VALUE_MAX);
		const __u64 calls[] = { APPFP_ENTRY(7, count), APPFP_ENTRY(8, 0) };
		struct appfp_slice slice = { busy_fields.head,
					     value,
					     -value,
					     ~value,
					     .cpu_ns = count / 4,
					     .wait_ns = count,
					     .start = 5,
					     .kernel_ticks = (guint32)value,
					     .nr_calls = 2 };
		const struct appfp_slice *back;

		appfp_pack_slice(record,
				 &(struct appfp_slice_parts){ &slice, START, .calls = calls });
		back = unpack_slice(unpack, &record->head, &damage);
		g_assert_cmpstr(damage, ==, NULL);
		slice.head = back->head;
		g_assert_cmpmem(back, sizeof(slice), &slice, sizeof(slice));
		g_assert_cmpmem(back->entries, sizeof(calls), calls, sizeof(calls));
	}
}

static void test_not_counted_is_not_zero(void)
{
	const struct appfp_slice *slice = UNPACK_BRIEF(0x01, 1, 0, FAULTS, 0);

	g_assert_cmpuint(slice->flags, ==, APPFP_SLICE_PROVISIONAL);
	g_assert_cmpuint(slice->nr_counts, ==, 1);
	g_assert_cmpint(count_of(slice, FAULTS), ==, 0);
	slice = UNPACK_BRIEF(0x02, 0, 0);
	g_assert_cmpint(count_of(slice, SWITCHES), ==, 0);
	g_assert_cmpint(count_of(slice, CYCLES), ==, -1);
}

static void expect_damage(const struct appfp_slice *slice, const char *phrase)
{
	g_assert_null(slice);
	g_assert_cmpstr(damage, ==, phrase);
}

static void test_damage(void)
{
	for (size_t size = 0; size < sizeof(busy); size++)
		expect_damage(unpack_fields(busy, size), CHECK_OVERFULL);
	expect_damage(UNPACK_BRIEF(0, 1, 0, UNDEFINED, 1), CHECK_UNDEFINED);
	/* A million waits. */
	expect_damage(UNPACK_BRIEF(0, 0, 0xf0, 0xc0, 0x84, 0x3d), CHECK_OVERFULL);
	/* A count of 2^49, a call with the key 0x800, a sum of no waits, and a name of 17 bytes. */
	expect_damage(UNPACK_BRIEF(0, 1, 0, FAULTS, 128, 128, 128, 128, 128, 128, 128, 1),
		      CHECK_ABSURD);
	expect_damage(UNPACK_BRIEF(0, 0x10, 0, 0x01, 0x80), CHECK_ABSURD);
	expect_damage(UNPACK_BRIEF(0, 0, 0x10, 0xc5, 1, 0, 0, 0, 1, 0, 0), CHECK_ABSURD);
	expect_damage(UNPACK_BRIEF(0, 0, 0x10, 0x05, 1, 0, 0, 2, 17, [28] = 0), CHECK_ABSURD);
}

static const guint8 two_runs[] = {
	0x05, 0x10, 0x27, 0x00, /* frame 5 at 10,000 ns, which is before the record's time */
	0x0e, 0x01, 0xd0, 0x0f, /* thread 7, image 6, for 1,000 ns */
	0x01,			/* in user mode */
	0x80, 0x01,		/* frame 128 */
	0x00, 0x00, 0x80, 0x01, /* 8,388,608 ns later */
	0x03, 0x00, 0x14, 0x03, /* thread 5, image 5, for 1,010 ns, in call 1 */
};

static void keep_run(const struct appfp_record *run, void *runs)
{
	g_array_append_vals(runs, run, 1);
}

static GArray *unpack_run_fields(const guint8 *fields, size_t size)
{
	g_autofree struct appfp_packed_runs *record = g_malloc(sizeof(*record) + size);
	GArray *runs = g_array_new(FALSE, FALSE, sizeof(struct appfp_stack_run));

	record->head = (struct appfp_record){ .size = sizeof(*record) + size, .time = 20000 };
	memcpy(record->fields, fields, size);
	damage = unpack_runs(&record->head, keep_run, runs);
	return runs;
}

static void test_unpacks_runs(void)
{
	const struct appfp_stack_run expected[] = {
		{ { APPFP_RECORD_STACK_RUN, 48, 0, 20000 },
		  7,
		  6,
		  1000,
		  5,
		  .key = APPFP_STACK_IN_USER },
		{ { APPFP_RECORD_STACK_RUN, 48, 0, 8398608 }, 5, 5, 1010, 128, .key = 1 },
	};
	const size_t first_size = 9;

	for (size_t size = 1; size <= sizeof(two_runs); size++) {
		g_autoptr(GArray) runs = unpack_run_fields(two_runs, size);
		size_t whole = (size >= first_size) + (size == sizeof(two_runs));

		g_assert_cmpmem(runs->data, runs->len * sizeof(*expected), expected,
				whole * sizeof(*expected));
		g_assert_cmpstr(damage, ==,
				size == first_size || whole == 2 ? NULL : CHECK_OVERFULL);
	}
	/* A key of 2^21. */
	g_array_unref(
		unpack_run_fields((const guint8[]){ 1, 0, 0, 0, 2, 0, 0, 128, 128, 128, 1 }, 11));
	g_assert_cmpstr(damage, ==, CHECK_ABSURD);
}

/* Their times go back and forth, and their values have every length. */
static void test_runs_that_fill_several_records_come_back(void)
{
	g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(struct appfp_stack_run));
	g_autoptr(GArray) back = g_array_new(FALSE, FALSE, sizeof(struct appfp_stack_run));
	g_autoptr(GByteArray) stream = build_trace(APPFP_SCOPE_MACHINE);
	struct inserter *inserter = inserter_new();
	struct numbering *numbering = numbering_new(inserter);
	const GByteArray *output;
	const struct appfp_record *record;

	for (guint i = 0; i < 10000; i++) {
		guint64 value = 0x9e3779b97f4a7c15 * i >> i % 64;
		struct appfp_stack_run run = { { APPFP_RECORD_STACK_RUN, sizeof(run), APPFP_NO_CPU,
						 BUILD_START + value / 4 },
					       value,
					       ~value,
					       -value,
					       (guint32)value ?: 1,
					       .key = (guint16)value };

		g_array_append_val(runs, run);
		numbering_add_run(numbering, &run);
	}
	numbering_publish(numbering);
	build_round(stream, 1);
	memcpy(inserter_room(inserter, stream->len), stream->data, stream->len);
	inserter_feed(inserter, stream->len);
	output = inserter_output(inserter);
	for (size_t at = sizeof(struct appfp_trace_header); at < output->len; at += record->size) {
		record = (const void *)(output->data + at);
		if (record->type == APPFP_RECORD_PACKED_RUNS)
			g_assert_null(unpack_runs(record, keep_run, back));
	}
	g_assert_cmpuint(output->len, >, 3 * APPFP_RECORD_MAX);
	g_assert_cmpmem(back->data, back->len * sizeof(struct appfp_stack_run), runs->data,
			runs->len * sizeof(struct appfp_stack_run));
	numbering_free(numbering);
	inserter_free(inserter);
}

static void define_event(struct trace *trace, struct appfp_event_info info)
{
	g_autofree struct appfp_event_info *record = g_malloc0(sizeof(info) + 8);

	*record = info;
	record->head.type = APPFP_RECORD_EVENT;
	trace_note(trace, &record->head);
}

int main(int argc, char **argv)
{
	const struct appfp_recording_info recording = {
		.head = { .type = APPFP_RECORD_RECORDING, .time = START },
		.interval_ns = INTERVAL,
	};
	struct trace *trace = trace_new();
	int status;

	trace_note(trace, &recording.head);
	for (guint i = CYCLES; i < UNDEFINED; i++)
		define_event(trace, (struct appfp_event_info){
					    .index = i,
					    .flags = (i == CYCLES ? 0 : APPFP_EVENT_PREDICTED) |
						     (i == CLOCK ? APPFP_EVENT_CLOCK : 0),
					    .type = i == CALLS ? APPFP_TYPE_OWN : 0,
					    .config = { APPFP_OWN_SYSCALLS },
				    });
	unpack = unpack_new(trace);
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/unpack/unpacks-each-kind-of-field", test_unpacks_each_kind_of_field);
	g_test_add_func("/unpack/packs-each-kind-of-field", test_packs_each_kind_of_field);
	g_test_add_func("/unpack/extreme-values-come-back", test_extreme_values_come_back);
	g_test_add_func("/unpack/not-counted-is-not-zero", test_not_counted_is_not_zero);
	g_test_add_func("/unpack/damage", test_damage);
	g_test_add_func("/unpack/unpacks-runs", test_unpacks_runs);
	g_test_add_func("/unpack/runs-that-fill-several-records-come-back",
			test_runs_that_fill_several_records_come_back);
	status = g_test_run();
	unpack_free(unpack);
	trace_free(trace);
	return status;
}
