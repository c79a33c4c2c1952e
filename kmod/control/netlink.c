// SPDX-License-Identifier: GPL-2.0-only
/* The commands of the generic netlink family. A handler runs in its sender's context. */

#include <linux/file.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/slab.h>
#include "base/compat.h"
#include "control/device.h"
#include "control/netlink.h"
#include "control/recording.h"
#include "control/request.h"
#include "control/roster.h"
#include "pmu/pmu.h"

static struct genl_family family;

/* The family's own permission flags test CAP_NET_ADMIN, or accept a user namespace's root. */
static int check_permission(const struct sk_buff *request, struct netlink_ext_ack *ack)
{
	if (!netlink_capable(request, CAP_SYS_ADMIN)) {
		NL_SET_ERR_MSG_MOD(ack, "this needs root (CAP_SYS_ADMIN)");
		return -EPERM;
	}
	if (appfp_device_check_lockdown()) {
		NL_SET_ERR_MSG_MOD(ack, "the kernel is locked down for confidentiality");
		return -EPERM;
	}
	return 0;
}

static int explain(int err, struct netlink_ext_ack *ack)
{
	if (err == -ENOMEM)
		NL_SET_ERR_MSG_MOD(ack, "the kernel is out of memory");
	else if (err == -EINTR)
		NL_SET_ERR_MSG_MOD(ack, "the command was interrupted");
	return err;
}

static bool put_recording(struct sk_buff *skb, const struct appfp_status *status)
{
	if (nla_put_u32(skb, APPFP_ATTR_HOLDER_PID, status->pid) ||
	    nla_put_string(skb, APPFP_ATTR_HOLDER_COMM, status->comm))
		return false;
	return !status->started ||
	       !(nla_put_u32(skb, APPFP_ATTR_SCOPE, status->scope) ||
		 nla_put_u32(skb, APPFP_ATTR_INTERVAL_MS, status->interval_ms) ||
		 nla_put_u32(skb, APPFP_ATTR_NR_EVENTS, status->nr_events) ||
		 nla_put_u32(skb, APPFP_ATTR_STATE, status->state));
}

static int put_status(struct sk_buff *skb, struct genl_info *info)
{
	struct appfp_status statuses[APPFP_MAX_RECORDINGS];
	int flags = appfp_pmu_machine_flags();
	unsigned int count = appfp_device_list(statuses);

	if (flags < 0)
		return flags;
	if (nla_put_u32(skb, APPFP_ATTR_TRACE_VERSION, APPFP_TRACE_VERSION) ||
	    nla_put_u32(skb, APPFP_ATTR_MACHINE_FLAGS, flags))
		return -EMSGSIZE;
	for (unsigned int i = 0; i < count; i++)
		if (!put_recording(skb, &statuses[i]))
			return -EMSGSIZE;
	return 0;
}

/* kallsyms_lookup() is not exported, but its result is, as "function+0x12/0x80 [module]". */
static int put_function(struct sk_buff *skb, struct genl_info *info)
{
	char text[KSYM_SYMBOL_LEN], *numbers;
	u32 offset, size;
	const char *module;

	sprint_symbol(text, nla_get_u64(info->attrs[APPFP_ATTR_ADDRESS]));
	numbers = strrchr(text, '+');
	if (!numbers || sscanf(numbers, "+%x/%x", &offset, &size) != 2)
		return 0;
	module = strchrnul(numbers, ' ');
	memmove(numbers, module, strlen(module) + 1);
	return nla_put_string(skb, APPFP_ATTR_TEXT, text)	   ?:
		       nla_put_u32(skb, APPFP_ATTR_OFFSET, offset) ?:
		       nla_put_u32(skb, APPFP_ATTR_SIZE, size);
}

static int reply_with(struct genl_info *info, int (*put)(struct sk_buff *, struct genl_info *))
{
	struct sk_buff *reply = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	void *header = reply ? genlmsg_put_reply(reply, info, &family, 0, info->genlhdr->cmd) :
			       NULL;

	if (!header || put(reply, info)) {
		nlmsg_free(reply);
		return -ENOMEM;
	}
	genlmsg_end(reply, header);
	return genlmsg_reply(reply, info);
}

static int look_up(struct genl_info *info)
{
	if (!info->attrs[APPFP_ATTR_ADDRESS]) {
		NL_SET_ERR_MSG_MOD(info->extack, "the command lacks an address");
		return -EINVAL;
	}
	return reply_with(info, put_function);
}

static int set_config(struct genl_info *info)
{
	struct appfp_config *config = appfp_request_get_config(info, false);
	struct appfp_plan *plan;

	if (IS_ERR(config))
		return PTR_ERR(config);
	/* A refusal can be explained now, and not when a read fails. */
	plan = appfp_plan_make(config, info->extack);
	if (IS_ERR(plan)) {
		kvfree(config);
		return PTR_ERR(plan);
	}
	appfp_plan_free(plan);
	appfp_config_set_defaults(config);
	return 0;
}

