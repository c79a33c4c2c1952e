/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * A PACKED_SLICE record, which is how the module writes a slice since format 2. It says all that a
 * SLICE record says, and depends on no other record but RECORDING and the EVENTs. This file specifies
 * it, and has the functions that write it.
 *
 * After its header, the record is a string of fields with no alignment, and then zeros. A field is:
 *
 *   byte
 *   number  Unsigned LEB128: 7 bits in each byte, lowest first, and 0x80 in all bytes but the last.
 *   offset  A number that stands for a difference modulo 2^64: 0, 1, 2, 3, 4 are 0, -1, 1, -2, 2.
 *   time    3 bytes, with the lowest 23 bits. If the 24th is set, a number with the others follows.
 *   small   4 bits of a byte or a tally. 15 means that the value is in a number, which follows that.
 *   pair    A byte of two smalls, of which the first is in the low bits.
 *   tally   2 bytes, with an entry's key in the high 12 bits, and its value as a small. A small of 0
 *           repeats the value of the tally before it in the list, or is 0 in the first.
 *
 * The fields, by their names in struct appfp_slice and struct appfp_slice_causes, are:
 *
 *   byte    APPFP_PACKED_*
 *   number  thread
 *   offset  image, from thread
 *   number  cgroup
 *   number  interval
 *   time    start, less the time at which that interval began
 *   time    cpu_ns
 *   time    wait_ns, only with APPFP_PACKED_WAIT_NS
 *   pair    user_ticks and kernel_ticks
 *   pair    how many events, and how many system calls, are listed below
 *   pair    nr_entries and nr_waits of the causes
 *   for each listed event:       a number for its index, and a number for its count
 *   for each system call:        a tally
 *   for each entry of causes:    a tally
 *   for each wait:
 *     byte    reason, plus APPFP_PACKED_WAIT_*
 *     byte    flags,       only with CALL: otherwise 0
 *     number  call,        only with CALL: otherwise APPFP_NO_CALL
 *     time    ns
 *     number  count,       only with SEVERAL: otherwise 1
 *     time    longest_ns,  only with SEVERAL: otherwise ns
 *     number  8 times the party's pid, plus its type. With SAME_PARTY, the wait ends before this.
 *     for NONE, KERNEL and SEVERAL:  nothing more
 *     for MEMBER:                    an offset for process from thread, and one for image from process
 *     for CGROUP:                    a number
 *     for any other type:            a byte for a length, and so many of the union's first bytes
 *
 * A length of APPFP_PACKED_OWN_NAME has no bytes after it, and stands for the name "appfp". With a
 * PMU, nearly every slice has a wait for the module's thread that rotates the counters.
 */
#ifndef _UAPI_APPFP_PACKED_H
#define _UAPI_APPFP_PACKED_H

#include <appfp/causes.h>

struct appfp_packed_slice {
	struct appfp_record head;
	__u8 fields[];
};

#define APPFP_PACKED_PROVISIONAL APPFP_SLICE_PROVISIONAL
/*
 * Each event that has APPFP_EVENT_PREDICTED was counted. One with APPFP_EVENT_CLOCK is not listed, and
 * its count is cpu_ns. Nor is APPFP_OWN_SYSCALLS, whose count is the sum of the system calls. Each of
 * the others is 0 unless it is listed. Apart from these, an event that is not listed was not counted.
 */
#define APPFP_PACKED_PREDICTED (1U << 1)
/* Without this, wait_ns is the sum of the waits for APPFP_WAIT_CPU and APPFP_WAIT_QUOTA. */
#define APPFP_PACKED_WAIT_NS (1U << 2)

#define APPFP_PACKED_WAIT_REASON 0x1fU
#define APPFP_PACKED_WAIT_CALL 0x20U
#define APPFP_PACKED_WAIT_SEVERAL 0x40U
#define APPFP_PACKED_WAIT_SAME_PARTY 0x80U /* as the wait before, or all zero in the first */

#define APPFP_PACKED_TIME_BITS 23
#define APPFP_PACKED_NOT_SMALL 15
#define APPFP_PACKED_PARTY_TYPES 8
#define APPFP_PACKED_OWN_NAME 0xff

static const char appfp_packed_own_name[APPFP_COMM_LEN] = "appfp";

/* What is to be packed. The record takes at most twice the room of a SLICE with the same entries. */
struct appfp_slice_parts {
	/* Its entries are those of the listed events, and its flags are APPFP_PACKED_*. */
	const struct appfp_slice *slice;
	__u64 interval_start;
	const __u64 *calls;
	const __u64 *cause_entries;
	const struct appfp_wait *waits;
	__u16 nr_cause_entries;
	__u16 nr_waits;
};

/* Each of these writes at @at, and returns the end of what it wrote. */

static inline __u8 *appfp_pack_number(__u8 *at, __u64 value)
{
	for (; value >= 0x80; value >>= 7)
		*at++ = value | 0x80;
	*at = value;
	return at + 1;
}

static inline __u8 *appfp_pack_offset(__u8 *at, __u64 value, __u64 from)
{
	return appfp_pack_number(at, (value - from) << 1 ^ -((value - from) >> 63));
}

static inline __u8 *appfp_pack_time(__u8 *at, __u64 ns)
{
	at[0] = ns;
	at[1] = ns >> 8;
	at[2] = ns >> 16;
	if (!(ns >> APPFP_PACKED_TIME_BITS))
		return at + 3;
	at[2] |= 0x80;
	return appfp_pack_number(at + 3, ns >> APPFP_PACKED_TIME_BITS);
}

