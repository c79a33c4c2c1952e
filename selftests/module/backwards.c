// SPDX-License-Identifier: GPL-2.0-only
/* A counter that goes backwards. Its driver takes it to have wrapped, and adds a huge count. */
/* guests: arm64 intel */
#include <sys/ioctl.h>

#include "pmumodel.h"
#include "support/chance.h"
#include "support/test.h"

#define REWINDS 8
/* The model is given this rate, and the arm64 guest has half of it. */
#define MOST_PER_NS 2
/* For what the model adds in one step, after the host has stalled it. */
#define SLACK 1e8

static void rewind_model(unsigned long by)
{
	int model = open("/dev/pmumodel", O_RDONLY | O_CLOEXEC);

	CHECK(!ioctl(model, PMUMODEL_REWIND, by));
	close(model);
}

static void rewind_arm64(unsigned long by)
{
	write_text("/sys/module/rewind/parameters/by", g_strdup_printf("%lu", by));
}

static void expect_gaps(struct __test_metadata *_metadata, const char *options,
			void (*rewind)(unsigned long by), unsigned long by)
{
	pid_t recorder;
	struct raw raw;
	int gaps = 0;

	pin_to_cpu(usable_cpu(0));
	recorder = recorder_start("%s -p %d", options, getpid());
	for (int i = 0; i < REWINDS; i++) {
		for (gint64 end = g_get_monotonic_time() + 30000; g_get_monotonic_time() < end;)
			;
		rewind(by);
	}
	raw = recorder_stop(recorder);
	for_each_record(appfp_slice, slice, &raw, APPFP_RECORD_SLICE) {
		gaps += !(slice->flags & APPFP_SLICE_PROVISIONAL) &&
			slice_count(slice, raw_reference(&raw)->index) < 0;
		for (int i = 0; i < slice->nr_counts; i++)
			EXPECT_GE(MOST_PER_NS * slice->cpu_ns + SLACK,
				  APPFP_ENTRY_VALUE(slice->entries[i]));
	}
	EXPECT_BETWEEN(gaps, 1, REWINDS);
	EXPECT_BETWEEN(get_number(rank_command("trace"), "reference_total"), SUM(&raw)->count,
		       1.05 * MOST_PER_NS * SUM(&raw)->cpu_ns);
}

PRELOAD_HELPER("rewind")

MODULE_TEST(wide_counter_that_is_set_back_gives_a_gap)
{
	REQUIRE_MODEL();
	model_default("c0=2000 3c=100 124=200 224=400 324=600 424=800");
	expect_gaps(_metadata, "-e cycles,r0124,r0224,r0324,r0424", rewind_model,
		    1UL << (34 + chance(10)));
}

/* The driver adds nearly 2^32, which a busy counter could reach in 10 ms. */
MODULE_TEST(narrow_counter_that_is_set_back_gives_a_gap)
{
	REQUIRE(insert_helper(""), "needs the arm64 guest");
	expect_gaps(_metadata, "-I 20 -e cycles,r3", rewind_arm64, 1UL << (25 + chance(3)));
}

/* The driver had set it to 2^31, and adds up to that much: all of it for r3, which never counts. */
MODULE_TEST(narrow_counter_that_is_cleared_gives_a_gap)
{
	REQUIRE(insert_helper(""), "needs the arm64 guest");
	expect_gaps(_metadata, "-e cycles,r3", rewind_arm64, G_MAXUINT32);
}

TEST_HARNESS_MAIN
