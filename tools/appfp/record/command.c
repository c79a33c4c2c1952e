// SPDX-License-Identifier: GPL-2.0-only
#include "command.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../cli.h"
#include "signals.h"

#define EXIT_NOT_EXECUTABLE 126
#define EXIT_NOT_FOUND 127
#define DEFAULT_PATH "/bin:/usr/bin" /* the C library's, where there is no PATH */

/* What the child sends back if it cannot execute. An exec closes the gate in silence. */
struct failure {
	int errnum;
	int in_exec;
};

/* Each path that execvp() may try. */
static GPtrArray *program_paths(const char *name, const struct environment *environment)
{
	g_auto(GStrv) folders = g_strsplit(environment->search_path ?: DEFAULT_PATH, ":", -1);
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

	for (char **folder = folders; *folder && !strchr(name, '/'); folder++)
		g_ptr_array_add(paths, g_build_filename(*folder, name, NULL));
	if (!paths->len)
		g_ptr_array_add(paths, g_strdup(name));
	return paths;
}

/* An argument may also name a file as --input=FILE or if=FILE. */
void command_list_inputs(char **argv, const struct environment *environment, GPtrArray *paths)
{
	g_ptr_array_extend_and_steal(paths, program_paths(*argv, environment));
	while (*++argv) {
		const char *equals = strchr(*argv, '=');

		g_ptr_array_add(paths, g_strdup(*argv));
		if (equals)
			g_ptr_array_add(paths, g_strdup(equals + 1));
	}
	g_ptr_array_add(paths, g_strdup("-"));
}

/* execvpe() searches the PATH of the process that calls it, and not the one that it passes on. */
static void execute(const struct command *command)
{
	const struct environment *environment = command->environment;

	if (!environment->search_path || !setenv("PATH", environment->search_path, 1))
		execvpe(command->argv[0], command->argv, environment->variables);
}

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
		execute(command);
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

/* A folder of root's PATH that the user cannot enter turns "not found" into EACCES. */
static bool is_missing(const struct command *command, int errnum)
{
	g_autoptr(GPtrArray) paths = program_paths(command->argv[0], command->environment);

	if (errnum != EACCES || strchr(command->argv[0], '/'))
		return errnum == ENOENT;
	for (guint i = 0; i < paths->len; i++)
		if (!access(paths->pdata[i], F_OK))
			return false;
	return true;
}

static bool explain(const struct command *command, const struct failure *failure, GError **error)
{
	const char *name = command->argv[0];
	bool missing = is_missing(command, failure->errnum);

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
