// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/watch/server.h"

#include "analysis/causes/leading.h"
#include "analysis/watch/blame.h"
#include "input/trace/slice.h"
#include "model/causes/ledger.h"
#include "model/serving.h"

#include <math.h>

/* So many steps in a row make a slowdown, or end one. */
#define STEPS_IN_A_ROW 3
/* A slowdown also needs so many replies, or so much working time. */
#define LEAST_REPLIES 20
#define LEAST_WORK_NS 5e8
/* A step with this score continues a slowdown, and is no recovery. */
#define STILL_SLOW 0.6
/* A past is what is usual once it has this many levels. */
#define LEAST_LEVELS 5
/* The earlier past may have had other requests, so its limits are this much wider. */
#define EARLIER_MARGIN 1.5
/* A step with no reply is a stall if requests were held up for this share of it. */
#define STALLED 0.5
/* The holder of a lock explains the waits for it if it is held up for this share of the time. */
#define HOLDER_SHARE 0.5
#define ACCEPTED_AFTER_NS (3600 * TRACE_SECOND)
/* Speed is not known any more once no step has been judged for this long. */
#define STALE_NS (60 * TRACE_SECOND)
#define CLIENTS 64

/* One step, or several. All zero when empty. */
struct stretch {
	struct causes causes;
	double length_ns;
	double threads; /* that replied, in the step that had most */
	double turnover;
	double held_ns; /* for which requests were held up, as far as a step with no reply shows */
};

struct server {
	const struct report_sink *sink;
	struct server_state state;
	guint64 now_ns;
	guint64 judged_ns;
	/* The step that is growing. */
	struct stretch step;
	struct ledger ledger;
	gboolean has_causes;
	guint32 clients[CLIENTS]; /* the pids that last sent requests, by their low bits */
	struct serving serving;
	/* The steps in a row that were slower than the reference, and their levels. */
	struct stretch suspect;
	GArray *suspect_levels;
	struct past recent;
	struct past earlier; /* each of its levels is what was usual in `recent` */
	guint learned;	     /* steps */
	struct usual enrolled;
	/* These are for a server that is slow. */
	struct usual before;
	struct usual reported; /* with no causes */
	struct cause cause;
	guint64 since_ns;
	guint good_steps;
};

struct server *server_new(const struct report_sink *sink, const char *unit, const char *program)
{
	struct server *server = g_rc_box_new0(struct server);

	server->sink = sink;
	server->state.unit = g_strdup(unit);
	server->state.name = g_strdup(program);
	server->ledger.causes = &server->step.causes;
	server->suspect_levels = g_array_new(FALSE, FALSE, sizeof(struct level));
	return server;
}

static void stretch_clear(struct stretch *stretch)
{
	causes_clear(&stretch->causes);
	*stretch = (struct stretch){ 0 };
}

static void server_clear(void *data)
{
	struct server *server = data;

	ledger_close(&server->ledger);
	stretch_clear(&server->step);
	stretch_clear(&server->suspect);
	g_array_unref(server->suspect_levels);
	past_clear(&server->recent);
	past_clear(&server->earlier);
	usual_clear(&server->enrolled);
	usual_clear(&server->before);
	g_free(server->state.unit);
	g_free(server->state.name);
}

struct server *server_ref(struct server *server)
{
	return g_rc_box_acquire(server);
}

void server_unref(struct server *server)
{
	g_rc_box_release_full(server, server_clear);
}

const struct server_state *server_state(const struct server *server)
{
	return &server->state;
}

void server_enrol(struct server *server, const struct fingerprint *program, const struct run *run)
{
	if (server->state.program == program)
		return;
	server->state.program = program;
	usual_enrol(&server->enrolled, program, run);
}

/* A thread's `data` is the end of the step before the one in which it last replied, plus one. */
static void count_thread(struct server *server, struct trace_thread *thread)
{
	guint64 *counted = thread->data ?: g_new0(guint64, 1);

	thread->data = counted;
	server->step.threads += *counted != server->now_ns + 1;
	*counted = server->now_ns + 1;
}

