// SPDX-License-Identifier: GPL-2.0-only
/* Peers in other network namespaces: across veth pairs, a bridge, NAT and a proxy. */
/* guests: 6.1 intel */
#include <net/if.h>
#include <netinet/ip.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <linux/if_tun.h>

#include "support/actors.h"
#include "support/network.h"
#include "support/stage.h"
#include "support/test.h"

#define FRAGMENTED 4000
#define ANY (-1)

struct route {
	enum place client, server;
	const char *address;	/* that the client asks for */
	const char *real;	/* that DNAT makes of it, if any */
	const char *masquerade; /* the rule */
};

static const struct route over_veth[] = {
	{ OUTSIDE, HOST, "10.0.0.1", NULL, NULL },
	{ HOST, OUTSIDE, "fd10::2", NULL, NULL },
};

static const struct route over_bridge[] = {
	{ LEFT, RIGHT, "172.17.0.3", NULL, NULL },
	{ LEFT, RIGHT, "fd17::3", NULL, NULL },
	/* A published port, from afar and from the host. */
	{ OUTSIDE, RIGHT, "10.0.0.1", "172.17.0.3", NULL },
	{ OUTSIDE, RIGHT, "fd10::1", "[fd17::3]", NULL },
	{ HOST, RIGHT, "127.0.0.1", "172.17.0.3", "masquerade" },
	/* A service's address, as kube-proxy has it. */
	{ LEFT, RIGHT, "10.96.0.1", "172.17.0.3", "masquerade fully-random" },
	{ LEFT, RIGHT, "fd96::1", "[fd17::3]", "masquerade fully-random" },
};

/* Each route has a talk over TCP and one over UDP, and each of those with either side recorded. */
struct talk {
	const struct route *route;
	int type;
	bool member_serves;
	int port, asked_port, client_port;
	int request, answer; /* in bytes */
	int server_fd;
};

static struct network network;
static struct talk talks[4 * G_N_ELEMENTS(over_bridge)], *talks_end;

#define for_each_talk(talk) for (struct talk *talk = talks; talk < talks_end; talk++)

static void plan_talks(const struct route *routes, size_t count)
{
	talks_end = talks + 4 * count;
	for_each_talk(talk) {
		int number = talk - talks;

		*talk = (struct talk){
			.route = &routes[number / 4],
			.type = number & 2 ? SOCK_DGRAM : SOCK_STREAM,
			.member_serves = number & 1,
			.port = 2000 + number,
			.asked_port = (routes[number / 4].real ? 3000 : 2000) + number,
			.client_port = 4000 + number,
			.request = (number % 3 ? 100 : FRAGMENTED) + number,
			.answer = 300 + number,
		};
	}
}

static void publish_ports(const struct network *in)
{
	GString *dnat = g_string_new(NULL), *snat = g_string_new(NULL);

	for_each_talk(talk) {
		const char *protocol = talk->type == SOCK_DGRAM ? "udp" : "tcp";
		const struct route *route = talk->route;

		if (route->real)
			g_string_append_printf(dnat, "%s dport %d dnat %s to %s:%d\n", protocol,
					       talk->asked_port, *route->real == '[' ? "ip6" : "ip",
					       route->real, talk->port);
		if (route->masquerade)
			g_string_append_printf(snat, "%s dport %d %s\n", protocol, talk->port,
					       route->masquerade);
	}
	write_text("rules",
		   g_strdup_printf("table inet nat {\n"
				   "chain in { type nat hook prerouting priority -100\n%s}\n"
				   "chain own { type nat hook output priority -100\n%s}\n"
				   "chain out { type nat hook postrouting priority 100\n%s}\n}\n",
				   dnat->str, dnat->str, snat->str));
	network_enter(in, HOST);
	must_run("exec nft -f rules");
}

static void open_server(struct talk *talk)
{
	network_enter(&network, talk->route->server);
	talk->server_fd = network_bind(talk->type, talk->route->address, talk->port);
	CHECK(talk->type == SOCK_DGRAM || !listen(talk->server_fd, 1));
}

