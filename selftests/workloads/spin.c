// SPDX-License-Identifier: GPL-2.0-only
/* spin [MS]: computes, with no system call or page fault, for MS of CPU time or for ever. */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static volatile sig_atomic_t done;

static void stop(int number)
{
	done = 1;
}

static long long now_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(int argc, char **argv)
{
	long ms = argc > 1 ? atol(argv[1]) : 0;
	struct itimerspec limit = { .it_value = { ms / 1000, ms % 1000 * 1000000 } };
	long long start = now_ns(CLOCK_THREAD_CPUTIME_ID);
	timer_t timer;

	signal(SIGALRM, stop);
	if (timer_create(CLOCK_THREAD_CPUTIME_ID, NULL, &timer) ||
	    timer_settime(timer, 0, &limit, NULL))
		err(1, "timer");
	/* Where the clock counts instructions, an emulator gets through no-ops far faster. */
	while (!done)
		asm volatile(".rept 200; nop; .endr");
	printf("spun_ns %lld\n", now_ns(CLOCK_THREAD_CPUTIME_ID) - start);
	return 0;
}
