// SPDX-License-Identifier: GPL-2.0-only
/* What discovery sees of io_uring, against the results of the operations themselves. */
/* guests: 6.1 intel */
#include <arpa/inet.h>
#include <sys/uio.h>

#include "support/actors.h"
#include "support/network.h"
#include "support/stage.h"
#include "support/test.h"
#include "support/uring.h"

#define FIXED .flags = IOSQE_FIXED_FILE
#define MULTISHOT_READ .ioprio = IORING_RECV_MULTISHOT, .user_data = 7
#define REQUEST 100
#define ANSWER 1000
#define ROUNDS 3

static const unsigned int setups[] = {
	0,
	IORING_SETUP_SQPOLL,
	IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN,
};

static char *path_of(const char *name, size_t setup)
{
	return g_canonicalize_filename(g_strdup_printf("%s-%zu", name, setup), NULL);
}

/* Each operation moves another power of two, so a sum shows which of them was miscounted. */
static void use_file(int fd, __u8 flags)
{
	struct iovec vector[] = { { uring_buffer, 1 }, { uring_buffer, 3 } };

	CHECK(URING_DO(WRITE, .fd = fd, .flags = flags, URING_BYTES(1)) == 1);
	CHECK(URING_DO(WRITE_FIXED, .fd = fd, .flags = flags, URING_BYTES(2)) == 2);
	CHECK(URING_DO(WRITEV, .fd = fd, .flags = flags, .addr = (unsigned long)vector, .len = 2) ==
	      4);
	CHECK(URING_DO(WRITE, .fd = fd, .flags = flags | IOSQE_ASYNC, URING_BYTES(64)) == 64);
	CHECK(!URING_DO(FSYNC, .fd = fd, .flags = flags));
	CHECK(URING_DO(READV, .fd = fd, .flags = flags, .addr = (unsigned long)vector, .len = 2) ==
	      4);
	CHECK(URING_DO(READ_FIXED, .fd = fd, .flags = flags, URING_BYTES(8)) == 8);
	CHECK(URING_DO(READ, .fd = fd, .flags = flags | IOSQE_ASYNC, URING_BYTES(16)) == 16);
	CHECK(URING_DO(READ, .fd = fd, .flags = flags, URING_BYTES(999)) == 64);
	CHECK(URING_DO(READ, .fd = fd, .flags = flags, .addr = 1, .len = 9) == -EFAULT);
}

static int open_in_ring(const char *path, int direct_slot)
{
	return URING_DO(OPENAT, .fd = AT_FDCWD, .addr = (unsigned long)path, .len = 0600,
			.open_flags = O_RDWR | O_CREAT, .file_index = direct_slot + 1);
}

static void use_files(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(setups); i++) {
		int fd;

		uring_open(setups[i]);
		fd = open_in_ring(path_of("plain", i), -1);
		use_file(fd, 0);
		CHECK(!URING_DO(CLOSE, .fd = fd));
		uring_register_file(1, open(path_of("registered", i), O_RDWR | O_CREAT, 0600));
		use_file(1, IOSQE_FIXED_FILE);
		CHECK(!open_in_ring(path_of("direct", i), 2));
		use_file(2, IOSQE_FIXED_FILE);
	}
}

static json_t *edge_to(const json_t *graph, pid_t pid, const char *part_of_name)
{
	json_t *edge, *object;
	size_t i, j;

	json_array_foreach(get_array(graph, "edges"), i, edge)
		json_array_foreach(get_array(graph, "objects"), j, object)
			if (get_number(edge, "pid") == pid &&
			    get_number(edge, "object") == get_number(object, "id") &&
			    g_str_has_suffix(get_string(object, "name"), part_of_name))
				return edge;
	fail("pid %d has no edge to %s:\n%s", pid, part_of_name,
	     must_run("appfp-read trace --graph --all"));
}

static void expect_edge(struct __test_metadata *_metadata, const json_t *edge, int in, int out,
			const char *use)
{
	EXPECT_BETWEEN(get_number(edge, "read_bytes"), in, in);
	EXPECT_BETWEEN(get_number(edge, "written_bytes"), out, out);
	EXPECT_CONTAINS(json_dumps(get_array(edge, "uses"), 0), use);
}

static void expect_complete(struct __test_metadata *_metadata, const json_t *graph)
{
	EXPECT_EQ(NULL, strstr(json_dumps(get_array(graph, "processes"), 0), "[\"io_uring\"]"));
	EXPECT_STREQ("[]", json_dumps(get_array(graph, "gaps"), 0));
}

