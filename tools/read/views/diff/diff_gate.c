// SPDX-License-Identifier: GPL-2.0-only
/* The verdict of --fail-above. */
#include "diff.h"
#include "util/text.h"

/* The costs that rose by more than the limit. */
struct excess {
	GString *sure;
	GString *unsure;
	guint runs_needed; /* the fewest a side that would make one of the unsure rises sure */
};

static void list_row(GString *list, const char *program, const struct comparison_row *row)
{
	text_list(list, "%s%s%s %+.1f%% (%+.1f%% to %+.1f%%)", program ?: "", program ? " " : "",
		  row->name, 100 * (row->change.ratio - 1), 100 * (row->change.low - 1),
		  100 * (row->change.high - 1));
}

/* Among a machine's many small programs, some always rise by chance. */
static void add_excess(struct excess *excess, const struct comparison *comparison, double limit,
		       gboolean named)
{
	const char *program = named ? comparison->sides->program : NULL;

	for (guint i = 0; i < comparison->rows->len; i++) {
		const struct comparison_row *row = comparison_row(comparison, i);

		if (row->kind == COMPARISON_EVENT || row->ignored || row->change.ratio <= 1 + limit)
			continue;
		if (row->change.real) {
			list_row(excess->sure, program, row);
		} else if (comparison->sides->busy) {
			guint runs = change_runs_needed(&row->sides, row->chance);

			list_row(excess->unsure, program, row);
			excess->runs_needed = MIN(excess->runs_needed, runs);
		}
	}
}

/* Each busy program has to be judged, and at least one program. */
static const char *find_obstacle(const GPtrArray *programs)
{
	gboolean judged = FALSE;

	for (guint i = 0; i < programs->len; i++) {
		const struct sides *sides = programs->pdata[i];

		if (sides->busy && sides->unfit)
			return sides->unfit;
		judged |= !sides->unfit;
	}
	return judged ? NULL : ((const struct sides *)programs->pdata[0])->unfit;
}

static char *describe_pass(const GPtrArray *programs, double limit)
{
	const char *unit = ((const struct sides *)programs->pdata[0])->unit;
	GString *text = g_string_new(NULL);
	guint judged = 0;

	for (guint i = 0; i < programs->len; i++)
		judged += !((const struct sides *)programs->pdata[i])->unfit;
	if (programs->len > 1)
		g_string_printf(
			text,
			"Passed: no cost of a busy program rose by more than %g%%, and no other program shows a significant rise of that size. Of %u programs, %u could be judged",
			100 * limit, programs->len, judged);
	else
		g_string_printf(text, "Passed: no cost rose by more than %g%%%s%s", 100 * limit,
				unit ? ", for the same " : "", unit ?: "");
	return g_string_free(g_string_append_c(text, '.'), FALSE);
}

gboolean diff_gate_refuse(const char *reason, GError **error)
{
	return view_fail(error, "--fail-above cannot be judged: %s", reason);
}

gboolean diff_gate_judge(struct study *study, struct diff_result *result, double limit,
			 GError **error)
{
	g_autoptr(GString) sure = g_string_new(NULL);
	g_autoptr(GString) unsure = g_string_new(NULL);
	struct excess excess = { sure, unsure, G_MAXUINT };
	const char *obstacle = find_obstacle(result->programs);

	for (guint i = 0; i < result->comparisons->len; i++) {
		const struct comparison *comparison = result->comparisons->pdata[i];

		if (!comparison->sides->unfit)
			add_excess(&excess, comparison, limit, result->programs->len > 1);
	}
	if (sure->len) {
		study->unmet = TRUE;
		result->gate = g_strdup_printf("Failed: above %g%%, and beyond the spread: %s.",
					       100 * limit, sure->str);
	} else if (obstacle) {
		return diff_gate_refuse(obstacle, error);
	} else if (unsure->len) {
		study->unsettled = TRUE;
		result->runs_needed = excess.runs_needed;
		result->gate = g_strdup_printf(
			"Not settled: above %g%%, but within the spread: %s. About %u runs a side would settle it.",
			100 * limit, unsure->str, excess.runs_needed);
	} else {
		result->gate = describe_pass(result->programs, limit);
	}
	return TRUE;
}
