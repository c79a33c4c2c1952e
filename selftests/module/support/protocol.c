// SPDX-License-Identifier: GPL-2.0-only
#include <netlink/genl/genl.h>
#include <linux/perf_event.h>

#include "protocol.h"
#include "shell.h"

#define FIELDS(...) ((const struct field[]){ __VA_ARGS__, {} })
#define FD                          \
	{                           \
		APPFP_ATTR_FD, 4, 0 \
	}

static const struct field no_fields[1];

const struct field *const command_fields[] = {
	[APPFP_CMD_STATUS] = no_fields,
	[APPFP_CMD_GET_CONFIG] = no_fields,
	[APPFP_CMD_SET_CONFIG] = FIELDS({ APPFP_ATTR_INTERVAL_MS, 4, APPFP_MAX_INTERVAL_MS + 1 },
					{ APPFP_ATTR_GENERIC, 0, 0 },
					{ APPFP_ATTR_EVENT, SIZE_NEST, 0 }),
	[APPFP_CMD_START] = FIELDS(FD, { APPFP_ATTR_SCOPE, 4, APPFP_SCOPE_CGROUP + 1 },
				   { APPFP_ATTR_INTERVAL_MS, 4, APPFP_MAX_INTERVAL_MS + 1 },
				   { APPFP_ATTR_GENERIC, 0, 0 }, { APPFP_ATTR_EVENT, SIZE_NEST, 0 },
				   { APPFP_ATTR_WATCH, 4, APPFP_WATCH_CALLS << 1 },
				   { APPFP_ATTR_HOPS, 1, 0 },
				   { APPFP_ATTR_STACKS, 1, APPFP_STACKS_WHOLE + 1 },
				   { APPFP_ATTR_DATA_BYTES, 4, APPFP_MAX_DATA_BYTES + 1 },
				   { APPFP_ATTR_CGROUP_ID, 8, 0 }, { APPFP_ATTR_CGROUP_STEM, 1, 0 },
				   { APPFP_ATTR_PAD, 0, 0 }),
	[APPFP_CMD_FOLLOW] = FIELDS(FD, { APPFP_ATTR_PID, 4, 0 }),
	[APPFP_CMD_STOP] = FIELDS(FD),
	[APPFP_CMD_MARK] = FIELDS({ APPFP_ATTR_TEXT, SIZE_STRING, 0 },
				  { APPFP_ATTR_MARK_KIND, 1, APPFP_MARK_PHASE + 1 }),
	[APPFP_CMD_WEIGH] = FIELDS(FD, { APPFP_ATTR_WEIGHTS, SIZE_ANY, 0 }),
	[APPFP_CMD_LOOK_UP] = FIELDS({ APPFP_ATTR_ADDRESS, 8, 0 }),
};

const struct field event_fields[] = {
	{ APPFP_EVENT_ATTR_NAME, SIZE_STRING, 0 },
	{ APPFP_EVENT_ATTR_TYPE, 4, 0 },
	{ APPFP_EVENT_ATTR_CONFIG, 8, 0 },
	{ APPFP_EVENT_ATTR_CONFIG1, 8, 0 },
	{ APPFP_EVENT_ATTR_CONFIG2, 8, 0 },
	{ APPFP_EVENT_ATTR_FLAGS, 4, APPFP_EVENT_ONE_PMU << 1 },
	{ APPFP_EVENT_ATTR_ROLE, 1, APPFP_ROLE_SAMPLED + 1 },
	{ APPFP_EVENT_ATTR_PRECISE, 1, 4 },
	{ APPFP_EVENT_ATTR_PERIOD, 8, 0 },
	{ APPFP_EVENT_ATTR_PAD, 0, 0 },
	{},
};

