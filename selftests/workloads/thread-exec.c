// SPDX-License-Identifier: GPL-2.0-only
/* thread-exec COMMAND...: executes the command from a thread that is not the leader. */
#include <err.h>
#include <pthread.h>
#include <unistd.h>

static void *execute(void *command)
{
	char **argv = command;

	execvp(argv[0], argv);
	err(1, "%s", argv[0]);
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc < 2)
		errx(2, "usage: thread-exec COMMAND...");
	if (pthread_create(&thread, NULL, execute, argv + 1))
		errx(1, "cannot make a thread");
	return pthread_join(thread, NULL);
}
