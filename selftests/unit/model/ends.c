// SPDX-License-Identifier: GPL-2.0-only
#include "../support/facts.h"

static void test_names(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	SOCKET(1, 10, APPFP_SOCKET_SEEN);
	SOCKET(1, 11, APPFP_SOCKET_LISTEN, ":: 7");
	SOCKET(1, 12, APPFP_SOCKET_SEEN, "::1 80", "::2 9", .accepted = TRUE, .far = TRUE);
	SOCKET(1, 13, APPFP_SOCKET_SEEN, "::1 81", "::2 9", .far = TRUE);
	SOCKET(1, 14, APPFP_SOCKET_BIND, "@a\033b", .unix_peer = -1, .type = SOCK_DGRAM);
	facts_expect_objects(bytes, "10 tcp s; 11 tcp *:7 (listening); "
				    "12 tcp [::2]:9 -> [::1]:80 !far; "
				    "13 tcp [::1]:81 <-> [::2]:9 !far; 14 unix @a\\x1bb");
}

static void test_a_stream_keeps_its_last_peer(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	SOCKET(1, 10, APPFP_SOCKET_CONNECT, "::1 9", "::2 80", .far = TRUE);
	SOCKET(2, 10, APPFP_SOCKET_CONNECT, "::1 9", "::1 81");
	SOCKET(3, 10, APPFP_SOCKET_SEEN, "::1 9", "::1 81");
	facts_expect_objects(bytes, "10 tcp [::1]:9 -> [::1]:81 !local");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/ends/names", test_names);
	g_test_add_func("/ends/a-stream-keeps-its-last-peer", test_a_stream_keeps_its_last_peer);
	return g_test_run();
}