static char bytes[2 * FRAGMENTED];

static void serve(const struct talk *talk)
{
	int fd = talk->type == SOCK_DGRAM ? talk->server_fd : accept(talk->server_fd, NULL, NULL);
	struct sockaddr_storage client;
	socklen_t size = sizeof(client);

	CHECK(recvfrom(fd, bytes, talk->request, MSG_WAITALL, (struct sockaddr *)&client, &size) ==
	      talk->request);
	CHECK(sendto(fd, bytes, talk->answer, 0, size ? (struct sockaddr *)&client : NULL, size) ==
	      talk->answer);
}

static int send_request(const struct talk *talk)
{
	int fd;

	network_enter(&network, talk->route->client);
	fd = network_bind(talk->type, talk->route->address, talk->client_port);
	CHECK(!network_connect(fd, talk->route->address, talk->asked_port));
	CHECK(write(fd, bytes, talk->request) == talk->request);
	return fd;
}

static void hear(const struct talk *talk, int fd)
{
	CHECK(recv(fd, bytes, talk->answer, MSG_WAITALL) == talk->answer);
}

static void play(const struct talk *talk, bool serves)
{
	if (serves)
		serve(talk);
	else
		hear(talk, send_request(talk));
}

static void open_members_servers(void)
{
	for_each_talk(talk)
		if (talk->member_serves)
			open_server(talk);
}

static void member(void)
{
	stage_await("outsiders");
	stage_await("bystander");
	stage_post("begun");
	for_each_talk(talk)
		play(talk, talk->member_serves);
	stage_await("bystander-done");
	stage_await("outsiders-done");
}

static const struct talk *current_talk;

static char *outsiders_name(const struct talk *talk)
{
	return g_strdup_printf("outsider-%d", talk->port);
}

static void outsider(void)
{
	stage_post(outsiders_name(current_talk));
	play(current_talk, !current_talk->member_serves);
}

/* Each talk has a process of its own, since one that has joined stays. */
static void play_outsiders(void)
{
	for_each_talk(talk)
		if (!talk->member_serves)
			open_server(talk);
	stage_post("outsiders");
	stage_await("begun");
	for (current_talk = talks; current_talk < talks_end; current_talk++)
		CHECK(!finish(stage_fork(outsider)));
	stage_post("outsiders-done");
}

/* In its own network it has the same addresses, ports and bytes as each talk, just afterwards. */
static void play_bystander(void)
{
	for_each_talk(talk)
		open_server(talk);
	stage_post("bystander");
	for_each_talk(talk) {
		int fd;

		stage_await(outsiders_name(talk));
		fd = send_request(talk);
		serve(talk);
		hear(talk, fd);
	}
	stage_post("bystander-done");
	pause();
}

/* The socket through which a process moved exactly these bytes. */
static json_t *socket_of(const json_t *graph, pid_t pid, int in, int out)
{
	json_t *edge, *object;
	size_t i, j;

	json_array_foreach(get_array(graph, "edges"), i, edge) {
		if (get_number(edge, "pid") != pid || get_number(edge, "read_bytes") != in ||
		    (out != ANY && get_number(edge, "written_bytes") != out))
			continue;
		json_array_foreach(get_array(graph, "objects"), j, object)
			if (get_number(object, "id") == get_number(edge, "object"))
				return object;
	}
	fail("pid %d did not read %d and write %d bytes:\n%s", pid, in, out,
	     must_run("appfp-read trace --graph --all"));
}

static char *flags_of(const json_t *object)
{
	return json_dumps(get_array(object, "unseen"), 0);
}

