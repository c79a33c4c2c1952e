// SPDX-License-Identifier: GPL-2.0-only
#include "../support/builder.h"

/* Returns the records, joined again. */
static GByteArray *frame(const GByteArray *bytes, guint chunk, GError **error)
{
	GByteArray *records = g_byte_array_new();
	struct framer *framer = framer_new();
	const struct appfp_record *record;

	for (guint at = 0; at < bytes->len && !*error; at += chunk) {
		framer_feed(framer, bytes->data + at, MIN(chunk, bytes->len - at));
		while ((record = framer_next(framer, error))) {
			g_assert_cmpuint((guintptr)record % APPFP_RECORD_ALIGN, ==, 0);
			g_byte_array_append(records, (const void *)record, record->size);
		}
	}
	if (!*error)
		framer_finish(framer, error);
	framer_free(framer);
	return records;
}

static void expect_fault(const GByteArray *bytes, int code, guint good_bytes)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GByteArray) records = frame(bytes, 7, &error);

	g_assert_error(error, TRACE_ERROR, code);
	g_assert_cmpuint(records->len, ==, good_bytes);
}

static void test_any_chunks(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_MACHINE);

	for (guint chunk = 1; chunk <= bytes->len; chunk++) {
		g_autoptr(GError) error = NULL;
		g_autoptr(GByteArray) records = frame(bytes, chunk, &error);

		g_assert_no_error(error);
		g_assert_cmpmem(records->data, records->len, bytes->data + 16, bytes->len - 16);
	}
}

static void test_longer_header(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_MACHINE);
	guint size = 16 + sizeof(struct appfp_machine);
	g_autoptr(GByteArray) records = NULL;
	g_autoptr(GError) error = NULL;

	((struct appfp_trace_header *)bytes->data)->size = size;
	records = frame(bytes, 5, &error);
	g_assert_no_error(error);
	g_assert_cmpmem(records->data, records->len, bytes->data + size, bytes->len - size);
}

static void test_refusals(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_MACHINE);

	((struct appfp_trace_header *)bytes->data)->version = APPFP_TRACE_VERSION + 1;
	expect_fault(bytes, TRACE_ERROR_NEWER, 0);
	expect_fault(g_byte_array_set_size(bytes, 15), TRACE_ERROR_EMPTY, 0);
	bytes->data[1] = 'P';
	expect_fault(g_byte_array_set_size(bytes, 2), TRACE_ERROR_NOT_A_TRACE, 0);
	expect_fault(g_byte_array_set_size(bytes, 0), TRACE_ERROR_EMPTY, 0);
}

static void test_impossible_size(void)
{
	for (guint16 size = 0; size < 24; size += 4) {
		g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_MACHINE);
		struct appfp_record record = { .size = size };
		guint good = bytes->len - 16;

		g_byte_array_append(bytes, (const void *)&record, sizeof(record));
		if (size != sizeof(record))
			expect_fault(bytes, TRACE_ERROR_DAMAGED, good);
	}
}

static void test_two_traces_joined(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_MACHINE);
	g_autoptr(GByteArray) second = build_trace(APPFP_SCOPE_MACHINE);

	g_byte_array_append(bytes, second->data, second->len);
	expect_fault(bytes, TRACE_ERROR_DAMAGED, second->len - 16);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/framer/any-chunks", test_any_chunks);
	g_test_add_func("/framer/longer-header", test_longer_header);
	g_test_add_func("/framer/refusals", test_refusals);
	g_test_add_func("/framer/impossible-size", test_impossible_size);
	g_test_add_func("/framer/two-traces-joined", test_two_traces_joined);
	return g_test_run();
}
