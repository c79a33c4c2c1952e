/* SPDX-License-Identifier: GPL-2.0-only */
/* The roles of a JVM's threads, from the names that HotSpot gives them. */
#ifndef APPFP_MODEL_COMPUTATION_ROLES_H
#define APPFP_MODEL_COMPUTATION_ROLES_H

#include "model/computation/computation.h"

/* In a JVM, gives each thread with no role "collector", "compiler", "VM" or "application". */
void roles_assign(struct comp_process *process);

#endif
