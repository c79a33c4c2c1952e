/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_USER_H
#define APPFP_BASE_USER_H

#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>

/* Copies from the current task up to the first page that is not in memory. It never faults. */
static inline size_t appfp_user_copy(void *to, unsigned long from, size_t size)
{
	size_t done = 0;

	while (done < size) {
		size_t part = min_t(size_t, size - done, PAGE_SIZE - offset_in_page(from + done));

		if (copy_from_user_nofault(to + done, (const void __user *)(from + done), part))
			break;
		done += part;
	}
	return done;
}

/*
 * Copies a string from the current task, and ends it with a NUL. Returns its length, -E2BIG if it
 * was cut to fit @size, or -EFAULT if it is not all in memory. It never faults.
 */
static inline ssize_t appfp_user_string(char *to, unsigned long from, size_t size)
{
	long length;

	pagefault_disable();
	length = strncpy_from_user(to, (const char __user *)from, size);
	pagefault_enable();
	if (length < 0) {
		*to = 0;
		return -EFAULT;
	}
	to[size - 1] = 0;
	return length < size ? length : -E2BIG;
}

/* Takes a process's mmap lock to read, unless it is stuck: that must not hold up a recording. */
static inline bool appfp_user_lock_mappings(struct mm_struct *mm)
{
	for (int tries = 0; tries < 20; tries++) {
		if (mmap_read_trylock(mm))
			return true;
		if (fatal_signal_pending(current))
			break;
		schedule_timeout_uninterruptible(1);
	}
	return false;
}

/* Reads element @index of an array of longs or pointers, which are short in a 32-bit call. */
static inline bool appfp_user_word(unsigned long *word, unsigned long array, size_t index,
				   bool compat)
{
	size_t size = compat ? sizeof(u32) : sizeof(long);

	*word = 0;
	return appfp_user_copy(word, array + index * size, size) == size;
}

#endif
