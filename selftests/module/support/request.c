// SPDX-License-Identifier: GPL-2.0-only
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>

#include "request.h"
#include "shell.h"

#define REQUEST_SIZE (64 * APPFP_MAX_EVENTS)

struct nl_msg *request(int command)
{
	struct nl_msg *msg = nlmsg_alloc_size(REQUEST_SIZE);

	CHECK(msg && genlmsg_put(msg, 0, 0, 0, 0, 0, command, APPFP_GENL_VERSION));
	return msg;
}

struct nl_msg *request_for(int command, int fd)
{
	struct nl_msg *msg = request(command);

	CHECK(!nla_put_u32(msg, APPFP_ATTR_FD, fd));
	return msg;
}

struct nlattr *begin_event(struct nl_msg *msg, const char *name, __u32 type, __u64 config)
{
	struct nlattr *nest = nla_nest_start(msg, APPFP_ATTR_EVENT | NLA_F_NESTED);

	CHECK(nest && !nla_put_string(msg, APPFP_EVENT_ATTR_NAME, name));
	CHECK(!nla_put_u32(msg, APPFP_EVENT_ATTR_TYPE, type));
	CHECK(!nla_put_u64(msg, APPFP_EVENT_ATTR_CONFIG, config));
	return nest;
}

void put_event(struct nl_msg *msg, const char *name, __u32 type, __u64 config)
{
	nla_nest_end(msg, begin_event(msg, name, type, config));
}

void put_copies(struct nl_msg *msg, int count, __u32 type, __u64 config)
{
	for (int i = 0; i < count; i++)
		put_event(msg, g_strdup_printf("copy%d", i), type, config);
}

/* An ack that is capped does not repeat the request, so its attributes follow it at once. */
struct asker asker_connect(void)
{
	struct nl_sock *sock = nl_socket_alloc();
	int on = 1, size = REQUEST_SIZE, fd, family;

	CHECK(sock && !genl_connect(sock));
	fd = nl_socket_get_fd(sock);
	CHECK(!setsockopt(fd, SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on)));
	CHECK(!setsockopt(fd, SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on)));
	CHECK(!setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &size, sizeof(size)));
	family = genl_ctrl_resolve(sock, APPFP_GENL_NAME);
	CHECK(family > 0);
	return (struct asker){ sock, family };
}

/* Returns the message that ends the answer, or NULL if more is to come. */
static struct nlmsghdr *receive(struct nl_sock *sock, struct answer *answer)
{
	struct sockaddr_nl sender;
	struct nlmsghdr *reply;
	unsigned char *bytes;
	int left = nl_recv(sock, &sender, &bytes, NULL);

	CHECK(left > 0);
	for (reply = (void *)bytes; nlmsg_ok(reply, left); reply = nlmsg_next(reply, &left)) {
		if (reply->nlmsg_type == NLMSG_ERROR || reply->nlmsg_type == NLMSG_DONE)
			return reply;
		CHECK(!genlmsg_parse(reply, 0, answer->attrs, __APPFP_ATTR_COUNT - 1, NULL));
	}
	return NULL;
}

struct answer ask_on(struct asker asker, struct nl_msg *msg)
{
	struct answer answer = {};
	struct nlmsghdr *reply;
	struct nlattr *text;

	nlmsg_hdr(msg)->nlmsg_type = asker.family;
	CHECK(nl_send_auto(asker.socket, msg) > 0);
	while (!(reply = receive(asker.socket, &answer)))
		;
	answer.error = -((struct nlmsgerr *)nlmsg_data(reply))->error;
	text = nlmsg_find_attr(reply, sizeof(struct nlmsgerr), NLMSGERR_ATTR_MSG);
	answer.message = text ? nla_get_string(text) : NULL;
	return answer;
}

struct answer ask(struct nl_msg *msg)
{
	struct asker asker = asker_connect();
	struct answer answer = ask_on(asker, msg);

	nl_socket_free(asker.socket);
	return answer;
}

struct answer must_ask(struct nl_msg *msg)
{
	struct answer answer = ask(msg);

	if (answer.error)
		fail("refused: %s (%s)", answer.message ?: "no message", g_strerror(answer.error));
	return answer;
}
