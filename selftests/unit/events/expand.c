// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/plan.h"
#include "../support/fake_sources.h"

#define ONLY_USER (APPFP_EVENT_NO_KERNEL | APPFP_EVENT_NO_HV)

static struct plan *make(enum fake_machine machine, const char *list)
{
	g_autoptr(GError) error = NULL;
	struct plan *plan = plan_new();

	if (plan_add(plan, fake_sources(machine), list, APPFP_ROLE_COUNTED, &error))
		plan_settle(plan, fake_sources(machine), machine != FAKE_NO_PMU, &error);
	g_assert_no_error(error);
	return plan;
}

static const struct event *find(const struct plan *plan, const char *name)
{
	for (guint i = 0; i < plan->events->len; i++)
		if (g_str_equal(plan_event(plan, i)->name, name))
			return plan_event(plan, i);
	return NULL;
}

static void refused(const char *list, enum appfp_role role, const char *part)
{
	plan_autofree struct plan *plan = plan_new();
	g_autoptr(GError) error = NULL;

	g_assert_false(plan_add(plan, fake_sources(FAKE_SKYLAKE), list, role, &error));
	g_assert_nonnull(strstr(error->message, part));
}

static void test_all_has_each_encoding_once(void)
{
	plan_autofree struct plan *plan = make(FAKE_SKYLAKE, "all,r08c4");

	g_assert_cmpuint(plan->events->len, >, 400);
	g_assert_cmphex(find(plan, "r08c4")->flags, ==, 0);
	g_assert_cmphex(find(plan, "cycles")->flags, ==, APPFP_EVENT_OPTIONAL);
	g_assert_null(find(plan, "BR_INST_RETIRED:NEAR_RETURN"));
	g_assert_null(find(plan, "BR_INST_RETIRED:COND"));
	g_assert_null(find(plan, "UNHALTED_CORE_CYCLES"));
	g_assert_null(find(plan, "cpu/cpu-cycles/"));
	g_assert_null(find(plan, "msr/aperf/"));
	g_assert_nonnull(find(plan, "kmem:mm_page_alloc"));
}

static void test_all_with_no_pmu(void)
{
	plan_autofree struct plan *plan = make(FAKE_NO_PMU, "all");

	g_assert_true(find(plan, "syscalls") && find(plan, "replies"));
	g_assert_nonnull(find(plan, "kmem:mm_page_alloc"));
	g_assert_cmpuint(plan->events->len, ==, 10 + 2 + 2);
}

static void test_each_type_of_core_gets_its_own(void)
{
	plan_autofree struct plan *all = make(FAKE_HYBRID, "all");
	plan_autofree struct plan *named = make(FAKE_HYBRID, "mem-stores:u,slots,r2cd:u");
	const struct event *big = find(all, "cpu_core/mem-stores/");
	const struct event *small = find(all, "cpu_atom/mem-stores/");

	g_assert_true(big->type == 4 && big->config[0] == 0x2cd);
	g_assert_true(small->type == 10 && small->config[0] == 0x6d0);
	g_assert_true(big->flags & APPFP_EVENT_ONE_PMU);
	g_assert_cmpuint(named->events->len, ==, 4);
	g_assert_cmphex(find(named, "cpu_core/mem-stores/u")->flags, ==,
			APPFP_EVENT_ONE_PMU | ONLY_USER);
	g_assert_cmphex(find(named, "slots")->flags, ==, APPFP_EVENT_ONE_PMU);
	g_assert_cmphex(find(named, "r2cd:u")->flags, ==, ONLY_USER);
}

static void test_files_and_patterns(void)
{
	const char *path = fake_file("a/list", "# mine\r\ncs, m*-faults:u\r\n\r\nkmem:*");
	g_autofree char *list = g_strdup_printf("@%s,faults", path);
	plan_autofree struct plan *plan = make(FAKE_NO_PMU, list);

	g_assert_cmpuint(plan->events->len, ==, 5);
	g_assert_cmphex(find(plan, "major-faults:u")->flags, ==, ONLY_USER);
	g_assert_cmpuint(find(plan, "kmem:mm_page_alloc")->config[0], ==, 500);
}

static void test_refusals(void)
{
	g_autofree char *wrong = g_strconcat("@", fake_file("wrong", "cs\n\ncycels\n"), NULL);
	g_autofree char *empty = g_strconcat("@", fake_file("empty", "# cs\n"), NULL);

	refused(wrong, APPFP_ROLE_COUNTED, "wrong:3: unknown event 'cycels'");
	refused(empty, APPFP_ROLE_COUNTED, "names no event");
	refused("@/nonexistent", APPFP_ROLE_COUNTED, "/nonexistent");
	refused("zz*", APPFP_ROLE_COUNTED, "matches no event");
	refused("mm_page*", APPFP_ROLE_COUNTED, "use the pattern '*:mm_page*'");
	refused("kme*", APPFP_ROLE_COUNTED, "use the pattern 'kme*:*'");
	refused("all:u", APPFP_ROLE_COUNTED, "'*:u'");
	refused("all", APPFP_ROLE_REFERENCE, "only with -e");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/expand/all-has-each-encoding-once", test_all_has_each_encoding_once);
	g_test_add_func("/expand/all-with-no-pmu", test_all_with_no_pmu);
	g_test_add_func("/expand/each-type-of-core-gets-its-own",
			test_each_type_of_core_gets_its_own);
	g_test_add_func("/expand/files-and-patterns", test_files_and_patterns);
	g_test_add_func("/expand/refusals", test_refusals);
	return g_test_run();
}
