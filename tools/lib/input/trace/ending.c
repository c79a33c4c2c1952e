// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/ending.h"

#include "util/text.h"

#include <glib.h>

static const struct {
	const char *key;
	const char *words;
} reasons[] = {
	[APPFP_ENDING_EXITED] = { "exited", "the program exited" },
	[APPFP_ENDING_FAILED] = { "failed", "the command failed" },
	[APPFP_ENDING_DURATION] = { "duration", "the duration was over" },
	[APPFP_ENDING_INTERRUPTED] = { "interrupted", "the recorder was interrupted" },
	[APPFP_ENDING_MOST_RUNS] = { "most-runs", "--repeat auto makes no more" },
	[APPFP_ENDING_SETTLED] = { "settled", "the ranking is stable" },
	[APPFP_ENDING_DRIFTING] = { "drifting",
				    "the program changes too slowly for the intervals to narrow" },
	[APPFP_ENDING_STEADY] = { "steady",
				  "the program is steady, so the result is stable with no ranking" },
	[APPFP_ENDING_NO_REFERENCE] = { "no-reference",
					"the reference counts nothing, so there is no ranking" },
	[APPFP_ENDING_BRIEF] = { "brief", "the program's slices are too short to rank" },
	[APPFP_ENDING_IDLE] = { "idle", "the target is idle" },
	[APPFP_ENDING_NO_INPUT] = { "no-input",
				    "standard input is a pipe, and is used up; to repeat, redirect it from a file" },
};

const char *ending_key(const struct appfp_ending *ending)
{
	return ending->reason < G_N_ELEMENTS(reasons) ? reasons[ending->reason].key : NULL;
}

char *ending_describe(const struct appfp_ending *ending)
{
	GString *text = g_string_new("stopped");

	if (ending->runs)
		g_string_append_printf(text, " after %u run%s", ending->runs,
				       text_plural(ending->runs));
	if (ending->runs && ending->reason == APPFP_ENDING_EXITED)
		g_string_append(text, ", as asked");
	else if (ending_key(ending))
		g_string_append_printf(text, ": %s", reasons[ending->reason].words);
	return g_string_free(text, FALSE);
}
