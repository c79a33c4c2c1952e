// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/perflist.h"
#include "../support/fake_sources.h"
#include "record/events/parse.h"

static const char list[] =
	"[{\"Unit\": \"default_core\", \"EventName\": \"new.miss\", \"BriefDescription\": \"Misses\",\n"
	"  \"Encoding\": \"default_core/event=0x2a,period=0x186a3,umask=0x1,offcore_rsp=0x10001/\"},\n"
	" {\"EventName\": \"old.miss\", \"Deprecated\": \"1\", \"Encoding\": \"cpu/event=0x2b/\"},\n"
	" {\"EventName\": \"unc_m.reads\", \"Encoding\": \"uncore_imc_0/event=0x4/\"},\n"
	" {\"EventName\": \"future.miss\", \"Encoding\": \"cpu/event=0x2c,eq=1/\"},\n"
	" {\"EventName\": \"cs\", \"EventType\": \"Software event\"},\n"
	" {\"MetricName\": \"tma_bound\", \"MetricExpr\": \"a / b\"}]";

static struct sources *with_list(void)
{
	struct sources *sources = fake_sources(FAKE_SKYLAKE);

	if (!sources->perf_list)
		sources->perf_list = perflist_read(fake_file("list.json", list), NULL);
	return sources;
}

static void refused(const char *name, const char *part)
{
	g_autoptr(GError) error = NULL;

	g_assert_false(event_parse(with_list(), name, &(struct event){ 0 }, &error));
	g_assert_nonnull(strstr(error->message, part));
}

static void test_only_current_core_events_are_listed(void)
{
	g_autoptr(GArray) listing = sources_match(with_list(), "???.miss");
	g_autoptr(GArray) others = sources_match(with_list(), "[uf][nu][ct]*");

	g_assert_cmpuint(others->len, ==, 0);
	g_assert_cmpstr(listing_at(listing, 0)->description, ==, "Misses");
	for (guint i = 1; i < listing->len; i++)
		g_assert_cmpint(listing_at(listing, i)->source, ==, LISTED_LIBPFM);
}

static void test_names(void)
{
	struct event event;

	g_assert_true(event_parse(with_list(), "NEW.MISS:u", &event, NULL));
	g_assert_true(event.type == 4 && event.config[0] == 0x12a && event.config[1] == 0x10001);
	g_assert_cmpuint(event.period, ==, 0);
	g_assert_true(event_parse(with_list(), "cpu/old.miss,cmask=1/", &event, NULL));
	g_assert_cmphex(event.config[0], ==, 0x100002b);
	refused("unc_m.reads", "no core");
	refused("future.miss", "'eq'");
	refused("tma_bound", "metric");
}

static void test_other_files_are_refused(void)
{
	static const char *const texts[] = { "", "List of pre-defined events:\n", "{}", "[1, {}]" };

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		g_autoptr(GError) error = NULL;

		g_assert_null(perflist_read(fake_file("other", texts[i]), &error));
		g_assert_nonnull(strstr(error->message, "perf list -j"));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/perflist/only-current-core-events-are-listed",
			test_only_current_core_events_are_listed);
	g_test_add_func("/perflist/names", test_names);
	g_test_add_func("/perflist/other-files-are-refused", test_other_files_are_refused);
	return g_test_run();
}
