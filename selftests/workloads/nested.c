// SPDX-License-Identifier: GPL-2.0-only
/*
 * nested MODE MILLISECONDS: spends that long in each of its known places, and prints the microseconds
 * that it measured there. It has a secret on its stack throughout.
 *
 * places    computes and sleeps below outer() and inner(), computes in a thread and in a handler
 * deep      computes below 1 MB of stack, and then below a large buffer that it never touches
 * pingpong  sends a byte there and back through pipes, from ping() and pong()
 * stuck     prints a line, and deadlocks below outer() and inner()
 */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__((noipa, optimize("no-optimize-sibling-calls"))) static void
#define NAPS 20

static long length_us;
static int there[2], back[2];

static long read_us(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

FRAME compute(void)
{
	long until = read_us(CLOCK_THREAD_CPUTIME_ID) + length_us;

	while (read_us(CLOCK_THREAD_CPUTIME_ID) < until)
		for (int i = 0; i < 200000; i++)
			__asm__ volatile("");
}

FRAME nap(void)
{
	long began = read_us(CLOCK_MONOTONIC);

	for (int i = 0; i < NAPS; i++)
		usleep(length_us / NAPS);
	printf("napped %ld\n", read_us(CLOCK_MONOTONIC) - began);
}

FRAME block(void)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&mutex);
	puts("stuck");
	fflush(stdout);
	pthread_mutex_lock(&mutex);
}

FRAME inner(void (*work)(void))
{
	work();
}

FRAME outer(void (*work)(void))
{
	inner(work);
}

FRAME handler(int number)
{
	compute();
}

FRAME *in_thread(void *unused)
{
	compute();
	return NULL;
}

FRAME descend(int levels)
{
	char room[1024];

	__asm__ volatile("" : : "r"(room) : "memory");
	if (levels)
		descend(levels - 1);
	else
		compute();
}

FRAME below_hole(void)
{
	char hole[5 * 4096];

	madvise(hole + 4096 - (size_t)hole % 4096, 3 * 4096, MADV_DONTNEED);
	compute();
}

FRAME ping(void)
{
	long began = read_us(CLOCK_MONOTONIC), trips = 0;
	char byte = 0;

	while (read_us(CLOCK_MONOTONIC) < began + length_us)
		trips += write(there[1], &byte, 1) == 1 && read(back[0], &byte, 1) == 1;
	printf("trips %ld in %ld\n", trips, read_us(CLOCK_MONOTONIC) - began);
	close(there[1]);
}

FRAME *pong(void *unused)
{
	char byte;

	while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
		;
	return NULL;
}

int main(int argc, char **argv)
{
	volatile char secret[64];
	pthread_t thread;

	if (argc != 3 || pipe(there) || pipe(back))
		return 2;
	for (size_t i = 0; i < sizeof(secret); i++)
		secret[i] = "s3cr3t!!"[i % 8];
	length_us = 1000 * atol(argv[2]);
	if (!strcmp(argv[1], "places")) {
		outer(compute);
		outer(nap);
		signal(SIGUSR1, handler);
		raise(SIGUSR1);
		return pthread_create(&thread, NULL, in_thread, NULL) || pthread_join(thread, NULL);
	}
	if (!strcmp(argv[1], "pingpong")) {
		if (pthread_create(&thread, NULL, pong, NULL))
			return 1;
		ping();
		return pthread_join(thread, NULL);
	}
	if (!strcmp(argv[1], "stuck"))
		outer(block);
	descend(1024);
	below_hole();
	return 0;
}
