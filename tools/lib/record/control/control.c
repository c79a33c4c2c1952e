// SPDX-License-Identifier: GPL-2.0-only
#include "record/control/control.h"

#include <errno.h>
#include <fcntl.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <unistd.h>

#include "record/control/message.h"
#include "util/text.h"

/* Any socket may send this much. */
#define SMALL_MESSAGE 2048

struct control {
	struct nl_sock *socket;
	int family;
};

/* One request and its answer. A reply goes to `status`, `plan` or `function`, whichever is set. */
struct exchange {
	struct control_status *status;
	struct plan *plan;
	struct control_function *function;
	bool done;
	GError *error;
};

GQuark control_error_quark(void)
{
	return g_quark_from_static_string("appfp-control-error");
}

static bool netlink_failed(int result, GError **error)
{
	g_set_error(error, CONTROL_ERROR, EIO, "cannot talk to the kernel through netlink: %s",
		    nl_geterror(result));
	return false;
}

#define RELOAD "run 'rmmod appfp' and load the appfp.ko that came with this program"

static GError *other_version(void)
{
	return g_error_new(CONTROL_ERROR, EPROTO,
			   "the loaded module is of another version: " RELOAD);
}

/* NULL if they are the same. */
static GError *compare_versions(const char *what, guint theirs, guint ours)
{
	if (theirs == ours)
		return NULL;
	return g_error_new(CONTROL_ERROR, EPROTO,
			   "the loaded module is %s than this program (%s %u, not %u): " RELOAD,
			   theirs > ours ? "newer" : "older", what, theirs, ours);
}

static GError *not_root(void)
{
	if (geteuid())
		return g_error_new(CONTROL_ERROR, EPERM, "not root: run this with sudo");
	return g_error_new(CONTROL_ERROR, EPERM,
			   "not permitted: this needs the host's CAP_SYS_ADMIN, and no lockdown");
}

static bool connect_family(struct control *control, GError **error)
{
	int result = control->socket ? genl_connect(control->socket) : -NLE_NOMEM;
	int on = 1;

	if (result < 0)
		return netlink_failed(result, error);
	setsockopt(nl_socket_get_fd(control->socket), SOL_NETLINK, NETLINK_EXT_ACK, &on,
		   sizeof(on));
	/* Or a refusal would come with a copy of the whole request. */
	setsockopt(nl_socket_get_fd(control->socket), SOL_NETLINK, NETLINK_CAP_ACK, &on,
		   sizeof(on));
	control->family = genl_ctrl_resolve(control->socket, APPFP_GENL_NAME);
	if (control->family == -NLE_OBJ_NOTFOUND) {
		g_set_error(
			error, CONTROL_ERROR, ENOPKG,
			"the module is not loaded: as root, run 'insmod appfp.ko' or 'modprobe appfp'");
		return false;
	}
	return control->family >= 0 || netlink_failed(control->family, error);
}

struct control *control_open(GError **error)
{
	control_autoclose struct control *control = g_new0(struct control, 1);

	control->socket = nl_socket_alloc();
	return connect_family(control, error) ? g_steal_pointer(&control) : NULL;
}

void control_close(struct control *control)
{
	nl_socket_free(control->socket);
	g_free(control);
}

static GError *read_reply(struct nlmsghdr *header, const struct exchange *exchange)
{
	GError *error = compare_versions("netlink version", genlmsg_hdr(header)->version,
					 APPFP_GENL_VERSION);

	if (error)
		return error;
	if (exchange->plan)
		return message_read_plan(header, exchange->plan) ? NULL : other_version();
	if (exchange->function)
		return message_read_function(header, exchange->function) ? NULL : other_version();
	if (!exchange->status || !message_read_status(header, exchange->status))
		return other_version();
	return compare_versions("trace format", exchange->status->trace_version,
				APPFP_TRACE_VERSION);
}

static int on_reply(struct nl_msg *message, void *data)
{
	struct exchange *exchange = data;

	if (!exchange->error)
		exchange->error = read_reply(nlmsg_hdr(message), exchange);
	return NL_OK;
}

static int on_done(struct nl_msg *message, void *data)
{
	struct exchange *exchange = data;

	exchange->done = true;
	return NL_STOP;
}

static GError *refusal(int errnum, const char *text)
{
	static const char prefix[] = APPFP_GENL_NAME ": ";

	if (text && g_str_has_prefix(text, prefix))
		text += strlen(prefix);
	if (errnum == EPERM && (geteuid() || !text))
		return not_root();
	if (text)
		return g_error_new_literal(CONTROL_ERROR, errnum, text);
	if (errnum == EOPNOTSUPP)
		return other_version();
	return g_error_new(CONTROL_ERROR, errnum, "the module refused: %s", g_strerror(errnum));
}

/* libnl hands over the payload, which lies in its message. */
static int on_refusal(struct sockaddr_nl *peer, struct nlmsgerr *ack, void *data)
{
	g_autofree char *text = message_read_refusal((void *)((char *)ack - NLMSG_HDRLEN));
	struct exchange *exchange = data;

	if (!exchange->error)
		exchange->error = refusal(-ack->error, text);
	return on_done(NULL, exchange);
}

/* A message must fit the send buffer whole. Only the second option can pass wmem_max. */
static void make_room(struct nl_sock *socket, int size)
{
	if (size <= SMALL_MESSAGE)
		return;
	setsockopt(nl_socket_get_fd(socket), SOL_SOCKET, SO_SNDBUF, &size, sizeof(size));
	setsockopt(nl_socket_get_fd(socket), SOL_SOCKET, SO_SNDBUFFORCE, &size, sizeof(size));
}

