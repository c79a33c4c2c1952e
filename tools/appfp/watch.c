// SPDX-License-Identifier: GPL-2.0-only
#include "watch.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/pidfd.h>
#include <unistd.h>

#include "cli.h"

struct watch {
	GQueue pidfds;
};

static const char *why_no_process(int errnum)
{
	if (errnum == ESRCH)
		return "no such process; 'ps -e' lists them";
	if (errnum == EINVAL || errnum == ENOENT)
		return "it is a thread, not a process; give the Tgid in its /proc/PID/status";
	return g_strerror(errnum);
}

struct watch *watch_new(pid_t pid, GError **error)
{
	int pidfd = pidfd_open(pid, 0);
	struct watch *watch;

	if (pidfd < 0) {
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "cannot follow pid %d: %s",
			    pid, why_no_process(errno));
		return NULL;
	}
	watch = g_new0(struct watch, 1);
	g_queue_push_tail(&watch->pidfds, GINT_TO_POINTER(pidfd));
	return watch;
}

int watch_fd(const struct watch *watch)
{
	return watch->pidfds.head ? GPOINTER_TO_INT(watch->pidfds.head->data) : -1;
}

void watch_next(struct watch *watch)
{
	close(GPOINTER_TO_INT(g_queue_pop_head(&watch->pidfds)));
}

void watch_free(struct watch *watch)
{
	while (watch->pidfds.length)
		watch_next(watch);
	g_free(watch);
}

/* In a new pid namespace, /proc may still show the numbers of the old one. */
static bool proc_is_ours(void)
{
	g_autofree char *self = g_file_read_link("/proc/self", NULL);

	return self && g_ascii_strtoll(self, NULL, 10) == getpid();
}

static void list_thread_children(const char *tasks, const char *thread, GArray *pids)
{
	g_autofree char *path = g_build_filename(tasks, thread, "children", NULL);
	g_autofree char *text = NULL;
	char *next;
	pid_t pid;

	if (!g_file_get_contents(path, &text, NULL, NULL))
		return;
	for (next = text; (pid = (pid_t)g_ascii_strtoll(next, &next, 10)) > 0;)
		g_array_append_val(pids, pid);
}

static void list_children(pid_t parent, GArray *pids)
{
	g_autofree char *tasks = g_strdup_printf("/proc/%d/task", parent);
	g_autoptr(GDir) threads = g_dir_open(tasks, 0, NULL);
	const char *thread;

	while (threads && (thread = g_dir_read_name(threads)))
		list_thread_children(tasks, thread, pids);
}

/* The whole tree is listed first: the children of a process that has died are init's. */
void watch_signal_tree(struct watch *watch, pid_t pid, int number)
{
	g_autoptr(GArray) pids = g_array_new(FALSE, FALSE, sizeof(pid_t));

	g_array_append_val(pids, pid);
	if (proc_is_ours())
		for (guint i = 0; i < pids->len; i++)
			list_children(g_array_index(pids, pid_t, i), pids);
	for (guint i = 0; i < pids->len; i++) {
		int pidfd = pidfd_open(g_array_index(pids, pid_t, i), 0);

		kill(g_array_index(pids, pid_t, i), number);
		if (pidfd >= 0)
			g_queue_push_tail(&watch->pidfds, GINT_TO_POINTER(pidfd));
	}
}
