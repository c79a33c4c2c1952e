// SPDX-License-Identifier: GPL-2.0-only
#include "../support/facts.h"

#define CLIENT(time, id) SOCKET(time, id, APPFP_SOCKET_CONNECT, "::1 9", "::1 80")
#define SERVER(time, id, ...) \
	SOCKET(time, id, APPFP_SOCKET_SEEN, "::1 80", "::1 9", .accepted = TRUE, __VA_ARGS__)
#define UDP(time, ...) SOCKET(time, __VA_ARGS__, .type = SOCK_DGRAM)
#define TCP "tcp [::1]:9 -> [::1]:80"

static guint64 whole(const GByteArray *bytes, guint64 id)
{
	struct computation *computation = facts_gather(bytes, (struct selection){ 0 }, TRUE);

	id = computation_whole(computation_object(computation, id))->id;
	facts_free(computation);
	return id;
}

static void test_tcp_and_its_listener(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	SOCKET(1, 10, APPFP_SOCKET_LISTEN, ":: 80");
	SOCKET(2, 11, APPFP_SOCKET_LISTEN, ":: 80");
	SERVER(3, 13);
	CLIENT(4, 12);
	SOCKET(5, 14, APPFP_SOCKET_LISTEN, ":: 80");
	facts_expect_objects(bytes, "10 tcp *:80 (listening); 11 tcp *:80 (listening) ~12; "
				    "12 " TCP " ~11; 14 tcp *:80 (listening)");
}

static void test_another_namespace_or_address(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	CLIENT(1, 10);
	SERVER(1, 11, .netns = 2);
	SOCKET(1, 12, APPFP_SOCKET_SEEN, "::1 80", "::2 9", .accepted = TRUE, .far = TRUE);
	facts_expect_objects(bytes, "10 " TCP " !local; 11 " TCP " !local; "
				    "12 tcp [::2]:9 -> [::1]:80 !far");
}

static void test_reused_addresses_with_late_accepts(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	CLIENT(1, 10);
	SERVER(100, 11);
	CLIENT(101, 12);
	SERVER(200, 13);
	g_assert_cmpuint(whole(bytes, 11), ==, 10);
	g_assert_cmpuint(whole(bytes, 13), ==, 12);
}

static void test_reused_addresses_with_a_missing_end(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	CLIENT(1, 10);
	SERVER(99, 12);
	CLIENT(100, 11);
	facts_expect_objects(bytes, "10 " TCP " !local; 11 " TCP);
}

static void test_unix_streams(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	SOCKET(1, 10, APPFP_SOCKET_LISTEN, "/s", .unix_peer = -1);
	SOCKET(2, 11, APPFP_SOCKET_CONNECT, NULL, "/s", .unix_peer = 14);
	SOCKET(3, 12, APPFP_SOCKET_CONNECT, NULL, "/s", .unix_peer = 13);
	SOCKET(4, 13, APPFP_SOCKET_SEEN, "/s", .unix_peer = 12, .accepted = TRUE);
	SOCKET(5, 14, APPFP_SOCKET_SEEN, "/s", .unix_peer = 11, .accepted = TRUE);
	SOCKET(6, 15, APPFP_SOCKET_CONNECT, NULL, "/init", .unix_peer = 99);
	SOCKET(7, 16, APPFP_SOCKET_SEEN, NULL, "/s", .unix_peer = 14, .cookie = 11);
	facts_expect_objects(bytes, "10 unix /s (listening) ~11 ~12; 11 unix /s ~10; "
				    "12 unix /s ~10; 15 unix /init !local");
	g_assert_cmpuint(whole(bytes, 14), ==, 11);
	g_assert_cmpuint(whole(bytes, 16), ==, 11);
}

static void test_unix_datagrams(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	UDP(1, 10, APPFP_SOCKET_CONNECT, NULL, "/log", .unix_peer = 11);
	UDP(2, 11, APPFP_SOCKET_SEEN, "/log", .unix_peer = -1);
	UDP(3, 12, APPFP_SOCKET_SEEN, .unix_peer = 13);
	UDP(3, 13, APPFP_SOCKET_SEEN, .unix_peer = 12);
	facts_expect_objects(bytes, "10 unix /log ~11; 11 unix /log ~10; 12 unix pair s");
}

