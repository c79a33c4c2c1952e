// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/phrases.h"
#include "../support/facts.h"

#include <errno.h>

static GByteArray *bytes;

#define EXPECT(expected, type, text, ...)                \
	do {                                             \
		FACT(bytes, type, 0, text, __VA_ARGS__); \
		expect(expected);                        \
	} while (0)

static void expect(const char *expected)
{
	struct action action = { .record = (void *)bytes->data, .object_name = "/f" };
	struct trace trace = { 0 };

	phrases_word(&action, &trace);
	g_assert_cmpstr(action.text->str, ==, expected);
	phrases_clear(&action);
	g_byte_array_set_size(bytes, 0);
}

static void test_facts(void)
{
	bytes = g_byte_array_new();
	EXPECT("was killed by SIGKILL", EXIT, NULL, exit, .status = 9);
	EXPECT("exited with status 3", EXIT, NULL, exit, .status = 3 << 8);
	EXPECT("created /f to append (fd 4)", DESCRIPTOR, NULL, descriptor, .fd = 4, .other = -1,
	       .op = APPFP_FD_OPEN, .flags = APPFP_OPEN_CREATED | APPFP_OPEN_APPEND);
	EXPECT("closed fds 3 to 4294967295", DESCRIPTOR, NULL, descriptor, .fd = 3, .other = -1,
	       .op = APPFP_FD_CLOSE_RANGE);
	EXPECT("got /f (fd 0)", DESCRIPTOR, NULL, descriptor, .other = -1, .op = 99);
	EXPECT("read 0 bytes in 1 call and wrote 1 byte in 2 calls through /f", TRAFFIC, NULL,
	       traffic, .written_bytes = 1, .reads = 1, .writes = 2);
	EXPECT("failed to take an exclusive lock on /f (OFD): Permission denied", LOCK, NULL, lock,
	       .kind = APPFP_LOCK_OFD, .mode = APPFP_LOCK_EXCLUSIVE, .error = EACCES);
	EXPECT("sent signal 40 to pid 1 (not recorded)", SIGNAL, NULL, signal, .target_pid = 1,
	       .signal = 40);
	g_byte_array_unref(bytes);
}

static void test_users_bytes_stay_text(void)
{
	bytes = g_byte_array_new();
	EXPECT("read 9 bytes from fd 0: \"\\x1b[\\\"\\\\\\n\\xff\u00e9\\x00\"", DATA,
	       "\033[\"\\\n\377\u00e9", data, .size = 9, .length = 9);
	EXPECT("wrote 9 bytes to fd 1: \"a\"...", DATA, "abc", data, .size = 9, .fd = 1,
	       .flags = APPFP_DATA_WRITTEN, .length = 1);
	EXPECT("began the phase \"a\\x0db\"", MARK, "a\rb", mark_info, .kind = APPFP_MARK_PHASE);
	g_byte_array_unref(bytes);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/phrases/facts", test_facts);
	g_test_add_func("/phrases/users-bytes-stay-text", test_users_bytes_stay_text);
	return g_test_run();
}
