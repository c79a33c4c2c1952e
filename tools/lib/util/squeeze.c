// SPDX-License-Identifier: GPL-2.0-only
/* Each eight words become a byte that says which are not zero, and then those as LEB128. */
#include "util/squeeze.h"

#include <string.h>

#define WORD sizeof(guint64)
#define BLOCK (8 * WORD)
#define LONGEST_BLOCK (1 + 8 * 10)
#define MORE 0x80

static size_t squeeze_block(guint8 *to, const guint8 *from, size_t words)
{
	guint present = 0;
	size_t size = 1;

	for (size_t i = 0; i < words; i++) {
		guint64 word;

		memcpy(&word, from + i * WORD, WORD);
		if (!word)
			continue;
		present |= 1U << i;
		for (; word >= MORE; word >>= 7)
			to[size++] = (guint8)word | MORE;
		to[size++] = (guint8)word;
	}
	*to = (guint8)present;
	return size;
}

/* There may be tens of thousands of these, so the room grows by a quarter and does not double. */
void squeeze(struct squeezed *squeezed, const void *data, size_t size)
{
	for (size_t at = 0; at < size; at += BLOCK) {
		if (squeezed->room - squeezed->size < LONGEST_BLOCK) {
			squeezed->room += squeezed->room / 4 + 2 * LONGEST_BLOCK;
			squeezed->bytes = g_realloc(squeezed->bytes, squeezed->room);
		}
		squeezed->size += squeeze_block(squeezed->bytes + squeezed->size,
						(const guint8 *)data + at,
						MIN(size - at, BLOCK) / WORD);
	}
}

const guint8 *unsqueeze(const guint8 *from, void *data, size_t size)
{
	if (size)
		memset(data, 0, size);
	for (size_t at = 0; at < size; at += BLOCK) {
		for (guint present = *from++; present; present &= present - 1) {
			guint64 word = *from & ~MORE;

			for (guint shift = 7; *from++ & MORE; shift += 7)
				word |= (guint64)(*from & ~MORE) << shift;
			memcpy((guint8 *)data + at + __builtin_ctz(present) * WORD, &word, WORD);
		}
	}
	return from;
}

void squeezed_trim(struct squeezed *squeezed)
{
	squeezed->room = squeezed->size;
	squeezed->bytes = g_realloc(squeezed->bytes, squeezed->room);
}

void squeezed_clear(struct squeezed *squeezed)
{
	g_free(squeezed->bytes);
	*squeezed = (struct squeezed){ 0 };
}
