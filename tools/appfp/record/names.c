// SPDX-License-Identifier: GPL-2.0-only
#include "names.h"

#include <appfp/recorder.h>

#include "proc.h"
#include "record/jits.h"
#include "symbols/vdso.h"

struct kernel_function {
	struct range range;
	guint32 number; /* 0 for an address that has no name */
};

struct names {
	struct inserter *inserter;
	struct control *control;
	struct proc_view proc;
	struct ranges *kernel;
	guint32 numbered;
	bool has_vdso;
	struct jits *jits;
};

static void store(struct names *names, enum appfp_function_space space, guint32 pid,
		  struct range range, const char *name)
{
	struct appfp_function record = {
		.start = range.start, .size = range.size, .space = space, .pid = pid
	};

	inserter_add(names->inserter, APPFP_RECORD_FUNCTION, &record, sizeof(record), name);
}

/* To read all of /proc/kallsyms would cost more than a short recording does. */
static void ask_kernel(struct names *names, guint64 address)
{
	struct kernel_function function = { .range = { address, 1 } };
	struct control_function found = { 0 };

	if (control_look_up(names->control, address, &found, NULL) && found.offset < found.size) {
		function.range = (struct range){ address - found.offset, found.size };
		function.number = ++names->numbered;
		store(names, APPFP_SPACE_KERNEL, 0,
		      (struct range){ APPFP_PLACE(function.number, 0), found.size }, found.name);
	}
	g_free(found.name);
	ranges_vacate(names->kernel, function.range);
	ranges_add(names->kernel, &function.range, sizeof(function));
}

guint64 names_kernel(struct names *names, guint64 address)
{
	const struct kernel_function *function = ranges_find(names->kernel, address);

	if (!function) {
		ask_kernel(names, address);
		function = ranges_find(names->kernel, address);
	}
	return function->number ? APPFP_PLACE(function->number, address - function->range.start) :
				  APPFP_NO_PLACE;
}

static void store_vdso(struct range range, const char *name, void *data)
{
	store(data, APPFP_SPACE_VDSO, 0, range, name);
}

void names_vdso(struct names *names)
{
	if (!names->has_vdso)
		vdso_list(store_vdso, names);
	names->has_vdso = true;
}

static void store_generated(guint32 pid, const struct perf_map_function *function, void *data)
{
	store(data, APPFP_SPACE_PROCESS, pid, function->range, function->name);
}

void names_watch(struct names *names, guint32 pid)
{
	if (!jits_is_watched(names->jits, pid))
		jits_watch(names->jits, pid, proc_pid(names->proc, pid, pid));
}

void names_generated(struct names *names, guint32 pid, guint64 address)
{
	names_watch(names, pid);
	jits_note(names->jits, pid, address);
}

/* On both architectures, the kernel has the upper half. */
static bool is_in_kernel(guint64 address)
{
	return address >> 63;
}

static void see_sample(struct names *names, const struct appfp_sample *sample)
{
	struct appfp_sample clean = *sample;

	if (is_in_kernel(sample->ip)) {
		clean.ip = names_kernel(names, sample->ip);
		clean.flags = (clean.flags & ~APPFP_SAMPLE_IP) | APPFP_SAMPLE_PLACE;
	} else if (sample->flags & APPFP_SAMPLE_IP) {
		names_vdso(names);
		jits_note(names->jits, sample->pid, sample->ip);
	}
	if (is_in_kernel(sample->address)) {
		clean.address = 0;
		clean.flags &= ~APPFP_SAMPLE_ADDRESS;
	}
	clean.head.size = sizeof(clean);
	if (clean.flags != sample->flags)
		inserter_replace(names->inserter, &clean.head);
}

static void see(struct inserter *inserter, const struct appfp_record *record, void *data)
{
	struct names *names = data;

	if (record->type == APPFP_RECORD_SAMPLE)
		see_sample(names, (const void *)record);
	else if (record->type == APPFP_RECORD_ROUND || record->type == APPFP_RECORD_END)
		jits_poll(names->jits, record->type == APPFP_RECORD_END);
}

struct names *names_new(struct inserter *inserter, struct control *control)
{
	struct names *names = g_new(struct names, 1);

	*names = (struct names){
		.inserter = inserter,
		.control = control,
		.proc = proc_look(),
		.kernel = ranges_new(),
		.jits = jits_new(store_generated, names),
	};
	return names;
}

void names_listen(struct names *names)
{
	inserter_listen(names->inserter, see, names);
}

void names_free(struct names *names)
{
	jits_free(names->jits);
	ranges_free(names->kernel);
	g_free(names);
}
