// SPDX-License-Identifier: GPL-2.0-only
/* Gives the rotating counters to one recording, and tells the others' readers so. */

#include "control/claims.h"
#include "control/recording.h"

enum rank {
	NO_CLAIM,
	PLAIN_READ,
	ONLY_SAMPLES, /* a plain read's own would take their counter, and end their batches */
	ROTATES,
};

/* For every recording's `told`. It is held only briefly, so a reader may wait for it. */
static DEFINE_MUTEX(told_lock);

static enum rank rank_of(const struct appfp_recording *rec)
{
	if (!rec->plan->rotating.count && !appfp_plan_samples_on_counters(rec->plan))
		return NO_CLAIM;
	if (rec->plain)
		return PLAIN_READ;
	return rec->plan->rotating.count ? ROTATES : ONLY_SAMPLES;
}

/* With @other NULL, it is the same as in the last change. */
static void tell(struct appfp_recording *rec, enum appfp_counters_state state,
		 const struct appfp_recording *other)
{
	struct appfp_counters_info *told = &rec->claim.told;
	u64 start, now;

	mutex_lock(&told_lock);
	start = READ_ONCE(rec->account.start);
	now = local_clock();
	if (start && told->state == APPFP_COUNTERS_LACKED)
		told->lacked_ns += now - min(max(told->since, start), now);
	told->head = appfp_head(APPFP_RECORD_COUNTERS, sizeof(*told), 0);
	told->since = now;
	told->state = state;
	if (other) {
		told->pid = READ_ONCE(other->status.pid);
		strscpy_pad(told->comm, other->status.comm, sizeof(told->comm));
	}
	/* Until the start, the stream's description has yet to cover it. */
	if (start)
		appfp_stream_put(&rec->stream, &told->head);
	mutex_unlock(&told_lock);
}

static u32 lot_of(const struct appfp_recording *rec, const struct appfp_recording *winner)
{
	if (rec == winner)
		return APPFP_STATE_HAS_COUNTERS;
	return rank_of(rec) == PLAIN_READ || rank_of(rec) == ROTATES ? APPFP_STATE_LACKS_COUNTERS :
								       0;
}

struct appfp_recording *appfp_claims_settle(struct list_head *recordings)
{
	struct appfp_recording *rec, *winner = NULL;
	bool passes;

	list_for_each_entry(rec, recordings, claim.link)
		if (rank_of(rec) > (winner ? rank_of(winner) : NO_CLAIM))
			winner = rec;
	passes = winner && winner->claim.state != APPFP_STATE_HAS_COUNTERS;
	list_for_each_entry(rec, recordings, claim.link) {
		u32 was = rec->claim.state, lot = lot_of(rec, winner);

		if (lot == APPFP_STATE_LACKS_COUNTERS && (was != lot || passes))
			tell(rec, APPFP_COUNTERS_LACKED, winner);
		if (winner && lot == APPFP_STATE_LACKS_COUNTERS && was == APPFP_STATE_HAS_COUNTERS)
			tell(winner, APPFP_COUNTERS_TAKEN, rec);
		if (lot == APPFP_STATE_HAS_COUNTERS && was == APPFP_STATE_LACKS_COUNTERS)
			tell(rec, APPFP_COUNTERS_REGAINED, NULL);
		WRITE_ONCE(rec->claim.state, lot);
	}
	return winner;
}

int appfp_claims_describe(struct appfp_recording *rec, u64 time)
{
	struct appfp_counters_info told;

	mutex_lock(&told_lock);
	told = rec->claim.told;
	mutex_unlock(&told_lock);
	told.head = appfp_head(APPFP_RECORD_COUNTERS, sizeof(told), time);
	return told.state ? appfp_stream_note(&rec->stream, &told.head) : 0;
}
