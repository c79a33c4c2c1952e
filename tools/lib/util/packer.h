/* SPDX-License-Identifier: GPL-2.0-only */
/* Compresses a stream as Zstandard frames, each of which can be read and checked by itself. */
#ifndef APPFP_UTIL_PACKER_H
#define APPFP_UTIL_PACKER_H

#include <glib.h>

struct packer;

struct packer *packer_new(void);
void packer_free(struct packer *packer);

/* Makes one frame of the bytes, or an empty array of none. It lasts until the next call. */
const GByteArray *packer_pack(struct packer *packer, const GByteArray *bytes);

#endif
