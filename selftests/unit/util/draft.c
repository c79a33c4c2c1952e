// SPDX-License-Identifier: GPL-2.0-only
/* A draft leaves nothing behind, whether or not its file system has O_TMPFILE. */
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/draft.h"

static char *folder;
static int directory;

/* As on 9p and NFS, for the rest of the process's life. */
static void refuse_tmpfile(void)
{
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);

	g_assert_false(seccomp_rule_add(filter, SCMP_ACT_ERRNO(EOPNOTSUPP), SCMP_SYS(openat), 1,
					SCMP_A2(SCMP_CMP_MASKED_EQ, O_TMPFILE, O_TMPFILE)));
	g_assert_false(seccomp_load(filter));
	seccomp_release(filter);
}

static void assert_only_file_holds(const char *text)
{
	g_autofree char *path = g_build_filename(folder, "file", NULL), *found = NULL;
	g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);

	g_assert_cmpstr(g_dir_read_name(names), ==, "file");
	g_assert_null(g_dir_read_name(names));
	g_assert_true(g_file_get_contents(path, &found, NULL, NULL));
	g_assert_cmpstr(found, ==, text);
}

static void begin(struct draft *draft, const char *text)
{
	g_assert_true(draft_open(draft, directory));
	g_assert_cmpint(write(draft->fd, text, strlen(text)), ==, strlen(text));
}

static void write_whole(const char *text)
{
	struct draft draft;

	begin(&draft, text);
	g_assert_true(draft_publish(&draft, "file") && draft_close(&draft));
	assert_only_file_holds(text);
}

/* The test adopts the processes that the killed one leaves, and so can wait for them. */
static void die_while_writing(void)
{
	struct draft draft;

	g_assert_false(prctl(PR_SET_CHILD_SUBREAPER, 1));
	if (!fork()) {
		setpgid(0, 0);
		begin(&draft, "killed");
		kill(0, SIGKILL);
	}
	while (wait(NULL) > 0)
		;
}

static void test_life(void)
{
	struct draft draft;

	write_whole("first");
	write_whole("second");
	begin(&draft, "dropped");
	g_assert_false(draft_publish(&draft, "."));
	g_assert_true(draft_close(&draft));
	g_assert_cmpint(wait(NULL), ==, -1);
	assert_only_file_holds("second");
	die_while_writing();
	assert_only_file_holds("second");
	g_assert_false(unlinkat(directory, "file", 0));
}

static void test_life_without_tmpfile(void)
{
	refuse_tmpfile();
	g_assert_cmpint(openat(directory, ".", O_TMPFILE | O_WRONLY, 0600), ==, -1);
	test_life();
}

int main(int argc, char **argv)
{
	int status;

	g_test_init(&argc, &argv, NULL);
	folder = g_dir_make_tmp(NULL, NULL);
	directory = open(folder, O_PATH | O_DIRECTORY);
	g_test_add_func("/draft/life", test_life);
	g_test_add_func("/draft/life-without-tmpfile", test_life_without_tmpfile);
	status = g_test_run();
	rmdir(folder);
	g_free(folder);
	return status;
}
