// SPDX-License-Identifier: GPL-2.0-only
/* The recorder stores the names that no file has: of the kernel, the vDSO and generated code. */
/* guests: 6.12 arm64 */
#include "record/control/control.h"
#include "support/sampled.h"
#include "support/test.h"

#define RECORD "appfp record -o trace -e faults --sample "

static void expect_as_in_kallsyms(struct __test_metadata *_metadata, const char *pattern)
{
	char *line = g_strchomp(must_run("grep -m1 ' [tT] %s' /proc/kallsyms", pattern));
	struct control *control = control_open(NULL);
	struct control_function function;

	CHECK(control && control_look_up(control, strtoull(line, NULL, 16) + 4, &function, NULL));
	EXPECT_STREQ(g_strdelimit(strchr(line, ' ') + 3, "\t", ' '), function.name ?: "");
	EXPECT_EQ(4, function.offset);
	EXPECT_LT(4, function.size);
	CHECK(control_look_up(control, 4096, &function, NULL));
	EXPECT_EQ(NULL, function.name);
}

MODULE_TEST(functions_of_the_kernel_and_of_a_module_are_looked_up)
{
	expect_as_in_kallsyms(_metadata, "vfs_read$");
	expect_as_in_kallsyms(_metadata, "appfp_recording_start.\\[");
}

/* Where kptr_restrict is 2, not even root can read the addresses in /proc/kallsyms. */
MODULE_TEST(kernel_sample_has_its_function_and_no_address)
{
	json_t *sample;

	set_knob("/proc/sys/kernel/kptr_restrict", "2");
	must_run(RECORD "signal:signal_generate -- sh -c 'kill -CONT $$'");
	sample = json_array_get(
		json_object_get(json_loads(must_run("appfp-read trace --samples --json"), 0, NULL),
				"samples"),
		0);
	EXPECT_STREQ("__send_signal_locked", get_string(sample, "function"));
	EXPECT_STREQ("[kernel]", get_string(sample, "file"));
	EXPECT_TRUE(json_is_null(json_object_get(sample, "ip")));
}

MODULE_TEST(vdso_is_named)
{
	allow_slow_samples();
	must_run(RECORD "cpu-clock -- hotspot 100 clock");
#ifdef __aarch64__
	EXPECT_BETWEEN(share_of(read_top(""), "[vdso]", "__kernel_clock_gettime"), 0.95, 1);
#else
	EXPECT_BETWEEN(share_of(read_top(""), "[vdso]", "__vdso_clock_gettime"), 0.95, 1);
#endif
}

/* The process has its own pids and its own /tmp, which are gone when the map is read. */
MODULE_TEST(generated_code_is_named_after_its_container_has_ended)
{
	allow_slow_samples();
	must_run(
		RECORD
		"cpu-clock -- unshare -fmp sh -c 'cd /; mount -t tmpfs none /tmp && exec hotspot 600 jit'");
	EXPECT_BETWEEN(share_of(read_top(""), "[anonymous]", "copy of hot"), 1, 1);
}

MODULE_TEST(call_is_sampled_by_the_name_that_the_ranking_gives_it)
{
	struct samples samples;

	must_run("appfp record -o trace -e syscalls --sample syscalls:write -- %s",
		 "dd if=/dev/zero of=/dev/null count=25 status=none");
	samples = read_samples();
	ASSERT_EQ(25, samples.count);
	EXPECT_STREQ("syscalls:write", samples.at[0].event);
	EXPECT_CONTAINS(run("appfp record -o other -e syscalls:write -- true").err,
			"only with --sample");
}

TEST_HARNESS_MAIN
