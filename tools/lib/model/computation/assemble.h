/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sums what each thread did with each object, and turns that into a computation's selected
 * processes, objects and edges. Only at the end is it sure whose thread it was, and which object.
 */
#ifndef APPFP_MODEL_COMPUTATION_ASSEMBLE_H
#define APPFP_MODEL_COMPUTATION_ASSEMBLE_H

#include "model/selection.h"
#include "model/computation/computation.h"

struct assembly;

struct assembly *assemble_new(void);

/* `traffic` may be NULL. */
void assemble_use(struct assembly *assembly, struct comp_thread *thread, struct comp_object *object,
		  guint uses, const struct comp_traffic *traffic);
void assemble_signal(struct assembly *assembly, const struct comp_signal *signal);

/* After peers_match(). Frees the assembly. */
void assemble_finish(struct assembly *assembly, struct computation *computation,
		     const struct selection *selection);

#endif
