// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/address.h"

#include <arpa/inet.h>

static void expect(const char *ip, guint16 port, const char *expected)
{
	struct appfp_socket record = { .family = AF_INET6, .remote.port = port };
	g_autofree char *text = NULL;

	g_assert_cmpint(inet_pton(AF_INET6, ip, record.remote.ip), ==, 1);
	text = address_remote(&record);
	g_assert_cmpstr(text, ==, expected);
}

static void test_internet(void)
{
	expect("::ffff:192.0.2.1", 80, "192.0.2.1:80");
	expect("2001:db8::1", 65535, "[2001:db8::1]:65535");
	expect("::", 53, "*:53");
	expect("::", 0, NULL);
}

static void test_other_families(void)
{
	struct appfp_socket record = { .family = AF_NETLINK, .local.port = 1 };

	g_assert_cmpstr(address_protocol(&record), ==, "netlink");
	g_assert_null(address_local(&record));
	record.family = G_MAXUINT16;
	g_assert_cmpstr(address_protocol(&record), ==, "socket");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/address/internet", test_internet);
	g_test_add_func("/address/other-families", test_other_families);
	return g_test_run();
}
