// SPDX-License-Identifier: GPL-2.0-only
/* Precise samples through AMD's driver, which passes them on to IBS. */
/* guests: zen4 */
/* guest-options zen4: -i -c 2 */
#include "support/sampled.h"
#include "support/test.h"

#define USER_IP 0x401000
#define IN_EACH_MODE "sh -c 'drive phases user >user.truth; drive phases kernel >kernel.truth'"

static void prepare(struct __test_metadata *_metadata)
{
	REQUIRE(has_model() && !access("/sys/devices/ibs_op", F_OK), "needs the model of Zen 4");
	allow_slow_samples();
	model_default("");
	write_text("user", "60 c0=1000 76=2000@401000\n");
	write_text("kernel", "40 c0=1000 76=2000@ffffffff81000000\n");
}

static double true_cycles(const char *path)
{
	return number_after(read_text(path), "total r0076");
}

static void expect_samples(struct __test_metadata *_metadata, const char *event, bool in_user,
			   bool in_kernel)
{
	double period, user_truth, kernel_truth;
	size_t kernel = 0;
	struct raw raw;

	must_run("appfp record -o trace --sample %s -- " IN_EACH_MODE, event);
	raw = raw_load("trace");
	period = raw_event(&raw, event)->period;
	user_truth = true_cycles("user.truth") / period;
	kernel_truth = true_cycles("kernel.truth") / period;
	for_each_record(appfp_sample, sample, &raw, APPFP_RECORD_SAMPLE) {
		ASSERT_TRUE(sample->flags & APPFP_SAMPLE_EXACT);
		ASSERT_EQ(raw_event(&raw, event)->period, sample->period);
		kernel += !!(sample->flags & APPFP_SAMPLE_KERNEL);
	}
	EXPECT_BETWEEN(raw_samples_at(&raw, USER_IP), in_user * (user_truth - 2),
		       in_user * (user_truth + 2));
	EXPECT_BETWEEN(kernel, in_kernel * (kernel_truth - 2), in_kernel * (kernel_truth + 2));
	EXPECT_EQ(0, raw_lost(&raw, APPFP_LOSS_UNSAMPLED_NS));
}

MODULE_TEST(default_period_works_in_each_mode)
{
	prepare(_metadata);
	expect_samples(_metadata, "cycles:p", true, true);
	expect_samples(_metadata, "cycles:up", true, false);
	expect_samples(_metadata, "cycles:kpp", false, true);
	EXPECT_CONTAINS(must_run("appfp-read trace"), "software times");
}

/* So it is before Linux 6.2. */
MODULE_TEST(command_is_sampled_where_ibs_cannot_follow_a_task)
{
	struct raw raw;

	prepare(_metadata);
	set_knob("/sys/module/pmumodel/parameters/ibs_follows_tasks", "0");
	write_text("stranger", "60000 76=2000@402000\n");
	wait_for_exec(start("drive phases stranger"), "drive");
	must_run("appfp record -o trace --sample cycles:up,cpu-clock -- drive phases user");
	raw = raw_load("trace");
	EXPECT_EQ(0, raw_samples_at(&raw, 0x402000));
	EXPECT_LT(5, raw_samples_at(&raw, USER_IP));
}

MODULE_TEST(ibs_takes_no_counter_from_the_rotation)
{
	struct raw plain, sampled;

	prepare(_metadata);
	must_run("appfp record -o plain -- true");
	must_run("appfp record -o sampled --sample cycles:p -- true");
	plain = raw_load("plain");
	sampled = raw_load("sampled");
	EXPECT_EQ(raw_most_room(&plain), raw_most_room(&sampled));
}

TEST_HARNESS_MAIN