/* Adds the value to *@bits, at @shift. */
static inline __u8 *appfp_pack_small(__u8 *at, __u64 value, __u8 *bits, unsigned int shift)
{
	if (value < APPFP_PACKED_NOT_SMALL) {
		*bits |= value << shift;
		return at;
	}
	*bits |= APPFP_PACKED_NOT_SMALL << shift;
	return appfp_pack_number(at, value);
}

static inline __u8 *appfp_pack_pair(__u8 *at, __u32 first, __u32 second)
{
	*at = 0;
	return appfp_pack_small(appfp_pack_small(at + 1, first, at, 0), second, at, 4);
}

static inline __u8 *appfp_pack_tallies(__u8 *at, const __u64 *entries, unsigned int count)
{
	__u64 last = 0;

	for (; count; count--, entries++) {
		__u64 value = APPFP_ENTRY_VALUE(*entries);
		__u8 *tally = at;

		*at++ = APPFP_ENTRY_KEY(*entries) << 4;
		*at++ = APPFP_ENTRY_KEY(*entries) >> 4;
		if (value != last && value) {
			at = appfp_pack_small(at, value, tally, 0);
		} else if (value != last) {
			*tally |= APPFP_PACKED_NOT_SMALL;
			*at++ = 0;
		}
		last = value;
	}
	return at;
}

static inline __u8 *appfp_pack_party(__u8 *at, const struct appfp_party *party, __u64 thread)
{
	unsigned int length = sizeof(party->address), i;

	at = appfp_pack_number(at, (__u64)party->pid * APPFP_PACKED_PARTY_TYPES + party->type);
	switch (party->type) {
	case APPFP_PARTY_NONE:
	case APPFP_PARTY_KERNEL:
	case APPFP_PARTY_SEVERAL:
		return at;
	case APPFP_PARTY_MEMBER:
		at = appfp_pack_offset(at, party->member.process, thread);
		return appfp_pack_offset(at, party->member.image, party->member.process);
	case APPFP_PARTY_CGROUP:
		return appfp_pack_number(at, party->cgroup);
	default:
		if (!__builtin_memcmp(party->comm, appfp_packed_own_name, sizeof(party->comm))) {
			*at = APPFP_PACKED_OWN_NAME;
			return at + 1;
		}
		while (length && !party->address[length - 1])
			length--;
		*at++ = length;
		for (i = 0; i < length; i++)
			*at++ = party->address[i];
		return at;
	}
}

static inline __u8 *appfp_pack_wait(__u8 *at, const struct appfp_wait *wait,
				    const struct appfp_party *before, __u64 thread)
{
	__u8 *first = at++;

	*first = wait->reason;
	if (wait->flags || wait->call != APPFP_NO_CALL) {
		*first |= APPFP_PACKED_WAIT_CALL;
		*at++ = wait->flags;
		at = appfp_pack_number(at, wait->call);
	}
	at = appfp_pack_time(at, wait->ns);
	if (wait->count != 1 || wait->longest_ns != wait->ns) {
		*first |= APPFP_PACKED_WAIT_SEVERAL;
		at = appfp_pack_time(appfp_pack_number(at, wait->count), wait->longest_ns);
	}
	if (__builtin_memcmp(&wait->party, before, sizeof(*before)))
		return appfp_pack_party(at, &wait->party, thread);
	*first |= APPFP_PACKED_WAIT_SAME_PARTY;
	return at;
}

static inline __u8 *appfp_pack_fixed_fields(__u8 *at, const struct appfp_slice_parts *parts)
{
	const struct appfp_slice *slice = parts->slice;
	__u64 unlisted_ns = slice->wait_ns;
	unsigned int i;

	for (i = 0; i < parts->nr_waits; i++)
		if (appfp_wait_is_runnable(&parts->waits[i]))
			unlisted_ns -= parts->waits[i].ns;
	*at++ = slice->flags | (unlisted_ns ? APPFP_PACKED_WAIT_NS : 0);
	at = appfp_pack_number(at, slice->thread);
	at = appfp_pack_offset(at, slice->image, slice->thread);
	at = appfp_pack_number(at, slice->cgroup);
	at = appfp_pack_number(at, slice->interval);
	at = appfp_pack_time(at, slice->start - parts->interval_start);
	at = appfp_pack_time(at, slice->cpu_ns);
	if (unlisted_ns)
		at = appfp_pack_time(at, slice->wait_ns);
	at = appfp_pack_pair(at, slice->user_ticks, slice->kernel_ticks);
	at = appfp_pack_pair(at, slice->nr_counts, slice->nr_calls);
	return appfp_pack_pair(at, parts->nr_cause_entries, parts->nr_waits);
}

/* Writes a whole record, with the CPU and the time of the slice's header. */
static inline void appfp_pack_slice(struct appfp_packed_slice *to,
				    const struct appfp_slice_parts *parts)
{
	static const struct appfp_party nobody = { 0 };
	const struct appfp_slice *slice = parts->slice;
	__u8 *at = appfp_pack_fixed_fields(to->fields, parts);
	unsigned int i;

	for (i = 0; i < slice->nr_counts; i++) {
		at = appfp_pack_number(at, APPFP_ENTRY_KEY(slice->entries[i]));
		at = appfp_pack_number(at, APPFP_ENTRY_VALUE(slice->entries[i]));
	}
	at = appfp_pack_tallies(at, parts->calls, slice->nr_calls);
	at = appfp_pack_tallies(at, parts->cause_entries, parts->nr_cause_entries);
	for (i = 0; i < parts->nr_waits; i++)
		at = appfp_pack_wait(at, &parts->waits[i], i ? &parts->waits[i - 1].party : &nobody,
				     slice->thread);
	while ((at - to->fields) % APPFP_RECORD_ALIGN)
		*at++ = 0;
	to->head = slice->head;
	to->head.type = APPFP_RECORD_PACKED_SLICE;
	to->head.size = at - (__u8 *)to;
}

#endif
