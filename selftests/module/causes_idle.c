// SPDX-License-Identifier: GPL-2.0-only
/* Waiting for work is idle and no cause, and the two add up to the threads' lifetimes. */
/* guests: arm64 */
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include "support/actors.h"
#include "support/stage.h"
#include "support/test.h"

#define JOBS 10
#define JOB_MS 10
#define PAUSE_MS 50

/* The subject has measured its idle waits in truth(0), and is blocked at no other time. */
static void expect_idle(struct __test_metadata *_metadata, const json_t *subject)
{
	EXPECT_NEAR(get_number(subject, "idle_ns"), truth(0)->blocked_ns, 0.05);
	EXPECT_BETWEEN(blocked_causes_ns(subject), 0, 0.05 * truth(0)->blocked_ns);
	if (_metadata->exit_code == KSFT_FAIL)
		TH_LOG("%s", json_dumps(get_array(subject, "causes"), 0));
}

static void visit_now_and_then(void)
{
	actor_ready();
	stage_await("subject.ready");
	for (int i = 0; i < JOBS; i++) {
		sleep_ms(PAUSE_MS);
		close(connect_to(OVER_TCP));
	}
}

static void accept_visits(void)
{
	int listener = listen_at(OVER_TCP);

	actor_ready();
	for (int i = 0; i < JOBS; i++)
		TIMED(0, CHECK(!close(accept(listener, NULL, NULL))));
}

MODULE_TEST(server_in_accept_is_idle)
{
	stage_isolate();
	actor_start("client", visit_now_and_then);
	expect_idle(_metadata, record_subject(accept_visits));
}

static void ask_now_and_then(enum meeting meeting)
{
	int server;

	actor_ready();
	stage_await("subject.ready");
	server = connect_to(meeting);
	for (int i = 0; i < JOBS; i++) {
		sleep_ms(PAUSE_MS);
		send_byte(server);
		CHECK(receive_byte(server));
	}
}

static void ask_over_tcp(void)
{
	ask_now_and_then(OVER_TCP);
}

static void ask_over_unix(void)
{
	ask_now_and_then(OVER_UNIX);
}

/* It waits for half of the requests in read(), and for the others in epoll_wait(). */
static void serve(enum meeting meeting)
{
	int listener = listen_at(meeting), epoll = epoll_create1(0), client;
	struct epoll_event event = { .events = EPOLLIN };

	actor_ready();
	TIMED(0, client = accept(listener, NULL, NULL));
	CHECK(!epoll_ctl(epoll, EPOLL_CTL_ADD, client, &event));
	for (int i = 0; i < JOBS; i++) {
		if (i % 2)
			TIMED(0, CHECK(epoll_wait(epoll, &event, 1, -1) == 1));
		TIMED(0, CHECK(receive_byte(client)));
		send_byte(client);
	}
}

static void serve_over_tcp(void)
{
	serve(OVER_TCP);
}

static void serve_over_unix(void)
{
	serve(OVER_UNIX);
}

MODULE_TEST(server_that_waits_on_an_accepted_tcp_connection_is_idle)
{
	stage_isolate();
	actor_start("client", ask_over_tcp);
	expect_idle(_metadata, record_subject(serve_over_tcp));
}

