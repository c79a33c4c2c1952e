// SPDX-License-Identifier: GPL-2.0-only
/* /dev/pmumodel, through which programs order events, and the model's start-up. */
#include <linux/miscdevice.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include "model.h"

static DEFINE_MUTEX(sources_lock);

static long retire_list(void __user *arg)
{
	struct pmumodel_event __user *items;
	struct pmumodel_list list;
	struct pmumodel_event e;

	if (copy_from_user(&list, arg, sizeof(list)))
		return -EFAULT;
	items = u64_to_user_ptr(list.items);
	for (u64 i = 0; i < list.n; i++) {
		if (copy_from_user(&e, items + i, sizeof(e)))
			return -EFAULT;
		pmumodel_retire(&e);
		if (copy_to_user(items + i, &e, sizeof(e)))
			return -EFAULT;
		cond_resched();
	}
	return 0;
}

/* Adds a source's totals to its old table, and gives it a new one. */
static void replace_table(struct source *s, struct pmumodel_table *new)
{
	struct pmumodel_table *old = s->table;

	if (old) {
		old->ns += s->ns;
		for (int i = 0; i < old->n; i++)
			old->rate[i].total += events_by(&old->rate[i], s->ns);
	}
	s->table = new;
	s->ns = 0;
}

/* The same, for a source that may be running on this CPU. */
static void replace_here(struct source *s, struct pmumodel_table *new)
{
	unsigned long flags;
	struct core *c = pmumodel_enter(&flags);

	pmumodel_run_source(c, NULL);
	replace_table(s ?: &c->others, new);
	pmumodel_resume(NULL);
	pmumodel_leave(c, flags);
}

static void replace_default(void *new)
{
	replace_here(NULL, new);
}

static struct pmumodel_table *get_table(struct pmumodel_table __user *arg)
{
	struct pmumodel_table *t;
	u64 n;

	if (get_user(n, &arg->n))
		return ERR_PTR(-EFAULT);
	if (n > PMUMODEL_MAX_RATES)
		return ERR_PTR(-EINVAL);
	t = memdup_user(arg, PMUMODEL_TABLE_SIZE(n));
	if (IS_ERR(t))
		return t;
	t->n = n;
	t->ns = 0;
	for (int i = 0; i < n; i++) {
		t->rate[i].total = 0;
		if (t->rate[i].per_ms > MAX_PER_MS) {
			kfree(t);
			return ERR_PTR(-EINVAL);
		}
	}
	return t;
}

/* s is the caller's source, or NULL for the default. */
static long set_rates(struct source *s, void __user *arg)
{
	struct pmumodel_table *old, *new = get_table(arg);
	bool bad;
	int cpu;

	if (IS_ERR(new))
		return PTR_ERR(new);
	mutex_lock(&sources_lock);
	old = s ? s->table : per_cpu(pmumodel_cores, 0).others.table;
	if (s) {
		replace_here(s, new);
	} else {
		cpus_read_lock();
		for_each_possible_cpu(cpu)
			if (smp_call_function_single(cpu, replace_default, new, 1))
				replace_table(&per_cpu(pmumodel_cores, cpu).others,
					      new); /* offline */
		cpus_read_unlock();
	}
	mutex_unlock(&sources_lock);
	bad = old ? copy_to_user(arg, old, PMUMODEL_TABLE_SIZE(old->n)) :
		    clear_user(arg, PMUMODEL_TABLE_SIZE(0));
	kfree(old);
	return bad ? -EFAULT : 0;
}

static long rewind_counters(u64 by)
{
	unsigned long flags;
	struct core *c = pmumodel_enter(&flags);

	for_each_counter(i, c->present & ~BIT(IBS_COUNTER))
		c->counter[i].value = (c->counter[i].value - by) % WRAP;
	pmumodel_leave(c, flags);
	return 0;
}

static long device_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	struct source *s = ((struct seq_file *)file->private_data)->private;

	switch (cmd) {
	case PMUMODEL_RETIRE:
		return retire_list((void __user *)arg);
	case PMUMODEL_RATES:
		return s->task == current ? set_rates(s, (void __user *)arg) : -EPERM;
	case PMUMODEL_DEFAULT:
		return set_rates(NULL, (void __user *)arg);
	case PMUMODEL_REWIND:
		return rewind_counters(arg);
	case PMUMODEL_RUN_GUEST:
		return pmumodel_run_guest(arg);
	case PMUMODEL_STEAL:
		return pmumodel_steal(arg);
	}
	return -ENOTTY;
}

static int device_show(struct seq_file *m, void *unused)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct core *c = per_cpu_ptr(&pmumodel_cores, cpu);

		seq_printf(m, "cpu %d records %llu dropped %llu pmis %llu accesses %llu\n", cpu,
			   c->records, c->dropped, c->pmis, c->accesses);
	}
	return 0;
}

static int device_open(struct inode *inode, struct file *file)
{
	guard(mutex)(&sources_lock);
	file->private_data = NULL;
	for (struct source *s = pmumodel_tasks; s < pmumodel_tasks + MAX_TASKS; s++)
		if (!s->task) {
			int err = single_open(file, device_show, s);

			if (!err)
				WRITE_ONCE(s->task, get_task_struct(current));
			return err;
		}
	return -EBUSY;
}

static int device_release(struct inode *inode, struct file *file)
{
	struct source *s = ((struct seq_file *)file->private_data)->private;

	guard(mutex)(&sources_lock);
	put_task_struct(xchg(&s->task, NULL));
	on_each_cpu(pmumodel_resume, NULL, 1); /* now no CPU runs it */
	kfree(s->table);
	s->table = NULL;
	return single_release(inode, file);
}

static const struct file_operations device_ops = {
	.open = device_open,
	.read = seq_read,
	.unlocked_ioctl = device_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.release = device_release,
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "pmumodel",
	.fops = &device_ops,
	.mode = 0666,
};

static int __init start_activity(void)
{
	struct pmumodel_table *t = kzalloc(sizeof(*t), GFP_KERNEL | __GFP_NOFAIL);

	/* Until told otherwise, every task runs at 1 GHz and one instruction per cycle. */
	t->rate[t->n++] = (struct pmumodel_rate){ .code = 0x00c0, .per_ms = NSEC_PER_MSEC };
	t->rate[t->n++] = (struct pmumodel_rate){ .code = 0x003c, .per_ms = NSEC_PER_MSEC };
	t->rate[t->n++] = (struct pmumodel_rate){ .code = 0x0300, .per_ms = NSEC_PER_MSEC };
	return pmumodel_start(t) ?: misc_register(&device);
}
device_initcall(start_activity);
