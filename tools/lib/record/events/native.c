// SPDX-License-Identifier: GPL-2.0-only
/* libpfm4 has a perf_event_attr of its own, so <linux/perf_event.h> stays out of this file. */
#include "record/events/native.h"

#include <perfmon/pfmlib_perf_event.h>

#include "record/events/corrections.h"

#define ARCHITECTURAL "ix86arch"

/* An offcore response's register has the kinds of request in these bits, and responses above. */
#define REQUEST_BITS 0xffffULL

static int encode(const char *text, struct perf_event_attr *attr, char **full_name)
{
	pfm_perf_encode_arg_t argument = { .attr = attr,
					   .fstr = full_name,
					   .size = sizeof(argument) };

	if (pfm_initialize() != PFM_SUCCESS)
		return PFM_ERR_NOTFOUND;
	return pfm_get_os_event_encoding(text, PFM_PLM0 | PFM_PLM3 | PFM_PLMH,
					 PFM_OS_PERF_EVENT_EXT, &argument);
}

bool native_lookup(const char *text, struct event *event, GError **error)
{
	struct perf_event_attr attr = { 0 };
	g_autofree char *full_name = NULL;
	int result = encode(text, &attr, &full_name);

	if (result == PFM_ERR_NOTFOUND || result == PFM_ERR_ATTR) {
		g_set_error(error, EVENT_ERROR, EVENT_ERROR_UNKNOWN, "unknown event '%s'", text);
		return false;
	}
	if (result != PFM_SUCCESS)
		return event_invalid(event, error, "%s; 'appfp events' lists the unit masks",
				     pfm_strerror(result));
	if (attr.exclude_host || attr.exclusive || attr.freq)
		return event_invalid(event, error, "the module has no mg, excl or freq: drop it");
	event->type = attr.type;
	event->config[0] = attr.config;
	event->config[1] = attr.config1;
	event->config[2] = attr.config2;
	event->flags = (attr.exclude_user ? APPFP_EVENT_NO_USER : 0) |
		       (attr.exclude_kernel ? APPFP_EVENT_NO_KERNEL : 0) |
		       (attr.exclude_hv ? APPFP_EVENT_NO_HV : 0);
	event->precise = attr.precise_ip;
	event->period = attr.sample_period;
	corrections_apply(full_name ?: "", event);
	return true;
}

/* One event of one table, while it is listed. */
struct family {
	GArray *listing;
	const char *table;
	pfm_event_info_t info;
	GArray *masks; /* of pfm_event_attr_info_t */
};

static pfm_event_attr_info_t *mask_at(const struct family *family, guint index)
{
	return &g_array_index(family->masks, pfm_event_attr_info_t, index);
}

/* The table's name is needed only where an earlier table has the same name for something else. */
static void add(const struct family *family, const char *masks, const char *description)
{
	struct event event = { 0 }, brief = { 0 };

	g_snprintf(event.name, sizeof(event.name), "%s::%s%s%s", family->table, family->info.name,
		   *masks ? ":" : "", masks);
	if (!native_lookup(event.name, &event, NULL))
		return;
	g_strlcpy(brief.name, event.name + strlen(family->table) + 2, sizeof(brief.name));
	if (native_lookup(brief.name, &brief, NULL) && event_same(&brief, &event))
		event = brief;
	listing_add(family->listing, &event, LISTED_LIBPFM, true, description);
}

static void add_mask(const struct family *family, const pfm_event_attr_info_t *mask)
{
	g_autofree char *description = g_strconcat(family->info.desc, ": ", mask->desc, NULL);

	add(family, mask->name, description);
}

static void add_responses(const struct family *family, const pfm_event_attr_info_t *request)
{
	for (guint i = 0; i < family->masks->len; i++) {
		const pfm_event_attr_info_t *response = mask_at(family, i);
		g_autofree char *masks = NULL, *description = NULL;

		if (response->code & REQUEST_BITS || response->is_dfl)
			continue;
		masks = g_strconcat(request->name, ":", response->name, NULL);
		description = g_strconcat(request->desc, "; ", response->desc, NULL);
		add(family, masks, description);
	}
}

/* An offcore event says most as a pair, such as the demand reads that missed L3. */
static void add_family(struct family *family)
{
	bool offcore = g_str_equal(family->info.name, "OFFCORE_RESPONSE_0");

	for (int i = 0; i < family->info.nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof(mask) };

		if (!pfm_get_event_attr_info(family->info.idx, i, PFM_OS_NONE, &mask) &&
		    mask.type == PFM_ATTR_UMASK)
			g_array_append_val(family->masks, mask);
	}
	if (!family->masks->len)
		add(family, "", family->info.desc);
	for (guint i = 0; i < family->masks->len; i++)
		add_mask(family, mask_at(family, i));
	for (guint i = 0; offcore && i < family->masks->len; i++)
		if (mask_at(family, i)->code & REQUEST_BITS && !mask_at(family, i)->equiv)
			add_responses(family, mask_at(family, i));
}

/* The second offcore event counts what the first does, and the kernel moves events to it. */
static void add_table(GArray *listing, const pfm_pmu_info_t *table)
{
	for (int index = table->first_event; index >= 0; index = pfm_get_event_next(index)) {
		g_autoptr(GArray) masks = g_array_new(FALSE, FALSE, sizeof(pfm_event_attr_info_t));
		struct family family = {
			listing, table->name, { .size = sizeof(family.info) }, masks
		};

		if (!pfm_get_event_info(index, PFM_OS_NONE, &family.info) && !family.info.equiv &&
		    !g_str_equal(family.info.name, "OFFCORE_RESPONSE_1"))
			add_family(&family);
	}
}

static bool get_core_table(int id, pfm_pmu_info_t *table)
{
	*table = (pfm_pmu_info_t){ .size = sizeof(*table) };
	return !pfm_initialize() && !pfm_get_pmu_info(id, table) && table->is_present &&
	       table->type == PFM_PMU_TYPE_CORE;
}

/* The library may be newer than its header, and have more tables than PFM_PMU_MAX. */
#define MAX_TABLES 4096

bool native_knows_cpu(void)
{
	pfm_pmu_info_t table;

	for (int id = 0; id < MAX_TABLES; id++)
		if (get_core_table(id, &table) && !g_str_equal(table.name, ARCHITECTURAL))
			return true;
	return false;
}

void native_list(GArray *listing)
{
	bool known = native_knows_cpu();
	pfm_pmu_info_t table;

	for (int id = 0; id < MAX_TABLES; id++)
		if (get_core_table(id, &table) &&
		    !(known && g_str_equal(table.name, ARCHITECTURAL)))
			add_table(listing, &table);
}
