// SPDX-License-Identifier: GPL-2.0-only
/* What causes add to a trace is bounded, and holds nothing private. */
/* guests: arm64 intel */
#include <arpa/inet.h>
#include <linux/futex.h>
#include <math.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "support/actors.h"
#include "support/stage.h"
#include "support/test.h"

#define BOUNCE_MS 100
#define PEERS 40
#define NAP_MS 5
#define SECRET "a-secret"

static void echo(int client)
{
	while (receive_byte(client))
		send_byte(client);
}

static void echo_for_ever(void)
{
	int listener = listen_at(OVER_UNIX);

	actor_ready();
	for (;;)
		echo(accept(listener, NULL, NULL));
}

static void bounce(struct truth *rounds, double pause_ms)
{
	gint64 end = g_get_monotonic_time() + BOUNCE_MS * G_TIME_SPAN_MILLISECOND;
	int server = connect_to(OVER_UNIX);

	for (; g_get_monotonic_time() < end; rounds->count++) {
		if (pause_ms)
			compute_ms(pause_ms);
		send_byte(server);
		CHECK(receive_byte(server));
	}
}

static void bounce_seldom(void)
{
	bounce(truth(0), 1);
}

static void bounce_often(void)
{
	bounce(truth(1), 0);
}

MODULE_TEST(trace_does_not_grow_with_switches)
{
	off_t seldom;

	REQUIRE(!has_model(), "needs a clock that sees no delay of the host");
	pin_to_cpu(usable_cpu(0));
	actor_start("server", echo_for_ever);
	record_subject(bounce_seldom);
	seldom = file_size("trace");
	record_subject(bounce_often);
	EXPECT_LT(20 * truth(0)->count, truth(1)->count);
	EXPECT_BETWEEN(file_size("trace"), 0, 1.25 * seldom);
}

static void answer_under_new_names(void)
{
	int listener = listen_at(OVER_UNIX), client;

	actor_ready();
	client = accept(listener, NULL, NULL);
	for (int i = 0; receive_byte(client); i++) {
		CHECK(!prctl(PR_SET_NAME, g_strdup_printf("server-%d", i)));
		sleep_ms(NAP_MS);
		send_byte(client);
	}
}

static void nap_in_many_calls(int server)
{
	struct timespec nap = { .tv_nsec = NAP_MS * MS };
	struct timeval limit = { .tv_usec = NAP_MS * 1000 };
	struct iovec part = { &(char){ 0 }, 1 };
	struct mmsghdr message = { .msg_hdr = { .msg_iov = &part, .msg_iovlen = 1 } };
	sigset_t none = {};

	syscall(SYS_nanosleep, &nap, NULL);
	clock_nanosleep(CLOCK_MONOTONIC, 0, &nap, NULL);
	ppoll(NULL, 0, &nap, NULL);
	pselect(0, NULL, NULL, NULL, &nap, NULL);
	epoll_pwait(epoll_create1(0), &(struct epoll_event){}, 1, NAP_MS, NULL);
	epoll_pwait2(epoll_create1(0), &(struct epoll_event){}, 1, &nap, NULL);
	sigtimedwait(&none, NULL, &nap);
	CHECK(!setsockopt(server, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit)));
	CHECK(readv(server, &part, 1) < 0 && preadv2(server, &part, 1, -1, 0) < 0);
	CHECK(recv(server, part.iov_base, 1, 0) < 0 && recvmsg(server, &message.msg_hdr, 0) < 0);
	CHECK(recvmmsg(server, &message, 1, 0, NULL) < 0);
}

static void wait_in_many_ways(void)
{
	int server = connect_to(OVER_UNIX);

	for (int i = 0; i < PEERS; i++)
		TIMED(0, send_byte(server); CHECK(receive_byte(server)));
	TIMED(0, nap_in_many_calls(server));
}

MODULE_TEST(what_overflows_a_table_goes_to_other_and_is_said)
{
	json_t *subject;

	actor_start("server", answer_under_new_names);
	must_run("appfp record -o trace -I 1000 -- %s", actor("subject", wait_in_many_ways));
	subject = subject_summary();
	EXPECT_BETWEEN(cause_ns(subject, "peer", ANY_NAME), NAP_MS * MS, INFINITY);
	/* On the Intel guest's clock, a busy host can spread the waits over several slices. */
	if (has_model())
		return;
	EXPECT_BETWEEN(cause_ns(subject, "other", "overflow"), NAP_MS * MS, INFINITY);
	EXPECT_CONTAINS(must_run("appfp-read trace --summary 2>&1"),
			"overflowed the module's tables");
	/* No time is lost, whichever of the naps count as idle. */
	EXPECT_NEAR(blocked_causes_ns(subject) + get_number(subject, "idle_ns"),
		    truth(0)->blocked_ns, 0.01);
}

static struct sockaddr_in secret_port(void)
{
	return (struct sockaddr_in){ .sin_family = AF_INET,
				     .sin_port = htons(4321),
				     .sin_addr = { inet_addr("127.83.69.67") } };
}

static void serve_in_secret(void)
{
	int listener = socket(AF_INET, SOCK_STREAM, 0);
	struct sockaddr_in port = secret_port();

	CHECK(!bind(listener, &port, sizeof(port)) && !listen(listener, 1));
	actor_ready();
	for (int client = accept(listener, NULL, NULL); receive_byte(client); send_byte(client))
		sleep_ms(100);
}

static int lock_word;

static void wait_in_secret(void)
{
	int server = socket(AF_INET, SOCK_STREAM, 0);
	struct sockaddr_in port = secret_port();

	CHECK(!connect(server, &port, sizeof(port)));
	send_byte(server);
	CHECK(receive_byte(server));
	/* As the C library waits for a mutex. */
	lock_word = 2;
	syscall(SYS_futex, &lock_word, FUTEX_WAIT_PRIVATE, 2, &(struct timespec){ 0, 100 * MS });
	truth(0)->count = (gint64)&lock_word;
}

static bool has_bytes(const struct raw *raw, const void *bytes, size_t size)
{
	return memmem(raw->bytes, raw->size, bytes, size);
}

MODULE_TEST(default_stream_names_the_peer_but_no_address_directory_or_argument)
{
	struct sockaddr_in port = secret_port();
	struct live live;
	struct raw raw;

	stage_isolate();
	must_run("mkdir " SECRET "-directory");
	CHECK(!chdir(SECRET "-directory"));
	live = live_open(0);
	live_more(&live);
	actor_start("server", serve_in_secret);
	must_run("\"$PWD\"/%s " SECRET "-argument", actor("subject", wait_in_secret));
	raw = live_stop(&live);
	CHECK(g_file_set_contents("trace", raw.bytes, raw.size, NULL));
	cause_of(subject_summary(), "peer", "server");
	EXPECT_FALSE(has_bytes(&raw, SECRET, strlen(SECRET)));
	EXPECT_FALSE(has_bytes(&raw, &port.sin_addr, sizeof(port.sin_addr)));
	EXPECT_FALSE(has_bytes(&raw, &truth(0)->count, sizeof(truth(0)->count)));
}

TEST_HARNESS_MAIN
