// SPDX-License-Identifier: GPL-2.0-only
/* The tree of a group's working time: its states, their kinds of cause, and the causes' names. */
#include "causes.h"

#include "read/views/bottlenecks/bottlenecks.h"
#include "read/views/stacks/functions.h"
#include "util/text.h"

#define LEAST_SHARE 0.01
#define MOST_NAMES 3
#define MOST_OWN_FUNCTIONS 5

struct tree {
	struct document *doc;
	const struct series_group *group;
	GArray *sorted;
	double working_ns;
	double least_ns; /* of a row that is shown */
	guint most_names;
	guint most_own_functions;
};

static struct cause *cause_at(const GArray *causes, guint index)
{
	return &g_array_index(causes, struct cause, index);
}

static void add_row(const struct tree *tree, guint depth, const char *branch, const char *label,
		    const struct cause *cause)
{
	struct cause counted = causes_counted(tree->group, cause);
	struct document *doc = tree->doc;

	document_row(doc);
	document_number(doc, "depth", depth);
	document_text(doc, "kind", depth ? cause_kind_name(cause->kind) : NULL);
	document_text(doc, "label", label);
	document_cell(doc, "cause", "%s%s", branch, label);
	document_real(doc, "share", cause->ns / tree->working_ns);
	document_cell(doc, "share", "%s", text_percent(cause->ns / tree->working_ns).text);
	document_number(doc, "ns", cause->ns);
	if (counted.count) {
		document_number(doc, "count", counted.count);
		document_cell(doc, "count", "%s", text_whole(counted.count).text);
		document_number(doc, "mean_ns", cause->ns / counted.count);
	}
	if (counted.longest_ns)
		document_number(doc, "longest_ns", counted.longest_ns);
}

static char *label_name(const struct cause *cause)
{
	GString *label = g_string_new(cause_short_name(cause) ?: "unnamed");

	if (cause->pid && cause_names_party(cause->kind))
		g_string_append_printf(label, " (pid %u)", cause->pid);
	if (cause->call && cause_names_party(cause->kind))
		g_string_append_printf(label, ", in %s", cause->call);
	return g_string_free(label, FALSE);
}

/* The causes of one state, and of one kind unless that is CAUSE_KINDS. */
static GArray *choose(const GArray *causes, enum time_key state, enum cause_kind kind)
{
	GArray *chosen = g_array_new(FALSE, FALSE, sizeof(struct cause));

	for (guint i = 0; i < causes->len; i++)
		if (cause_at(causes, i)->state == state &&
		    (kind == CAUSE_KINDS || cause_at(causes, i)->kind == kind))
			g_array_append_vals(chosen, cause_at(causes, i), 1);
	return chosen;
}

static struct cause sum(const GArray *causes, enum time_key state, enum cause_kind kind)
{
	g_autoptr(GArray) chosen = choose(causes, state, kind);
	struct cause all = { .kind = kind, .state = state };

	for (guint i = 0; i < chosen->len; i++)
		cause_join(&all, cause_at(chosen, i));
	return all;
}

/* A row's place in the tree. */
struct branch {
	guint depth;
	char lines[32]; /* those of its ancestors that pass by its children */
};

/* Adds a row under `parent`, and gives its place. */
static struct branch add_branch(const struct tree *tree, const struct branch *parent, gboolean last,
				const char *label, const struct cause *cause)
{
	g_autofree char *lines = g_strconcat(parent->lines, last ? "└─ " : "├─ ", NULL);
	struct branch branch = { .depth = parent->depth + 1 };

	add_row(tree, branch.depth, lines, label, cause);
	g_snprintf(branch.lines, sizeof(branch.lines), "%s%s", parent->lines, last ? "   " : "│  ");
	return branch;
}

/* Has the page narrow its flame graph to a kind, or to one name of it, at a click on the last row. */
static void let_narrow(const struct tree *tree, const char *name)
{
	document_flag(tree->doc, "narrows", TRUE);
	document_text(tree->doc, "name", name);
}

/* The functions to show under a cause. The caller frees the array. */
static GArray *choose_functions(const struct tree *tree, const struct cause *cause)
{
	GArray *functions = hottest_functions(&tree->group->causes, cause);
	guint most = cause->kind == CAUSE_CODE ? tree->most_own_functions : tree->most_names;

	return g_array_set_size(functions,
				functions_worth_showing(functions, cause, most, tree->least_ns));
}

static void add_functions(const struct tree *tree, const struct branch *parent,
			  const struct cause *cause, const GArray *functions)
{
	for (guint i = 0; i < functions->len; i++) {
		const struct hot_function *function = hottest_at(functions, i);
		g_autofree char *label = functions_label(function, cause);

		add_branch(tree, parent, i + 1 == functions->len, label,
			   &(struct cause){ CAUSE_OTHER, .ns = function->ns });
		document_text(tree->doc, "kind", cause_kind_name(cause->kind));
		document_flag(tree->doc, "function", TRUE);
	}
}