MODULE_TEST(server_that_waits_on_an_accepted_unix_connection_is_idle)
{
	actor_start("client", ask_over_unix);
	expect_idle(_metadata, record_subject(serve_over_unix));
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work;
static int done;

static void await_work(void)
{
	pthread_mutex_lock(&mutex);
	while (!done)
		TIMED(0, pthread_cond_wait(&work, &mutex));
	pthread_mutex_unlock(&mutex);
}

static void feed_a_pool(void)
{
	GThread *pool[4];

	pthread_cond_init(&work, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(pool); i++)
		pool[i] = thread_start(await_work);
	for (int i = 0; i < JOBS; i++) {
		compute_ms(JOB_MS);
		pthread_cond_signal(&work);
	}
	pthread_mutex_lock(&mutex);
	done = true;
	pthread_mutex_unlock(&mutex);
	pthread_cond_broadcast(&work);
	for (size_t i = 0; i < G_N_ELEMENTS(pool); i++)
		TIMED(0, g_thread_join(pool[i]));
}

MODULE_TEST(pool_on_a_condition_variable_is_idle)
{
	expect_idle(_metadata, record_subject(feed_a_pool));
}

static void compute(void)
{
	compute_ms(JOBS * JOB_MS / 2);
}

static void wait_for_a_child_and_a_thread(void)
{
	TIMED(0, CHECK(!finish(stage_fork(compute))));
	TIMED(0, g_thread_join(thread_start(compute)));
}

MODULE_TEST(parent_in_wait4_or_a_join_is_idle)
{
	expect_idle(_metadata, record_subject(wait_for_a_child_and_a_thread));
}

static void produce(void)
{
	for (int i = 0; i < JOBS; i++) {
		compute_ms(JOB_MS);
		send_byte(STDOUT_FILENO);
	}
}

static void consume(void)
{
	FILE *producer = popen(g_strconcat("exec ", actor("producer", produce), NULL), "r");

	for (bool more = true; more;)
		TIMED(0, more = receive_byte(fileno(producer)));
	TIMED(0, CHECK(!pclose(producer)));
}

MODULE_TEST(stage_of_a_pipeline_that_a_member_feeds_is_idle)
{
	/* The copy of the program is made before the recording. */
	actor("producer", produce);
	expect_idle(_metadata, record_subject(consume));
}

static void keep_house(void)
{
	for (int i = 0; i < JOBS; i++)
		TIMED(0, sleep_ms(2 * JOB_MS));
	g_atomic_int_set(&done, true);
}

/* The work outlasts the sleeps, since a sleep is a cause while no other thread works. */
static void work_beside_a_housekeeper(void)
{
	GThread *housekeeper = thread_start(keep_house);

	while (!g_atomic_int_get(&done))
		compute_ms(JOB_MS);
	TIMED(0, g_thread_join(housekeeper));
}

MODULE_TEST(housekeeper_on_its_timer_is_idle_while_others_work)
{
	expect_idle(_metadata, record_subject(work_beside_a_housekeeper));
}

static void mix(void)
{
	for (int i = 0; i < JOBS; i++) {
		pthread_mutex_lock(&mutex);
		compute_ms(2);
		sleep_ms(JOB_MS);
		pthread_mutex_unlock(&mutex);
		compute_ms(1);
		sleep_ms(4 * PAUSE_MS);
	}
}

static void live_and_mix(void)
{
	TIMED(0, mix());
}

static void mix_in_threads(void)
{
	GThread *threads[4];

	for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
		threads[i] = thread_start(live_and_mix);
	for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
		g_thread_join(threads[i]);
}

static void live_and_mix_in_threads(void)
{
	TIMED(0, mix_in_threads());
}

MODULE_TEST(causes_and_idle_add_up_to_the_lifetimes_in_both_views)
{
	json_t *summary = record_subject(live_and_mix_in_threads), *ranked = rank_command("trace");
	double working_ns = cause_ns(summary, NULL, ANY_NAME), last_ns = working_ns;
	json_t *cause;
	size_t i;

	EXPECT_NEAR(working_ns + get_number(summary, "idle_ns"), truth(0)->wall_ns, 0.01);
	EXPECT_NEAR(cause_ns(ranked, NULL, ANY_NAME), working_ns, 1e-6);
	EXPECT_NEAR(get_number(json_object_get(ranked, "time"), "idle_ns"),
		    get_number(summary, "idle_ns"), 1e-6);
	json_array_foreach(get_array(ranked, "causes"), i, cause) {
		double ns = get_number(cause, "ns");

		EXPECT_BETWEEN(ns, 0, last_ns);
		EXPECT_BETWEEN(get_number(cause, "share") - ns / working_ns, -1e-3, 1e-3);
		last_ns = ns;
	}
}

TEST_HARNESS_MAIN
