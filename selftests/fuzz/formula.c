// SPDX-License-Identifier: GPL-2.0-only
/* Parses and evaluates formulas. An input has a line NAME=FORMULA for each, and a byte for the counts. */
#include <math.h>

#include "analysis/bottleneck/evaluation.h"
#include "fuzz.h"

static const char *const events[] = { "instructions", "cycles", "cycles:k", "cpu/event=0x11/",
				      "a" };

static struct count count_of(guint id, void *choice)
{
	static const double values[] = { 0, 1, 3e9, 1e308, NAN };
	guint index = GPOINTER_TO_UINT(choice) + id;

	return (struct count){ values[index % G_N_ELEMENTS(values)],
			       values[index / G_N_ELEMENTS(values) % G_N_ELEMENTS(values)] };
}

static void check_name(const char *name, void *data)
{
	g_assert(*name && name == g_intern_string(name));
}

static void add_line(GHashTable *rules, char *line)
{
	char *text = line + strcspn(line, "=");
	g_autoptr(GError) error = NULL;
	struct formula *formula = formula_parse(text + !!*text, &error);

	*text = '\0';
	g_assert(formula ? !error : g_utf8_validate(error->message, -1, NULL));
	if (!formula)
		return;
	formula_foreach_name(formula, check_name, NULL);
	rules_add(rules, line, (struct rule){ .formula = formula, .nonzero = *line == '!' });
}

static void evaluate(void *name, void *rules, void *evaluation)
{
	g_assert(!(evaluation_explain(evaluation, name, NULL).error < 0));
	evaluation_lack(evaluation, name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = fuzz_text(data, size);
	g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
	g_autoptr(GHashTable) rules = rules_new();
	guint choice = fuzz_choice(data, size);
	struct counts *counts = counts_new("cycles");
	struct evaluation *evaluation;

	for (char **line = lines; *line; line++)
		add_line(rules, *line);
	for (guint id = 0; id < G_N_ELEMENTS(events); id++)
		counts_add(counts, (struct counted){ events[id], id });
	evaluation = evaluation_new(rules, counts, count_of, GUINT_TO_POINTER(choice));
	g_hash_table_foreach(rules, evaluate, evaluation);
	evaluation_narrow(evaluation, count_of, GUINT_TO_POINTER(choice / 2));
	g_hash_table_foreach(rules, evaluate, evaluation);
	evaluation_free(evaluation);
	return 0;
}
