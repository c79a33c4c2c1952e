// SPDX-License-Identifier: GPL-2.0-only
/* Readers that are killed, that keep the module in use, or that share one descriptor. */
/* guests: intel */
#include <pthread.h>

#include "support/chance.h"
#include "support/test.h"
#include "support/witness.h"

#define KILLS 4

MODULE_TEST(blocked_reader_keeps_the_module_loaded)
{
	pid_t cat;
	off_t size;

	REQUIRE(getenv("APPFP_KO"), "needs the module's path in $APPFP_KO");
	undo("[ -e /sys/module/appfp ] || insmod \"$APPFP_KO\"");
	cat = start("cat " APPFP_DEVICE " >trace");
	WAIT_UNTIL(file_size("trace"));
	WAIT_UNTIL(strstr(read_text(g_strdup_printf("/proc/%d/stat", cat)), ") S "));
	EXPECT_NE(0, run("rmmod appfp").status);
	size = file_size("trace");
	WAIT_UNTIL(file_size("trace") > size);
	finish_with(cat, SIGKILL);
	must_run("rmmod appfp");
	EXPECT_NE(0, access(APPFP_DEVICE, F_OK));
}

static pid_t start_recorder(void)
{
	static const char *const ways[] = {
		"-- brood 20",
		"-a --duration 0.05",
		"--sample cpu-clock -- brood 20",
		"--syscalls -- brood 20",
		"--repeat 2 -- brood 10",
		"--discover -- brood 20",
	};

	return start("appfp record -o trace %s >/dev/null 2>&1", ways[chance(ARRAY_SIZE(ways))]);
}

/* The moments are spread over as long as a whole recording takes. */
MODULE_TEST(recorder_is_killed_at_any_moment)
{
	gint64 whole_us = -g_get_monotonic_time();

	must_run("appfp record -o trace -- brood 20");
	whole_us += g_get_monotonic_time();
	for (int i = 0; i < KILLS; i++) {
		pid_t recorder = start_recorder();

		g_usleep(whole_us * (1000 * i + chance(1000)) / (1000 * KILLS));
		finish_with(recorder, SIGKILL);
		/* A command that has yet to be executed holds the descriptor too. */
		WAIT_UNTIL(!ask(request(APPFP_CMD_STATUS)).attrs[APPFP_ATTR_HOLDER_PID]);
		EXPECT_EQ(0, module_thread(usable_cpu(0)));
		must_run("appfp-read trace");
	}
}

/* A read that has room to spare ends with a whole record, so the pieces join in any order. */
static void *read_to_the_end(void *live)
{
	int out = open("trace", O_WRONLY | O_APPEND | O_CLOEXEC);
	size_t room = 64 << 20;
	char *buffer = g_malloc(room);
	ssize_t got;

	while ((got = read(((struct live *)live)->fd, buffer, room)))
		CHECK(got > 0 && write(out, buffer, got) == got);
	return NULL;
}

MODULE_TEST(readers_that_share_a_descriptor_get_each_record_once)
{
	struct live live = live_open(0);
	struct witness witness;
	pthread_t threads[2];
	struct raw raw;
	pid_t child;

	must_ask(witness_request(&live, APPFP_SCOPE_PROCESS, WITH_CALLS));
	witness = witness_join(&live, APPFP_SCOPE_PROCESS);
	raw = *live_more(&live);
	CHECK(g_file_set_contents("trace", raw.bytes, raw.size, NULL));
	child = fork();
	if (!child)
		_exit(!!read_to_the_end(&live));
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		CHECK(!pthread_create(&threads[i], NULL, read_to_the_end, &live));
	for (int i = 0; i < 20; i++) {
		witness_work(&witness);
		g_usleep(chance(40000));
	}
	must_ask(request_for(APPFP_CMD_STOP, live.fd));
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		CHECK(!pthread_join(threads[i], NULL));
	EXPECT_EQ(0, finish(child));
	raw = raw_load("trace");
	EXPECT_TRUE(witness_check(&witness, &raw));
}

MODULE_TEST(recording_lasts_until_the_last_descriptor_closes)
{
	struct live live = live_open(0);
	pid_t child;

	must_ask(witness_request(&live, APPFP_SCOPE_MACHINE, 0));
	child = fork_stopped();
	if (!child)
		_exit(live_read(&live, 4096) <= 0);
	close(live.fd);
	EXPECT_NE(NULL, ask(request(APPFP_CMD_STATUS)).attrs[APPFP_ATTR_SCOPE]);
	EXPECT_EQ(0, finish_with(child, SIGCONT));
	EXPECT_EQ(NULL, ask(request(APPFP_CMD_STATUS)).attrs[APPFP_ATTR_HOLDER_PID]);
}

TEST_HARNESS_MAIN
