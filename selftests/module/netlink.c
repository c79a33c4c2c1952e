// SPDX-License-Identifier: GPL-2.0-only
/* The control plane: what it answers, and what it refuses. */
/* guests: 6.1 intel */
#include <sched.h>

#include "support/test.h"

static void expect_refused(struct __test_metadata *_metadata, const char *what, int error,
			   struct nl_msg *msg)
{
	struct answer answer = ask(msg);

	EXPECT_TRUE(answer.error && (!error || answer.error == error) && answer.message &&
		    *answer.message)
	TH_LOG("%s: error %d, message %s", what, answer.error, answer.message ?: "none");
}

/* A refusal must carry a message. */
#define EXPECT_ERROR(error, msg) expect_refused(_metadata, G_STRLOC, error, msg)
#define EXPECT_REFUSED(msg) EXPECT_ERROR(0, msg)

static struct nl_msg *with_u32(struct nl_msg *msg, int type, __u32 value)
{
	CHECK(!nla_put_u32(msg, type, value));
	return msg;
}

static struct nl_msg *with_copies(struct nl_msg *msg, int count, __u32 type, __u64 config)
{
	put_copies(msg, count, type, config);
	return msg;
}

struct event {
	const char *name;
	__u32 flags;
	__u8 role;
	__u8 precise;
	__u64 period;
};

static struct nl_msg *with_event(struct nl_msg *msg, struct event event)
{
	struct nlattr *nest = begin_event(msg, event.name ?: "faults", PERF_TYPE_SOFTWARE,
					  PERF_COUNT_SW_PAGE_FAULTS);

	nla_put_u32(msg, APPFP_EVENT_ATTR_FLAGS, event.flags);
	nla_put_u8(msg, APPFP_EVENT_ATTR_ROLE, event.role);
	if (event.precise)
		nla_put_u8(msg, APPFP_EVENT_ATTR_PRECISE, event.precise);
	if (event.period)
		nla_put_u64(msg, APPFP_EVENT_ATTR_PERIOD, event.period);
	nla_nest_end(msg, nest);
	return msg;
}

#define WITH_EVENT(msg, ...) with_event(msg, (struct event){ __VA_ARGS__ })

static struct nl_msg *with_bare_event(struct nl_msg *msg, int type, size_t size, const void *value)
{
	struct nlattr *nest = nla_nest_start(msg, APPFP_ATTR_EVENT | NLA_F_NESTED);

	nla_put(msg, type, size, value);
	nla_nest_end(msg, nest);
	return msg;
}

static struct nl_msg *start_on(int fd)
{
	return request_for(APPFP_CMD_START, fd);
}

static struct nl_msg *follow_on(int fd, pid_t pid)
{
	return with_u32(request_for(APPFP_CMD_FOLLOW, fd), APPFP_ATTR_PID, pid);
}

static gint64 status_of(int type)
{
	struct nlattr *attr = must_ask(request(APPFP_CMD_STATUS)).attrs[type];

	return attr ? (gint64)nla_get_u32(attr) : -1;
}

MODULE_TEST(status_follows_the_recording)
{
	struct live live;

	EXPECT_EQ(APPFP_TRACE_VERSION, status_of(APPFP_ATTR_TRACE_VERSION));
	EXPECT_EQ(has_pmu(), !!(status_of(APPFP_ATTR_MACHINE_FLAGS) & APPFP_MACHINE_PMU));
	EXPECT_EQ(-1, status_of(APPFP_ATTR_HOLDER_PID));
	live = live_open(0);
	EXPECT_EQ(getpid(), status_of(APPFP_ATTR_HOLDER_PID));
	EXPECT_EQ(-1, status_of(APPFP_ATTR_SCOPE));
	must_ask(live_request(&live, APPFP_SCOPE_PROCESS, 7));
	EXPECT_EQ(APPFP_SCOPE_PROCESS, status_of(APPFP_ATTR_SCOPE));
	EXPECT_EQ(7, status_of(APPFP_ATTR_INTERVAL_MS));
	close(live.fd);
	EXPECT_EQ(-1, status_of(APPFP_ATTR_HOLDER_PID));
}

MODULE_TEST(wrong_descriptors_are_refused)
{
	live_open(0);
	for (int command = APPFP_CMD_START; command <= APPFP_CMD_STOP; command++) {
		EXPECT_REFUSED(request(command));
		EXPECT_REFUSED(request_for(command, 999));
		EXPECT_REFUSED(request_for(command, STDOUT_FILENO));
	}
}

MODULE_TEST(wrong_settings_are_refused_and_start_can_be_tried_again)
{
	int fd = live_open(0).fd;

	EXPECT_REFUSED(with_u32(start_on(fd), APPFP_ATTR_INTERVAL_MS, 0));
	EXPECT_REFUSED(with_u32(start_on(fd), APPFP_ATTR_INTERVAL_MS, 1001));
	EXPECT_REFUSED(with_u32(start_on(fd), APPFP_ATTR_SCOPE, 99));
	EXPECT_REFUSED(with_u32(start_on(fd), 999, 0));
	EXPECT_REFUSED(with_u32(start_on(fd), APPFP_ATTR_HOLDER_PID, 1));
	EXPECT_REFUSED(with_u32(request(APPFP_CMD_STATUS), 999, 0));
	must_ask(with_u32(start_on(fd), APPFP_ATTR_INTERVAL_MS, 1));
}

