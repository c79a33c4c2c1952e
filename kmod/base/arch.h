/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_ARCH_H
#define APPFP_BASE_ARCH_H

/* What differs between x86-64 and arm64. */

#include <linux/compat.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>
#include <uapi/linux/audit.h>
#include <appfp/trace.h>
#include "base/compat.h"

#if defined(CONFIG_X86_64)
#include <asm/hypervisor.h>
#include <asm/processor.h>
#include <asm/tsc.h>

#define APPFP_NATIVE_ABI AUDIT_ARCH_X86_64
#define APPFP_COMPAT_ABI AUDIT_ARCH_I386

static inline u32 appfp_arch_flags(void)
{
	return (boot_cpu_has(X86_FEATURE_HYPERVISOR) ? APPFP_MACHINE_GUEST : 0) |
	       (check_tsc_unstable() ? APPFP_MACHINE_UNSTABLE_TSC : 0);
}

/* Not in_compat_syscall(), which takes any number with bit 30 for a call of x32. */
static inline bool appfp_arch_in_compat_call(void)
{
	return in_ia32_syscall();
}

/* What is in the register of the result when a call has been rolled back. */
static inline long appfp_arch_result_before_call(const struct pt_regs *regs)
{
	return regs->orig_ax;
}

/* Where the thread-local storage is, of the current task or of one that is off the CPUs. */
static inline unsigned long appfp_arch_thread_pointer(const struct task_struct *task)
{
	return task->thread.fsbase;
}

/* In the order of <appfp/captures.h>. It returns false for a 32-bit program's. */
static inline bool appfp_arch_get_registers(struct pt_regs *regs, u64 *to)
{
	const u64 ordered[] = { regs->ax,  regs->dx,  regs->cx,	 regs->bx,  regs->si,  regs->di,
				regs->bp,  regs->sp,  regs->r8,	 regs->r9,  regs->r10, regs->r11,
				regs->r12, regs->r13, regs->r14, regs->r15, regs->ip };

	memcpy(to, ordered, sizeof(ordered));
	return regs->cs != __USER32_CS;
}

static inline const char *appfp_arch_cpu_name(void)
{
	return boot_cpu_data.x86_model_id;
}

static inline void appfp_arch_this_model(char *model, size_t size)
{
	snprintf(model, size, "%s-%u-%X", boot_cpu_data.x86_vendor_id, boot_cpu_data.x86,
		 boot_cpu_data.x86_model);
}

/* Cycles in about a millisecond. */
static inline u64 appfp_arch_precise_period(void)
{
	return cpu_khz;
}

static inline bool appfp_arch_exact_ip(const struct pt_regs *regs)
{
	return regs->flags & PERF_EFLAGS_EXACT;
}

/*
 * Intel's driver converts a PEBS record's time only while the scheduler's clock is a stable TSC.
 * That test is not exported, and a hypervisor that the kernel knows may bring a clock of its own.
 */
static inline bool appfp_arch_times_records(void)
{
	return boot_cpu_data.x86_vendor == X86_VENDOR_INTEL && !check_tsc_unstable() &&
	       hypervisor_is_type(X86_HYPER_NATIVE);
}

/* Intel's driver takes every branch from the branch trace store, which calls no handler. */
static inline bool appfp_arch_bypasses_handler(const struct perf_event *event)
{
	return boot_cpu_data.x86_vendor == X86_VENDOR_INTEL && event->attr.sample_period == 1 &&
	       (event->hw.config & INTEL_ARCH_EVENT_MASK) == 0x00c4;
}

#elif defined(CONFIG_ARM64) && !defined(CONFIG_CPU_BIG_ENDIAN)
#include <asm/cputype.h>

#define APPFP_NATIVE_ABI AUDIT_ARCH_AARCH64
#define APPFP_COMPAT_ABI AUDIT_ARCH_ARM

static inline u32 appfp_arch_flags(void)
{
	return 0;
}

static inline bool appfp_arch_in_compat_call(void)
{
	return in_compat_syscall();
}

static inline long appfp_arch_result_before_call(const struct pt_regs *regs)
{
	return regs->orig_x0;
}

static inline unsigned long appfp_arch_thread_pointer(const struct task_struct *task)
{
	return task == current ? read_sysreg(tpidr_el0) : task->thread.uw.tp_value;
}

static inline bool appfp_arch_get_registers(struct pt_regs *regs, u64 *to)
{
	memcpy(to, &regs->user_regs, offsetofend(struct user_pt_regs, pc));
	return !compat_user_mode(regs);
}

static inline const char *appfp_arch_cpu_name(void)
{
	return "";
}

static inline void appfp_arch_this_model(char *model, size_t size)
{
	snprintf(model, size, "0x%08x", read_cpuid_id());
}

/* None: the Arm driver takes precise_ip and ignores it, and SPE calls no overflow handler. */
static inline u64 appfp_arch_precise_period(void)
{
	return 0;
}

static inline bool appfp_arch_exact_ip(const struct pt_regs *regs)
{
	return false;
}

static inline bool appfp_arch_times_records(void)
{
	return false;
}

static inline bool appfp_arch_bypasses_handler(const struct perf_event *event)
{
	return false;
}

#else
#error "appfp needs x86-64 or little-endian arm64"
#endif

/* How far the current task's user stack reaches from its thread-local storage. */
static inline u32 appfp_arch_stack_depth(void)
{
	return appfp_arch_thread_pointer(current) - user_stack_pointer(task_pt_regs(current));
}

#endif
