// SPDX-License-Identifier: GPL-2.0-only
/* Rounds of load, record and unload on a busy machine. `make stress` runs this many times. */
/* guests: intel */
#include <sys/syscall.h>

#include "support/chance.h"
#include "support/test.h"
#include "support/witness.h"

#define ROUNDS 10

static void load(void)
{
	int fd = open(getenv("APPFP_KO"), O_RDONLY | O_CLOEXEC);

	CHECK(fd >= 0 && !syscall(SYS_finit_module, fd, "", 0));
	close(fd);
}

static bool unload(void)
{
	bool done = !syscall(SYS_delete_module, "appfp", O_NONBLOCK);

	CHECK(done || errno == EWOULDBLOCK);
	return done;
}

static void unload_while_it_is_opened(void)
{
	pid_t opener = fork();

	if (!opener) {
		while (!close(open(APPFP_DEVICE, O_RDONLY)))
			g_usleep(1000);
		_exit(0);
	}
	g_usleep(chance(10000));
	WAIT_UNTIL(unload());
	finish(opener);
}

/* Returns whether the counts could be checked exactly. */
static bool record(bool to_the_end)
{
	enum appfp_scope scope = chance(2) ? APPFP_SCOPE_MACHINE : APPFP_SCOPE_PROCESS;
	struct live live = live_open(0);
	struct witness witness;
	struct raw raw;

	must_ask(witness_request(&live, scope, chance(WITH_ALL + 1) & chance(WITH_ALL + 1)));
	witness = witness_join(&live, scope);
	/* The whole machine's forks and exits then race with the end of the recording. */
	if (scope == APPFP_SCOPE_PROCESS)
		live_follow(&live, 1);
	witness_work_on_each_cpu(&witness);
	if (!to_the_end) {
		live_read(&live, chance(8192));
		close(live.fd);
		witness_end(&witness);
		return false;
	}
	raw = live_stop(&live);
	return witness_check(&witness, &raw);
}

MODULE_TEST(rounds_of_load_record_and_unload)
{
	int exact = 0;

	REQUIRE(getenv("APPFP_KO"), "needs the module's path in $APPFP_KO");
	/* The guest's insmod may give parameters, which load() does not. */
	undo("[ ! -e /sys/module/appfp ] || rmmod appfp; insmod \"$APPFP_KO\"");
	start("sh -c 'while :; do sleep 0.05; done'");
	CHECK(unload());
	for (int round = 0; round < ROUNDS; round++) {
		load();
		exact += record(round % 4 != 3);
		ASSERT_EQ(NULL, strstr(read_text("/proc/vmallocinfo"), "[appfp]"));
		if (round % 2)
			unload_while_it_is_opened();
		else
			ASSERT_TRUE(unload());
	}
	load();
	TH_LOG("%d rounds, %d of them with exact counts", ROUNDS, exact);
	EXPECT_LT(0, exact);
}

TEST_HARNESS_MAIN
