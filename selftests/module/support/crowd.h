/* SPDX-License-Identifier: GPL-2.0-only */
/* The workload `crowd`: one process with very many threads. */
#ifndef SUPPORT_CROWD_H
#define SUPPORT_CROWD_H

#include <sys/types.h>

/* 10,000, or fewer in the guests that are too slow for that. */
int crowd_size(void);
/* Returns once the threads exist, and the process has stopped. */
pid_t crowd_start(int threads, int yields);
/* Lets the threads yield, and returns once they all have. */
void crowd_work(pid_t crowd);

#endif
