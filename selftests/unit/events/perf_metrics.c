// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/plan.h"
#include "../support/fake_sources.h"
#include "record/events/literals.h"

#define METRIC(group, name, formula) \
	"{'MetricGroup': '" group "', 'MetricName': '" name "', 'MetricExpr': '" formula "'},"

/* clang-format off */
static const char list[] = "["
	METRIC("Branches;Ret", "IPC", "INST_RETIRED.ANY / CLKS")
	METRIC("Other", "IPC", "INST_RETIRED.ANY / CLKS")
	METRIC("", "CLKS", "CPU_CLK_UNHALTED.THREAD")
	METRIC("Ret", "bandwidth", "cpu@event\\\\=0x11@ * UNC_M.READS / duration_time")
	METRIC("", "guarded", "UNC_M.READS if has_event(UNC_M.READS) else NEW.MISS:k")
	METRIC("", "circle", "1 + circle")
	METRIC("", "broken", "1 +")
	METRIC("", "odd", "#nonesuch")
	"{'MetricName': 'be', 'Unit': 'cpu_core', 'MetricExpr': 'cpu_core@topdown\\\\-be\\\\-bound@ / slots'},\n"
	"{'MetricName': 'be', 'Unit': 'cpu_atom', 'MetricExpr': 'mem\\\\-stores', 'ScaleUnit': '100%'},\n"
	"{'EventName': 'unc_m.reads', 'Encoding': 'uncore_imc_0/event=0x4/'},\n"
	"{'EventName': 'new.miss', 'Encoding': 'cpu/event=0x2a/'}]";
/* clang-format on */

static struct sources *with_list(enum fake_machine machine)
{
	struct sources *sources = fake_sources(machine);
	g_autofree char *json = g_strdelimit(g_strdup(list), "'", '"');

	if (!sources->perf_list)
		sources->perf_list = perflist_read(fake_file("list.json", json), NULL);
	return sources;
}

/* `metrics` has a star before each that is shown. */
static void check(enum fake_machine machine, const char *asked, const char *events,
		  const char *metrics)
{
	g_autoptr(GString) names = g_string_new(NULL), formulas = g_string_new(NULL);
	plan_autofree struct plan *plan = plan_new();

	g_assert_true(plan_add(plan, with_list(machine), asked, APPFP_ROLE_COUNTED, NULL));
	g_assert_true(plan_settle(plan, with_list(machine), true, NULL));
	for (guint i = 0; i < plan->events->len; i++)
		g_string_append_printf(names, " %s", plan_event(plan, i)->name);
	for (guint i = 0; i < plan->metrics->list->len; i++) {
		const struct metric *metric = plan->metrics->list->pdata[i];

		g_string_append_printf(formulas, "%s%s = %s; ", metric->helper ? "" : "*",
				       metric->name, metric->formula);
	}
	g_assert_cmpstr(names->str + !!names->len, ==, events);
	if (metrics)
		g_assert_cmpstr(formulas->str, ==, metrics);
}

static void refused(const char *name, enum appfp_role role, const char *part)
{
	plan_autofree struct plan *plan = plan_new();
	g_autoptr(GError) error = NULL;

	g_assert_false(plan_add(plan, with_list(FAKE_SKYLAKE), name, role, &error));
	g_assert_nonnull(strstr(error->message, part));
}

static void test_references_and_other_names_become_helpers(void)
{
	check(FAKE_SKYLAKE, "cpu-cycles,ipc", "cpu-cycles instructions",
	      "*IPC = INST_RETIRED.ANY / CLKS; CLKS = CPU_CLK_UNHALTED.THREAD; "
	      "INST_RETIRED.ANY = instructions; CPU_CLK_UNHALTED.THREAD = cpu\\-cycles; ");
	check(FAKE_SKYLAKE, "circle", "instructions cycles", "*circle = 1 + circle; ");
}

static void test_a_branch_that_is_ruled_out_needs_no_event(void)
{
	check(FAKE_SKYLAKE, "guarded", "instructions cycles NEW.MISS:k",
	      "*guarded = UNC_M.READS if 0 else NEW.MISS:k; ");
}

static void test_a_group_counts_those_that_it_can(void)
{
	check(FAKE_SKYLAKE, "Ret", "instructions cycles", NULL);
	check(FAKE_SKYLAKE, "Branches", "Branches", "");
}

static void test_hybrid_cores_have_a_formula_each_and_no_metrics_register(void)
{
	check(FAKE_HYBRID, "be",
	      "instructions cycles cpu_core/topdown.backend_bound_slots/ cpu_core/topdown.slots_p/ cpu_atom/mem-stores/",
	      NULL);
}

static void test_refusals(void)
{
	refused("bandwidth", APPFP_ROLE_COUNTED, "metric 'bandwidth': event 'UNC_M.READS'");
	refused("broken", APPFP_ROLE_COUNTED, "ends too early");
	refused("odd", APPFP_ROLE_COUNTED, "#nonesuch");
	refused("gaurded", APPFP_ROLE_COUNTED, "nearest names are guarded");
	refused("IPC", APPFP_ROLE_REFERENCE, "only -e");
}

/* Neoverse N2's formulas ask whether the CPU is r0p3 or later. */
static void test_literals(void)
{
	struct sources n2 = { .model = "0x410fd492" };
	g_autofree char *text = literals_replace(
		&n2,
		"strcmp_cpuid_str(0x410fd490) strcmp_cpuid_str(0x410fd493) strcmp_cpuid_str(0x410fd400) #NUM_CPUS_ONLINE");
	g_autofree char *expected = g_strdup_printf("1 0 0 %ld", sysconf(_SC_NPROCESSORS_ONLN));

	g_assert_cmpstr(text, ==, expected);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/perf-metrics/references-and-other-names-become-helpers",
			test_references_and_other_names_become_helpers);
	g_test_add_func("/perf-metrics/a-branch-that-is-ruled-out-needs-no-event",
			test_a_branch_that_is_ruled_out_needs_no_event);
	g_test_add_func("/perf-metrics/a-group-counts-those-that-it-can",
			test_a_group_counts_those_that_it_can);
	g_test_add_func("/perf-metrics/hybrid-cores-have-a-formula-each-and-no-metrics-register",
			test_hybrid_cores_have_a_formula_each_and_no_metrics_register);
	g_test_add_func("/perf-metrics/refusals", test_refusals);
	g_test_add_func("/perf-metrics/literals", test_literals);
	return g_test_run();
}
