// SPDX-License-Identifier: GPL-2.0-only
#include "util/squeeze.h"

/* Every length of a word, in pieces of every size up to several blocks. */
static void test_round_trip(void)
{
	guint64 words[66] = { 0, G_MAXUINT64 }, copy[G_N_ELEMENTS(words)];
	struct squeezed squeezed = { 0 };
	const guint8 *from;

	for (guint bit = 0; bit < 64; bit++)
		words[2 + bit] = 1ULL << bit;
	for (size_t size = 0; size <= sizeof(words); size += sizeof(*words))
		squeeze(&squeezed, words, size);
	squeezed_trim(&squeezed);
	from = squeezed.bytes;
	for (size_t size = 0; size <= sizeof(words); size += sizeof(*words)) {
		from = unsqueeze(from, copy, size);
		g_assert_cmpmem(copy, size, words, size);
	}
	g_assert_true(from == squeezed.bytes + squeezed.size);
	squeezed_clear(&squeezed);
}

static void test_zeros_take_a_bit(void)
{
	guint64 words[64] = { [5] = 127 };
	struct squeezed squeezed = { 0 };

	squeeze(&squeezed, words, sizeof(words));
	g_assert_cmpuint(squeezed.size, ==, 64 / 8 + 1);
	squeezed_clear(&squeezed);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/squeeze/round-trip", test_round_trip);
	g_test_add_func("/squeeze/zeros-take-a-bit", test_zeros_take_a_bit);
	return g_test_run();
}
