// SPDX-License-Identifier: GPL-2.0-only
/* The search for outsiders who came to an object first, and make no further call. */
/* guests: 6.1 intel */
#include <arpa/inet.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "support/stage.h"
#include "support/test.h"

#define DESCRIPTORS 100000
#define SHARERS 1000

static void take_lock(void)
{
	CHECK(!flock(creat("lock", 0600), LOCK_SH));
}

static void hold_lock_and_end_main_thread(void)
{
	take_lock();
	start_sleeping_thread();
	syscall(SYS_exit, 0);
}

DISCOVERY_TEST(holder_whose_main_thread_has_exited_joins)
{
	pid_t holder = stage_fork(hold_lock_and_end_main_thread);

	WAIT_UNTIL(strstr(read_text(g_strdup_printf("/proc/%d/status", holder)), "zombie"));
	stage_record("--discover", NULL, take_lock);
	EXPECT_STREQ("lock", stage_joined(read_json("trace --graph"), holder));
}

static struct sockaddr_in server_address(void)
{
	return (struct sockaddr_in){ AF_INET, htons(5353), { htonl(INADDR_LOOPBACK) }, {} };
}

static void send_datagram(void)
{
	struct sockaddr_in to = server_address();

	CHECK(sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *)&to, sizeof(to)) == 1);
}

static void serve_one_datagram(void)
{
	struct sockaddr_in address = server_address();
	int fd = socket(AF_INET, SOCK_DGRAM, 0);
	char byte;

	CHECK(!bind(fd, (void *)&address, sizeof(address)));
	stage_post("bound");
	stage_await("sent");
	CHECK(read(fd, &byte, 1) == 1);
	stage_post("served");
	pause();
}

static void send_and_wait(void)
{
	send_datagram();
	stage_post("sent");
	stage_await("served");
}

DISCOVERY_TEST(server_joins_for_a_datagram_behind_the_one_that_it_read)
{
	pid_t server;

	stage_isolate();
	server = stage_fork(serve_one_datagram);
	stage_await("bound");
	send_datagram();
	stage_record("--discover", NULL, send_and_wait);
	EXPECT_STREQ("socket", stage_joined(read_json("trace --graph"), server));
}

static void share_many_descriptors(void)
{
	const struct rlimit room = { 2 * DESCRIPTORS, 2 * DESCRIPTORS };
	int null = open("/dev/null", O_RDONLY);

	CHECK(!setrlimit(RLIMIT_NOFILE, &room));
	for (int i = 0; i < DESCRIPTORS; i++)
		CHECK(dup(null) >= 0);
	for (int i = 0; i < SHARERS; i++)
		if (!syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0))
			_exit(pause());
}

DISCOVERY_TEST(endless_search_is_cut_short_by_the_stop_and_counted)
{
	struct raw raw;

	REQUIRE(is_stress_run(), "only `make stress` has the time for it");
	CHECK(!finish(stage_fork(share_many_descriptors)));
	raw = stage_record("--discover", NULL, take_lock);
	EXPECT_LT(0, raw_lost(&raw, APPFP_LOSS_FACTS));
	EXPECT_TRUE(json_is_false(json_object_get(read_json("trace --graph"), "complete")));
}

TEST_HARNESS_MAIN
