// SPDX-License-Identifier: GPL-2.0-only
/* The hooks on system calls. They count the calls, and hand on those that someone wants. */

#include <linux/sched/task_stack.h>
#include <asm/syscall.h>
#include <trace/events/syscalls.h>
#include "account/bystanders.h"
#include "account/calls.h"
#include "account/marks.h"
#include "account/replies.h"
#include "account/running.h"
#include "base/callmap.h"
#include "base/cost.h"
#include "base/hooks.h"
#include "control/hotplug.h"
#include "control/recording.h"
#include "control/syscalls.h"
#include "discover/call_records.h"
#include "discover/descriptors.h"
#include "discover/returns.h"

static noinline void enter(struct appfp_recording *rec, struct pt_regs *regs, u16 key)
{
	struct appfp_syscall call;

	appfp_call_decode(&call, regs, key);
	if (call.deed == APPFP_DEED_PRCTL)
		appfp_marks_hear(&rec->account, &call);
	else if (rec->discovery.details & APPFP_WATCH_OBJECTS)
		appfp_discover_enter(&rec->discovery, &call);
}

static __always_inline bool is_write(enum appfp_deed deed)
{
	return deed >= APPFP_DEED_WRITE && deed <= APPFP_DEED_SENDFILE;
}

static __always_inline struct appfp_recording *recording_of(const struct appfp_cpu *cpu)
{
	return container_of(cpu->account, struct appfp_recording, account);
}

/* With interrupts off. */
static __always_inline void count_and_follow(struct appfp_cpu *cpu, u16 key, enum appfp_deed deed,
					     unsigned int fd)
{
	const struct appfp_member *member;

	appfp_calls_count(cpu, key);
	member = cpu->slices.member;
	if (unlikely(!cpu->slices.running))
		return;
	if (deed == APPFP_DEED_CLOSE) {
		if (unlikely(member->wait.request_key) && member->wait.request_fd == fd)
			appfp_replies_abandon(cpu);
	} else if (is_write(deed)) {
		if (cpu->account->plan->replies && appfp_replies_concern(member, fd))
			appfp_replies_write(cpu, fd);
	} else if (deed == APPFP_DEED_ACCEPT) {
		if (cpu->account->plan->replies && appfp_blocked_is_unsettled(member))
			appfp_blocked_settle_on(cpu, NULL, APPFP_WAIT_ACCEPTED, false);
	}
}

/* For @cpu and the listeners after it. It is called with interrupts off, and turns them on. */
static __always_inline void see_in_full(struct appfp_cpu *cpu, struct pt_regs *regs, u16 key,
					enum appfp_deed deed, unsigned int fd)
{
	preempt_disable();
	for (;;) {
		struct appfp_recording *rec = recording_of(cpu);

		count_and_follow(cpu, key, deed, fd);
		local_irq_enable();
		if (deed > APPFP_DEED_CLOSE)
			enter(rec, regs, key);
		else if (deed == APPFP_DEED_CLOSE && (rec->discovery.details & APPFP_WATCH_OBJECTS))
			appfp_descriptors_close(&rec->discovery, fd);
		cpu = READ_ONCE(cpu->links.next[APPFP_TOPIC_CALLS]);
		if (likely(!cpu))
			break;
		local_irq_disable();
	}
	preempt_enable();
}

/* These four end the hook, and turn interrupts on. The first three go on from @cpu. */

static noinline void see_any(struct appfp_cpu *cpu, struct pt_regs *regs, u16 key)
{
	see_in_full(cpu, regs, key, appfp_deeds[key], appfp_call_descriptor(regs));
}

static noinline void see_close(struct appfp_cpu *cpu, unsigned int fd)
{
	see_in_full(cpu, NULL, __NR_close, APPFP_DEED_CLOSE, fd);
}

static noinline void see_socket_write(struct appfp_cpu *cpu, unsigned int fd, u16 key)
{
	appfp_for_each_listener_from(cpu, APPFP_TOPIC_CALLS) {
		appfp_calls_count(cpu, key);
		if (cpu->slices.running && cpu->account->plan->replies)
			appfp_replies_write(cpu, fd);
	}
	local_irq_enable();
}

static noinline void see_bystander(void)
{
	appfp_bystanders_spare();
	local_irq_enable();
}

/*
 * The usual call needs only to be counted again, by @cpu, which has a slot running, and the listeners
 * after it. A write needs more if it may show what a poll was for.
 */
static __always_inline void count_again(struct appfp_cpu *cpu, struct pt_regs *regs, u16 key,
					const bool writes)
{
	do {
		if (unlikely((writes && appfp_blocked_is_unsettled(cpu->slices.member)) ||
			     !appfp_calls_count_again(cpu->slices.running, key))) {
			see_any(cpu, regs, key);
			return;
		}
		cpu = appfp_running_from(READ_ONCE(cpu->links.next[APPFP_TOPIC_CALLS]),
					 APPFP_TOPIC_CALLS);
	} while (unlikely(cpu));
	local_irq_enable();
}

