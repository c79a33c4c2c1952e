// SPDX-License-Identifier: GPL-2.0-only
/*
 * No uninitialised byte and no kernel pointer reaches the stream.
 *
 * Most kernels zero new stack frames, and Debian's zero the heap too, which would hide a leak. In
 * intel-kasan the module's stack frames start as 0xfe, and with this option the heap as 0x6b.
 * guests: arm64 intel
 * guest-options intel: -a slub_debug=P
 */

/* The records have no holes, so each byte is a field's, a string's or the tail's. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
#include <appfp/discovery.h>
#include <appfp/recorder.h>
#pragma GCC diagnostic pop

#include "input/trace/slice.h"
#include "support/sampled.h"
#include "input/trace/call.h"
#include "input/trace/change.h"
#include "support/stage.h"
#include "support/test.h"

#define LONG_NAME "a-name-that-is-long-enough-to-be-left-behind-in-a-buffer"
#define BIT(type) (1ULL << APPFP_RECORD_##type)

static void must_be_zero(const void *record, const void *from, const void *end)
{
	for (const guint8 *byte = from; byte < (const guint8 *)end; byte++)
		if (*byte)
			fail("a record of type %u has %#x at byte %td, where zero belongs",
			     ((const struct appfp_record *)record)->type, *byte,
			     byte - (const guint8 *)record);
}

#define AS(tag) ((const struct appfp_##tag *)record)
#define RESERVED(tag, field) must_be_zero(record, &AS(tag)->field, &AS(tag)->field + 1)
#define STRING(tag, field) \
	must_be_zero(record, strchr(AS(tag)->field, 0), AS(tag)->field + sizeof(AS(tag)->field))

static const void *check_details(const struct appfp_call *call)
{
	const void *end = (const struct appfp_whole_call *)call + 1;

	for (const struct appfp_call_detail *at = NULL; (at = call_next_detail(call, at));) {
		end = (const char *)at + APPFP_DETAIL_SIZE(at->length);
		must_be_zero(call, at->bytes + at->length, end);
	}
	return end;
}

/* Checks the fields that must be zero, and returns where the record's contents end. */
static const void *check_fields(const struct appfp_record *record)
{
	switch (record->type) {
	case APPFP_RECORD_MACHINE:
		STRING(machine, arch);
		STRING(machine, kernel);
		STRING(machine, cpu_name);
		return AS(machine) + 1;
	case APPFP_RECORD_EVENT:
		return strchr(AS(event_info)->name, 0);
	case APPFP_RECORD_CPU:
		STRING(cpu_info, pmu);
		STRING(cpu_info, model);
		return AS(cpu_info) + 1;
	case APPFP_RECORD_COUNTERS:
		return strchr(AS(counters_info)->comm, 0);
	case APPFP_RECORD_LOST:
		return &AS(lost)->reserved;
	case APPFP_RECORD_END:
		RESERVED(end, reserved);
		return AS(end) + 1;
	case APPFP_RECORD_IMAGE:
		return strchr(AS(name)->name, 0);
	case APPFP_RECORD_CGROUP:
		return strchr(strchr(AS(name)->name, 0) + 1, 0);
	case APPFP_RECORD_THREAD:
	case APPFP_RECORD_EXEC:
		RESERVED(task, clone_flags);
		return strchr(AS(task)->comm, 0);
	case APPFP_RECORD_FORK:
		return strchr(AS(task)->comm, 0);
	case APPFP_RECORD_RENAME:
		return strchr(AS(rename)->comm, 0);
	case APPFP_RECORD_EXIT:
		return &AS(exit)->reserved;
	case APPFP_RECORD_SLICE:
		if (AS(slice)->flags & APPFP_SLICE_CAUSES)
			return slice_waits(slice_causes(AS(slice))) +
			       slice_causes(AS(slice))->nr_waits;
		return AS(slice)->entries + AS(slice)->nr_counts + AS(slice)->nr_calls;
	case APPFP_RECORD_SAMPLE:
		if (!(AS(sample)->flags & APPFP_SAMPLE_LATENCY))
			RESERVED(sample, latency);
		return AS(sample)->flags & (APPFP_SAMPLE_IP | APPFP_SAMPLE_PLACE) ?
			       (const void *)(AS(sample) + 1) :
			       &AS(sample)->ip;
	case APPFP_RECORD_MAP:
		return strchr(AS(map)->path, 0);
	case APPFP_RECORD_WEIGHTS:
		RESERVED(weights, reserved);
		return AS(weights)->weights + AS(weights)->count;
	case APPFP_RECORD_DISCOVERY:
		return AS(discovery_info) + 1;
	case APPFP_RECORD_PAIRING:
		RESERVED(pairing, local.reserved);
		return AS(pairing)->remote.reserved;
	case APPFP_RECORD_OBJECT:
		return strchr(AS(object_info)->name, 0);
	case APPFP_RECORD_SOCKET:
		RESERVED(socket, reserved);
		RESERVED(socket, local.reserved);
		RESERVED(socket, remote.reserved);
		if (AS(socket)->family != AF_UNIX)
			return AS(socket) + 1;
		STRING(socket, names[0]);
		return strchr(AS(socket)->names[1], 0);
	case APPFP_RECORD_SIGNAL:
		return &AS(signal)->reserved;
	case APPFP_RECORD_SWITCH:
		return &AS(switch)->reserved;
	case APPFP_RECORD_DATA:
		return AS(data)->bytes + AS(data)->length;
	case APPFP_RECORD_MARK:
		RESERVED(mark_info, reserved);
		return strchr(AS(mark_info)->text, 0);
	case APPFP_RECORD_CHANGE:
		return strchr(change_second_path(AS(change)), 0);
	case APPFP_RECORD_OUTCOME:
		return &AS(outcome)->reserved;
	case APPFP_RECORD_CALL:
	case APPFP_RECORD_CALL_ENTRY:
		return check_details(AS(call));
	default:
		return (const char *)record + record->size;
	}
}

