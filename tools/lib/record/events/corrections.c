// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/corrections.h"

#define CODE_BITS 0xffffULL /* the event and its unit mask */
#define COUNTER_MASK_BITS 0xff000000ULL

#define HASWELL " hsw hsw_ep bdw bdw_ep "
#define ICE_LAKE " icl icx "
#define SAPPHIRE_RAPIDS " spr "

static const struct correction {
	const char *tables;
	const char *name;
	guint64 wrong;
	guint64 right;
	guint64 right_config1;
} corrections[] = {
	{ HASWELL, "L2_RQSTS:CODE_RD_HIT", 0x4424, 0xc424, 0 },
	{ HASWELL, "L2_RQSTS:DEMAND_DATA_RD_HIT", 0x4124, 0xc124, 0 },
	{ HASWELL, "L2_RQSTS:DEMAND_RFO_HIT", 0x4224, 0xc224, 0 },
	{ HASWELL, "L2_RQSTS:PF_HIT", 0xd824, 0xd024, 0 },
	{ HASWELL, "L2_RQSTS:PF_MISS", 0x3824, 0x3024, 0 },
	{ ICE_LAKE, "MEM_LOAD_MISC_RETIRED:UC", 0x04c4, 0x04d4, 0 },
	{ ICE_LAKE, "TOPDOWN:BACKEND_BOUND_SLOTS", 0x0200, 0x02a4, 0 },
	{ SAPPHIRE_RAPIDS, "ARITH:IDIV_ACTIVE", 0x08b0, 0x010008b0, 0 },
	{ SAPPHIRE_RAPIDS, "ARITH:INT_DIVIDER_ACTIVE", 0x08b0, 0x010008b0, 0 },
	{ SAPPHIRE_RAPIDS, "EXE:AMX_BUSY", 0x02b7, 0x02b7, 0 },
	{ SAPPHIRE_RAPIDS, "INST_RETIRED:ANY", 0x01c0, 0x00c0, 0 },
	{ SAPPHIRE_RAPIDS, "INT_MISC:UNKNOWN_BRANCH_CYCLES", 0x07ad, 0x40ad, 7 },
	{ SAPPHIRE_RAPIDS, "MEM_TRANS_RETIRED:STORE_SAMPLE", 0x03cd, 0x02cd, 0 },
	{ SAPPHIRE_RAPIDS, "TOPDOWN:BACKEND_BOUND_SLOTS", 0x0200, 0x02a4, 0 },
	{ SAPPHIRE_RAPIDS, "TOPDOWN:BAD_SPEC_SLOTS", 0x0400, 0x04a4, 0 },
	{ SAPPHIRE_RAPIDS, "TOPDOWN:BR_MISPREDICT_SLOTS", 0x0800, 0x08a4, 0 },
	{ SAPPHIRE_RAPIDS, "TOPDOWN:MEMORY_BOUND_SLOTS", 0x1000, 0x10a4, 0 },
	{ SAPPHIRE_RAPIDS, "UOPS_RETIRED:MS", 0x08c2, 0x04c2, 8 },
};

static bool is_named(const struct correction *correction, const char *full_name)
{
	size_t length = strcspn(full_name, ":");
	g_autofree char *table = g_strdup_printf(" %.*s ", (int)length, full_name);
	g_autofree char *start = g_strconcat("::", correction->name, ":", NULL);

	return strstr(correction->tables, table) && g_str_has_prefix(full_name + length, start);
}

static bool replace(const struct correction *correction, guint64 bits, guint64 *config)
{
	if ((*config ^ correction->wrong) & bits)
		return false;
	*config ^= (correction->wrong ^ correction->right) & bits;
	return true;
}

void corrections_apply(const char *full_name, struct event *event)
{
	for (size_t i = 0; i < G_N_ELEMENTS(corrections); i++) {
		const struct correction *correction = &corrections[i];

		if (is_named(correction, full_name) &&
		    replace(correction, CODE_BITS, &event->config[0])) {
			replace(correction, COUNTER_MASK_BITS, &event->config[0]);
			event->config[1] = correction->right_config1;
		}
	}
}
