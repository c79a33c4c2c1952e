/* SPDX-License-Identifier: GPL-2.0-only */
/* Evaluates the DWARF expressions that say where a frame has saved its caller's registers. */
#ifndef APPFP_RECORD_STACKS_EXPRESSION_H
#define APPFP_RECORD_STACKS_EXPRESSION_H

#include <appfp/captures.h>
#include <elfutils/libdw.h>
#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* A thread as one of its frames sees it. The only memory is the copy of its stack. */
struct frame_state {
	guint64 registers[APPFP_REGISTERS];
	guint64 cfa; /* the frame's canonical address, once that is known */
	const guint8 *stack;
	guint64 stack_start; /* the address that it was copied from */
	guint64 stack_size;
};

static inline bool frame_state_read(const struct frame_state *state, guint64 address, guint64 *word)
{
	guint64 offset = address - state->stack_start;

	if (offset >= state->stack_size || state->stack_size - offset < sizeof(*word))
		return false;
	memcpy(word, state->stack + offset, sizeof(*word));
	return true;
}

/* These two return false for an operation that they do not know, or memory that was not copied. */
bool expression_value(const Dwarf_Op *ops, size_t count, const struct frame_state *state,
		      guint64 *value);
/* Takes the expression for a location, as dwarf_frame_register() gives it, and reads from there. */
bool expression_fetch(const Dwarf_Op *ops, size_t count, const struct frame_state *state,
		      guint64 *value);

#endif
