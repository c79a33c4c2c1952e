// SPDX-License-Identifier: GPL-2.0-only
#include "signals.h"

#include <sys/signalfd.h>
#include <unistd.h>

#include "../cli.h"

static sigset_t original_mask;
static sighandler_t original_sigchld;

bool signals_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN;
}

/*
 * A blocked signal arrives even if it is ignored. So `kill -INT` ends a recorder that a script
 * started in the background, while SIGHUP is left out to honour nohup.
 */
int signals_take(GError **error)
{
	sigset_t ending, blocked;
	int fd;

	sigemptyset(&ending);
	sigaddset(&ending, SIGINT);
	sigaddset(&ending, SIGQUIT);
	sigaddset(&ending, SIGTERM);
	if (!signals_ignored(SIGHUP))
		sigaddset(&ending, SIGHUP);
	/* A write fails with an errno in place of these two. */
	blocked = ending;
	sigaddset(&blocked, SIGPIPE);
	sigaddset(&blocked, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &blocked, &original_mask);
	/* While it is ignored, the kernel throws a child's status away. */
	original_sigchld = signal(SIGCHLD, SIG_DFL);
	fd = signalfd(-1, &ending, SFD_NONBLOCK | SFD_CLOEXEC);
	if (fd < 0)
		cli_errno(error, "cannot wait for signals");
	return fd;
}

void signals_restore(void)
{
	signal(SIGCHLD, original_sigchld);
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
}

int signals_next(int fd, bool *from_keyboard)
{
	struct signalfd_siginfo info;

	if (read(fd, &info, sizeof(info)) != sizeof(info))
		return 0;
	*from_keyboard = info.ssi_code == SI_KERNEL && info.ssi_signo != SIGHUP;
	return (int)info.ssi_signo;
}
