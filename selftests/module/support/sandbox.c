// SPDX-License-Identifier: GPL-2.0-only
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox.h"
#include "shell.h"

static char *undo_script;
static pid_t test;

void undo(const char *format, ...)
{
	char *command = FORMATTED(format);

	write_text(undo_script,
		   g_strdup_printf("(%s) || failed=1\n%s", command, read_text(undo_script)));
}

void set_knob(const char *path, const char *value)
{
	undo("echo %s >%s", g_shell_quote(g_strchomp(read_text(path))), path);
	write_text(path, value);
}

void private_mounts(void)
{
	CHECK(!unshare(CLONE_NEWNS) && !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL));
}

void add_user_ann(void)
{
	private_mounts();
	must_run("mkdir -p /etc");
	CHECK(!mount("tmpfs", "/etc", "tmpfs", 0, "mode=755"));
	umask(022);
	write_text("/etc/passwd", "ann:x:4321:4400::/home/ann:/bin/sh\n");
	write_text("/etc/group", "ann:x:4400:\nstaff:x:4500:ann\n");
}

static void time_out(int number)
{
	kill(-test, SIGKILL);
}

/* Orphans are reaped too, so that none holds the device when the next test starts. */
static int wait_for_test(void)
{
	int status, limit = is_stress_run() ? SANDBOX_SECONDS : SANDBOX_SECONDS / 10;

	signal(SIGALRM, time_out);
	alarm(limit);
	while (wait(&status) != test)
		;
	if (!alarm(0))
		fprintf(stderr, "# the test ran for more than %d s\n", limit);
	kill(-test, SIGKILL);
	while (waitpid(-test, NULL, 0) > 0)
		;
	return status;
}

void sandbox_enter(void)
{
	char *top = g_build_filename(g_get_tmp_dir(), "appfp-test.XXXXXX", NULL);
	int status;

	/* Other users get as far as the working directory, and cannot touch the script. */
	CHECK(g_mkdtemp(top) && !chmod(top, 0711) && !chdir(top));
	CHECK(!mkdir("work", 0700) && !chmod("work", 01777) && !chdir("work"));
	undo_script = g_build_filename(top, "undo", NULL);
	write_text(undo_script, "");
	CHECK(!prctl(PR_SET_CHILD_SUBREAPER, 1));
	test = fork();
	CHECK(test >= 0);
	if (!test) {
		CHECK(!setpgid(0, 0));
		return;
	}
	status = wait_for_test();
	must_run(". %s; cd / && rm -r %s && [ -z \"$failed\" ]", undo_script, top);
	if (WIFSIGNALED(status))
		raise(WTERMSIG(status));
	_exit(WEXITSTATUS(status));
}
