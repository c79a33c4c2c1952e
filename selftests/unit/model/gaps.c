// SPDX-License-Identifier: GPL-2.0-only
#include "../support/facts.h"

static void expect(const GByteArray *bytes, gboolean ended, const char *words)
{
	struct computation *computation = facts_gather(bytes, (struct selection){ 0 }, ended);

	g_assert_cmpuint(computation->gaps->len, ==, !!words);
	if (words)
		g_assert_nonnull(strstr(computation->gaps->pdata[0], words));
	facts_free(computation);
}

static void expect_loss(guint32 kind, const char *words)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	build_loss(bytes, MS, kind, 2);
	expect(bytes, TRUE, words);
}

static void test_losses(void)
{
	expect_loss(APPFP_LOSS_RECORDS, "lost 2 records");
	expect_loss(APPFP_LOSS_THREADS, "lost 2 threads");
	expect_loss(APPFP_LOSS_FACTS, "lost 2 facts");
	expect_loss(APPFP_LOSS_SAMPLES, NULL);
	expect_loss(APPFP_LOSS_MARKS, NULL);
}

static void test_cut_damaged_or_not_discovered(void)
{
	g_autoptr(GByteArray) plain = build_trace(APPFP_SCOPE_COMMAND);
	g_autoptr(GByteArray) bytes = facts_trace(0);

	expect(plain, TRUE, "--discover");
	expect(bytes, TRUE, NULL);
	expect(bytes, FALSE, "stops before");
	facts_traffic(bytes, MS, 1, 0, 1, 1);
	expect(bytes, TRUE, "damaged");
}

static void test_blindness_that_matters(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(APPFP_BLIND_TCP | APPFP_BLIND_FIFOS);

	facts_socket(bytes, MS, (struct built_socket){ 10, .type = SOCK_DGRAM });
	expect(bytes, TRUE, NULL);
	facts_socket(bytes, MS, (struct built_socket){ .id = 11 });
	expect(bytes, TRUE, "TCP");
}

static void test_peers_that_may_be_in_containers(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	SOCKET(MS, 10, APPFP_SOCKET_CONNECT, "::1 9", "::2 80", .far = TRUE);
	expect(bytes, TRUE, "other network namespaces");
	FACT(bytes, DISCOVERY, MS, NULL, discovery_info, .watch = APPFP_WATCH_OBJECTS,
	     .follows = APPFP_FOLLOWS_CONTAINERS);
	expect(bytes, TRUE, NULL);
}

/* On x86-64, 426 is io_uring_enter and 209 is io_submit. */
static void test_transfers_that_are_not_seen(void)
{
	static const guint calls[] = { 426, 209, 0 };
	static const guint marks[] = { COMP_BIT(COMP_UNSEEN_IO_URING), COMP_BIT(COMP_UNSEEN_AIO),
				       0 };
	g_autoptr(GByteArray) bytes = facts_trace(0);
	struct computation *computation;

	for (guint i = 0; i < G_N_ELEMENTS(calls); i++) {
		build_program(bytes, 0, 2 + i, 1, "a");
		build_slice(bytes, (struct built_slice){ 2 + i, 2 + i, .end = MS, .nr_calls = 1,
							 .entries = { APPFP_ENTRY(calls[i], 1) } });
	}
	computation = facts_gather(bytes, (struct selection){ 0 }, TRUE);
	for (guint i = 0; i < G_N_ELEMENTS(calls); i++)
		g_assert_cmpuint(computation_process(computation, 2 + i)->unseen, ==, marks[i]);
	facts_free(computation);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/gaps/losses", test_losses);
	g_test_add_func("/gaps/cut-damaged-or-not-discovered", test_cut_damaged_or_not_discovered);
	g_test_add_func("/gaps/blindness-that-matters", test_blindness_that_matters);
	g_test_add_func("/gaps/transfers-that-are-not-seen", test_transfers_that_are_not_seen);
	g_test_add_func("/gaps/peers-that-may-be-in-containers",
			test_peers_that_may_be_in_containers);
	return g_test_run();
}
