/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CONTROL_NETLINK_H
#define APPFP_CONTROL_NETLINK_H

int appfp_netlink_init(void);
void appfp_netlink_exit(void);

#endif
