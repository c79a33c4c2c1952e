// SPDX-License-Identifier: GPL-2.0-only
/* A child stands in for the JIT compiler, and the test writes its map. */
#include "record/jits.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PID 7

struct fixture {
	pid_t child;
	char *path;
	char *other; /* a second name in /tmp */
	struct jits *jits;
	GString *found;
};

static void note(guint32 pid, const struct perf_map_function *function, void *data)
{
	g_assert_cmpuint(pid, ==, PID);
	g_string_append_printf(data, "%s;", function->name);
}

static void set_up(struct fixture *f, const void *data)
{
	f->child = fork();
	if (!f->child)
		_exit(sleep(60));
	f->path = g_strdup_printf("/tmp/perf-%d.map", f->child);
	f->other = g_strconcat(f->path, ".other", NULL);
	f->found = g_string_new(NULL);
	f->jits = jits_new(note, f->found);
	jits_watch(f->jits, PID, f->child);
}

static void end_child(struct fixture *f)
{
	if (f->child && !kill(f->child, SIGKILL))
		waitpid(f->child, NULL, 0);
	f->child = 0;
}

static void tear_down(struct fixture *f, const void *data)
{
	end_child(f);
	g_unlink(f->path);
	g_unlink(f->other);
	jits_free(f->jits);
	g_string_free(f->found, TRUE);
	g_free(f->other);
	g_free(f->path);
}

static void put(const char *path, const char *mode, const char *text)
{
	FILE *file = fopen(path, mode);

	g_assert_true(file && fputs(text, file) >= 0 && !fclose(file));
}

static void expect(struct fixture *f, guint64 address, const char *names)
{
	g_string_truncate(f->found, 0);
	jits_note(f->jits, PID, address);
	jits_poll(f->jits, false);
	g_assert_cmpstr(f->found->str, ==, names);
}

static void test_growing(struct fixture *f, const void *data)
{
	put(f->path, "w", "root:x:0\n100 10 JS:*a b.js:1\n0x0200 0x10 unused\n300 10\n400 10 ha");
	expect(f, 0x10f, "JS:*a b.js:1;");
	expect(f, 0x100, "");
	expect(f, 0x110, "");
	expect(f, 0x300, "");
	expect(f, 0x400, "");
	put(f->path, "a", "lf\nf8 10 moved in\n");
	expect(f, 0x400, "half;");
	expect(f, 0x10f, "");
	expect(f, 0x100, "moved in;");
}

static void test_rewritten(struct fixture *f, const void *data)
{
	put(f->path, "w", "100 10 one\n");
	expect(f, 0x100, "one;");
	put(f->path, "w", "0x200 0x10 two, which is longer\n");
	expect(f, 0x200, "two, which is longer;");
}

static void test_written_at_exit(struct fixture *f, const void *data)
{
	expect(f, 0x100, "");
	put(f->path, "w", "100 10 late\n200 10 unused\n");
	end_child(f);
	expect(f, 0, "late;");
	g_assert_false(jits_is_watched(f->jits, PID));
}

static void test_untrusted(struct fixture *f, const void *data)
{
	const struct timespec earlier[2] = { { 0 }, { time(NULL) - 2, 0 } };

	put(f->other, "w", "100 10 secret\n");
	g_assert_no_errno(symlink(f->other, f->path));
	expect(f, 0x100, "");
	g_assert_no_errno(g_unlink(f->path) ?: link(f->other, f->path));
	expect(f, 0x100, "");
	g_assert_no_errno(g_unlink(f->path) ?: mkfifo(f->path, 0600));
	expect(f, 0x100, "");
	/* An earlier process with the same pid left this one. */
	g_assert_no_errno(g_rename(f->other, f->path) ?: utimensat(AT_FDCWD, f->path, earlier, 0));
	expect(f, 0x100, "");
	g_assert_no_errno(g_utime(f->path, NULL));
	expect(f, 0x100, "secret;");
}

static void test_another_users(struct fixture *f, const void *data)
{
	put(f->path, "w", "100 10 planted\n");
	if (chown(f->path, getuid() + 1, -1))
		g_test_skip("only root can give a file away");
	else
		expect(f, 0x100, "");
}

#define ADD(name, test) g_test_add("/jits/" name, struct fixture, NULL, set_up, test, tear_down)

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD("growing", test_growing);
	ADD("rewritten", test_rewritten);
	ADD("written-at-exit", test_written_at_exit);
	ADD("untrusted", test_untrusted);
	ADD("another-users", test_another_users);
	return g_test_run();
}
