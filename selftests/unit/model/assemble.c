// SPDX-License-Identifier: GPL-2.0-only
#include "../support/facts.h"

/* Each process as name<parent's name, with :object=bytes for each edge; and the objects' number. */
static void expect(const GByteArray *bytes, struct selection selection, const char *expected)
{
	struct computation *computation = facts_gather(bytes, selection, TRUE);
	g_autoptr(GString) text = g_string_new(NULL);

	for (guint i = 0; i < computation->processes->len; i++) {
		const struct comp_process *process = computation->processes->pdata[i];

		g_string_append_printf(text, "%s<%s", process->name,
				       process->parent ? process->parent->name : "");
		for (guint j = 0; j < process->edges->len; j++) {
			const struct comp_edge *edge = process->edges->pdata[j];

			g_string_append_printf(text, ":%u=%u", (guint)edge->object->id,
					       (guint)edge->traffic.read_bytes);
		}
		g_string_append_c(text, ' ');
	}
	g_string_append_printf(text, "%u", computation->objects->len);
	g_assert_cmpstr(text->str, ==, expected);
	facts_free(computation);
}

static void test_what_makes_an_edge(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	facts_descriptor(bytes, 1, 1, 10, APPFP_FD_INHERIT);
	facts_descriptor(bytes, 1, 1, 11, APPFP_FD_CLOSE);
	facts_descriptor(bytes, 1, 1, 12, APPFP_FD_DUP);
	facts_descriptor(bytes, 1, 1, 13, APPFP_FD_RECEIVE);
	FACT(bytes, LOCK, 1, NULL, lock, .thread = 1, .object = 14);
	FACT(bytes, MEMORY, 1, NULL, memory, .thread = 1, .object = 15, .op = APPFP_MEMORY_ATTACH);
	FACT(bytes, MEMORY, 1, NULL, memory, .thread = 1, .op = APPFP_MEMORY_GET);
	expect(bytes, (struct selection){ 0 }, "sh<:10=0:13=0:14=0:15=0 4");
}

static void test_selections(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	facts_traffic(bytes, 1 * MS, 1, 10, 1, 0);
	build_program(bytes, 2 * MS, 2, 1, "cat");
	facts_traffic(bytes, 3 * MS, 2, 11, 2, 0);
	build_exit(bytes, 4 * MS, 2, 0);
	facts_traffic(bytes, 9 * MS, 1, 10, 4, 0);
	expect(bytes, (struct selection){ 0 }, "sh<:10=5 cat<sh:11=2 2");
	expect(bytes, (struct selection){ .program = "sh" }, "sh<:10=5 1");
	expect(bytes, (struct selection){ .pid = BUILD_PID + 2 }, "cat<sh:11=2 1");
	expect(bytes, (struct selection){ .from_ns = 5 * MS }, "sh<:10=4 1");
	expect(bytes, (struct selection){ .to_ns = 2 * MS }, "sh<:10=1 1");
}

static void test_lost_process_keeps_its_traffic(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	build_loss(bytes, 1, APPFP_LOSS_RECORDS, 3);
	facts_traffic(bytes, 2, 7, 10, 9, 0);
	expect(bytes, (struct selection){ 0 }, "sh< [unknown]<:10=9 1");
}

static void test_cycle_of_parents_is_broken(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	build_program(bytes, 1, 2, 3, "a");
	build_program(bytes, 1, 3, 2, "b");
	build_program(bytes, 1, 4, 4, "c");
	expect(bytes, (struct selection){ 0 }, "sh< a<b b< c< 0");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/assemble/what-makes-an-edge", test_what_makes_an_edge);
	g_test_add_func("/assemble/selections", test_selections);
	g_test_add_func("/assemble/lost-process-keeps-its-traffic",
			test_lost_process_keeps_its_traffic);
	g_test_add_func("/assemble/cycle-of-parents-is-broken", test_cycle_of_parents_is_broken);
	return g_test_run();
}
