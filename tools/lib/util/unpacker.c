// SPDX-License-Identifier: GPL-2.0-only
#include "util/unpacker.h"

#include <string.h>
#include <zstd.h>

struct unpacker {
	ZSTD_DCtx *context;
	ZSTD_inBuffer in;
	ZSTD_outBuffer out;
	guint64 offset; /* of `in`, in the stream */
	gboolean ended;
	struct unpacked result;
};

/* pzstd starts its files with a skippable frame. */
gboolean unpacker_recognises(const void *bytes, size_t size)
{
	guint32 magic;

	if (size < sizeof(magic))
		return FALSE;
	memcpy(&magic, bytes, sizeof(magic));
	magic = GUINT32_FROM_LE(magic);
	return magic == ZSTD_MAGICNUMBER ||
	       (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

struct unpacker *unpacker_new(void)
{
	struct unpacker *unpacker = g_new0(struct unpacker, 1);

	unpacker->context = ZSTD_createDCtx();
	g_assert(unpacker->context);
	/* For the files of `zstd --long=31`. */
	ZSTD_DCtx_setParameter(unpacker->context, ZSTD_d_windowLogMax,
			       ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
	unpacker->out = (ZSTD_outBuffer){ g_malloc(UNPACKER_HOLD), UNPACKER_HOLD, 0 };
	unpacker->result.bytes = unpacker->out.dst;
	return unpacker;
}

void unpacker_free(struct unpacker *unpacker)
{
	ZSTD_freeDCtx(unpacker->context);
	g_free(unpacker->out.dst);
	g_free(unpacker);
}

void unpacker_feed(struct unpacker *unpacker, const void *bytes, size_t size)
{
	unpacker->offset += unpacker->in.size;
	unpacker->in = (ZSTD_inBuffer){ bytes, size, 0 };
	unpacker->ended = !size;
}

/* Returns whether what is in `out` can go. */
static gboolean decompress(struct unpacker *unpacker)
{
	size_t wanted = ZSTD_decompressStream(unpacker->context, &unpacker->out, &unpacker->in);
	struct unpacked *result = &unpacker->result;

	if (ZSTD_isError(wanted)) {
		result->damage = ZSTD_getErrorName(wanted);
		return FALSE;
	}
	if (!wanted) {
		result->frame = unpacker->offset + unpacker->in.pos;
		result->unchecked = FALSE;
		return TRUE;
	}
	result->unchecked |= unpacker->out.pos == unpacker->out.size;
	return unpacker->out.pos == unpacker->out.size;
}

/* Once it has filled `out`, libzstd may hold more though it has taken all of `in`. */
static gboolean has_work(const struct unpacker *unpacker, gboolean was_full)
{
	return unpacker->in.pos < unpacker->in.size || was_full;
}

const struct unpacked *unpacker_next(struct unpacker *unpacker)
{
	struct unpacked *result = &unpacker->result;
	gboolean was_full = result->size == unpacker->out.size;
	gboolean ready = unpacker->ended;

	while (!result->damage && has_work(unpacker, was_full)) {
		was_full = FALSE;
		ready = decompress(unpacker) && unpacker->out.pos;
		if (ready)
			break;
	}
	result->size = ready && !result->damage ? unpacker->out.pos : 0;
	unpacker->out.pos -= result->size;
	return result;
}
