// SPDX-License-Identifier: GPL-2.0-only
/* Locks, peers and sleeps, against the blocked thread's own clocks. */
/* guests: arm64 */
#include <poll.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/sem.h>
#include <sys/socket.h>

#include "support/actors.h"
#include "support/stage.h"
#include "support/test.h"

#define WAITS 10
#define LONG_WAIT_MS 4000

/* The waits differ in length, so that their mean is not their longest. */
static double wait_ms(int nth)
{
	return 20 + 10 * (nth % WAITS);
}

static void expect_waits(struct __test_metadata *_metadata, const json_t *subject, const char *kind,
			 const char *name, const struct truth *waits)
{
	json_t *cause = cause_of(subject, kind, name);

	EXPECT_CAUSE(subject, kind, name, waits->blocked_ns);
	EXPECT_BETWEEN(get_number(cause, "count"), waits->count, waits->count);
	EXPECT_NEAR(get_number(cause, "mean_ns"), waits->blocked_ns / waits->count, 0.05);
	EXPECT_NEAR(get_number(cause, "longest_ns"), waits->longest_blocked_ns, 0.05);
}

static void sleep_in_two_ways(void)
{
	for (int i = 0; i < WAITS; i++) {
		struct timespec length = { .tv_nsec = wait_ms(i) * MS / 2 };

		TIMED(0, sleep_ms(wait_ms(i)));
		TIMED(1, ppoll(NULL, 0, &length, NULL));
	}
}

MODULE_TEST(sleeps_are_named_after_their_calls)
{
	json_t *subject = record_subject(sleep_in_two_ways);

	expect_waits(_metadata, subject, "sleep", "clock_nanosleep", truth(0));
	expect_waits(_metadata, subject, "sleep", "ppoll", truth(1));
}

/* A kind of lock. The holder keeps it for a while, and then the subject only passes through it. */
struct lock {
	void (*take)(void);
	void (*release)(void);
};

static void hold(struct lock lock)
{
	int subject = accept(listen_at(OVER_UNIX), NULL, NULL);

	for (int i = 0; receive_byte(subject); i++) {
		lock.take();
		send_byte(subject);
		sleep_ms(wait_ms(i));
		lock.release();
	}
}

