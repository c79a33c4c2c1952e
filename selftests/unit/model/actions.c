// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/actions.h"
#include "model/computation/gather.h"
#include "../support/facts.h"

#define EXECVE 59

static void tell(const struct action *action, void *text)
{
	g_string_append_printf(text, "%s %s; ", action->actor.program ?: "-", action->text->str);
}

/* `early` is what has been told before the trace is known to end, or NULL. */
static void expect(const GByteArray *bytes, struct selection selection, const char *early,
		   const char *expected)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct trace *trace = trace_new();
	struct computation *computation = computation_new(trace);
	struct gather *gather = gather_new(computation, &selection);
	struct actions *actions = actions_new(computation, &selection, tell, text);
	struct decoder *decoder = decoder_new(trace, &gather_ops, gather);

	selection.to_ns = G_MAXUINT64;
	decoder_listen(decoder, &actions_ops, actions);
	g_assert_true(decoder_feed(decoder, bytes->data, bytes->len, NULL));
	if (early)
		g_assert_cmpstr(text->str, ==, early);
	g_assert_true(decoder_finish(decoder, NULL));
	actions_finish(actions);
	gather_finish(gather);
	g_assert_cmpstr(text->str, ==, expected);
	facts_free(computation);
}

static void test_wait_for_a_late_name(void)
{
	const char *all = "sh opened /a to read (fd 3); sh forked pid 102; cat executed cat; "
			  "cat opened /b to read (fd 3); ";
	g_autoptr(GByteArray) bytes = facts_trace(0);

	facts_descriptor(bytes, 1, 1, 10, APPFP_FD_OPEN);
	build_program(bytes, 2, 2, 1, "cat");
	facts_object(bytes, 3, 10, APPFP_OBJECT_FILE, "/a");
	facts_object(bytes, 4, 10, APPFP_OBJECT_FILE, "/b");
	facts_descriptor(bytes, 4, 2, 10, APPFP_FD_OPEN);
	build_round(bytes, 5);
	expect(bytes, (struct selection){ .from_ns = 1 }, all, all);
}

static void test_go_on_without_a_lost_name(void)
{
	const char *all = "- lost 4 records; [unknown] closed [unknown] (fd 3); ";
	g_autoptr(GByteArray) bytes = facts_trace(0);

	build_loss(bytes, 1, APPFP_LOSS_RECORDS, 4);
	facts_descriptor(bytes, 2, 9, 10, APPFP_FD_CLOSE);
	build_round(bytes, 2000 * MS);
	expect(bytes, (struct selection){ .from_ns = 1 }, all, all);
}

static void test_exec_is_one_call(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	FACT(bytes, CALL, 1, NULL, call, .thread = 1, .arguments = { 7 }, .number = EXECVE,
	     .flags = APPFP_CALL_NO_RESULT);
	FACT(bytes, CALL, 2, NULL, call, .thread = 1, .result = -2, .number = EXECVE,
	     .flags = APPFP_CALL_NO_ARGUMENTS);
	FACT(bytes, CALL, 3, NULL, call, .thread = 1, .arguments = { 8 }, .number = EXECVE,
	     .flags = APPFP_CALL_NO_RESULT);
	expect(bytes, (struct selection){ .from_ns = 1 }, NULL,
	       "sh execve(0x7, NULL, NULL) = -1 ENOENT (No such file or directory); "
	       "sh execve(0x8, NULL, NULL) = ?; ");
}

static void test_selection_keeps_what_befalls_it(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);

	build_program(bytes, 1, 2, 1, "cat");
	FACT(bytes, SIGNAL, 2, NULL, signal, .thread = 1, .target = 2, .target_pid = 102,
	     .signal = 15);
	FACT(bytes, MARK, 3, "go", mark_info, .thread = 0);
	build_exit(bytes, 4, 1, 0);
	expect(bytes, (struct selection){ .program = "cat" }, NULL,
	       "cat executed cat; sh sent SIGTERM to pid 102 (cat); - noted \"go\"; ");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/actions/wait-for-a-late-name", test_wait_for_a_late_name);
	g_test_add_func("/actions/go-on-without-a-lost-name", test_go_on_without_a_lost_name);
	g_test_add_func("/actions/exec-is-one-call", test_exec_is_one_call);
	g_test_add_func("/actions/selection-keeps-what-befalls-it",
			test_selection_keeps_what_befalls_it);
	return g_test_run();
}
