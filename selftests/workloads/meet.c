// SPDX-License-Identifier: GPL-2.0-only
/*
 * meet outsiders|members|bystanders LABEL: pairs of processes that meet in each way. The host of a
 * pair comes first, and its guest second. Each way has a pair with a member for its host, one with
 * a member for its guest, and then the same among bystanders.
 *
 * LABEL, a digit, goes into every name, key and address. The first two commands take the same.
 * Start `members` last: it prints who was who, and the bytes that each pair moved. The other two
 * make a file of their own name once their hosts are in place, and stay until they are killed.
 *
 * They keep in step through futexes in an ordinary file, which joins nobody to anybody.
 */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>
#include <linux/futex.h>

#define NEED(condition) ((condition) ? (void)0 : err(1, "%s: %s", way->name, #condition))
#define PAGE 4096

enum role {
	HOST,
	GUEST
};

struct pair {
	int ready;
	int done[2];
	int pid[2]; /* in the namespace of /proc */
	int own_pid;
	int fd; /* the host's, for what has no other name */
	int asked;
	int answered;
};

struct way {
	const char *name;
	const char *reason;
	void (*act)(enum role role);
	int kind;
	int type;
};

static const struct way *way;
static struct pair *pair;
static int label, number;
static char path[64];

static void post(int *flag)
{
	__atomic_store_n(flag, 1, __ATOMIC_RELEASE);
	syscall(SYS_futex, flag, FUTEX_WAKE, INT_MAX, NULL);
}

static void await(int *flag)
{
	while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE))
		syscall(SYS_futex, flag, FUTEX_WAIT, 0, NULL);
}

static void by_signal(enum role role)
{
	sigset_t set;

	if (role == GUEST) {
		NEED(!kill(pair->own_pid, SIGUSR1));
		return;
	}
	sigemptyset(&set);
	sigaddset(&set, SIGUSR1);
	sigprocmask(SIG_BLOCK, &set, NULL);
	pair->own_pid = getpid();
	post(&pair->ready);
	NEED(sigwaitinfo(&set, NULL) == SIGUSR1);
}

static int open_hosts_descriptor(int flags)
{
	snprintf(path, sizeof(path), "/proc/%d/fd/%d", pair->pid[HOST], pair->fd);
	return open(path, flags);
}

static void one_way(enum role role, int fd)
{
	char bytes[PAGE] = "";

	if (role == GUEST)
		NEED(write(fd, bytes, 100 + number) == 100 + number);
	else
		NEED((pair->asked = read(fd, bytes, sizeof(bytes))) > 0);
}

static void by_fifo(enum role role)
{
	if (role == HOST) {
		NEED(!mkfifo(path, 0600));
		post(&pair->ready);
	}
	one_way(role, open(path, role == HOST ? O_RDONLY : O_WRONLY));
}

static void by_pipe(enum role role)
{
	int ends[2];

	if (role == HOST) {
		NEED(!pipe(ends));
		pair->fd = ends[1];
		post(&pair->ready);
	}
	one_way(role, role == HOST ? ends[0] : open_hosts_descriptor(O_WRONLY));
}

/* From here on the host makes no call that could give it away. */
static void hold(enum role role)
{
	if (role == HOST)
		post(&pair->ready);
}

static void by_idle_fifo(enum role role)
{
	NEED(role == GUEST || !mkfifo(path, 0600));
	NEED(open(path, O_RDWR) >= 0);
	hold(role);
}

static void by_sysv(enum role role)
{
	int id = shmget(1000 * (label + 1) + number, PAGE, IPC_CREAT | 0600);

	NEED(shmat(id, NULL, 0) != MAP_FAILED);
	hold(role);
}

static void map(enum role role, int fd)
{
	NEED(!ftruncate(fd, PAGE));
	NEED(mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) != MAP_FAILED);
	hold(role);
}