/* The time in the program's own code is split as its cycles are. Returns the number of rows. */
static guint add_bottlenecks(const struct tree *tree, const struct branch *parent,
			     const struct cause *code, gboolean last)
{
	struct bottlenecks *all = bottlenecks_of_group(tree->group);
	guint shown = 0;

	while (bottlenecks_lead(all) && shown < MIN(all->count, tree->most_names) &&
	       all->at[shown].whole.share * code->ns >= tree->least_ns)
		shown++;
	for (guint i = 0; i < shown; i++) {
		g_autofree char *label = bottlenecks_label(&all->at[i]);

		add_branch(tree, parent, last && i + 1 == shown, label,
			   &(struct cause){ CAUSE_CODE, .ns = all->at[i].whole.share * code->ns });
	}
	bottlenecks_free(all);
	return shown;
}

static void add_cause(const struct tree *tree, const struct branch *parent, gboolean last,
		      const char *label, const struct cause *cause)
{
	struct branch branch = add_branch(tree, parent, last, label, cause);
	g_autoptr(GArray) functions = choose_functions(tree, cause);

	let_narrow(tree, cause->name);
	if (cause->kind == CAUSE_CODE && add_bottlenecks(tree, &branch, cause, !functions->len) &&
	    functions->len)
		branch = add_branch(tree, &branch, TRUE, "the same time, by function", cause);
	add_functions(tree, &branch, cause, functions);
}

static void add_kind(const struct tree *tree, const struct cause *all, gboolean last)
{
	g_autoptr(GArray) names = choose(tree->sorted, all->state, all->kind);
	const char *title = cause_kind_title(all->kind);
	const struct cause *most = cause_at(names, 0);
	struct branch branch = { 0 };
	guint shown = 0;

	if (all->ns - most->ns < tree->least_ns || names->len == 1) {
		g_autofree char *name = label_name(most);
		g_autofree char *label = g_strconcat(title, ": ", name, NULL);

		add_cause(tree, &branch, last, most->name || most->call ? label : title, most);
		return;
	}
	branch = add_branch(tree, &branch, last, title, all);
	let_narrow(tree, NULL);
	while (shown < MIN(names->len, tree->most_names) &&
	       cause_at(names, shown)->ns >= tree->least_ns)
		shown++;
	for (guint i = 0; i < shown; i++) {
		g_autofree char *label = label_name(cause_at(names, i));

		add_cause(tree, &branch, i + 1 == shown, label, cause_at(names, i));
	}
}

static void add_state(const struct tree *tree, const struct cause *state)
{
	g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(struct cause));

	add_row(tree, 0, "", times_measure(state->state)->title,
		&(struct cause){ CAUSE_OTHER, .ns = state->ns });
	for (guint kind = 0; kind < CAUSE_IDLE; kind++) {
		struct cause all = sum(tree->sorted, state->state, kind);

		if (all.ns >= tree->least_ns)
			g_array_append_val(kinds, all);
	}
	g_array_sort(kinds, cause_largest_first);
	for (guint i = 0; i < kinds->len; i++)
		add_kind(tree, cause_at(kinds, i), i + 1 == kinds->len);
}

static void add_columns(struct document *doc)
{
	document_column(doc, "cause", "working time", COLUMN_NAME);
	document_column(doc, "share", "share", COLUMN_NUMBER);
	document_column(doc, "ns", "time", COLUMN_DURATION);
	document_column(doc, "count", "times", COLUMN_NUMBER);
	document_column(doc, "mean_ns", "each", COLUMN_DURATION);
	document_column(doc, "longest_ns", "worst", COLUMN_DURATION);
}

void causes_add_tree(struct document *doc, const struct series_group *group)
{
	static const enum time_key states[] = { TIME_CPU, TIME_WAITING, TIME_BLOCKED };
	g_autoptr(GArray) sorted = causes_sorted(&group->causes);
	double working_ns = causes_working_ns(&group->causes);
	gboolean all = document_has_text(doc) && document_shows_all(doc);
	struct tree tree = { doc,
			     group,
			     sorted,
			     working_ns,
			     MAX(all ? 0 : LEAST_SHARE * working_ns, 1),
			     all ? G_MAXUINT : MOST_NAMES,
			     all ? G_MAXUINT : MOST_OWN_FUNCTIONS };
	struct cause sums[G_N_ELEMENTS(states)];

	if (!working_ns)
		return;
	for (guint i = 0; i < G_N_ELEMENTS(states); i++)
		sums[i] = sum(sorted, states[i], CAUSE_KINDS);
	qsort(sums, G_N_ELEMENTS(sums), sizeof(*sums), cause_largest_first);
	document_table(doc, "tree", 2);
	add_columns(doc);
	for (guint i = 0; i < G_N_ELEMENTS(sums) && sums[i].ns >= tree.least_ns; i++)
		add_state(&tree, &sums[i]);
	document_end(doc);
}