static __always_inline void see_usual(struct appfp_cpu *cpu, struct pt_regs *regs, u16 key,
				      const bool writes, unsigned int fd)
{
	cpu = appfp_running_from(cpu, APPFP_TOPIC_CALLS);
	if (unlikely(!cpu))
		see_bystander();
	else if (writes && unlikely(appfp_channel_is_socket(fd)))
		see_socket_write(cpu, fd, key);
	else
		count_again(cpu, regs, key, writes);
}

/* It makes no call that returns to it, and so needs no stack frame. */
static __always_inline void see_entry(void *data, struct pt_regs *regs, long number)
{
	struct appfp_cpu *cpu;
	unsigned int fd;
	u8 deed;

	local_irq_disable();
	cpu = appfp_first_listener(APPFP_TOPIC_CALLS);
	if (unlikely(!cpu || (unsigned long)number >= APPFP_CALL_OTHER ||
		     appfp_arch_in_compat_call())) {
		this_cpu_write(appfp_plain_return, false);
		if (cpu)
			see_any(cpu, regs, appfp_call_key(number));
		else
			local_irq_enable();
		return;
	}
	fd = appfp_call_descriptor(regs);
	deed = appfp_deeds[number];
	if (appfp_deed_is_read(deed)) {
		this_cpu_write(appfp_plain_return, false);
		see_usual(cpu, regs, number, false, fd);
		return;
	}
	this_cpu_write(appfp_plain_return, true);
	if (is_write(deed))
		see_usual(cpu, regs, number, true, fd);
	else if (deed != APPFP_DEED_ACCEPT && deed < APPFP_DEED_CLOSE)
		see_usual(cpu, regs, number, false, fd);
	else if (number == __NR_close)
		see_close(cpu, fd);
	else
		see_any(cpu, regs, number);
}

APPFP_TIMED_HOOK(on_enter, see_entry, PARAMS(void *data, struct pt_regs *regs, long number),
		 PARAMS(data, regs, number))

/* For @cpu and the listeners after it. It is called with interrupts off, and turns them on. */
static noinline void take_read(struct appfp_cpu *cpu, unsigned int fd, long result)
{
	u64 began = appfp_cost_begin();

	appfp_for_each_listener_from(cpu, APPFP_TOPIC_RETURNS)
		if (cpu->slices.running && appfp_replies_concern(cpu->slices.member, fd))
			appfp_replies_read(cpu, fd, result);
	appfp_cost_end(began);
	local_irq_enable();
}

/* The recordings that discover nothing share this. The others have discover/returns.c. */
static void on_plain_exit(void *unused, struct pt_regs *regs, long result)
{
	struct appfp_cpu *cpu;

	if (likely(this_cpu_read(appfp_plain_return)))
		return;
	if (result < 0 ||
	    !appfp_deed_is_read(appfp_deeds[appfp_call_key(syscall_get_nr(current, regs))]))
		return;
	local_irq_disable();
	cpu = appfp_running_first(APPFP_TOPIC_RETURNS);
	if (cpu && likely(!appfp_channel_is_socket(appfp_call_descriptor(regs))))
		appfp_for_each_listener_from(cpu, APPFP_TOPIC_RETURNS)
			if (cpu->slices.running &&
			    unlikely(appfp_blocked_is_unsettled(cpu->slices.member)))
				break;
	if (unlikely(cpu))
		take_read(cpu, appfp_call_descriptor(regs), result);
	else
		local_irq_enable();
}

static struct appfp_hook entry = APPFP_HOOK(sys_enter, on_enter);
static struct appfp_hook recorded_entry = APPFP_HOOK(sys_enter, appfp_call_records_on_enter);
static struct appfp_hook plain_exit = APPFP_HOOK(sys_exit, on_plain_exit);
static struct appfp_shared_hooks entries = { APPFP_TOPIC_CALLS, &entry, 1 };
static struct appfp_shared_hooks returns = { APPFP_TOPIC_RETURNS, &plain_exit, 1 };

int appfp_syscalls_attach(struct appfp_recording *rec)
{
	struct appfp_account *account = &rec->account;
	int err = 0;

	if (rec->discovery.details & APPFP_WATCH_CALLS)
		err = appfp_hooks_attach(&recorded_entry, 1, &rec->discovery);
	if (err)
		return err;
	if (rec->discovery.details || rec->discovery.data_bytes)
		return appfp_listeners_add(&entries, account) ?:
								appfp_returns_attach(&rec->discovery);
	if (!rec->plan->replies && !rec->plan->calls && appfp_marks_attach(account))
		return 0;
	err = appfp_listeners_add(&entries, account);
	if (err)
		return err;
	appfp_bystanders_get(account, &entry, &plain_exit);
	return rec->plan->replies ? appfp_listeners_add(&returns, account) : 0;
}

void appfp_syscalls_detach(struct appfp_recording *rec)
{
	appfp_bystanders_put(&rec->account);
	appfp_listeners_remove(&entries, &rec->account);
	appfp_listeners_remove(&returns, &rec->account);
	appfp_hooks_detach(&recorded_entry, 1, &rec->discovery);
	appfp_returns_detach(&rec->discovery);
	appfp_marks_detach(&rec->account);
}
