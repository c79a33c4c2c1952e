// SPDX-License-Identifier: GPL-2.0-only
#include "../support/facts.h"

static void test_facts_before_their_definitions(void)
{
	struct appfp_task second = { .thread = 3, .process = 2, .image = 2, .parent = 2 };
	g_autoptr(GByteArray) bytes = facts_trace(0);
	struct computation *computation;
	const struct comp_edge *edge;

	facts_descriptor(bytes, 1, 3, 10, APPFP_FD_OPEN);
	facts_traffic(bytes, 2, 2, 10, 5, 0);
	build_program(bytes, 3, 2, 1, "cat");
	build_task(bytes, APPFP_RECORD_THREAD, 4, second);
	facts_object(bytes, 5, 10, APPFP_OBJECT_FIFO, "/f");
	facts_traffic(bytes, 6, 2, 10, 6, 7);
	computation = facts_gather(bytes, (struct selection){ 0 }, TRUE);
	g_assert_cmpuint(computation->processes->len, ==, 2);
	g_assert_cmpuint(computation->edges->len, ==, 1);
	edge = computation->edges->pdata[0];
	g_assert_cmpstr(edge->process->name, ==, "cat");
	g_assert_cmpuint(edge->object->kind, ==, APPFP_OBJECT_FIFO);
	g_assert_cmpuint(edge->traffic.read_bytes, ==, 11);
	g_assert_cmpuint(edge->traffic.written_bytes, ==, 7);
	g_assert_cmpuint(edge->uses, ==, COMP_BIT(COMP_OPENED));
	facts_free(computation);
}

static void test_every_name_once(void)
{
	static const char *const names[] = { "/a", "/b", "/a", "/b", "/c" };
	g_autoptr(GByteArray) bytes = facts_trace(0);
	struct computation *computation;
	const struct comp_object *object;

	for (guint i = 0; i < G_N_ELEMENTS(names); i++)
		facts_object(bytes, i, 10, APPFP_OBJECT_FILE, names[i]);
	computation = facts_gather(bytes, (struct selection){ 0 }, TRUE);
	object = computation->objects->pdata[0];
	g_assert_cmpstr(object->name, ==, "/a");
	g_assert_cmpuint(object->names->len, ==, 3);
	g_assert_cmpstr(object->names->pdata[2], ==, "/c");
	facts_free(computation);
}

static void test_idle_outsider(void)
{
	struct appfp_task holder = { .thread = 2, .image = 2, .joined = APPFP_JOINED_LOCK };
	g_autoptr(GByteArray) bytes = facts_trace(0);
	struct computation *computation;
	const struct comp_process *process;

	build_name(bytes, APPFP_RECORD_IMAGE, 1, 2, "a-name-cut-shor");
	build_task(bytes, APPFP_RECORD_THREAD, 1, holder);
	FACT(bytes, JOIN, 1, NULL, join, .process = 2, .object = 10, .reason = APPFP_JOINED_LOCK);
	build_name(bytes, APPFP_RECORD_IMAGE, 2, 2, "a-name-cut-short");
	computation = facts_gather(bytes, (struct selection){ 0 }, TRUE);
	process = computation->processes->pdata[1];
	g_assert_cmpstr(process->name, ==, "a-name-cut-short");
	g_assert_cmpuint(process->joined, ==, APPFP_JOINED_LOCK);
	g_assert_cmpuint(process->edges->len, ==, 1);
	facts_free(computation);
}

static void test_role_ends_with_its_program(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);
	struct computation *computation;

	FACT(bytes, MARK, 1, "boss", mark_info, .thread = 1, .kind = APPFP_MARK_ROLE);
	FACT(bytes, MARK, 1, "a note", mark_info, .thread = 1);
	FACT(bytes, MARK, 2, "launcher", mark_info, .thread = 2, .kind = APPFP_MARK_ROLE);
	build_program(bytes, 3, 2, 1, "cat");
	computation = facts_gather(bytes, (struct selection){ 0 }, TRUE);
	g_assert_cmpstr(computation_thread(computation, 1)->role, ==, "boss");
	g_assert_null(computation_thread(computation, 2)->role);
	facts_free(computation);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/gather/facts-before-their-definitions",
			test_facts_before_their_definitions);
	g_test_add_func("/gather/every-name-once", test_every_name_once);
	g_test_add_func("/gather/idle-outsider", test_idle_outsider);
	g_test_add_func("/gather/role-ends-with-its-program", test_role_ends_with_its_program);
	return g_test_run();
}
