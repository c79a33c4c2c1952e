// SPDX-License-Identifier: GPL-2.0-only
/* What the stream holds, in what order, and what it never holds. */
/* guests: 6.1 arm64 intel */
#include <sys/utsname.h>

#include "support/test.h"

MODULE_TEST(opens_by_describing_the_machine_and_the_events)
{
	struct live live = live_open(0);
	const struct appfp_recording_info *recording;
	const struct appfp_machine *machine;
	unsigned int events = 0, references = 0;
	const struct appfp_event_info *event;
	struct utsname names;
	struct raw raw;

	must_ask(request_for(APPFP_CMD_START, live.fd));
	raw = live_stop(&live);
	CHECK(!uname(&names));
	machine = raw_next(&raw, RAW_ANY, NULL);
	ASSERT_EQ(APPFP_RECORD_MACHINE, machine->head.type);
	EXPECT_STREQ(names.machine, machine->arch);
	EXPECT_STREQ(names.release, machine->kernel);
	EXPECT_EQ(sysconf(_SC_NPROCESSORS_ONLN), machine->cpus);
	EXPECT_EQ(has_pmu(), !!(machine->flags & APPFP_MACHINE_PMU));

	recording = raw_next(&raw, RAW_ANY, machine);
	ASSERT_EQ(APPFP_RECORD_RECORDING, recording->head.type);
	EXPECT_EQ(5000000, recording->interval_ns);
	EXPECT_EQ(APPFP_SCOPE_MACHINE, recording->scope);

	for (event = raw_next(&raw, RAW_ANY, recording); event->head.type == APPFP_RECORD_EVENT;
	     event = raw_next(&raw, RAW_ANY, event)) {
		EXPECT_EQ(events++, event->index);
		references += event->role == APPFP_ROLE_REFERENCE && !event->error;
	}
	EXPECT_EQ(raw_count(&raw, APPFP_RECORD_EVENT), events);
	EXPECT_EQ(1, references);
	EXPECT_STREQ(has_pmu() ? "instructions" : "user-share", raw_reference(&raw)->name);
	EXPECT_EQ(0, raw_event(&raw, has_pmu() ? "page-faults" : "syscalls")->error);
}

static bool has_event(const struct raw *raw, __u32 type, __u64 config)
{
	for_each_record(appfp_event_info, event, raw, APPFP_RECORD_EVENT)
		if (event->type == type && event->config[0] == config && !event->error)
			return true;
	return false;
}

static void expect_as_perf(struct __test_metadata *_metadata, const struct raw *raw, __u32 type,
			   __u64 config)
{
	int fd = perf_open_pinned(type, config, usable_cpu(0));

	close(fd);
	EXPECT_EQ(fd >= 0, has_event(raw, type, config))
	TH_LOG("type %u, config %#llx", type, config);
}

MODULE_TEST(default_events_are_the_generic_ones_that_perf_can_open)
{
	struct live live = live_open(0);
	struct raw raw;

	live_more(&live);
	raw = live_stop(&live);
	for (int config = 0; config <= PERF_COUNT_SW_EMULATION_FAULTS; config++)
		if (config != PERF_COUNT_SW_CPU_CLOCK && config != PERF_COUNT_SW_TASK_CLOCK)
			expect_as_perf(_metadata, &raw, PERF_TYPE_SOFTWARE, config);
	for (int config = 0; config < PERF_COUNT_HW_MAX; config++)
		expect_as_perf(_metadata, &raw, PERF_TYPE_HARDWARE, config);
	for (int cache = 0; cache < PERF_COUNT_HW_CACHE_MAX; cache++)
		for (int op = 0; op < PERF_COUNT_HW_CACHE_OP_MAX; op++)
			for (int result = 0; result < PERF_COUNT_HW_CACHE_RESULT_MAX; result++)
				expect_as_perf(_metadata, &raw, PERF_TYPE_HW_CACHE,
					       cache | op << 8 | result << 16);
}

