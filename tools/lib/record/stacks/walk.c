// SPDX-License-Identifier: GPL-2.0-only
#include "record/stacks/walk.h"

/* The dynamic loader's entry has no rule on x86-64. Its stack pointer is this near the top. */
#define ENTRY_FRAME_SIZE 32
/* On arm64, the bits above these may hold a signature of the return address. */
#define ADDRESS_MASK ((G_GUINT64_CONSTANT(1) << 48) - 1)
#define ARM64_LINK_REGISTER 30
#define X86_RESULT_REGISTER 0

/* For code that has not begun a frame, such as a linker's stub or the C library's clone. */
static enum cfi_result step_frameless(struct frame_state *state)
{
	guint64 *registers = state->registers;

#ifdef __aarch64__
	registers[APPFP_REGISTER_PC] = registers[ARM64_LINK_REGISTER];
#else
	if (!frame_state_read(state, registers[APPFP_REGISTER_SP], &registers[APPFP_REGISTER_PC]))
		return CFI_FAILED;
	registers[APPFP_REGISTER_SP] += sizeof(guint64);
#endif
	return CFI_CALLER;
}

/* JIT compilers and Go have no rules, and keep a chain of frame pointers that ends with 0. */
static enum cfi_result step_by_pointer(struct frame_state *state, bool chained)
{
	guint64 *registers = state->registers, pointer = registers[APPFP_REGISTER_FP];

	if (!pointer && chained)
		return CFI_OUTERMOST;
	if (pointer < registers[APPFP_REGISTER_SP] ||
	    !frame_state_read(state, pointer, &registers[APPFP_REGISTER_FP]) ||
	    !frame_state_read(state, pointer + sizeof(pointer), &registers[APPFP_REGISTER_PC]))
		return CFI_FAILED;
	registers[APPFP_REGISTER_SP] = pointer + 2 * sizeof(pointer);
	return CFI_CALLER;
}

static bool is_at_top(const struct appfp_capture *capture, const struct frame_state *state)
{
	guint64 top = state->stack_start + state->stack_size;

	return (capture->flags & APPFP_CAPTURE_TO_TOP) &&
	       top - state->registers[APPFP_REGISTER_SP] <= ENTRY_FRAME_SIZE;
}

/* On x86-64 the C library's clone has no rule just after its system call, where a new thread starts. */
static bool is_new_thread(const struct appfp_capture *capture, const struct frame_state *state)
{
#ifdef __x86_64__
	return capture->nr_kernel && !state->registers[X86_RESULT_REGISTER];
#else
	return false;
#endif
}

static void begin(struct frame_state *state, const struct appfp_capture *capture)
{
	const __u64 *registers = capture->words + capture->nr_kernel;

	*state = (struct frame_state){ .stack = (const guint8 *)(registers + APPFP_REGISTERS),
				       .stack_start = registers[APPFP_REGISTER_SP],
				       .stack_size = capture->stack_size };
	memcpy(state->registers, registers, sizeof(state->registers));
}

void walk_stack(const struct appfp_capture *capture, const GArray *mappings,
		struct cfi *(*cfi_of)(const struct spaces_mapping *mapping, void *data), void *data,
		struct walk *walk)
{
	enum cfi_result result = CFI_INTERRUPTED;
	struct frame_state state;
	bool chained = false;

	begin(&state, capture);
	for (walk->count = 0; result <= CFI_INTERRUPTED && walk->count < WALK_MOST_FRAMES;) {
		bool innermost = result == CFI_INTERRUPTED, ruled;
		guint64 address = (state.registers[APPFP_REGISTER_PC] & ADDRESS_MASK) - !innermost;
		const struct spaces_mapping *mapping = spaces_search(mappings, address);
		struct cfi *cfi = mapping ? cfi_of(mapping, data) : NULL;

		if (!mapping)
			break;
		walk->addresses[walk->count++] = address;
		result = cfi ? cfi_step(cfi, address - mapping->start + mapping->offset, &state) :
			       CFI_NO_RULE;
		ruled = result != CFI_NO_RULE;
		if (!ruled && is_at_top(capture, &state))
			result = CFI_OUTERMOST;
		else if (!ruled && cfi && innermost)
			result = is_new_thread(capture, &state) ? CFI_OUTERMOST :
								  step_frameless(&state);
		else if (!ruled)
			result = step_by_pointer(&state, chained);
		chained = !ruled && !cfi;
	}
	walk->whole = result == CFI_OUTERMOST;
}
