// SPDX-License-Identifier: GPL-2.0-only
/* A slice's tables of waits, ticks and service times. */

#include <linux/minmax.h>
#include "account/causes.h"

/* The rest are kept for reasons that are new: a wait without its party still has its cause. */
#define WAITS_WITH_PARTIES 10

const struct appfp_party appfp_several_parties = { .type = APPFP_PARTY_SEVERAL };

static struct appfp_wait *find(struct appfp_causes *causes, u32 key,
			       const struct appfp_party *party)
{
	for (u32 i = 0; i < causes->nr_waits; i++)
		if (causes->waits[i].key == key &&
		    appfp_party_equal(&causes->waits[i].party, party))
			return &causes->waits[i];
	return NULL;
}

struct appfp_wait *appfp_causes_find_wait(struct appfp_causes *causes, u32 key,
					  const struct appfp_party *party)
{
	struct appfp_wait *wait = find(causes, key, party);

	if (!wait && causes->nr_waits >= WAITS_WITH_PARTIES && party->type != APPFP_PARTY_CGROUP) {
		party = &appfp_several_parties;
		wait = find(causes, key, party);
	}
	if (!wait && causes->nr_waits >= APPFP_SLOT_WAITS - 1) {
		key = appfp_wait_key(APPFP_WAIT_OVERFLOW, 0, APPFP_NO_CALL);
		party = &appfp_several_parties;
		wait = find(causes, key, party);
	}
	if (!wait) {
		wait = &causes->waits[causes->nr_waits++];
		*wait = (struct appfp_wait){ .key = key, .party = *party };
	}
	return wait;
}

bool appfp_causes_count(struct appfp_causes *causes, u16 key)
{
	u32 i = 0;

	while (i < causes->nr_entries && APPFP_ENTRY_KEY(causes->entries[i]) != key)
		i++;
	if (i == APPFP_SLOT_CAUSE_ENTRIES)
		return false;
	if (i == causes->nr_entries)
		causes->entries[causes->nr_entries++] = APPFP_ENTRY(key, 0);
	causes->entries[i]++;
	return true;
}

static u64 *add_entry(u64 *entry, u16 key, u64 value)
{
	if (value)
		*entry++ = APPFP_ENTRY(key, min(value, APPFP_ENTRY_VALUE_MAX));
	return entry;
}

u16 appfp_causes_list(struct appfp_causes *causes)
{
	u64 *end = causes->entries + causes->nr_entries;

	end = add_entry(end, APPFP_KEY_STOLEN_NS, causes->stolen_ns);
	end = add_entry(end, APPFP_KEY_SERVICE_NS, causes->service_ns);
	end = add_entry(end, APPFP_KEY_LONGEST_SERVICE_NS, causes->longest_service_ns);
	return end - causes->entries;
}