void server_add_slice(struct server *server, const struct trace_slice *slice,
		      const struct observation *seen)
{
	struct service *service = &server->step.causes.service;

	server->state.cpu_ns += (double)seen->cpu_ns;
	server->ledger.cpu_ns += (double)seen->cpu_ns;
	if (seen->serving)
		server->step.held_ns += (double)(seen->cpu_ns + seen->times[TIME_WAITING]);
	if (!seen->replies)
		return;
	server->state.pid = seen->pid;
	server->state.replied_ns = seen->time_ns;
	serving_add(&server->serving, seen);
	count_thread(server, slice->thread);
	service_add_slice(service, slice_causes(slice->record), (double)seen->replies);
}

void server_add_turnover(struct server *server)
{
	server->step.turnover++;
}

/* These waits grow with the load alone. An idle CPU wakes more slowly the longer it has slept. */
static gboolean comes_with_load(const struct server *server, const struct cause *cause)
{
	if (cause->kind == CAUSE_NEIGHBOUR)
		return cause->pid && server->clients[cause->pid % CLIENTS] == cause->pid;
	return cause->kind == CAUSE_OWN_THREADS ||
	       (cause->kind == CAUSE_OTHER && !g_strcmp0(cause->name, CAUSE_WAKE_UP));
}

void server_add_cause(struct server *server, const struct cause *cause)
{
	server->has_causes = TRUE;
	if (cause->kind == CAUSE_IDLE && cause->pid)
		server->clients[cause->pid % CLIENTS] = cause->pid;
	else if (!comes_with_load(server, cause))
		ledger_add(&server->ledger, cause, CAUSES_TIMELESS);
}

/* A server with an unanswered request may sleep for ever, if the request needs no answer. */
void server_add_open_wait(struct server *server, const struct cause *cause, gboolean holds_up)
{
	server_add_cause(server, cause);
	if (holds_up && cause->kind != CAUSE_SLEEP)
		server->step.held_ns += cause->ns;
}

static double replies_of(const struct stretch *stretch)
{
	return fmax(stretch->causes.service.replies, 1);
}

static gboolean is_own_lock(const struct server *server, const struct cause *cause)
{
	return cause->kind == CAUSE_LOCK &&
	       (!cause->name || g_str_equal(cause->name, server->state.name));
}

/* MEASURES if it is part of none but the whole. */
static enum measure measure_of(const struct server *server, const struct cause *cause)
{
	if (cause->kind == CAUSE_THROTTLED || cause->kind == CAUSE_STEAL)
		return MEASURE_DENIED;
	if (cause->kind == CAUSE_NEIGHBOUR)
		return MEASURE_NEIGHBOUR;
	if (cause->state == TIME_CPU)
		return MEASURE_CPU;
	return is_own_lock(server, cause) ? MEASURE_OWN_LOCK : MEASURES;
}

static struct level level_of(const struct server *server, const struct stretch *stretch)
{
	g_autoptr(GArray) causes = causes_sorted(&stretch->causes);
	const struct service *service = &stretch->causes.service;
	double replies = replies_of(stretch), mean = (service->ns + stretch->held_ns) / replies;
	struct level level = { {
		[MEASURE_RATE] = replies * 1e9 / stretch->length_ns,
		[MEASURE_THREADS] = stretch->threads,
		[MEASURE_TURNOVER] = stretch->turnover * 1e9 / stretch->length_ns,
		[MEASURE_MEAN] = mean,
		[MEASURE_MEDIAN] = service->replies ? service_quantile(service, 0.5) : mean,
		[MEASURE_WORK] = server->has_causes ? 0 : NAN,
	} };

	for (guint i = 0; i < causes->len; i++) {
		const struct cause *cause = &g_array_index(causes, struct cause, i);
		enum measure part = measure_of(server, cause);

		level.of[MEASURE_WORK] += cause->ns / replies;
		if (part != MEASURES)
			level.of[part] += cause->ns / replies;
	}
	return level;
}

/* What was usual before any slowdown. NULL if nothing is known yet. */
static const struct usual *find_usual(const struct server *server)
{
	if (server->state.slow)
		return &server->before;
	return server->recent.count >= LEAST_LEVELS ? &server->recent.usual : NULL;
}

/*
 * Threads that wait for their own lock are only as fast as its holder. If one thread or another is
 * now blocked on something else for most of the time, then that is the holder.
 */
