// SPDX-License-Identifier: GPL-2.0-only
/* The facts that the module gives about a member's descriptors, sockets, locks, memory and signals. */
/* guests: 6.1 arm64 intel */
#include <arpa/inet.h>
#include <pty.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "support/facts.h"
#include "support/stage.h"
#include "support/test.h"

#define PORT 2000
#define EVENTFDS 50
#define SHM_KEY 0x1234
#define SHM_SIZE 8192
#define SHM_PLACE 0x20000000

/* The descriptors by which the test finds each thing. */
enum {
	INHERITED = 100,
	CREATED,
	DIRECTORY,
	PIPE_END,
	FIFO,
	MASTER,
	SLAVE,
	MEMFD,
	EVENTFD,
	PAIRED,
	RECEIVED,
	BY_FCNTL,
	LISTENER,
	CLIENT,
	SERVER,
	UNIX_LISTENER,
	UNIX_CLIENT,
	UNIX_SERVER,
	DATAGRAM,
	IN_RANGE,
};

static void prepare(void)
{
	facts_pin(creat("inherited", 0600), INHERITED);
}

static void use_files(void)
{
	int ends[2];
	char byte;

	facts_pin(open("created", O_WRONLY | O_CREAT | O_APPEND, 0640), CREATED);
	CHECK(fcntl(CREATED, F_DUPFD, BY_FCNTL) == BY_FCNTL && !close(BY_FCNTL));
	CHECK(dup2(CREATED, IN_RANGE) == IN_RANGE && !close_range(IN_RANGE, IN_RANGE + 5, 0));
	facts_pin(open(".", O_RDONLY), DIRECTORY);
	CHECK(!pipe(ends) && !mkfifo("fifo", 0600));
	facts_pin(ends[0], PIPE_END);
	facts_pin(open("fifo", O_RDWR), FIFO);
	CHECK(!openpty(&ends[0], &ends[1], NULL, NULL, NULL) && !symlink(ptsname(ends[0]), "pty"));
	CHECK(write(facts_pin(ends[1], SLAVE), "x", 1) == 1);
	CHECK(read(facts_pin(ends[0], MASTER), &byte, 1) == 1);
	facts_pin(eventfd(0, 0), EVENTFD);
}

