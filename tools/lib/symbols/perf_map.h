/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads /tmp/perf-PID.map, in which a JIT compiler names its code, as it grows. Anybody can put a
 * file there, so it counts only if it is a regular file with no other name, which belongs to the
 * process's user and has been written since the process started.
 */
#ifndef APPFP_SYMBOLS_PERF_MAP_H
#define APPFP_SYMBOLS_PERF_MAP_H

#include "symbols/ranges.h"

#include <stdbool.h>
#include <sys/types.h>

struct perf_map_function {
	struct range range;
	bool used; /* for the caller; false at first */
	char name[];
};

struct perf_map;

/*
 * For a living process, by its number in /proc; NULL if it is gone. It keeps the process's own
 * /tmp open, so that a container's map can be read after the container has ended.
 */
struct perf_map *perf_map_new(pid_t pid);
void perf_map_free(struct perf_map *map);

/* Whether the process has been reaped. */
bool perf_map_is_final(const struct perf_map *map);

/* Reads up to about a megabyte of what is new. Returns whether it read anything. */
bool perf_map_read(struct perf_map *map);

/* The latest function to hold the address, or NULL. It lasts until the next read. */
struct perf_map_function *perf_map_find(struct perf_map *map, guint64 address);

#endif
