// SPDX-License-Identifier: GPL-2.0-only
#include "model/causes/attribution.h"

#include "input/trace/slice.h"
#include "model/causes/last_wait.h"
#include "model/causes/ledger.h"
#include "model/stacks/frames.h"

enum {
	OF_GROUP,
	OF_PROGRAM,
	SHARES
};

struct attribution {
	struct series *series;
	const struct trace *trace;
	const struct selection *selection;
	struct parties *parties;
	GHashTable *ledgers; /* by the causes that they fill; in a stream, by program */
	const char *kernel;
	guint faults; /* the index of the event that counts page faults, or TRACE_MAX_EVENTS */
};

/* Kept with each thread. */
struct thread_time {
	struct share shares[SHARES];
	struct series_group *group;
	const char *program;
	double life_ns;	     /* in the selected time */
	double accounted_ns; /* of that, by slices */
	double runnable_ns;  /* at the ends of its spans, which no slice holds */
	double end_ns;
	gboolean server; /* its process has a server's socket */
	struct last_wait last;
};

static void ledger_free(void *data)
{
	struct ledger *ledger = data;

	if (ledger->causes)
		ledger_close(ledger);
	g_free(ledger);
}

static guint find_faults(const struct trace *trace)
{
	for (guint index = 0; index < trace->events->len; index++) {
		const struct trace_event *event = trace_event(trace, index);

		if (event && event->role != APPFP_ROLE_SAMPLED &&
		    g_str_equal(event->name, "page-faults"))
			return index;
	}
	return TRACE_MAX_EVENTS;
}

struct attribution *attribution_new(struct series *series, const struct trace *trace,
				    const struct selection *selection)
{
	struct attribution attribution = {
		.series = series,
		.trace = trace,
		.selection = selection,
		.parties = parties_new(trace, series->divert != NULL),
		.ledgers = g_hash_table_new_full(NULL, NULL, NULL, ledger_free),
		.faults = find_faults(trace),
		.kernel = g_intern_static_string(PARTIES_KERNEL),
	};

	return g_memdup2(&attribution, sizeof(attribution));
}

void attribution_finish(struct attribution *attribution)
{
	g_hash_table_unref(attribution->ledgers);
	g_free(attribution->parties);
	g_free(attribution);
}

static struct thread_time *time_of(struct trace_thread *thread)
{
	if (!thread->causes)
		thread->causes = g_new0(struct thread_time, 1);
	return thread->causes;
}

static gboolean has_roots(const struct attribution *attribution)
{
	return attribution->trace->scope == APPFP_SCOPE_COMMAND ||
	       attribution->trace->scope == APPFP_SCOPE_PROCESS;
}

static void open_share(struct attribution *attribution, struct share *share, void *key,
		       const struct trace_thread *thread)
{
	share->ledger = g_hash_table_lookup(attribution->ledgers, key);
	if (!share->ledger) {
		share->ledger = g_new0(struct ledger, 1);
		g_hash_table_insert(attribution->ledgers, key, share->ledger);
	}
	share->facts.bystander = attribution->trace->scope == APPFP_SCOPE_MACHINE &&
				 !selection_names_task(attribution->selection);
	share->facts.is_main = thread->tid == thread->process->pid;
}

static void close_share(struct attribution *attribution, struct share *share)
{
	struct ledger *ledger = share->ledger;

	share_close(share);
	if (ledger && ledger->program && !--ledger->shares)
		g_hash_table_remove(attribution->ledgers, ledger->program);
}

static void move_share(struct attribution *attribution, struct share *share, struct causes *causes,
		       const struct trace_thread *thread)
{
	if ((share->ledger ? share->ledger->causes : NULL) == causes)
		return;
	close_share(attribution, share);
	if (!causes)
		return;
	open_share(attribution, share, causes, thread);
	share->ledger->causes = causes;
}

static void place_in_stream(struct attribution *attribution, struct share *share,
			    const char *program, const struct trace_thread *thread)
{
	close_share(attribution, share);
	open_share(attribution, share, (void *)program, thread);
	share->ledger->program = program;
	share->ledger->shares++;
}

/* A group that is a program needs no second set of causes. */
static struct thread_time *place_thread(struct attribution *attribution,
					struct trace_thread *thread, struct trace_name *image,
					struct series_group *group)
{
	struct thread_time *time = time_of(thread);
	const char *program = tasks_intern(image);

