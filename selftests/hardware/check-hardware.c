// SPDX-License-Identifier: GPL-2.0-only
/*
 * check-hardware [--quick]: runs loops with known answers under appfp and under perf, and prints
 * a table of how well they agree and of what each costs. The module must be loaded. With --quick
 * the loops are a hundredth as long, which is for emulators.
 */
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../module/support/ladder.h"
#include "../module/support/machine.h"
#include "../module/support/model.h"
#include "../module/support/sampled.h"
#include "../module/support/sandbox.h"
#include "../module/support/shell.h"

#define ROW "| %-28s | %-12s | %-18s | %-18s | %s\n"
#define RULE "------------------------------"
#define OVERHEAD_RUNS 5
#define HOT_SHARE 0.9

struct check {
	const char *title;
	/* Prints the row, and returns whether nothing was wrong. */
	bool (*run)(const struct check *check, int cpu);
	const char *command; /* it lacks only the number of steps */
	long steps;
	const char *subject; /* an event, or a kind of bottleneck */
	double per_step;     /* the known answer, or 0 if only perf can say */
	double tolerance;
	const char *not_on_a_model;
};

static int shortening = 1;
static bool has_perf;
static volatile sig_atomic_t interrupted;

static bool print_row(const struct check *check, const char *known, const char *appfp,
		      const char *perf, bool right)
{
	printf(ROW, check->title, known, appfp, has_perf ? perf : "-", right ? "ok" : "DIFFERS");
	return right;
}

static bool cannot_tell(const struct check *check, const char *reason)
{
	printf(ROW, check->title, "-", "-", "-", g_strconcat("cannot tell: ", reason, NULL));
	return true;
}

static long steps_of(const struct check *check)
{
	return MAX(1, check->steps / shortening);
}

static char *command_of(const struct check *check)
{
	return g_strdup_printf("%s %ld", check->command, steps_of(check));
}

/* On a hybrid CPU, the command may have started on the other type of core. */
static json_t *busiest_program(const char *path)
{
	json_t *programs = get_array(read_json("%s --rank", path), "programs"), *entry,
	       *best = NULL;
	size_t i;

	json_array_foreach(programs, i, entry)
		if (!best || get_number(entry, "cpu_ns") > get_number(best, "cpu_ns"))
			best = entry;
	if (!best)
		fail("%s has no program", path);
	return best;
}

/* The counts are NAN for an event that was not counted. */
static double appfp_count(const char *event)
{
	json_t *program = busiest_program("trace"), *total;
	const char *list = place_of(program, "events", event) >= 0 ? "events" : "unranked";

	if (g_str_equal(event, get_string(program, "reference")))
		return get_number(program, "reference_total");
	if (place_of(program, list, event) < 0)
		return NAN;
	total = json_object_get(get_named(program, list, event), "total");
	return json_is_number(total) ? json_number_value(total) : NAN;
}

/* On a hybrid CPU there is a line for each type of core. */
static double perf_count(void)
{
	double sum = NAN;

	for (char **line = g_strsplit(read_text("perf.csv"), "\n", 0); *line; line++)
		if (g_ascii_isdigit(**line))
			sum = (isnan(sum) ? 0 : sum) + g_ascii_strtod(*line, NULL);
	return sum;
}

static char *count_text(double count, double truth)
{
	if (isnan(count))
		return "not counted";
	if (!(truth > 0))
		return g_strdup_printf("%.3g", count);
	return g_strdup_printf("%.3g (%+.2f%%)", count, 100 * (count / truth - 1));
}

/* A model counts no real instruction, so `drive` takes the loop's place and prints the answer. */
static char *plant(const struct check *check, int cpu)
{
	model_default("");
	write_text("script", g_strdup_printf("200 c0=2000 3c=1000 %x=5\n",
					     model_core_of(cpu) == MODEL_ZEN4 ? 0xc3 : 0xc5));
	return "drive phases script";
}

static double known_count(const struct check *check, const char *output)
{
	double instructions;

	if (!has_model())
		return check->per_step * steps_of(check);
	instructions = number_after(output, "total r00c0");
	return g_str_equal(check->subject, "instructions") ? instructions : instructions / 400;
}

/* appfp has its default events, which take turns. perf counts the one event all the time. */
static bool check_count(const struct check *check, int cpu)
{
	char *command = has_model() ? plant(check, cpu) : command_of(check);
	double known = known_count(check, must_run("appfp record -o trace -- %s", command));
	double ours = appfp_count(check->subject), theirs = NAN, their_known = known, truth;

	if (has_perf) {
		their_known = known_count(check, must_run("perf stat -x, -o perf.csv -e %s -- %s",
							  check->subject, command));
		theirs = perf_count();
	}
	if (has_perf && !(theirs > 0) && !(ours > 0))
		return cannot_tell(check,
				   g_strconcat("this PMU does not count ", check->subject, NULL));
	truth = known ?: theirs;
	if (!(truth > 0))
		return cannot_tell(check, "only perf can give the answer");
	return print_row(check, known ? count_text(known, 0) : "as perf", count_text(ours, truth),
			 count_text(theirs, their_known),
			 fabs(ours / truth - 1) <= check->tolerance);
}

