// SPDX-License-Identifier: GPL-2.0-only
/* The causes of time on a CPU, and of waiting for one, against the kernel's own accounts. */
/* guests: arm64 */
#include <sys/random.h>

#include "support/actors.h"
#include "support/test.h"

#define BUFFER (1 << 20)

enum {
	CODE,
	READ,
	RANDOM,
	FAULT
};

static void touch(char *memory, size_t size)
{
	for (size_t offset = 0, page = getpagesize(); offset < size; offset += page)
		memory[offset] = 1;
}

static void touch_new_pages(void)
{
	size_t size = 16 * BUFFER;
	char *memory = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	TIMED(FAULT, touch(memory, size));
	munmap(memory, size);
}

/* With a PMU the module samples at 1 kHz, so each kind gets 150 ms or more. */
static void do_some_of_each(void)
{
	int zero = open("/dev/zero", O_RDONLY);
	static char buffer[16 * BUFFER];

	TIMED(FAULT, touch(buffer, sizeof(buffer)));
	TIMED(CODE, compute_ms(300));
	while (truth(READ)->cpu_ns < 150 * MS)
		TIMED(READ, CHECK(read(zero, buffer, sizeof(buffer)) > 0));
	while (truth(RANDOM)->cpu_ns < 150 * MS)
		TIMED(RANDOM, CHECK(getrandom(buffer, BUFFER, GRND_INSECURE) > 0));
	while (truth(FAULT)->cpu_ns < 250 * MS)
		touch_new_pages();
}

MODULE_TEST(code_calls_and_faults_match_the_cpu_clock)
{
	json_t *subject = record_subject(do_some_of_each);

	EXPECT_CAUSE(subject, "code", NULL, truth(CODE)->cpu_ns);
	EXPECT_CAUSE(subject, "syscall", "read", truth(READ)->cpu_ns);
	EXPECT_CAUSE(subject, "syscall", "getrandom", truth(RANDOM)->cpu_ns);
	EXPECT_CAUSE(subject, "fault", NULL, truth(FAULT)->cpu_ns);
}

static void compute(void)
{
	TIMED(0, compute_ms(400));
}

PRELOAD_HELPER("intruder")

static void expect_intruder(struct __test_metadata *_metadata, const char *kind,
			    const char *options)
{
	json_t *subject;
	double taken_ns;

	pin_to_cpu(usable_cpu(0));
	REQUIRE(insert_helper(options), "needs the arm64 guest");
	subject = record_subject(compute);
	taken_ns = atof(read_text("/sys/module/intruder/parameters/taken_ns"));
	EXPECT_CAUSE(subject, kind, NULL, taken_ns);
	/* Stolen time is spent waiting for a CPU, and an interrupt's time on one. */
	EXPECT_NEAR(cause_ns(subject, NULL, ANY_NAME) - (strcmp(kind, "steal") ? 0 : taken_ns),
		    get_number(subject, "cpu_ns"), 0.05);
}

MODULE_TEST(interrupts_match_their_own_clock)
{
	expect_intruder(_metadata, "interrupt", "");
}

MODULE_TEST(steal_matches_the_cpus_stolen_time)
{
	expect_intruder(_metadata, "steal", "steal=1");
}

/* The whole life of the thread, in which it also waits while it starts. */
static void compute_from_birth(void)
{
	compute_ms(100);
	truth_end(truth(0), (struct truth){});
}

static void compute_when_told(void)
{
	actor_ready();
	CHECK(receive_byte(open("go", O_RDONLY)));
	compute_ms(200);
}

static void compute_beside_the_hog(void)
{
	int go = open("go", O_WRONLY);

	TIMED(0, send_byte(go); compute_ms(150));
}

MODULE_TEST(neighbour_matches_schedstat_and_is_named_though_not_recorded)
{
	json_t *subject;

	pin_to_cpu(usable_cpu(0));
	must_run("mkfifo go");
	actor_start("hog", compute_when_told);
	subject = record_subject(compute_beside_the_hog);
	EXPECT_CAUSE(subject, "neighbour", "hog", truth(0)->runnable_ns);
}

static void compute_in_three_threads(void)
{
	GThread *first = thread_start(compute_from_birth),
		*second = thread_start(compute_from_birth);

	compute_from_birth();
	g_thread_join(first);
	g_thread_join(second);
}

MODULE_TEST(own_threads_match_schedstat)
{
	json_t *subject;

	pin_to_cpu(usable_cpu(0));
	subject = record_subject(compute_in_three_threads);
	EXPECT_CAUSE(subject, "own-threads", NULL, truth(0)->runnable_ns);
}

static void compute_in_the_group(void)
{
	enter_limited_cgroup();
	compute_ms(110);
}

MODULE_TEST(throttling_matches_cpu_stat_and_names_the_cgroup_with_the_quota)
{
	json_t *subject;

	pin_to_cpu(usable_cpu(0));
	make_limited_cgroup("cpu.max", "20000 100000");
	subject = record_subject(compute_in_the_group);
	EXPECT_CAUSE(subject, "throttled", "/appfp-test",
		     1e3 * number_after(read_text(LIMITED_CGROUP "/cpu.stat"), "throttled_usec"));
}

TEST_HARNESS_MAIN
