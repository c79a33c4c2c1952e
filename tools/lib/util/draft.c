// SPDX-License-Identifier: GPL-2.0-only
#include "util/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define PRIVATE_MODE 0600

struct proc_path {
	char text[32];
};

/* Without privilege, this path is the only way to link a file that has no name. */
static struct proc_path proc_path(int fd)
{
	struct proc_path path;

	g_snprintf(path.text, sizeof(path.text), "/proc/self/fd/%d", fd);
	return path;
}

static void block_signals(sigset_t *before)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, before);
}

static bool open_unnamed(struct draft *draft)
{
	draft->fd = openat(draft->directory, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, PRIVATE_MODE);
	if (draft->fd >= 0 && access(proc_path(draft->fd).text, F_OK)) {
		close(draft->fd);
		draft->fd = -1;
	}
	return draft->fd >= 0;
}

G_NORETURN static void clean_up_after_parent(const struct draft *draft, const int ends[2])
{
	char byte;

	close(ends[1]);
	if (!read(ends[0], &byte, 1))
		unlinkat(draft->directory, draft->temporary, 0);
	_exit(0);
}

/* In a process group of its own, the child outlives a signal to its parent's whole group. */
static bool start_cleaner(struct draft *draft)
{
	sigset_t before;
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		return false;
	block_signals(&before);
	pid = fork();
	if (!pid)
		clean_up_after_parent(draft, ends);
	sigprocmask(SIG_SETMASK, &before, NULL);
	close(ends[0]);
	if (pid < 0) {
		close(ends[1]);
		return false;
	}
	setpgid(pid, pid);
	draft->cleaner = pid;
	draft->lifeline = ends[1];
	return true;
}

static void stop_cleaner(struct draft *draft)
{
	kill(draft->cleaner, SIGKILL);
	while (waitpid(draft->cleaner, NULL, 0) < 0 && errno == EINTR)
		;
	close(draft->lifeline);
	draft->cleaner = 0;
}

bool draft_open(struct draft *draft, int directory)
{
	*draft = (struct draft){ .directory = directory };
	g_snprintf(draft->temporary, sizeof(draft->temporary), ".appfp-%08x%08x.tmp",
		   g_random_int(), g_random_int());
	if (open_unnamed(draft))
		return true;
	if (start_cleaner(draft))
		draft->fd = openat(directory, draft->temporary,
				   O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_MODE);
	return draft->fd >= 0;
}

static bool link_as(const struct draft *draft, const char *name)
{
	return !linkat(AT_FDCWD, proc_path(draft->fd).text, draft->directory, name,
		       AT_SYMLINK_FOLLOW);
}

static bool rename_to(const struct draft *draft, const char *name)
{
	return !renameat(draft->directory, draft->temporary, draft->directory, name);
}

/* linkat() replaces nothing, so the file has its temporary name between two system calls. */
static bool link_over(const struct draft *draft, const char *name)
{
	sigset_t before;
	int failure = 0;

	block_signals(&before);
	if (!link_as(draft, draft->temporary) || !rename_to(draft, name)) {
		failure = errno;
		unlinkat(draft->directory, draft->temporary, 0);
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
	errno = failure;
	return !failure;
}

bool draft_publish(struct draft *draft, const char *name)
{
	if (!draft->cleaner)
		return link_as(draft, name) || (errno == EEXIST && link_over(draft, name));
	if (!rename_to(draft, name))
		return false;
	stop_cleaner(draft);
	return true;
}

bool draft_close(struct draft *draft)
{
	int failure = draft->fd >= 0 && close(draft->fd) ? errno : 0;

	if (draft->cleaner) {
		unlinkat(draft->directory, draft->temporary, 0);
		stop_cleaner(draft);
	}
	errno = failure;
	return !failure;
}
