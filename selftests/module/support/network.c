// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <netdb.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "network.h"
#include "shell.h"

static void load_modules(void)
{
	char *pattern = g_strdup_printf("%s/.build/network/%s/*.ko", g_getenv("APPFP_SOURCE") ?: "",
					g_getenv("APPFP_GUEST") ?: "");
	glob_t modules = {};

	if (!access("/sys/module/nft_masq", F_OK) || glob(pattern, 0, NULL, &modules))
		return;
	for (size_t i = 0; i < modules.gl_pathc; i++) {
		int fd = open(modules.gl_pathv[i], O_RDONLY | O_CLOEXEC);

		CHECK(!syscall(SYS_finit_module, fd, "", 0) || errno == EEXIST);
		close(fd);
	}
}

bool network_has(const char *link_type)
{
	load_modules();
	if (!access(g_strconcat("/sys/module/", link_type, NULL), F_OK))
		return true;
	return !unshare(CLONE_NEWNET) && !run("ip link add trial type %s", link_type).status;
}

void network_enter(const struct network *network, enum place place)
{
	CHECK(!setns(network->namespaces[place], CLONE_NEWNET));
}

void network_configure(const char *lines)
{
	write_text("ip.batch", lines);
	must_run("exec ip -batch ip.batch");
}

static int make_namespace(void)
{
	CHECK(!unshare(CLONE_NEWNET));
	write_text("/proc/sys/net/ipv6/conf/default/accept_dad", "0");
	write_text("/proc/sys/net/ipv6/conf/all/forwarding", "1");
	write_text("/proc/sys/net/ipv4/ip_forward", "1");
	write_text("/proc/sys/net/ipv4/conf/all/route_localnet", "1");
	return open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
}

static char *address_lines(const char *link, enum place side, int number)
{
	return g_strdup_printf("address add %s.%d/24 dev %s\naddress add %s::%d/64 dev %s\n"
			       "link set %s up\n",
			       side == OUTSIDE ? "10.0.0" : "172.17.0", number, link,
			       side == OUTSIDE ? "fd10" : "fd17", number, link, link);
}

static void configure_host(const struct network *network, bool bridged)
{
	GString *lines = g_string_new("link set lo up\n");

	if (bridged)
		g_string_append_printf(lines, "link add br0 type bridge mcast_snooping 0\n%s",
				       address_lines("br0", LEFT, 1));
	for (int place = OUTSIDE; place < (bridged ? PLACES : HOST); place++)
		if (place != HOST)
			g_string_append_printf(
				lines,
				"link add to%d up %s type veth peer eth0 netns /proc/%d/fd/%d\n",
				place, place == OUTSIDE ? "" : "master br0", getpid(),
				network->namespaces[place]);
	network_enter(network, HOST);
	network_configure(g_string_append(lines, address_lines("to0", OUTSIDE, 1))->str);
}

static void configure_guest(const struct network *network, enum place place)
{
	network_enter(network, place);
	network_configure(g_strdup_printf("%sroute add default via %s\nroute add default via %s\n",
					  address_lines("eth0", place, place == RIGHT ? 3 : 2),
					  place == OUTSIDE ? "10.0.0.1" : "172.17.0.1",
					  place == OUTSIDE ? "fd10::1" : "fd17::1"));
}

struct network network_make(bool bridged)
{
	struct network network = {};
	int places = bridged ? PLACES : HOST + 1;

	for (int place = 0; place < places; place++)
		network.namespaces[place] = make_namespace();
	configure_host(&network, bridged);
	for (int place = 0; place < places; place++)
		if (place != HOST)
			configure_guest(&network, place);
	return network;
}

static struct addrinfo *parse(const char *address, int port)
{
	struct addrinfo hints = { .ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_DGRAM }, *found;

	CHECK(!getaddrinfo(address, g_strdup_printf("%d", port), &hints, &found));
	return found;
}

int network_bind(int type, const char *like, int port)
{
	struct addrinfo *any = parse(strchr(like, ':') ? "::" : "0.0.0.0", port);
	int fd = socket(any->ai_family, type | SOCK_CLOEXEC, 0);

	CHECK(!bind(fd, any->ai_addr, any->ai_addrlen));
	return fd;
}

int network_connect(int fd, const char *address, int port)
{
	struct addrinfo *peer = parse(address, port);

	return connect(fd, peer->ai_addr, peer->ai_addrlen);
}
