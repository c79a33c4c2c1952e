/* SPDX-License-Identifier: GPL-2.0-only */
/* Holds --changes to what the file system itself shows, before and after. */
#ifndef SUPPORT_LISTING_H
#define SUPPORT_LISTING_H

#include <glib.h>
#include <jansson.h>

/* Each file below a directory, with its mode, owner, inode, time and contents. */
GHashTable *listing_take(const char *directory);

/*
 * Makes the changes of --changes --json to `before`, and compares the result with the directory as it
 * is now. Returns a line for each change that was missed or invented, or "".
 */
char *listing_check(GHashTable *before, const char *directory, const json_t *changes);

#endif
