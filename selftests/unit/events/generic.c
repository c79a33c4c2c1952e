// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/generic.h"

/* The numbers are those of perf_event_open(2). */
static void test_encodings(void)
{
	static const struct {
		const char *name;
		guint32 type;
		guint64 config;
	} cases[] = {
		{ "cpu-cycles", 0, 0 },
		{ "INSTRUCTIONS", 0, 1 },
		{ "branches", 0, 4 },
		{ "branch-misses", 0, 5 },
		{ "idle-cycles-backend", 0, 8 },
		{ "faults", 1, 2 },
		{ "cs", 1, 3 },
		{ "major-faults", 1, 6 },
		{ "L1-dcache-load-misses", 3, 0x10000 },
		{ "L1-data-miss-write", 3, 0x10100 },
		{ "l1i-speculative-load", 3, 0x201 },
		{ "LLC-stores", 3, 0x102 },
		{ "dTLB-misses", 3, 0x10003 },
		{ "branch-load-misses", 3, 0x10005 },
		{ "node", 3, 6 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct event event = { 0 };

		g_assert_true(generic_lookup(cases[i].name, &event));
		g_assert_cmpuint(event.type, ==, cases[i].type);
		g_assert_cmphex(event.config[0], ==, cases[i].config);
	}
}

static void test_near_misses_are_unknown(void)
{
	static const char *const names[] = {
		"", "cycle", "iTLB-stores", "LLC-", "LLCloads", "LLC-loads-x", "LLC-load-store",
	};
	struct event event;

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		g_assert_false(generic_lookup(names[i], &event));
}

/* 10 hardware, 10 software, 32 cache and 4 of the module's own. */
static void test_listed_names_are_distinct_events(void)
{
	g_autoptr(GArray) listing = listing_new();
	struct event events[56] = { 0 };

	generic_list(listing);
	g_assert_cmpuint(listing->len, ==, G_N_ELEMENTS(events));
	for (guint i = 0; i < listing->len; i++) {
		g_assert_true(generic_lookup(listing_at(listing, i)->event.name, &events[i]));
		for (guint j = 0; j < i; j++)
			g_assert_false(event_same(&events[i], &events[j]));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/generic/encodings", test_encodings);
	g_test_add_func("/generic/near-misses-are-unknown", test_near_misses_are_unknown);
	g_test_add_func("/generic/listed-names-are-distinct-events",
			test_listed_names_are_distinct_events);
	return g_test_run();
}
