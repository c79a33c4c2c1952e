/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells which of Debian's or Ubuntu's packages has the debug file of a binary. */
#ifndef APPFP_SYMBOLS_PACKAGE_H
#define APPFP_SYMBOLS_PACKAGE_H

/*
 * Returns a name such as "gzip-dbgsym", which the caller frees with g_free(), or NULL if dpkg did
 * not install `path` in the system under `root`.
 */
char *package_with_symbols(const char *root, const char *path);

#endif