static int start(struct appfp_recording *rec, struct genl_info *info)
{
	u32 scope = nla_get_u32_default(info->attrs[APPFP_ATTR_SCOPE], APPFP_SCOPE_MACHINE);
	struct appfp_config *config = appfp_request_get_config(info, true);
	int err;

	if (IS_ERR(config))
		return PTR_ERR(config);
	err = appfp_request_get_details(info, scope, config);
	err = err ?: appfp_request_get_owner(info, &config->owner);
	err = err ?: appfp_recording_start(rec, config, scope, info->extack);
	kvfree(config);
	return err;
}

static int follow(struct appfp_recording *rec, struct genl_info *info)
{
	if (!info->attrs[APPFP_ATTR_PID]) {
		NL_SET_ERR_MSG_MOD(info->extack, "the command lacks a pid");
		return -EINVAL;
	}
	return appfp_recording_follow(rec, nla_get_u32(info->attrs[APPFP_ATTR_PID]), info->extack);
}

static int weigh(struct appfp_recording *rec, struct genl_info *info)
{
	const struct nlattr *weights = info->attrs[APPFP_ATTR_WEIGHTS];

	return appfp_recording_weigh(rec, weights ? nla_data(weights) : NULL,
				     weights ? nla_len(weights) : 0, info->extack);
}

static int stop(struct appfp_recording *rec, struct genl_info *info)
{
	return appfp_recording_stop(rec, info->extack);
}

static int add_note(struct genl_info *info)
{
	u8 kind = nla_get_u8_default(info->attrs[APPFP_ATTR_MARK_KIND], APPFP_MARK_NOTE);
	const struct nlattr *text = info->attrs[APPFP_ATTR_TEXT];
	int err;

	if (!text || !*(char *)nla_data(text)) {
		NL_SET_ERR_MSG_MOD(info->extack, "the mark has no text");
		return -EINVAL;
	}
	err = appfp_roster_mark(kind, nla_data(text));
	if (err == -ENOENT)
		NL_SET_ERR_MSG_MOD(info->extack, "no recording is running");
	return err;
}

static int with_recording(struct genl_info *info,
			  int (*command)(struct appfp_recording *, struct genl_info *))
{
	const struct nlattr *fd = info->attrs[APPFP_ATTR_FD];
	struct file *file = fd ? fget(nla_get_u32(fd)) : NULL;
	struct appfp_recording *rec = file ? appfp_device_recording(file) : NULL;
	int err = rec ? mutex_lock_killable(&rec->lock) : -EBADF;

	if (!rec)
		NL_SET_ERR_MSG_MOD(info->extack, "the command needs an open " APPFP_DEVICE);
	if (!err) {
		err = command(rec, info);
		mutex_unlock(&rec->lock);
	}
	if (file)
		fput(file);
	return err;
}

static int dispatch(struct genl_info *info)
{
	switch (info->genlhdr->cmd) {
	case APPFP_CMD_STATUS:
		return reply_with(info, put_status);
	case APPFP_CMD_LOOK_UP:
		return look_up(info);
	case APPFP_CMD_SET_CONFIG:
		return set_config(info);
	case APPFP_CMD_MARK:
		return add_note(info);
	case APPFP_CMD_START:
		return with_recording(info, start);
	case APPFP_CMD_WEIGH:
		return with_recording(info, weigh);
	case APPFP_CMD_FOLLOW:
		return with_recording(info, follow);
	default:
		return with_recording(info, stop);
	}
}

static int do_command(struct sk_buff *request, struct genl_info *info)
{
	return check_permission(request, info->extack) ?: explain(dispatch(info), info->extack);
}

/* A dump works on its own copy of the defaults, and has a message for the settings first. */
struct dump {
	struct appfp_config *config;
	u32 sent;
};

static int dump_start(struct netlink_callback *cb)
{
	struct dump *dump = (void *)cb->ctx;
	int err = check_permission(cb->skb, cb->extack);

	BUILD_BUG_ON(sizeof(*dump) > sizeof(cb->ctx));
	if (err)
		return err;
	dump->config = appfp_config_get_defaults();
	return dump->config ? 0 : explain(-ENOMEM, cb->extack);
}

static int put_settings(struct sk_buff *skb, const struct appfp_config *config)
{
	return nla_put_u32(skb, APPFP_ATTR_INTERVAL_MS, config->interval_ms) ||
	       (config->generic && nla_put_flag(skb, APPFP_ATTR_GENERIC));
}

static int dump_config(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct dump *dump = (void *)cb->ctx;
	const struct appfp_config *config = dump->config;

	for (; dump->sent <= config->count; dump->sent++) {
		void *header = genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq,
					   &family, NLM_F_MULTI, APPFP_CMD_GET_CONFIG);

		if (!header)
			break;
		if (dump->sent ? appfp_request_put_event(skb, &config->events[dump->sent - 1]) :
				 put_settings(skb, config)) {
			genlmsg_cancel(skb, header);
			break;
		}
		genlmsg_end(skb, header);
	}
	return skb->len;
}

