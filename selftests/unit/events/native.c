// SPDX-License-Identifier: GPL-2.0-only
/* The codes are those of Intel's manual for Skylake. */
#include "record/events/native.h"

static void test_encodings(void)
{
	struct event event = { 0 };

	g_setenv("LIBPFM_FORCE_PMU", "skl", TRUE);
	g_assert_true(
		native_lookup("skl::BR_INST_RETIRED:NEAR_CALL:c=2:i:k:precise=2", &event, NULL));
	g_assert_cmphex(event.config[0], ==, 0x28002c4);
	g_assert_true(event.flags == APPFP_EVENT_NO_USER && event.precise == 2);
	g_assert_true(native_lookup("mem_trans_retired.load_latency:ldlat=8", &event, NULL));
	g_assert_true(event.config[0] == 0x1cd && event.config[1] == 8);
	g_assert_false(native_lookup("BR_INST_RETIRED:NEAR_CALL:mg", &event, NULL));
}

static void test_listed_names_give_their_events(void)
{
	g_autoptr(GArray) listing = listing_new();

	g_setenv("LIBPFM_FORCE_PMU", "skl", TRUE);
	native_list(listing);
	g_assert_cmpuint(listing->len, >, 400);
	listing_keep_matches(listing, "offcore_response_?:dmnd_rfo:l3_hitm");
	g_assert_cmpuint(listing->len, ==, 1);
	g_assert_cmphex(listing_at(listing, 0)->event.config[1] & 0x3fffffff, ==, 1 << 18 | 1 << 1);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/native/encodings", test_encodings);
	g_test_add_func("/native/listed-names-give-their-events",
			test_listed_names_give_their_events);
	return g_test_run();
}
