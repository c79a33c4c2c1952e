// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/tasks.h"

static void count_forgotten(struct trace_thread *thread, guint64 end, void *count)
{
	++*(guint *)count;
}

static struct trace_thread *define(struct tasks *tasks, guint64 time, guint64 id, guint64 process,
				   guint64 parent)
{
	struct appfp_task task = {
		.head = { .type = APPFP_RECORD_THREAD, .time = time },
		.thread = id,
		.process = process,
		.image = id,
		.parent = parent,
		.pid = 100 + process,
		.joined = parent ? APPFP_JOINED_FORK : APPFP_JOINED_ROOT,
		.comm = "a\033",
	};

	return tasks_define(tasks, &task);
}

static void end(struct tasks *tasks, guint64 time, guint64 id, guint32 status)
{
	struct appfp_exit record = { .head.time = time, .thread = id, .status = status };

	tasks_exit(tasks, &record);
}

static void test_family(void)
{
	guint forgotten = 0;
	struct trace trace = { 0 };
	struct tasks *tasks = tasks_new(&trace, count_forgotten, &forgotten);
	struct trace_thread *early = tasks_thread(tasks, 3, 1);
	struct trace_process *child;

	g_assert_false(early->known);
	define(tasks, 2, 1, 1, 0);
	child = define(tasks, 3, 2, 2, 1)->process;
	g_assert_true(define(tasks, 4, 3, 2, 2) == early);
	g_assert_true(early->process == child);
	g_assert_cmpstr(early->comm, ==, "a\\x1b");
	g_assert_cmpuint(child->parent_pid, ==, 101);
	g_assert_cmpuint(child->root, ==, 1);
	end(tasks, 5, 2, 0);
	end(tasks, 5, 2, 0);
	g_assert_cmpuint(child->living, ==, 1);
	end(tasks, 6, 3, 9);
	g_assert_cmpuint(child->living, ==, 0);
	g_assert_cmpuint(child->status, ==, 9);
	tasks_free(tasks, 7);
	g_assert_cmpuint(forgotten, ==, 3);
}

/* A child each millisecond, whose exits either arrive or are lost. */
static void churn(gboolean exits)
{
	guint forgotten = 0, count = 320000;
	struct trace trace = { 0 };
	struct tasks *tasks = tasks_new(&trace, count_forgotten, &forgotten);
	guint64 time = 0;

	define(tasks, 0, 1, 1, 0);
	for (guint id = 2; id < count; id++) {
		time += TRACE_SECOND / 1000;
		define(tasks, time, id, id, 1);
		if (exits) {
			end(tasks, time, id, 0);
		} else if (id % 70000 == 0) {
			tasks_lose(tasks, time);
			define(tasks, time, 1, 1, 0);
		}
		tasks_sweep(tasks, time);
	}
	/* The dead are kept for two seconds, and swept when the tables have doubled. */
	g_assert_cmpuint(count - forgotten, <=, exits ? 2 * 2100 : count * 4 / 5);
	g_assert_true(tasks_thread(tasks, 1, time)->known);
	g_assert_true(tasks_thread(tasks, count - 1000, time)->known);
	g_assert_cmpuint(tasks_image(tasks, 1, time)->users, ==, 1);
	tasks_free(tasks, time);
}

static void test_forgets_the_dead(void)
{
	churn(TRUE);
}

static void test_forgets_after_a_loss(void)
{
	churn(FALSE);
}

/* Threads that live on fill the tables too, and so change when those are crowded. */
static void test_empty_cgroups_have_one_bound(void)
{
	guint forgotten = 0, most = 0;
	struct trace trace = { 0 };
	struct tasks *tasks = tasks_new(&trace, count_forgotten, &forgotten);

	for (guint id = 1; id <= 700; id++)
		define(tasks, 0, id, id, 0);
	for (guint64 id = 1; id < 50000; id++) {
		g_autoptr(GList) cgroups = id % 500 ? NULL : tasks_list_cgroups(tasks);

		most = MAX(most, g_list_length(cgroups));
		tasks_cgroup(tasks, id, id * TRACE_SECOND / 10);
		tasks_sweep(tasks, id * TRACE_SECOND / 10);
	}
	g_assert_cmpuint(most, >, 15500);
	g_assert_cmpuint(most, <=, 16384);
	tasks_free(tasks, G_MAXINT64);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/tasks/family", test_family);
	g_test_add_func("/tasks/forgets-the-dead", test_forgets_the_dead);
	g_test_add_func("/tasks/forgets-after-a-loss", test_forgets_after_a_loss);
	g_test_add_func("/tasks/empty-cgroups-have-one-bound", test_empty_cgroups_have_one_bound);
	return g_test_run();
}