/* With a `kind`, the guest only opens what the host has mapped. */
static void by_posix(enum role role)
{
	int fd = shm_open(strchr(path, '/'), O_RDWR | O_CREAT, 0600);

	NEED(fd >= 0);
	if (role == HOST || !way->kind)
		map(role, fd);
}

static void by_memfd(enum role role)
{
	if (role == HOST)
		pair->fd = memfd_create("meet", 0);
	map(role, role == HOST ? pair->fd : open_hosts_descriptor(O_RDWR));
}

static void by_lock(enum role role)
{
	struct flock lock = { .l_type = F_RDLCK };
	int fd = open(path, O_RDWR | O_CREAT, 0600);

	NEED(way->kind ? !fcntl(fd, way->kind, &lock) : !flock(fd, LOCK_SH));
	hold(role);
}

union address {
	struct sockaddr any;
	struct sockaddr_un local;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

/* Over IPv4, labels differ in their addresses and not in their ports. */
static socklen_t address_of(enum role role, union address *address)
{
	int port = 20000 + 2 * number + role;

	*address = (union address){ .any.sa_family = way->kind };
	if (way->kind == AF_UNIX) {
		sprintf(address->local.sun_path, "%s.%d", path, role);
		return sizeof(address->local);
	}
	if (way->kind == AF_INET) {
		address->v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK + label);
		address->v4.sin_port = htons(port);
		return sizeof(address->v4);
	}
	address->v6.sin6_addr = in6addr_loopback;
	address->v6.sin6_port = htons(port + 1000 * label);
	return sizeof(address->v6);
}

static void converse(enum role role, int fd, bool connected)
{
	union address other;
	socklen_t size = connected ? 0 : address_of(!role, &other);
	int length = (role == HOST ? 300 : 100) + number;
	char bytes[PAGE] = "";

	if (role == HOST)
		NEED((pair->asked = read(fd, bytes, sizeof(bytes))) > 0);
	NEED(sendto(fd, bytes, length, 0, size ? &other.any : NULL, size) == length);
	if (role == GUEST)
		NEED((pair->answered = read(fd, bytes, sizeof(bytes))) > 0);
}

static int bound_socket(enum role role)
{
	int fd = socket(way->kind, way->type, 0);
	union address own;

	NEED(!bind(fd, &own.any, address_of(role, &own)));
	return fd;
}

static void by_connection(enum role role)
{
	int fd = bound_socket(role);
	union address host;

	if (role == GUEST) {
		NEED(!connect(fd, &host.any, address_of(HOST, &host)));
		converse(role, fd, true);
		return;
	}
	NEED(way->type == SOCK_DGRAM || !listen(fd, 1));
	post(&pair->ready);
	converse(role, way->type == SOCK_DGRAM ? fd : accept(fd, NULL, NULL),
		 way->type != SOCK_DGRAM);
}

static void by_datagram(enum role role)
{
	int fd = bound_socket(role);

	hold(role);
	converse(role, fd, false);
}

/* The server never gets round to accepting. */
static void by_idle_server(enum role role)
{
	int fd = bound_socket(role);
	union address host;

	NEED(role == HOST ? !listen(fd, 1) : !connect(fd, &host.any, address_of(HOST, &host)));
	hold(role);
}

