// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/unpack.h"

#include <string.h>

#include "input/trace/check.h"

struct unpack {
	const struct trace *trace;
	guint nr_events;   /* that the trace had when the next four were made */
	GArray *predicted; /* the entries of the predicted events, with counts of 0 */
	GArray *clocks;	   /* of guint: the places in that of those that count cpu_ns */
	GArray *call_sums; /* the same for those that count system calls */
	guint16 *places;   /* by index: 1 more than the place of any other, or 0 */
	union {
		struct appfp_slice slice;
		char room[APPFP_RECORD_MAX];
	};
};

/*
 * A field that lies beyond the end reads as 0, and leaves `at` beyond the end. Every function that
 * takes a cursor is inline, so that it can stay in registers.
 */
struct cursor {
	const guint8 *bytes;
	size_t at;
	size_t size;
	guint64 excess; /* not 0 if a value was too large for its place */
};

struct unpack *unpack_new(const struct trace *trace)
{
	struct unpack *unpack = g_new(struct unpack, 1);

	unpack->trace = trace;
	unpack->nr_events = 0;
	unpack->places = NULL;
	unpack->predicted = g_array_new(FALSE, FALSE, sizeof(__u64));
	unpack->clocks = g_array_new(FALSE, FALSE, sizeof(guint));
	unpack->call_sums = g_array_new(FALSE, FALSE, sizeof(guint));
	return unpack;
}

void unpack_free(struct unpack *unpack)
{
	g_array_unref(unpack->predicted);
	g_array_unref(unpack->clocks);
	g_array_unref(unpack->call_sums);
	g_free(unpack->places);
	g_free(unpack);
}

static void learn_events(struct unpack *unpack)
{
	guint index = unpack->nr_events;

	unpack->nr_events = unpack->trace->events->len;
	unpack->places = g_renew(guint16, unpack->places, unpack->nr_events);
	for (; index < unpack->nr_events; index++) {
		const struct trace_event *event = trace_event(unpack->trace, index);
		guint place = unpack->predicted->len;
		__u64 entry = APPFP_ENTRY(index, 0);

		unpack->places[index] = 0;
		if (!event || !(event->flags & APPFP_EVENT_PREDICTED))
			continue;
		g_array_append_val(unpack->predicted, entry);
		if (event->flags & APPFP_EVENT_CLOCK)
			g_array_append_val(unpack->clocks, place);
		else if (trace_event_is_own(event, APPFP_OWN_SYSCALLS))
			g_array_append_val(unpack->call_sums, place);
		else
			unpack->places[index] = place + 1;
	}
}

static __always_inline guint get_bytes(struct cursor *in, size_t size)
{
	const guint8 *bytes;

	in->at += size;
	if (G_UNLIKELY(in->at > in->size))
		return 0;
	bytes = in->bytes + in->at - size;
	return bytes[0] | (size > 1 ? bytes[1] << 8 : 0) | (size > 2 ? bytes[2] << 16 : 0);
}

static __always_inline guint64 get_number(struct cursor *in)
{
	guint64 byte = get_bytes(in, 1), value = byte;

	for (guint shift = 7; byte & 0x80; shift += 7) {
		if (G_UNLIKELY(shift >= 64)) {
			in->excess = 1;
			break;
		}
		byte = get_bytes(in, 1);
		/* This also takes away the bit that said that another byte follows. */
		value += (byte - 1) << shift;
	}
	return value;
}

static __always_inline guint64 within(struct cursor *in, guint64 value, guint bits)
{
	in->excess |= value >> bits;
	return value;
}

static __always_inline guint64 get_offset(struct cursor *in, guint64 from)
{
	guint64 number = get_number(in);

	return from + (number >> 1 ^ -(number & 1));
}

static __always_inline guint64 get_time(struct cursor *in)
{
	guint64 ns = get_bytes(in, 3);

	if (ns >> APPFP_PACKED_TIME_BITS)
		ns += (get_number(in) - 1) << APPFP_PACKED_TIME_BITS;
	return ns;
}

static __always_inline guint64 get_small(struct cursor *in, guint small, guint bits)
{
	return small == APPFP_PACKED_NOT_SMALL ? within(in, get_number(in), bits) : small;
}

struct pair {
	guint32 first;
	guint32 second;
};

static __always_inline struct pair get_pair(struct cursor *in)
{
	guint byte = get_bytes(in, 1);
	guint32 first = get_small(in, byte & 15, 32);

	return (struct pair){ first, get_small(in, byte >> 4, 32) };
}

