// SPDX-License-Identifier: GPL-2.0-only
/* A server's replies and their service times, against the server's own count and clock. */
/* guests: arm64 intel */
#include <sys/socket.h>

#include "support/actors.h"
#include "support/stage.h"
#include "support/test.h"

#define CONNECTIONS 3
#define REQUESTS 5

static enum meeting meeting(void)
{
	return access("tcp", F_OK) ? OVER_UNIX : OVER_TCP;
}

/* A request is two bytes, and so is its answer. The server greets first, unasked. */
static void send_requests(void)
{
	actor_ready();
	stage_await("subject.ready");
	for (int i = 0; i < CONNECTIONS; i++) {
		int server = connect_to(meeting());

		CHECK(receive_byte(server));
		for (int j = 0; j < REQUESTS; j++) {
			sleep_ms(10);
			CHECK(write(server, "..", 2) == 2);
			CHECK(receive_byte(server) && receive_byte(server));
		}
		close(server);
	}
}

/* Writes to a file, and a second write to the client, are no replies. */
static void answer(int client, int log)
{
	CHECK(receive_byte(client));
	send_byte(log);
	compute_ms(2);
	sleep_ms(40);
	CHECK(send(client, ".", 1, 0) == 1);
}

static void serve(void)
{
	int listener = listen_at(meeting()), log = creat("log", 0600);

	actor_ready();
	for (int i = 0; i < CONNECTIONS; i++) {
		int client = accept(listener, NULL, NULL);

		send_byte(client);
		while (receive_byte(client)) {
			TIMED(0, answer(client, log));
			sleep_ms(10);
			send_byte(client);
		}
		close(client);
	}
}

static double replies_of(const json_t *program)
{
	return get_number(json_object_get(program, "totals"), "replies");
}

/* The client is recorded too: its writes follow reads, but on a connection that it made. */
static void expect_replies(struct __test_metadata *_metadata)
{
	pid_t recorder = recorder_start("-a");
	json_t *subject;

	actor_start("client", send_requests);
	must_run("%s", actor("subject", serve));
	recorder_stop(recorder);
	subject = subject_summary();
	EXPECT_EQ(CONNECTIONS * REQUESTS, truth(0)->count);
	EXPECT_BETWEEN(replies_of(subject), truth(0)->count, truth(0)->count);
	EXPECT_BETWEEN(replies_of(get_named(read_json("trace --summary"), "programs", "client")), 0,
		       0);
	/* The Intel guest's clock sees every delay of the host. */
	if (!has_model())
		EXPECT_NEAR(get_number(json_object_get(subject, "service"), "mean_ns"),
			    truth(0)->wall_ns / truth(0)->count, 0.05);
}

MODULE_TEST(replies_over_tcp)
{
	stage_isolate();
	stage_post("tcp");
	expect_replies(_metadata);
}

MODULE_TEST(replies_over_a_unix_socket)
{
	expect_replies(_metadata);
}

TEST_HARNESS_MAIN
