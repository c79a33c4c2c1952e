// SPDX-License-Identifier: GPL-2.0-only
/* Lists of events, and the one that a plain read of the device gets. */

#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include "pmu/config.h"

static DEFINE_MUTEX(defaults_lock);
static struct appfp_config *defaults;

struct appfp_config *appfp_config_alloc(u32 capacity)
{
	struct appfp_config *config = kvzalloc(struct_size(config, events, capacity), GFP_KERNEL);

	if (config)
		config->interval_ms = APPFP_DEFAULT_INTERVAL_MS;
	return config;
}

struct appfp_config *appfp_config_copy(const struct appfp_config *config, u32 spare)
{
	struct appfp_config *copy = appfp_config_alloc(config->count + spare);

	if (copy) {
		*copy = *config;
		memcpy(copy->events, config->events, flex_array_size(copy, events, config->count));
	}
	return copy;
}

bool appfp_config_has_role(const struct appfp_config *config, enum appfp_role role)
{
	for (u32 i = 0; i < config->count; i++)
		if (config->events[i].role == role)
			return true;
	return false;
}

struct appfp_config *appfp_config_get_defaults(void)
{
	static const struct appfp_config built_in = {
		.interval_ms = APPFP_DEFAULT_INTERVAL_MS,
		.generic = true,
	};
	struct appfp_config *copy;

	mutex_lock(&defaults_lock);
	copy = appfp_config_copy(defaults ?: &built_in, 0);
	mutex_unlock(&defaults_lock);
	return copy;
}

void appfp_config_set_defaults(struct appfp_config *config)
{
	mutex_lock(&defaults_lock);
	swap(defaults, config);
	mutex_unlock(&defaults_lock);
	kvfree(config);
}
