// SPDX-License-Identifier: GPL-2.0-only
#include "record/inserter.h"

#include <appfp/discovery.h>

#include "../support/builder.h"
#include "input/trace/framer.h"

#define OURS APPFP_RECORD_RECORDER

static void feed(struct inserter *inserter, const void *bytes, size_t size)
{
	memcpy(inserter_room(inserter, size + 100), bytes, size);
	inserter_feed(inserter, size);
}

static void add(struct inserter *inserter, guint64 time, const char *text)
{
	struct appfp_record record = { .time = time };

	g_assert_true(inserter_add(inserter, OURS, &record, sizeof(record), text));
}

/* Adds a record of time 0 for each LOST and END, and holds the rounds from the second LOST on. */
static void see(struct inserter *inserter, const struct appfp_record *record, void *data)
{
	if (record->type == APPFP_RECORD_LOST && record->time == BUILD_START + 30)
		inserter_hold(inserter, record->time);
	if (record->type == APPFP_RECORD_LOST || record->type == APPFP_RECORD_END)
		add(inserter, 0, "a text");
}

static char *describe(const GByteArray *bytes)
{
	struct framer *framer = framer_new();
	GString *text = g_string_new(NULL);
	const struct appfp_record *record;

	framer_feed(framer, bytes->data, bytes->len);
	while ((record = framer_next(framer, NULL)))
		g_string_append_printf(text, "%s@%llu ",
				       record->type == OURS ? (const char *)(record + 1) :
				       record->type == APPFP_RECORD_ROUND ? "round" :
									    "",
				       record->time - BUILD_START);
	g_assert_cmpuint(framer_pending(framer), ==, 0);
	framer_free(framer);
	return g_string_free(text, FALSE);
}

static void test_places_and_times(const void *chunk)
{
	g_autoptr(GByteArray) trace = build_trace(APPFP_SCOPE_COMMAND);
	struct appfp_end end = { .head = { .type = APPFP_RECORD_END, .time = BUILD_START + 50 } };
	struct inserter *inserter = inserter_new();
	size_t step = GPOINTER_TO_SIZE(chunk);
	g_autofree char *seen = NULL;

	build_round(trace, 10);
	build_loss(trace, 20, 0, 1);
	build_round(trace, 25);
	build_loss(trace, 30, 0, 1);
	build_round(trace, 40);
	build_record(trace, end.head, &end, sizeof(end), NULL);
	inserter_listen(inserter, see, NULL);
	add(inserter, 0, "first");
	for (size_t at = 0; at < trace->len; at += step)
		feed(inserter, trace->data + at, MIN(step, trace->len - at));
	seen = describe(inserter_output(inserter));
	g_assert_cmpstr(
		seen, ==,
		"@0 @0 @0 @0 @0 @0 @0 first@0 round@10 @20 a text@10 round@25 @30 a text@25 round@30 a text@30 @50 ");
	g_assert_cmpuint(inserter_latest(inserter), ==, BUILD_START + 50);
	g_assert_false(inserter_add(inserter, OURS, &end, sizeof(end), NULL));
	inserter_free(inserter);
}

/* Drops the first LOST record, and moves the second by a nanosecond. */
static void replace(struct inserter *inserter, const struct appfp_record *record, void *data)
{
	struct appfp_record later = { record->type, sizeof(later), .time = record->time + 1 };

	if (record->type != APPFP_RECORD_LOST)
		return;
	add(inserter, 0, "before");
	inserter_replace(inserter, record->time == BUILD_START + 20 ? NULL : &later);
}

static void test_replacing(void)
{
	g_autoptr(GByteArray) trace = build_trace(APPFP_SCOPE_COMMAND);
	struct inserter *inserter = inserter_new();
	g_autofree char *seen = NULL;

	build_round(trace, 10);
	build_loss(trace, 20, 0, 1);
	build_loss(trace, 30, 0, 1);
	build_round(trace, 40);
	inserter_listen(inserter, replace, NULL);
	feed(inserter, trace->data, trace->len);
	seen = describe(inserter_output(inserter));
	g_assert_cmpstr(strstr(seen, "round"), ==, "round@10 before@10 before@10 @31 round@40 ");
	inserter_free(inserter);
}

static char *describe_index(const struct inserter *inserter, size_t size)
{
	GString *text = g_string_new(NULL);
	const struct appfp_record *record;

	for (guint i = 0; (record = inserter_record(inserter, i, size)); i++)
		g_string_append_printf(text, "@%llu ", record->time - BUILD_START);
	return g_string_free(text, FALSE);
}

/* The details reach the output unchanged, and the index has every other record. */
static void test_details_pass_in_bulk(void)
{
	g_autoptr(GByteArray) trace = build_trace(APPFP_SCOPE_COMMAND);
	struct appfp_traffic traffic = { .head = { APPFP_RECORD_TRAFFIC,
						   .time = BUILD_START + 11 } };
	struct inserter *inserter = inserter_new();
	const GByteArray *output = inserter_output(inserter);
	g_autofree char *whole = NULL, *cut = NULL;
	guint start = trace->len;

	feed(inserter, trace->data, start);
	inserter_clear(inserter);
	build_round(trace, 10);
	for (int i = 0; i < 3; i++)
		build_record(trace, traffic.head, &traffic, sizeof(traffic), NULL);
	build_loss(trace, 20, 0, 1);
	build_record(trace, traffic.head, &traffic, sizeof(traffic), NULL);
	build_round(trace, 30);
	feed(inserter, trace->data + start, trace->len - start);
	g_assert_cmpmem(output->data, output->len, trace->data + start, trace->len - start);
	whole = describe_index(inserter, output->len);
	cut = describe_index(inserter, output->len - 1);
	g_assert_cmpstr(whole, ==, "@10 @20 @30 ");
	g_assert_cmpstr(cut, ==, "@10 @20 ");
	inserter_free(inserter);
}

static void test_too_long(void)
{
	g_autofree char *text = g_strnfill(APPFP_RECORD_MAX - sizeof(struct appfp_record), 'x');
	struct inserter *inserter = inserter_new();
	struct appfp_record record = { 0 };

	g_assert_false(inserter_add(inserter, OURS, &record, sizeof(record), text));
	add(inserter, 0, text + 1);
	inserter_free(inserter);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/inserter/whole", GSIZE_TO_POINTER(1 << 20), test_places_and_times);
	g_test_add_data_func("/inserter/in-pieces", GSIZE_TO_POINTER(7), test_places_and_times);
	g_test_add_func("/inserter/replacing", test_replacing);
	g_test_add_func("/inserter/details-pass-in-bulk", test_details_pass_in_bulk);
	g_test_add_func("/inserter/too-long", test_too_long);
	return g_test_run();
}
