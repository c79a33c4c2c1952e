// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/outline.h"
#include "../support/facts.h"

#define FILES 200
#define LIBRARY 5000

static void add_file(GByteArray *bytes, guint64 id, const char *extension)
{
	g_autofree char *name = g_strdup_printf("/s/f%u.%s", (guint)id, extension);

	facts_object(bytes, 1, id, APPFP_OBJECT_FILE, name);
}

/* sh runs a cc for each file, of which the first fails, and then ld. Every cc runs an as. */
static GByteArray *build(void)
{
	GByteArray *bytes = facts_trace(0);

	add_file(bytes, LIBRARY, "so");
	build_program(bytes, 1, 999, 1, "ld");
	for (guint64 cc = 2; cc < 2 + 2 * FILES; cc += 2) {
		build_program(bytes, 1, cc, 1, "cc");
		build_program(bytes, 1, cc + 1, cc, "as");
		add_file(bytes, 1000 + cc, "c");
		add_file(bytes, 2000 + cc, "o");
		facts_traffic(bytes, 1, cc, LIBRARY, 1, 0);
		facts_traffic(bytes, 1, cc, 1000 + cc, 2, 0);
		facts_descriptor(bytes, 1, cc, 2000 + cc, APPFP_FD_OPEN);
		facts_traffic(bytes, 1, cc + 1, 2000 + cc, 0, 3);
		facts_traffic(bytes, 1, 999, 2000 + cc, 3, 0);
		build_exit(bytes, 2, cc, cc == 2 ? 1 << 8 : 0);
	}
	return bytes;
}

static void test_build_is_folded(void)
{
	g_autoptr(GByteArray) bytes = build();
	struct computation *computation = facts_gather(bytes, (struct selection){ 0 }, TRUE);
	struct outline *outline = outline_new(computation, FALSE);
	const struct outline_node *cc = outline->nodes->pdata[1], *as = outline->nodes->pdata[2];
	const struct outline_thing *objects = outline->things->pdata[0];

	g_assert_cmpuint(outline->nodes->len, ==, 4);
	g_assert_cmpuint(cc->processes->len, ==, FILES);
	g_assert_cmpuint(cc->failed, ==, 1);
	g_assert_cmpuint(cc->read_files->len, ==, FILES + 1);
	g_assert_cmpuint(cc->read_bytes, ==, 3 * FILES);
	g_assert_true(as->parent == cc);
	g_assert_cmpuint(outline->things->len, ==, 1);
	g_assert_cmpstr(objects->name, ==, "/s/f*.o");
	g_assert_cmpuint(objects->links->len, ==, 2);
	g_assert_cmpuint(((struct outline_link *)as->links->pdata[0])->traffic.written_bytes, ==,
			 3 * FILES);
	outline_free(outline);

	outline = outline_new(computation, TRUE);
	g_assert_cmpuint(outline->nodes->len, ==, 2 + 2 * FILES);
	g_assert_cmpuint(outline->things->len, ==, 1 + 2 * FILES);
	g_assert_false(outline->folded);
	outline_free(outline);
	facts_free(computation);
}

static void test_lock_file_is_kept(void)
{
	g_autoptr(GByteArray) bytes = facts_trace(0);
	struct computation *computation;
	struct outline *outline;

	add_file(bytes, 10, "lock");
	FACT(bytes, LOCK, 1, NULL, lock, .thread = 1, .object = 10);
	facts_object(bytes, 1, 11, APPFP_OBJECT_PTY, "/dev/pts/0");
	facts_descriptor(bytes, 1, 1, 11, APPFP_FD_INHERIT);
	computation = facts_gather(bytes, (struct selection){ 0 }, TRUE);
	outline = outline_new(computation, FALSE);
	g_assert_cmpuint(outline->things->len, ==, 1);
	g_assert_cmpstr(((struct outline_thing *)outline->things->pdata[0])->name, ==,
			"/s/f10.lock");
	outline_free(outline);
	facts_free(computation);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/outline/build-is-folded", test_build_is_folded);
	g_test_add_func("/outline/lock-file-is-kept", test_lock_file_is_kept);
	return g_test_run();
}
