// SPDX-License-Identifier: GPL-2.0-only
#include "model/causes/service.h"

#include <math.h>

void service_clear(struct service *service)
{
	g_free(service->buckets);
	*service = (struct service){ 0 };
}

static void add_replies(struct service *service, guint bucket, double count)
{
	if (!service->buckets)
		service->buckets = g_new0(double, APPFP_SERVICE_BUCKETS);
	service->buckets[bucket] += count;
	service->replies += count;
}

void service_add(struct service *service, guint64 entry)
{
	guint key = APPFP_ENTRY_KEY(entry), bucket = key - APPFP_KEY_SERVICE_BUCKETS;
	double value = (double)APPFP_ENTRY_VALUE(entry);

	if (key == APPFP_KEY_SERVICE_NS)
		service->ns += value;
	else if (key == APPFP_KEY_LONGEST_SERVICE_NS)
		service->longest_ns = MAX(service->longest_ns, value);
	else if (bucket < APPFP_SERVICE_BUCKETS)
		add_replies(service, bucket, value);
}

void service_add_slice(struct service *service, const struct appfp_slice_causes *causes,
		       double replies)
{
	double replies_before = service->replies, ns_before = service->ns;

	for (guint i = 0; i < causes->nr_entries; i++)
		service_add(service, causes->entries[i]);
	/* With no histogram, each reply is taken to have the mean. */
	if (service->replies == replies_before)
		add_replies(service,
			    appfp_service_bucket((guint64)((service->ns - ns_before) / replies)),
			    replies);
}

void service_merge(struct service *service, const struct service *other)
{
	for (guint bucket = 0; other->buckets && bucket < APPFP_SERVICE_BUCKETS; bucket++)
		add_replies(service, bucket, other->buckets[bucket]);
	service->ns += other->ns;
	service->longest_ns = MAX(service->longest_ns, other->longest_ns);
}

/* The inverse of appfp_service_bucket(). */
static double bucket_start(guint bucket)
{
	return ldexp(4 + bucket % 4, (int)(bucket / 4) + 8);
}

double service_quantile(const struct service *service, double share)
{
	double left = share * service->replies, start, end;
	guint bucket = 0;

	if (!service->replies)
		return NAN;
	while (bucket + 1 < APPFP_SERVICE_BUCKETS &&
	       (left > service->buckets[bucket] || !service->buckets[bucket]))
		left -= service->buckets[bucket++];
	start = bucket_start(bucket);
	end = MIN(bucket_start(bucket + 1), service->longest_ns);
	return round(MIN(end, start + (end - start) * left / service->buckets[bucket]));
}

double service_count_below(const struct service *service, guint64 ns)
{
	double count = 0;

	for (guint bucket = 0; service->buckets && bucket < appfp_service_bucket(ns); bucket++)
		count += service->buckets[bucket];
	return count;
}
