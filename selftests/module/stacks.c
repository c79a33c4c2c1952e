// SPDX-License-Identifier: GPL-2.0-only
/* The stacks in a trace are those of the program, with its own times, and hold nothing else. */
/* guests: 6.12 arm64 intel */
/* guest-options intel: -i -c 2 */
#include <sys/stat.h>
#include <appfp/captures.h>

#include "input/trace/slice.h"
#include "support/test.h"

#define RECORD "appfp record --stacks -o trace "
#define FROM_ENTRY "^nested;_start;.*;main;"

/* The microseconds of the folded stacks that match a regular expression. */
static double folded_us(const char *folded, const char *pattern)
{
	double us = 0;

	for (char **line = g_strsplit(folded, "\n", 0); *line; line++)
		if (g_regex_match_simple(pattern, *line, 0, 0))
			us += g_ascii_strtod(strrchr(*line, ' '), NULL);
	return us;
}

/* The share of the time on a CPU whose stacks are marked as cut short. */
static double cut_share(const struct raw *raw)
{
	bool *cut = g_new0(bool, raw->size);
	double cut_ns = 0, ns = 0;
	__u32 marker = 0;

	for_each_record(appfp_code, code, raw, APPFP_RECORD_CODE)
		marker = code->kind == APPFP_CODE_CUT ? code->id : marker;
	for_each_record(appfp_frames, frames, raw, APPFP_RECORD_FRAMES)
		for (__u32 i = 0; i < frames->count; i++)
			cut[frames->first + i] = cut[frames->frames[i].caller] ||
						 frames->frames[i].code == marker;
	for_each_record(appfp_stack_run, run, raw, APPFP_RECORD_STACK_RUN) {
		ns += run->ns;
		cut_ns += cut[run->frame] ? run->ns : 0;
	}
	return cut_ns / ns;
}

static void expect_no_secret(struct __test_metadata *_metadata, const struct raw *raw)
{
	EXPECT_EQ(NULL, memmem(raw->bytes, raw->size, "s3cr3t!!", 8));
	EXPECT_EQ(0, raw_count(raw, APPFP_RECORD_CAPTURE));
	EXPECT_EQ(0, raw_count(raw, APPFP_RECORD_CAPTURED_WAIT));
	for_each_record(appfp_frames, frames, raw, APPFP_RECORD_FRAMES)
		for (__u32 i = 0; i < frames->count; i++)
			ASSERT_EQ(0, frames->frames[i].offset >> 48);
}

static bool has_file(const struct raw *raw, const char *name)
{
	return memmem(raw->bytes, raw->size, name, strlen(name) + 1);
}

MODULE_TEST(stacks_are_whole_and_have_the_programs_times)
{
	char *out = must_run(RECORD "-- nested places 200");
	char *folded = must_run("appfp-read trace --stacks");
	struct raw raw = raw_load("trace");

	EXPECT_NEAR(folded_us(folded, FROM_ENTRY "outer;inner;compute[^[]*$"), 2e5, 0.25);
	EXPECT_NEAR(folded_us(folded, ";in_thread;compute[^[]*$"), 2e5, 0.25);
	EXPECT_NEAR(folded_us(folded, ";handler;compute[^[]*$"), 2e5, 0.25);
	EXPECT_BETWEEN(folded_us(folded, FROM_ENTRY "outer;inner;nap;.*do_nanosleep.*\\[sleep]"),
		       1.9e5, number_after(out, "napped "));
	EXPECT_BETWEEN(cut_share(&raw), 0, 0.02);
	expect_no_secret(_metadata, &raw);
}

MODULE_TEST(stack_that_is_too_deep_is_marked_and_one_with_a_hole_is_whole)
{
	struct raw raw;

	must_run(RECORD "-- nested deep 150");
	raw = raw_load("trace");
	EXPECT_BETWEEN(cut_share(&raw), 0.3, 0.8); /* the deep half has the page faults too */
	EXPECT_NEAR(folded_us(must_run("appfp-read trace --stacks"),
			      FROM_ENTRY "below_hole;compute[^[]*$"),
		    1.5e5, 0.25);
}

