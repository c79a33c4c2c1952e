// SPDX-License-Identifier: GPL-2.0-only
/*
 * errands [PID]: does, once, each kind of thing that has a record of its own, and exits with 3.
 * It sends SIGCONT to PID. It leaves the file "ledger", and needs the loopback interface.
 */
#include <appfp/mark.h>
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define FILE_BYTES 1234
#define PIPE_BYTES 2345
#define UNIX_BYTES 345
#define TCP_BYTES 456
#define YIELDS 17

static long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

#define MUST(call) must((long)(call), #call)

static void send_bytes(int fd, ssize_t size)
{
	static const char text[PIPE_BYTES] = "an errand";

	if (MUST(write(fd, text, size)) != size)
		errx(1, "a short write");
}

static void receive_bytes(int fd, ssize_t size)
{
	char buffer[PIPE_BYTES];

	while (size)
		size -= MUST(read(fd, buffer, size) ?: -1);
}

static void use_file(void)
{
	int fd = MUST(open("ledger", O_WRONLY | O_CREAT | O_TRUNC, 0600));

	MUST(flock(fd, LOCK_EX));
	send_bytes(fd, FILE_BYTES);
	close(fd);
}

static void use_pipe(void)
{
	int ends[2];

	MUST(pipe(ends));
	if (!MUST(fork())) {
		prctl(PR_SET_NAME, "courier");
		send_bytes(ends[1], PIPE_BYTES);
		_exit(0);
	}
	receive_bytes(ends[0], PIPE_BYTES);
	MUST(wait(NULL));
}

static void use_socket(struct sockaddr *address, socklen_t length, ssize_t size)
{
	int listener = MUST(socket(address->sa_family, SOCK_STREAM, 0));
	int client = MUST(socket(address->sa_family, SOCK_STREAM, 0));

	MUST(bind(listener, address, length));
	MUST(listen(listener, 1));
	MUST(getsockname(listener, address, &length));
	MUST(connect(client, address, length));
	send_bytes(client, size);
	receive_bytes(MUST(accept(listener, NULL, NULL)), size);
}

static void use_memory(void)
{
	int id = MUST(shmget(IPC_PRIVATE, 4096, 0600));

	MUST(shmdt((void *)MUST(shmat(id, NULL, 0))));
	MUST(shmctl(id, IPC_RMID, NULL));
}

int main(int argc, char **argv)
{
	struct sockaddr_in inet = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
	struct sockaddr_un local = { AF_UNIX, "counter" };

	appfp_mark_role("runner");
	appfp_mark_phase("indoors");
	use_file();
	use_pipe();
	use_memory();
	appfp_mark_phase("outdoors");
	use_socket((struct sockaddr *)&local, sizeof(local), UNIX_BYTES);
	unlink(local.sun_path);
	use_socket((struct sockaddr *)&inet, sizeof(inet), TCP_BYTES);
	for (int i = 0; i < YIELDS; i++)
		sched_yield();
	if (argc > 1)
		MUST(kill(atoi(argv[1]), SIGCONT));
	appfp_mark_note("done");
	return 3;
}
