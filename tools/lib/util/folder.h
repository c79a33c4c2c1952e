/* SPDX-License-Identifier: GPL-2.0-only */
/* What a folder holds, in an order that is the same on every machine. */
#ifndef APPFP_UTIL_FOLDER_H
#define APPFP_UTIL_FOLDER_H

#include <glib.h>

/* The names that are not hidden, sorted by their bytes; or NULL, with errno set. */
GPtrArray *folder_names(const char *path);

#endif
