/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_PARAM_H
#define APPFP_BASE_PARAM_H

#include <linux/moduleparam.h>

/* Makes an unsigned int a module parameter, which root can set to any value from @least to @most. */
#define APPFP_BOUNDED_PARAM(name, least, most, description)                        \
	static int set_##name(const char *value, const struct kernel_param *param) \
	{                                                                          \
		return param_set_uint_minmax(value, param, least, most);           \
	}                                                                          \
	static const struct kernel_param_ops name##_ops = {                        \
		.set = set_##name,                                                 \
		.get = param_get_uint,                                             \
	};                                                                         \
	module_param_cb(name, &name##_ops, &name, 0644);                           \
	MODULE_PARM_DESC(name, description)

#endif
