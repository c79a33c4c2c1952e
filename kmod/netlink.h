/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_NETLINK_H
#define APPFP_NETLINK_H

int appfp_netlink_init(void);
void appfp_netlink_exit(void);

#endif