static void expect_talk(struct __test_metadata *_metadata, const json_t *graph,
			const struct talk *talk)
{
	pid_t root = stage_poster("root"), other = stage_poster(outsiders_name(talk));
	json_t *server = socket_of(graph, talk->member_serves ? root : other, talk->request,
				   talk->answer);
	/* A sender joins once its datagram has arrived, which can be after its call has returned. */
	bool late = talk->member_serves && talk->type == SOCK_DGRAM;
	json_t *client = socket_of(graph, talk->member_serves ? other : root, talk->answer,
				   late ? ANY : talk->request);

	EXPECT_STREQ("socket", stage_joined(graph, other));
	EXPECT_STREQ("[]", flags_of(server));
	EXPECT_STREQ("[]", flags_of(client));
	if (talk->type == SOCK_STREAM)
		EXPECT_EQ(server, client);
	if (talk->type == SOCK_DGRAM)
		EXPECT_TRUE(json_equal(get_array(client, "peers"),
				       json_pack("[O]", json_object_get(server, "id"))));
	if (talk->member_serves)
		EXPECT_EQ(1, json_array_size(get_array(client, "peers")));
	if (talk->route->real && !late)
		EXPECT_CONTAINS(get_string(client, "name"),
				g_strdup_printf(":%d -> %s:%d", talk->asked_port, talk->route->real,
						talk->port));
}

static void expect_talks(struct __test_metadata *_metadata, bool bridged)
{
	struct network twin = network_make(bridged), real = network_make(bridged);
	json_t *graph;

	if (bridged) {
		publish_ports(&twin);
		publish_ports(&real);
	}
	network = twin;
	stage_fork(play_bystander);
	network = real;
	stage_fork(play_outsiders);
	stage_record("--discover", open_members_servers, member);
	graph = read_json("trace --graph");
	for_each_talk(talk)
		expect_talk(_metadata, graph, talk);
	EXPECT_EQ(1 + (talks_end - talks), json_array_size(get_array(graph, "processes")));
	EXPECT_TRUE(json_is_true(json_object_get(graph, "complete")));
}

DISCOVERY_TEST(peers_join_across_a_veth_pair)
{
	REQUIRE(network_has("veth"), "needs veth pairs");
	plan_talks(over_veth, G_N_ELEMENTS(over_veth));
	expect_talks(_metadata, false);
}

DISCOVERY_TEST(peers_join_across_a_bridge_and_nat)
{
	REQUIRE(network_has("bridge"), "needs bridges");
	plan_talks(over_bridge, G_N_ELEMENTS(over_bridge));
	expect_talks(_metadata, true);
}

static int dial(enum place from, const char *address, int port, int own_port)
{
	int fd;

	network_enter(&network, from);
	fd = network_bind(SOCK_STREAM, address, own_port);
	CHECK(!network_connect(fd, address, port));
	return fd;
}

static int listen_in(enum place place, int port, int backlog)
{
	int fd;

	network_enter(&network, place);
	fd = network_bind(SOCK_STREAM, "::", port);
	CHECK(!listen(fd, backlog));
	return fd;
}

/* A backlog of 0 hides which end was accepted. It answers all but the last request. */
static void slow_server(const char *name, int port)
{
	int listener = listen_in(HOST, port, 0), fd;

	CHECK(!prctl(PR_SET_NAME, name));
	stage_post(name);
	fd = accept(listener, NULL, NULL);
	for (int i = 0; i < 2 && receive_byte(fd); i++) {
		sleep_ms(100);
		send_byte(fd);
	}
	pause();
}

static void real_server(void)
{
	slow_server("real-server", 80);
}

static void idle_server(void)
{
	slow_server("idle-server", 81);
}

static void namesake_server(void)
{
	slow_server("namesake", 80);
}

static int old_connection;

static void connect_early(void)
{
	stage_await("real-server");
	old_connection = dial(OUTSIDE, "10.0.0.1", 80, 4000);
	send_byte(old_connection);
	CHECK(receive_byte(old_connection));
}

static void ask_again(void)
{
	send_byte(old_connection);
	CHECK(receive_byte(old_connection));
}

static void ask_in_vain(void)
{
	ask_again();
	send_byte(old_connection);
	stage_post("stuck");
	receive_byte(old_connection);
}

