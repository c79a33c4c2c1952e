// SPDX-License-Identifier: GPL-2.0-only
#include "model/causes/ledger.h"

static enum verdict judge(struct share *share, enum doubt doubt)
{
	share->facts.busiest_ns = share->ledger->busiest_ns;
	share->facts.steadiest_ns = share->ledger->steadiest_ns;
	share->facts.in_server = share->ledger->server;
	return classify_doubt(doubt, &share->facts);
}

static void add_work(struct share *share, double ns)
{
	struct ledger *ledger = share->ledger;

	share->facts.work_ns += ns;
	share->doubting_ns += ledger->has_doubts ? ns : 0;
	ledger->busiest_ns = MAX(ledger->busiest_ns, share->facts.work_ns);
	ledger->steadiest_ns = MAX(ledger->steadiest_ns, share->doubting_ns);
	ledger->work_ns += ns;
	share->ledger_work_ns = ledger->work_ns;
}

static struct causes *in_doubt(struct share *share, enum doubt doubt)
{
	if (!share->doubts)
		share->doubts = g_new0(struct causes, DOUBT_NONE);
	return &share->doubts[doubt];
}

static gboolean add_doubt(struct share *share, const struct cause *cause, enum doubt doubt,
			  double start_ns)
{
	double others_ns = share->ledger->work_ns - share->ledger_work_ns;
	enum verdict verdict;

	if (!share->has_doubts)
		share->first_doubt_ns = share->facts.work_ns;
	share->has_doubts = TRUE;
	share->facts.steady_ns = share->facts.work_ns - share->first_doubt_ns;
	share->ledger->has_doubts = TRUE;
	if (share->ledger->causes)
		causes_add(in_doubt(share, doubt), cause, start_ns);
	verdict = judge(share, doubt);
	return verdict == VERDICT_CAUSE ||
	       (verdict == VERDICT_IF_ALONE && 2 * others_ns < cause->ns);
}

gboolean share_is_cause(struct share *share, enum doubt doubt)
{
	return doubt == DOUBT_NONE || judge(share, doubt) == VERDICT_CAUSE;
}

void share_add_stack(struct share *share, const struct stack_sum *sum, enum doubt doubt)
{
	if (doubt != DOUBT_NONE)
		stacks_add(&in_doubt(share, doubt)->stacks, sum);
	else if (sum->kind != CAUSE_IDLE)
		stacks_add(&share->ledger->causes->stacks, sum);
}

gboolean share_add_wait(struct share *share, const struct cause *cause, enum doubt doubt,
			double start_ns)
{
	share->facts.life_ns += cause->ns;
	if (doubt != DOUBT_NONE)
		return add_doubt(share, cause, doubt, start_ns);
	ledger_add(share->ledger, cause, start_ns);
	if (cause->kind < CAUSE_OTHER)
		add_work(share, cause->ns);
	return cause->kind != CAUSE_IDLE;
}

void share_add_cpu(struct share *share, double ns)
{
	share->facts.life_ns += ns;
	share->ledger->cpu_ns += ns;
	add_work(share, ns);
}

void share_close(struct share *share)
{
	struct ledger *ledger = share->ledger;

	for (guint doubt = 0; share->doubts && doubt < DOUBT_NONE; doubt++) {
		struct causes *waits = &share->doubts[doubt];
		enum verdict verdict = judge(share, doubt);

		if (verdict == VERDICT_IDLE)
			ledger->causes->idle_ns += causes_working_ns(waits);
		else
			causes_merge(verdict == VERDICT_CAUSE ? ledger->causes : &ledger->if_alone,
				     waits, 1);
		causes_clear(waits);
	}
	g_free(share->doubts);
	*share = (struct share){ 0 };
}

void ledger_add(struct ledger *ledger, const struct cause *cause, double start_ns)
{
	if (!ledger->causes)
		return;
	if (!cause_is_in_slice(cause))
		causes_add(ledger->causes, cause, start_ns);
	else
		causes_add(cause->kind == CAUSE_STEAL ? &ledger->stolen : &ledger->sampled, cause,
			   start_ns);
}

static void add_cpu_time(struct ledger *ledger)
{
	double sampled = causes_working_ns(&ledger->sampled);
	double stolen = causes_working_ns(&ledger->stolen);
	double left = MAX(ledger->cpu_ns - stolen, 0);
	struct cause unsampled = { CAUSE_OTHER, TIME_CPU, g_intern_static_string(CAUSE_UNSAMPLED),
				   .ns = left };

	if (stolen)
		causes_merge(ledger->causes, &ledger->stolen, (ledger->cpu_ns - left) / stolen);
	if (sampled)
		causes_merge(ledger->causes, &ledger->sampled, left / sampled);
	else
		causes_add(ledger->causes, &unsampled, 0);
}

static void sum_kinds(const struct causes *causes, guint doublings, double *sum)
{
	double ns[CAUSES_COLUMNS];

	for (guint kind = 0; kind < CAUSE_IDLE; kind++) {
		causes_over_time_like(causes, kind, doublings, ns);
		for (guint column = 0; column < CAUSES_COLUMNS; column++)
			sum[column] += ns[column];
	}
}

/* In each column, these waits get the time that the working threads leave over. */
static void add_lone_waits(struct ledger *ledger)
{
	guint doublings = MAX(ledger->causes->doublings, ledger->if_alone.doublings);
	double width = MAX(causes_column_ns(ledger->causes), causes_column_ns(&ledger->if_alone));
	double waiting[CAUSES_COLUMNS] = { 0 }, working[CAUSES_COLUMNS] = { 0 };
	double all = causes_working_ns(&ledger->if_alone), alone = 0;

	if (!all)
		return;
	sum_kinds(&ledger->if_alone, doublings, waiting);
	sum_kinds(ledger->causes, doublings, working);
	for (guint column = 0; column < CAUSES_COLUMNS && !ledger->server; column++)
		alone += CLAMP(width - working[column], 0, waiting[column]);
	alone = MIN(alone, all);
	causes_merge(ledger->causes, &ledger->if_alone, alone / all);
	ledger->causes->idle_ns += all - alone;
}

void ledger_close(struct ledger *ledger)
{
	ledger->causes->known = TRUE;
	add_cpu_time(ledger);
	add_lone_waits(ledger);
	causes_name_the_rest(ledger->causes, CAUSE_PEER);
	causes_name_the_rest(ledger->causes, CAUSE_LOCK);
	causes_clear(&ledger->sampled);
	causes_clear(&ledger->stolen);
	causes_clear(&ledger->if_alone);
	ledger->cpu_ns = 0;
}