MODULE_TEST(wrong_events_are_refused)
{
	char *too_long = g_strnfill(APPFP_MAX_EVENT_NAME + 1, 'x');
	int fd = live_open(0).fd;
	__u32 zero = 0;

	EXPECT_REFUSED(with_bare_event(start_on(fd), APPFP_EVENT_ATTR_NAME, 2, "x"));
	EXPECT_REFUSED(with_bare_event(start_on(fd), APPFP_EVENT_ATTR_TYPE, 4, &zero));
	EXPECT_REFUSED(WITH_EVENT(start_on(fd), .name = too_long));
	EXPECT_REFUSED(WITH_EVENT(start_on(fd), .flags = 1U << 15));
	EXPECT_REFUSED(WITH_EVENT(start_on(fd), .flags = APPFP_EVENT_HARDWARE));
	EXPECT_REFUSED(WITH_EVENT(start_on(fd), .role = 99));
	EXPECT_REFUSED(WITH_EVENT(start_on(fd), .precise = 1));
	EXPECT_REFUSED(WITH_EVENT(start_on(fd), .period = 1));
	EXPECT_REFUSED(WITH_EVENT(start_on(fd), .role = APPFP_ROLE_SAMPLED));
	EXPECT_REFUSED(WITH_EVENT(WITH_EVENT(start_on(fd), .role = APPFP_ROLE_REFERENCE),
				  .name = "second", .role = APPFP_ROLE_REFERENCE));
	must_ask(WITH_EVENT(start_on(fd), .name = too_long + 1));
}

MODULE_TEST(defaults_cannot_hold_a_sampled_event)
{
	EXPECT_REFUSED(WITH_EVENT(request(APPFP_CMD_SET_CONFIG), .role = APPFP_ROLE_SAMPLED,
				  .period = 1000));
}

MODULE_TEST(reference_that_does_not_open_is_named)
{
	struct nl_msg *msg = start_on(live_open(0).fd);
	struct nlattr *nest = begin_event(msg, "no-such-thing", PERF_TYPE_SOFTWARE, 9999);
	struct answer answer;

	nla_put_u8(msg, APPFP_EVENT_ATTR_ROLE, APPFP_ROLE_REFERENCE);
	nla_nest_end(msg, nest);
	answer = ask(msg);
	ASSERT_EQ(-1, perf_open_pinned(PERF_TYPE_SOFTWARE, 9999, usable_cpu(0)));
	EXPECT_EQ(errno, answer.error);
	EXPECT_CONTAINS(answer.message, "no-such-thing");
}

MODULE_TEST(commands_out_of_turn_are_refused)
{
	struct live live = live_open(0);
	pid_t child = start("sleep 1000"), gone = start("true");

	finish(gone);
	EXPECT_REFUSED(follow_on(live.fd, child));
	EXPECT_REFUSED(request_for(APPFP_CMD_STOP, live.fd));
	must_ask(live_request(&live, APPFP_SCOPE_PROCESS, 5));
	EXPECT_REFUSED(start_on(live.fd));
	EXPECT_REFUSED(request_for(APPFP_CMD_FOLLOW, live.fd));
	EXPECT_ERROR(ESRCH, follow_on(live.fd, gone));
	must_ask(request_for(APPFP_CMD_STOP, live.fd));
	EXPECT_REFUSED(follow_on(live.fd, child));
	EXPECT_REFUSED(start_on(live.fd));
	close(live.fd);

	live = live_open(0);
	must_ask(start_on(live.fd));
	EXPECT_REFUSED(follow_on(live.fd, child));
}

/* The reference is one more event, and with no PMU so is the `instructions` that it replaces. */
static void expect_limit(struct __test_metadata *_metadata, int limit, __u32 type, __u64 config)
{
	struct live live = live_open(0);
	struct raw raw;

	EXPECT_REFUSED(with_copies(start_on(live.fd), limit + 1, type, config));
	must_ask(with_copies(live_request(&live, APPFP_SCOPE_PROCESS, 5), limit, type, config));
	raw = live_stop(&live);
	EXPECT_EQ(limit + 2 - has_pmu(), (int)raw_count(&raw, APPFP_RECORD_EVENT));
	EXPECT_EQ(type == PERF_TYPE_SOFTWARE || has_pmu(),
		  !raw_event(&raw, g_strdup_printf("copy%d", limit - 1))->error);
}

MODULE_TEST(events_are_limited_to_4096)
{
	expect_limit(_metadata, 4096, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
}

MODULE_TEST(software_events_are_limited_to_256)
{
	expect_limit(_metadata, 256, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
}

MODULE_TEST(family_is_visible_in_a_new_network_namespace)
{
	REQUIRE(!unshare(CLONE_NEWNET), "needs network namespaces");
	EXPECT_EQ(APPFP_TRACE_VERSION, status_of(APPFP_ATTR_TRACE_VERSION));
}

TEST_HARNESS_MAIN
