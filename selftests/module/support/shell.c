// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shell.h"

void fail(const char *format, ...)
{
	char **lines = g_strsplit(FORMATTED(format), "\n", -1);

	fprintf(stderr, "# %s\n", g_strjoinv("\n# ", lines));
	abort();
}

static pid_t spawn(const char *command, int out, int err)
{
	pid_t pid = fork();

	CHECK(pid >= 0);
	if (pid)
		return pid;
	/* A shell makes its background jobs ignore SIGINT, and the tests may be one. */
	signal(SIGINT, SIG_DFL);
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(out, STDOUT_FILENO);
	dup2(err, STDERR_FILENO);
	execl("/bin/sh", "sh", "-c", command, NULL);
	fail("/bin/sh: %m");
}

static char *take_output(int fd)
{
	char *text = read_text(g_strdup_printf("/proc/self/fd/%d", fd));

	close(fd);
	return text;
}

/* Files catch the output, because a descendant that lives on would hold a pipe open. */
struct outcome run(const char *format, ...)
{
	int out = memfd_create("out", MFD_CLOEXEC), err = memfd_create("err", MFD_CLOEXEC);
	int status;

	CHECK(out >= 0 && err >= 0);
	status = finish(spawn(FORMATTED(format), out, err));
	return (struct outcome){ status, take_output(out), take_output(err) };
}

char *must_run(const char *format, ...)
{
	char *command = FORMATTED(format);
	struct outcome outcome = run("%s", command);

	if (outcome.status)
		fail("status %d from: %s\n%s", outcome.status, command, outcome.err);
	return outcome.out;
}

pid_t start(const char *format, ...)
{
	return spawn(g_strconcat("exec ", FORMATTED(format), NULL), STDOUT_FILENO, STDERR_FILENO);
}

/* The name changes before the exec is complete, and the environment appears at its end. */
static void *sleep_on(void *unused)
{
	for (;;)
		pause();
	return NULL;
}

void start_sleeping_thread(void)
{
	g_thread_new("sleeper", sleep_on, NULL);
}

void wait_for_exec(pid_t pid, const char *program)
{
	char *comm = g_strdup_printf("/proc/%d/comm", pid);
	char *environment = g_strdup_printf("/proc/%d/environ", pid);
	char *wanted = g_strdup_printf("%.15s\n", program);

	WAIT_UNTIL(!strcmp(read_text(comm), wanted));
	WAIT_UNTIL(*read_text(environment));
}

void wait_for_stop(pid_t pid)
{
	int status;

	CHECK(waitpid(pid, &status, WUNTRACED) == pid && WIFSTOPPED(status));
}

pid_t fork_stopped(void)
{
	pid_t pid = fork();

	CHECK(pid >= 0);
	if (pid)
		wait_for_stop(pid);
	else
		raise(SIGSTOP);
	return pid;
}

int finish(pid_t pid)
{
	int status;

	CHECK(TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int finish_with(pid_t pid, int number)
{
	CHECK(!kill(pid, number));
	return finish(pid);
}

char *read_text(const char *path)
{
	GError *error = NULL;
	char *text;

	if (!g_file_get_contents(path, &text, NULL, &error))
		fail("%s", error->message);
	return text;
}

void write_text(const char *path, const char *text)
{
	FILE *file = fopen(path, "we");

	if (!file || fputs(text, file) < 0 || fclose(file))
		fail("%s: %m", path);
}

off_t file_size(const char *path)
{
	struct stat info;

	return stat(path, &info) ? 0 : info.st_size;
}

unsigned int count_lines(const char *text)
{
	unsigned int lines = 0;

	for (; *text; text++)
		lines += *text == '\n';
	return lines;
}

double number_after(const char *text, const char *label)
{
	const char *found = strstr(text, label);
	double number;

	if (!found || sscanf(found + strlen(label), "%lf", &number) != 1)
		fail("no number after \"%s\" in:\n%s", label, text);
	return number;
}

static int compare(const void *a, const void *b)
{
	return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

double median(double *values, size_t count)
{
	CHECK(count);
	qsort(values, count, sizeof(*values), compare);
	return values[count / 2];
}

void wait_a_moment(gint64 since, const char *what)
{
	if (g_get_monotonic_time() - since > G_TIME_SPAN_MINUTE)
		fail("%s never came to hold", what);
	g_usleep(10 * G_TIME_SPAN_MILLISECOND);
}
