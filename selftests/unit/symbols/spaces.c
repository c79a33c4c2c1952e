// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/spaces.h"

#include <linux/sched.h>

#define PAGES 64

static void map(struct spaces *spaces, guint32 pid, guint64 start, guint64 end, guint32 flags,
		gsize file)
{
	struct appfp_map record = {
		.start = start, .end = end, .offset = 1000, .pid = pid, .flags = flags
	};

	spaces_map(spaces, &record, GSIZE_TO_POINTER(file));
}

static void task(struct spaces *spaces, guint16 type, guint32 pid, guint64 image, guint64 flags)
{
	struct trace_process process = { .pid = pid, .parent_pid = 1 };
	struct appfp_task record = { .head.type = type,
				     .thread = pid,
				     .process = pid,
				     .image = image,
				     .pid = pid,
				     .clone_flags = flags };

	spaces_task(spaces, &(struct trace_thread){ .process = &process }, &record.head);
}

static gsize file_at(struct spaces *spaces, guint32 pid, guint64 image, guint64 ip)
{
	const struct spaces_mapping *mapping = spaces_find(spaces, pid, image, ip);

	return mapping ? GPOINTER_TO_SIZE(mapping->file) : 0;
}

/* Against a table with an entry for each address. */
static void test_overlaps(void)
{
	struct spaces *spaces = spaces_new();
	guint64 files[PAGES] = { 0 }, offsets[PAGES];

	task(spaces, APPFP_RECORD_THREAD, 1, 7, 0);
	for (gsize file = 1; file < 500; file++) {
		int start = g_test_rand_int_range(0, PAGES);
		int end = g_test_rand_int_range(start + 1, MIN(start + 12, PAGES) + 1);

		map(spaces, 1, start, end, 0, file);
		for (int ip = 0; ip < PAGES; ip++) {
			const struct spaces_mapping *found = spaces_find(spaces, 1, 7, ip);

			if (ip >= start && ip < end) {
				files[ip] = file;
				offsets[ip] = 1000 + ip - start;
			}
			g_assert_cmpuint(file_at(spaces, 1, 7, ip), ==, files[ip]);
			g_assert_true(!found || ip - found->start + found->offset == offsets[ip]);
		}
	}
	spaces_free(spaces);
}

static void test_lives(void)
{
	struct spaces *spaces = spaces_new();

	map(spaces, 1, 10, 20, APPFP_MAP_EXEC, 'a');
	task(spaces, APPFP_RECORD_EXEC, 1, 7, 0);
	task(spaces, APPFP_RECORD_FORK, 2, 7, 0);
	task(spaces, APPFP_RECORD_FORK, 3, 7, CLONE_VM);
	map(spaces, 1, 10, 15, 0, 'b');
	g_assert_cmpuint(file_at(spaces, 2, 7, 10), ==, 'a');
	g_assert_cmpuint(file_at(spaces, 3, 7, 10), ==, 'b');

	map(spaces, 3, 10, 12, APPFP_MAP_EXEC, 'c');
	g_assert_cmpuint(file_at(spaces, 3, 7, 10), ==, 'b');
	task(spaces, APPFP_RECORD_EXEC, 3, 8, 0);
	g_assert_cmpuint(file_at(spaces, 3, 8, 10), ==, 'c');
	g_assert_cmpuint(file_at(spaces, 3, 8, 19), ==, 0);
	g_assert_cmpuint(file_at(spaces, 1, 7, 10), ==, 'b');

	/* An exec whose record is missing, and a pid that is used again. */
	g_assert_cmpuint(file_at(spaces, 1, 9, 10), ==, 0);
	task(spaces, APPFP_RECORD_EXIT, 2, 0, 0);
	task(spaces, APPFP_RECORD_THREAD, 2, 7, 0);
	g_assert_cmpuint(file_at(spaces, 2, 7, 10), ==, 0);
	spaces_free(spaces);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/spaces/overlaps", test_overlaps);
	g_test_add_func("/spaces/lives", test_lives);
	return g_test_run();
}
