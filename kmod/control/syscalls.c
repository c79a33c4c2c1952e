// SPDX-License-Identifier: GPL-2.0-only
/* The hooks on system calls. They count the calls, and hand on those that someone wants. */

#include <linux/sched/task_stack.h>
#include <asm/syscall.h>
#include <trace/events/syscalls.h>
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

static __always_inline unsigned int first_descriptor(struct pt_regs *regs)
{
	return appfp_call_argument(current, regs, 0);
}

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

/* With interrupts off, for a member whose replies are counted. */
static void follow_entry(struct appfp_cpu *cpu, unsigned int fd, enum appfp_deed deed)
{
	const struct appfp_member *member = cpu->slices.member;

	if (is_write(deed) && appfp_replies_concern(member, fd))
		appfp_replies_write(cpu, fd);
	else if (deed == APPFP_DEED_CLOSE && member->wait.request_key &&
		 member->wait.request_fd == fd)
		appfp_replies_abandon(cpu);
	else if (deed == APPFP_DEED_ACCEPT && appfp_blocked_is_unsettled(member))
		appfp_blocked_settle_on(cpu, NULL, APPFP_WAIT_ACCEPTED, false);
}

/* It is called with preemption and interrupts off, and turns interrupts on meanwhile. */
static __always_inline void see_any_entry(struct appfp_cpu *cpu, struct pt_regs *regs, long number)
{
	struct appfp_recording *rec = container_of(cpu->account, struct appfp_recording, account);
	u16 key = appfp_call_key(number);
	enum appfp_deed deed = appfp_deeds[key];

	appfp_calls_count(cpu, key);
	if (deed >= APPFP_DEED_WRITE && cpu->slices.running && rec->plan->replies)
		follow_entry(cpu, first_descriptor(regs), deed);
	local_irq_enable();
	if (deed > APPFP_DEED_CLOSE)
		enter(rec, regs, key);
	else if (deed == APPFP_DEED_CLOSE && (rec->discovery.details & APPFP_WATCH_OBJECTS))
		appfp_descriptors_close(&rec->discovery, first_descriptor(regs));
	local_irq_disable();
}

/* For @cpu and the listeners after it. It is called with interrupts off, and turns them on. */
static noinline void see_other_entry(struct appfp_cpu *cpu, struct pt_regs *regs, long number)
{
	preempt_disable();
	appfp_for_each_listener_from(cpu, APPFP_TOPIC_CALLS)
		see_any_entry(cpu, regs, number);
	local_irq_enable();
	preempt_enable();
}

/*
 * Counts a call again for @cpu and the listeners after it. It returns the first that needs more, or
 * NULL. A write needs more if it may show what a poll was for.
 */
static __always_inline struct appfp_cpu *count_again(struct appfp_cpu *cpu, u16 key, bool writes)
{
	appfp_for_each_listener_from(cpu, APPFP_TOPIC_CALLS) {
		struct appfp_slot *slot = cpu->slices.running;

		if (likely(slot) &&
		    unlikely((writes && appfp_blocked_is_unsettled(cpu->slices.member)) ||
			     !appfp_calls_count_again(slot, key)))
			break;
	}
	return cpu;
}

/* Deals with the usual call, which needs at most to be counted again. Returns as count_again(). */
static __always_inline struct appfp_cpu *only_count(struct pt_regs *regs, unsigned long number)
{
	struct appfp_cpu *cpu;
	unsigned int fd;
	u8 deed;

	if (unlikely(number >= APPFP_CALL_OTHER || appfp_arch_in_compat_call()))
		return appfp_first_listener(APPFP_TOPIC_CALLS);
	fd = first_descriptor(regs);
	deed = appfp_deeds[number & APPFP_CALL_OTHER];
	if (is_write(deed)) {
		cpu = appfp_running_first(APPFP_TOPIC_CALLS);
		if (!cpu || unlikely(appfp_channel_is_socket(fd)))
			return cpu;
		return count_again(cpu, number, true);
	}
	cpu = appfp_first_listener(APPFP_TOPIC_CALLS);
	if (unlikely(deed == APPFP_DEED_ACCEPT || deed >= APPFP_DEED_CLOSE))
		return cpu;
	return count_again(cpu, number, false);
}

static __always_inline void see_entry(void *data, struct pt_regs *regs, long number)
{
	struct appfp_cpu *cpu;

	local_irq_disable();
	cpu = only_count(regs, number);
	if (unlikely(cpu))
		see_other_entry(cpu, regs, number);
	else
		local_irq_enable();
}

APPFP_TIMED_HOOK(on_enter, see_entry, PARAMS(void *data, struct pt_regs *regs, long number),
		 PARAMS(data, regs, number))

static __always_inline bool is_good_read(u16 key, long result)
{
	return appfp_deeds[key] >= APPFP_DEED_READ && appfp_deeds[key] < APPFP_DEED_WRITE &&
	       result >= 0;
}

/* With interrupts off: whether a read may be a request, or show what a poll was for. */
static __always_inline bool read_matters(const struct appfp_cpu *cpu, unsigned int fd)
{
	return cpu->slices.running && unlikely(appfp_replies_concern(cpu->slices.member, fd));
}

/* For @cpu and the listeners after it. It is called with interrupts off, and turns them on. */
static noinline void take_read(struct appfp_cpu *cpu, unsigned int fd, long result)
{
	u64 began = appfp_cost_begin();

	appfp_for_each_listener_from(cpu, APPFP_TOPIC_RETURNS)
		if (read_matters(cpu, fd))
			appfp_replies_read(cpu, fd, result);
	appfp_cost_end(began);
	local_irq_enable();
}

/* The recordings that discover nothing share this. The others have discover/returns.c. */
static void on_plain_exit(void *unused, struct pt_regs *regs, long result)
{
	struct appfp_cpu *cpu;

	if (!is_good_read(appfp_call_key(syscall_get_nr(current, regs)), result))
		return;
	local_irq_disable();
	cpu = appfp_running_first(APPFP_TOPIC_RETURNS);
	if (cpu && likely(!appfp_channel_is_socket(first_descriptor(regs))))
		appfp_for_each_listener_from(cpu, APPFP_TOPIC_RETURNS)
			if (cpu->slices.running &&
			    unlikely(appfp_blocked_is_unsettled(cpu->slices.member)))
				break;
	if (unlikely(cpu))
		take_read(cpu, first_descriptor(regs), result);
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
	if (rec->plan->replies)
		return appfp_listeners_add(&entries, account) ?:
			       appfp_listeners_add(&returns, account);
	if (!rec->plan->calls && appfp_marks_attach(account))
		return 0;
	return appfp_listeners_add(&entries, account);
}

void appfp_syscalls_detach(struct appfp_recording *rec)
{
	appfp_listeners_remove(&entries, &rec->account);
	appfp_listeners_remove(&returns, &rec->account);
	appfp_hooks_detach(&recorded_entry, 1, &rec->discovery);
	appfp_returns_detach(&rec->discovery);
	appfp_marks_detach(&rec->account);
}
