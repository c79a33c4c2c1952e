// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/bottleneck/evaluation.h"

#include "analysis/bottleneck/rates.h"

/* How many names may wait for each other's values. */
#define MOST_DEPTH 32

/* What is known of one name. */
struct cell {
	const GArray *rules;
	const struct rule *rule; /* the one that was taken */
	gboolean chosen;
	const struct counted *event; /* if it has no rules, or its rule names an event */
	struct count count;
	guint source; /* for which `count` holds */
	double value;
	guint pass; /* for which `value` holds */
};

struct evaluation {
	GHashTable *rules;
	struct counts *counts;
	struct rates *rates; /* of the tally that the counts are from, or NULL */
	GHashTable *cells;   /* by interned name */
	evaluation_count_fn *count;
	void *data;
	guint source;
	guint pass;
	guint depth;
	/* To find a value's error, one event at a time is moved by a multiple of its own. */
	const struct counted *moved;
	double errors;
	/* If set, it gathers each cell whose value goes into a result. */
	GPtrArray *used;
	const char *lack;
};

static void rule_clear(void *rule)
{
	formula_free(((struct rule *)rule)->formula);
}

GHashTable *rules_new(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
}

void rules_add(GHashTable *rules, const char *name, struct rule rule)
{
	GArray *list = g_hash_table_lookup(rules, g_intern_string(name));

	if (!list) {
		list = g_array_new(FALSE, FALSE, sizeof(rule));
		g_array_set_clear_func(list, rule_clear);
		g_hash_table_insert(rules, (void *)g_intern_string(name), list);
	}
	g_array_append_val(list, rule);
}

struct evaluation *evaluation_new(GHashTable *rules, struct counts *counts,
				  evaluation_count_fn *count, void *data)
{
	struct evaluation *evaluation = g_new0(struct evaluation, 1);

	evaluation->rules = rules;
	evaluation->counts = counts;
	evaluation->cells = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	evaluation->count = count;
	evaluation->data = data;
	evaluation->source = evaluation->pass = 1;
	return evaluation;
}

static struct count whole_run(guint id, void *rates)
{
	return rates_total(rates, id);
}

struct evaluation *evaluation_of_tally(GHashTable *rules, const struct tally *tally)
{
	struct rates *rates = rates_new(tally);
	struct evaluation *evaluation = evaluation_new(rules, counts_of_tally(tally), whole_run,
						       rates);

	evaluation->rates = rates;
	return evaluation;
}

void evaluation_free(struct evaluation *evaluation)
{
	counts_free(evaluation->counts);
	g_free(evaluation->rates);
	g_hash_table_unref(evaluation->cells);
	g_free(evaluation);
}

static struct cell *cell_of(struct evaluation *evaluation, const char *name)
{
	struct cell *cell = g_hash_table_lookup(evaluation->cells, name);

	if (cell)
		return cell;
	cell = g_new0(struct cell, 1);
	cell->rules = g_hash_table_lookup(evaluation->rules, name);
	if (!cell->rules)
		cell->event = counts_find(evaluation->counts, name);
	g_hash_table_insert(evaluation->cells, (void *)name, cell);
	return cell;
}

static double event_value(struct evaluation *evaluation, struct cell *cell)
{
	if (!cell->event)
		return NAN;
	if (cell->source != evaluation->source)
		cell->count = evaluation->count(cell->event->id, evaluation->data);
	cell->source = evaluation->source;
	if (!evaluation->moved || cell->event->id != evaluation->moved->id)
		return cell->count.value;
	return fmax(0, cell->count.value + evaluation->errors * cell->count.error);
}

static double look_up(const char *name, void *data);

static double rule_value(struct evaluation *evaluation, struct cell *cell)
{
	if (cell->rule && cell->rule->formula)
		return formula_value(cell->rule->formula, look_up, evaluation);
	return event_value(evaluation, cell);
}

