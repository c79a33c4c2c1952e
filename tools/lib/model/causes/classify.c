// SPDX-License-Identifier: GPL-2.0-only
#include "model/causes/classify.h"

/* A thread is one of the workers if it does this share of the work of the busiest. */
#define WORKER_SHARE 0.2
/* A server's housekeeping threads work for less of their lives than this. */
#define HOUSEKEEPING_DUTY 0.05

struct finding {
	enum cause_kind kind;
	const char *name;
	enum doubt doubt;
};

static struct finding sure(enum cause_kind kind, const char *name)
{
	return (struct finding){ kind, name, DOUBT_NONE };
}

static struct finding idle(void)
{
	return sure(CAUSE_IDLE, NULL);
}

static struct finding other(const char *what)
{
	return sure(CAUSE_OTHER, g_intern_static_string(what));
}

static gboolean has(const struct wait_facts *facts, guint flags)
{
	return (facts->wait->flags & flags) == flags;
}

static gboolean by_process(const struct wait_facts *facts)
{
	return party_is_process(&facts->wait->party);
}

static const char *place(const struct wait_facts *facts)
{
	return facts->call->name ?: g_intern_static_string(CAUSE_PAGE_FAULT);
}

/* Neither a kernel thread that runs a softirq, nor whoever interrupts the wait, was waited for. */
static const char *process_or_address(const struct wait_facts *facts)
{
	if (facts->wait->party.type == APPFP_PARTY_KERNEL ||
	    (by_process(facts) && has(facts, APPFP_WAIT_BY_SIGNAL)))
		return NULL;
	return facts->party;
}

static struct finding peer(const struct wait_facts *facts, enum doubt doubt)
{
	return (struct finding){ CAUSE_PEER, process_or_address(facts), doubt };
}

static struct finding timed_out(const struct wait_facts *facts)
{
	return (struct finding){ CAUSE_SLEEP, facts->call->name,
				 has(facts, APPFP_WAIT_SERVING) ? DOUBT_SERVING : DOUBT_UNCLEAR };
}

static struct finding of_runnable(const struct wait_facts *facts)
{
	if (facts->wait->party.type == APPFP_PARTY_NONE)
		return other(CAUSE_WAKE_UP);
	return facts->own ? sure(CAUSE_OWN_THREADS, NULL) : sure(CAUSE_NEIGHBOUR, facts->party);
}

/* Journals and network file systems wait uninterruptibly, and the kernel does not call it iowait. */
static struct finding of_uninterruptible(const struct wait_facts *facts)
{
	enum call_purpose purpose = facts->call->purpose;
	gboolean by_device = facts->wait->party.type == APPFP_PARTY_KERNEL ||
			     facts->wait->flags & (APPFP_WAIT_BY_INTERRUPT | APPFP_WAIT_OPEN);

	if (purpose == CALL_SYNCS)
		return sure(CAUSE_DISK, place(facts));
	if (purpose == CALL_REAPS)
		return idle();
	if (by_process(facts))
		return sure(CAUSE_LOCK, facts->party);
	if (by_device &&
	    (purpose == CALL_ON_FILES || purpose == CALL_ON_RINGS || !facts->call->name))
		return sure(CAUSE_DISK, place(facts));
	return sure(CAUSE_OTHER, place(facts));
}

/* A server that is signalled while it has a request in hand was waiting for its turn. */
static struct finding of_signalled(const struct wait_facts *facts)
{
	return has(facts, APPFP_WAIT_SERVING) ? sure(CAUSE_LOCK, facts->party) : idle();
}

static struct finding of_pipe(const struct wait_facts *facts)
{
	if (facts->own || facts->own_pipeline || facts->own_family)
		return idle();
	if (has(facts, APPFP_WAIT_OPEN) && by_process(facts))
		return peer(facts, DOUBT_UNASKED);
	if (facts->wait->flags & (APPFP_WAIT_OPEN | APPFP_WAIT_BY_SIGNAL))
		return peer(facts, DOUBT_UNCLEAR);
	return by_process(facts) ? peer(facts, DOUBT_NONE) : idle();
}

static struct finding of_call(const struct wait_facts *facts)
{
	switch (facts->call->purpose) {
	case CALL_SLEEPS:
		return (struct finding){ CAUSE_SLEEP, facts->call->name,
					 has(facts, APPFP_WAIT_SERVING) ? DOUBT_NONE :
									  DOUBT_SLEPT };
	case CALL_LOCKS:
		return sure(CAUSE_LOCK, process_or_address(facts));
	case CALL_SYNCS:
		return sure(CAUSE_DISK, place(facts));
	case CALL_REAPS:
		return idle();
	case CALL_PAUSES:
		if (has(facts, APPFP_WAIT_BY_SIGNAL))
			return of_signalled(facts);
		return has(facts, APPFP_WAIT_BY_INTERRUPT) ? timed_out(facts) : idle();
	default:
		return of_pipe(facts);
	}
}

static struct finding of_open_poll(const struct wait_facts *facts)
{
	if (has(facts, APPFP_WAIT_SERVING | APPFP_WAIT_ASKING))
		return peer(facts, DOUBT_SERVING);
	if (has(facts, APPFP_WAIT_SERVING | APPFP_WAIT_ENDLESS))
		return (struct finding){ CAUSE_LOCK, NULL, DOUBT_SERVING };
	if (has(facts, APPFP_WAIT_SERVER))
		return idle();
	if (has(facts, APPFP_WAIT_ASKING))
		return peer(facts, DOUBT_UNCLEAR);
	if (facts->call->purpose == CALL_ON_RINGS)
		return (struct finding){ CAUSE_OTHER, facts->call->name, DOUBT_UNCLEAR };
	return has(facts, APPFP_WAIT_ENDLESS) ? idle() : timed_out(facts);
}

