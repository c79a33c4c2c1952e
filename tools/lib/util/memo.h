/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps what was worked out from a name, since each of thousands of programs has the same events. */
#ifndef APPFP_UTIL_MEMO_H
#define APPFP_UTIL_MEMO_H

#include <glib.h>

/* It is static, and all zero at first. Threads may share it. */
struct memo {
	GMutex lock;
	GHashTable *known;
};

/* Returns what `make` gave at the first call for the name. `make` may use other memos. */
void *memo_get(struct memo *memo, const char *name, void *(*make)(const char *name));

#endif