GByteArray *with_bytes(GByteArray *attrs, int type, const void *value, size_t size)
{
	g_autofree struct nlattr *attr = g_malloc0(NLA_HDRLEN + NLA_ALIGN(size));

	*attr = (struct nlattr){ .nla_len = NLA_HDRLEN + size, .nla_type = type };
	if (value)
		memcpy(attr + 1, value, size);
	return g_byte_array_append(attrs, (void *)attr, NLA_HDRLEN + NLA_ALIGN(size));
}

GByteArray *with_number(GByteArray *attrs, int type, __u64 value, size_t size)
{
	return with_bytes(attrs, type, &value, size);
}

GByteArray *with_nest(GByteArray *attrs, int type, GByteArray *inner)
{
	with_bytes(attrs, type, inner->data, inner->len);
	g_byte_array_unref(inner);
	return attrs;
}

static GByteArray *with_software(GByteArray *attrs, const char *name, __u64 config, __u8 role)
{
	with_bytes(attrs, APPFP_EVENT_ATTR_NAME, name, strlen(name) + 1);
	with_number(attrs, APPFP_EVENT_ATTR_TYPE, PERF_TYPE_SOFTWARE, 4);
	with_number(attrs, APPFP_EVENT_ATTR_CONFIG, config, 8);
	return with_number(attrs, APPFP_EVENT_ATTR_ROLE, role, 1);
}

GByteArray *with_valid_event(GByteArray *attrs)
{
	return with_software(attrs, "faults", PERF_COUNT_SW_PAGE_FAULTS, APPFP_ROLE_COUNTED);
}

/* With a reference of its own, a recording has these two events on every machine. */
static GByteArray *with_settings(GByteArray *attrs)
{
	with_number(attrs, APPFP_ATTR_INTERVAL_MS, APPFP_MAX_INTERVAL_MS, 4);
	with_nest(attrs, APPFP_ATTR_EVENT | NLA_F_NESTED, with_valid_event(g_byte_array_new()));
	return with_nest(attrs, APPFP_ATTR_EVENT | NLA_F_NESTED,
			 with_software(g_byte_array_new(), "minor", PERF_COUNT_SW_PAGE_FAULTS_MIN,
				       APPFP_ROLE_REFERENCE));
}

GByteArray *with_valid(GByteArray *attrs, int command, int fd)
{
	if (command_fields[command]->type == APPFP_ATTR_FD)
		with_number(attrs, APPFP_ATTR_FD, fd, 4);
	switch (command) {
	case APPFP_CMD_SET_CONFIG:
		return with_settings(attrs);
	case APPFP_CMD_START:
		return with_settings(with_number(attrs, APPFP_ATTR_SCOPE, APPFP_SCOPE_PROCESS, 4));
	case APPFP_CMD_FOLLOW:
		return with_number(attrs, APPFP_ATTR_PID, 1, 4);
	case APPFP_CMD_MARK:
		return with_bytes(attrs, APPFP_ATTR_TEXT, "valid", sizeof("valid"));
	case APPFP_CMD_LOOK_UP:
		return with_number(attrs, APPFP_ATTR_ADDRESS, 1, 8);
	case APPFP_CMD_WEIGH:
		return with_bytes(attrs, APPFP_ATTR_WEIGHTS, "\1\2", 2);
	default:
		return attrs;
	}
}

struct answer ask_bytes(struct asker asker, int command, GByteArray *attrs)
{
	struct nl_msg *msg = nlmsg_alloc_size(NLMSG_SPACE(GENL_HDRLEN + attrs->len));
	int flags = command == APPFP_CMD_GET_CONFIG ? NLM_F_DUMP : 0;
	struct answer answer;

	CHECK(msg && genlmsg_put(msg, 0, 0, 0, 0, flags, command, APPFP_GENL_VERSION));
	CHECK(!attrs->len || !nlmsg_append(msg, attrs->data, attrs->len, 0));
	answer = ask_on(asker, msg);
	nlmsg_free(msg);
	g_byte_array_unref(attrs);
	return answer;
}
