// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/watch/tracked.h"

#include "analysis/fingerprint/distance.h"
#include "analysis/fingerprint/sketch.h"
#include "analysis/watch/blame.h"
#include "analysis/watch/verdict.h"

#include <math.h>

/* All of these are CPU time. A process is judged at the first, and then ever more rarely. */
#define FIRST_LOOK_NS RUN_START_NS(0)
#define NEXT_LOOK 1.25
#define LEAST_LAST_LOOK_NS 5e7
/*
 * Nothing is said against it before the first of these. If its start was missed it may be in any
 * phase, and the system calls of a start take long to add up. It then gets as long as the enrolled
 * run took, up to the second or, if it has that name, the third.
 */
#define PATIENCE_NS RUN_START_NS(1)
#define UNKNOWN_PATIENCE_NS 4e9
#define MISMATCH_PATIENCE_NS 3e10
/* A stranger's measurements start afresh after this, in case it has become something known. */
#define LONGEST_STRETCH_NS 6e10

/* The share of one CPU that makes it busy. */
#define BUSY 0.05
/* The stretches in a row that must be unlike a program that it was found to be. */
#define STRIKES 2
#define RECOVERED 0.95
/* With no PMU, time is mostly that of a virtual machine, which varies more. */
#define SLOW_WITHOUT_PMU 0.7
/* The cause of a slowdown is sought in the last one or two spans of this much CPU time. */
#define BLAMED_NS 5e8

struct tracked {
	struct tracked_context *context;
	struct report_state state;
	const struct run *enrolled; /* the nearest run of its program */
	const struct catalog *catalog;
	struct sums sums; /* of the stretch that the sketch covers */
	/* Both are NULL while it rests. */
	struct sketch *sketch;
	struct pace *pace;
	const char *core; /* of the slices in the pace; NULL if they are of several types */
	double look_ns;
	/* The sketch's CPU time and length at the last look. */
	double looked_cpu_ns;
	double looked_wall_ns;
	gboolean from_start; /* the sketch is */
	gboolean steady;     /* a stretch without its start is known to match */
	gboolean ambiguous;
	guint strikes;
	guint64 now;
	struct server *server;
	gboolean executed; /* its file, while it was being watched */
	gboolean has_replied;
	gboolean has_listened;
	struct causes on_cpu[2]; /* the span that is growing, and the one before */
	double span_ns;
};

struct tracked *tracked_new(struct tracked_context *context, guint32 pid, const char *name,
			    gboolean from_start)
{
	struct tracked *tracked = g_new0(struct tracked, 1);

	tracked->context = context;
	tracked->state.pid = pid;
	tracked->state.name = g_strdup(name);
	tracked->from_start = from_start;
	tracked->executed = from_start;
	return tracked;
}

void tracked_rest(struct tracked *tracked)
{
	g_clear_pointer(&tracked->sketch, sketch_free);
	sums_clear(&tracked->sums);
	g_clear_pointer(&tracked->pace, pace_free);
	causes_clear(&tracked->on_cpu[0]);
	causes_clear(&tracked->on_cpu[1]);
	tracked->from_start = FALSE;
}

void tracked_free(struct tracked *tracked)
{
	tracked_rest(tracked);
	g_clear_pointer(&tracked->server, server_unref);
	g_free(tracked->state.name);
	g_free(tracked);
}

const struct report_state *tracked_state(const struct tracked *tracked)
{
	return &tracked->state;
}

static void say(const struct tracked *tracked, struct report report)
{
	report.time_ns = tracked->now;
	report.state = &tracked->state;
	report_send(&tracked->context->sink, &report);
}

static void say_verdict(const struct tracked *tracked, enum report_kind kind,
			const struct verdict *verdict)
{
	double distance = verdict->found.program ? verdict->found.distance :
						   match_candidate(verdict->match, 0)->distance;

	say(tracked,
	    (struct report){ .kind = kind, .match = verdict->match, .distance = distance });
}

/* Its speed is then its server's. */
static gboolean goes_by_replies(const struct tracked *tracked)
{
	return tracked->enrolled && tracked->enrolled->service_ns > 0 &&
	       tracked->catalog->replies_id != CATALOG_NONE &&
	       g_strcmp0(pace_read(tracked->pace, tracked->enrolled).unit, CATALOG_PROGRESS) != 0;
}

static void link_server(struct tracked *tracked)
{
	tracked->state.server = NULL;
	if (!tracked->server || !tracked->pace || !goes_by_replies(tracked))
		return;
	tracked->state.server = server_state(tracked->server);
	server_enrol(tracked->server, tracked->state.program, tracked->enrolled);
}