/* The kind that is named, with its share; or NULL if the events give no share at all. */
static char *bottleneck_text(const char *path)
{
	json_t *program = busiest_program(path);
	json_t *first = json_array_get(get_array(program, "bottlenecks"), 0);

	if (!first)
		return NULL;
	if (!json_is_string(json_object_get(program, "bottleneck")))
		return "none";
	return g_strdup_printf("%s %.0f%%%s", get_string(first, "kind"),
			       100 * get_number(first, "share"),
			       json_is_true(json_object_get(first, "estimate")) ? " est." : "");
}

/* perf counts the events that appfp would, and appfp-read judges both. */
static char *perf_stat(void)
{
	return g_strchomp(must_run("appfp events --for-perf"));
}

static bool check_bottleneck(const struct check *check, int cpu)
{
	char *ours, *theirs = NULL;

	must_run("appfp record -o trace -- %s", command_of(check));
	ours = bottleneck_text("trace");
	if (has_perf) {
		must_run("%s -- %s", perf_stat(), command_of(check));
		theirs = bottleneck_text("perf.csv");
	}
	if (!ours && !theirs)
		return cannot_tell(check, "this PMU counts none of the events for it");
	return print_row(check, check->subject, ours ?: "no answer", theirs ?: "no answer",
			 ours && g_str_has_prefix(ours, check->subject));
}

static double perf_hot_share(const char *event, const char *command)
{
	double hot = 0, all = 0;

	must_run("perf record -o perf.data -e %s -- %s", event, command);
	for (char **line = g_strsplit(must_run("perf script -F ip,sym"), "\n", 0); *line; line++) {
		hot += g_str_has_suffix(*line, " hot");
		all += g_str_has_suffix(*line, " hot") || g_str_has_suffix(*line, " cold");
	}
	return hot / all;
}

static bool check_samples(const struct check *check, int cpu)
{
	/* Even a quick run needs some hundreds of samples, from many laps. */
	const char *period = shortening > 1 ? "--period 200000" : "";
	char *command = g_strdup_printf("%s %ld", check->command, MAX(100, steps_of(check)));
	struct outcome outcome;
	double ours, theirs;

	allow_slow_samples();
	outcome = run("appfp record -o trace --sample %s %s -- %s", check->subject, period,
		      command);
	if (outcome.status && run("perf record -e %s true", check->subject).status)
		return cannot_tell(check, "this PMU has no precise samples");
	if (outcome.status)
		fail("%s", outcome.err);
	ours = share_of(read_top(""), "hotspot", "hot");
	theirs = has_perf ? perf_hot_share(check->subject, command) : NAN;
	return print_row(check, g_strdup_printf("%.0f%%", 100 * HOT_SHARE),
			 g_strdup_printf("%.1f%%", 100 * ours),
			 g_strdup_printf("%.1f%%", 100 * theirs),
			 fabs(ours - HOT_SHARE) <= check->tolerance);
}

static struct climb climb_with_perf(void)
{
	struct climb climb = {};
	char event[64], symbol[16];
	unsigned long long ip;

	must_run("perf record -o perf.data -e " CALLS_AND_RETURNS " -c 1 -T -- %s",
		 ladder_command());
	for (char **line = g_strsplit(must_run("perf script -F event,ip,sym"), "\n", 0); *line;
	     line++)
		if (sscanf(*line, "%63s %llx %15s", event, &ip, symbol) == 3 &&
		    g_str_equal(symbol, "ladder"))
			climb_add(&climb, ip, strstr(event, "2c4"));
	return climb;
}

static char *climb_text(struct climb climb)
{
	return g_strdup_printf("%u of %u", climb.backwards, climb.calls + climb.returns);
}

static bool check_order(const struct check *check, int cpu)
{
	const char *obstacle = ladder_obstacle(cpu);
	struct climb ours;

	if (obstacle)
		return cannot_tell(check, obstacle);
	allow_slow_samples();
	ours = climb_with_appfp();
	return print_row(check, "0", climb_text(ours),
			 has_perf ? climb_text(climb_with_perf()) : NULL,
			 ours.turns > 10 && !ours.backwards && !ours.misplaced && !ours.software);
}

/* The load times itself, so that no tracer's start is counted. The three ways take turns. */
static bool check_overhead(const struct check *check, int cpu)
{
	char *perf = has_perf ? g_strconcat(perf_stat(), " --", NULL) : "";
	const char *tracers[3] = { "", "appfp record -o trace --", perf };
	double us[3][OVERHEAD_RUNS], bare, added[3];

	for (int lap = 0; lap < OVERHEAD_RUNS; lap++)
		for (int way = 0; way < 3; way++)
			us[way][lap] = atof(must_run("%s %s", tracers[way], command_of(check)));
	bare = median(us[0], OVERHEAD_RUNS);
	for (int way = 1; way < 3; way++)
		added[way] = 100 * (median(us[way], OVERHEAD_RUNS) / bare - 1);
	printf(ROW, check->title, g_strdup_printf("%.0f ms alone", bare / 1000),
	       g_strdup_printf("%+.1f%%", added[1]),
	       has_perf ? g_strdup_printf("%+.1f%%", added[2]) : "-",
	       g_strdup_printf("runs alone differ by %.1f%%",
			       100 * (us[0][OVERHEAD_RUNS - 1] - us[0][0]) / bare));
	return true;
}