static double choose_rule(struct evaluation *evaluation, struct cell *cell)
{
	cell->chosen = TRUE;
	for (guint i = 0; i < cell->rules->len; i++) {
		const struct rule *rule = &g_array_index(cell->rules, struct rule, i);
		double value;

		cell->rule = rule;
		cell->event = rule->event ? counts_find(evaluation->counts, rule->event) : NULL;
		cell->source = 0;
		value = rule_value(evaluation, cell);
		if (!isnan(value) && (value || !rule->nonzero))
			return value;
	}
	/* A sole formula stays, so that it can tell what it lacks. */
	cell->rule = cell->rules->len == 1 && !cell->rule->nonzero ? cell->rule : NULL;
	cell->event = NULL;
	return NAN;
}

static double look_up(const char *name, void *data)
{
	struct evaluation *evaluation = data;
	struct cell *cell = cell_of(evaluation, name);

	if (!cell->rules && !cell->event)
		evaluation->lack = name;
	if (cell->pass == evaluation->pass)
		return cell->value;
	if (evaluation->depth == MOST_DEPTH)
		return NAN;
	cell->pass = evaluation->pass;
	cell->value = NAN;
	evaluation->depth++;
	cell->value = cell->rules && !cell->chosen ? choose_rule(evaluation, cell) :
						     rule_value(evaluation, cell);
	evaluation->depth--;
	if (evaluation->used && !isnan(cell->value))
		g_ptr_array_add(evaluation->used, cell);
	return cell->value;
}

double evaluation_value(struct evaluation *evaluation, const char *name)
{
	return look_up(g_intern_string(name), evaluation);
}

static void choose(void *name, void *rules, void *evaluation)
{
	look_up(name, evaluation);
}

void evaluation_narrow(struct evaluation *evaluation, evaluation_count_fn *count, void *data)
{
	if (evaluation->source == 1)
		g_hash_table_foreach(evaluation->rules, choose, evaluation);
	evaluation->count = count;
	evaluation->data = data;
	evaluation->source++;
	evaluation->pass++;
}

/* Computes a value anew, and leaves nothing of that for the next. */
static double recompute(struct evaluation *evaluation, const char *name)
{
	double value;

	evaluation->pass++;
	value = evaluation_value(evaluation, name);
	evaluation->pass++;
	return value;
}

/* How far a value moves when one event is at either end of its interval. */
static double effect_of(struct evaluation *evaluation, const char *name, double value,
			const struct cell *cell)
{
	double effect = 0;

	if (!(cell->count.error > 0))
		return cell->count.error;
	evaluation->moved = cell->event;
	for (int errors = -1; errors <= 1; errors += 2) {
		evaluation->errors = errors;
		effect = fmax(effect, fabs(recompute(evaluation, name) - value));
	}
	evaluation->moved = NULL;
	return effect;
}

struct evaluated evaluation_explain(struct evaluation *evaluation, const char *name,
				    GPtrArray *events)
{
	g_autoptr(GPtrArray) used = g_ptr_array_new(), seen = g_ptr_array_new();
	struct evaluated result = { .value = evaluation_value(evaluation, name) };

	if (isnan(result.value))
		return (struct evaluated){ NAN, NAN, 0 };
	evaluation->used = used;
	recompute(evaluation, name);
	evaluation->used = NULL;
	for (guint i = 0; i < used->len; i++) {
		const struct cell *cell = used->pdata[i];

		result.marks |= cell->rule ? cell->rule->marks : 0;
		if (!cell->event || g_ptr_array_find(seen, cell->event->name, NULL))
			continue;
		g_ptr_array_add(seen, (void *)cell->event->name);
		if (events)
			g_ptr_array_add(events, (void *)cell->event->name);
		result.error = hypot(result.error, effect_of(evaluation, name, result.value, cell));
	}
	return result;
}

const char *evaluation_lack(struct evaluation *evaluation, const char *name)
{
	evaluation->lack = NULL;
	return isnan(recompute(evaluation, name)) ? evaluation->lack : NULL;
}
