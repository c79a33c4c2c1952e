// SPDX-License-Identifier: GPL-2.0-only
#include "exits.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "proc.h"
#include "util/compat.h"

struct exits {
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

struct exits *exits_new(pid_t pid, GError **error)
{
	int pidfd = pidfd_open(pid, 0);
	struct exits *exits;

	if (pidfd < 0) {
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "cannot follow pid %d: %s",
			    pid, why_no_process(errno));
		return NULL;
	}
	exits = g_new0(struct exits, 1);
	g_queue_push_tail(&exits->pidfds, GINT_TO_POINTER(pidfd));
	return exits;
}

int exits_fd(const struct exits *exits)
{
	return exits->pidfds.head ? GPOINTER_TO_INT(exits->pidfds.head->data) : -1;
}

void exits_next(struct exits *exits)
{
	close(GPOINTER_TO_INT(g_queue_pop_head(&exits->pidfds)));
}

void exits_free(struct exits *exits)
{
	while (exits->pidfds.length)
		exits_next(exits);
	g_free(exits);
}

struct kinship {
	pid_t pid;
	pid_t parent;
};

/* The line is "pid (name) state parent ...", and the name may hold anything. */
static bool read_kinship(const char *pid, struct kinship *kinship)
{
	g_autofree char *path = g_build_filename("/proc", pid, "stat", NULL);
	g_autofree char *line = NULL;

	if (!g_ascii_isdigit(*pid) || !g_file_get_contents(path, &line, NULL, NULL) ||
	    !strrchr(line, ')'))
		return false;
	kinship->pid = (pid_t)g_ascii_strtoll(pid, NULL, 10);
	kinship->parent = (pid_t)g_ascii_strtoll(strrchr(line, ')') + strlen(") S "), NULL, 10);
	return true;
}

static void add_descendants(GArray *pids)
{
	g_autoptr(GArray) everyone = g_array_new(FALSE, FALSE, sizeof(struct kinship));
	g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
	struct kinship kinship;
	const char *name;

	while (proc && (name = g_dir_read_name(proc)))
		if (read_kinship(name, &kinship))
			g_array_append_val(everyone, kinship);
	for (guint i = 0; i < pids->len; i++) {
		for (guint j = 0; j < everyone->len; j++) {
			kinship = g_array_index(everyone, struct kinship, j);
			if (kinship.parent == g_array_index(pids, pid_t, i))
				g_array_append_val(pids, kinship.pid);
		}
	}
}

/* The whole tree is listed first: the children of a process that has died are init's. */
void exits_signal_tree(struct exits *exits, pid_t pid, int number)
{
	g_autoptr(GArray) pids = g_array_new(FALSE, FALSE, sizeof(pid_t));

	g_array_append_val(pids, pid);
	if (proc_look().ours)
		add_descendants(pids);
	for (guint i = 0; i < pids->len; i++) {
		int pidfd = pidfd_open(g_array_index(pids, pid_t, i), 0);

		kill(g_array_index(pids, pid_t, i), number);
		if (pidfd >= 0)
			g_queue_push_tail(&exits->pidfds, GINT_TO_POINTER(pidfd));
	}
}
