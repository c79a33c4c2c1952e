// SPDX-License-Identifier: GPL-2.0-only
/* Waits for io_uring's completions, against the waiting thread's own clocks. */
/* guests: arm64 */
#include <sys/socket.h>

#include "support/actors.h"
#include "support/stage.h"
#include "support/test.h"
#include "support/uring.h"

#define WAITS 5
#define WAIT_MS 40

static void open_ring(void)
{
	uring_open(access("polled", F_OK) ? 0 : IORING_SETUP_SQPOLL);
}

static void slow_server(void)
{
	int listener = listen_at(OVER_TCP), client;

	actor_ready();
	client = accept(listener, NULL, NULL);
	while (receive_byte(client)) {
		sleep_ms(WAIT_MS);
		send_byte(client);
	}
}

static void ask_and_sleep(void)
{
	struct __kernel_timespec length = { .tv_nsec = WAIT_MS * MS / 2 };
	int server = connect_to(OVER_TCP), file = open("/proc/self/exe", O_RDONLY);

	open_ring();
	for (int i = 0; i < WAITS; i++) {
		CHECK(URING_DO(SEND, .fd = server, URING_BYTES(1)) == 1);
		TIMED(0, CHECK(URING_DO(RECV, .fd = server, URING_BYTES(1)) == 1));
		compute_ms(2);
		TIMED(1,
		      CHECK(URING_DO(TIMEOUT, .addr = (unsigned long)&length, .len = 1) == -ETIME));
		CHECK(URING_DO(READ, .fd = file, URING_BYTES(1)) == 1);
	}
}

static void expect_peer_and_sleep(struct __test_metadata *_metadata, const char *peer)
{
	json_t *subject;

	REQUIRE(uring_works(), "needs the io_uring of Linux 6.1");
	stage_isolate();
	actor_start("server", slow_server);
	subject = record_subject(ask_and_sleep);
	EXPECT_CAUSE(subject, "peer", peer, truth(0)->blocked_ns);
	EXPECT_CAUSE(subject, "sleep", "io_uring_enter", truth(1)->blocked_ns);
	EXPECT_BETWEEN(cause_ns(subject, "disk", "io_uring_enter"), 0, MS);
}

MODULE_TEST(answers_are_a_peers_and_time_outs_are_sleep)
{
	expect_peer_and_sleep(_metadata, "server");
}

MODULE_TEST(the_same_holds_where_a_kernel_thread_polls_the_ring)
{
	stage_post("polled");
	expect_peer_and_sleep(_metadata, ANY_NAME);
}

static void send_requests(void)
{
	int server;

	actor_ready();
	stage_await("subject.ready");
	server = connect_to(OVER_TCP);
	for (int i = 0; i < WAITS; i++) {
		sleep_ms(WAIT_MS);
		send_byte(server);
		CHECK(receive_byte(server));
	}
}

static void serve(bool multishot)
{
	int listener = listen_at(OVER_TCP), client;

	uring_open(0);
	uring_provide(2 * WAITS);
	actor_ready();
	client = URING_DO(ACCEPT, .fd = listener);
	for (int i = 0; i < WAITS; i++) {
		if (!multishot || !i)
			URING_SUBMIT(RECV, .fd = client, .flags = IOSQE_BUFFER_SELECT,
				     .ioprio = multishot ? IORING_RECV_MULTISHOT : 0);
		TIMED(1, CHECK(uring_wait() == 1));
		TIMED(0, compute_ms(10));
		CHECK(URING_DO(SEND, .fd = client, URING_BYTES(1)) == 1);
	}
}

static void serve_singly(void)
{
	serve(false);
}

static void serve_multishot(void)
{
	serve(true);
}

static void expect_server(struct __test_metadata *_metadata, void (*act)(void))
{
	json_t *subject, *service;

	REQUIRE(uring_works(), "needs the io_uring of Linux 6.1");
	stage_isolate();
	actor_start("client", send_requests);
	subject = record_subject(act);
	service = json_object_get(subject, "service");
	EXPECT_BETWEEN(get_number(service, "replies"), WAITS, WAITS);
	EXPECT_NEAR(get_number(service, "mean_ns"), truth(0)->wall_ns / WAITS, 0.05);
	EXPECT_BETWEEN(blocked_causes_ns(subject), 0, 0.05 * truth(1)->blocked_ns);
}

MODULE_TEST(server_is_idle_between_its_replies)
{
	expect_server(_metadata, serve_singly);
}

MODULE_TEST(multishot_server_is_idle_between_its_replies)
{
	expect_server(_metadata, serve_multishot);
}

TEST_HARNESS_MAIN