	if (time->program == program && time->group == group)
		return time;
	time->program = program;
	time->group = group;
	if (attribution->series->divert) {
		place_in_stream(attribution, &time->shares[OF_GROUP], program, thread);
		return time;
	}
	move_share(attribution, &time->shares[OF_GROUP], group ? &group->causes : NULL, thread);
	move_share(attribution, &time->shares[OF_PROGRAM],
		   group && group->kind == SERIES_PROGRAM ?
			   NULL :
			   series_need_program_causes(attribution->series, program),
		   thread);
	return time;
}

static gboolean is_own(const struct thread_time *time, guint which, const struct named_wait *named)
{
	/* In a stream, one program in two cgroups is two services. */
	if (which == OF_GROUP && !time->group)
		return named->same_cgroup && named->party == time->program;
	switch (which == OF_GROUP ? time->group->kind : SERIES_PROGRAM) {
	case SERIES_COMMAND:
		return named->same_tree;
	case SERIES_PROCESS:
	case SERIES_THREAD:
		return named->same_process;
	default:
		return named->wait.party.type != APPFP_PARTY_OUTSIDER &&
		       named->party == time->program;
	}
}

static void show(struct attribution *attribution, const struct cause *cause,
		 struct observation *seen)
{
	if (seen)
		seen->cause_ns[cause->kind] += cause->ns;
	if (attribution->series->slice_causes)
		g_array_append_vals(attribution->series->slice_causes, cause, 1);
}

/* The columns begin with the selected time, so that a short part of a long trace has many. */
static double on_axis(const struct attribution *attribution, double ns)
{
	return ns - (double)attribution->selection->from_ns;
}

/* All but `own`, which differs between a thread's shares. */
static struct wait_facts facts_of(struct attribution *attribution, const struct thread_time *time,
				  const struct named_wait *named)
{
	return (struct wait_facts){
		.wait = &named->wait,
		.call = parties_call(attribution->parties, named->wait.call),
		.party = named->party,
		.program = time->program,
		.own_process = named->same_process,
		.own_family = named->next_of_kin && named->party == time->program,
		.own_pipeline = named->same_tree && has_roots(attribution),
		.in_kernel = time->program == attribution->kernel,
	};
}

/* The wait ended at `end_ns`. `seen` may be NULL. */
static void add_wait(struct attribution *attribution, struct thread_time *time,
		     const struct named_wait *named, double end_ns, struct observation *seen)
{
	struct wait_facts facts = facts_of(attribution, time, named);
	const struct appfp_wait *wait = &named->wait;

	for (guint which = 0; which < SHARES; which++) {
		struct share *share = &time->shares[which];
		gboolean *was_own = &share->was_own[wait->reason == APPFP_WAIT_CPU];
		struct cause cause;
		enum doubt doubt;

		if (!share->ledger)
			continue;
		/* Parties that a slice could not tell apart are taken to be like the one before. */
		facts.own = wait->party.type == APPFP_PARTY_SEVERAL ? *was_own :
								      is_own(time, which, named);
		if (party_is_process(&wait->party))
			*was_own = facts.own;
		share->ledger->server |= time->server || wait->reason == APPFP_WAIT_ACCEPTED;
		doubt = classify_wait(&facts, &cause);
		if (!share_add_wait(share, &cause, doubt, on_axis(attribution, end_ns - cause.ns)))
			cause.kind = CAUSE_IDLE;
		if (which == OF_GROUP)
			show(attribution, &cause, seen);
	}
}

static void add_sample(struct attribution *attribution, struct thread_time *time,
		       enum cause_kind kind, const char *name, double ns, struct observation *seen)
{
	struct cause cause = { kind, kind == CAUSE_STEAL ? TIME_WAITING : TIME_CPU, name,
			       .ns = ns };

	for (guint which = 0; ns > 0 && which < SHARES; which++) {
		struct ledger *ledger = time->shares[which].ledger;

		if (ledger)
			ledger_add(ledger, &cause, on_axis(attribution, (double)seen->time_ns));
	}
	if (ns > 0 && time->shares[OF_GROUP].ledger)
		show(attribution, &cause, seen);
}

