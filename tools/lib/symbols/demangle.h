/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the symbols of C++ and Rust back into the names that the source has. */
#ifndef APPFP_SYMBOLS_DEMANGLE_H
#define APPFP_SYMBOLS_DEMANGLE_H

#include <stdbool.h>

/*
 * Returns the name, which the caller frees with g_free(). With `parameters`, a C++ name has their
 * types. A symbol that is not mangled, or that could take absurdly much room or time, comes back as
 * it is. It takes over SIGVTALRM, and is for one thread only.
 */
char *demangle(const char *symbol, bool parameters);

#endif
