/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_COMMON_DESCRIPTORS_H
#define APPFP_COMMON_DESCRIPTORS_H

/* Call it first. If stderr were closed, an output file could take its number and get messages. */
void descriptors_reserve_standard(void);

#endif
