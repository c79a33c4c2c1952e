// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/address.h"

#include <arpa/inet.h>

static gboolean is_inet(const struct appfp_socket *record)
{
	return record->family == AF_INET || record->family == AF_INET6;
}

const char *address_protocol(const struct appfp_socket *record)
{
	static const char *const families[] = {
		[AF_UNIX] = "unix",
		[AF_NETLINK] = "netlink",
		[AF_PACKET] = "packet",
		[AF_VSOCK] = "vsock",
	};

	if (!is_inet(record))
		return (record->family < G_N_ELEMENTS(families) ? families[record->family] : NULL) ?:
			       "socket";
	if (record->type == SOCK_RAW)
		return "raw";
	if (record->protocol == IPPROTO_TCP)
		return "tcp";
	return record->protocol == IPPROTO_UDP ? "udp" : "ip";
}

char *address_inet(const struct appfp_address *address)
{
	char text[INET6_ADDRSTRLEN];
	struct in6_addr ip;

	memcpy(&ip, address->ip, sizeof(ip));
	if (!address->port)
		return NULL;
	if (IN6_IS_ADDR_UNSPECIFIED(&ip))
		return g_strdup_printf("*:%u", address->port);
	if (IN6_IS_ADDR_V4MAPPED(&ip))
		return g_strdup_printf("%s:%u",
				       inet_ntop(AF_INET, &ip.s6_addr32[3], text, sizeof(text)),
				       address->port);
	return g_strdup_printf("[%s]:%u", inet_ntop(AF_INET6, &ip, text, sizeof(text)),
			       address->port);
}

static char *unix_text(const struct appfp_socket *record, guint which)
{
	return record->family == AF_UNIX && *record->names[which] ? g_strdup(record->names[which]) :
								    NULL;
}

char *address_local(const struct appfp_socket *record)
{
	return is_inet(record) ? address_inet(&record->local) : unix_text(record, 0);
}

char *address_remote(const struct appfp_socket *record)
{
	return is_inet(record) ? address_inet(&record->remote) : unix_text(record, 1);
}

const char *address_refused_protocol(const struct appfp_refusal *record)
{
	return record->family == AF_UNIX ? "unix" : "tcp";
}

/* A program may have spelled the path of a Unix socket in any way. */
char *address_refused(const struct appfp_refusal *record)
{
	if (record->family != AF_UNIX)
		return address_inet(&record->remote) ?: g_strdup("port 0");
	return *record->name == '/' ? g_canonicalize_filename(record->name, NULL) :
				      g_strdup(record->name);
}
