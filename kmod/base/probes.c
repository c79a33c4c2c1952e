// SPDX-License-Identifier: GPL-2.0-only
/* Attaches kprobes, for what no tracepoint shows. */

#include <linux/mutex.h>
#include "base/fentry.h"
#include "base/probes.h"

static DEFINE_MUTEX(probes_lock);

static int on_entry(struct kprobe *kprobe, struct pt_regs *regs)
{
	appfp_probe_run(container_of(kprobe, struct appfp_probe, kprobe), regs);
	return 0;
}

static struct appfp_probe_user *user_of(struct appfp_probe *probe, const void *data)
{
	for (size_t i = 0; i < ARRAY_SIZE(probe->users); i++)
		if (probe->users[i].data == data)
			return &probe->users[i];
	return NULL;
}

static void set_reach(struct appfp_probe *probe)
{
	u32 reach = ARRAY_SIZE(probe->users);

	while (reach && !probe->users[reach - 1].data)
		reach--;
	WRITE_ONCE(probe->reach, reach);
}

static int register_probe(struct appfp_probe *probe)
{
	struct kprobe *kprobe = &probe->kprobe;
	int err;

	*kprobe = (struct kprobe){
		.symbol_name = probe->symbol,
		.pre_handler = on_entry,
		.flags = probe->is_busy ? KPROBE_FLAG_DISABLED : 0,
	};
	err = register_kprobe(kprobe);
	if (err || !probe->is_busy || appfp_fentry_add(probe))
		return err;
	err = enable_kprobe(kprobe);
	if (err)
		unregister_kprobe(kprobe);
	return err;
}

bool appfp_probe_attach(struct appfp_probe *probe, void *data)
{
	struct appfp_probe_user *user;
	bool attached;

	mutex_lock(&probes_lock);
	user = user_of(probe, NULL);
	attached = !WARN_ON_ONCE(!user) && (probe->reach || !register_probe(probe));
	if (attached) {
		user->missed = appfp_probe_missed(probe);
		/* The handler may use @data at once. */
		smp_store_release(&user->data, data);
		set_reach(probe);
	}
	mutex_unlock(&probes_lock);
	return attached;
}

u64 appfp_probes_detach(struct appfp_probe *probes, size_t count, void *data)
{
	struct kprobe *unused[APPFP_MAX_PROBES];
	bool was_user = false;
	int nr_unused = 0;
	u64 missed = 0;

	mutex_lock(&probes_lock);
	for (struct appfp_probe *probe = probes; probe < probes + count; probe++) {
		struct appfp_probe_user *user = user_of(probe, data);

		if (!user)
			continue;
		was_user = true;
		missed += appfp_probe_missed(probe) - user->missed;
		WRITE_ONCE(user->data, NULL);
		set_reach(probe);
		if (probe->reach)
			continue;
		appfp_fentry_remove(probe);
		unused[nr_unused++] = &probe->kprobe;
	}
	/* Together, they wait for one grace period, which outlasts the handlers of the others too. */
	unregister_kprobes(unused, nr_unused);
	mutex_unlock(&probes_lock);
	if (was_user && !nr_unused)
		synchronize_rcu();
	return missed;
}

static noinline void appfp_probes_call(bool *heard)
{
	barrier_data(heard);
}

static void on_echo(void *data, void *heard, void *unused)
{
	*(bool *)heard = true;
}

struct appfp_probe appfp_probe_echo = { "appfp_probes_call", on_echo };

bool appfp_probes_fire(void)
{
	void (*call)(bool *heard) = appfp_probes_call;
	bool heard = false;

	/* The compiler may not give the call a copy of the function under another name. */
	OPTIMIZER_HIDE_VAR(call);
	call(&heard);
	return heard;
}
