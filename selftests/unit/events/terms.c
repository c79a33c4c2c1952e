// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/terms.h"
#include "../support/fake_sources.h"

static bool apply(const char *pmu, const char *terms, struct event *event, GError **error)
{
	return terms_apply(pmus_find(sources_pmus(fake_sources(FAKE_SKYLAKE)), pmu), terms, event,
			   error);
}

static void check(const char *pmu, const char *terms, int word, guint64 config)
{
	struct event event = { 0 };

	g_assert_true(apply(pmu, terms, &event, NULL));
	g_assert_cmphex(event.config[word], ==, config);
}

static void refused(const char *pmu, const char *terms, const char *part)
{
	g_autoptr(GError) error = NULL;

	g_assert_false(apply(pmu, terms, &(struct event){ 0 }, &error));
	g_assert_nonnull(strstr(error->message, part));
}

static void test_fields(void)
{
	check("cpu", "event=0xc4, umask = 2", 0, 0x2c4);
	check("cpu", "event=0xc0,umask=1,inv,cmask=010", 0, 0xa8001c0);
	check("cpu", "r2c4,umask=1", 0, 0x1c4);
	check("cpu", "event=1,umask=?,umask=3", 0, 0x301);
	check("cpu", "offcore_rsp=0xFFFFFFFFFFFFFFFF", 1, G_MAXUINT64);
	check("cpu", "config2=7", 2, 7);
	check("amd", "event=0x28f", 0, 0x20000008f);
	check("amd", "filter=9", 2, 0x90);
}

static void test_name_and_period(void)
{
	struct event event = { 0 };

	g_assert_true(apply("amd", "name='calls made',event=1,period=1000", &event, NULL));
	g_assert_cmpstr(event.name, ==, "calls made");
	g_assert_true(event.type == 20 && event.period == 1000 && event.config[0] == 1);
}

static void test_refusals(void)
{
	refused("cpu", "event=0x100", "event has 8 bits");
	refused("cpu", "event=c4", "not 'c4'");
	refused("cpu", "event=1,umask=?", "umask takes a number");
	refused("cpu", "mask=1", "its terms are cmask, event, inv");
	refused("cpu", "name=", "takes a name");
	refused("amd", "later=1", "config3");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/terms/fields", test_fields);
	g_test_add_func("/terms/name-and-period", test_name_and_period);
	g_test_add_func("/terms/refusals", test_refusals);
	return g_test_run();
}