static struct cause find_holder(const struct usual *usual, const struct level *level,
				const struct causes *now, double replies)
{
	static const enum cause_kind kinds[] = { CAUSE_DISK, CAUSE_PEER, CAUSE_SLEEP };
	struct cause holder = BLAME_NOTHING;
	double most = HOLDER_SHARE * 1e9 / level->of[MEASURE_RATE];

	for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
		struct lead lead = leading_kind(now, kinds[i]);
		double ns = lead.all.ns / replies;

		if (ns > most && ns > 2 * causes_kind_ns(&usual->causes, kinds[i]) &&
		    2 * causes_kind_ns(now, CAUSE_LOCK) / replies >= ns) {
			most = ns;
			holder = lead.most;
		}
	}
	return holder;
}

static struct cause blame(const struct server *server, const struct usual *usual,
			  const struct level *level, const struct causes *now, double replies)
{
	struct causes growth = { 0 };
	struct cause cause, holder;

	if (!server->has_causes)
		return BLAME_NOTHING;
	blame_add_growth(&growth, &usual->causes, now, replies);
	cause = blame_first(&growth);
	causes_clear(&growth);
	if (!is_own_lock(server, &cause))
		return cause;
	holder = find_holder(usual, level, now, replies);
	return holder.kind == CAUSE_IDLE ? cause : holder;
}

static void take_reading(struct server *server, const struct usual *usual,
			 const struct level *level)
{
	server->state.reading = (struct server_reading){
		.source = usual->source,
		.now = *level,
		.usual = usual->level,
		.for_cpu = usual_compare(usual, level).for_cpu,
	};
	server->judged_ns = server->now_ns;
}

static void say(struct server *server, enum report_kind kind, double length_ns)
{
	report_send(server->sink,
		    &(struct report){
			    .kind = kind,
			    .time_ns = server->now_ns,
			    .onset_ns = server->now_ns - MIN((guint64)length_ns, server->now_ns),
			    .server = &server->state,
			    .distance = NAN,
			    .cause = kind == REPORT_SLOW ? server->cause : BLAME_NOTHING,
		    });
}

/* A server that is slow already is reported again only for another cause. */
static void turn_slow(struct server *server, const struct usual *reference,
		      const struct level *level, const struct causes *causes, double replies)
{
	struct cause cause = blame(server, server->state.slow ? &server->before : reference, level,
				   causes, replies);
	gboolean news = !server->state.slow || cause.kind != server->cause.kind;

	if (!server->state.slow) {
		usual_copy(&server->before, reference);
		server->since_ns = server->now_ns;
	}
	server->reported = (struct usual){ USUAL_RECENT, *level, reference->service_limit,
					   .work_limit = reference->work_limit };
	server->state.slow = TRUE;
	server->state.slowdowns += news;
	server->cause = cause;
	server->good_steps = 0;
	take_reading(server, &server->before, level);
	if (news)
		say(server, REPORT_SLOW, replies * 1e9 / level->of[MEASURE_RATE]);
}

/* Each step is like the ones before it in a server that slows down bit by bit, or began slowly. */
static void check_drift(struct server *server, const struct usual *reference)
{
	const struct usual *recent = &server->recent.usual;
	double replies = recent->level.of[MEASURE_RATE] * server->recent.count;
	struct causes causes = { 0 };
	struct usual wide = *reference;

	wide.service_limit = fmax(wide.service_limit, recent->service_limit);
	wide.work_limit = fmax(wide.work_limit, recent->work_limit);
	if (server->recent.count < STEPS_IN_A_ROW || replies < LEAST_REPLIES ||
	    usual_compare(&wide, &recent->level).score < 1)
		return;
	causes_merge(&causes, &recent->causes, replies);
	turn_slow(server, &wide, &recent->level, &causes, replies);
	causes_clear(&causes);
	past_clear(&server->recent);
}

static void learn(struct server *server, const struct level *level, const struct stretch *stretch)
{
	struct usual *recent = &server->recent.usual, *earlier = &server->earlier.usual;

	if (server->state.slow || !level->of[MEASURE_THREADS])
		return;
	past_add(&server->recent, level, &stretch->causes, replies_of(stretch));
	recent->source = USUAL_RECENT;
	if (++server->learned % (2 * PAST_LEVELS))
		return;
	past_add(&server->earlier, &recent->level, &recent->causes, 1);
	earlier->source = USUAL_EARLIER;
	earlier->service_limit *= EARLIER_MARGIN;
	earlier->work_limit *= EARLIER_MARGIN;
}