/* Returns the sum of their values. */
static __always_inline guint64 get_tallies(struct cursor *in, __u64 *entry, guint count,
					   guint key_bits)
{
	guint64 value = 0, sum = 0;

	for (; count; count--) {
		guint tally = get_bytes(in, 2);
		guint64 small = get_small(in, tally & 15, 48);

		value = tally & 15 ? small : value;
		*entry++ = APPFP_ENTRY(within(in, tally >> 4, key_bits), value);
		sum += value;
	}
	return sum;
}

static __always_inline void get_party(struct cursor *in, struct appfp_party *party, guint64 thread)
{
	guint64 number = get_number(in);
	guint length;

	*party = (struct appfp_party){ .type = number % APPFP_PACKED_PARTY_TYPES,
				       .pid = within(in, number / APPFP_PACKED_PARTY_TYPES, 32) };
	switch (party->type) {
	case APPFP_PARTY_NONE:
	case APPFP_PARTY_KERNEL:
	case APPFP_PARTY_SEVERAL:
		break;
	case APPFP_PARTY_MEMBER:
		party->member.process = get_offset(in, thread);
		party->member.image = get_offset(in, party->member.process);
		break;
	case APPFP_PARTY_CGROUP:
		party->cgroup = get_number(in);
		break;
	default:
		length = get_bytes(in, 1);
		if (length == APPFP_PACKED_OWN_NAME) {
			memcpy(party->comm, appfp_packed_own_name, sizeof(party->comm));
			break;
		}
		in->excess |= length > sizeof(party->address);
		for (guint i = 0; i < MIN(length, sizeof(party->address)); i++)
			party->address[i] = get_bytes(in, 1);
	}
}

static __always_inline void get_wait(struct cursor *in, struct appfp_wait *wait,
				     const struct appfp_party *before, guint64 thread)
{
	guint first = get_bytes(in, 1);
	gboolean has_call = first & APPFP_PACKED_WAIT_CALL;
	gboolean several = first & APPFP_PACKED_WAIT_SEVERAL;

	wait->reason = first & APPFP_PACKED_WAIT_REASON;
	wait->flags = has_call ? get_bytes(in, 1) : 0;
	wait->call = has_call ? within(in, get_number(in), 16) : APPFP_NO_CALL;
	wait->ns = get_time(in);
	wait->count = several ? within(in, get_number(in), 32) : 1;
	wait->longest_ns = several ? get_time(in) : wait->ns;
	if (first & APPFP_PACKED_WAIT_SAME_PARTY)
		wait->party = *before;
	else
		get_party(in, &wait->party, thread);
	in->excess |= !check_is_wait(wait);
}

/* Returns the time for which the thread was runnable. */
static __always_inline guint64 get_waits(struct cursor *in, struct appfp_wait *wait, guint count,
					 guint64 thread)
{
	static const struct appfp_party nobody;
	const struct appfp_party *before = &nobody;
	guint64 runnable_ns = 0;

	for (; count; count--, wait++) {
		get_wait(in, wait, before, thread);
		runnable_ns += appfp_wait_is_runnable(wait) ? wait->ns : 0;
		before = &wait->party;
	}
	return runnable_ns;
}

/* Returns the packed flags. */
static __always_inline guint get_fixed_fields(struct cursor *in, struct appfp_slice *slice,
					      const struct trace *trace)
{
	guint flags = get_bytes(in, 1);
	struct pair ticks;

	slice->thread = get_number(in);
	slice->image = get_offset(in, slice->thread);
	slice->cgroup = get_number(in);
	slice->interval = get_number(in);
	slice->start = trace->start + slice->interval * trace->interval_ns + get_time(in);
	slice->cpu_ns = get_time(in);
	slice->wait_ns = flags & APPFP_PACKED_WAIT_NS ? get_time(in) : 0;
	ticks = get_pair(in);
	slice->user_ticks = ticks.first;
	slice->kernel_ticks = ticks.second;
	slice->flags = flags & APPFP_PACKED_PROVISIONAL;
	return flags;
}

/* A listed count takes the place of a predicted one. Returns FALSE if an event is not defined. */
static __always_inline gboolean get_counts(struct cursor *in, struct unpack *unpack, guint listed,
					   guint predicted)
{
	__u64 *entries = unpack->slice.entries;
	guint count = predicted;

	for (; listed; listed--) {
		guint64 index = get_number(in);
		guint place;

		if (G_UNLIKELY(index >= unpack->nr_events || !unpack->trace->events->pdata[index]))
			return FALSE;
		place = predicted ? unpack->places[index] : 0;
		count += !place;
		entries[(place ?: count) - 1] = APPFP_ENTRY(index, within(in, get_number(in), 48));
	}
	unpack->slice.nr_counts = count;
	return TRUE;
}

