// SPDX-License-Identifier: GPL-2.0-only
/* cputime FILE COMMAND...: adds a line to FILE, with the microseconds of CPU time of COMMAND's tree. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	FILE *file = argc > 2 ? fopen(argv[1], "ae") : NULL;
	pid_t child = file ? fork() : -1;
	struct rusage usage;
	int status;

	if (!child)
		execvp(argv[2], argv + 2);
	if (child <= 0 || wait4(child, &status, 0, &usage) != child) {
		perror("cputime");
		return 1;
	}
	fprintf(file, "%ld\n",
		(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 + usage.ru_utime.tv_usec +
			usage.ru_stime.tv_usec);
	return fclose(file) || status;
}