/* The stack's pattern, and the heap's for memory that is free or unused. */
static void check_poison(const struct appfp_record *record)
{
	for (const __u32 *word = (void *)record; (char *)word < (char *)record + record->size;
	     word++)
		if (*word == 0xfefefefe || *word == 0x6b6b6b6b || *word == 0x5a5a5a5a)
			fail("a record of type %u has %#x at byte %td", record->type, *word,
			     (char *)word - (char *)record);
}

/* The gap is for a 32-bit field of all ones above a small one. No kernel maps anything there. */
static bool is_kernel_address(__u64 word)
{
	return word >> 56 == 0xff && word >> 31 != 0x1fffffffe;
}

static void check_words(const struct appfp_record *record, __u64 *types, __u64 *with_address)
{
	const __u64 *end = (void *)record + record->size;

	must_be_zero(record, check_fields(record), end);
	if (record->type >= APPFP_RECORD_RECORDER)
		return;
	check_poison(record);
	*types |= 1ULL << record->type;
	for (const __u64 *word = (void *)record; word < end; word++)
		*with_address |= (__u64)is_kernel_address(*word) << record->type;
}

/*
 * Returns a bit for each type of record that the stream has, and for those with an address. Packing
 * would disguise both, so slices are looked at unpacked, which checks their padding too.
 */
static __u64 check_stream(const struct raw *raw, __u64 *with_address)
{
	__u64 types = 0;

	*with_address = 0;
	for_each_record(appfp_record, record, raw, RAW_ANY)
		if (record->type != APPFP_RECORD_PACKED_SLICE)
			check_words(record, &types, with_address);
	for_each_record(appfp_record, record, raw, APPFP_RECORD_SLICE)
		check_words(record, &types, with_address);
	return types;
}

/* Short names follow long ones, whose ends a buffer that is used again would still hold. */
static void run_errands(pid_t outsider)
{
	must_run("cp \"$(command -v spin)\" " LONG_NAME " && ./" LONG_NAME " 30");
	CHECK(run("errands %d", outsider).status == 3);
}

MODULE_TEST(default_stream_has_no_stray_byte_and_no_kernel_address)
{
	const __u64 usual = BIT(MACHINE) | BIT(RECORDING) | BIT(EVENT) | BIT(CPU) | BIT(CLOCK) |
			    BIT(ROUND) | BIT(END) | BIT(IMAGE) | BIT(CGROUP) | BIT(THREAD) |
			    BIT(FORK) | BIT(EXEC) | BIT(RENAME) | BIT(EXIT) | BIT(SLICE) |
			    BIT(MARK);
	__u64 types, with_address;
	struct live live;
	struct raw raw;

	stage_isolate();
	live = live_open(0);
	live_more(&live);
	run_errands(start("sleep 1000"));
	must_run("appfp mark " LONG_NAME " && appfp mark a");
	WAIT_UNTIL(raw_count(live_more(&live), APPFP_RECORD_ROUND));
	raw = live_stop(&live);
	types = check_stream(&raw, &with_address);
	EXPECT_EQ(usual, types & usual);
	EXPECT_EQ(has_model() ? BIT(SAMPLE) : 0, types & (has_model() ? BIT(SAMPLE) : 0));
	EXPECT_EQ(0, with_address);
}

static pid_t outsider;

static void run_errands_beside_the_outsider(void)
{
	run_errands(outsider);
}

/* A call's arguments can be anything. */
DISCOVERY_TEST(with_every_option_a_trace_has_no_kernel_address)
{
	const __u64 optional = BIT(SAMPLE) | BIT(MAP) | BIT(DISCOVERY) | BIT(OBJECT) |
			       BIT(DESCRIPTOR) | BIT(TRAFFIC) | BIT(SOCKET) | BIT(LOCK) |
			       BIT(MEMORY) | BIT(SIGNAL) | BIT(JOIN) | BIT(CALL) | BIT(SWITCH) |
			       BIT(DATA) | BIT(MARK) | BIT(CHANGE) | BIT(OUTCOME) | BIT(CALL_ENTRY);
	__u64 types, with_address, in_kernel = 0;
	struct raw raw;

	stage_isolate();
	allow_slow_samples();
	outsider = start("sleep 1000");
	raw = stage_record("--discover --syscalls --data 5 --sample cpu-clock --period 1000000",
			   NULL, run_errands_beside_the_outsider);
	types = check_stream(&raw, &with_address);
	EXPECT_EQ(optional, types & optional);
	EXPECT_EQ(0, with_address & ~(BIT(CALL) | BIT(CALL_ENTRY)));
	for_each_record(appfp_sample, sample, &raw, APPFP_RECORD_SAMPLE)
		in_kernel += (sample->flags & APPFP_SAMPLE_PLACE) && sample->ip;
	EXPECT_LT(0, in_kernel);
}

TEST_HARNESS_MAIN
