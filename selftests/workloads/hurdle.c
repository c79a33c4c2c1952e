// SPDX-License-Identifier: GPL-2.0-only
/*
 * hurdle KIND N: takes N steps, each of which a real CPU finds hard in one way.
 *   branches  a branch that is taken at random, so that half of them are mispredicted
 *   chase     a load from 256 MB, whose address is the result of the load before it
 *   code      a jump to another cache line, in 2 MB of code
 */
#include <err.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define LINE 64
#define HUGE_PAGE (2L << 20)
#define DATA_LINES ((256L << 20) / LINE)
#define CODE_LINES (HUGE_PAGE / LINE)

/* Huge pages keep the TLB from becoming the bottleneck. */
static char *allocate(size_t size)
{
	char *start = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (start == MAP_FAILED)
		err(1, "mmap");
	start += -(uintptr_t)start % HUGE_PAGE;
	madvise(start, size, MADV_HUGEPAGE);
	return start;
}

/* Where `lines` is a power of two, this visits them all, with no stride that a prefetcher knows. */
static long line_after(long line, long lines)
{
	return (line * 1664525 + 1013904223) % lines;
}

static void branches(long steps)
{
	for (uint64_t x = 1; steps--;) {
		x = x * 6364136223846793005 + 1442695040888963407;
#ifdef __aarch64__
		asm volatile("tbz %0, 63, 1f; nop; 1:" : : "r"(x));
#else
		asm volatile("test %0, %0; jns 1f; nop; 1:" : : "r"(x) : "cc");
#endif
	}
}

/* A short run gets less data, or filling it would take longer than the chase. */
static void chase(long steps)
{
	long lines = DATA_LINES;
	char *data;
	void **at;

	while (lines > steps)
		lines /= 2;
	data = allocate(lines * LINE);
	for (long i = 0; i < lines; i++)
		*(void **)(data + i * LINE) = data + line_after(i, lines) * LINE;
	for (at = (void **)data; steps--;)
		at = *(void *volatile *)at;
}

/* Writes a jump to `to`, or a return if that is NULL. */
static void write_jump(char *at, const char *to)
{
#ifdef __aarch64__
	uint32_t instruction = to ? 0x14000000 | ((to - at) / 4 & 0x3ffffff) : 0xd65f03c0;

	memcpy(at, &instruction, sizeof(instruction));
#else
	int32_t distance = to ? to - at - 5 : 0;

	*at = to ? 0xe9 : 0xc3;
	memcpy(at + 1, &distance, sizeof(distance));
#endif
}

static void code(long steps)
{
	char *text = allocate(HUGE_PAGE);

	for (long i = 0; i < CODE_LINES; i++) {
		long next = line_after(i, CODE_LINES);

		write_jump(text + i * LINE, next ? text + next * LINE : NULL);
	}
	if (mprotect(text, HUGE_PAGE, PROT_READ | PROT_EXEC))
		err(1, "mprotect");
	__builtin___clear_cache(text, text + HUGE_PAGE);
	for (; steps > 0; steps -= CODE_LINES)
		((void (*)(void))text)();
}

int main(int argc, char **argv)
{
	long steps = argc == 3 ? atol(argv[2]) : 0;

	if (steps > 0 && !strcmp(argv[1], "branches"))
		branches(steps);
	else if (steps > 0 && !strcmp(argv[1], "chase"))
		chase(steps);
	else if (steps > 0 && !strcmp(argv[1], "code"))
		code(steps);
	else
		errx(2, "usage: hurdle branches|chase|code N");
	return 0;
}
