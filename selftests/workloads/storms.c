// SPDX-License-Identifier: GPL-2.0-only
/* storms LAPS: computes and then takes a storm of page faults, 20 ms of CPU time each. */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#define SIZE (1UL << 30)

static volatile sig_atomic_t phase;

static void next_phase(int number)
{
	phase++;
}

/* Reading maps the zero page, so the faults bring no allocations to compete with them. */
static void fault(char *memory, size_t page)
{
	static size_t offset;

	(void)*(volatile char *)(memory + offset);
	offset = (offset + page) % SIZE;
	if (!offset && madvise(memory, SIZE, MADV_DONTNEED))
		err(1, "madvise");
}

int main(int argc, char **argv)
{
	char *memory = mmap(NULL, SIZE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct itimerval every = { { 0, 20000 }, { 0, 20000 } };
	int phases = argc == 2 ? 2 * atoi(argv[1]) : 0;
	size_t page = getpagesize();
	struct rusage usage;

	if (!phases)
		errx(2, "usage: storms LAPS");
	if (memory == MAP_FAILED)
		err(1, "mmap");
	/* This fails only where there are no huge pages to turn off. */
	madvise(memory, SIZE, MADV_NOHUGEPAGE);
	signal(SIGPROF, next_phase);
	if (setitimer(ITIMER_PROF, &every, NULL))
		err(1, "setitimer");
	while (phase < phases)
		if (phase % 2)
			fault(memory, page);
	getrusage(RUSAGE_SELF, &usage);
	printf("faults %ld\n", usage.ru_minflt + usage.ru_majflt);
	return 0;
}
