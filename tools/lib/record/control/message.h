/* SPDX-License-Identifier: GPL-2.0-only */
/* The layout of the family's messages, apart from any socket. */
#ifndef APPFP_RECORD_CONTROL_MESSAGE_H
#define APPFP_RECORD_CONTROL_MESSAGE_H

#include <netlink/msg.h>

#include "record/control/control.h"

/* A request with room for a few attributes, which holds `plan` unless that is NULL. */
struct nl_msg *message_new(int family, enum appfp_command command, const struct plan *plan);

/* These three give false for a malformed message. A dump's messages add up in `plan`. */
bool message_read_status(struct nlmsghdr *message, struct control_status *status);
bool message_read_function(struct nlmsghdr *message, struct control_function *function);
bool message_read_plan(struct nlmsghdr *message, struct plan *plan);

/* The text in the extended ack of an NLMSG_ERROR message, or NULL. The caller frees it. */
char *message_read_refusal(struct nlmsghdr *message);

#endif
