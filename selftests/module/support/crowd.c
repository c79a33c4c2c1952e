// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>

#include "crowd.h"
#include "machine.h"
#include "shell.h"

/* The Intel model's kernel has lockdep, and arm64 counts every instruction. */
int crowd_size(void)
{
	return g_getenv("APPFP_GUEST") && has_pmu() ? 500 : 10000;
}

pid_t crowd_start(int threads, int yields)
{
	pid_t crowd = start("crowd %d %d", threads, yields);

	wait_for_stop(crowd);
	return crowd;
}

void crowd_work(pid_t crowd)
{
	CHECK(!kill(crowd, SIGCONT));
	wait_for_stop(crowd);
}
