// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/plan.h"
#include "../support/fake_sources.h"

static struct plan *make(const char *counted, const char *reference)
{
	struct plan *plan = plan_new();

	if (counted)
		g_assert_true(plan_add(plan, fake_sources(FAKE_NO_PMU), counted, APPFP_ROLE_COUNTED,
				       NULL));
	if (reference)
		g_assert_true(plan_add(plan, fake_sources(FAKE_NO_PMU), reference,
				       APPFP_ROLE_REFERENCE, NULL));
	return plan;
}

/* A star marks the reference. */
static void check(const struct plan *plan, const char *expected)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (guint i = 0; i < plan->events->len; i++)
		g_string_append_printf(text, "%s%s%s", i ? " " : "",
				       plan_event(plan, i)->role == APPFP_ROLE_REFERENCE ? "*" : "",
				       plan_event(plan, i)->name);
	g_assert_cmpstr(text->str, ==, expected);
}

static void check_settled(const char *counted, const char *reference, bool has_pmu,
			  const char *expected)
{
	plan_autofree struct plan *plan = make(counted, reference);

	g_assert_cmpint(plan_settle(plan, fake_sources(FAKE_NO_PMU), has_pmu, NULL), ==,
			!!expected);
	if (expected)
		check(plan, expected);
}

static void test_duplicates_keep_the_first_name(void)
{
	check_settled("faults,cs,page-faults,faults:u,cs", NULL, true, "faults cs faults:u");
}

static void test_only_user_share_gives_way_to_the_reference(void)
{
	check_settled("cpu-cycles,instructions", "cycles", true, "cpu-cycles instructions *cycles");
	check_settled("instructions,cs", NULL, true, "instructions cs");
	check_settled("instructions,user-share", NULL, false, "instructions");
	check_settled("user-share", "user-share", true, "*user-share");
	check_settled("user-share", NULL, true, NULL);
}

static void test_refusals(void)
{
	plan_autofree struct plan *plan = plan_new();

	g_assert_false(plan_add(plan, fake_sources(FAKE_NO_PMU), " ,", APPFP_ROLE_COUNTED, NULL));
	g_assert_false(
		plan_add(plan, fake_sources(FAKE_NO_PMU), "cycles:p", APPFP_ROLE_COUNTED, NULL));
	g_assert_false(
		plan_add(plan, fake_sources(FAKE_NO_PMU), "cycles,cs", APPFP_ROLE_REFERENCE, NULL));
}

static void test_limit(void)
{
	plan_autofree struct plan *plan = make(NULL, "cycles");

	for (int i = 1; i <= 4097; i++) {
		g_autofree char *name = g_strdup_printf("r%x", i);

		g_assert_cmpint(plan_add(plan, fake_sources(FAKE_NO_PMU), name, APPFP_ROLE_COUNTED,
					 NULL),
				==, i <= 4096);
	}
}

static void test_inherits_what_it_lacks(void)
{
	plan_autofree struct plan *earlier = make("faults", "cycles");
	plan_autofree struct plan *events = make("cs", NULL);
	plan_autofree struct plan *reference = make(NULL, "task-clock");

	earlier->interval_ms = 20;
	earlier->generic = true;
	reference->interval_ms = 7;
	plan_inherit(events, earlier);
	plan_inherit(reference, earlier);
	check(events, "cs *cycles");
	g_assert_true(events->interval_ms == 20 && !events->generic);
	check(reference, "*task-clock faults");
	g_assert_true(reference->interval_ms == 7 && reference->generic);
}

static void test_useful_tracepoints_are_those_present(void)
{
	plan_autofree struct plan *plan = plan_new();

	plan_add_useful_tracepoints(plan, fake_sources(FAKE_NO_PMU));
	check(plan, "kmem:mm_page_alloc sched:sched_waking");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/plan/duplicates-keep-the-first-name",
			test_duplicates_keep_the_first_name);
	g_test_add_func("/plan/only-user-share-gives-way-to-the-reference",
			test_only_user_share_gives_way_to_the_reference);
	g_test_add_func("/plan/refusals", test_refusals);
	g_test_add_func("/plan/limit", test_limit);
	g_test_add_func("/plan/inherits-what-it-lacks", test_inherits_what_it_lacks);
	g_test_add_func("/plan/useful-tracepoints-are-those-present",
			test_useful_tracepoints_are_those_present);
	return g_test_run();
}