static void make_older_connections(void)
{
	network = network_make(false);
	stage_fork(namesake_server);
	stage_await("namesake");
	dial(OUTSIDE, "10.0.0.1", 80, 4000);
	network = network_make(false);
	stage_fork(real_server);
	stage_fork(idle_server);
	/* The client inherits this. It outlasts the client, so the idle server never wakes. */
	stage_await("idle-server");
	dial(OUTSIDE, "fd10::1", 81, 0);
}

DISCOVERY_TEST(connections_from_before_the_recording_are_followed)
{
	json_t *graph;

	REQUIRE(network_has("veth"), "needs veth pairs");
	make_older_connections();
	stage_record("--discover", connect_early, ask_again);
	graph = read_json("trace --graph");
	EXPECT_EQ(socket_of(graph, stage_poster("root"), 1, 1),
		  socket_of(graph, stage_poster("real-server"), 1, 1));
	EXPECT_EQ(2, json_array_size(get_array(graph, "processes")));
	EXPECT_CONTAINS(json_dumps(graph, 0), "local_peer");
	EXPECT_EQ(NULL, strstr(json_dumps(graph, 0), "remote_peer"));
}

static void stuck_client(void)
{
	connect_early();
	stage_post("client");
	stage_await("begun");
	ask_in_vain();
}

/* One wait ends, so its waker names the peer. For the other, the module has to search. */
MODULE_TEST(waits_name_the_program_in_the_other_namespace)
{
	pid_t recorder;
	json_t *client;

	REQUIRE(network_has("veth"), "needs veth pairs");
	make_older_connections();
	stage_fork(stuck_client);
	recorder = recorder_start("-p %d", stage_poster("client"));
	stage_post("begun");
	stage_await("stuck");
	sleep_ms(200);
	recorder_stop(recorder);
	client = json_array_get(get_array(read_json("trace --rank"), "programs"), 0);
	EXPECT_BETWEEN(cause_ns(client, "peer", "real-server"), 200 * MS, 60000 * MS);
	EXPECT_BETWEEN(cause_ns(client, "peer", "namesake"), 0, 0);
}

static void relay_one(int listener)
{
	int client = accept(listener, NULL, NULL), server = dial(HOST, "10.0.0.2", 80, 0);

	CHECK(receive_byte(client));
	send_byte(server);
	CHECK(receive_byte(server));
	send_byte(client);
}

static void play_proxy(void)
{
	int listener = listen_in(HOST, 8080, 1);

	CHECK(!prctl(PR_SET_NAME, "docker-proxy"));
	stage_post("proxy");
	for (;;)
		relay_one(listener);
}

static void container(void)
{
	int listener = listen_in(OUTSIDE, 80, 1);

	stage_post("container");
	for (int i = 0; i < 2; i++) {
		int fd = accept(listener, NULL, NULL);

		CHECK(receive_byte(fd));
		send_byte(fd);
	}
	stage_await("second");
}

static void ask_proxy(const char *name)
{
	int fd;

	stage_await("proxy");
	stage_await("container");
	fd = dial(HOST, "127.0.0.1", 8080, 0);
	send_byte(fd);
	CHECK(receive_byte(fd));
	stage_post(name);
}

static void first_client(void)
{
	ask_proxy("first");
	stage_await("second");
}

static void second_client(void)
{
	stage_await("first");
	ask_proxy("second");
}

static json_t *record_around_proxy(void (*recorded)(void), void (*other)(void))
{
	network = network_make(false);
	stage_fork(play_proxy);
	stage_fork(other);
	stage_fork(second_client);
	stage_record("--discover", NULL, recorded);
	return read_json("trace --graph");
}

DISCOVERY_TEST(client_finds_the_server_behind_a_ports_proxy)
{
	json_t *graph;

	REQUIRE(network_has("veth"), "needs veth pairs");
	graph = record_around_proxy(first_client, container);
	EXPECT_STREQ("socket", stage_joined(graph, stage_poster("proxy")));
	EXPECT_STREQ("socket", stage_joined(graph, stage_poster("container")));
	EXPECT_STREQ("never", stage_joined(graph, stage_poster("second")));
}

