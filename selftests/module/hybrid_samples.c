// SPDX-License-Identifier: GPL-2.0-only
/* A command's samples on a CPU with two types of core. */
/* guests: alderlake */
/* guest-options alderlake: -i -c 2 */
#include "support/sampled.h"
#include "support/test.h"

#define ON_EACH_CORE "taskset 1 drive phases script >cpu0; taskset 2 drive phases script >cpu1"
#define PERIOD 500000

static struct raw record_on_each_core(struct __test_metadata *_metadata, const char *event)
{
	REQUIRE(has_model() && !access("/sys/devices/cpu_atom", F_OK),
		"needs the model of Alder Lake");
	allow_slow_samples();
	model_default("");
	write_text("script", "50 c0=1000 3c=1000 c4=1000\n");
	must_run("appfp record -o trace --sample %s --period %d -- sh -c '%s'", event, PERIOD,
		 ON_EACH_CORE);
	return raw_load("trace");
}

static size_t samples_on(const struct raw *raw, unsigned int cpu)
{
	size_t count = 0;

	for_each_record(appfp_sample, sample, raw, APPFP_RECORD_SAMPLE)
		count += sample->head.cpu == cpu;
	return count;
}

/* All three events have one rate. A task's last period is never completed. */
static void expect_samples_on(struct __test_metadata *_metadata, const struct raw *raw, int cpu)
{
	double truth = number_after(read_text(g_strdup_printf("cpu%d", cpu)), "total r00c4") /
		       PERIOD;

	EXPECT_BETWEEN(samples_on(raw, cpu), MAX(0.97 * truth - 1, 10), truth + 1);
}

MODULE_TEST(generic_and_raw_events_are_sampled_on_both)
{
	static const char *const events[] = { "cycles:p", "branches", "r00c4:pp" };

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		struct raw raw = record_on_each_core(_metadata, events[i]);

		expect_samples_on(_metadata, &raw, 0);
		expect_samples_on(_metadata, &raw, 1);
		EXPECT_EQ(0, raw_lost(&raw, APPFP_LOSS_UNSAMPLED_NS));
	}
}

MODULE_TEST(time_on_the_core_that_lacks_the_event_is_counted_as_lost)
{
	struct raw raw = record_on_each_core(_metadata, "cpu_atom/event=0xc4/");

	EXPECT_EQ(0, samples_on(&raw, 0));
	expect_samples_on(_metadata, &raw, 1);
	EXPECT_LE(20000000, raw_lost(&raw, APPFP_LOSS_UNSAMPLED_NS));
}

TEST_HARNESS_MAIN
