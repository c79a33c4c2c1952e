// SPDX-License-Identifier: GPL-2.0-only
#include "request.h"

#include <math.h>

#include "../cli.h"
#include "command.h"
#include "record/control/cgroup.h"
#include "counting.h"
#include "discovery.h"
#include "sampling.h"

#define DEFAULT_OUTPUT "trace.bin"
#define TARGETS "-- COMMAND, -p PID, -G CGROUP, --unit NAME, --container ID or -a"
#define MOUNTS "/proc/self/mounts"
#define MAX_SECONDS 1e9
#define MAX_PID (4 * 1024 * 1024)

/* The options that need more than parsing, as typed. */
struct typed {
	struct counting counting;
	struct sampling sampling;
	struct discovery discovery;
	char **pids;
	char **cgroups;
	char **units;
	char **containers;
	gboolean machine;
	gboolean stacks;
	gboolean no_functions;
	char *duration;
	char *user;
};

static void add_options(struct request *request, struct typed *typed, GOptionContext *context)
{
	const GOptionEntry entries[] = {
		CLI_TEXTS("pid", 'p', &typed->pids, "PID",
			  "Record this process and its descendants until it exits"),
		CLI_TEXTS("cgroup", 'G', &typed->cgroups, "CGROUP",
			  "Record what runs in this cgroup, or below it, until Ctrl-C"),
		CLI_TEXTS("unit", 0, &typed->units, "NAME",
			  "Record this systemd unit, across its restarts, until Ctrl-C"),
		CLI_TEXTS("container", 0, &typed->containers, "ID",
			  "The same for a Docker, Podman or Kubernetes container"),
		CLI_FLAG("all", 'a', &typed->machine, "Record the whole machine until Ctrl-C"),
		CLI_TEXT("duration", 0, &typed->duration, "SECONDS",
			 "Stop after this long; a COMMAND then gets SIGTERM"),
		CLI_TEXT("output", 'o', &request->output, "FILE",
			 "Write the trace here (default " DEFAULT_OUTPUT
			 "); - is standard output, and a name in .zst compresses it"),
		CLI_FLAG("force", 0, &request->force,
			 "Let the trace replace a file of another kind"),
		CLI_TEXT("user", 0, &typed->user, "NAME",
			 "Run COMMAND as this user, in a clean environment; they own the trace"),
		CLI_FLAG("stacks", 0, &typed->stacks,
			 "Record whole call stacks, on a CPU and for each wait"),
		CLI_FLAG("no-functions", 0, &typed->no_functions,
			 "Do not note which functions run, nor the paths of their files"),
		CLI_TEXTS(G_OPTION_REMAINING, 0, &request->command, NULL, NULL),
		G_OPTION_ENTRY_NULL,
	};

	g_option_context_add_main_entries(context, entries, NULL);
	environment_add_options(&request->environment, context);
	length_add_options(&request->length, context);
	counting_add_options(&typed->counting, context);
	sampling_add_options(&typed->sampling, context);
	discovery_add_options(&typed->discovery, context);
}

static guint count_of(char **values)
{
	return values ? g_strv_length(values) : 0;
}

static bool find_cgroup(const struct typed *typed, struct cgroup_target *target, GError **error)
{
	if (typed->units)
		return cgroup_find_unit(MOUNTS, typed->units[0], target, error);
	if (typed->containers)
		return cgroup_find_container(MOUNTS, typed->containers[0], target, error);
	return cgroup_find(MOUNTS, typed->cgroups[0], &target->id, error);
}

static bool choose_target(struct request *request, const struct typed *typed, GError **error)
{
	guint pids = count_of(typed->pids);
	guint cgroups = count_of(typed->cgroups) + count_of(typed->units) +
			count_of(typed->containers);
	guint targets = pids + cgroups + !!typed->machine + !!request->command;
	guint32 pid = 0;

	if (!targets)
		return cli_misuse(error, "nothing to record: give " TARGETS);
	if (targets > 1)
		return cli_misuse(error, "more than one target: give one of " TARGETS);
	if (cgroups) {
		request->scope = APPFP_SCOPE_CGROUP;
		return find_cgroup(typed, &request->plan->cgroup, error);
	}
	if (pids && !cli_number("-p", typed->pids[0], 1, MAX_PID, &pid, error))
		return false;
	request->pid = (pid_t)pid;
	if (!typed->machine)
		request->scope = pids ? APPFP_SCOPE_PROCESS : APPFP_SCOPE_COMMAND;
	return true;
}

