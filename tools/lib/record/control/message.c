// SPDX-License-Identifier: GPL-2.0-only
#include "record/control/message.h"

#include <netlink/attr.h>
#include <netlink/genl/genl.h>

/* Upper bounds, so that no nla_put() can fail. */
#define FIXED_ROOM (256 + APPFP_MAX_MARK)
#define EVENT_ROOM (APPFP_MAX_EVENT_NAME + 1 + 16 * __APPFP_EVENT_ATTR_COUNT)

static const struct nla_policy policy[__APPFP_ATTR_COUNT] = {
	[APPFP_ATTR_SCOPE] = { .type = NLA_U32 },
	[APPFP_ATTR_INTERVAL_MS] = { .type = NLA_U32 },
	[APPFP_ATTR_TRACE_VERSION] = { .type = NLA_U32 },
	[APPFP_ATTR_MACHINE_FLAGS] = { .type = NLA_U32 },
	[APPFP_ATTR_HOLDER_PID] = { .type = NLA_U32 },
	[APPFP_ATTR_HOLDER_COMM] = { .type = NLA_STRING },
	[APPFP_ATTR_NR_EVENTS] = { .type = NLA_U32 },
	[APPFP_ATTR_STATE] = { .type = NLA_U32 },
	[APPFP_ATTR_TEXT] = { .type = NLA_STRING },
	[APPFP_ATTR_OFFSET] = { .type = NLA_U32 },
	[APPFP_ATTR_SIZE] = { .type = NLA_U32 },
};

static const struct nla_policy event_policy[__APPFP_EVENT_ATTR_COUNT] = {
	[APPFP_EVENT_ATTR_NAME] = { .type = NLA_STRING },
	[APPFP_EVENT_ATTR_TYPE] = { .type = NLA_U32 },
	[APPFP_EVENT_ATTR_FLAGS] = { .type = NLA_U32 },
	[APPFP_EVENT_ATTR_ROLE] = { .type = NLA_U8 },
};

static void put_event(struct nl_msg *message, const struct event *event)
{
	struct nlattr *nest = nla_nest_start(message, APPFP_ATTR_EVENT | NLA_F_NESTED);

	nla_put_string(message, APPFP_EVENT_ATTR_NAME, event->name);
	nla_put_u32(message, APPFP_EVENT_ATTR_TYPE, event->type);
	for (int i = 0; i < (int)G_N_ELEMENTS(event->config); i++)
		nla_put_u64(message, APPFP_EVENT_ATTR_CONFIG + i, event->config[i]);
	nla_put_u32(message, APPFP_EVENT_ATTR_FLAGS, event->flags);
	nla_put_u8(message, APPFP_EVENT_ATTR_ROLE, event->role);
	if (event->role == APPFP_ROLE_SAMPLED) {
		nla_put_u8(message, APPFP_EVENT_ATTR_PRECISE, event->precise);
		nla_put_u64(message, APPFP_EVENT_ATTR_PERIOD, event->period);
	}
	nla_nest_end(message, nest);
}

static void put_plan(struct nl_msg *message, const struct plan *plan)
{
	if (plan->interval_ms)
		nla_put_u32(message, APPFP_ATTR_INTERVAL_MS, plan->interval_ms);
	if (plan->generic)
		nla_put_flag(message, APPFP_ATTR_GENERIC);
	if (plan->traced)
		nla_put_u32(message, APPFP_ATTR_WATCH, plan->traced);
	if (plan->traced & APPFP_WATCH_OBJECTS)
		nla_put_u8(message, APPFP_ATTR_HOPS, plan->hops);
	if (plan->data_bytes)
		nla_put_u32(message, APPFP_ATTR_DATA_BYTES, plan->data_bytes);
	if (plan->stacks)
		nla_put_u8(message, APPFP_ATTR_STACKS, plan->stacks);
	if (plan->owner_uid) {
		nla_put_u32(message, APPFP_ATTR_OWNER_UID, plan->owner_uid);
		nla_put_u32(message, APPFP_ATTR_OWNER_GID, plan->owner_gid);
	}
	if (plan->cgroup.id)
		nla_put_u64(message, APPFP_ATTR_CGROUP_ID, plan->cgroup.id);
	if (plan->cgroup.follows_restarts)
		nla_put_u8(message, APPFP_ATTR_CGROUP_STEM, plan->cgroup.stem);
	for (guint i = 0; i < plan->events->len; i++)
		put_event(message, plan_event(plan, i));
}

struct nl_msg *message_new(int family, enum appfp_command command, const struct plan *plan)
{
	size_t events = plan ? plan->events->len : 0;
	struct nl_msg *message = nlmsg_alloc_size(FIXED_ROOM + events * EVENT_ROOM);

	if (!message)
		g_error("out of memory");
	genlmsg_put(message, NL_AUTO_PORT, NL_AUTO_SEQ, family, 0,
		    command == APPFP_CMD_GET_CONFIG ? NLM_F_DUMP : 0, command, APPFP_GENL_VERSION);
	if (plan)
		put_plan(message, plan);
	return message;
}

static guint32 u32_or_zero(const struct nlattr *attribute)
{
	return attribute ? nla_get_u32(attribute) : 0;
}

