// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/parse.h"
#include "../support/fake_sources.h"

#define ONLY_USER (APPFP_EVENT_NO_KERNEL | APPFP_EVENT_NO_HV)

static void check(const char *text, guint32 type, guint64 config, guint32 flags, guint8 precise)
{
	g_autoptr(GError) error = NULL;
	struct event event;

	event_parse(fake_sources(FAKE_SKYLAKE), text, &event, &error);
	g_assert_no_error(error);
	g_assert_cmpstr(event.name, ==, text);
	g_assert_cmpuint(event.type, ==, type);
	g_assert_cmphex(event.config[0], ==, config);
	g_assert_cmphex(event.flags, ==, flags);
	g_assert_cmpuint(event.precise, ==, precise);
}

static void refused(const char *text, int code, const char *part)
{
	g_autoptr(GError) error = NULL;
	struct event event;

	g_assert_false(event_parse(fake_sources(FAKE_SKYLAKE), text, &event, &error));
	g_assert_error(error, EVENT_ERROR, code);
	g_assert_nonnull(strstr(error->message, part));
}

static void test_each_kind(void)
{
	check("ref-cycles", 0, 9, 0, 0);
	check("r02c4", 4, 0x2c4, 0, 0);
	check("r0xFFFFFFFFFFFFFFFF", 4, G_MAXUINT64, 0, 0);
	check("kmem:mm_page_alloc", 2, 500, 0, 0);
	check("syscalls", APPFP_TYPE_OWN, APPFP_OWN_SYSCALLS, 0, 0);
	check("syscalls:sys_enter_read", 2, 700, 0, 0);
	check("syscalls:read", 2, 700, 0, 0);
}

static void test_modifiers(void)
{
	check("r02c4:upp", 4, 0x2c4, ONLY_USER, 2);
	check("cycles:p", 0, 0, 0, 1);
	check("cycles:ku", 0, 0, APPFP_EVENT_NO_HV, 0);
	check("cycles:ukh", 0, 0, 0, 0);
	check("sched:sched_waking:k", 2, 300, APPFP_EVENT_NO_USER | APPFP_EVENT_NO_HV, 0);
}

static void test_names_of_the_cpu(void)
{
	check("cpu/event=0xc4,umask=2/upp", 4, 0x2c4, ONLY_USER, 2);
	check("cpu/umask=2,mem-loads/", 4, 0x2cd, 0, 0);
	check("cpu/open-ended,umask=1/", 4, 0x111, 0, 0);
	check("cpu/cycles/u", 0, 0, ONLY_USER, 0);
	check("mem-loads:p", 4, 0x1cd, 0, 1);
	check("msr/aperf/", 9, 1, 0, 0);
	check("BR_INST_RETIRED:NEAR_CALL:u:c=1", 4, 0x10002c4, APPFP_EVENT_NO_KERNEL, 0);
	check("br_inst_retired.near_call:upp", 4, 0x2c4, ONLY_USER, 2);
	check("inst_retired.any", 0, 1, 0, 0);
}

static void test_generic_event_on_one_type_of_core(void)
{
	struct event event;

	g_assert_true(
		event_parse(fake_sources(FAKE_HYBRID), "cpu_atom/instructions/", &event, NULL));
	g_assert_true(event.type == 0 && event.config[0] == 0xa00000001);
}

static void test_unknown_names_get_the_nearest(void)
{
	refused("cycels:u", EVENT_ERROR_UNKNOWN, "'cycels'; the nearest names are cycles, ");
	refused("kmem:mm_page_aloc", EVENT_ERROR_UNKNOWN, "are kmem:mm_page_alloc, ");
	refused("br_inst_retired.near_cal", EVENT_ERROR_UNKNOWN, "are BR_INST_RETIRED:NEAR_CALL, ");
	refused("mem-lods", EVENT_ERROR_UNKNOWN, "are mem-loads, ");
	refused("r", EVENT_ERROR_UNKNOWN, "'r'");
	refused("r10000000000000000", EVENT_ERROR_UNKNOWN, "unknown");
}

static void test_malformed(void)
{
	g_autofree char *long_name = g_strnfill(APPFP_MAX_EVENT_NAME + 1, 'a');

	refused("cycles:x", EVENT_ERROR_INVALID, "u, k, h and p");
	refused("cycles:", EVENT_ERROR_INVALID, "u, k, h and p");
	refused("cycles:u:k", EVENT_ERROR_INVALID, "u, k, h and p");
	refused("cycles:pppp", EVENT_ERROR_INVALID, ":ppp");
	refused("syscalls:u", EVENT_ERROR_INVALID, "no modifiers");
	refused("cpu/event=1", EVENT_ERROR_INVALID, "PMU/TERM=VALUE");
	refused("cpu/event=1/x", EVENT_ERROR_INVALID, "u, k, h and p");
	refused("cpu_core/event=1/", EVENT_ERROR_INVALID, "its cores have cpu");
	refused("", EVENT_ERROR_INVALID, "empty");
	refused(long_name, EVENT_ERROR_INVALID, "too long");
}

static void test_split(void)
{
	const char *const expected[] = { "a", "cpu/event=1,umask=2/u", "b:k", NULL };
	g_auto(GStrv) items = event_split(" a,,cpu/event=1,umask=2/u, b:k\r\n,");

	g_assert_cmpstrv(items, expected);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/parse/each-kind", test_each_kind);
	g_test_add_func("/parse/modifiers", test_modifiers);
	g_test_add_func("/parse/unknown-names-get-the-nearest", test_unknown_names_get_the_nearest);
	g_test_add_func("/parse/names-of-the-cpu", test_names_of_the_cpu);
	g_test_add_func("/parse/generic-event-on-one-type-of-core",
			test_generic_event_on_one_type_of_core);
	g_test_add_func("/parse/malformed", test_malformed);
	g_test_add_func("/parse/split", test_split);
	return g_test_run();
}
