// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/syscalls.h"

#include <seccomp.h>

char *syscalls_name(const struct trace *trace, guint key)
{
	gboolean compat = key & APPFP_CALL_COMPAT;
	guint32 abi = compat ? trace->compat_abi : trace->native_abi;
	int number = (int)(key & ~APPFP_CALL_COMPAT);
	char *name = NULL;

	if (number == APPFP_CALL_OTHER)
		return g_strdup("other");
	/* libseccomp's tokens are the AUDIT_ARCH values, but it takes 0 for this host's. */
	if (abi != SCMP_ARCH_NATIVE)
		name = seccomp_syscall_resolve_num_arch(abi, number);
	return name ?: g_strdup_printf(compat ? "compat-%d" : "%d", number);
}
