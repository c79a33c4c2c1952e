// SPDX-License-Identifier: GPL-2.0-only
#include "model/causes/parties.h"

#include "input/trace/syscalls.h"
#include "model/computation/address.h"
#include "util/text.h"

#include <string.h>

#define OUTSIDERS 64

struct parties {
	const struct trace *trace;
	gboolean is_stream;
	guint names; /* that it has interned for a stream */
	struct call calls[APPFP_NO_CALL + 1];
	/* By the low bits of the pid. It spares most names their cleaning and interning. */
	struct outsider {
		char comm[APPFP_COMM_LEN + 1];
		const char *name;
	} outsiders[OUTSIDERS];
};

static const char *const purposes[] = {
	[CALL_SLEEPS] = " nanosleep clock_nanosleep clock_nanosleep_time64 restart_syscall ",
	[CALL_LOCKS] = " flock fcntl fcntl64 semop semtimedop semtimedop_time64 ",
	[CALL_SYNCS] =
		" fsync fdatasync sync syncfs msync sync_file_range sync_file_range2 io_getevents io_pgetevents ",
	[CALL_ON_FILES] =
		" read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 sendfile splice copy_file_range open openat openat2 creat close stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents getdents64 unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat mkdir mkdirat rmdir truncate ftruncate fallocate chmod fchmod fchmodat chown fchown fchownat utimensat getxattr lgetxattr fgetxattr chdir execve io_submit readahead ",
	[CALL_ON_RINGS] = " io_uring_enter ",
	[CALL_REAPS] = " wait4 waitid waitpid vfork clone clone3 ",
	[CALL_PAUSES] = " pause rt_sigsuspend sigsuspend rt_sigtimedwait ",
};

struct parties *parties_new(const struct trace *trace, gboolean is_stream)
{
	struct parties *parties = g_new0(struct parties, 1);

	parties->trace = trace;
	parties->is_stream = is_stream;
	return parties;
}

const struct call *parties_call(struct parties *parties, guint key)
{
	struct call *call = &parties->calls[key];

	if (!call->name && key != APPFP_NO_CALL) {
		g_autofree char *name = syscalls_name(parties->trace, key);
		g_autofree char *word = g_strconcat(" ", name, " ", NULL);

		call->name = g_intern_string(name);
		for (guint purpose = CALL_OTHER + 1; purpose < G_N_ELEMENTS(purposes); purpose++)
			if (strstr(purposes[purpose], word))
				call->purpose = purpose;
	}
	return call;
}

/* NULL if a stream has no room for another name. */
static const char *intern(struct parties *parties, const struct trace_thread *waiter,
			  const char *text)
{
	if (parties->is_stream && !g_quark_try_string(text)) {
		if (parties->names >= (waiter->serving ? PARTIES_MOST_NAMES : PARTIES_FREE_NAMES))
			return NULL;
		parties->names++;
	}
	return g_intern_string(text);
}

static const char *name_outsider(struct parties *parties, const struct trace_thread *waiter,
				 const struct appfp_party *party)
{
	struct outsider *outsider = &parties->outsiders[party->pid % OUTSIDERS];

	if (!outsider->name || memcmp(outsider->comm, party->comm, sizeof(party->comm)) != 0) {
		g_autofree char *text =
			text_clean(memcpy(outsider->comm, party->comm, sizeof(party->comm)));

		outsider->name = intern(parties, waiter, text);
	}
	return outsider->name;
}

static const char *name_cgroup(struct parties *parties, const struct trace_thread *waiter,
			       struct trace_name *cgroup)
{
	if (!cgroup->interned)
		cgroup->interned = intern(parties, waiter, cgroup->text);
	return cgroup->interned;
}

static const char *name_address(struct parties *parties, const struct trace_thread *waiter,
				const struct appfp_party *party)
{
	struct appfp_address address = { .port = (guint16)party->pid };
	g_autofree char *text = NULL;
	const char *name;

	memcpy(address.ip, party->address, sizeof(address.ip));
	text = address_inet(&address);
	name = text ? intern(parties, waiter, text) : NULL;
	return name ?: g_intern_static_string(PARTIES_MACHINE);
}

static const char *name_party(struct parties *parties, struct tasks *tasks,
			      const struct trace_thread *waiter, const struct appfp_party *party,
			      guint64 time)
{
	switch (party->type) {
	case APPFP_PARTY_MEMBER:
		return tasks_intern(tasks_image(tasks, party->member.image, time));
	case APPFP_PARTY_OUTSIDER:
		return name_outsider(parties, waiter, party);
	case APPFP_PARTY_KERNEL:
		return g_intern_static_string(PARTIES_KERNEL);
	case APPFP_PARTY_CGROUP:
		return name_cgroup(parties, waiter, tasks_cgroup(tasks, party->cgroup, time));
	case APPFP_PARTY_MACHINE:
		return name_address(parties, waiter, party);
	default:
		return NULL;
	}
}

struct named_wait parties_look_up(struct parties *parties, struct tasks *tasks,
				  const struct trace_thread *thread, const struct appfp_wait *wait,
				  guint64 time)
{
	struct named_wait named = {
		.wait = *wait, .party = name_party(parties, tasks, thread, &wait->party, time)
	};
	const struct trace_process *own = thread->process, *process = own;

	if (wait->party.type != APPFP_PARTY_MEMBER)
		return named;
	named.same_process = wait->party.member.process == own->id;
	if (!named.same_process)
		process = tasks_process(tasks, wait->party.member.process);
	named.next_of_kin = process &&
			    (process->parent_pid == own->pid || process->pid == own->parent_pid);
	named.same_cgroup = !process || !process->cgroup || process->cgroup == own->cgroup;
	/* Most traces have one tree, so a process whose ancestry was lost belongs to it. */
	named.same_tree = !process || !process->root || !own->root || process->root == own->root;
	return named;
}
