// SPDX-License-Identifier: GPL-2.0-only
/* The client meets a module of another version. A stand-in for libnl's transport plays it. */
#include <errno.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>

#include "record/control/control.h"

#define FAMILY 99

static struct {
	guint8 protocol;
	guint32 format;
	int error;
} module;

static int answer(struct nl_sock *socket, struct sockaddr_nl *sender, unsigned char **bytes,
		  struct ucred **credentials)
{
	struct nl_msg *reply = nlmsg_alloc();
	struct {
		struct nlmsghdr head;
		struct nlmsgerr body;
	} ack = { .head = { .nlmsg_len = sizeof(ack), .nlmsg_type = NLMSG_ERROR },
		  .body = { .error = -module.error } };
	size_t size;

	genlmsg_put(reply, 0, 0, FAMILY, 0, 0, APPFP_CMD_STATUS, module.protocol);
	nla_put_u32(reply, APPFP_ATTR_TRACE_VERSION, module.format);
	size = module.error ? 0 : nlmsg_hdr(reply)->nlmsg_len;
	*bytes = malloc(size + sizeof(ack));
	memcpy(mempcpy(*bytes, nlmsg_hdr(reply), size), &ack, sizeof(ack));
	nlmsg_free(reply);
	return (int)(size + sizeof(ack));
}

static int swallow(struct nl_sock *socket, struct nl_msg *request)
{
	return (int)nlmsg_hdr(request)->nlmsg_len;
}

int genl_connect(struct nl_sock *socket)
{
	struct nl_cb *callbacks = nl_socket_get_cb(socket);

	nl_cb_overwrite_send(callbacks, swallow);
	nl_cb_overwrite_recv(callbacks, answer);
	nl_cb_put(callbacks);
	nl_socket_disable_seq_check(socket);
	return 0;
}

int genl_ctrl_resolve(struct nl_sock *socket, const char *name)
{
	return FAMILY;
}

static void expect(guint8 protocol, guint32 format, int errnum, const char *words)
{
	g_autoptr(GError) error = NULL;
	control_autoclose struct control *control = control_open(&error);
	struct control_status status;

	module = (typeof(module)){ protocol, format, errnum };
	g_assert_cmpint(control_status(control, &status, &error), ==, !words);
	if (!words)
		return;
	g_assert_error(error, CONTROL_ERROR, EPROTO);
	g_assert_true(g_pattern_match_simple(words, error->message));
	g_assert_nonnull(strstr(error->message, "rmmod appfp"));
	g_assert_null(strchr(error->message, '\n'));
}

static void test_versions(void)
{
	const guint8 protocol = APPFP_GENL_VERSION;
	const guint32 format = APPFP_TRACE_VERSION;

	expect(protocol, format, 0, NULL);
	expect(protocol + 1, format, 0, "* is newer * (netlink version ?, not ?)*");
	expect(protocol - 1, format, 0, "* is older * (netlink version ?, not ?)*");
	expect(protocol, format + 1, 0, "* is newer * (trace format ?, not ?)*");
	expect(protocol, format - 1, 0, "* is older * (trace format ?, not ?)*");
	expect(protocol, format, EOPNOTSUPP, "* is of another version*");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/mismatch/versions", test_versions);
	return g_test_run();
}