DISCOVERY_TEST(server_finds_the_clients_behind_a_ports_proxy)
{
	json_t *graph;

	REQUIRE(network_has("veth"), "needs veth pairs");
	graph = record_around_proxy(container, first_client);
	EXPECT_STREQ("socket", stage_joined(graph, stage_poster("first")));
	EXPECT_STREQ("socket", stage_joined(graph, stage_poster("second")));
}

static __u16 checksum(const void *data, size_t size, __u32 sum)
{
	for (const __u16 *word = data; size; size -= 2)
		sum += *word++;
	while (sum >> 16)
		sum = (sum & 0xffff) + (sum >> 16);
	return ~sum;
}

struct packet {
	struct iphdr ip;
	struct tcphdr tcp; /* UDP has its ports in the same place */
	char rest[1500];
};

/* Makes a SYN into its answer, and a datagram into its echo. Returns false for anything else. */
static bool turn_round(struct packet *packet, size_t size)
{
	struct packet old = *packet;
	bool is_syn = old.ip.protocol == IPPROTO_TCP && old.tcp.syn;

	if (old.ip.version != 4 || (!is_syn && old.ip.protocol != IPPROTO_UDP))
		return false;
	packet->ip.saddr = old.ip.daddr;
	packet->ip.daddr = old.ip.saddr;
	packet->ip.id++;
	packet->ip.check = 0;
	packet->ip.check = checksum(packet, sizeof(old.ip), 0);
	packet->tcp.source = old.tcp.dest;
	packet->tcp.dest = old.tcp.source;
	if (!is_syn)
		return true;
	packet->tcp.ack = 1;
	packet->tcp.ack_seq = htonl(ntohl(old.tcp.seq) + 1);
	packet->tcp.seq = htonl(12345);
	packet->tcp.check = 0;
	packet->tcp.check = checksum(&packet->ip.saddr, size - offsetof(struct iphdr, saddr),
				     htons(IPPROTO_TCP) + htons(size - sizeof(old.ip)));
	return true;
}

/* Behind a tun device, it answers as another machine would: through no socket of this kernel's. */
static void other_machine(void)
{
	struct ifreq device = { .ifr_name = "wire", .ifr_flags = IFF_TUN | IFF_NO_PI };
	int fd = open("/dev/net/tun", O_RDWR);
	struct packet packet;

	CHECK(!ioctl(fd, TUNSETIFF, &device));
	write_text("/proc/sys/net/ipv4/tcp_timestamps", "0");
	network_configure("address add 10.9.0.1/24 dev wire\nlink set wire up\n");
	stage_post("wired");
	for (ssize_t size; (size = read(fd, &packet, sizeof(packet))) > 0;)
		CHECK(!turn_round(&packet, size) || write(fd, &packet, size) == size);
}

static void call_other_machine(void)
{
	int stream, datagrams;

	stage_await("wired");
	stream = network_bind(SOCK_STREAM, "10.9.0.2", 0);
	datagrams = network_bind(SOCK_DGRAM, "10.9.0.2", 0);
	CHECK(!network_connect(stream, "10.9.0.2", 80) && write(stream, bytes, 7) == 7);
	CHECK(!network_connect(datagrams, "10.9.0.2", 7));
	for (int i = 0; i < 10; i++) {
		send_byte(datagrams);
		CHECK(receive_byte(datagrams));
	}
}

DISCOVERY_TEST(peer_on_another_machine_is_flagged)
{
	json_t *graph;

	REQUIRE(network_has("veth") && !access("/dev/net/tun", F_OK), "needs a tun device");
	stage_isolate();
	stage_fork(other_machine);
	stage_record("--discover", NULL, call_other_machine);
	graph = read_json("trace --graph");
	EXPECT_STREQ("[\"remote_peer\"]", flags_of(socket_of(graph, stage_poster("root"), 0, 7)));
	EXPECT_STREQ("[\"remote_peer\"]", flags_of(socket_of(graph, stage_poster("root"), 10, 10)));
	EXPECT_EQ(1, json_array_size(get_array(graph, "processes")));
}

TEST_HARNESS_MAIN