DISCOVERY_TEST(reads_and_writes_of_files_are_counted)
{
	static const char *const names[] = { "plain", "registered", "direct" };
	json_t *graph;

	REQUIRE(uring_works(), "needs the io_uring of Linux 6.1");
	stage_record("--discover", NULL, use_files);
	graph = read_json("trace --graph");
	for (size_t i = 0; i < G_N_ELEMENTS(setups); i++) {
		for (size_t j = 0; j < G_N_ELEMENTS(names); j++) {
			json_t *edge = edge_to(graph, stage_poster("root"), path_of(names[j], i));

			expect_edge(_metadata, edge, 4 + 8 + 16 + 64, 1 + 2 + 4 + 64, "created");
			EXPECT_BETWEEN(get_number(edge, "reads"), 4, 4);
		}
	}
	expect_complete(_metadata, graph);
}

static struct sockaddr_in loopback(int port)
{
	return (struct sockaddr_in){ .sin_family = AF_INET,
				     .sin_port = htons(port),
				     .sin_addr = { htonl(INADDR_LOOPBACK) } };
}

static int listen_on(int port)
{
	int fd = network_bind(SOCK_STREAM, "127.0.0.1", port);

	CHECK(!listen(fd, 1));
	return fd;
}

/* It makes no system call on its connection, which has no descriptor either. */
static void multishot_server(void)
{
	int slot;

	uring_open(0);
	uring_provide(2 * ROUNDS);
	URING_SUBMIT(ACCEPT, .fd = listen_on(81), .ioprio = IORING_ACCEPT_MULTISHOT,
		     .file_index = IORING_FILE_INDEX_ALLOC);
	stage_post("multishot");
	slot = uring_wait();
	URING_SUBMIT(RECV, .fd = slot, .flags = IOSQE_FIXED_FILE | IOSQE_BUFFER_SELECT,
		     MULTISHOT_READ);
	for (int answered = 0; answered < ROUNDS;) {
		int result = uring_wait();

		if (result == REQUEST)
			URING_SUBMIT(SEND, .fd = slot, FIXED, URING_BYTES(ANSWER));
		answered += result == ANSWER;
	}
}

static void polled_server(void)
{
	struct iovec vector = { uring_buffer, REQUEST };
	struct msghdr message = { .msg_iov = &vector, .msg_iovlen = 1 };
	int listener = listen_on(82), fd;

	uring_open(IORING_SETUP_SQPOLL);
	stage_post("polled");
	fd = URING_DO(ACCEPT, .fd = listener);
	for (int i = 0; i < ROUNDS; i++) {
		vector.iov_len = REQUEST;
		CHECK(URING_DO(RECV, .fd = fd, URING_BYTES(REQUEST), .msg_flags = MSG_PEEK) ==
		      REQUEST);
		CHECK(URING_DO(RECVMSG, .fd = fd, .addr = (unsigned long)&message) == REQUEST);
		vector.iov_len = ANSWER;
		CHECK(URING_DO(SENDMSG, .fd = fd, .addr = (unsigned long)&message) == ANSWER);
	}
}

/* Each result of a multishot recvmsg counts a header, and room for the sender's address. */
static void datagram_server(void)
{
	struct sockaddr_in client = loopback(93);
	struct msghdr message = { .msg_namelen = sizeof(client) };
	int fd = network_bind(SOCK_DGRAM, "127.0.0.1", 83);

	uring_open(setups[2]);
	uring_provide(2 * ROUNDS);
	stage_post("datagram");
	stage_await("begun");
	URING_SUBMIT(RECVMSG, .fd = fd, .addr = (unsigned long)&message,
		     .flags = IOSQE_BUFFER_SELECT, MULTISHOT_READ);
	for (int i = 0; i < ROUNDS; i++) {
		CHECK(uring_wait() > REQUEST);
		CHECK(sendto(fd, uring_buffer, ANSWER, 0, &client, sizeof(client)) == ANSWER);
	}
}

static void talk(int fd, __u8 flags, int port)
{
	struct sockaddr_in server = loopback(port);

	CHECK(!URING_DO(CONNECT, .fd = fd, .flags = flags, .addr = (unsigned long)&server,
			.off = sizeof(server)));
	for (int i = 0; i < ROUNDS; i++) {
		CHECK(URING_DO(SEND, .fd = fd, .flags = flags, URING_BYTES(REQUEST)) == REQUEST);
		CHECK(URING_DO(RECV, .fd = fd, .flags = flags, URING_BYTES(ANSWER)) == ANSWER);
	}
}