static struct finding of_poll(const struct wait_facts *facts)
{
	if (has(facts, APPFP_WAIT_BY_SIGNAL))
		return of_signalled(facts);
	if (has(facts, APPFP_WAIT_BY_INTERRUPT))
		return timed_out(facts);
	if (has(facts, APPFP_WAIT_OPEN))
		return of_open_poll(facts);
	return facts->own || facts->own_pipeline ? idle() : peer(facts, DOUBT_UNCLEAR);
}

static struct finding of_futex(const struct wait_facts *facts)
{
	if (facts->wait->party.type == APPFP_PARTY_NONE && !has(facts, APPFP_WAIT_OPEN))
		return timed_out(facts);
	if (facts->wait->reason == APPFP_WAIT_SHARED_FUTEX && process_or_address(facts) &&
	    !facts->own)
		return sure(CAUSE_LOCK, facts->party);
	return idle();
}

static struct finding of_socket(const struct wait_facts *facts)
{
	if (facts->own_process)
		return idle();
	if (has(facts, APPFP_WAIT_WRITING))
		return peer(facts, DOUBT_NONE);
	if (facts->wait->reason == APPFP_WAIT_ACCEPTED)
		return idle();
	return peer(facts, has(facts, APPFP_WAIT_ASKING) ? DOUBT_NONE : DOUBT_UNASKED);
}

static struct finding of_device(const struct wait_facts *facts)
{
	if (has(facts, APPFP_WAIT_WRITING))
		return by_process(facts) ? of_pipe(facts) : sure(CAUSE_OTHER, place(facts));
	if (has(facts, APPFP_WAIT_BY_INTERRUPT))
		return timed_out(facts);
	return by_process(facts) && !facts->own ? peer(facts, DOUBT_UNCLEAR) : idle();
}

static struct finding of_blocked(const struct wait_facts *facts)
{
	switch (facts->wait->reason) {
	case APPFP_WAIT_CALL:
		return of_call(facts);
	case APPFP_WAIT_KERNEL:
		return of_uninterruptible(facts);
	case APPFP_WAIT_STOPPED:
		return other(CAUSE_STOPPED);
	case APPFP_WAIT_MUTEX:
		return sure(CAUSE_LOCK, process_or_address(facts) ?: facts->program);
	case APPFP_WAIT_FUTEX:
	case APPFP_WAIT_SHARED_FUTEX:
		return of_futex(facts);
	case APPFP_WAIT_CONDITION:
		return idle();
	case APPFP_WAIT_POLL:
		return of_poll(facts);
	case APPFP_WAIT_ACCEPTED:
	case APPFP_WAIT_CONNECTED:
		return of_socket(facts);
	case APPFP_WAIT_PIPE:
		return of_pipe(facts);
	case APPFP_WAIT_FILE:
		return by_process(facts) ? of_pipe(facts) : idle();
	case APPFP_WAIT_DEVICE:
		return of_device(facts);
	default:
		return other(CAUSE_UNKNOWN);
	}
}

static struct finding of_wait(const struct wait_facts *facts)
{
	switch (facts->wait->reason) {
	case APPFP_WAIT_OVERFLOW:
		return other(CAUSE_OVERFLOW);
	case APPFP_WAIT_CPU:
		return of_runnable(facts);
	case APPFP_WAIT_QUOTA:
		return sure(CAUSE_THROTTLED, facts->party);
	case APPFP_WAIT_IO:
		return sure(CAUSE_DISK, facts->in_kernel ? NULL : place(facts));
	default:
		return facts->in_kernel ? idle() : of_blocked(facts);
	}
}

enum doubt classify_wait(const struct wait_facts *facts, struct cause *cause)
{
	const struct appfp_wait *wait = facts->wait;
	struct finding finding = of_wait(facts);

	*cause = (struct cause){
		.kind = finding.kind,
		.state = wait_is_runnable(wait) ? TIME_WAITING : TIME_BLOCKED,
		.name = finding.name,
		.call = wait->reason == APPFP_WAIT_UNSEEN ? NULL : facts->call->name,
		.pid = by_process(facts) ? wait->party.pid : 0,
		.of_member = wait->party.type == APPFP_PARTY_MEMBER ||
			     (!by_process(facts) && finding.name == facts->program),
		.ns = (double)wait->ns,
		.count = wait->count,
		.longest_ns = (double)wait->longest_ns,
	};
	return finding.doubt;
}

enum verdict classify_doubt(enum doubt doubt, const struct thread_facts *thread)
{
	gboolean busy = thread->work_ns >= WORKER_SHARE * thread->busiest_ns;
	gboolean works = thread->steady_ns > WORKER_SHARE * thread->steadiest_ns;

	if (doubt == DOUBT_UNCLEAR && thread->bystander && !thread->work_ns)
		return VERDICT_IDLE;
	if (doubt == DOUBT_SERVING)
		return thread->replies ? VERDICT_CAUSE : VERDICT_IDLE;
	if (doubt == DOUBT_UNASKED && busy)
		return VERDICT_CAUSE;
	if (thread->in_server) {
		works &= thread->steady_ns >= HOUSEKEEPING_DUTY * thread->life_ns;
		return doubt == DOUBT_SLEPT && (thread->replies || works) ? VERDICT_CAUSE :
									    VERDICT_IDLE;
	}
	if (works)
		return VERDICT_CAUSE;
	return doubt != DOUBT_UNCLEAR || thread->is_main || busy ? VERDICT_IF_ALONE : VERDICT_IDLE;
}
