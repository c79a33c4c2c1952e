// SPDX-License-Identifier: GPL-2.0-only
#include "command.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"
#include "signals.h"

#define EXIT_NOT_EXECUTABLE 126
#define EXIT_NOT_FOUND 127

/* What the child sends back if it cannot execute. An exec closes the gate in silence. */
struct failure {
	int errnum;
	int in_exec;
};

G_NORETURN static void child(const struct command *command, int gate)
{
	struct failure failure = { 0 };
	char go;

	if (read(gate, &go, 1) != 1)
		_exit(EXIT_FAILURE);
	if (command->stdout_is_trace)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (!command->account || account_become(command->account)) {
		signals_restore();
		failure.in_exec = true;
		execvp(command->argv[0], command->argv);
	}
	failure.errnum = errno;
	send(gate, &failure, sizeof(failure), MSG_NOSIGNAL);
	_exit(EXIT_FAILURE);
}

bool command_prepare(struct command *command, GError **error)
{
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return cli_errno(error, "cannot start the command");
	pid = fork();
	if (!pid) {
		close(ends[0]);
		child(command, ends[1]);
	}
	close(ends[1]);
	if (pid < 0) {
		close(ends[0]);
		return cli_errno(error, "cannot start the command");
	}
	command->pid = pid;
	command->gate = ends[0];
	return true;
}

static bool explain(const struct command *command, const struct failure *failure, GError **error)
{
	const char *name = command->argv[0];
	bool missing = failure->errnum == ENOENT;

	errno = failure->errnum;
	if (!failure->in_exec)
		return cli_errno(error, "cannot become user '%s'", command->account->name);
	g_set_error(error, COMMAND_ERROR, missing ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE,
		    "cannot run '%s': %s", name,
		    missing && !strchr(name, '/') ?
			    "command not found in PATH; give its full path" :
			    g_strerror(failure->errnum));
	return false;
}

bool command_release(struct command *command, GError **error)
{
	struct failure failure;
	ssize_t size = -1;

	if (send(command->gate, "", 1, MSG_NOSIGNAL) == 1)
		size = recv(command->gate, &failure, sizeof(failure), MSG_WAITALL);
	if (size < 0)
		return cli_errno(error, "the command ended before it could start");
	return size != sizeof(failure) || explain(command, &failure, error);
}

bool command_has_ended(const struct command *command)
{
	siginfo_t info = { 0 };

	return !waitid(P_PID, command->pid, &info, WEXITED | WNOHANG | WNOWAIT) && info.si_pid;
}

int command_wait(struct command *command)
{
	int status = 0;

	close(command->gate);
	waitpid(command->pid, &status, 0);
	command->pid = 0;
	return WIFSIGNALED(status) ? EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}