static void pass_descriptor(void)
{
	union {
		struct cmsghdr head;
		char room[CMSG_SPACE(sizeof(int))];
	} rights = { .head = { CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS } };
	struct msghdr message = { .msg_control = &rights, .msg_controllen = sizeof(rights) };
	int ends[2], fd = CREATED;

	CHECK(!socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
	memcpy(CMSG_DATA(&rights.head), &fd, sizeof(fd));
	CHECK(!sendmsg(ends[0], &message, 0) && !recvmsg(facts_pin(ends[1], PAIRED), &message, 0));
	memcpy(&fd, CMSG_DATA(&rights.head), sizeof(fd));
	facts_pin(fd, RECEIVED);
}

static void connect_to_self(const void *address, socklen_t size, int listener)
{
	int family = ((const struct sockaddr *)address)->sa_family;

	facts_pin(socket(family, SOCK_STREAM, 0), listener);
	CHECK(!bind(listener, address, size) && !listen(listener, 1));
	CHECK(!connect(facts_pin(socket(family, SOCK_STREAM, 0), listener + 1), address, size));
	facts_pin(accept(listener, NULL, NULL), listener + 2);
}

static void use_sockets(void)
{
	struct sockaddr_in v4 = { AF_INET, htons(PORT), { inet_addr("127.0.0.9") }, {} };
	struct sockaddr_in6 v6 = { AF_INET6, htons(PORT), 0, IN6ADDR_LOOPBACK_INIT, 0 };
	struct sockaddr_un abstract = { AF_UNIX, "\0name" };

	connect_to_self(&v4, sizeof(v4), LISTENER);
	connect_to_self(&abstract, sizeof(abstract.sun_family) + 5, UNIX_LISTENER);
	facts_pin(socket(AF_INET6, SOCK_DGRAM, 0), DATAGRAM);
	CHECK(sendto(DATAGRAM, "x", 1, 0, (void *)&v6, sizeof(v6)) == 1);
}

static void use_locks_and_memory(void)
{
	struct flock lock = { .l_type = F_WRLCK };
	int id = shmget(SHM_KEY, SHM_SIZE, IPC_CREAT | 0600);

	CHECK(!flock(CREATED, LOCK_SH | LOCK_NB) && !flock(CREATED, LOCK_UN));
	CHECK(!fcntl(CREATED, F_SETLKW, &lock) && fcntl(CREATED, F_OFD_SETLK, &lock));
	CHECK(shmat(id, (void *)SHM_PLACE, SHM_RDONLY) != MAP_FAILED && !shmdt((void *)SHM_PLACE));
	facts_pin(memfd_create("name", 0), MEMFD);
	CHECK(mmap((void *)SHM_PLACE, SHM_SIZE, PROT_WRITE, MAP_SHARED, MEMFD, 0) != MAP_FAILED);
}

static void victim(void)
{
	stage_post("victim");
	pause();
}

/* One CPU has the records in their order. */
static void act(void)
{
	pin_to_cpu(usable_cpu(0));
	use_files();
	pass_descriptor();
	use_sockets();
	use_locks_and_memory();
	stage_fork(victim);
	finish_with(stage_poster("victim"), SIGKILL);
}

static void expect_object(struct __test_metadata *_metadata, const struct raw *raw, int fd,
			  enum appfp_object_kind kind, const char *name, int op)
{
	const struct appfp_object_info *object = facts_object(raw, fd);
	bool installed = false;

	EXPECT_EQ(kind, object->kind);
	EXPECT_TRUE(g_pattern_match_simple(name, object->name))
	TH_LOG("%s is not %s", object->name, name);
	for_each_record(appfp_descriptor, record, raw, APPFP_RECORD_DESCRIPTOR)
		installed |= record->object == object->id && (int)record->op == op;
	EXPECT_TRUE(installed)
	TH_LOG("%s has no operation %d", name, op);
}

#define EXPECT_OBJECT(fd, kind, name, op) \
	expect_object(_metadata, raw, fd, APPFP_OBJECT_##kind, name, APPFP_FD_##op)

static void expect_objects(struct __test_metadata *_metadata, const struct raw *raw)
{
	const struct appfp_object_info *created = facts_object(raw, CREATED);
	struct stat truth;

	EXPECT_OBJECT(CREATED, FILE, g_canonicalize_filename("created", NULL), OPEN);
	EXPECT_OBJECT(DIRECTORY, FILE, g_get_current_dir(), OPEN);
	EXPECT_OBJECT(PIPE_END, PIPE, "pipe:[*]", PIPE);
	EXPECT_OBJECT(FIFO, FIFO, g_canonicalize_filename("fifo", NULL), OPEN);
	EXPECT_OBJECT(MASTER, PTY, g_file_read_link("pty", NULL), OPEN);
	EXPECT_OBJECT(MEMFD, SHM, "/memfd:name*", OPEN);
	EXPECT_OBJECT(EVENTFD, OTHER, "anon_inode:[eventfd]", OTHER);
	EXPECT_OBJECT(PAIRED, SOCKET, "socket:[*]", SOCKETPAIR);
	EXPECT_OBJECT(RECEIVED, FILE, created->name, RECEIVE);
	EXPECT_OBJECT(CLIENT, SOCKET, "socket:[*]", SOCKET);
	EXPECT_OBJECT(SERVER, SOCKET, "socket:[*]", ACCEPT);
	CHECK(!stat("created", &truth));
	EXPECT_EQ(truth.st_mode, created->mode);
	EXPECT_EQ(truth.st_ino, created->inode);
	EXPECT_EQ(facts_object(raw, MASTER)->id, facts_object(raw, SLAVE)->id);
	EXPECT_EQ(1, facts_traffic(raw, facts_object(raw, SLAVE)->id).read_bytes);
}

static void expect_descriptors(struct __test_metadata *_metadata, const struct raw *raw)
{
	__u64 created = facts_object(raw, CREATED)->id;

	EXPECT_EQ(APPFP_OPEN_WRITE,
		  facts_descriptor(raw, APPFP_FD_INHERIT, INHERITED)->flags & ~APPFP_OPEN_CREATED);
	EXPECT_EQ(APPFP_OPEN_WRITE | APPFP_OPEN_APPEND | APPFP_OPEN_CREATED,
		  facts_descriptor(raw, APPFP_FD_DUP, CREATED)->flags);
	EXPECT_EQ(CREATED, facts_descriptor(raw, APPFP_FD_DUP, BY_FCNTL)->other);
	EXPECT_EQ(created, facts_descriptor(raw, APPFP_FD_CLOSE, BY_FCNTL)->object);
	EXPECT_EQ(created, facts_object(raw, IN_RANGE)->id);
	EXPECT_EQ(IN_RANGE + 5, facts_descriptor(raw, APPFP_FD_CLOSE_RANGE, IN_RANGE)->other);
}

static const struct appfp_socket *socket_at(const struct raw *raw, int fd, enum appfp_socket_op op)
{
	for_each_record(appfp_socket, record, raw, APPFP_RECORD_SOCKET)
		if (record->object == facts_object(raw, fd)->id && record->op == op)
			return record;
	fail("descriptor %d has no socket record of operation %d", fd, op);
}

static char *text_of(const struct appfp_address *address)
{
	char ip[INET6_ADDRSTRLEN];

	return g_strdup_printf("%s %u", inet_ntop(AF_INET6, address->ip, ip, sizeof(ip)),
			       address->port);
}

static void expect_sockets(struct __test_metadata *_metadata, const struct raw *raw)
{
	const struct appfp_socket *client = socket_at(raw, CLIENT, APPFP_SOCKET_CONNECT);
	const struct appfp_socket *server = socket_at(raw, SERVER, APPFP_SOCKET_SEEN);
	const char *address = "::ffff:127.0.0.9 " G_STRINGIFY(PORT);

	EXPECT_STREQ(address, text_of(&socket_at(raw, LISTENER, APPFP_SOCKET_BIND)->local));
	EXPECT_EQ(APPFP_SOCKET_LISTENING, socket_at(raw, LISTENER, APPFP_SOCKET_LISTEN)->flags);
	EXPECT_STREQ(address, text_of(&client->remote));
	EXPECT_STREQ(address, text_of(&server->local));
	EXPECT_STREQ(text_of(&client->local), text_of(&server->remote));
	EXPECT_EQ(APPFP_SOCKET_HAS_PEER | APPFP_SOCKET_LOCAL_PEER, client->flags);
	EXPECT_STREQ("::1 " G_STRINGIFY(PORT),
		     text_of(&socket_at(raw, DATAGRAM, APPFP_SOCKET_SEND_TO)->remote));
	client = socket_at(raw, UNIX_CLIENT, APPFP_SOCKET_CONNECT);
	server = socket_at(raw, UNIX_SERVER, APPFP_SOCKET_SEEN);
	EXPECT_EQ(client->cookie, server->peer_cookie);
	EXPECT_EQ(server->cookie, client->peer_cookie);
	EXPECT_STREQ("@name", server->names[0]);
	EXPECT_STREQ("@name", client->names[1]);
}

static void expect_locks(struct __test_metadata *_metadata, const struct raw *raw)
{
	static const __u16 truths[][4] = {
		{ APPFP_LOCK_FLOCK, APPFP_LOCK_SHARED, 0, 0 },
		{ APPFP_LOCK_FLOCK, APPFP_LOCK_UNLOCK, 1, 0 },
		{ APPFP_LOCK_POSIX, APPFP_LOCK_EXCLUSIVE, 1, 0 },
		{ APPFP_LOCK_OFD, APPFP_LOCK_EXCLUSIVE, 0, EAGAIN },
	};
	size_t i = 0;

	ASSERT_EQ(G_N_ELEMENTS(truths), raw_count(raw, APPFP_RECORD_LOCK));
	for_each_record(appfp_lock, lock, raw, APPFP_RECORD_LOCK) {
		__u16 seen[] = { lock->kind, lock->mode, lock->waits, lock->error };

		EXPECT_EQ(facts_object(raw, CREATED)->id, lock->object);
		EXPECT_EQ(0, memcmp(truths[i++], seen, sizeof(seen)));
	}
}

static void expect_memory(struct __test_metadata *_metadata, const struct raw *raw)
{
	const struct appfp_memory *record = NULL, *seen[4];

	ASSERT_EQ(G_N_ELEMENTS(seen), raw_count(raw, APPFP_RECORD_MEMORY));
	for (size_t i = 0; i < G_N_ELEMENTS(seen); i++)
		seen[i] = record = raw_next(raw, APPFP_RECORD_MEMORY, record);
	EXPECT_EQ(SHM_KEY, seen[0]->key);
	EXPECT_EQ(shmget(SHM_KEY, 0, 0), seen[0]->shmid);
	EXPECT_EQ(SHM_SIZE, seen[1]->size);
	EXPECT_EQ(APPFP_OPEN_READ, seen[1]->flags);
	EXPECT_EQ(APPFP_MEMORY_DETACH, seen[2]->op);
	EXPECT_EQ(facts_object(raw, MEMFD)->id, seen[3]->object);
	for (size_t i = 1; i < G_N_ELEMENTS(seen); i++)
		EXPECT_EQ(SHM_PLACE, seen[i]->address);
}

DISCOVERY_TEST(each_fact_has_its_record)
{
	const struct appfp_signal *sent;
	struct raw raw;

	stage_isolate();
	raw = stage_record("--discover", prepare, act);
	expect_objects(_metadata, &raw);
	expect_descriptors(_metadata, &raw);
	expect_sockets(_metadata, &raw);
	expect_locks(_metadata, &raw);
	expect_memory(_metadata, &raw);
	ASSERT_EQ(1, raw_count(&raw, APPFP_RECORD_SIGNAL));
	sent = raw_next(&raw, APPFP_RECORD_SIGNAL, NULL);
	EXPECT_EQ(SIGKILL, sent->signal);
	EXPECT_EQ(stage_poster("root"), sent->pid);
	EXPECT_EQ(raw_task(&raw, APPFP_RECORD_FORK, stage_poster("victim"))->thread, sent->target);
}

static void count_on(int fd)
{
	CHECK(fd >= 0 && !eventfd_write(fd, 1));
}

/* The kernel gives each of these the memory of one that was closed a moment before. */
static void use_eventfds(void)
{
	int shared = eventfd(0, 0);

	count_on(shared);
	if (!fork()) {
		count_on(dup(shared));
		_exit(0);
	}
	wait(NULL);
	for (int i = 0; i < EVENTFDS; i++) {
		int fd = eventfd(0, 0);

		count_on(fd);
		close(fd);
		close(epoll_create1(0));
		g_usleep(1000);
	}
}

DISCOVERY_TEST(each_eventfd_is_an_object_of_its_own)
{
	unsigned int eventfds = 0, epolls = 0, shared = 0;
	struct raw raw = stage_record("--discover", NULL, use_eventfds);
	json_t *objects = get_array(read_json("trace --profile --all"), "objects"), *object;
	size_t i;

	json_array_foreach(objects, i, object) {
		bool is_eventfd = g_str_equal(get_string(object, "name"), "anon_inode:[eventfd]");

		eventfds += is_eventfd;
		shared += is_eventfd && json_array_size(get_array(object, "users")) > 1;
		epolls += g_str_equal(get_string(object, "name"), "anon_inode:[eventpoll]");
	}
	EXPECT_EQ(EVENTFDS + 1, eventfds);
	EXPECT_EQ(1, shared);
	EXPECT_EQ(EVENTFDS, epolls);
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_LOST));
}

TEST_HARNESS_MAIN
