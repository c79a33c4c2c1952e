// SPDX-License-Identifier: GPL-2.0-only
/*
 * hotspot MS: for MS of CPU time, or for ever with 0, spends 90% in hot() and 10% in cold().
 * hotspot MS fork: does so in a child, which executes nothing.
 * hotspot MS LIBRARY: loads zlib from there, and spends the time in its adler32_z().
 * hotspot MS clock: spends the time in the vDSO's clock_gettime().
 * hotspot MS jit: runs a copy of hot() in anonymous memory, and names it in perf-PID.map at the end.
 * It prints a line once the work has begun.
 */
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define TENTH 100000
#define CODE_SIZE 64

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

static void (*most)(long laps) = hot;

static void read_clock(long laps)
{
	struct timespec now;

	for (laps /= 100; laps--;)
		clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
}

static void write_perf_map(void)
{
	char path[64];
	FILE *map;

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "w");
	if (!map || fprintf(map, "%p %x copy of hot\n", most, CODE_SIZE) < 0 || fclose(map))
		warn("%s", path);
}

static void generate(void)
{
	char *code = mmap(NULL, CODE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (code == MAP_FAILED)
		err(1, "mmap");
	most = memcpy(code, hot, CODE_SIZE);
	__builtin___clear_cache(code, code + CODE_SIZE);
	atexit(write_perf_map);
}

static void work(void)
{
	static char bytes[10 * TENTH];

	if (checksum) {
		checksum(1, bytes, sizeof(bytes));
		return;
	}
	most(9 * TENTH);
	cold(TENTH);
}

int main(int argc, char **argv)
{
	clock_t limit = argc > 1 ? atol(argv[1]) * (CLOCKS_PER_SEC / 1000) : 0;

	if (argc > 2 && !strcmp(argv[2], "fork")) {
		if (fork())
			return wait(NULL) < 0;
	} else if (argc > 2 && !strcmp(argv[2], "clock")) {
		most = read_clock;
	} else if (argc > 2 && !strcmp(argv[2], "jit")) {
		generate();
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
