// SPDX-License-Identifier: GPL-2.0-only
#include "record/stacks/cfi.h"

#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

struct location {
	int number; /* of the register */
	size_t count;
	Dwarf_Op *ops;
};

struct rule {
	struct location cfa; /* it has no operations if there is no rule */
	int return_register;
	bool outermost;
	bool signal;
	guint nr_saved;
	struct location saved[]; /* any other register keeps its value */
};

struct cfi {
	Elf *elf;
	Dwarf_CFI *frames;
	GHashTable *rules; /* by offset */
};

static void rule_free(void *data)
{
	struct rule *rule = data;

	for (guint i = 0; i < rule->nr_saved; i++)
		g_free(rule->saved[i].ops);
	g_free(rule->cfa.ops);
	g_free(rule);
}

void cfi_close(struct cfi *cfi)
{
	g_hash_table_unref(cfi->rules);
	dwarf_cfi_end(cfi->frames);
	elf_end(cfi->elf);
	g_free(cfi);
}

struct cfi *cfi_open(int fd)
{
	struct cfi *cfi = g_new(struct cfi, 1);

	elf_version(EV_CURRENT);
	cfi->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	elf_cntl(cfi->elf, ELF_C_FDDONE);
	close(fd);
	cfi->frames = cfi->elf ? dwarf_getcfi_elf(cfi->elf) : NULL;
	cfi->rules = g_hash_table_new_full(NULL, NULL, NULL, rule_free);
	if (!cfi->frames)
		g_clear_pointer(&cfi, cfi_close);
	return cfi;
}

static Dwarf_Frame *find_frame(const struct cfi *cfi, guint64 offset)
{
	Dwarf_Frame *frame;
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(cfi->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz &&
		    !dwarf_cfi_addrframe(cfi->frames, offset - segment.p_offset + segment.p_vaddr,
					 &frame))
			return frame;
	return NULL;
}

static struct location keep(int number, const Dwarf_Op *ops, size_t count)
{
	return (struct location){ number, count, g_memdup2(ops, count * sizeof(*ops)) };
}

static void read_rule(struct rule *rule, Dwarf_Frame *frame)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	rule->return_register = dwarf_frame_info(frame, NULL, NULL, &rule->signal);
	if (rule->return_register < 0 || rule->return_register >= APPFP_REGISTERS ||
	    dwarf_frame_cfa(frame, &ops, &count))
		return;
	rule->cfa = keep(APPFP_REGISTER_SP, ops, count);
	for (int number = 0; number < APPFP_REGISTERS; number++) {
		if (dwarf_frame_register(frame, number, room, &ops, &count))
			continue;
		if (count)
			rule->saved[rule->nr_saved++] = keep(number, ops, count);
		else if (number == rule->return_register)
			rule->outermost = ops; /* which is how libdw says "undefined" */
	}
}

static const struct rule *rule_at(struct cfi *cfi, guint64 offset)
{
	struct rule *rule = g_hash_table_lookup(cfi->rules, GSIZE_TO_POINTER(offset));
	Dwarf_Frame *frame;

	if (rule)
		return rule;
	rule = g_malloc0(sizeof(*rule) + APPFP_REGISTERS * sizeof(*rule->saved));
	frame = find_frame(cfi, offset);
	if (frame)
		read_rule(rule, frame);
	free(frame);
	rule = g_realloc(rule, sizeof(*rule) + rule->nr_saved * sizeof(*rule->saved));
	g_hash_table_insert(cfi->rules, GSIZE_TO_POINTER(offset), rule);
	return rule;
}

enum cfi_result cfi_step(struct cfi *cfi, guint64 offset, struct frame_state *state)
{
	const struct rule *rule = rule_at(cfi, offset);
	guint64 callers[APPFP_REGISTERS];

	if (!rule->cfa.count)
		return CFI_NO_RULE;
	if (rule->outermost)
		return CFI_OUTERMOST;
	if (!expression_value(rule->cfa.ops, rule->cfa.count, state, &state->cfa))
		return CFI_FAILED;
	memcpy(callers, state->registers, sizeof(callers));
	callers[APPFP_REGISTER_SP] = state->cfa;
	/* In an epilogue, the rule may lead below the stack pointer for what is restored already. */
	for (const struct location *at = rule->saved; at < rule->saved + rule->nr_saved; at++)
		if (!expression_fetch(at->ops, at->count, state, &callers[at->number]) &&
		    at->number == rule->return_register)
			return CFI_FAILED;
	callers[APPFP_REGISTER_PC] = callers[rule->return_register];
	memcpy(state->registers, callers, sizeof(callers));
	return rule->signal ? CFI_INTERRUPTED : CFI_CALLER;
}
