/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_VERSION_H
#define APPFP_VERSION_H

#define APPFP_VERSION "0.1.0"

#endif