static void add_service(struct thread_time *time, guint64 entry)
{
	for (guint which = 0; which < SHARES; which++) {
		struct share *share = &time->shares[which];

		if (!share->ledger)
			continue;
		if (share->ledger->causes)
			service_add(&share->ledger->causes->service, entry);
		share->ledger->server = TRUE;
		share->facts.replies = TRUE;
	}
}

/*
 * The module cannot tell a page fault from the way back out of an interrupt. Such ticks are not a
 * fault's if the slice has none, unless the thread is still in one that began earlier.
 */
static enum cause_kind outside_calls(const struct attribution *attribution,
				     const struct appfp_slice *record)
{
	for (guint i = 0; record->user_ticks && i < record->nr_counts; i++)
		if (record->entries[i] == APPFP_ENTRY(attribution->faults, 0))
			return CAUSE_INTERRUPT;
	return CAUSE_FAULT;
}

static void add_entries(struct attribution *attribution, struct thread_time *time,
			const struct appfp_slice *record, struct observation *seen)
{
	const struct appfp_slice_causes *causes = slice_causes(record);
	double ticks = (double)seen->user_ticks + seen->kernel_ticks, left = seen->kernel_ticks;
	double tick_ns = ticks ? observation_ticked_ns(seen) / ticks : 0;

	add_sample(attribution, time, CAUSE_CODE, NULL, tick_ns * seen->user_ticks, seen);
	for (guint i = 0; i < causes->nr_entries; i++) {
		guint key = APPFP_ENTRY_KEY(causes->entries[i]);
		double value = (double)APPFP_ENTRY_VALUE(causes->entries[i]);
		double ns = tick_ns * MIN(value, left);

		if (key < APPFP_NO_CALL)
			add_sample(attribution, time, CAUSE_SYSCALL,
				   parties_call(attribution->parties, key)->name, ns, seen);
		else if (key == APPFP_KEY_FAULT_TICKS)
			add_sample(attribution, time, outside_calls(attribution, record), NULL, ns,
				   seen);
		else if (key == APPFP_KEY_INTERRUPT_TICKS)
			add_sample(attribution, time, CAUSE_INTERRUPT, NULL, ns, seen);
		else if (key == APPFP_KEY_STOLEN_NS)
			add_sample(attribution, time, CAUSE_STEAL, NULL, value, seen);
		else if (key == APPFP_KEY_SERVICE_NS || key == APPFP_KEY_LONGEST_SERVICE_NS ||
			 key - APPFP_KEY_SERVICE_BUCKETS < APPFP_SERVICE_BUCKETS)
			add_service(time, causes->entries[i]);
		if (key <= APPFP_KEY_INTERRUPT_TICKS)
			left -= MIN(value, left);
	}
	if (left)
		add_sample(attribution, time, CAUSE_OTHER, g_intern_static_string(CAUSE_IN_KERNEL),
			   tick_ns * left, seen);
}

static const struct appfp_wait *longest_wait(const struct appfp_slice_causes *causes)
{
	const struct appfp_wait *waits = slice_waits(causes), *longest = NULL;

	for (guint i = 0; i < causes->nr_waits; i++)
		if (!longest || waits[i].longest_ns > longest->longest_ns)
			longest = &waits[i];
	return longest;
}

/* How much of a slice's waits lies before the selected time. */
static guint64 unselected_ns(const struct attribution *attribution, const struct thread_time *time,
			     const struct appfp_slice *record)
{
	const struct appfp_slice_causes *causes = slice_causes(record);
	guint64 from = attribution->selection->from_ns;
	guint64 start = trace_elapsed(attribution->trace, record->start);
	const struct appfp_wait *longest = longest_wait(causes);
	double room = MAX((double)(start - from) - time->accounted_ns, 0);

	if (!from || !longest || (double)longest->longest_ns <= room + (double)record->cpu_ns)
		return 0;
	return MIN(longest->longest_ns, longest->ns) - MIN((guint64)room, longest->ns);
}

static struct named_wait name_wait(struct attribution *attribution, const struct trace_slice *slice,
				   const struct appfp_wait *wait)
{
	return parties_look_up(attribution->parties, slice->tasks, slice->thread, wait,
			       slice->record->head.time);
}

