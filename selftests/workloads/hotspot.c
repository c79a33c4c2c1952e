// SPDX-License-Identifier: GPL-2.0-only
/*
 * hotspot MS: for MS of CPU time, or for ever with 0, spends 90% in hot() and 10% in cold().
 * hotspot MS fork: does so in a child, which executes nothing.
 * hotspot MS LIBRARY: loads zlib from there, and spends the time in its adler32_z().
 * It prints a line once the work has begun.
 */
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define TENTH 100000

/* Aligned, so that no loop lies across two pages: an emulator runs such a loop far slower. */
#define BUSY(name)                                                      \
	static __attribute__((noipa, aligned(64))) void name(long laps) \
	{                                                               \
		while (laps--)                                          \
			asm volatile("");                               \
	}

BUSY(hot)
BUSY(cold)

static unsigned long (*checksum)(unsigned long sum, const void *bytes, size_t size);

static void work(void)
{
	static char bytes[10 * TENTH];

	if (checksum) {
		checksum(1, bytes, sizeof(bytes));
		return;
	}
	hot(9 * TENTH);
	cold(TENTH);
}

int main(int argc, char **argv)
{
	clock_t limit = argc > 1 ? atol(argv[1]) * (CLOCKS_PER_SEC / 1000) : 0;

	if (argc > 2 && !strcmp(argv[2], "fork")) {
		if (fork())
			return wait(NULL) < 0;
	} else if (argc > 2) {
		void *library = dlopen(argv[2], RTLD_NOW);

		checksum = library ? dlsym(library, "adler32_z") : NULL;
		if (!checksum)
			errx(1, "%s", dlerror());
	}
	work();
	printf("pid %d\n", getpid());
	fflush(stdout);
	for (clock_t start = clock(); !limit || clock() - start < limit;)
		work();
	return 0;
}
