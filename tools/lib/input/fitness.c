// SPDX-License-Identifier: GPL-2.0-only
#include "input/fitness.h"

#include "util/text.h"

#include <sys/wait.h>

#define AGAIN "record it again"
#define MEND "make the command succeed, and record it again"

static const struct {
	const char *key;
	const char *words; /* NULL if the run's status says it */
	const char *advice;
} flaws[] = {
	[FITNESS_SOUND] = { NULL, NULL, NULL },
	[FITNESS_LATER_FAILURE] = { "later-failure", "was followed by a repeat that failed", MEND },
	[FITNESS_SURVIVORS] = { "survivors", "left processes running",
				"make the command wait for them, or choose what to judge with --program" },
	[FITNESS_FAILED] = { "failed", NULL, MEND },
	[FITNESS_KILLED] = { "killed", NULL, MEND },
	[FITNESS_CUT] = { "cut", "is cut short", "copy or record it again" },
	[FITNESS_LOST] = { "lost", "lost records", AGAIN },
	[FITNESS_DAMAGED] = { "damaged", "is damaged", "copy or record it again" },
	[FITNESS_BAD_LINES] = { "bad-lines", "has lines that are unreadable or missing",
				"count it again with 'perf stat -o FILE'" },
	[FITNESS_UNKNOWN] = { "unknown", "has a flaw that only a newer appfp knows", AGAIN },
};

static const struct {
	const char *key;
	const char *words;
} extents[] = {
	[FITNESS_WHOLE] = { "whole", NULL },
	[FITNESS_PART] = { "part", "was not seen from its start to its exit" },
	[FITNESS_ATTACHED] = { "attached", "was recorded with -p" },
	[FITNESS_STOPPED] = { "stopped",
			      "was ended by --duration, --until-stable or an interrupt" },
};

enum fitness_flaw fitness_of_trace(const struct trace *trace)
{
	if (trace->unreadable || trace->damaged)
		return FITNESS_DAMAGED;
	if (trace->lost[APPFP_LOSS_RECORDS] || trace->lost[APPFP_LOSS_THREADS] ||
	    trace->lost[APPFP_LOSS_CPUS] || trace->lost[TRACE_LOSS_OTHER])
		return FITNESS_LOST;
	return trace->cut_bytes ? FITNESS_CUT : FITNESS_SOUND;
}

gboolean fitness_is_success(const struct fitness *fitness)
{
	return fitness->flaw <= FITNESS_LATER_FAILURE && fitness->extent != FITNESS_STOPPED &&
	       !fitness->status && !fitness->child_crash;
}

gboolean fitness_same_ending(const struct fitness *left, const struct fitness *right)
{
	return left->status == right->status && left->child_crash == right->child_crash &&
	       (left->extent == FITNESS_STOPPED) == (right->extent == FITNESS_STOPPED);
}

char *fitness_describe(const struct fitness *fitness)
{
	if (flaws[fitness->flaw].words)
		return g_strdup(flaws[fitness->flaw].words);
	if (!WIFEXITED(fitness->status))
		return g_strconcat("died of ", text_signal(WTERMSIG(fitness->status)).text, NULL);
	if (fitness->status)
		return g_strdup_printf("exited with status %u", WEXITSTATUS(fitness->status));
	if (fitness->flaw)
		return g_strdup("was the last before a repeat that could not start");
	if (fitness->child_crash)
		return g_strconcat("had a process that died of ",
				   text_signal(fitness->child_crash).text, NULL);
	return g_strdup(extents[fitness->extent].words ?: "exited with status 0");
}

const char *fitness_advice(enum fitness_flaw flaw)
{
	return flaws[flaw].advice;
}

const char *fitness_flaw_key(enum fitness_flaw flaw)
{
	return flaws[flaw].key;
}

const char *fitness_extent_key(enum fitness_extent extent)
{
	return extents[extent].key;
}

enum fitness_flaw fitness_find_flaw(const char *key)
{
	for (guint flaw = 0; flaw < G_N_ELEMENTS(flaws); flaw++)
		if (!g_strcmp0(flaws[flaw].key, key))
			return flaw;
	return FITNESS_UNKNOWN;
}

enum fitness_extent fitness_find_extent(const char *key)
{
	for (guint extent = 0; extent < G_N_ELEMENTS(extents); extent++)
		if (!g_strcmp0(extents[extent].key, key))
			return extent;
	return FITNESS_PART;
}