/* Frees the request. */
static bool transact(struct control *control, struct nl_msg *request, struct exchange exchange,
		     GError **error)
{
	struct nl_sock *socket = control->socket;
	int result;

	nl_socket_modify_cb(socket, NL_CB_VALID, NL_CB_CUSTOM, on_reply, &exchange);
	nl_socket_modify_cb(socket, NL_CB_ACK, NL_CB_CUSTOM, on_done, &exchange);
	nl_socket_modify_cb(socket, NL_CB_FINISH, NL_CB_CUSTOM, on_done, &exchange);
	nl_socket_modify_err_cb(socket, NL_CB_CUSTOM, on_refusal, &exchange);
	make_room(socket, (int)nlmsg_hdr(request)->nlmsg_len);
	result = nl_send_auto(socket, request);
	nlmsg_free(request);
	while (result >= 0 && !exchange.done)
		result = nl_recvmsgs_default(socket);
	if (exchange.error) {
		g_propagate_error(error, exchange.error);
		return false;
	}
	return result >= 0 || netlink_failed(result, error);
}

bool control_status(struct control *control, struct control_status *status, GError **error)
{
	return transact(control, message_new(control->family, APPFP_CMD_STATUS, NULL),
			(struct exchange){ .status = status }, error);
}

bool control_get_config(struct control *control, struct plan *plan, GError **error)
{
	return transact(control, message_new(control->family, APPFP_CMD_GET_CONFIG, NULL),
			(struct exchange){ .plan = plan }, error);
}

static bool command(struct control *control, struct nl_msg *request, GError **error)
{
	return transact(control, request, (struct exchange){ 0 }, error);
}

bool control_set_config(struct control *control, const struct plan *plan, GError **error)
{
	return command(control, message_new(control->family, APPFP_CMD_SET_CONFIG, plan), error);
}

static GError *device_busy(struct control *control)
{
	g_autoptr(GString) readers = g_string_new(NULL);
	struct control_status status = { 0 };

	if (!control_status(control, &status, NULL) || !status.nr_recordings)
		return g_error_new(CONTROL_ERROR, EBUSY, APPFP_DEVICE " was busy: try again");
	for (guint i = 0; i < status.nr_recordings; i++)
		text_list(readers, "%s (pid %u)", status.recordings[i].comm,
			  status.recordings[i].pid);
	return g_error_new(
		CONTROL_ERROR, EBUSY,
		APPFP_DEVICE
		" is busy with as many recordings as it allows: wait for, or stop, one of %s",
		readers->str);
}

static GError *device_failure(struct control *control, int errnum)
{
	if (errnum == EBUSY)
		return device_busy(control);
	if (errnum == EACCES || errnum == EPERM)
		return not_root();
	return g_error_new(
		CONTROL_ERROR, errnum, "cannot open " APPFP_DEVICE ": %s%s", g_strerror(errnum),
		errnum == ENOENT ? "; mount devtmpfs, or give the container the device" : "");
}

int control_open_device(struct control *control, GError **error)
{
	int device = open(APPFP_DEVICE, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (device < 0)
		g_propagate_error(error, device_failure(control, errno));
	return device;
}

bool control_start(struct control *control, int device, enum appfp_scope scope,
		   const struct plan *plan, GError **error)
{
	struct nl_msg *request = message_new(control->family, APPFP_CMD_START, plan);

	nla_put_u32(request, APPFP_ATTR_FD, device);
	nla_put_u32(request, APPFP_ATTR_SCOPE, scope);
	return command(control, request, error);
}

bool control_follow(struct control *control, int device, pid_t pid, GError **error)
{
	struct nl_msg *request = message_new(control->family, APPFP_CMD_FOLLOW, NULL);

	nla_put_u32(request, APPFP_ATTR_FD, device);
	nla_put_u32(request, APPFP_ATTR_PID, pid);
	return command(control, request, error);
}

bool control_weigh(struct control *control, int device, const GByteArray *weights, GError **error)
{
	struct nl_msg *request = message_new(control->family, APPFP_CMD_WEIGH, NULL);

	nla_put_u32(request, APPFP_ATTR_FD, device);
	nlmsg_expand(request, nlmsg_get_max_size(request) + nla_total_size((int)weights->len));
	nla_put(request, APPFP_ATTR_WEIGHTS, (int)weights->len, weights->data);
	return command(control, request, error);
}

bool control_stop(struct control *control, int device, GError **error)
{
	struct nl_msg *request = message_new(control->family, APPFP_CMD_STOP, NULL);

	nla_put_u32(request, APPFP_ATTR_FD, device);
	return command(control, request, error);
}

bool control_look_up(struct control *control, guint64 address, struct control_function *function,
		     GError **error)
{
	struct nl_msg *request = message_new(control->family, APPFP_CMD_LOOK_UP, NULL);

	nla_put_u64(request, APPFP_ATTR_ADDRESS, address);
	return transact(control, request, (struct exchange){ .function = function }, error);
}

bool control_mark(struct control *control, enum appfp_mark_kind kind, const char *text,
		  GError **error)
{
	struct nl_msg *request = message_new(control->family, APPFP_CMD_MARK, NULL);

	nla_put_u8(request, APPFP_ATTR_MARK_KIND, kind);
	nla_put_string(request, APPFP_ATTR_TEXT, text);
	return command(control, request, error);
}
