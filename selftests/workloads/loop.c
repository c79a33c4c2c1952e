// SPDX-License-Identifier: GPL-2.0-only
/* loop N: retires N instructions, two to a lap, beside those that start and end any program. */
#include <err.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	long laps = argc == 2 ? atol(argv[1]) / 2 : 0;

	if (laps <= 0)
		errx(2, "usage: loop N");
#ifdef __aarch64__
	asm volatile("1: subs %0, %0, 1; b.ne 1b" : "+r"(laps) : : "cc");
#else
	asm volatile("1: dec %0; jnz 1b" : "+r"(laps) : : "cc");
#endif
	return 0;
}
