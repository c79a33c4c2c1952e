/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Makes the libraries of RHEL 9 and Ubuntu 22.04, from GLib 2.68 and glibc 2.34 on, look like
 * Debian 12's. Where GLib is older than 2.74, the build includes this file in every other. A file
 * that needs one of the system calls below includes it itself.
 */
#ifndef APPFP_UTIL_COMPAT_H
#define APPFP_UTIL_COMPAT_H

#include <glib.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#if __has_include("sys/pidfd.h")
#include <sys/pidfd.h>
#else
#define pidfd_open(pid, flags) ((int)syscall(SYS_pidfd_open, pid, flags))
#endif

#ifndef FSOPEN_CLOEXEC
#include <linux/mount.h>
#define fsopen(...) ((int)syscall(SYS_fsopen, __VA_ARGS__))
#define fsconfig(...) ((int)syscall(SYS_fsconfig, __VA_ARGS__))
#define fsmount(...) ((int)syscall(SYS_fsmount, __VA_ARGS__))
#endif

#ifndef G_NO_INLINE
#define G_NO_INLINE __attribute__((noinline))
#define G_ALWAYS_INLINE __attribute__((always_inline))
#endif

/* These all came with GLib 2.70. */
#ifndef G_OPTION_ENTRY_NULL
#define G_OPTION_ENTRY_NULL \
	{                   \
		NULL        \
	}
#define g_spawn_check_wait_status g_spawn_check_exit_status
#define g_strv_builder_add_many(builder, ...) \
	g_strv_builder_addv(builder, (const char *[]){ __VA_ARGS__ })

static inline void g_strv_builder_addv(GStrvBuilder *builder, const char **values)
{
	while (*values)
		g_strv_builder_add(builder, *values++);
}

static inline void g_tree_remove_all(GTree *tree)
{
	while (g_tree_nnodes(tree))
		g_tree_remove(tree, g_tree_node_key(g_tree_node_first(tree)));
}
#endif

#endif
