// SPDX-License-Identifier: GPL-2.0-only
/*
 * Mends a race in the emulator of QEMU 7.2, for x86 guests whose CPUs run in parallel.
 *
 * Linux patches its code by way of a temporary int3. When one CPU translates that code just as
 * another replaces the int3, QEMU keeps the stale translation, and the kernel later meets a
 * breakpoint that is not in its memory. Kprobes see it first, so this steps in before them: Linux
 * 6.1's retry it for ever, and any that ftrace has put at that place jumps to address 0.
 */
#include <linux/ftrace.h>
#include <linux/module.h>
#include <asm/text-patching.h>

static unsigned int mended;
module_param(mended, uint, 0444);

static u8 *place_of(const struct pt_regs *trap)
{
	return (u8 *)trap->ip - INT3_INSN_SIZE;
}

/* Any write makes QEMU translate anew. The kernel's write_cr0() would not let WP go. */
static void touch_code(u8 *code)
{
	unsigned long cr0 = native_read_cr0();

	asm volatile("mov %1, %%cr0; lock orb $0, %0; mov %2, %%cr0"
		     : "+m"(*code)
		     : "r"(cr0 & ~X86_CR0_WP), "r"(cr0)
		     : "cc", "memory");
}

/* Runs in the place of kprobe_int3_handler(), with interrupts off. */
static int mend(struct pt_regs *trap)
{
	touch_code(place_of(trap));
	trap->ip -= INT3_INSN_SIZE;
	mended++;
	pr_info("stale_int3: at %pS\n", (void *)trap->ip);
	return 1;
}

/* Before Linux 5.11, which added that header, a callback is given the registers themselves. */
#ifndef _LINUX_TRACE_RECURSION_H
#define ftrace_regs pt_regs
#define ftrace_get_regs(call) (call)
#endif

static void notrace on_trap(unsigned long ip, unsigned long caller, struct ftrace_ops *ops,
			    struct ftrace_regs *call)
{
	struct pt_regs *regs = ftrace_get_regs(call), *trap = (struct pt_regs *)regs->di;

	if (!user_mode(trap) && READ_ONCE(*place_of(trap)) != INT3_INSN_OPCODE)
		regs->ip = (unsigned long)mend;
}

static struct ftrace_ops hook = {
	.func = on_trap,
	.flags = FTRACE_OPS_FL_SAVE_REGS | FTRACE_OPS_FL_IPMODIFY,
};

static int __init stale_int3_init(void)
{
	char name[] = "kprobe_int3_handler";

	return ftrace_set_filter(&hook, name, strlen(name), 0) ?: register_ftrace_function(&hook);
}
module_init(stale_int3_init);

MODULE_DESCRIPTION("Mends QEMU's stale translations of patched code");
MODULE_LICENSE("GPL");
