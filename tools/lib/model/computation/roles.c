// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/roles.h"

/* Every HotSpot has this thread, whatever program it is embedded in. */
#define VM_THREAD "VM Thread"

/* How the names start. The kernel keeps 15 bytes of each. */
static const char *const collector[] = {
	"GC Thread#", "G1 ",	 "ParGC Thread#", "Shenandoah ",
	"ZDirector",  "ZDriver", "ZStat",	  "ZUncommitter",
	"ZUnmapper",  "ZWorker", "RuntimeWorker", "StringDedup",
	NULL,
};

static const char *const compiler[] = {
	"C1 CompilerThre", "C2 CompilerThre", "JVMCI", "Sweeper thread", NULL,
};

static const char *const machine[] = {
	VM_THREAD,
	"VM Periodic Tas",
	"Service Thread",
	"Monitor Deflati",
	"Signal Dispatch",
	"Notification Th",
	"Attach Listener",
	"Reference Handl",
	"Finalizer",
	"Common-Cleaner",
	"AsyncLog Thread",
	"JFR ",
	NULL,
};

static gboolean starts_with_any(const char *name, const char *const *starts)
{
	while (*starts && !g_str_has_prefix(name, *starts))
		starts++;
	return !!*starts;
}

static const char *role_of(const char *name)
{
	if (starts_with_any(name, collector))
		return "collector";
	if (starts_with_any(name, compiler))
		return "compiler";
	return starts_with_any(name, machine) ? "VM" : "application";
}

static gboolean is_named(const void *thread, const void *name)
{
	return g_str_equal(((const struct comp_thread *)thread)->name, name);
}

void roles_assign(struct comp_process *process)
{
	if (!g_ptr_array_find_with_equal_func(process->threads, VM_THREAD, is_named, NULL))
		return;
	for (guint i = 0; i < process->threads->len; i++) {
		struct comp_thread *thread = process->threads->pdata[i];

		thread->role = thread->role ?: role_of(thread->name);
	}
}
