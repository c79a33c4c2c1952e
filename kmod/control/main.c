// SPDX-License-Identifier: GPL-2.0-only
/* Loading attaches no hook and opens no counter: that waits for a recording. */

#include <linux/module.h>
#include <appfp/version.h>
#include "account/bystanders.h"
#include "account/timers.h"
#include "account/tracepoints.h"
#include "base/callmap.h"
#include "base/channel.h"
#include "control/device.h"
#include "control/hotplug.h"
#include "control/netlink.h"
#include "discover/call_records.h"
#include "pmu/config.h"

static int __init appfp_init(void)
{
	int err;

	appfp_callmap_init();
	appfp_call_records_init();
	appfp_tickers_init();
	appfp_tracepoints_init();
	err = appfp_channel_init() ?: appfp_hotplug_init();
	if (err)
		return err;
	err = appfp_netlink_init();
	if (err)
		goto err_hotplug;
	err = appfp_device_init();
	if (!err)
		return 0;
	appfp_netlink_exit();
	appfp_config_set_defaults(NULL);
err_hotplug:
	appfp_hotplug_exit();
	return err;
}

static void __exit appfp_exit(void)
{
	appfp_device_exit();
	appfp_netlink_exit();
	appfp_config_set_defaults(NULL);
	appfp_hotplug_exit();
	appfp_bystanders_exit();
}

module_init(appfp_init);
module_exit(appfp_exit);
MODULE_DESCRIPTION("Application fingerprints from performance counters");
MODULE_LICENSE("GPL");
MODULE_VERSION(APPFP_VERSION);
