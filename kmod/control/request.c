// SPDX-License-Identifier: GPL-2.0-only
/* Checks the events of a netlink request, and writes them back. */

#include <linux/perf_event.h>
#include <linux/slab.h>
#include "base/compat.h"
#include "control/request.h"

const struct nla_policy appfp_event_policy[__APPFP_EVENT_ATTR_COUNT] = {
	[APPFP_EVENT_ATTR_NAME] = { .type = NLA_NUL_STRING, .len = APPFP_MAX_EVENT_NAME },
	[APPFP_EVENT_ATTR_TYPE] = { .type = NLA_U32 },
	[APPFP_EVENT_ATTR_CONFIG] = { .type = NLA_U64 },
	[APPFP_EVENT_ATTR_CONFIG1] = { .type = NLA_U64 },
	[APPFP_EVENT_ATTR_CONFIG2] = { .type = NLA_U64 },
	[APPFP_EVENT_ATTR_FLAGS] = NLA_POLICY_MASK(
		NLA_U32, APPFP_EVENT_MODES | APPFP_EVENT_OPTIONAL | APPFP_EVENT_ONE_PMU),
	[APPFP_EVENT_ATTR_ROLE] = NLA_POLICY_MAX(NLA_U8, APPFP_ROLE_SAMPLED),
	[APPFP_EVENT_ATTR_PRECISE] = NLA_POLICY_MAX(NLA_U8, 3),
	[APPFP_EVENT_ATTR_PERIOD] = { .type = NLA_U64 },
	[APPFP_EVENT_ATTR_PAD] = { .type = NLA_FLAG },
};

/* Returns what is wrong with an event, or NULL. */
static const char *fault_of(const struct appfp_event *event)
{
	bool sampled = event->role == APPFP_ROLE_SAMPLED;

	if (!*event->name)
		return "an event has an empty name";
	if (event->type == PERF_TYPE_BREAKPOINT)
		return "breakpoints cannot be counted";
	if (sampled && (!event->period || event->period > S64_MAX))
		return "a sampled event needs a period from 1 to 2^63 - 1";
	if (!sampled && (event->period || event->precise))
		return "only a sampled event can have a period or be precise";
	if ((event->flags & APPFP_EVENT_OPTIONAL) && event->role != APPFP_ROLE_COUNTED)
		return "only a counted event can be optional";
	if (event->type != APPFP_TYPE_OWN)
		return NULL;
	if (event->config[0] > APPFP_OWN_REPLIES || event->config[1] || event->config[2])
		return "the module has no such event of its own";
	if (event->config[0] == APPFP_OWN_USER_SHARE && event->role != APPFP_ROLE_REFERENCE)
		return "user-share can only be the reference";
	return sampled ? "the module's own events cannot be sampled" : NULL;
}

static int get_event(struct appfp_event *event, const struct nlattr *nest,
		     struct netlink_ext_ack *ack)
{
	struct nlattr *attrs[__APPFP_EVENT_ATTR_COUNT];
	int err = nla_parse_nested(attrs, ARRAY_SIZE(attrs) - 1, nest, appfp_event_policy, ack);
	const char *fault = "an event lacks its name or its type";

	if (err)
		return err;
	if (attrs[APPFP_EVENT_ATTR_NAME] && attrs[APPFP_EVENT_ATTR_TYPE]) {
		nla_strscpy(event->name, attrs[APPFP_EVENT_ATTR_NAME], sizeof(event->name));
		event->type = nla_get_u32(attrs[APPFP_EVENT_ATTR_TYPE]);
		for (int i = 0; i < ARRAY_SIZE(event->config); i++)
			event->config[i] = nla_get_u64_default(attrs[APPFP_EVENT_ATTR_CONFIG + i],
							       0);
		event->flags = nla_get_u32_default(attrs[APPFP_EVENT_ATTR_FLAGS], 0);
		event->role = nla_get_u8_default(attrs[APPFP_EVENT_ATTR_ROLE], 0);
		event->precise = nla_get_u8_default(attrs[APPFP_EVENT_ATTR_PRECISE], 0);
		event->period = nla_get_u64_default(attrs[APPFP_EVENT_ATTR_PERIOD], 0);
		fault = fault_of(event);
	}
	if (!fault)
		return 0;
	NL_SET_ERR_MSG_FMT(ack, "%s", fault);
	NL_SET_BAD_ATTR(ack, nest);
	return -EINVAL;
}

static int check_roles(const struct appfp_config *config, bool may_sample,
		       struct netlink_ext_ack *ack)
{
	u32 count[APPFP_ROLE_SAMPLED + 1] = {};

	for (u32 i = 0; i < config->count; i++)
		count[config->events[i].role]++;
	if (count[APPFP_ROLE_REFERENCE] > 1) {
		NL_SET_ERR_MSG_MOD(ack, "there can be only one reference");
		return -EINVAL;
	}
	if (count[APPFP_ROLE_SAMPLED] && !may_sample) {
		NL_SET_ERR_MSG_MOD(ack,
				   "the defaults cannot sample: their stream has no addresses");
		return -EINVAL;
	}
	if (count[APPFP_ROLE_COUNTED] > APPFP_MAX_EVENTS ||
	    count[APPFP_ROLE_SAMPLED] > APPFP_MAX_SAMPLED_EVENTS) {
		NL_SET_ERR_MSG_FMT(ack, "too many events: at most %u are counted and %u sampled",
				   APPFP_MAX_EVENTS, APPFP_MAX_SAMPLED_EVENTS);
		return -E2BIG;
	}
	return 0;
}