static void contend(struct lock lock)
{
	int holder;

	WAIT_UNTIL(!access("socket", F_OK));
	holder = connect_to(OVER_UNIX);
	for (int i = 0; i < WAITS; i++) {
		send_byte(holder);
		CHECK(receive_byte(holder));
		TIMED(0, lock.take());
		lock.release();
	}
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void take_mutex(void)
{
	CHECK(!pthread_mutex_lock(&mutex));
}

static void release_mutex(void)
{
	CHECK(!pthread_mutex_unlock(&mutex));
}

static void hold_mutex(void)
{
	hold((struct lock){ take_mutex, release_mutex });
}

static void contend_for_mutex(void)
{
	thread_start(hold_mutex);
	contend((struct lock){ take_mutex, release_mutex });
}

MODULE_TEST(mutex_is_a_lock_though_the_program_itself_holds_it)
{
	expect_waits(_metadata, record_subject(contend_for_mutex), "lock", "subject", truth(0));
}

static int locked_file;

static void take_file(void)
{
	locked_file = open("lock", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	CHECK(!flock(locked_file, LOCK_EX));
}

static void release_file(void)
{
	CHECK(!close(locked_file));
}

static void hold_file(void)
{
	actor_ready();
	hold((struct lock){ take_file, release_file });
}

static void contend_for_file(void)
{
	contend((struct lock){ take_file, release_file });
}

MODULE_TEST(file_lock_names_its_holder)
{
	actor_start("holder", hold_file);
	expect_waits(_metadata, record_subject(contend_for_file), "lock", "holder", truth(0));
}

static void add_to_semaphore(short amount)
{
	CHECK(!semop(semget(1, 1, IPC_CREAT | 0600), &(struct sembuf){ .sem_op = amount }, 1));
}

static void take_semaphore(void)
{
	add_to_semaphore(-1);
}

static void release_semaphore(void)
{
	add_to_semaphore(1);
}

static void hold_semaphore(void)
{
	release_semaphore();
	actor_ready();
	hold((struct lock){ take_semaphore, release_semaphore });
}

static void contend_for_semaphore(void)
{
	contend((struct lock){ take_semaphore, release_semaphore });
}

MODULE_TEST(semaphore_names_its_holder)
{
	stage_isolate();
	actor_start("holder", hold_semaphore);
	expect_waits(_metadata, record_subject(contend_for_semaphore), "lock", "holder", truth(0));
}

static void answer_slowly(enum meeting meeting)
{
	int listener = listen_at(meeting), client;

	actor_ready();
	client = accept(listener, NULL, NULL);
	for (int i = 0; receive_byte(client); i++) {
		sleep_ms(wait_ms(i));
		send_byte(client);
	}
}

static void answer_over_tcp(void)
{
	answer_slowly(OVER_TCP);
}

static void answer_over_unix(void)
{
	answer_slowly(OVER_UNIX);
}

static void ask_over_unix(void)
{
	int server = connect_to(OVER_UNIX);

	for (int i = 0; i < WAITS; i++)
		TIMED(0, send_byte(server); CHECK(receive_byte(server)));
}

MODULE_TEST(client_that_reads_a_unix_socket_names_its_server)
{
	actor_start("server", answer_over_unix);
	expect_waits(_metadata, record_subject(ask_over_unix), "peer", "server", truth(0));
}

static void ask_over_tcp(void)
{
	int server = connect_to(OVER_TCP), epoll = epoll_create1(0);
	struct epoll_event event = { .events = EPOLLIN };

	CHECK(!epoll_ctl(epoll, EPOLL_CTL_ADD, server, &event));
	for (int i = 0; i < WAITS; i++) {
		TIMED(0, send_byte(server); CHECK(epoll_wait(epoll, &event, 1, -1) == 1));
		CHECK(receive_byte(server));
	}
}

MODULE_TEST(client_that_polls_tcp_names_its_server)
{
	stage_isolate();
	actor_start("server", answer_over_tcp);
	expect_waits(_metadata, record_subject(ask_over_tcp), "peer", "server", truth(0));
}

static void feed_slowly(void)
{
	int pipe = open("pipe", O_RDWR);

	actor_ready();
	stage_await("subject.ready");
	for (int i = 0; i < WAITS; i++) {
		sleep_ms(wait_ms(i));
		send_byte(pipe);
	}
}

static void read_the_pipe(void)
{
	int pipe = open("pipe", O_RDONLY);

	actor_ready();
	for (int i = 0; i < WAITS; i++)
		TIMED(0, CHECK(receive_byte(pipe)));
}

MODULE_TEST(pipe_names_the_outsider_that_feeds_it)
{
	must_run("mkfifo pipe");
	actor_start("feeder", feed_slowly);
	expect_waits(_metadata, record_subject(read_the_pipe), "peer", "feeder", truth(0));
}

static void wait_for_the_file(void)
{
	actor_ready();
	take_file();
}

/* Returns the time for which the subject has waited, by the end of the recording. */
static double leave_waiting(void)
{
	gint64 began;

	take_file();
	actor_start("subject", wait_for_the_file);
	began = g_get_monotonic_time();
	sleep_ms(LONG_WAIT_MS);
	return 1e3 * (g_get_monotonic_time() - began);
}

MODULE_TEST(wait_that_is_open_at_the_end_is_counted)
{
	pid_t recorder = recorder_start("-a");
	double waited_ns = leave_waiting();
	json_t *subject;

	recorder_stop(recorder);
	subject = subject_summary();
	EXPECT_CAUSE(subject, "lock", ANY_NAME, waited_ns);
}

MODULE_TEST(wait_that_is_open_when_cat_is_killed_is_counted)
{
	pid_t cat = start("cat " APPFP_DEVICE " >trace");
	double waited_ns;
	json_t *subject;

	WAIT_UNTIL(file_size("trace"));
	waited_ns = leave_waiting();
	finish_with(cat, SIGKILL);
	subject = subject_summary();
	EXPECT_CAUSE(subject, "lock", ANY_NAME, waited_ns);
}

MODULE_TEST(wait_that_outlasts_the_recording_at_both_ends_is_counted)
{
	json_t *subject;

	take_file();
	must_run("appfp record -o trace --duration 2 -p %d",
		 actor_start("subject", wait_for_the_file));
	subject = subject_summary();
	EXPECT_CAUSE(subject, "lock", ANY_NAME, 2000 * MS);
}

MODULE_TEST(wait_that_began_before_the_recording_counts_from_its_start)
{
	pid_t recorder, waiter;
	json_t *subject;

	take_file();
	waiter = actor_start("subject", wait_for_the_file);
	sleep_ms(1000);
	recorder = recorder_start("-p %d", waiter);
	TIMED(0, sleep_ms(LONG_WAIT_MS));
	release_file();
	CHECK(!finish(recorder));
	subject = subject_summary();
	EXPECT_CAUSE(subject, "lock", program_invocation_short_name, truth(0)->wall_ns);
}

TEST_HARNESS_MAIN