static const struct way ways[] = {
	{ "signal", "signal", by_signal, 0, 0 },
	{ "fifo", "fifo", by_fifo, 0, 0 },
	{ "idle-fifo", "fifo", by_idle_fifo, 0, 0 },
	{ "pipe", "pipe", by_pipe, 0, 0 },
	{ "sysv", "shm", by_sysv, 0, 0 },
	{ "posix", "shm", by_posix, 0, 0 },
	{ "posix-unmapped", "shm", by_posix, 1, 0 },
	{ "memfd", "shm", by_memfd, 0, 0 },
	{ "unix-stream", "socket", by_connection, AF_UNIX, SOCK_STREAM },
	{ "unix-connected", "socket", by_connection, AF_UNIX, SOCK_DGRAM },
	{ "unix-datagram", "socket", by_datagram, AF_UNIX, SOCK_DGRAM },
	{ "unix-idle", "socket", by_idle_server, AF_UNIX, SOCK_STREAM },
	{ "tcp4", "socket", by_connection, AF_INET, SOCK_STREAM },
	{ "tcp6", "socket", by_connection, AF_INET6, SOCK_STREAM },
	{ "tcp-idle", "socket", by_idle_server, AF_INET, SOCK_STREAM },
	{ "udp4", "socket", by_datagram, AF_INET, SOCK_DGRAM },
	{ "udp6", "socket", by_datagram, AF_INET6, SOCK_DGRAM },
	{ "udp-connected", "socket", by_connection, AF_INET, SOCK_DGRAM },
	{ "flock", "lock", by_lock, 0, 0 },
	{ "fcntl", "lock", by_lock, F_SETLKW, 0 },
	{ "ofd", "lock", by_lock, F_OFD_SETLK, 0 },
};

/* A case's number is twice its way's, and the role of its member. */
#define CASES (2 * (int)(sizeof(ways) / sizeof(*ways)))

struct board {
	struct pair real[CASES];
	struct pair bystanders[CASES];
};

static struct board *board;

static int global_pid(void)
{
	char name[16] = "";

	NEED(readlink("/proc/self", name, sizeof(name) - 1) > 0);
	return atoi(name);
}

/* The bystanders' guests wait until the real pair has left its objects in the module's tables. */
static void start(struct pair *pairs, enum role role, bool stays)
{
	pid_t child = fork();

	NEED(child >= 0);
	if (child)
		return;
	way = &ways[number / 2];
	pair = &pairs[number];
	pair->pid[role] = global_pid();
	snprintf(path, sizeof(path), "objects/meet%d-%d", label, number);
	if (role == GUEST)
		await(&pair->ready);
	if (role == GUEST && pairs == board->bystanders)
		await(&board->real[number].done[GUEST]);
	way->act(role);
	post(&pair->done[role]);
	await(&pair->done[!role]);
	if (stays)
		pause();
	_exit(0);
}

static void run_members(void)
{
	for (number = 0; number < CASES; number++)
		start(board->real, number % 2, false);
	for (int status; wait(&status) > 0;)
		NEED(!status);
	for (int i = 0; i < CASES; i++) {
		struct pair *real = &board->real[i], *others = &board->bystanders[i];
		enum role member = i % 2;

		await(&others->done[HOST]);
		await(&others->done[GUEST]);
		printf("%s,member-%s %s %d %d %d %d\n", ways[i / 2].name,
		       member == HOST ? "first" : "second", ways[i / 2].reason, real->pid[member],
		       real->pid[!member], member == HOST ? real->asked : real->answered,
		       member == HOST ? real->answered : real->asked);
	}
}

static void run_others(const char *who, bool bystanders)
{
	struct pair *pairs = bystanders ? board->bystanders : board->real;
	FILE *file;

	for (number = 0; number < CASES; number++) {
		start(pairs, !(number % 2), true);
		if (bystanders)
			start(pairs, number % 2, true);
		if (bystanders || number % 2 == GUEST)
			await(&pairs[number].ready);
	}
	file = fopen(who, "w");
	NEED(file && fprintf(file, "%d\n", global_pid()) > 0 && !fclose(file));
	pause();
}

int main(int argc, char **argv)
{
	int fd = open("board", O_RDWR | O_CREAT, 0600);

	if (argc != 3)
		errx(2, "usage: meet outsiders|members|bystanders LABEL");
	way = ways;
	label = atoi(argv[2]);
	NEED(!ftruncate(fd, sizeof(*board)));
	board = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	NEED(board != MAP_FAILED);
	if (!strcmp(argv[1], "members"))
		run_members();
	else
		run_others(argv[1], !strcmp(argv[1], "bystanders"));
	return 0;
}
