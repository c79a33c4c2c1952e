// SPDX-License-Identifier: GPL-2.0-only
/*
 * crowd THREADS YIELDS: starts the threads and stops itself. Once it is continued, each thread calls
 * sched_yield() that many times, or for ever if YIELDS is -1. Then it stops again, before any exits.
 */
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>

#define STACK_BYTES (128 << 10)

static pthread_barrier_t barrier;
static long yields;

static void *yield(void *unused)
{
	pthread_barrier_wait(&barrier);
	for (long i = 0; i != yields; i++)
		sched_yield();
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	return NULL;
}

int main(int argc, char **argv)
{
	int threads = argc == 3 ? atoi(argv[1]) : 0;
	pthread_attr_t small;
	pthread_t thread;

	if (threads < 1)
		errx(2, "usage: crowd THREADS YIELDS");
	yields = atol(argv[2]);
	pthread_barrier_init(&barrier, NULL, threads + 1);
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, STACK_BYTES);
	pthread_attr_setguardsize(&small, 0);
	for (int i = 0; i < threads; i++)
		if (pthread_create(&thread, &small, yield, NULL))
			errx(1, "cannot start thread %d", i);
	raise(SIGSTOP);
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	raise(SIGSTOP);
	return 0;
}
