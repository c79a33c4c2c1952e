// SPDX-License-Identifier: GPL-2.0-only
/* brood N: makes N children that exit at once, and prints each one's pid and CPU time in ns. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static long long to_ns(struct timeval time)
{
	return time.tv_sec * 1000000000LL + time.tv_usec * 1000LL;
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(2, "usage: brood N");
	for (int left = atoi(argv[1]); left > 0; left--) {
		struct rusage usage;
		pid_t pid = fork();

		if (!pid)
			_exit(0);
		if (pid < 0 || wait4(pid, NULL, 0, &usage) < 0)
			err(1, "child");
		printf("%d %lld\n", pid, to_ns(usage.ru_utime) + to_ns(usage.ru_stime));
	}
	return 0;
}
