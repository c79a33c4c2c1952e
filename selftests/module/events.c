// SPDX-License-Identifier: GPL-2.0-only
/* appfp events, and the lists that -e makes from the catalogue. */
/* guests: 6.12 arm64 intel */
#include "support/kprobe.h"
#include "support/test.h"

#define GENERIC_NOTE "Only generic events"

static bool rotates(const struct appfp_event_info *event)
{
	return event->role == APPFP_ROLE_COUNTED && (event->flags & APPFP_EVENT_HARDWARE);
}

/* How many rotating events have no count yet, or with `above` 0, none that is not zero. */
static unsigned int still_waiting(const char *path, gint64 above)
{
	struct raw raw = raw_load(path);
	bool seen[APPFP_MAX_EVENTS] = { false };
	unsigned int waiting = !raw_count(&raw, APPFP_RECORD_SLICE);

	for_each_record(appfp_slice, slice, &raw, APPFP_RECORD_SLICE)
		for (int i = 0; i < slice->nr_counts; i++)
			seen[APPFP_ENTRY_KEY(slice->entries[i])] |=
				(gint64)APPFP_ENTRY_VALUE(slice->entries[i]) > above;
	for_each_record(appfp_event_info, event, &raw, APPFP_RECORD_EVENT)
		waiting += rotates(event) && !seen[event->index];
	raw_free(&raw);
	return waiting;
}

static struct raw record_until_all_are_above(const char *events, gint64 above)
{
	pid_t spinner = start("spin"), recorder;
	struct raw raw;

	move_to_cpu(spinner, usable_cpu(0));
	recorder = recorder_start("-e '%s' -I 2 -p %d", events, spinner);
	WAIT_UNTIL(!still_waiting("trace", above));
	raw = recorder_stop(recorder);
	finish_with(spinner, SIGKILL);
	return raw;
}

MODULE_TEST(all_counts_each_event_of_the_cpu)
{
	struct raw raw;

	REQUIRE_PMU();
	raw = record_until_all_are_above("all", -1);
	for_each_record(appfp_event_info, event, &raw, APPFP_RECORD_EVENT)
		EXPECT_EQ(0, event->error);
	EXPECT_STREQ("instructions", raw_reference(&raw)->name);
	EXPECT_EQ(NULL, strstr(must_run("appfp-read trace --rank"), GENERIC_NOTE));
	if (!has_model())
		return;
	EXPECT_LT(400, raw_count(&raw, APPFP_RECORD_EVENT));
	EXPECT_EQ(0x2c4, raw_event(&raw, "BR_INST_RETIRED:NEAR_CALL")->config[0]);
}

/*
 * Skylake has one register for the front end's events and two for offcore responses, and counts
 * event 0x1c0 on counter 1 alone. The driver makes 0x1b7 into 0x1bb to use the second register.
 */
MODULE_TEST(events_that_compete_for_a_register_all_get_counts)
{
	struct raw raw;

	REQUIRE_MODEL();
	model_default("c0=1000 1c6=5 1b7=5 1bb=5 1c0=5");
	raw = record_until_all_are_above(
		"frontend_retired.*,offcore_response_0.dmnd_rfo.*,r1c0,cpu/r1c0,cmask=1/,cpu/r1c0,cmask=2/",
		0);
	EXPECT_LT(25, raw_count(&raw, APPFP_RECORD_EVENT));
}

MODULE_TEST(listing_has_the_driver_set_up_its_buffers_once)
{
	REQUIRE_MODEL();
	REQUIRE(kprobe_count("reserve_ds_buffers"), "needs kprobe events");
	EXPECT_LT(20, count_lines(must_run("appfp events 'l2_*'")));
	/* One more is for the question whether there is a PMU. */
	EXPECT_BETWEEN(kprobe_calls(), 1, 2);
}

MODULE_TEST(with_no_pmu_all_is_software_events_and_tracepoints)
{
	json_t *listed;
	struct raw raw;

	REQUIRE(!has_pmu(), "needs a machine with no PMU");
	listed = json_loads(must_run("LIBPFM_FORCE_PMU=skl appfp events --json"), 0, NULL);
	EXPECT_CONTAINS(get_string(listed, "note"), "no PMU");
	EXPECT_EQ(-1, place_of(listed, "events", "BR_INST_RETIRED:NEAR_CALL"));
	EXPECT_EQ(-1, place_of(listed, "events", "cycles"));
	must_run("appfp record -o trace -e all -- sh -c 'spin 1; spin 1; true'");
	raw = raw_load("trace");
	EXPECT_EQ(2, SUM(&raw, .event = "sched:sched_process_fork")->count);
	EXPECT_LT(0, SUM(&raw, .event = "syscalls")->count);
	EXPECT_EQ(NULL, strstr(must_run("appfp-read trace --rank"), GENERIC_NOTE));
}

MODULE_TEST(config_keeps_all_and_shows_it_briefly)
{
	pid_t cat;
	struct raw raw;

	undo("appfp config --reset");
	must_run("appfp config --reset -e cs,all");
	EXPECT_CONTAINS(must_run("appfp config -I 7"), " cs,all (");
	REQUIRE_MODEL();
	cat = start("cat " APPFP_DEVICE " >cat.bin");
	WAIT_UNTIL(file_size("cat.bin"));
	WAIT_UNTIL((raw = raw_load("cat.bin"), raw_count(&raw, APPFP_RECORD_SLICE)));
	finish_with(cat, SIGINT);
	EXPECT_LT(400, raw_count(&raw, APPFP_RECORD_EVENT));
}

MODULE_TEST(reference_among_the_events_is_counted_once_and_stays_listed)
{
	struct raw raw;

	undo("appfp config --reset");
	must_run("appfp config --reset -e cs,faults");
	EXPECT_CONTAINS(must_run("appfp config --reference faults"), " cs,faults\n");
	must_run("appfp record -o trace -efaults --reference page-faults -- true");
	raw = raw_load("trace");
	EXPECT_EQ(1, raw_count(&raw, APPFP_RECORD_EVENT));
}

TEST_HARNESS_MAIN
