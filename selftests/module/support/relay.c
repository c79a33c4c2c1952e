// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "chance.h"
#include "relay.h"
#include "shell.h"

/* The smallest PMU has room for no more. */
#define SAMPLING_LEGS 2
#define PLAIN_LEG (RELAY_RECORDINGS - 1)

static void work(struct relay *relay)
{
	witness_work(&relay->witness);
	witness_work(&relay->stranger);
}

static enum extras allowed_for(int index)
{
	return index < SAMPLING_LEGS ? WITH_ALL : WITH_ALL & ~WITH_SAMPLES;
}

static void start_leg(struct relay *relay, int index)
{
	struct leg *leg = &relay->legs[index];

	leg->live = live_open(0);
	leg->scope = index % 2 ? APPFP_SCOPE_MACHINE : APPFP_SCOPE_PROCESS;
	leg->at_start = relay->witness;
	if (index == PLAIN_LEG) {
		live_more(&leg->live);
	} else {
		struct nl_msg *msg = witness_request(&leg->live, leg->scope,
						     chance(WITH_ALL + 1) & allowed_for(index));

		CHECK(!nla_put_u8(msg, APPFP_ATTR_STACKS, chance(APPFP_STACKS_WHOLE + 1)));
		must_ask(msg);
	}
	if (leg->scope == APPFP_SCOPE_PROCESS)
		live_follow(&leg->live, relay->witness.pid);
	work(relay);
}

static void stop_leg(struct relay *relay, struct leg *leg)
{
	struct raw raw = live_stop(&leg->live);
	struct witness since = relay->witness;
	const struct appfp_task *stranger = raw_task(&raw, APPFP_RECORD_THREAD,
						     relay->stranger.pid);
	/* Discovery may adopt it, for the descriptors that it has inherited. */
	bool knows_stranger = stranger && stranger->joined < APPFP_JOINED_SIGNAL;
	bool whole;

	since.calls -= leg->at_start.calls;
	since.faults_before = leg->at_start.faults;
	whole = witness_is_counted(&since, &raw);
	relay->whole &= whole;
	relay->honest &= whole || raw_count(&raw, APPFP_RECORD_LOST);
	CHECK(knows_stranger == (leg->scope == APPFP_SCOPE_MACHINE));
	g_byte_array_unref(leg->live.bytes);
}

struct relay relay_start(void)
{
	const struct live none = { .fd = -1 };
	struct relay relay = { witness_born(&none), witness_born(&none), .whole = true,
			       .honest = true };

	/* The plain read comes first, so that the counters are taken from it. */
	for (int i = RELAY_RECORDINGS; i--;)
		start_leg(&relay, i);
	return relay;
}

enum extras relay_stop_one(struct relay *relay)
{
	relay->vacant = chance(RELAY_RECORDINGS);
	work(relay);
	if (chance(4))
		stop_leg(relay, &relay->legs[relay->vacant]);
	else
		CHECK(!close(relay->legs[relay->vacant].live.fd));
	work(relay);
	return allowed_for(relay->vacant);
}

void relay_refill(struct relay *relay)
{
	start_leg(relay, relay->vacant);
}

void relay_replace_one(struct relay *relay)
{
	relay_stop_one(relay);
	relay_refill(relay);
}

bool relay_finish(struct relay *relay)
{
	for (int i = 0; i < RELAY_RECORDINGS; i++) {
		work(relay);
		stop_leg(relay, &relay->legs[i]);
	}
	witness_end(&relay->witness);
	witness_end(&relay->stranger);
	return relay->whole;
}
