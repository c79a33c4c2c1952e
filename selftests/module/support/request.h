/* SPDX-License-Identifier: GPL-2.0-only */
/* Netlink requests built attribute by attribute, so that a test can send wrong ones too. */
#ifndef SUPPORT_REQUEST_H
#define SUPPORT_REQUEST_H

#include <netlink/attr.h>
#include <netlink/msg.h>
#include <appfp/netlink.h>

struct answer {
	int error;	     /* an errno, or 0 */
	const char *message; /* of the extended ack, or NULL */
	struct nlattr *attrs[__APPFP_ATTR_COUNT];
};

/* Each has room for more events than the module takes. */
struct nl_msg *request(int command);
struct nl_msg *request_for(int command, int fd);

/* Adds an EVENT and leaves it open for more attributes, until nla_nest_end(). */
struct nlattr *begin_event(struct nl_msg *msg, const char *name, __u32 type, __u64 config);
void put_event(struct nl_msg *msg, const char *name, __u32 type, __u64 config);
/* Adds the same event many times, as "copy0", "copy1" and so on. */
void put_copies(struct nl_msg *msg, int count, __u32 type, __u64 config);

struct asker {
	struct nl_sock *socket;
	int family;
};

struct asker asker_connect(void);
/* The answer to a dump has the attributes of its last message. */
struct answer ask_on(struct asker asker, struct nl_msg *msg);
/* Sends on a new socket. The request can be sent again. */
struct answer ask(struct nl_msg *msg);
/* For a request that must succeed. */
struct answer must_ask(struct nl_msg *msg);

#endif
