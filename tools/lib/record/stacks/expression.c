// SPDX-License-Identifier: GPL-2.0-only
#include "record/stacks/expression.h"

#include <dwarf.h>

#define DEPTH 8

static bool add_to_register(const struct frame_state *state, guint64 number, guint64 offset,
			    guint64 *value)
{
	if (number >= APPFP_REGISTERS)
		return false;
	*value = state->registers[number] + offset;
	return true;
}

/* For the operations that take no operand from the expression's stack. */
static bool produce(const Dwarf_Op *op, const struct frame_state *state, guint64 *value)
{
	switch (op->atom) {
	case DW_OP_call_frame_cfa:
		*value = state->cfa;
		return true;
	case DW_OP_lit0 ... DW_OP_lit31:
		*value = op->atom - DW_OP_lit0;
		return true;
	case DW_OP_const1u ... DW_OP_consts:
		*value = op->number;
		return true;
	case DW_OP_breg0 ... DW_OP_breg31:
		return add_to_register(state, op->atom - DW_OP_breg0, op->number, value);
	case DW_OP_bregx:
		return add_to_register(state, op->number, op->number2, value);
	default:
		return false;
	}
}

/* These are the ones that linkers, the C library and OpenSSL's assembly use. */
static bool combine(guint8 atom, guint64 *left, guint64 right)
{
	switch (atom) {
	case DW_OP_plus:
		*left += right;
		return true;
	case DW_OP_minus:
		*left -= right;
		return true;
	case DW_OP_mul:
		*left *= right;
		return true;
	case DW_OP_and:
		*left &= right;
		return true;
	case DW_OP_shl:
		*left = right < 64 ? *left << right : 0;
		return true;
	case DW_OP_ge:
		*left = (gint64)*left >= (gint64)right;
		return true;
	default:
		return false;
	}
}

bool expression_value(const Dwarf_Op *ops, size_t count, const struct frame_state *state,
		      guint64 *value)
{
	guint64 stack[DEPTH];
	size_t depth = 0;

	for (const Dwarf_Op *op = ops; op < ops + count; op++) {
		if (depth && op->atom == DW_OP_plus_uconst) {
			stack[depth - 1] += op->number;
		} else if (depth && op->atom == DW_OP_deref) {
			if (!frame_state_read(state, stack[depth - 1], &stack[depth - 1]))
				return false;
		} else if (depth < DEPTH && produce(op, state, &stack[depth])) {
			depth++;
		} else if (depth > 1 && combine(op->atom, &stack[depth - 2], stack[depth - 1])) {
			depth--;
		} else {
			return false;
		}
	}
	if (depth)
		*value = stack[depth - 1];
	return depth;
}

bool expression_fetch(const Dwarf_Op *ops, size_t count, const struct frame_state *state,
		      guint64 *value)
{
	guint64 address;

	if (count == 1 && ops->atom == DW_OP_regx)
		return add_to_register(state, ops->number, 0, value);
	if (count && ops[count - 1].atom == DW_OP_stack_value)
		return expression_value(ops, count - 1, state, value);
	return expression_value(ops, count, state, &address) &&
	       frame_state_read(state, address, value);
}
