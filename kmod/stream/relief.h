/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_STREAM_RELIEF_H
#define APPFP_STREAM_RELIEF_H

/*
 * A real-time thread that does for an overloaded recording what the hooks cannot do themselves. It
 * allocates slots for crowded CPUs, and lends real-time priority to a reader that has fallen behind:
 * among thousands of runnable threads, a fair share of a CPU is too little to copy the stream.
 */

#include <linux/irq_work.h>
#include <linux/mm.h>
#include <linux/mutex.h>

/* What the rings may grow to beyond ring_kb, in bytes. The slots have as much again. */
static inline u64 appfp_memory_share(void)
{
	return (totalram_pages() << PAGE_SHIFT) / 32;
}

enum appfp_need {
	APPFP_SLOTS_ARE_SHORT,
	APPFP_READER_IS_BEHIND, /* a ring is filling */
	APPFP_READER_IS_LATE,	/* a round is due before the last has been read */
};

struct appfp_relief {
	struct task_struct *thread;
	struct irq_work wake;
	unsigned long needs; /* bits of enum appfp_need */
	size_t slot_budget;  /* bytes */
	void (*grow)(void *data, size_t *budget);
	void *data;
	struct mutex *readers_lock;

	struct mutex lock;	    /* for the rest; is taken under the recording's */
	struct task_struct *reader; /* a reference, or NULL if the reader may not be raised */
	u64 ran_at_read;	    /* its CPU time when it last read */
	u64 ran_when_late;
	unsigned long raised_until; /* in jiffies */
	bool raised;
	bool resets_on_fork; /* before it was raised */
};

void appfp_relief_init(struct appfp_relief *relief);
/*
 * Starts the thread, and takes the current task for the reader until another reads. The reader holds
 * @readers_lock while it works inside the module. The thread calls @grow when slots are short.
 */
int appfp_relief_start(struct appfp_relief *relief, struct mutex *readers_lock,
		       void (*grow)(void *data, size_t *budget), void *data);
/* Once no hook can run. It gives the reader its own priority back. */
void appfp_relief_stop(struct appfp_relief *relief);
/* Whether a task is any recording's relief thread. */
bool appfp_relief_owns(struct task_struct *task);
/* The current task is reading the device, and holds the recording's lock. */
void appfp_relief_note_read(struct appfp_relief *relief);

/* Works in any context. */
static inline void appfp_relief_ask(struct appfp_relief *relief, enum appfp_need need)
{
	if (!test_bit(need, &relief->needs) && !test_and_set_bit(need, &relief->needs))
		irq_work_queue(&relief->wake);
}

#endif
