// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/order.h"

static void note_cpu(const struct appfp_record *record, void *seen)
{
	g_string_append_c((GString *)seen, (char)record->cpu);
}

static void add(struct order *order, char label, guint64 time)
{
	struct appfp_record record = { .size = sizeof(record), .cpu = label, .time = time };

	order_add(order, &record);
}

static void test_rounds(void)
{
	g_autoptr(GString) seen = g_string_new(NULL);
	struct order *order = order_new(note_cpu, seen);

	add(order, 'f', 30);
	add(order, 'b', 20);
	add(order, 'a', 10);
	add(order, 'c', 20);
	order_release(order, 20);
	g_assert_cmpstr(seen->str, ==, "abc");
	add(order, 'g', 30);
	add(order, 'e', 20);
	add(order, 'd', 5);
	order_release(order, G_MAXUINT64);
	g_assert_cmpstr(seen->str, ==, "abcdefg");
	order_free(order);
}

static void expect_next(const struct appfp_record *record, void *data)
{
	guint64 *next = data;

	g_assert_cmpuint(record->time, ==, *next);
	++*next;
}

static void test_bounded_without_rounds(void)
{
	guint64 next = 0, count = 2 * ORDER_MAX_BYTES / sizeof(struct appfp_record);
	struct order *order = order_new(expect_next, &next);

	for (guint64 i = 0; i < count; i++)
		add(order, 0, i ^ 3);
	g_assert_cmpuint(next, >, count / 2);
	order_release(order, G_MAXUINT64);
	g_assert_cmpuint(next, ==, count);
	order_free(order);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/order/rounds", test_rounds);
	g_test_add_func("/order/bounded-without-rounds", test_bounded_without_rounds);
	return g_test_run();
}
