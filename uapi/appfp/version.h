/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/* The release of the module, the programs and the packages. The trace has its own version. */
#ifndef _UAPI_APPFP_VERSION_H
#define _UAPI_APPFP_VERSION_H

#define APPFP_VERSION "0.2.0"

#endif
