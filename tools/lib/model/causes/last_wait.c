// SPDX-License-Identifier: GPL-2.0-only
#include "model/causes/last_wait.h"

/* A wait that has been under way for longer than this has been reported, or one like it has. */
#define UNREPORTED_NS (3.0 * APPFP_WAITING_NS)
/* Less than this is only the time between a thread's last slice and the record of its end. */
#define LEAST_NS 1e6

void last_wait_ended(struct last_wait *last, const struct named_wait *named, gboolean final)
{
	if (last->final)
		return;
	last->ended = *named;
	last->under_way = FALSE;
	last->final = final;
}

/* Nobody has ended the wait yet, so it is taken to be for whoever ended the last one like it. */
static gboolean is_like(const struct appfp_wait *open, const struct appfp_wait *ended)
{
	if (open->party.type != APPFP_PARTY_NONE || !party_is_process(&ended->party) ||
	    open->call != ended->call || wait_is_runnable(open))
		return FALSE;
	if (open->reason != APPFP_WAIT_POLL)
		return open->reason == ended->reason;
	return !((open->flags ^ ended->flags) & (APPFP_WAIT_SERVING | APPFP_WAIT_ASKING));
}

const struct named_wait *last_wait_explain(const struct last_wait *last,
					   const struct named_wait *open)
{
	return is_like(&open->wait, &last->ended.wait) ? &last->ended : open;
}

void last_wait_reported(struct last_wait *last, const struct named_wait *named, guint64 time)
{
	if (last->final)
		return;
	if (wait_is_runnable(&named->wait))
		last->runnable = *named;
	/* At a stop, a thread that has been woken has a record for each part of its wait. */
	if (wait_is_runnable(&named->wait) && last->reported_at == time)
		return;
	last->reported = *last_wait_explain(last, named);
	last->reported_at = time;
	last->under_way = TRUE;
}

void last_wait_lend_party(const struct last_wait *last, struct named_wait *named)
{
	const struct appfp_wait *reported = &last->reported.wait;
	struct appfp_wait wait = named->wait;

	if (party_is_process(&wait.party) || wait.party.type == APPFP_PARTY_MACHINE ||
	    !party_is_process(&reported->party) || wait_is_runnable(&wait) ||
	    reported->reason != wait.reason || reported->call != wait.call ||
	    wait.reason < APPFP_WAIT_ACCEPTED)
		return;
	*named = last->reported;
	wait.party = reported->party;
	named->wait = wait;
}

static struct named_wait resize(struct named_wait named, double ns)
{
	named.wait.ns = (guint64)ns;
	named.wait.count = ns >= LEAST_NS;
	named.wait.longest_ns = named.wait.count * named.wait.ns;
	return named;
}

struct named_wait last_wait_find(const struct last_wait *last, double ns)
{
	gboolean reported = !last->final && (last->under_way || ns > UNREPORTED_NS);

	return resize(reported ? last->reported : last->ended, ns);
}

struct named_wait last_wait_find_runnable(const struct last_wait *last, double ns)
{
	static const struct named_wait unnamed = {
		.wait = { .reason = APPFP_WAIT_CPU,
			  .call = APPFP_NO_CALL,
			  .party.type = APPFP_PARTY_SEVERAL },
	};

	return resize(last->runnable.wait.count ? last->runnable : unnamed, ns);
}
