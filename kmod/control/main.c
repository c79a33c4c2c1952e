// SPDX-License-Identifier: GPL-2.0-only
/* Loading attaches no hook and opens no counter: that waits for a recording. */

#include <linux/module.h>
#include <appfp/version.h>
#include "base/callmap.h"
#include "base/channel.h"
#include "control/device.h"
#include "control/netlink.h"
#include "pmu/config.h"

static int __init appfp_init(void)
{
	int err;

	appfp_callmap_init();
	err = appfp_channel_init() ?: appfp_netlink_init();
	if (err)
		return err;
	err = appfp_device_init();
	if (err) {
		appfp_netlink_exit();
		appfp_config_set_defaults(NULL);
	}
	return err;
}

static void __exit appfp_exit(void)
{
	appfp_device_exit();
	appfp_netlink_exit();
	appfp_config_set_defaults(NULL);
}

module_init(appfp_init);
module_exit(appfp_exit);
MODULE_DESCRIPTION("Application fingerprints from performance counters");
MODULE_LICENSE("GPL");
MODULE_VERSION(APPFP_VERSION);