static void client(void)
{
	stage_post("client");
	stage_await("multishot");
	stage_await("polled");
	stage_await("datagram");
	uring_open(0);
	stage_post("begun");
	CHECK(!URING_DO(SOCKET, .fd = AF_INET, .off = SOCK_STREAM, .file_index = 1));
	talk(0, IOSQE_FIXED_FILE, 81);
	talk(URING_DO(SOCKET, .fd = AF_INET, .off = SOCK_STREAM), 0, 82);
	talk(network_bind(SOCK_DGRAM, "127.0.0.1", 93), 0, 83);
}

static void recorded_client(void)
{
	client();
	stage_await("served");
}

static void await_servers(void)
{
	pid_t servers[] = { stage_fork(multishot_server), stage_fork(polled_server),
			    stage_fork(datagram_server) };

	for (size_t i = 0; i < G_N_ELEMENTS(servers); i++)
		CHECK(!finish(servers[i]));
	stage_post("served");
}

static void expect_talks(struct __test_metadata *_metadata, const json_t *graph)
{
	static const char *const servers[][3] = {
		{ "multishot", "-> 127.0.0.1:81", "accepted" },
		{ "polled", "-> 127.0.0.1:82", "accepted" },
		{ "datagram", "udp *:83", "" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(servers); i++) {
		expect_edge(_metadata,
			    edge_to(graph, stage_poster("client"),
				    g_strdup_printf("-> 127.0.0.1:%zu", 81 + i)),
			    ROUNDS * ANSWER, ROUNDS * REQUEST, "connected");
		expect_edge(_metadata, edge_to(graph, stage_poster(servers[i][0]), servers[i][1]),
			    ROUNDS * REQUEST, ROUNDS * ANSWER, servers[i][2]);
	}
	expect_complete(_metadata, graph);
}

DISCOVERY_TEST(client_adopts_its_servers)
{
	json_t *graph;

	REQUIRE(uring_works(), "needs the io_uring of Linux 6.1");
	stage_isolate();
	stage_fork(await_servers);
	stage_record("--discover", NULL, recorded_client);
	graph = read_json("trace --graph");
	expect_talks(_metadata, graph);
	EXPECT_STREQ("socket", stage_joined(graph, stage_poster("multishot")));
	EXPECT_EQ(4, json_array_size(get_array(graph, "processes")));
}

static void staying_client(void)
{
	client();
	stage_post("talked");
}

static void recorded_servers(void)
{
	await_servers();
	stage_await("talked");
}

DISCOVERY_TEST(servers_adopt_their_client)
{
	json_t *graph;

	REQUIRE(uring_works(), "needs the io_uring of Linux 6.1");
	stage_isolate();
	stage_fork(staying_client);
	stage_record("--discover", NULL, recorded_servers);
	graph = read_json("trace --graph");
	expect_talks(_metadata, graph);
	EXPECT_STREQ("socket", stage_joined(graph, stage_poster("client")));
}

static void skip_a_completion(void)
{
	uring_open(0);
	URING_SUBMIT(WRITE, .fd = creat("/dev/null", 0), .flags = IOSQE_CQE_SKIP_SUCCESS,
		     URING_BYTES(1));
}

static void overflow(void)
{
	int fd = creat("/dev/null", 0);

	uring_open(0);
	for (int i = 0; i <= 2 * URING_ENTRIES; i++)
		URING_SUBMIT(WRITE, .fd = fd, URING_BYTES(1));
}

static void splice_pipes(void)
{
	int from[2], to[2];

	uring_open(0);
	CHECK(!pipe(from) && !pipe(to));
	send_byte(from[1]);
	CHECK(URING_DO(SPLICE, .splice_fd_in = from[0], .fd = to[1], .splice_off_in = -1, .off = -1,
		       .len = 1) == 1);
}

static void go_uncounted(void)
{
	CHECK(!finish(stage_fork(skip_a_completion)) && !finish(stage_fork(overflow)) &&
	      !finish(stage_fork(splice_pipes)));
}

DISCOVERY_TEST(what_cannot_be_counted_is_flagged)
{
	json_t *graph, *process;
	size_t i;

	REQUIRE(uring_works(), "needs the io_uring of Linux 6.1");
	stage_record("--discover", NULL, go_uncounted);
	graph = read_json("trace --graph");
	EXPECT_EQ(4, json_array_size(get_array(graph, "processes")));
	json_array_foreach(get_array(graph, "processes"), i, process)
		EXPECT_STREQ(i ? "[\"io_uring\"]" : "[]",
			     json_dumps(get_array(process, "unseen"), 0));
	EXPECT_TRUE(json_is_false(json_object_get(graph, "complete")));
}

TEST_HARNESS_MAIN