static __always_inline void set_counts(__u64 *entries, const GArray *places, guint64 value)
{
	for (guint i = 0; i < places->len; i++)
		entries[g_array_index(places, guint, i)] |= value & APPFP_ENTRY_VALUE_MAX;
}

static __always_inline gboolean has_room(guint predicted, struct pair entries, struct pair causes)
{
	guint64 words = (guint64)predicted + entries.first + entries.second + causes.first;

	return sizeof(struct appfp_slice) + sizeof(struct appfp_slice_causes) +
		       words * sizeof(__u64) + causes.second * sizeof(struct appfp_wait) <=
	       APPFP_RECORD_MAX;
}

/* Returns the end of the slice. */
static __always_inline void *get_causes(struct cursor *in, struct appfp_slice *slice,
					struct pair sizes, guint flags)
{
	struct appfp_slice_causes *causes =
		(void *)(slice->entries + slice->nr_counts + slice->nr_calls);
	struct appfp_wait *waits = (void *)(causes->entries + sizes.first);
	guint64 runnable_ns;

	if (!sizes.first && !sizes.second)
		return causes;
	slice->flags |= APPFP_SLICE_CAUSES;
	*causes = (struct appfp_slice_causes){ .nr_entries = sizes.first,
					       .nr_waits = sizes.second };
	get_tallies(in, causes->entries, sizes.first, 12);
	runnable_ns = get_waits(in, waits, sizes.second, slice->thread);
	if (!(flags & APPFP_PACKED_WAIT_NS))
		slice->wait_ns = runnable_ns;
	return waits + sizes.second;
}

static const char *get_slice(struct unpack *unpack, const struct appfp_record *record)
{
	struct cursor in = { (const guint8 *)record, .at = sizeof(*record), .size = record->size };
	struct appfp_slice *slice = &unpack->slice;
	guint flags = get_fixed_fields(&in, slice, unpack->trace);
	guint predicted = flags & APPFP_PACKED_PREDICTED ? unpack->predicted->len : 0;
	struct pair entries = get_pair(&in), causes = get_pair(&in);
	guint64 calls;

	if (!has_room(predicted, entries, causes))
		return CHECK_OVERFULL;
	if (predicted)
		memcpy(slice->entries, unpack->predicted->data, predicted * sizeof(__u64));
	if (!get_counts(&in, unpack, entries.first, predicted))
		return CHECK_UNDEFINED;
	slice->nr_calls = entries.second;
	calls = get_tallies(&in, slice->entries + slice->nr_counts, slice->nr_calls,
			    g_bit_storage(CHECK_CALL_KEYS - 1));
	if (predicted) {
		set_counts(slice->entries, unpack->clocks, slice->cpu_ns);
		set_counts(slice->entries, unpack->call_sums, calls);
	}
	slice->head = *record;
	slice->head.type = APPFP_RECORD_SLICE;
	slice->head.size = (char *)get_causes(&in, slice, causes, flags) - (char *)slice;
	if (in.at > in.size)
		return CHECK_OVERFULL;
	return in.excess || !check_is_slice(slice) ? CHECK_ABSURD : NULL;
}

const struct appfp_slice *unpack_slice(struct unpack *unpack, const struct appfp_record *record,
				       const char **damage)
{
	if (G_UNLIKELY(unpack->nr_events != unpack->trace->events->len))
		learn_events(unpack);
	*damage = get_slice(unpack, record);
	return *damage ? NULL : &unpack->slice;
}

const char *unpack_runs(const struct appfp_record *record, unpack_run_fn *take, void *data)
{
	struct cursor in = { (const guint8 *)record, .at = sizeof(*record), .size = record->size };
	struct appfp_stack_run run = { .head = { APPFP_RECORD_STACK_RUN, sizeof(run),
						 record->cpu } };
	guint64 time = 0;

	while (in.at < in.size && in.bytes[in.at]) {
		run.frame = within(&in, get_number(&in), 32);
		time += get_time(&in);
		run.head.time = MAX(time, record->time);
		run.thread = get_offset(&in, run.thread);
		run.image = get_offset(&in, run.thread);
		run.ns = get_offset(&in, run.ns);
		run.key = within(&in, get_number(&in), 16) - APPFP_PACKED_KEY_BIAS;
		if (in.at > in.size)
			return CHECK_OVERFULL;
		if (in.excess)
			return CHECK_ABSURD;
		take(&run.head, data);
	}
	return NULL;
}
