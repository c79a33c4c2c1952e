/* SPDX-License-Identifier: GPL-2.0-only */
/* Made-up machines. Their files are removed when the program exits. */
#ifndef SUPPORT_FAKE_SOURCES_H
#define SUPPORT_FAKE_SOURCES_H

#include "record/events/sources.h"

enum fake_machine {
	FAKE_NO_PMU,
	FAKE_SKYLAKE, /* cpu (type 4), amd (20, with a split field), msr (9) and power (uncore) */
	FAKE_HYBRID,  /* cpu_core (4) and cpu_atom (10) */
	FAKE_MACHINES
};

/*
 * Each has kmem:mm_page_alloc (id 500), sched:sched_waking (300) and syscalls:sys_enter_read (700).
 * libpfm4 has Skylake's table on all. Every event opens, but for those with the code 0x2c4.
 * No perf is asked.
 */
struct sources *fake_sources(enum fake_machine machine);

/* Writes a file, and gives its path, which lasts until the next call. */
const char *fake_file(const char *name, const char *text);

#endif
