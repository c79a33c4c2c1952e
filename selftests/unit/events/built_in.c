// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/built_in.h"
#include "../support/fake_sources.h"
#include "record/events/expand.h"
#include "record/events/parse.h"

static void check_model(const char *cpuinfo, const char *expected)
{
	g_autofree char *model = built_in_read_model(fake_file("cpuinfo", cpuinfo));

	g_assert_cmpstr(model, ==, expected);
}

static void test_models(void)
{
	check_model("processor\t: 0\nvendor_id\t: AuthenticAMD\ncpu family\t: 25\n"
		    "model name\t: 7 wonders\nmodel\t\t: 17\n\nprocessor\t: 1\nmodel\t\t: 3\n",
		    "AuthenticAMD-25-11");
	check_model("processor\t: 0\nCPU implementer\t: 0x41\nCPU architecture: 8\n"
		    "CPU variant\t: 0x3\nCPU part\t: 0xd0c\nCPU revision\t: 1\n",
		    "0x413fd0c1");
}

static const struct event *find(const GArray *events, const char *name)
{
	for (guint i = 0; i < events->len; i++)
		if (g_str_equal(g_array_index(events, struct event, i).name, name))
			return &g_array_index(events, struct event, i);
	return NULL;
}

/* libpfm4 has only Skylake's table here. */
static void test_names_need_no_libpfm4(void)
{
	struct sources zen5 = { .sysfs = fake_sources(FAKE_SKYLAKE)->sysfs,
				.model = g_strdup("AuthenticAMD-26-2") };
	g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct event));
	struct event event;

	g_assert_true(event_parse(&zen5, "EX_RET_OPS:u", &event, NULL));
	g_assert_true(event.type == 4 && event.config[0] == 0xc1 && event.flags);
	g_assert_false(event_parse(fake_sources(FAKE_SKYLAKE), "ex_ret_ops", &event, NULL));
	expand_all(&zen5, true, all);
	g_assert_cmphex(find(all, "de_no_dispatch_per_slot.backend_stalls")->config[0], ==,
			0x100001ea0);
	sources_clear(&zen5);
}

static void test_each_type_of_core_gets_its_own(void)
{
	g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(struct event));
	const struct event *big, *small;
	bool all = false;

	g_assert_true(
		expand_list(fake_sources(FAKE_HYBRID), "bottlenecks", events, &all, NULL, NULL));
	big = find(events, "cpu_core/topdown.memory_bound_slots/");
	small = find(events, "cpu_atom/topdown_be_bound.all/");
	g_assert_true(big->type == 4 && big->config[0] == 0x10a4 &&
		      big->flags == APPFP_EVENT_ONE_PMU);
	g_assert_true(small->type == 10 && small->config[0] == 0x74);
	g_assert_true(find(events, "cycles") && find(events, "branch-misses"));
}

static void test_the_word_needs_a_pmu(void)
{
	g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(struct event));
	g_autoptr(GError) error = NULL;
	bool all = false;

	g_assert_false(
		expand_list(fake_sources(FAKE_NO_PMU), "bottlenecks", events, &all, NULL, &error));
	g_assert_nonnull(strstr(error->message, "no PMU"));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/built-in/models", test_models);
	g_test_add_func("/built-in/names-need-no-libpfm4", test_names_need_no_libpfm4);
	g_test_add_func("/built-in/each-type-of-core-gets-its-own",
			test_each_type_of_core_gets_its_own);
	g_test_add_func("/built-in/the-word-needs-a-pmu", test_the_word_needs_a_pmu);
	return g_test_run();
}
