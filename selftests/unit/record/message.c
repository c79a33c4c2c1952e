// SPDX-License-Identifier: GPL-2.0-only
#include <netlink/genl/genl.h>

#include "record/control/message.h"

#define FAMILY 40

static void test_largest_plan_comes_back_whole(void)
{
	plan_autofree struct plan *sent = plan_new();
	plan_autofree struct plan *got = plan_new();
	struct event event = { .type = 4, .config = { 0, G_MAXUINT64, 3 }, .flags = 6 };
	struct nl_msg *message;

	memset(event.name, 'n', APPFP_MAX_EVENT_NAME);
	for (; event.config[0] <= APPFP_MAX_EVENTS; event.config[0]++) {
		event.role = event.config[0] ? APPFP_ROLE_COUNTED : APPFP_ROLE_REFERENCE;
		g_array_append_val(sent->events, event);
	}
	sent->interval_ms = 9;
	sent->generic = true;
	message = message_new(FAMILY, APPFP_CMD_START, sent);
	g_assert_cmpint(nla_put_u32(message, APPFP_ATTR_FD, 3), ==, 0);
	g_assert_true(message_read_plan(nlmsg_hdr(message), got));
	nlmsg_free(message);
	g_assert_true(got->interval_ms == 9 && got->generic);
	g_assert_cmpuint(got->events->len, ==, 4097);
	for (guint i = 0; i < got->events->len; i++) {
		g_assert_true(event_same(plan_event(got, i), plan_event(sent, i)));
		g_assert_cmpstr(plan_event(got, i)->name, ==, event.name);
		g_assert_cmpuint(plan_event(got, i)->role, ==, plan_event(sent, i)->role);
	}
}

static void test_status_keeps_recordings_apart(void)
{
	struct nl_msg *message = message_new(FAMILY, APPFP_CMD_STATUS, NULL);
	const struct control_recording *got;
	struct control_status status;

	nla_put_u32(message, APPFP_ATTR_HOLDER_PID, 76);
	nla_put_u32(message, APPFP_ATTR_SCOPE, APPFP_SCOPE_CGROUP);
	nla_put_u32(message, APPFP_ATTR_HOLDER_PID, 77);
	nla_put_string(message, APPFP_ATTR_HOLDER_COMM, "cat");
	nla_put_u32(message, 999, 1);
	g_assert_true(message_read_status(nlmsg_hdr(message), &status));
	g_assert_cmpuint(status.nr_recordings, ==, 2);
	got = status.recordings;
	g_assert_true(got[0].started && got[0].scope == APPFP_SCOPE_CGROUP && got[0].pid == 76);
	g_assert_true(!got[1].started && got[1].pid == 77);
	g_assert_cmpstr(got[1].comm, ==, "cat");
	nla_put_u8(message, APPFP_ATTR_SCOPE, 0);
	g_assert_false(message_read_status(nlmsg_hdr(message), &status));
	nlmsg_free(message);
}

/* Laid out as netlink_ack() does it: the request's body is there unless the ack is capped. */
static void check_refusal(int flags, int echoed, const char *expected)
{
	struct nl_msg *message = nlmsg_alloc_simple(NLMSG_ERROR, flags);
	struct nlmsgerr *ack = nlmsg_reserve(message, sizeof(*ack) + echoed, NLMSG_ALIGNTO);
	g_autofree char *text = NULL;

	ack->msg.nlmsg_len = NLMSG_HDRLEN + 24;
	if (expected)
		nla_put_string(message, NLMSGERR_ATTR_MSG, expected);
	text = message_read_refusal(nlmsg_hdr(message));
	g_assert_cmpstr(text, ==, expected);
	nlmsg_free(message);
}

static void test_refusal_text(void)
{
	check_refusal(NLM_F_ACK_TLVS | NLM_F_CAPPED, 0, "why");
	check_refusal(NLM_F_ACK_TLVS, 24, "why");
	check_refusal(NLM_F_CAPPED, 0, NULL);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/message/largest-plan-comes-back-whole",
			test_largest_plan_comes_back_whole);
	g_test_add_func("/message/status-keeps-recordings-apart",
			test_status_keeps_recordings_apart);
	g_test_add_func("/message/refusal-text", test_refusal_text);
	return g_test_run();
}
