// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/tracefs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "util/compat.h"

#define TRACEFS_PATH "/sys/kernel/tracing"
#define DIRECTORY_FLAGS (O_RDONLY | O_DIRECTORY | O_CLOEXEC)

/* The mount is attached nowhere: nobody sees it, and it ends with its last descriptor. */
static int mount_detached(void)
{
	int context = fsopen("tracefs", FSOPEN_CLOEXEC);
	int root = -1;

	if (context < 0)
		return -1;
	if (!fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		root = fsmount(context, FSMOUNT_CLOEXEC, 0);
	close(context);
	return root;
}

/* Closes `root`, which may be a failure with errno set. */
static int open_events_under(int root)
{
	int events;

	if (root < 0)
		return -1;
	events = openat(root, "events", DIRECTORY_FLAGS);
	close(root);
	return events;
}

static bool open_events(struct tracefs *tracefs)
{
	if (tracefs->open)
		return true;
	tracefs->events = open_events_under(open(tracefs->path ?: TRACEFS_PATH, DIRECTORY_FLAGS));
	if (tracefs->events < 0 && !tracefs->path)
		tracefs->events = open_events_under(mount_detached());
	tracefs->open = tracefs->events >= 0;
	return tracefs->open;
}

/* Gives 0 or a negative errno. */
static int read_id(int events, const char *name, guint64 *id)
{
	g_autofree char *path = g_strdelimit(g_strconcat(name, "/id", NULL), ":", '/');
	char text[32] = "";
	int fd, errnum;

	if (strpbrk(name, "/.") || *name == ':')
		return -ENOENT;
	fd = openat(events, path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return errno == ENOTDIR ? -ENOENT : -errno;
	errnum = read(fd, text, sizeof(text) - 1) < 0 ? errno : 0;
	close(fd);
	if (!errnum && !g_ascii_string_to_unsigned(g_strchomp(text), 10, 0, G_MAXUINT64, id, NULL))
		return -EINVAL;
	return -errnum;
}

static bool no_access(const char *name, int errnum, GError **error)
{
	bool denied = errnum == EACCES || errnum == EPERM;

	g_set_error(error, EVENT_ERROR, EVENT_ERROR_NO_ACCESS,
		    "cannot look up the tracepoint '%s' in tracefs: %s%s", name, g_strerror(errnum),
		    denied && geteuid() ? "; run this as root, with sudo" : "");
	return false;
}

bool tracefs_check(struct tracefs *tracefs, const char *name, GError **error)
{
	return open_events(tracefs) || no_access(name, errno, error);
}

bool tracefs_lookup(struct tracefs *tracefs, const char *name, guint64 *id, GError **error)
{
	int errnum;

	if (!tracefs_check(tracefs, name, error))
		return false;
	errnum = -read_id(tracefs->events, name, id);
	if (errnum && errnum != ENOENT)
		return no_access(name, errnum, error);
	if (errnum)
		g_set_error(error, EVENT_ERROR, EVENT_ERROR_UNKNOWN, "no tracepoint '%s'", name);
	return !errnum;
}

static GPtrArray *subdirectories(int parent, const char *name)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	struct dirent **entries = NULL;
	int count = scandirat(parent, name, &entries, NULL, alphasort);

	for (int i = 0; i < count; i++) {
		if (entries[i]->d_type == DT_DIR && entries[i]->d_name[0] != '.')
			g_ptr_array_add(names, g_strdup(entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
	return names;
}

static void list_group(int events, const char *group, GPtrArray *names)
{
	g_autoptr(GPtrArray) members = subdirectories(events, group);

	for (guint i = 0; i < members->len; i++)
		g_ptr_array_add(names, g_strconcat(group, ":", members->pdata[i], NULL));
}

void tracefs_list(struct tracefs *tracefs, GPtrArray *names)
{
	g_autoptr(GPtrArray) groups = NULL;

	if (!open_events(tracefs))
		return;
	groups = subdirectories(tracefs->events, ".");
	for (guint i = 0; i < groups->len; i++)
		list_group(tracefs->events, groups->pdata[i], names);
}

void tracefs_close(struct tracefs *tracefs)
{
	if (tracefs->open)
		close(tracefs->events);
	tracefs->open = false;
}