void tracked_join(struct tracked *tracked, struct server *server)
{
	if (server == tracked->server)
		return;
	g_clear_pointer(&tracked->server, server_unref);
	tracked->server = server ? server_ref(server) : NULL;
	link_server(tracked);
}

static gboolean is_slow(const struct tracked *tracked)
{
	return tracked->state.slow || (tracked->state.server && tracked->state.server->slow);
}

static void note_causes(struct tracked *tracked, const struct observation *seen,
			const GArray *causes)
{
	tracked->span_ns += (double)seen->cpu_ns;
	if (tracked->span_ns > BLAMED_NS) {
		causes_clear(&tracked->on_cpu[1]);
		tracked->on_cpu[1] = tracked->on_cpu[0];
		tracked->on_cpu[0] = (struct causes){ 0 };
		tracked->span_ns = 0;
	}
	for (guint i = 0; i < causes->len; i++)
		if (cause_is_in_slice(&g_array_index(causes, struct cause, i)))
			causes_add(&tracked->on_cpu[0], &g_array_index(causes, struct cause, i),
				   CAUSES_TIMELESS);
}

/* Its speed is for each second on a CPU, so only what it does there can be the cause. */
static struct cause blame(const struct tracked *tracked)
{
	const struct pace_reading *pace = &tracked->state.pace;
	struct causes usual = { 0 }, now = { 0 }, growth = { 0 };
	struct cause cause;

	causes_merge(&now, &tracked->on_cpu[0], 1);
	causes_merge(&now, &tracked->on_cpu[1], 1);
	blame_add_enrolled(&usual, tracked->enrolled, 1e9 / pace->enrolled);
	blame_add_growth(&growth, &usual, &now, pace->speed * causes_working_ns(&now) / 1e9);
	cause = blame_first(&growth);
	causes_clear(&usual);
	causes_clear(&now);
	causes_clear(&growth);
	return cause;
}

/* It is slow only if it is so against every run that was enrolled on this kind of machine. */
static struct pace_reading read_pace(const struct tracked *tracked)
{
	const struct fingerprint *program = tracked->state.program;
	struct pace_reading reading = pace_read(tracked->pace, tracked->enrolled);

	if (goes_by_replies(tracked))
		return (struct pace_reading){
			CATALOG_REPLIES, 1e9 / tracked->enrolled->service_ns, NAN, NAN, NAN, 0
		};
	for (guint i = 0; i < program->runs->len && !isnan(reading.standing); i++) {
		const struct run *run = fingerprint_run(program, i);
		g_autofree char *conflict = run_setting_conflict(&run->setting,
								 &tracked->enrolled->setting);

		if (!conflict && run != tracked->enrolled)
			reading.standing = fmax(reading.standing,
						pace_read(tracked->pace, run).standing);
	}
	return reading;
}

static void check_speed(struct tracked *tracked)
{
	struct report_state *state = &tracked->state;
	struct report report = { .kind = state->slow ? REPORT_RECOVERED : REPORT_SLOW,
				 .distance = NAN };
	double slow = tracked->catalog->user_share ? SLOW_WITHOUT_PMU : VERDICT_SLOW;
	const struct pace_reading *pace = &state->pace;

	state->pace = read_pace(tracked);
	if (state->slow ? !(pace->standing >= RECOVERED && pace->overall >= slow * pace->enrolled) :
			  !(pace->standing < slow))
		return;
	state->slow = !state->slow;
	if (state->slow) {
		report.nr_moves = pace_moves(tracked->pace, tracked->enrolled, pace, report.moves);
		report.cause = blame(tracked);
		report.onset_ns = tracked->now - MIN(tracked->now, (guint64)(2 * BLAMED_NS));
	}
	say(tracked, report);
}

static void begin_pace(struct tracked *tracked, const char *core)
{
	g_clear_pointer(&tracked->pace, pace_free);
	tracked->pace = pace_new(tracked->catalog);
	tracked->core = core;
	if (tracked->enrolled)
		pace_remember(tracked->pace, tracked->enrolled->cpu_ns);
}

static void begin_stretch(struct tracked *tracked)
{
	if (tracked->sketch) {
		sketch_free(tracked->sketch);
		sums_clear(&tracked->sums);
		tracked->from_start = FALSE;
	}
	sums_init(&tracked->sums, tracked->catalog, (struct sums_options){ 0 });
	tracked->sketch = sketch_new(&tracked->sums);
	tracked->looked_cpu_ns = 0;
	tracked->looked_wall_ns = 0;
	tracked->look_ns = tracked->enrolled ? fmax(tracked->enrolled->cpu_ns, PATIENCE_NS) :
					       FIRST_LOOK_NS;
}

