// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fails one of appfp's calls to the kernel's allocators at a time, on any x86-64 kernel. failslab
 * cannot: it misses per-CPU memory, and kvmalloc() gets round it.
 *
 * Writing N to `arm` fails the next call that is the Nth from then on along its path through the
 * module, unless that path has had its Nth failed before. `site` then names the call.
 */
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/stacktrace.h>

#define MAX_FUNCTIONS 32
#define MAX_PATHS 512
#define DEPTH 32
/* A path is a call and this many of the module's frames above it. */
#define PATH_FRAMES 3

struct call_path {
	unsigned long hash;
	unsigned int seen;
	unsigned long failed; /* a bit for each N */
};

static DEFINE_RAW_SPINLOCK(lock);
static struct call_path paths[MAX_PATHS];
static unsigned int nr_paths, wanted;
static struct kprobe probes[2 * MAX_FUNCTIONS];
static int nr_probes;

static char site[2 * KSYM_SYMBOL_LEN];
module_param_string(site, site, sizeof(site), 0444);

/* The functions that fail with NULL, and those that fail with -ENOMEM. */
static char *null[MAX_FUNCTIONS], *enomem[MAX_FUNCTIONS];
static int nr_null, nr_enomem;
module_param_array(null, charp, &nr_null, 0);
module_param_array(enomem, charp, &nr_enomem, 0);

static int arm(const char *value, const struct kernel_param *param)
{
	unsigned int nth;

	if (kstrtouint(value, 10, &nth) || nth >= BITS_PER_LONG)
		return -EINVAL;
	raw_spin_lock_irq(&lock);
	for (unsigned int i = 0; i < nr_paths; i++)
		paths[i].seen = 0;
	if (nth)
		site[0] = 0;
	wanted = nth;
	raw_spin_unlock_irq(&lock);
	return 0;
}
module_param_call(arm, arm, NULL, NULL, 0200);

static bool is_in_appfp(unsigned long address)
{
	static char name[KSYM_SYMBOL_LEN];

	return address >= MODULES_VADDR && sprint_symbol(name, address) && strstr(name, "[appfp]");
}

static unsigned long hash_path(unsigned long caller)
{
	unsigned long frames[DEPTH], hash = caller;
	unsigned int count = stack_trace_save(frames, DEPTH, 0), left = PATH_FRAMES;

	for (unsigned int i = 0; i < count && left; i++) {
		if (frames[i] != caller && is_in_appfp(frames[i])) {
			hash = 31 * hash + frames[i];
			left--;
		}
	}
	return hash;
}

static bool is_due(unsigned long hash)
{
	struct call_path *path = paths;

	while (path < paths + nr_paths && path->hash != hash)
		path++;
	if (WARN_ON_ONCE(path == paths + MAX_PATHS))
		return false;
	nr_paths += path == paths + nr_paths;
	path->hash = hash;
	return ++path->seen == wanted && !__test_and_set_bit(wanted, &path->failed);
}

static long return_null(void)
{
	return 0;
}

static long return_enomem(void)
{
	return -ENOMEM;
}

static int on_entry(struct kprobe *probe, struct pt_regs *regs)
{
	unsigned long caller = *(unsigned long *)regs->sp, flags;
	bool fails;

	if (caller < MODULES_VADDR || !READ_ONCE(wanted))
		return 0;
	raw_spin_lock_irqsave(&lock, flags);
	fails = wanted && is_in_appfp(caller) && is_due(hash_path(caller));
	if (fails) {
		snprintf(site, sizeof(site), "%s in %pS", probe->symbol_name, (void *)caller);
		wanted = 0;
		regs->ip = (unsigned long)(probe < probes + nr_null ? return_null : return_enomem);
	}
	raw_spin_unlock_irqrestore(&lock, flags);
	return fails;
}

/* A probe that has one is never optimised, which would ignore the new ip. */
static void after_entry(struct kprobe *probe, struct pt_regs *regs, unsigned long flags)
{
}

static void scarcity_exit(void)
{
	while (nr_probes)
		unregister_kprobe(&probes[--nr_probes]);
}

static int __init scarcity_init(void)
{
	for (; nr_probes < nr_null + nr_enomem; nr_probes++) {
		struct kprobe *probe = &probes[nr_probes];
		int err;

		probe->symbol_name = nr_probes < nr_null ? null[nr_probes] :
							   enomem[nr_probes - nr_null];
		probe->pre_handler = on_entry;
		probe->post_handler = after_entry;
		err = register_kprobe(probe);
		if (err) {
			pr_err("%s cannot be probed\n", probe->symbol_name);
			scarcity_exit();
			return err;
		}
	}
	return 0;
}

module_init(scarcity_init);
module_exit(scarcity_exit);
MODULE_DESCRIPTION("Fails appfp's allocations in turn");
MODULE_LICENSE("GPL");