/* The plan counts them exactly, but only after trials that take a grace period for a tracepoint. */
static int check_software(const struct appfp_config *config, struct netlink_ext_ack *ack)
{
	u32 count = 0;

	for (const struct appfp_event *event = config->events;
	     event < config->events + config->count; event++)
		count += event->role == APPFP_ROLE_COUNTED &&
			 (event->type == PERF_TYPE_SOFTWARE || event->type == PERF_TYPE_TRACEPOINT);
	if (count <= APPFP_MAX_SOFTWARE_EVENTS)
		return 0;
	NL_SET_ERR_MSG_FMT(ack, "%u software events and tracepoints: the limit is %u", count,
			   APPFP_MAX_SOFTWARE_EVENTS);
	return -E2BIG;
}

struct appfp_config *appfp_request_get_config(struct genl_info *info, bool may_sample)
{
	/* Whatever their roles, this many break a limit, so the rest need not be read. */
	const u32 most = APPFP_MAX_EVENTS + APPFP_MAX_SAMPLED_EVENTS + 2;
	struct appfp_config *config;
	struct nlattr *attr;
	int left, err = 0;
	u32 count = 0;

	nlmsg_for_each_attr(attr, info->nlhdr, GENL_HDRLEN, left)
		count += nla_type(attr) == APPFP_ATTR_EVENT && count < most;
	config = appfp_config_alloc(count);
	if (!config)
		return ERR_PTR(-ENOMEM);
	config->interval_ms = nla_get_u32_default(info->attrs[APPFP_ATTR_INTERVAL_MS],
						  config->interval_ms);
	config->generic = nla_get_flag(info->attrs[APPFP_ATTR_GENERIC]);
	nlmsg_for_each_attr(attr, info->nlhdr, GENL_HDRLEN, left)
		if (!err && nla_type(attr) == APPFP_ATTR_EVENT && config->count < count)
			err = get_event(&config->events[config->count++], attr, info->extack);
	err = err ?: check_roles(config, may_sample, info->extack);
	err = err ?: check_software(config, info->extack);
	if (err) {
		kvfree(config);
		return ERR_PTR(err);
	}
	config->generic |= !appfp_config_has_role(config, APPFP_ROLE_COUNTED);
	return config;
}

int appfp_request_get_details(struct genl_info *info, enum appfp_scope scope,
			      struct appfp_config *config)
{
	const struct nlattr *stem = info->attrs[APPFP_ATTR_CGROUP_STEM];

	config->details = nla_get_u32_default(info->attrs[APPFP_ATTR_WATCH], 0);
	config->stacks = nla_get_u8_default(info->attrs[APPFP_ATTR_STACKS], APPFP_STACKS_NONE);
	config->hops = nla_get_u8_default(info->attrs[APPFP_ATTR_HOPS], 1);
	config->data_bytes = nla_get_u32_default(info->attrs[APPFP_ATTR_DATA_BYTES], 0);
	if ((scope == APPFP_SCOPE_CGROUP) != !!info->attrs[APPFP_ATTR_CGROUP_ID] ||
	    (stem && scope != APPFP_SCOPE_CGROUP)) {
		NL_SET_ERR_MSG_MOD(info->extack,
				   "a cgroup's id goes with that scope, and no other");
		return -EINVAL;
	}
	config->cgroup = nla_get_u64_default(info->attrs[APPFP_ATTR_CGROUP_ID], 0);
	config->cgroup_stem = stem ? nla_get_u8(stem) : -1;
	if (config->data_bytes && !appfp_scope_has_roots(scope)) {
		NL_SET_ERR_MSG_MOD(info->extack, "data is kept only for a command or a process");
		return -EINVAL;
	}
	/* There, the locks that a hook needs for descriptors and paths can sleep. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT) &&
	    (config->data_bytes || (config->details & APPFP_WATCH_OBJECTS))) {
		NL_SET_ERR_MSG_MOD(info->extack, "a PREEMPT_RT kernel allows no discovery or data");
		return -EOPNOTSUPP;
	}
	return 0;
}

int appfp_request_get_owner(struct genl_info *info, struct appfp_owner *owner)
{
	const struct nlattr *uid = info->attrs[APPFP_ATTR_OWNER_UID];
	const struct nlattr *gid = info->attrs[APPFP_ATTR_OWNER_GID];

	if (!uid && !gid)
		return 0;
	owner->uid = make_kuid(current_user_ns(), nla_get_u32_default(uid, U32_MAX));
	owner->gid = make_kgid(current_user_ns(), nla_get_u32_default(gid, U32_MAX));
	if (!uid_valid(owner->uid) || !gid_valid(owner->gid)) {
		NL_SET_ERR_MSG_MOD(info->extack, "the trace's owner needs a valid uid and gid");
		return -EINVAL;
	}
	owner->limited = !uid_eq(owner->uid, GLOBAL_ROOT_UID);
	return 0;
}

int appfp_request_put_event(struct sk_buff *skb, const struct appfp_event *event)
{
	struct nlattr *nest = nla_nest_start(skb, APPFP_ATTR_EVENT);

	if (!nest || nla_put_string(skb, APPFP_EVENT_ATTR_NAME, event->name) ||
	    nla_put_u32(skb, APPFP_EVENT_ATTR_TYPE, event->type) ||
	    nla_put_u32(skb, APPFP_EVENT_ATTR_FLAGS, event->flags) ||
	    nla_put_u8(skb, APPFP_EVENT_ATTR_ROLE, event->role))
		return -EMSGSIZE;
	for (int i = 0; i < ARRAY_SIZE(event->config); i++)
		if (nla_put_u64_64bit(skb, APPFP_EVENT_ATTR_CONFIG + i, event->config[i],
				      APPFP_EVENT_ATTR_PAD))
			return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}