/* It is one more worker of a server that has been identified as that program. */
static gboolean is_one_more(const struct tracked *tracked, const struct fingerprint *program)
{
	return !tracked->executed && !tracked->state.program && tracked->server &&
	       server_state(tracked->server)->program == program;
}

static void identify(struct tracked *tracked, const struct verdict *verdict)
{
	gboolean news = !is_one_more(tracked, verdict->found.program);
	struct report_state *state = &tracked->state;

	tracked->enrolled = verdict->found.run;
	tracked->steady = !tracked->from_start;
	if (!tracked->core)
		begin_pace(tracked, tracked->enrolled->setting.core);
	pace_remember(tracked->pace, tracked->enrolled->cpu_ns);
	state->program = verdict->found.program;
	state->unknown = FALSE;
	state->pace = read_pace(tracked);
	link_server(tracked);
	if (!verdict->mismatch)
		state->expected = NULL;
	if (news)
		say_verdict(tracked, REPORT_IDENTIFIED, verdict);
}

static void accuse(struct tracked *tracked, const struct verdict *verdict)
{
	if (tracked->state.expected)
		return;
	tracked->state.expected = verdict->namesake->program;
	say_verdict(tracked, REPORT_MISMATCH, verdict);
}

static void say_incomparable(struct tracked *tracked, const struct match *match,
			     const struct run *seen)
{
	const struct fingerprint *program = match->incomparable->pdata[0];
	g_autofree char *obstacle = distance_obstacle(fingerprint_run(program, 0), seen);

	if (tracked->context->said_incomparable)
		return;
	tracked->context->said_incomparable = TRUE;
	say(tracked, (struct report){ .kind = REPORT_NOT_COMPARABLE,
				      .match = match,
				      .distance = NAN,
				      .obstacle = obstacle });
}

static double patience_ns(const struct tracked *tracked, const struct verdict *verdict,
			  const struct run *seen)
{
	const struct match *match = verdict->match;

	if ((tracked->from_start && !run_counts_calls(seen)) || !match->candidates->len)
		return PATIENCE_NS;
	if (verdict->namesake)
		return CLAMP(verdict->namesake->run->cpu_ns, PATIENCE_NS, MISMATCH_PATIENCE_NS);
	return CLAMP(match_candidate(match, 0)->run->cpu_ns, PATIENCE_NS, UNKNOWN_PATIENCE_NS);
}

static gboolean is_busy(const struct tracked *tracked, const struct run *seen)
{
	return seen->cpu_ns >= BUSY * seen->wall_ns ||
	       seen->cpu_ns - tracked->looked_cpu_ns >
		       BUSY * (seen->wall_ns - tracked->looked_wall_ns);
}

static void doubt(struct tracked *tracked, const struct verdict *verdict, const struct run *seen)
{
	enum match_verdict kind = verdict->match->verdict;

	if (verdict->mismatch) {
		accuse(tracked, verdict);
	} else if (!is_busy(tracked, seen) || tracked->state.expected) {
		return;
	} else if (kind == MATCH_NOT_COMPARABLE) {
		say_incomparable(tracked, verdict->match, seen);
	} else if (kind == MATCH_AMBIGUOUS && !tracked->ambiguous) {
		tracked->ambiguous = TRUE;
		say_verdict(tracked, REPORT_AMBIGUOUS, verdict);
	} else if (kind == MATCH_UNKNOWN && !tracked->state.unknown && !verdict->namesake) {
		tracked->state.unknown = TRUE;
		say_verdict(tracked, REPORT_UNKNOWN, verdict);
	}
}

/* A process under another's name is not identified until it has had time to be that other. */
static void judge_stranger(struct tracked *tracked, const struct verdict *verdict,
			   const struct run *seen, gboolean last)
{
	gboolean due = seen->cpu_ns >= (last ? FIRST_LOOK_NS : patience_ns(tracked, verdict, seen));

	if (verdict->found.program && (due || last || !verdict->mismatch)) {
		identify(tracked, verdict);
		if (verdict->mismatch)
			accuse(tracked, verdict);
	} else if (due) {
		doubt(tracked, verdict, seen);
	}
}

