// SPDX-License-Identifier: GPL-2.0-only
/* The thread that relieves an overloaded recording. */

#include <linux/capability.h>
#include <linux/sched/clock.h>
#include <linux/sched/task.h>
#include <linux/user_namespace.h>
#include <uapi/linux/sched/types.h>
#include "base/compat.h"
#include "base/cost.h"
#include "base/thread.h"
#include "stream/relief.h"

#define READER_PRIORITY 1
/* The thread must be able to preempt the reader, in order to lower it again. */
#define THREAD_PRIORITY 2
/* The reader stays raised for this long after it was last behind. */
#define RAISED_FOR HZ
#define CHECK_EVERY (HZ / 50)
/* A reader that has had this much CPU time since it last read is busy with something else. */
#define MAX_NS_BETWEEN_READS (500 * NSEC_PER_MSEC)
/* A reader that is runnable, and has had less than this in a round, is being starved. */
#define STARVED_NS (10 * NSEC_PER_MSEC)

static u64 cpu_time(const struct task_struct *task)
{
	return READ_ONCE(task->se.sum_exec_runtime);
}

static bool set_policy(struct task_struct *task, u32 policy, u32 priority, bool reset_on_fork)
{
	struct sched_attr attr = {
		.size = sizeof(attr),
		.sched_policy = policy,
		.sched_flags = reset_on_fork ? SCHED_FLAG_RESET_ON_FORK : 0,
		.sched_nice = task_nice(task),
		.sched_priority = priority,
	};

	return !sched_setattr_nocheck(task, &attr);
}

/* A reader that somebody has made nice, or given another policy, keeps what they chose. */
static void raise_reader(struct appfp_relief *relief)
{
	struct task_struct *reader = relief->reader;

	relief->raised_until = jiffies + RAISED_FOR;
	if (relief->raised || READ_ONCE(reader->policy) != SCHED_NORMAL || task_nice(reader) > 0)
		return;
	relief->resets_on_fork = reader->sched_reset_on_fork;
	relief->raised = set_policy(reader, SCHED_FIFO, READER_PRIORITY, true);
}

static void lower_reader(struct appfp_relief *relief)
{
	struct task_struct *reader = relief->reader;

	if (relief->raised && READ_ONCE(reader->policy) == SCHED_FIFO &&
	    READ_ONCE(reader->rt_priority) == READER_PRIORITY && reader->sched_reset_on_fork)
		set_policy(reader, SCHED_NORMAL, 0, relief->resets_on_fork);
	relief->raised = false;
}

static void set_reader(struct appfp_relief *relief, struct task_struct *task)
{
	mutex_lock(&relief->lock);
	if (relief->reader) {
		lower_reader(relief);
		put_task_struct(relief->reader);
	}
	relief->reader = task ? get_task_struct(task) : NULL;
	mutex_unlock(&relief->lock);
}

/* Anyone can be handed the descriptor. Only a task that could raise itself is raised. */
void appfp_relief_note_read(struct appfp_relief *relief)
{
	struct task_struct *reader = ns_capable_noaudit(&init_user_ns, CAP_SYS_NICE) ? current :
										       NULL;

	WRITE_ONCE(relief->ran_at_read, cpu_time(current));
	/* A reader that was starved with the lock held could not be raised. */
	if (relief->reader != reader)
		set_reader(relief, reader);
}

static bool is_starved(struct appfp_relief *relief)
{
	u64 before = relief->ran_when_late;

	relief->ran_when_late = cpu_time(relief->reader);
	return task_is_running(relief->reader) && relief->ran_when_late - before < STARVED_NS;
}

static void steer_reader(struct appfp_relief *relief, unsigned long needs)
{
	/* A start, or an announcement of every thread, is the reader's proper work. */
	if (mutex_is_locked(relief->readers_lock))
		WRITE_ONCE(relief->ran_at_read, cpu_time(relief->reader));
	if ((s64)(cpu_time(relief->reader) - READ_ONCE(relief->ran_at_read)) > MAX_NS_BETWEEN_READS)
		lower_reader(relief);
	else if ((needs & BIT(APPFP_READER_IS_BEHIND)) ||
		 ((needs & BIT(APPFP_READER_IS_LATE)) && (relief->raised || is_starved(relief))))
		raise_reader(relief);
	else if (time_after(jiffies, relief->raised_until))
		lower_reader(relief);
}

/* Returns those of the @needs that have been met, and may be asked for again at once. */
static unsigned long relieve(struct appfp_relief *relief, unsigned long needs)
{
	size_t budget = relief->slot_budget;

	mutex_lock(&relief->lock);
	if (relief->reader)
		steer_reader(relief, needs);
	mutex_unlock(&relief->lock);
	if (needs & BIT(APPFP_SLOTS_ARE_SHORT))
		relief->grow(relief->data, &relief->slot_budget);
	return relief->slot_budget < budget ? BIT(APPFP_SLOTS_ARE_SHORT) : 0;
}

/* A full ring asks with every record. So a need stays set for a while, and then wakes nobody. */
static int relief_thread(void *arg)
{
	struct appfp_relief *relief = arg;
	unsigned long held = 0;

	for (;;) {
		bool checks = held || READ_ONCE(relief->raised);
		unsigned long needs, done = 0;
		u64 began;

		set_current_state(TASK_IDLE);
		if (kthread_should_stop())
			break;
		if (READ_ONCE(relief->needs) == held &&
		    !schedule_timeout(checks ? CHECK_EVERY : MAX_SCHEDULE_TIMEOUT))
			done = held;
		__set_current_state(TASK_RUNNING);
		began = local_clock();
		needs = READ_ONCE(relief->needs) & ~held;
		done |= relieve(relief, needs);
		held = (held | needs) & ~done;
		set_mask_bits(&relief->needs, done, 0);
		appfp_cost_add(local_clock() - began);
	}
	__set_current_state(TASK_RUNNING);
	return 0;
}

bool appfp_relief_owns(struct task_struct *task)
{
	return kthread_func(task) == relief_thread;
}

static void on_wake(struct irq_work *work)
{
	wake_up_process(container_of(work, struct appfp_relief, wake)->thread);
}

void appfp_relief_init(struct appfp_relief *relief)
{
	mutex_init(&relief->lock);
	relief->wake = IRQ_WORK_INIT_HARD(on_wake);
}

int appfp_relief_start(struct appfp_relief *relief, struct mutex *readers_lock,
		       void (*grow)(void *data, size_t *budget), void *data)
{
	struct task_struct *thread = kthread_create(relief_thread, relief, "appfp-relief");

	if (IS_ERR(thread))
		return PTR_ERR(thread);
	relief->thread = thread;
	relief->readers_lock = readers_lock;
	relief->grow = grow;
	relief->data = data;
	relief->needs = 0;
	relief->slot_budget = appfp_memory_share();
	appfp_relief_note_read(relief);
	set_policy(thread, SCHED_FIFO, THREAD_PRIORITY, false);
	wake_up_process(thread);
	return 0;
}

void appfp_relief_stop(struct appfp_relief *relief)
{
	irq_work_sync(&relief->wake);
	appfp_thread_stop(relief->thread);
	set_reader(relief, NULL);
}