/* Steps that made no slowdown are part of what is usual, and of its noise. */
static void drop_suspicion(struct server *server)
{
	for (guint i = 0; i < server->suspect_levels->len; i++)
		learn(server, &g_array_index(server->suspect_levels, struct level, i),
		      &server->suspect);
	g_array_set_size(server->suspect_levels, 0);
	stretch_clear(&server->suspect);
}

static void suspect(struct server *server, const struct usual *reference, const struct level *step)
{
	struct stretch *suspect = &server->suspect;
	struct level level;

	g_array_append_vals(server->suspect_levels, step, 1);
	causes_merge(&suspect->causes, &server->step.causes, 1);
	suspect->length_ns += server->step.length_ns;
	suspect->turnover += server->step.turnover;
	suspect->held_ns += server->step.held_ns;
	suspect->threads = fmax(suspect->threads, server->step.threads);
	if (server->suspect_levels->len < STEPS_IN_A_ROW ||
	    (suspect->causes.service.replies < LEAST_REPLIES &&
	     causes_working_ns(&suspect->causes) < LEAST_WORK_NS))
		return;
	level = level_of(server, suspect);
	if (usual_compare(reference, &level).score >= 1)
		turn_slow(server, reference, &level, &suspect->causes, replies_of(suspect));
	drop_suspicion(server);
}

static void end_slowdown(struct server *server, enum report_kind kind)
{
	drop_suspicion(server);
	server->state.slow = FALSE;
	say(server, kind, 0);
}

static void check_recovery(struct server *server, const struct level *level)
{
	if (usual_compare(&server->before, level).score < STILL_SLOW)
		server->good_steps++;
	else
		server->good_steps = 0;
	if (server->good_steps == STEPS_IN_A_ROW) {
		end_slowdown(server, REPORT_RECOVERED);
	} else if (server->now_ns >= server->since_ns + ACCEPTED_AFTER_NS &&
		   server->before.source != USUAL_ENROLLED) {
		end_slowdown(server, REPORT_ACCEPTED);
		past_clear(&server->recent);
		past_clear(&server->earlier);
	}
}

static void accept_step(struct server *server, const struct level *level)
{
	drop_suspicion(server);
	learn(server, level, &server->step);
	if (!server->state.slow && server->enrolled.source)
		check_drift(server, &server->enrolled);
	if (!server->state.slow && server->earlier.count >= LEAST_LEVELS)
		check_drift(server, &server->earlier.usual);
}

/* Returns FALSE if the step has no reply and is not yet too long for one, so that it goes on. */
static gboolean judge(struct server *server)
{
	const struct usual *usual = find_usual(server);
	const struct usual *reference = server->state.slow ? &server->reported : usual;
	struct level level = level_of(server, &server->step);
	gboolean slower = usual && usual_compare(reference, &level).score >=
					   (server->suspect_levels->len ? STILL_SLOW : 1);

	if (!server->step.threads && !slower && !server->state.slow)
		return FALSE;
	if (usual)
		take_reading(server, usual, &level);
	if (slower)
		suspect(server, reference, &level);
	else
		accept_step(server, &level);
	if (server->state.slow && server->since_ns != server->now_ns)
		check_recovery(server, &level);
	return TRUE;
}

void server_end_step(struct server *server, guint64 now_ns, double length_ns)
{
	struct stretch *step = &server->step;
	gboolean stalled;

	ledger_close(&server->ledger);
	server->now_ns = now_ns;
	step->length_ns += length_ns;
	step->held_ns = step->threads ? 0 : fmin(step->held_ns, step->length_ns);
	stalled = step->held_ns >= STALLED * step->length_ns;
	server->state.silent_ns = stalled ?
					  (double)(now_ns - MIN(now_ns, server->state.replied_ns)) :
					  0;
	if (now_ns > server->judged_ns + STALE_NS)
		server->state.reading.source = USUAL_UNKNOWN;
	if (!(step->threads || stalled) ||
	    !serving_is_work(&server->serving, server->state.cpu_ns) || judge(server))
		stretch_clear(step);
}
