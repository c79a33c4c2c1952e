/* SPDX-License-Identifier: GPL-2.0-only */
/* Network namespaces, laid out as a container engine would, and sockets in them. */
#ifndef SUPPORT_NETWORK_H
#define SUPPORT_NETWORK_H

#include <stdbool.h>

/*
 * OUTSIDE (10.0.0.2, fd10::2) has a veth pair to HOST (10.0.0.1, fd10::1). The containers LEFT
 * (172.17.0.2, fd17::2) and RIGHT (172.17.0.3, fd17::3) are on a bridge of HOST's.
 */
enum place {
	OUTSIDE,
	HOST,
	LEFT,
	RIGHT,
	PLACES
};

/* Any two networks have the same addresses, and no link between them. */
struct network {
	int namespaces[PLACES];
};

/* Loads the modules that containers.prepare has gathered, if any. Returns whether links can be made. */
bool network_has(const char *link_type);
/* Makes OUTSIDE and HOST, and the containers too if it is `bridged`. */
struct network network_make(bool bridged);
/* Moves the calling thread. */
void network_enter(const struct network *network, enum place place);
/* Gives lines to `ip -batch`, in the caller's namespace. */
void network_configure(const char *lines);

/* A new socket that is bound to a port at any address of `like`'s family. */
int network_bind(int type, const char *like, int port);
/* Returns as connect() does. */
int network_connect(int fd, const char *address, int port);

#endif
