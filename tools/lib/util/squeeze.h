/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps copies of structs in little memory, where most of their 64-bit words are zero or small.
 * The bytes mean nothing outside the process.
 */
#ifndef APPFP_UTIL_SQUEEZE_H
#define APPFP_UTIL_SQUEEZE_H

#include <glib.h>

/* All zero when empty. */
struct squeezed {
	guint8 *bytes;
	guint size;
	guint room;
};

/* Appends a copy of `size` bytes, which is a multiple of 8. */
void squeeze(struct squeezed *squeezed, const void *data, size_t size);

/* Restores what one call appended at `from`, given the same size. Returns where the next begins. */
const guint8 *unsqueeze(const guint8 *from, void *data, size_t size);

/* Gives back the room that is not in use. */
void squeezed_trim(struct squeezed *squeezed);

/* Leaves it empty. */
void squeezed_clear(struct squeezed *squeezed);

#endif