static void add_waits(struct attribution *attribution, struct thread_time *time,
		      const struct trace_slice *slice, struct observation *seen)
{
	const struct appfp_slice_causes *causes = slice_causes(slice->record);
	const struct appfp_wait *waits = slice_waits(causes), *longest = longest_wait(causes);
	guint64 cut = unselected_ns(attribution, time, slice->record);

	for (guint i = 0; i < causes->nr_waits; i++) {
		struct named_wait named = name_wait(attribution, slice, &waits[i]);

		last_wait_lend_party(&time->last, &named);
		if (&waits[i] == longest) {
			named.wait.ns -= cut;
			named.wait.longest_ns -= cut;
			last_wait_ended(&time->last, &named, FALSE);
		}
		time->accounted_ns += (double)named.wait.ns;
		add_wait(attribution, time, &named, (double)seen->time_ns, seen);
	}
}

void attribution_slice(struct attribution *attribution, const struct trace_slice *slice,
		       struct series_group *group, struct observation *seen)
{
	struct thread_time *time = place_thread(attribution, slice->thread, slice->image, group);

	add_entries(attribution, time, slice->record, seen);
	add_waits(attribution, time, slice, seen);
	for (guint which = 0; which < SHARES; which++)
		if (time->shares[which].ledger)
			share_add_cpu(&time->shares[which], (double)seen->cpu_ns);
	time->accounted_ns += (double)seen->cpu_ns;
}

void attribution_skip(struct attribution *attribution, const struct trace_slice *slice)
{
	const struct appfp_wait *longest = longest_wait(slice_causes(slice->record));
	struct named_wait named;

	if (!longest)
		return;
	named = name_wait(attribution, slice, longest);
	last_wait_ended(&time_of(slice->thread)->last, &named,
			trace_elapsed(attribution->trace, slice->record->start) >=
				attribution->selection->to_ns);
}

static void show_open_wait(struct attribution *attribution, struct thread_time *time,
			   const struct named_wait *named)
{
	struct wait_facts facts = facts_of(attribution, time, named);
	struct share *share = &time->shares[OF_GROUP];
	struct cause cause;
	enum doubt doubt;

	share->ledger->server |= time->server;
	facts.own = is_own(time, OF_GROUP, named);
	doubt = classify_wait(&facts, &cause);
	if (cause.kind != CAUSE_IDLE && share_is_cause(share, doubt))
		show(attribution, &cause, NULL);
}

void attribution_waiting(struct attribution *attribution, const struct appfp_waiting *record,
			 struct tasks *tasks)
{
	struct trace_thread *thread = tasks_thread(tasks, record->thread, record->head.time);
	struct named_wait named = parties_look_up(attribution->parties, tasks, thread,
						  &record->wait, record->head.time);

	time_of(thread)->server |= record->wait.flags & APPFP_WAIT_SERVER;
	last_wait_reported(&time_of(thread)->last, &named, record->head.time);
	if (attribution->series->divert && time_of(thread)->program)
		show_open_wait(attribution, time_of(thread),
			       last_wait_explain(&time_of(thread)->last, &named));
}

static void name_run(struct attribution *attribution, guint key, struct stack_sum *sum)
{
	if (key < APPFP_NO_CALL) {
		sum->kind = CAUSE_SYSCALL;
		sum->name = parties_call(attribution->parties, key)->name;
	} else if (key == APPFP_KEY_FAULT_TICKS) {
		sum->kind = CAUSE_FAULT;
	} else if (key == APPFP_KEY_INTERRUPT_TICKS) {
		sum->kind = CAUSE_INTERRUPT;
	} else if (key != APPFP_STACK_IN_USER) {
		sum->kind = CAUSE_OTHER;
		sum->name = g_intern_static_string(CAUSE_IN_KERNEL);
	}
}

void attribution_stack_run(struct attribution *attribution, const struct appfp_stack_run *record,
			   struct tasks *tasks, struct grouping *grouping)
{
	guint64 now = record->head.time;
	struct trace_name *image = tasks_image(tasks, record->image, now);
	struct stack_sum sum = {
		.frame = frames_find(attribution->series->frames, record->frame),
		.program = tasks_intern(image),
		.kind = CAUSE_CODE,
		.state = TIME_CPU,
		.ns = (double)record->ns,
		.samples = 1,
	};
	struct series_group *group = NULL;