static int dump_done(struct netlink_callback *cb)
{
	kvfree(((struct dump *)cb->ctx)->config);
	return 0;
}

#define CONFIG_POLICY                                                               \
	[APPFP_ATTR_INTERVAL_MS] = NLA_POLICY_RANGE(NLA_U32, APPFP_MIN_INTERVAL_MS, \
						    APPFP_MAX_INTERVAL_MS),         \
	[APPFP_ATTR_GENERIC] = { .type = NLA_FLAG },                                \
	[APPFP_ATTR_EVENT] = NLA_POLICY_NESTED(appfp_event_policy)

static const struct nla_policy no_policy[__APPFP_ATTR_COUNT];

static const struct nla_policy config_policy[__APPFP_ATTR_COUNT] = { CONFIG_POLICY };

static const struct nla_policy start_policy[__APPFP_ATTR_COUNT] = {
	[APPFP_ATTR_FD] = { .type = NLA_U32 },
	[APPFP_ATTR_SCOPE] = NLA_POLICY_MAX(NLA_U32, APPFP_SCOPE_CGROUP),
	[APPFP_ATTR_CGROUP_ID] = { .type = NLA_U64 },
	[APPFP_ATTR_CGROUP_STEM] = { .type = NLA_U8 },
	[APPFP_ATTR_PAD] = { .type = NLA_FLAG },
	[APPFP_ATTR_WATCH] = NLA_POLICY_MASK(NLA_U32, APPFP_WATCH_OBJECTS | APPFP_WATCH_CALLS),
	[APPFP_ATTR_OWNER_UID] = { .type = NLA_U32 },
	[APPFP_ATTR_OWNER_GID] = { .type = NLA_U32 },
	[APPFP_ATTR_STACKS] = NLA_POLICY_MAX(NLA_U8, APPFP_STACKS_WHOLE),
	[APPFP_ATTR_HOPS] = { .type = NLA_U8 },
	[APPFP_ATTR_DATA_BYTES] = NLA_POLICY_MAX(NLA_U32, APPFP_MAX_DATA_BYTES),
	CONFIG_POLICY,
};

static const struct nla_policy follow_policy[__APPFP_ATTR_COUNT] = {
	[APPFP_ATTR_FD] = { .type = NLA_U32 },
	[APPFP_ATTR_PID] = { .type = NLA_U32 },
};

static const struct nla_policy stop_policy[__APPFP_ATTR_COUNT] = {
	[APPFP_ATTR_FD] = { .type = NLA_U32 },
};

static const struct nla_policy mark_policy[__APPFP_ATTR_COUNT] = {
	[APPFP_ATTR_TEXT] = { .type = NLA_NUL_STRING, .len = APPFP_MAX_MARK },
	[APPFP_ATTR_MARK_KIND] = NLA_POLICY_MAX(NLA_U8, APPFP_MARK_PHASE),
};

static const struct nla_policy weigh_policy[__APPFP_ATTR_COUNT] = {
	[APPFP_ATTR_FD] = { .type = NLA_U32 },
	[APPFP_ATTR_WEIGHTS] = { .type = NLA_BINARY },
};

static const struct nla_policy look_up_policy[__APPFP_ATTR_COUNT] = {
	[APPFP_ATTR_ADDRESS] = { .type = NLA_U64 },
};

#define COMMAND(number, attrs)                                          \
	{                                                               \
		.cmd = (number), .doit = do_command, .policy = (attrs), \
		.maxattr = __APPFP_ATTR_COUNT - 1                       \
	}

static const struct genl_ops commands[] = {
	COMMAND(APPFP_CMD_STATUS, no_policy),
	{
		.cmd = APPFP_CMD_GET_CONFIG,
		.start = dump_start,
		.dumpit = dump_config,
		.done = dump_done,
		.policy = no_policy,
		.maxattr = __APPFP_ATTR_COUNT - 1,
	},
	COMMAND(APPFP_CMD_SET_CONFIG, config_policy),
	COMMAND(APPFP_CMD_START, start_policy),
	COMMAND(APPFP_CMD_FOLLOW, follow_policy),
	COMMAND(APPFP_CMD_STOP, stop_policy),
	COMMAND(APPFP_CMD_MARK, mark_policy),
	COMMAND(APPFP_CMD_WEIGH, weigh_policy),
	COMMAND(APPFP_CMD_LOOK_UP, look_up_policy),
};

static struct genl_family family __ro_after_init = {
	.name = APPFP_GENL_NAME,
	.version = APPFP_GENL_VERSION,
	.module = THIS_MODULE,
	.netnsok = true,
	/* A start takes a while, and must not hold up every other family's commands. */
	.parallel_ops = true,
	.ops = commands,
	.n_ops = ARRAY_SIZE(commands),
};

int __init appfp_netlink_init(void)
{
	return genl_register_family(&family);
}

void appfp_netlink_exit(void)
{
	genl_unregister_family(&family);
}
