// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/roles.h"

/* Its first, or j for the just-in-time compiler. */
static char letter(const char *role)
{
	if (!role)
		return '-';
	return g_str_equal(role, "compiler") ? 'j' : *role;
}

static void expect(const char *names, const char *first_role, const char *expected)
{
	g_auto(GStrv) each = g_strsplit(names, "|", 0);
	g_autoptr(GPtrArray) threads = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) roles = g_string_new(NULL);

	for (guint i = 0; each[i]; i++) {
		struct comp_thread thread = { .name = each[i], .role = i ? NULL : first_role };

		g_ptr_array_add(threads, g_memdup2(&thread, sizeof(thread)));
	}
	roles_assign(&(struct comp_process){ .threads = threads });
	for (guint i = 0; i < threads->len; i++)
		g_string_append_c(roles, letter(((struct comp_thread *)threads->pdata[i])->role));
	g_assert_cmpstr(roles->str, ==, expected);
}

/* As /proc gives them for OpenJDK 17, with each of its collectors. */
static void test_hotspot(void)
{
	expect("java|GC Thread#0|G1 Main Marker|G1 Conc#0|G1 Refine#0|G1 Service|VM Thread", NULL,
	       "acccccV");
	expect("ZWorker#0|ZUnmapper|ZUncommitter|ZDriver|ZDirector|ZStat|RuntimeWorker#0|VM Thread",
	       NULL, "cccccccV");
	expect("Shenandoah GC T|Shenandoah Cont|StringDedupProc|VM Thread|pool-1-thread-1", NULL,
	       "cccVa");
	expect("C2 CompilerThre|C1 CompilerThre|Sweeper thread|VM Thread|VM Periodic Tas", NULL,
	       "jjjVV");
	expect("VM Thread|Reference Handl|Finalizer|Signal Dispatch|Service Thread", NULL, "VVVVV");
	expect("VM Thread|Monitor Deflati|Notification Th|Common-Cleaner", NULL, "VVVV");
}

static void test_marks_and_other_programs(void)
{
	expect("GC Thread#0|VM Thread", "own", "oV");
	expect("java|GC Thread#0|Finalizer", NULL, "---");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/roles/hotspot", test_hotspot);
	g_test_add_func("/roles/marks-and-other-programs", test_marks_and_other_programs);
	return g_test_run();
}
