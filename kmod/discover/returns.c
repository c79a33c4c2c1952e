// SPDX-License-Identifier: GPL-2.0-only
/* A call that was blocked before the recording began returns too, so nothing here needs its entry. */

#include <linux/sched/task_stack.h>
#include <asm/syscall.h>
#include <trace/events/syscalls.h>
#include "account/replies.h"
#include "base/callmap.h"
#include "base/cost.h"
#include "base/hooks.h"
#include "discover/call_records.h"
#include "discover/changes.h"
#include "discover/discover.h"
#include "discover/files.h"
#include "discover/returns.h"
#include "discover/transfers.h"

/* Opens that succeed are seen as their descriptors are installed, and closes on entry. */
static __always_inline bool matters(enum appfp_deed deed, long result)
{
	return deed && deed != APPFP_DEED_CLOSE && (deed != APPFP_DEED_OPEN || result < 0);
}

/* seccomp has turned it into a signal. It was never made, and what it returns is no result. */
static __always_inline bool was_trapped(const struct pt_regs *regs, long result)
{
	return unlikely(result == appfp_arch_result_before_call(regs)) &&
	       sigismember(&current->pending.signal, SIGSYS);
}

/* With interrupts off: whether a read may be a request, or show what a poll was for. */
static __always_inline bool read_matters(const struct appfp_cpu *cpu, unsigned int fd)
{
	return unlikely(appfp_replies_concern(cpu->slices.member, fd)) &&
	       cpu->account->plan->replies;
}

static void follow_read(struct appfp_discovery *discovery, unsigned int fd, long result)
{
	struct appfp_cpu *cpu;

	local_irq_disable();
	cpu = this_cpu_ptr(discovery->cpus);
	if (cpu->slices.running && read_matters(cpu, fd))
		appfp_replies_read(cpu, fd, result);
	local_irq_enable();
}

static void decode(struct appfp_discovery *discovery, struct pt_regs *regs, u16 key, long result)
{
	struct appfp_syscall call;

	appfp_call_decode(&call, regs, key);
	if (call.deed && call.deed <= APPFP_DEED_TEE)
		appfp_transfers_exit(discovery, &call, result);
	else if (appfp_discover_is_on(discovery))
		appfp_discover_exit(discovery, &call, result);
}

static noinline void see_any(struct appfp_discovery *discovery, struct pt_regs *regs, long result)
{
	long number = syscall_get_nr(current, regs);
	u16 key = appfp_call_key(number);
	enum appfp_deed deed = appfp_deeds[key];

	/* A sigreturn leaves no number. */
	if (number < 0)
		return;
	if (was_trapped(regs, result))
		result = -EPERM;
	if (appfp_deed_is_read(deed) && result >= 0)
		follow_read(discovery, appfp_call_descriptor(regs), result);
	else if (deed == APPFP_DEED_MOUNT || deed == APPFP_DEED_FORK)
		appfp_paths_forget_mounts(discovery);
	preempt_disable();
	if ((appfp_discover_is_on(discovery) || discovery->data_bytes) && matters(deed, result))
		decode(discovery, regs, key, result);
	if (discovery->details & APPFP_WATCH_CALLS)
		appfp_call_records_exit(discovery, regs, key, result);
	preempt_enable();
}

APPFP_TIMED_HOOK(on_any, see_any, PARAMS(void *data, struct pt_regs *regs, long result),
		 PARAMS(data, regs, result))

/*
 * With interrupts off, which holds up the freeing of the file. Adds a read or a write to the sums if
 * it can teach nothing else, and returns whether it did.
 */
static __always_inline bool add_again(struct appfp_discovery *discovery, unsigned int fd, u64 bytes,
				      const bool written)
{
	struct appfp_cpu *cpu = this_cpu_ptr(discovery->cpus);
	const struct appfp_member *member = cpu->slices.member;
	u32 use = written ? APPFP_USE_WRITTEN : 0;
	struct file *file = appfp_file_peek(fd, &use);
	u64 object;

	if (unlikely(!cpu->slices.running || !file))
		return false;
	object = appfp_file_recall(discovery, member, file, use);
	if (unlikely(!object || (!written && read_matters(cpu, fd))))
		return false;
	appfp_traffic_add_here(cpu, &cpu->sums, member->process, object, written, bytes);
	return true;
}

static __always_inline void see_transfer(struct appfp_discovery *discovery, struct pt_regs *regs,
					 long result, const bool written)
{
	bool done;

	if (unlikely(result < 0) || was_trapped(regs, result))
		return;
	local_irq_disable();
	done = add_again(discovery, appfp_call_descriptor(regs), result, written);
	local_irq_enable();
	if (unlikely(!done))
		see_any(discovery, regs, result);
}

static noinline void see_read(struct appfp_discovery *discovery, struct pt_regs *regs, long result)
{
	see_transfer(discovery, regs, result, false);
}

static noinline void see_write(struct appfp_discovery *discovery, struct pt_regs *regs, long result)
{
	see_transfer(discovery, regs, result, true);
}

/* The same as see_any(), with short cuts for the commonest calls. */
static __always_inline void see_usual(struct appfp_discovery *discovery, struct pt_regs *regs,
				      long result)
{
	unsigned int number = syscall_get_nr(current, regs);
	u8 deed = appfp_deeds[number & APPFP_CALL_OTHER];

	if (unlikely(number >= APPFP_CALL_OTHER || appfp_arch_in_compat_call()))
		see_any(discovery, regs, result);
	else if (deed == APPFP_DEED_READ || deed == APPFP_DEED_READV)
		see_read(discovery, regs, result);
	else if (deed >= APPFP_DEED_WRITE && deed <= APPFP_DEED_SENDMSG)
		see_write(discovery, regs, result);
	else if (deed == APPFP_DEED_CHANGE)
		appfp_changes_conclude(discovery, result);
	else if (matters(deed, result))
		see_any(discovery, regs, result);
}

APPFP_TIMED_HOOK(on_usual, see_usual, PARAMS(void *data, struct pt_regs *regs, long result),
		 PARAMS(data, regs, result))

static struct appfp_hook any_hook = APPFP_HOOK(sys_exit, on_any);
static struct appfp_hook usual_hook = APPFP_HOOK(sys_exit, on_usual);

static struct appfp_hook *hook_for(const struct appfp_discovery *discovery)
{
	bool is_usual = discovery->details == APPFP_WATCH_OBJECTS && !discovery->data_bytes &&
			!discovery->is_limited;

	return is_usual ? &usual_hook : &any_hook;
}

int appfp_returns_attach(struct appfp_discovery *discovery)
{
	return appfp_hooks_attach(hook_for(discovery), 1, discovery);
}

void appfp_returns_detach(struct appfp_discovery *discovery)
{
	appfp_hooks_detach(hook_for(discovery), 1, discovery);
}
