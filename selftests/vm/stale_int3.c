// SPDX-License-Identifier: GPL-2.0-only
/*
 * Mends a race in the emulator of QEMU 7.2, for x86 guests whose CPUs run in parallel.
 *
 * Linux switches a static key by way of a temporary int3. When one CPU translates that code just
 * as another replaces the int3, QEMU keeps the stale translation, and the kernel later dies of a
 * breakpoint that is not in its memory. A breakpoint that is in memory is left alone.
 */
#include <linux/kdebug.h>
#include <linux/module.h>
#include <asm/text-patching.h>

static unsigned int mended;
module_param(mended, uint, 0444);

/* Any write makes QEMU translate anew. The kernel's write_cr0() would not let WP go. */
static void touch_code(u8 *code)
{
	unsigned long cr0 = native_read_cr0();

	asm volatile("mov %1, %%cr0; lock orb $0, %0; mov %2, %%cr0"
		     : "+m"(*code)
		     : "r"(cr0 & ~X86_CR0_WP), "r"(cr0)
		     : "cc", "memory");
}

/* Runs with interrupts off. */
static int on_trap(struct notifier_block *block, unsigned long trap, void *data)
{
	struct pt_regs *regs = ((struct die_args *)data)->regs;
	u8 *code;

	if (trap != DIE_INT3 || user_mode(regs))
		return NOTIFY_DONE;
	code = (u8 *)regs->ip - INT3_INSN_SIZE;
	if (READ_ONCE(*code) == INT3_INSN_OPCODE)
		return NOTIFY_DONE;
	touch_code(code);
	regs->ip -= INT3_INSN_SIZE;
	mended++;
	return NOTIFY_STOP;
}

static struct notifier_block notifier = { .notifier_call = on_trap };

static int __init stale_int3_init(void)
{
	return register_die_notifier(&notifier);
}
module_init(stale_int3_init);

MODULE_DESCRIPTION("Mends QEMU's stale translations of patched code");
MODULE_LICENSE("GPL");
