// SPDX-License-Identifier: GPL-2.0-only
/* The one command that would say more about a cause. */
#include "causes.h"

#include "read/views/stacks/functions.h"

#include <string.h>

static char *quote(const char *word)
{
	static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._+-:@=,";

	return *word && !word[strspn(word, plain)] ? g_strdup(word) : g_shell_quote(word);
}

/* How `appfp record` would be told to record the same again. */
static char *target_of(const struct study *study, const struct series_group *group)
{
	g_autofree char *name = quote(group->name);

	if (study_input(study, 0)->trace->scope == APPFP_SCOPE_COMMAND)
		return g_strdup("-- COMMAND");
	if (group->pid)
		return g_strdup_printf("--duration 10 -p %u", group->pid);
	if (group->kind == SERIES_CGROUP)
		return g_strdup_printf("--duration 10 --cgroup %s", name);
	return g_strdup_printf("--duration 10 -p $(pidof -xs %s)", name);
}

static char *record_again(const struct study *study, const struct series_group *group,
			  const char *aim, const char *options, const char *view)
{
	g_autofree char *target = target_of(study, group);

	return g_strdup_printf("To see %s: appfp record %s %s && appfp-read trace.bin %s", aim,
			       options, target, view);
}

static char *read_again(const struct study *study, const char *aim, const char *options)
{
	const struct input *input = study_input(study, 0);
	g_autofree char *trace = quote(input->live ? "TRACE" : input->name);

	return g_strdup_printf("To see %s: appfp-read %s %s", aim, trace, options);
}

static char *look_at_stacks(const struct study *study, const struct series_group *group,
			    const char *aim)
{
	static const char view[] = "--report -o report.html";

	if (!functions_recorded(study, APPFP_RECORDING_STACKS))
		return record_again(study, group, aim, "--stacks", view);
	if (study->view->saves == CONTENT_REPORT)
		return read_again(study, "the source lines", "--samples --top");
	return read_again(study, "the flame graph", view);
}

static char *look_at_party(const struct study *study, const struct series_group *group,
			   const struct cause *cause)
{
	g_autofree char *name = quote(cause->name ?: ""), *aim = NULL, *options = NULL;

	if (cause->kind == CAUSE_PEER && !cause->pid && !cause->of_member)
		return record_again(study, group, "whom it talks to", "--discover", "--graph");
	if (cause->name && !cause->of_member && cause->pid && cause->kind != CAUSE_NEIGHBOUR)
		return g_strdup_printf(
			"To see what holds %s up: appfp record --duration 10 -p %u && appfp-read trace.bin --rank",
			cause->name, cause->pid);
	if (!cause->name || !cause->of_member)
		return g_strdup(
			"To see what the other programs are doing: appfp record --duration 10 -a && appfp-read trace.bin --rank");
	if (g_str_equal(cause->name, group->name) && cause->kind == CAUSE_LOCK)
		return look_at_stacks(study, group, "which functions wait for the lock");
	if (g_str_equal(cause->name, group->name))
		return read_again(study, "which threads wait, and which hold them up",
				  "--rank --by thread");
	aim = g_strdup_printf("where the time of %s goes", cause->name);
	options = g_strdup_printf("--rank --program %s", name);
	return read_again(study, aim, options);
}

static char *look_at_quota(const struct cause *cause)
{
	g_autofree char *path = g_strconcat("/sys/fs/cgroup", cause->name, "/cpu.max", NULL);
	g_autofree char *file = quote(path);

	return g_strdup_printf("To see the quota and its period: cat %s", file);
}

char *causes_next_step(const struct study *study, const struct series_group *group,
		       const struct lead *lead)
{
	switch (lead->most.kind) {
	case CAUSE_CODE:
		return look_at_stacks(study, group,
				      group->causes.stacks.sums ? "what calls these functions" :
								  "in which functions");
	case CAUSE_FAULT:
		return look_at_stacks(study, group, "which functions fault");
	case CAUSE_SYSCALL:
		return look_at_stacks(study, group, "which functions make the calls");
	case CAUSE_SLEEP:
		return look_at_stacks(study, group, "which functions sleep");
	case CAUSE_DISK:
		return record_again(study, group, "which files", "--discover", "--profile");
	case CAUSE_NEIGHBOUR:
	case CAUSE_LOCK:
	case CAUSE_PEER:
		return look_at_party(study, group, &lead->most);
	case CAUSE_OWN_THREADS:
		return read_again(study, "which threads compete", "--summary --by thread");
	case CAUSE_THROTTLED:
		return look_at_quota(&lead->most);
	case CAUSE_INTERRUPT:
		return g_strdup("To see which interrupts: watch -d cat /proc/softirqs");
	case CAUSE_STEAL:
		return g_strdup(
			"To see whether the host is still overloaded (column st): vmstat 1");
	default:
		return read_again(study, "when it happens", "--timeline -o trace.json");
	}
}