static void test_udp(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	UDP(1, 10, APPFP_SOCKET_BIND, ":: 53");
	UDP(2, 11, APPFP_SOCKET_CONNECT, "::1 9", "::1 53");
	UDP(3, 10, APPFP_SOCKET_RECEIVE_FROM, "::1 53", "::1 9");
	UDP(4, 12, APPFP_SOCKET_SEND_TO, "::1 9", "::1 53");
	UDP(5, 13, APPFP_SOCKET_SEND_TO, "::1 8", "::1 53");
	UDP(6, 14, APPFP_SOCKET_SEND_TO, "::1 7", "::2 53", .far = TRUE);
	UDP(7, 15, APPFP_SOCKET_CONNECT, "::1 1", "::1 2");
	UDP(8, 16, APPFP_SOCKET_CONNECT, "::1 2", "::1 1");
	facts_expect_objects(bytes, "10 udp *:53 ~11 ~12 ~13; 11 udp [::1]:9 -> [::1]:53 ~10; "
				    "12 udp [::1]:9 ~10; 13 udp [::1]:8 ~10; 14 udp [::1]:7 !far; "
				    "15 udp [::1]:1 -> [::1]:2");
}

static void pair(GByteArray *bytes, guint64 id, guint64 cookie, guint64 netns, const char *local,
		 const char *remote)
{
	FACT(bytes, PAIRING, 1, NULL, pairing, .id = id, .cookie = cookie, .netns = netns,
	     .local = facts_address(local), .remote = facts_address(remote));
}

/* The client's own namespace has a listener on the published port, which NAT passes by. */
static void test_tcp_through_nat(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	SOCKET(1, 10, APPFP_SOCKET_LISTEN, ":: 8080");
	SOCKET(1, 11, APPFP_SOCKET_LISTEN, ":: 80", .netns = 2);
	pair(bytes, 6, 13, 0, "::1 9", "::1 8080");
	pair(bytes, 7, 12, 2, "::3 80", "::2 5");
	SOCKET(2, 12, APPFP_SOCKET_SEEN, "::3 80", "::2 5", .netns = 2, .accepted = TRUE,
	       .far = TRUE);
	SOCKET(3, 13, APPFP_SOCKET_CONNECT, "::1 9", "::1 8080");
	SOCKET(4, 14, APPFP_SOCKET_SEEN, "::3 80", "::2 5", .netns = 3, .accepted = TRUE,
	       .far = TRUE);
	facts_expect_objects(bytes, "10 tcp *:8080 (listening); 11 tcp *:80 (listening) ~13; "
				    "13 tcp [::1]:9 -> [::1]:8080 -> [::3]:80 ~11; "
				    "14 tcp [::2]:5 -> [::3]:80 !far");
}

static void test_paired_end_that_did_not_join(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	pair(bytes, 2, 10, 0, "::1 9", "::2 80");
	pair(bytes, 3, 99, 0, NULL, NULL);
	pair(bytes, 4, 11, 0, "::1 8", "::2 80");
	SOCKET(2, 10, APPFP_SOCKET_CONNECT, "::1 9", "::2 80", .far = TRUE);
	SOCKET(2, 11, APPFP_SOCKET_CONNECT, "::1 8", "::2 80", .far = TRUE);
	facts_expect_objects(bytes, "10 tcp [::1]:9 -> [::2]:80 !local; "
				    "11 tcp [::1]:8 -> [::2]:80 !far");
}

static void test_udp_with_peers_here_and_elsewhere(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	pair(bytes, 2, 10, 0, "::1 9", "::9 53");
	pair(bytes, 3, 11, 2, "::2 53", "::1 9");
	UDP(2, 10, APPFP_SOCKET_SEND_TO, "::1 9", "::9 53", .far = TRUE);
	UDP(3, 11, APPFP_SOCKET_RECEIVE_FROM, "::2 53", "::1 9", .netns = 2, .far = TRUE);
	facts_expect_objects(bytes, "10 udp [::1]:9 ~11; 11 udp [::2]:53 ~10");
	UDP(4, 11, APPFP_SOCKET_SEND_TO, "::2 53", "::8 53", .netns = 2, .far = TRUE);
	facts_expect_objects(bytes, "10 udp [::1]:9 ~11; 11 udp [::2]:53 ~10 !far");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/peers/tcp-and-its-listener", test_tcp_and_its_listener);
	g_test_add_func("/peers/another-namespace-or-address", test_another_namespace_or_address);
	g_test_add_func("/peers/reused-addresses-with-late-accepts",
			test_reused_addresses_with_late_accepts);
	g_test_add_func("/peers/reused-addresses-with-a-missing-end",
			test_reused_addresses_with_a_missing_end);
	g_test_add_func("/peers/unix-streams", test_unix_streams);
	g_test_add_func("/peers/unix-datagrams", test_unix_datagrams);
	g_test_add_func("/peers/udp", test_udp);
	g_test_add_func("/peers/tcp-through-nat", test_tcp_through_nat);
	g_test_add_func("/peers/paired-end-that-did-not-join", test_paired_end_that_did_not_join);
	g_test_add_func("/peers/udp-with-peers-here-and-elsewhere",
			test_udp_with_peers_here_and_elsewhere);
	return g_test_run();
}
