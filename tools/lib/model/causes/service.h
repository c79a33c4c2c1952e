/* SPDX-License-Identifier: GPL-2.0-only */
/* A server's replies, and how long each took from the read of its request. */
#ifndef APPFP_MODEL_SERVICE_H
#define APPFP_MODEL_SERVICE_H

#include <appfp/causes.h>
#include <glib.h>

/* All zero when empty. */
struct service {
	double replies;
	double ns; /* the sum of their service times */
	double longest_ns;
	double *buckets; /* APPFP_SERVICE_BUCKETS counts, or NULL */
};

void service_clear(struct service *service);

/* Takes any entry of a struct appfp_slice_causes, and ignores those that are not about replies. */
void service_add(struct service *service, guint64 entry);

/* Takes all of a slice's entries, and the count of its event `replies`. */
void service_add_slice(struct service *service, const struct appfp_slice_causes *causes,
		       double replies);

void service_merge(struct service *service, const struct service *other);

/* The service time that this share of the replies stayed within, to about 10%. NaN with none. */
double service_quantile(const struct service *service, double share);

/* How many replies took less than `ns`, which is a power of two. */
double service_count_below(const struct service *service, guint64 ns);

#endif
