// SPDX-License-Identifier: GPL-2.0-only
/* Copies a thread's registers and the used part of its stack, for the recorder to unwind. */

#include <linux/module.h>
#include <linux/sched/clock.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/stacktrace.h>
#include "base/arch.h"
#include "base/callmap.h"
#include "base/user.h"
#include "member/names.h"
#include "sample/capture.h"

#define KERNEL_FRAMES 96
#define HEAD_ROOM (sizeof(struct appfp_capture) + (KERNEL_FRAMES + APPFP_REGISTERS) * sizeof(u64))
#define STACK_ROOM (APPFP_RECORD_MAX - HEAD_ROOM)
/* A top that is further away than this is that of another stack, as for a coroutine. */
#define LARGEST_STACK SZ_8M
/* The stacks of waiting threads are kept in memory until the recorder reads them. */
#define WAITERS_ROOM SZ_64M

static void *stack_of(struct appfp_capture *capture)
{
	return capture->words + capture->nr_kernel + capture->nr_registers;
}

static struct appfp_record *seal(struct appfp_capture *capture)
{
	capture->head.size = stack_of(capture) + capture->stack_size - (void *)capture;
	return &capture->head;
}

void appfp_capture_place(struct appfp_stream *stream, const struct appfp_capture *head,
			 struct pt_regs *regs)
{
	u64 room[sizeof(*head) / sizeof(u64) + 1];
	struct appfp_capture *capture = (void *)room;

	*capture = *head;
	capture->nr_registers = user_mode(regs);
	capture->nr_kernel = !user_mode(regs);
	capture->words[0] = instruction_pointer(regs);
	appfp_stream_put(stream, seal(capture));
}

/* The frames before the one that was interrupted are the interrupt's own. */
static void add_interrupted_frames(struct appfp_capture *capture, struct pt_regs *regs)
{
	unsigned long *frames = (unsigned long *)capture->words;
	u32 count = stack_trace_save(frames, KERNEL_FRAMES, 0);
	u32 first = regs ? 0 : filter_irq_stacks(frames, count);

	while (regs && first < count && frames[first] != instruction_pointer(regs))
		first++;
	capture->nr_kernel = count - first;
	memmove(frames, frames + first, capture->nr_kernel * sizeof(*frames));
	if (regs && !capture->nr_kernel)
		frames[capture->nr_kernel++] = instruction_pointer(regs);
}

/*
 * The C libraries put a thread's own storage above its stack, and the kernel knows where the main
 * thread's stack began. Returns how many bytes lie below the nearer of the two, or 0.
 */
static unsigned long used_size(struct task_struct *task, struct mm_struct *mm, unsigned long sp)
{
	unsigned long size = min(appfp_arch_thread_pointer(task) - sp,
				 mm->start_stack + sizeof(u64) - sp);

	return size <= LARGEST_STACK ? round_up(size, sizeof(u64)) : 0;
}

/* Sets the size of the stack that is to be copied. A 32-bit program's is not unwound. */
static void add_registers(struct appfp_capture *capture, struct pt_regs *user, unsigned long used)
{
	u64 *registers = stack_of(capture);

	if (!appfp_arch_get_registers(user, registers)) {
		registers[0] = instruction_pointer(user);
		capture->nr_registers = 1;
		return;
	}
	capture->nr_registers = APPFP_REGISTERS;
	capture->stack_size = min_not_zero(used, (unsigned long)STACK_ROOM);
	if (capture->stack_size == used)
		capture->flags |= APPFP_CAPTURE_TO_TOP;
}

/*
 * Not copy_from_user_nofault(): early 6.1 kernels have it check the destination under a lock that an
 * interrupt must not take.
 */
static bool copy_in_interrupt(void *to, unsigned long from, size_t size)
{
	const void __user *source = (const void __user *)from;
	bool copied;

	pagefault_disable();
	copied = access_ok(source, size) && !raw_copy_from_user(to, source, size);
	pagefault_enable();
	return copied;
}

/* A buffer that was never touched leaves a hole in a stack. With no known top, a hole is its end. */
static u32 copy_own_stack(void *to, unsigned long sp, u32 size, bool past_holes)
{
	u32 part;

	if (past_holes && copy_in_interrupt(to, sp, size))
		return size;
	for (u32 done = 0; done < size; done += part) {
		part = min_t(u32, size - done, PAGE_SIZE - offset_in_page(sp + done));
		if (copy_in_interrupt(to + done, sp + done, part))
			continue;
		if (!past_holes)
			return round_down(done, sizeof(u64));
		memset(to + done, 0, part);
	}
	return size;
}

/* During an exec, the registers may be the old program's and the memory the new one's. */
static bool has_user_stack(struct task_struct *task, struct mm_struct *mm)
{
	return mm && appfp_makes_calls(task) && !task->in_execve;
}

void appfp_capture_stack(struct appfp_stream *stream, const struct appfp_capture *head,
			 struct pt_regs *regs)
{
	struct appfp_capture *capture = appfp_stream_reserve_capture(stream);
	struct pt_regs *user = task_pt_regs(current);

	if (!capture) {
		appfp_stream_lose(stream, APPFP_LOSS_SAMPLES, 1);
		return;
	}
	*capture = *head;
	if (!regs || !user_mode(regs))
		add_interrupted_frames(capture, regs);
	if (has_user_stack(current, current->mm)) {
		unsigned long sp = user_stack_pointer(user);
		unsigned long used = used_size(current, current->mm, sp);

		add_registers(capture, user, used);
		capture->stack_size = copy_own_stack(stack_of(capture), sp, capture->stack_size,
						     used);
	}
	appfp_stream_commit_capture(stream, seal(capture));
}

/* The function is not exported before Linux 6.7. There the stack ends with the user's frames. */
static void add_sleeping_frames(struct appfp_capture *capture, struct task_struct *task)
{
	typeof(stack_trace_save_tsk) *save = symbol_get(stack_trace_save_tsk);

	if (!save)
		return;
	capture->nr_kernel = save(task, (unsigned long *)capture->words, KERNEL_FRAMES, 0);
	symbol_put(stack_trace_save_tsk);
}

static void add_waiters_stack(struct appfp_capture *capture, struct mm_struct *mm, unsigned long sp)
{
	/* A hung process can have thousands of threads behind one stuck lock. */
	bool patient = local_clock() < capture->head.time + NSEC_PER_SEC;

	memset(stack_of(capture), 0, capture->stack_size);
	if (!(patient ? appfp_user_lock_mappings(mm) : mmap_read_trylock(mm)))
		return;
	appfp_read_stack(mm, sp, stack_of(capture), capture->stack_size);
	mmap_read_unlock(mm);
}

void appfp_capture_waiter(struct appfp_stream *stream, const struct appfp_capture *head,
			  struct task_struct *task, struct mm_struct *mm, struct pt_regs *user)
{
	struct appfp_capture *capture = NULL;

	if (stream->notes.size < WAITERS_ROOM)
		capture = kvmalloc(APPFP_RECORD_MAX, GFP_KERNEL);
	if (!capture) {
		appfp_stream_lose(stream, APPFP_LOSS_SAMPLES, 1);
		return;
	}
	*capture = *head;
	add_sleeping_frames(capture, task);
	if (has_user_stack(task, mm)) {
		add_registers(capture, user, used_size(task, mm, user_stack_pointer(user)));
		add_waiters_stack(capture, mm, user_stack_pointer(user));
	}
	appfp_stream_note(stream, seal(capture));
	kvfree(capture);
}
