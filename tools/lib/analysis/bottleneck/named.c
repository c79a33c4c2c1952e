// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/bottleneck/named.h"

#include "analysis/bottleneck/evaluation.h"

/*
 * The recorder puts a machine's constants into the formulas, but perf's output does not say what
 * they were. perf counts only the events of the branches that it takes, and those show it.
 */
#define SMT_EVENTS \
	"has_event(cpu_clk_unhalted.thread_any) | has_event(cpu_clk_unhalted.distributed)"
static const char *const constants[][2] = {
	{ "#SMT_on", SMT_EVENTS " | has_event(int_misc.recovery_cycles_any)" },
	{ "#smt_on", "#SMT_on" },
	{ "#core_wide", "1 - has_event(cpu_clk_unhalted.one_thread_active)" },
	{ "#has_pmem", "has_event(mem_load_retired.local_pmm)" },
};

static void add_formula(GHashTable *rules, const char *name, const char *text)
{
	struct formula *formula = formula_parse(text, NULL);

	if (formula)
		rules_add(rules, name, (struct rule){ .formula = formula });
}

static GHashTable *rules_of(const GPtrArray *metrics, double seconds)
{
	GHashTable *rules = rules_new();
	char number[G_ASCII_DTOSTR_BUF_SIZE];

	for (guint i = 0; i < metrics->len; i++) {
		const struct metric *metric = metrics->pdata[i];

		add_formula(rules, metric->name, metric->formula);
	}
	for (guint i = 0; i < G_N_ELEMENTS(constants); i++)
		add_formula(rules, constants[i][0], constants[i][1]);
	if (!isnan(seconds))
		add_formula(rules, "duration_time",
			    g_ascii_dtostr(number, sizeof(number), seconds));
	return rules;
}

static char *reason_of(struct evaluation *evaluation, const struct metric *metric)
{
	const char *lack = evaluation_lack(evaluation, metric->name);
	g_autoptr(GError) error = NULL;

	formula_free(formula_parse(metric->formula, &error));
	if (error)
		return g_strdup(error->message);
	return lack ? g_strdup_printf("it needs %s", lack) :
		      g_strdup("its formula has no value here");
}

static struct named_value value_of(struct evaluation *evaluation, const struct metric *metric)
{
	struct evaluated result = evaluation_explain(evaluation, metric->name, NULL);
	char *unit;
	double scale = g_ascii_strtod(metric->scale, &unit);

	if (unit == metric->scale)
		scale = 1;
	if (!isfinite(scale * result.value))
		return (struct named_value){ metric, NAN, NAN, unit,
					     reason_of(evaluation, metric) };
	return (struct named_value){ metric, scale * result.value, fabs(scale) * result.error, unit,
				     NULL };
}

static void value_clear(void *value)
{
	g_free(((struct named_value *)value)->reason);
}

GArray *named_values(const GPtrArray *metrics, const struct tally *tally, double seconds)
{
	GArray *values = g_array_new(FALSE, FALSE, sizeof(struct named_value));
	g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) rules = rules_of(metrics, seconds);
	struct evaluation *evaluation = evaluation_of_tally(rules, tally);

	g_array_set_clear_func(values, value_clear);
	for (guint i = 0; i < metrics->len; i++) {
		const struct metric *metric = metrics->pdata[i];

		if (!metric->helper && g_hash_table_add(done, metric->name)) {
			struct named_value value = value_of(evaluation, metric);

			g_array_append_val(values, value);
		}
	}
	evaluation_free(evaluation);
	return values;
}