#define NO_PIPELINE "a model has no caches and no pipeline"
#define NO_COSTS "a model has no real costs"

/* Each loop takes about a second. */
static const struct check checks[] = {
	{ "instructions of a loop", check_count, "loop", 4000000000, "instructions", .per_step = 1,
	  .tolerance = 0.01 },
	{ "random branches: misses", check_count, "hurdle branches", 200000000, "branch-misses",
	  .per_step = 0.5, .tolerance = 0.1 },
	{ "random branches: bottleneck", check_bottleneck, "hurdle branches", 200000000, "branch",
	  .not_on_a_model = NO_PIPELINE },
	{ "pointer chase: L1 misses", check_count, "hurdle chase", 1 << 23, "L1-dcache-load-misses",
	  .tolerance = 0.2, .not_on_a_model = NO_PIPELINE },
	{ "pointer chase: bottleneck", check_bottleneck, "hurdle chase", 1 << 23, "memory",
	  .not_on_a_model = NO_PIPELINE },
	{ "large code: L1 misses", check_count, "hurdle code", 50000000, "L1-icache-load-misses",
	  .tolerance = 0.2, .not_on_a_model = NO_PIPELINE },
	{ "large code: bottleneck", check_bottleneck, "hurdle code", 50000000, "frontend",
	  .not_on_a_model = NO_PIPELINE },
	{ "samples in the hot function", check_samples, "hotspot", 1000, "cycles:p",
	  .tolerance = 0.05 },
	{ "PEBS samples out of order", .run = check_order },
};

static const struct check overheads[] = {
	{ "overhead: computing", check_overhead, "load compute", 5, .not_on_a_model = NO_COSTS },
	{ "overhead: system calls", check_overhead, "load files", 20, .not_on_a_model = NO_COSTS },
	{ "overhead: context switches", check_overhead, "load pingpong", 20,
	  .not_on_a_model = NO_COSTS },
};

/* Each check has a process and a directory of its own, so that a failure costs only its row. */
static bool run_check(const struct check *check, int cpu)
{
	pid_t pid;
	int status;

	if (has_model() && check->not_on_a_model)
		return cannot_tell(check, check->not_on_a_model);
	if (!has_pmu() && check->run != check_overhead)
		return cannot_tell(check, "this machine has no PMU");
	pid = fork();
	CHECK(pid >= 0);
	if (!pid) {
		sandbox_enter();
		pin_to_cpu(cpu);
		exit(!check->run(check, cpu));
	}
	status = finish(pid);
	if (status > 1)
		printf(ROW, check->title, "-", "-", "-", "FAILED, for the reason above");
	return !status;
}

static bool run_checks(const struct check *list, size_t count, int cpu)
{
	bool right = true;

	for (size_t i = 0; i < count && !interrupted; i++)
		right &= run_check(&list[i], cpu);
	return right;
}

static void describe_machine(void)
{
	fputs(must_run(
		      "appfp --version; perf --version 2>/dev/null || echo 'perf is not installed'"),
	      stdout);
	fputs(must_run("uname -srm; sed -n 's/^model name.*: //p' /proc/cpuinfo | head -n 1"),
	      stdout);
	if (has_model())
		puts("This PMU is a software model, and not hardware.\n"
		     "Each run on it has a known count of its own, and the table gives that of appfp's run.");
	printf("\n%s\n", run("appfp status").out);
}

static void interrupt(int number)
{
	interrupted = 1;
}

int main(int argc, char **argv)
{
	bool right = true;

	if (argc == 2 && g_str_equal(argv[1], "--quick"))
		shortening = 100;
	if (argc > 1 && shortening == 1) {
		fputs("usage: check-hardware [--quick]\n", stderr);
		return 2;
	}
	setlinebuf(stdout);
	setenv("LC_ALL", "C", 1);
	/* The check that is running ends first, and puts the machine's settings back. */
	signal(SIGINT, interrupt);
	has_perf = !run("perf --version").status;
	describe_machine();
	printf(ROW, "check", "known", "appfp", "perf", "result");
	printf("|%.30s|%.14s|%.20s|%.20s|%.8s\n", RULE, RULE, RULE, RULE, RULE);
	for (int type = 0; type < core_types() && !interrupted; type++) {
		if (core_types() > 1)
			printf(ROW, g_strdup_printf("on %s:", pmu_of(cpu_of_type(type))), "", "",
			       "", "");
		right &= run_checks(checks, G_N_ELEMENTS(checks), cpu_of_type(type));
	}
	right &= run_checks(overheads, G_N_ELEMENTS(overheads), cpu_of_type(0));
	return !right || interrupted;
}