	if (selection_has_moment(attribution->selection, attribution->trace, now))
		group = grouping_find(grouping, tasks_thread(tasks, record->thread, now), image);
	if (!group)
		return;
	name_run(attribution, record->key, &sum);
	stacks_add(&group->causes.stacks, &sum);
}

/* How much of a wait lies in the selected time, from 0 to 1. */
static double selected_part(const struct attribution *attribution,
			    const struct appfp_stack_wait *record)
{
	const struct selection *selection = attribution->selection;
	double length = (double)MAX(record->wait.longest_ns, 1);
	double end = (double)trace_elapsed(attribution->trace, record->head.time);
	double start = MAX(end - length, (double)selection->from_ns);

	return MAX(MIN(end, (double)selection->to_ns) - start, 0) / length;
}

void attribution_stack_wait(struct attribution *attribution, const struct appfp_stack_wait *record,
			    struct tasks *tasks, struct grouping *grouping)
{
	struct trace_thread *thread = tasks_thread(tasks, record->thread, record->head.time);
	struct trace_name *image = tasks_image(tasks, record->image, record->head.time);
	double ns = (double)record->wait.ns * selected_part(attribution, record);
	struct series_group *group = ns ? grouping_find(grouping, thread, image) : NULL;
	struct thread_time *time;
	struct wait_facts facts;
	struct named_wait named;
	struct cause cause;
	enum doubt doubt;

	if (!group)
		return;
	time = place_thread(attribution, thread, image, group);
	named = parties_look_up(attribution->parties, tasks, thread, &record->wait,
				record->head.time);
	if (named.wait.flags & APPFP_WAIT_OPEN)
		named = *last_wait_explain(&time->last, &named);
	facts = facts_of(attribution, time, &named);
	facts.own = is_own(time, OF_GROUP, &named);
	doubt = classify_wait(&facts, &cause);
	share_add_stack(
		&time->shares[OF_GROUP],
		&(struct stack_sum){ frames_find(attribution->series->frames, record->frame),
				     time->program, cause.name, cause.kind, cause.state, ns, 1 },
		doubt);
}

/* What no slice holds of a thread's life is the wait that it was in at the end, or has been lost. */
static void add_rest(struct attribution *attribution, struct thread_time *time)
{
	const struct trace *trace = attribution->trace;
	double rest = MAX(time->life_ns - time->accounted_ns, 0);
	double runnable = MIN(time->runnable_ns, rest);
	struct named_wait queued = last_wait_find_runnable(&time->last, runnable);
	struct named_wait named = last_wait_find(&time->last, rest - runnable);

	if ((trace->lost[APPFP_LOSS_RECORDS] || trace->damaged) &&
	    (!time->last.under_way || time->last.ended.wait.count))
		named.wait.reason = APPFP_WAIT_UNSEEN;
	if (queued.wait.ns)
		add_wait(attribution, time, &queued, time->end_ns, NULL);
	if (named.wait.ns)
		add_wait(attribution, time, &named, time->end_ns - runnable, NULL);
	if (time->group && wait_is_runnable(&named.wait))
		time->group->sums.times.ns[TIME_WAITING] += (double)named.wait.ns;
}

void attribution_span(struct attribution *attribution, const struct trace_span *span,
		      const struct selected_span *selected)
{
	struct trace_thread *thread = span->thread;
	struct thread_time *time = time_of(thread);

	if (selected->ns || selected->group)
		place_thread(attribution, thread, thread->image, selected->group);
	if (selected->ns) {
		time->life_ns += (double)selected->ns;
		time->runnable_ns += (double)selected->wait_ns;
		time->end_ns = (double)selected->end_ns;
	}
	if (!span->last)
		return;
	for (guint which = 0; which < SHARES; which++)
		if (time->shares[which].ledger)
			time->shares[which].ledger->server |= time->server;
	add_rest(attribution, time);
	attribution_forget(attribution, thread);
}

void attribution_forget(struct attribution *attribution, struct trace_thread *thread)
{
	struct thread_time *time = thread->causes;

	for (guint which = 0; time && which < SHARES; which++)
		close_share(attribution, &time->shares[which]);
	g_clear_pointer(&thread->causes, g_free);
}
