/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CONTROL_REQUEST_H
#define APPFP_CONTROL_REQUEST_H

/* Settings as netlink attributes. */

#include <net/genetlink.h>
#include "pmu/config.h"

extern const struct nla_policy appfp_event_policy[__APPFP_EVENT_ATTR_COUNT];

/* Reads INTERVAL_MS, GENERIC and every EVENT. Returns an error pointer with a message. */
struct appfp_config *appfp_request_get_config(struct genl_info *info, bool may_sample);
/* Adds WATCH, HOPS, DATA_BYTES, CGROUP_ID and CGROUP_STEM to it. */
int appfp_request_get_details(struct genl_info *info, enum appfp_scope scope,
			      struct appfp_config *config);
int appfp_request_get_owner(struct genl_info *info, struct appfp_owner *owner);
int appfp_request_put_event(struct sk_buff *skb, const struct appfp_event *event);

#endif
