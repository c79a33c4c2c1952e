// SPDX-License-Identifier: GPL-2.0-only
#include "util/packer.h"

#include <zstd.h>

/* The recorder compresses at the expense of the machine that it records. */
#define LEVEL 1

struct packer {
	ZSTD_CCtx *context;
	GByteArray *frame;
};

struct packer *packer_new(void)
{
	struct packer *packer = g_new(struct packer, 1);

	*packer = (struct packer){ ZSTD_createCCtx(), g_byte_array_new() };
	g_assert(packer->context);
	ZSTD_CCtx_setParameter(packer->context, ZSTD_c_compressionLevel, LEVEL);
	ZSTD_CCtx_setParameter(packer->context, ZSTD_c_checksumFlag, 1);
	return packer;
}

void packer_free(struct packer *packer)
{
	ZSTD_freeCCtx(packer->context);
	g_byte_array_unref(packer->frame);
	g_free(packer);
}

const GByteArray *packer_pack(struct packer *packer, const GByteArray *bytes)
{
	GByteArray *frame = g_byte_array_set_size(packer->frame, ZSTD_compressBound(bytes->len));
	size_t size = 0;

	if (bytes->len)
		size = ZSTD_compress2(packer->context, frame->data, frame->len, bytes->data,
				      bytes->len);
	/* With that much room it can only lack memory, which ends any program built on GLib. */
	g_assert(!ZSTD_isError(size));
	return g_byte_array_set_size(frame, size);
}