MODULE_TEST(nothing_after_a_round_is_older_than_it)
{
	pid_t recorder = recorder_start("-a");
	size_t rounds = 0, late = 0;
	__u64 promised = 0;
	struct raw raw;
	double *gaps_ms;

	must_run("brood 100 & spin 500 & brood 100; wait");
	raw = recorder_stop(recorder);
	gaps_ms = g_new(double, raw_count(&raw, APPFP_RECORD_ROUND));
	for_each_record(appfp_record, record, &raw, RAW_ANY) {
		if (record->type < APPFP_RECORD_RECORDER && record->time < promised && !late++)
			TH_LOG("type %u is %llu ns late", record->type, promised - record->time);
		if (record->type == APPFP_RECORD_ROUND) {
			gaps_ms[rounds++] = (record->time - promised) / 1e6;
			promised = record->time;
		}
	}
	EXPECT_EQ(0, late);
	EXPECT_LE(200, raw_count(&raw, APPFP_RECORD_EXIT));
	ASSERT_LT(1, rounds);
	EXPECT_BETWEEN(median(gaps_ms + 1, rounds - 1), 0, 100);
}

MODULE_TEST(clock_record_ties_the_trace_to_real_time)
{
	gint64 real = g_get_real_time(), monotonic = g_get_monotonic_time();
	struct live live = live_open(0);
	const struct appfp_clock *clock;
	struct raw raw;

	live_more(&live);
	raw = live_stop(&live);
	clock = raw_next(&raw, APPFP_RECORD_CLOCK, NULL);
	ASSERT_NE(NULL, clock);
	EXPECT_BETWEEN(clock->realtime_ns / 1000, real, g_get_real_time());
	EXPECT_BETWEEN(clock->monotonic_ns / 1000, monotonic, g_get_monotonic_time());
}

MODULE_TEST(reader_and_module_are_left_out_but_not_the_readers_children)
{
	struct live live = live_open(0);
	GHashTable *threads = g_hash_table_new(g_int64_hash, g_int64_equal);
	struct raw raw;

	live_more(&live);
	must_run("spin 50");
	raw = live_stop(&live);
	EXPECT_LT(0, SUM(&raw, .program = "spin")->cpu_ns);
	for_each_record(appfp_task, task, &raw, RAW_ANY) {
		if (task->head.type < APPFP_RECORD_THREAD || task->head.type > APPFP_RECORD_EXEC)
			continue;
		EXPECT_NE(getpid(), (pid_t)task->pid);
		EXPECT_FALSE(g_str_has_prefix(task->comm, "appfp/"));
		g_hash_table_add(threads, (void *)&task->thread);
	}
	for_each_record(appfp_slice, slice, &raw, APPFP_RECORD_SLICE)
		ASSERT_TRUE(g_hash_table_contains(threads, &slice->thread));
}

MODULE_TEST(default_stream_has_no_directory_argument_or_address)
{
	struct live live = live_open(0);
	struct raw raw;
	pid_t earlier;

	must_run("mkdir secret-dir && cp \"$(command -v spin)\" secret-dir/earlier");
	must_run("cp secret-dir/earlier secret-dir/later");
	earlier = start("secret-dir/earlier 0 secret-argument");
	wait_for_exec(earlier, "earlier");
	live_more(&live);
	must_run("KEY=secret-value \"$PWD/secret-dir/later\" 10 secret-argument >secret-file");
	raw = live_stop(&live);
	EXPECT_TRUE(SUM(&raw, .program = "earlier")->slices);
	EXPECT_TRUE(SUM(&raw, .program = "later")->slices);
	EXPECT_EQ(NULL, memmem(raw.bytes, raw.size, "secret-", strlen("secret-")));
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_MAP));
	for_each_record(appfp_sample, sample, &raw, APPFP_RECORD_SAMPLE)
		ASSERT_EQ(0, sample->ip | sample->address);
}

TEST_HARNESS_MAIN
