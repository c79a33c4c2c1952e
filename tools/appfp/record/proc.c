// SPDX-License-Identifier: GPL-2.0-only
#include "proc.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <appfp/trace.h>

#include "util/compat.h"

/* The kernel's PROC_PID_INIT_INO. */
#define INITIAL_PID_NAMESPACE 0xeffffffcU
#define PID_LABEL "\nPid:"

struct proc_view proc_look(void)
{
	g_autofree char *self = g_file_read_link("/proc/self", NULL);
	struct stat first;

	return (struct proc_view){
		.ours = self && g_ascii_strtoll(self, NULL, 10) == getpid(),
		.initial = !stat("/proc/1/ns/pid", &first) && first.st_ino == INITIAL_PID_NAMESPACE,
	};
}

/* A pidfd's information has the pid in the namespace of the /proc that shows it. */
static pid_t translate(pid_t pid)
{
	int fd = pidfd_open(pid, 0);
	g_autofree char *path = g_strdup_printf("/proc/self/fdinfo/%d", fd);
	g_autofree char *text = NULL;
	const char *label;

	if (fd < 0)
		return 0;
	label = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, PID_LABEL) : NULL;
	close(fd);
	return label ? (pid_t)g_ascii_strtoll(label + strlen(PID_LABEL), NULL, 10) : 0;
}

pid_t proc_pid(struct proc_view proc, guint32 pid, guint32 tid)
{
	if (tid >= APPFP_OUTSIDE_PID)
		return proc.initial ? (pid_t)(tid - APPFP_OUTSIDE_PID) : 0;
	return proc.ours ? (pid_t)tid : translate((pid_t)pid);
}