static void read_recording_attribute(struct nlattr *attribute, struct control_recording *recording)
{
	switch (nla_type(attribute)) {
	case APPFP_ATTR_HOLDER_PID:
		recording->pid = nla_get_u32(attribute);
		break;
	case APPFP_ATTR_HOLDER_COMM:
		nla_strlcpy(recording->comm, attribute, sizeof(recording->comm));
		break;
	case APPFP_ATTR_SCOPE:
		recording->started = true;
		recording->scope = nla_get_u32(attribute);
		break;
	case APPFP_ATTR_INTERVAL_MS:
		recording->interval_ms = nla_get_u32(attribute);
		break;
	case APPFP_ATTR_NR_EVENTS:
		recording->nr_events = nla_get_u32(attribute);
		break;
	case APPFP_ATTR_STATE:
		recording->state = nla_get_u32(attribute);
		break;
	default:
		break;
	}
}

/* Each HOLDER_PID begins the attributes of another recording. */
bool message_read_status(struct nlmsghdr *message, struct control_status *status)
{
	struct nlattr *found[__APPFP_ATTR_COUNT];
	struct nlattr *attribute;
	int left;

	if (genlmsg_parse(message, 0, found, __APPFP_ATTR_COUNT - 1, policy) < 0)
		return false;
	*status = (struct control_status){
		.trace_version = u32_or_zero(found[APPFP_ATTR_TRACE_VERSION]),
		.machine_flags = u32_or_zero(found[APPFP_ATTR_MACHINE_FLAGS]),
	};
	attribute = nlmsg_attrdata(message, GENL_HDRLEN);
	left = nlmsg_attrlen(message, GENL_HDRLEN);
	for (; nla_ok(attribute, left); attribute = nla_next(attribute, &left)) {
		if (nla_type(attribute) == APPFP_ATTR_HOLDER_PID) {
			if (status->nr_recordings == G_N_ELEMENTS(status->recordings))
				break;
			status->nr_recordings++;
		}
		if (status->nr_recordings)
			read_recording_attribute(attribute,
						 &status->recordings[status->nr_recordings - 1]);
	}
	return true;
}

bool message_read_function(struct nlmsghdr *message, struct control_function *function)
{
	struct nlattr *found[__APPFP_ATTR_COUNT];

	*function = (struct control_function){ 0 };
	if (genlmsg_parse(message, 0, found, __APPFP_ATTR_COUNT - 1, policy) < 0)
		return false;
	if (found[APPFP_ATTR_TEXT])
		*function = (struct control_function){
			.name = g_strndup(nla_data(found[APPFP_ATTR_TEXT]),
					  nla_len(found[APPFP_ATTR_TEXT])),
			.offset = u32_or_zero(found[APPFP_ATTR_OFFSET]),
			.size = u32_or_zero(found[APPFP_ATTR_SIZE]),
		};
	return true;
}

static bool read_event(struct nlattr *nest, struct plan *plan)
{
	struct nlattr *found[__APPFP_EVENT_ATTR_COUNT];
	struct event event = { 0 };

	if (nla_parse_nested(found, __APPFP_EVENT_ATTR_COUNT - 1, nest, event_policy) < 0 ||
	    !found[APPFP_EVENT_ATTR_NAME] || !found[APPFP_EVENT_ATTR_TYPE])
		return false;
	nla_strlcpy(event.name, found[APPFP_EVENT_ATTR_NAME], sizeof(event.name));
	event.type = nla_get_u32(found[APPFP_EVENT_ATTR_TYPE]);
	/* nla_get_u64() gives 0 for an attribute that is absent or short. */
	for (size_t i = 0; i < G_N_ELEMENTS(event.config); i++)
		event.config[i] = nla_get_u64(found[APPFP_EVENT_ATTR_CONFIG + i]);
	event.flags = u32_or_zero(found[APPFP_EVENT_ATTR_FLAGS]);
	if (found[APPFP_EVENT_ATTR_ROLE])
		event.role = nla_get_u8(found[APPFP_EVENT_ATTR_ROLE]);
	g_array_append_val(plan->events, event);
	return true;
}

bool message_read_plan(struct nlmsghdr *message, struct plan *plan)
{
	struct nlattr *attribute = nlmsg_attrdata(message, GENL_HDRLEN);
	int left = nlmsg_attrlen(message, GENL_HDRLEN);

	if (genlmsg_validate(message, 0, __APPFP_ATTR_COUNT - 1, policy) < 0)
		return false;
	for (; nla_ok(attribute, left); attribute = nla_next(attribute, &left)) {
		int type = nla_type(attribute);

		if (type == APPFP_ATTR_INTERVAL_MS)
			plan->interval_ms = nla_get_u32(attribute);
		else if (type == APPFP_ATTR_GENERIC)
			plan->generic = true;
		else if (type == APPFP_ATTR_EVENT && !read_event(attribute, plan))
			return false;
	}
	return true;
}

char *message_read_refusal(struct nlmsghdr *message)
{
	const struct nlmsgerr *ack = nlmsg_data(message);
	int offset = sizeof(*ack);
	struct nlattr *text;

	if (!(message->nlmsg_flags & NLM_F_ACK_TLVS))
		return NULL;
	if (!(message->nlmsg_flags & NLM_F_CAPPED))
		offset += nlmsg_datalen(&ack->msg);
	text = nlmsg_find_attr(message, offset, NLMSGERR_ATTR_MSG);
	return text ? g_strndup(nla_data(text), nla_len(text)) : NULL;
}
