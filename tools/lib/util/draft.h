/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A new file that gets its name only when it is ready, and vanishes if the program dies before.
 * Until then it has no name at all. On a file system without O_TMPFILE it has a temporary one,
 * and a child process waits to remove that.
 */
#ifndef APPFP_UTIL_DRAFT_H
#define APPFP_UTIL_DRAFT_H

#include <stdbool.h>
#include <sys/types.h>

struct draft {
	int directory; /* borrowed */
	int fd;	       /* for writing; the file has mode 0600 */
	char temporary[32];
	pid_t cleaner; /* the child, or 0 while the file has no temporary name */
	int lifeline;  /* the child acts when this end of its pipe is closed */
};

/* These two set errno if they fail. Close the draft even if draft_open() fails. */
bool draft_open(struct draft *draft, int directory);
/* Atomically replaces whatever has that name in the directory. */
bool draft_publish(struct draft *draft, const char *name);

/* Removes the file unless it was published. Fails, with errno, if a late write has failed. */
bool draft_close(struct draft *draft);

#endif
