/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * As much of the kernel as kmod/stream/stream.c and reader.c need to run in user space.
 * A thread is a CPU. The build makes the kernel's own headers empty.
 */
#ifndef APPFP_SUPPORT_KERNEL_H
#define APPFP_SUPPORT_KERNEL_H

#include <errno.h>
#include <glib.h>
#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

typedef guint16 u16;
typedef guint32 u32;
typedef guint64 u64;
typedef _Atomic guint64 atomic64_t;
typedef int wait_queue_head_t;

#define __user
#define __percpu
#define __aligned(bytes) __attribute__((aligned(bytes)))
#define noinline
#define likely G_LIKELY
#define unlikely G_UNLIKELY
#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC 1000000000ULL
#define SZ_1K 1024
#define SZ_256K (256 * 1024)
#define PAGE_SIZE 4096

#define min(a, b)                   \
	({                          \
		typeof(a) a_ = (a); \
		typeof(b) b_ = (b); \
		MIN(a_, b_);        \
	})
#define max(a, b) MAX(a, b)
#define min_t(type, a, b) MIN((type)(a), (type)(b))
#define max_t(type, a, b) MAX((type)(a), (type)(b))
#define ALIGN(size, to) (((size) + (to)-1) & -(to))
#define roundup_pow_of_two(n) (1UL << g_bit_storage((n)-1))
#define container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define barrier() __atomic_signal_fence(__ATOMIC_SEQ_CST)
#define READ_ONCE(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define WRITE_ONCE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)
#define smp_load_acquire(pointer) __atomic_load_n(pointer, __ATOMIC_ACQUIRE)
#define smp_store_release(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELEASE)
#define smp_store_mb(place, value) __atomic_store_n(&(place), value, __ATOMIC_SEQ_CST)
#define smp_mb() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define smp_rmb() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define atomic64_add(count, pointer) (*(pointer) += (count))
#define atomic64_set(pointer, value) (*(pointer) = (value))
#define atomic64_xchg(pointer, value) __atomic_exchange_n(pointer, value, __ATOMIC_SEQ_CST)

#define kvmalloc(size, flags) g_malloc(size)
#define kvmalloc_node(size, flags, node) g_malloc(size)
#define kvfree g_free
#define alloc_percpu(type) g_new0(type, nr_cpu_ids)
#define free_percpu g_free

#define nr_cpu_ids 3
#define num_online_cpus() nr_cpu_ids
#define for_each_possible_cpu(cpu) for ((cpu) = 0; (cpu) < nr_cpu_ids; (cpu)++)
#define cpumask_first(mask) 0
#define cpumask_next(cpu, mask) ((cpu) + 1)
#define per_cpu_ptr(all, cpu) (&(all)[cpu])
#define this_cpu_ptr(all) (&(all)[this_cpu])
#define raw_cpu_ptr this_cpu_ptr
#define smp_processor_id() this_cpu
#define local_irq_save(flags) ((flags) = 0)
#define local_irq_restore(flags) ((void)(flags))
#define cond_resched()

struct kernel_param;

struct kernel_param_ops {
	int (*set)(const char *value, const struct kernel_param *param);
	void *get;
};

#define param_set_uint_minmax(...) 0
#define param_get_uint NULL
#define module_param_cb(name, ops, ...) G_STATIC_ASSERT(sizeof(ops))
#define MODULE_PARM_DESC(name, text) G_STATIC_ASSERT(sizeof(text))

struct irq_work {
	void (*run)(struct irq_work *work);
};

enum hrtimer_restart {
	HRTIMER_RESTART
};

struct hrtimer {
	enum hrtimer_restart (*run)(struct hrtimer *timer);
};

#define init_irq_work(work, function) ((work)->run = (function))
#define irq_work_queue(work) ((work)->run(work))
#define irq_work_sync(work)
#define hrtimer_setup(timer, function, ...) ((timer)->run = (function))
#define hrtimer_start(...)
#define hrtimer_forward_now(...)
#define hrtimer_cancel(timer)
#define init_waitqueue_head(queue)
#define wake_up_interruptible(queue)

static __thread int this_cpu;

/* The test's own. */
static u64 local_clock(void);
static size_t copy_to_user(void *to, const void *from, size_t size);

/* What follows stands for these headers of the module. */
#define APPFP_BASE_COMPAT_H
#define APPFP_BASE_COST_H
#define APPFP_STREAM_RELIEF_H

struct appfp_relief {
};

#define appfp_relief_init(relief) ((void)0)
#define appfp_relief_ask(relief, need) ((void)0)
#define appfp_memory_share() (1ULL << 27)
#define appfp_cost_total() 0

#endif