/* A slow process is expected to differ, and has been reported. */
static void judge_known(struct tracked *tracked, const struct verdict *verdict)
{
	tracked->steady |= verdict->found.program == tracked->state.program;
	if (!verdict->mismatch || is_slow(tracked) || !tracked->steady)
		tracked->strikes = 0;
	else if (++tracked->strikes == STRIKES) {
		tracked->strikes = 0;
		tracked->state.program = NULL;
		tracked->state.expected = NULL;
		tracked->enrolled = NULL;
		link_server(tracked);
		if (verdict->found.program)
			identify(tracked, verdict);
		accuse(tracked, verdict);
	}
}

/*
 * A server that starts, stops or idles is not like its fingerprint, and nor is a helper that it has
 * forked. A process under its name that never opens a port is still a mismatch.
 */
static gboolean is_off_duty(const struct tracked *tracked, const struct verdict *verdict,
			    const struct run *seen)
{
	if (!verdict->mismatch || !(verdict->namesake->run->service_ns > 0))
		return FALSE;
	/* A session of a database does whatever its client asks for. */
	if (seen->service_ns > 0)
		return is_one_more(tracked, verdict->namesake->program);
	return tracked->has_replied || tracked->has_listened || !run_counts_calls(seen) ||
	       (!tracked->executed && (tracked->server || !is_busy(tracked, seen)));
}

static void look(struct tracked *tracked, gboolean last, gboolean exited)
{
	struct run *seen = sketch_run(tracked->sketch, tracked->context->trace);
	const struct fingerprint *known = tracked->state.program;
	struct verdict verdict;

	seen->partial = !exited || !tracked->from_start;
	verdict = verdict_reach(tracked->context->library, seen, tracked->pace, tracked->state.name,
				known);
	tracked->has_listened |= !!run_call(seen, g_intern_static_string("listen"));
	if (is_off_duty(tracked, &verdict, seen))
		tracked->strikes = 0;
	else if (known)
		judge_known(tracked, &verdict);
	else
		judge_stranger(tracked, &verdict, seen, last);
	tracked->looked_cpu_ns = seen->cpu_ns;
	tracked->looked_wall_ns = seen->wall_ns;
	tracked->look_ns = seen->cpu_ns * NEXT_LOOK;
	for (guint start = 0; start < RUN_STARTS; start++)
		if (seen->cpu_ns < RUN_START_NS(start))
			tracked->look_ns = fmin(tracked->look_ns, RUN_START_NS(start));
	if (known || tracked->state.program || seen->cpu_ns >= LONGEST_STRETCH_NS)
		begin_stretch(tracked);
	verdict_clear(&verdict);
	run_free(seen);
}

/* Each type of core has its own speed, and only the enrolled one's can be judged. */
static gboolean add_to_pace(struct tracked *tracked, const struct observation *seen)
{
	const char *core = tracked->enrolled ? tracked->enrolled->setting.core : NULL;

	if (core && *seen->core && core != seen->core)
		return FALSE;
	if (tracked->core != seen->core)
		tracked->core = NULL;
	return pace_add(tracked->pace, seen);
}

/* What a server did before its first reply was its start, which can be long. */
static gboolean ends_start(struct tracked *tracked, const struct observation *seen)
{
	if (!seen->replies || tracked->has_replied)
		return FALSE;
	tracked->has_replied = TRUE;
	return !tracked->state.program && tracked->state.cpu_ns >= LEAST_LAST_LOOK_NS &&
	       verdict_names_server(tracked->context->library, tracked->state.name);
}

void tracked_add(struct tracked *tracked, const struct catalog *catalog,
		 const struct observation *seen, const GArray *causes)
{
	if (ends_start(tracked, seen) || !tracked->sketch) {
		tracked->catalog = catalog;
		begin_stretch(tracked);
		begin_pace(tracked, seen->core);
	}
	tracked->now = MAX(tracked->now, seen->time_ns + (seen->coarse ? 0 : seen->cpu_ns));
	tracked->state.cpu_ns += (double)seen->cpu_ns;
	sums_add(&tracked->sums, seen);
	sketch_add(tracked->sketch, seen);
	if (causes && tracked->state.program && !tracked->state.server)
		note_causes(tracked, seen, causes);
	if (add_to_pace(tracked, seen) && tracked->state.program)
		check_speed(tracked);
	if (sums_cpu_ns(&tracked->sums) >= tracked->look_ns)
		look(tracked, FALSE, FALSE);
}

void tracked_finish(struct tracked *tracked, gboolean exited)
{
	if (!tracked->sketch)
		return;
	if (!tracked->state.program && sums_cpu_ns(&tracked->sums) >= LEAST_LAST_LOOK_NS)
		look(tracked, TRUE, exited);
	if (tracked->state.program && !tracked->state.slow)
		check_speed(tracked);
}
