/* SPDX-License-Identifier: GPL-2.0-only */
/* The addresses in a checked SOCKET record, as bytes for text_clean(). */
#ifndef APPFP_MODEL_COMPUTATION_ADDRESS_H
#define APPFP_MODEL_COMPUTATION_ADDRESS_H

#include <appfp/changes.h>
#include <glib.h>

/* "tcp", "udp", "unix", "netlink" and so on. */
const char *address_protocol(const struct appfp_socket *record);

/* "10.0.0.1:80", "[::1]:80", "*:80", "/run/socket" or "@abstract"; NULL for none. Free it. */
char *address_local(const struct appfp_socket *record);
char *address_remote(const struct appfp_socket *record);

/* The same for a checked REFUSAL that has a thread. The address is never NULL. */
const char *address_refused_protocol(const struct appfp_refusal *record);
char *address_refused(const struct appfp_refusal *record);

/* "10.0.0.1:80" or "[::1]:80"; NULL with no port. Free it with g_free(). */
char *address_inet(const struct appfp_address *address);

#endif