MODULE_TEST(thread_that_never_wakes_has_its_stack)
{
	pid_t pid = start("nested stuck 0 >stuck");
	struct raw raw;

	WAIT_UNTIL(file_size("stuck"));
	must_run(RECORD "-p %d --duration 0.3", pid);
	raw = raw_load("trace");
	EXPECT_BETWEEN(folded_us(must_run("appfp-read trace --stacks"),
				 FROM_ENTRY "outer;inner;block;.*\\[lock]"),
		       2.5e5, 60e6);
	expect_no_secret(_metadata, &raw);
}

/* Slices count every wait, so they have the true total. */
static double counted_wait_ns(const struct raw *raw)
{
	double ns = 0;

	for_each_record(appfp_slice, slice, raw, APPFP_RECORD_SLICE)
		if (slice->flags == APPFP_SLICE_CAUSES)
			for (int i = 0; i < slice_causes(slice)->nr_waits; i++)
				ns += slice_waits(slice_causes(slice))[i].ns;
	return ns;
}

MODULE_TEST(brief_waits_are_sampled_and_still_add_up)
{
	char *out = must_run(RECORD "-- taskset 1 nested pingpong 1000");
	double ns = 0, lasted_us = number_after(out, " in ");
	struct raw raw = raw_load("trace");

	for_each_record(appfp_stack_wait, wait, &raw, APPFP_RECORD_STACK_WAIT)
		ns += wait->wait.ns;
	EXPECT_NEAR(ns, counted_wait_ns(&raw), 0.2);
	EXPECT_BETWEEN(raw_count(&raw, APPFP_RECORD_STACK_WAIT), 100, 4e-3 * lasted_us);
}

/* Nothing reads the stream for a while, and these stacks are as large as they can be. */
MODULE_TEST(recorder_that_is_behind_lowers_the_rate_and_says_so)
{
	struct outcome outcome = run(RECORD "-- sh -c 'kill -STOP $PPID; nested deep 200\n"
					    "kill -CONT $PPID; nested deep 50'");
	struct raw raw = raw_load("trace");
	double ns = 0;

	EXPECT_CONTAINS(outcome.err, "at a lower rate");
	EXPECT_CONTAINS(outcome.err, "nothing lost");
	for_each_record(appfp_stack_run, run, &raw, APPFP_RECORD_STACK_RUN)
		ns += run->ns;
	EXPECT_NEAR(ns, SUM(&raw)->cpu_ns, 0.15);
}

MODULE_TEST(default_has_the_innermost_frames_only)
{
	struct raw raw;

	must_run("appfp record -o trace -- nested places 200");
	raw = raw_load("trace");
	/* With lockdep, over half of the function's time can be the kernel's. */
	EXPECT_BETWEEN(folded_us(must_run("appfp-read trace --stacks"), "^nested;compute "),
		       has_model() ? 0.5e5 : 4.5e5, 7.5e5);
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_STACK_WAIT));
	expect_no_secret(_metadata, &raw);
	EXPECT_TRUE(has_file(&raw, "/nested"));

	must_run("appfp record -o trace --no-functions -- nested places 20");
	raw = raw_load("trace");
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_STACK_RUN));
	EXPECT_FALSE(has_file(&raw, "/nested"));
}

MODULE_TEST(owner_gets_no_stack_of_a_set_id_program)
{
	const char *both = "./own places 30; ./setid places 30";

	must_run("cp \"$(command -v nested)\" own && cp own setid");
	CHECK(!chmod(".", 0777) && !chmod("own", 0755) && !chmod("setid", 04755));
	for (const char **option = (const char *[]){ "", "--stacks", NULL }; *option; option++) {
		struct raw raw;

		must_run("appfp record -o trace %s --user nobody -- sh -c '%s'", *option, both);
		raw = raw_load("trace");
		EXPECT_TRUE(has_file(&raw, "/own"));
		for_each_record(appfp_code, code, &raw, APPFP_RECORD_CODE)
			EXPECT_EQ(NULL, strstr(code->name, "/setid"));
		for_each_record(appfp_stack_run, run, &raw, APPFP_RECORD_STACK_RUN)
			ASSERT_NE(raw_exec(&raw, "setid")->image, run->image);
		EXPECT_LT(0, raw_lost(&raw, APPFP_LOSS_WITHHELD));
	}
}

TEST_HARNESS_MAIN
