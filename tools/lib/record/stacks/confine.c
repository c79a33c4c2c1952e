// SPDX-License-Identifier: GPL-2.0-only
#include "record/stacks/confine.h"

#include <errno.h>
#include <glib.h>
#include <grp.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#define NOBODY 65534
#define MOST_MEMORY (G_GUINT64_CONSTANT(1) << 30)

static bool limit_memory(void)
{
#ifdef __SANITIZE_ADDRESS__
	return true; /* The sanitizer has reserved terabytes. */
#else
	return !setrlimit(RLIMIT_DATA, &(struct rlimit){ MOST_MEMORY, MOST_MEMORY }) ||
	       errno == EPERM; /* The limit is lower already. */
#endif
}

bool confine_leave_root(void)
{
	return geteuid() || (!setgroups(0, NULL) && !setresgid(NOBODY, NOBODY, NOBODY) &&
			     !setresuid(NOBODY, NOBODY, NOBODY));
}

static bool filter_calls(void)
{
	static const int allowed[] = {
		SCMP_SYS(recvmsg), SCMP_SYS(sendto),	 SCMP_SYS(close), SCMP_SYS(fcntl),
		SCMP_SYS(fstat),   SCMP_SYS(newfstatat), SCMP_SYS(mmap),  SCMP_SYS(munmap),
		SCMP_SYS(mremap),  SCMP_SYS(madvise),	 SCMP_SYS(brk),	  SCMP_SYS(pread64),
		SCMP_SYS(futex),   SCMP_SYS(exit_group),
	};
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
	bool done = filter;

	for (size_t i = 0; done && i < G_N_ELEMENTS(allowed); i++)
		done = !seccomp_rule_add(filter, SCMP_ACT_ALLOW, allowed[i], 0);
	done = done && !seccomp_load(filter);
	seccomp_release(filter);
	return done;
}

static bool kernel_has_filters(void)
{
	return prctl(PR_GET_SECCOMP) >= 0 || errno != EINVAL;
}

bool confine_self(int socket)
{
	if (socket)
		close_range(0, socket - 1, 0);
	/* Its memory holds other processes' stacks, so nobody may trace it, and it leaves no core. */
	return !close_range(socket + 1, ~0U, 0) && limit_memory() && confine_leave_root() &&
	       !prctl(PR_SET_DUMPABLE, 0) && !prctl(PR_SET_PDEATHSIG, SIGKILL) &&
	       !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) && (!kernel_has_filters() || filter_calls());
}