static bool parse_duration(const char *text, gint64 *duration_us, GError **error)
{
	char *end;
	double seconds = g_ascii_strtod(text, &end);

	if (*end || isnan(seconds) || seconds <= 0 || seconds > MAX_SECONDS)
		return cli_misuse(error, "--duration takes seconds above 0, such as 2.5, not '%s'",
				  text);
	*duration_us = (gint64)ceil(seconds * G_USEC_PER_SEC);
	return true;
}

static void list_event_files(struct request *request, const char *list)
{
	g_auto(GStrv) items = event_split(list ?: "");

	for (char **item = items; *item; item++)
		if (**item == '@')
			g_ptr_array_add(request->inputs, g_strdup(*item + 1));
}

static void list_option_inputs(struct request *request, const struct typed *typed)
{
	for (char **list = typed->counting.events; list && *list; list++)
		list_event_files(request, *list);
	for (char **list = typed->sampling.events; list && *list; list++)
		list_event_files(request, *list);
	list_event_files(request, typed->counting.reference);
	if (typed->counting.perf_list)
		g_ptr_array_add(request->inputs, g_strdup(typed->counting.perf_list));
}

static bool check_command(struct request *request, GError **error)
{
	struct environment *environment = &request->environment;

	if (request->pid)
		g_ptr_array_add(request->inputs, g_strdup_printf("/proc/%d/exe", request->pid));
	if (!request->command)
		return !(environment->given || environment->preserve) ||
		       cli_misuse(error, "--env and --preserve-env go with -- COMMAND");
	if (!environment_settle(environment, request->account, error))
		return false;
	command_list_inputs(request->command, environment, request->inputs);
	return true;
}

static bool choose_stacks(struct plan *plan, const struct typed *typed, GError **error)
{
	if (typed->stacks && typed->no_functions)
		return cli_misuse(error, "give --stacks or --no-functions, not both");
	if (!typed->no_functions)
		plan->stacks = typed->stacks ? APPFP_STACKS_WHOLE : APPFP_STACKS_PLACES;
	return true;
}

static bool check(struct request *request, struct typed *typed, GError **error)
{
	list_option_inputs(request, typed);
	request->named_events = typed->counting.events;
	if (!counting_take(&typed->counting, &request->sources, request->plan, error) ||
	    !sampling_take(&typed->sampling, &request->sources, request->plan, error) ||
	    !choose_stacks(request->plan, typed, error) || !choose_target(request, typed, error) ||
	    !length_check(&request->length, request->scope, error) ||
	    !discovery_take(&typed->discovery, request->scope, request->plan, error))
		return false;
	if (typed->duration && !parse_duration(typed->duration, &request->duration_us, error))
		return false;
	if (!request->output)
		request->output = g_strdup(DEFAULT_OUTPUT);
	if (!*request->output)
		return cli_misuse(error, "-o takes a file's name, or - for standard output");
	if (typed->user)
		request->account = account_find(typed->user, error);
	return (!typed->user || request->account) && check_command(request, error);
}

bool request_parse(struct request *request, GOptionContext *context, char **argv, GError **error)
{
	struct typed typed = { 0 };
	bool valid;

	*request = (struct request){ .scope = APPFP_SCOPE_MACHINE, .plan = plan_new() };
	request->inputs = g_ptr_array_new_with_free_func(g_free);
	add_options(request, &typed, context);
	valid = cli_parse(context, argv, error) && check(request, &typed, error);
	sampling_clear(&typed.sampling);
	discovery_clear(&typed.discovery);
	g_strfreev(typed.pids);
	g_strfreev(typed.cgroups);
	g_strfreev(typed.units);
	g_strfreev(typed.containers);
	g_free(typed.duration);
	g_free(typed.user);
	return valid;
}

void request_clear(struct request *request)
{
	g_strfreev(request->command);
	g_free(request->output);
	g_ptr_array_unref(request->inputs);
	environment_clear(&request->environment);
	length_clear(&request->length);
	g_clear_pointer(&request->account, account_free);
	plan_free(request->plan);
	sources_clear(&request->sources);
}

bool request_fit_machine(struct request *request, guint32 machine_flags, GError **error)
{
	bool has_pmu = machine_flags & APPFP_MACHINE_PMU;

	request->has_pmu = machine_flags & EVENT_HAS_COUNTERS;
	request->plan->owner_uid = request->account ? request->account->uid : 0;
	request->plan->owner_gid = request->account ? request->account->gid : 0;
	length_fit_plan(&request->length, request->plan, has_pmu);
	request->plan->generic = !request->named_events;
	if (request->plan->generic)
		plan_add_useful_tracepoints(request->plan, &request->sources);
	return counting_settle(request->plan, &request->sources, has_pmu, error);
}
