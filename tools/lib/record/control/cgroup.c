// SPDX-License-Identifier: GPL-2.0-only
#include "record/control/cgroup.h"

#include <errno.h>
#include <linux/magic.h>
#include <mntent.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "record/control/control.h"

static char *unified_mount(const char *mounts)
{
	FILE *table = setmntent(mounts, "re");
	const struct mntent *entry;
	char *path = NULL;

	if (!table)
		return NULL;
	while (!path && (entry = getmntent(table)))
		if (g_str_equal(entry->mnt_type, "cgroup2"))
			path = g_strdup(entry->mnt_dir);
	endmntent(table);
	return path;
}

/* The magic number of a directory's file system, or 0. */
static long examine(const char *path, guint64 *inode)
{
	struct statfs system;
	struct stat file;

	if (stat(path, &file) || !S_ISDIR(file.st_mode) || statfs(path, &system))
		return 0;
	*inode = file.st_ino;
	return system.f_type;
}

bool cgroup_find(const char *mounts, const char *name, guint64 *id, GError **error)
{
	g_autofree char *mount = unified_mount(mounts);
	g_autofree char *below = mount ? g_build_filename(mount, name, NULL) : NULL;
	long as_given = examine(name, id);
	guint64 id_below;

	if (as_given == CGROUP2_SUPER_MAGIC && (*name == '/' || *name == '.'))
		return true;
	if (below && *name && examine(below, &id_below) == CGROUP2_SUPER_MAGIC) {
		*id = id_below;
		return true;
	}
	if (as_given == CGROUP_SUPER_MAGIC)
		g_set_error(error, CONTROL_ERROR, ENOENT,
			    "'%s' is in cgroup v1: name a group of cgroup v2, or use -p PID", name);
	else if (!mount)
		g_set_error(
			error, CONTROL_ERROR, ENOENT,
			"cgroup v2 is not mounted, and v1 will not do: mount it, or use -p PID");
	else
		g_set_error(error, CONTROL_ERROR, ENOENT,
			    "no cgroup '%s' in %s; a process's is after 0:: in /proc/PID/cgroup",
			    name, mount);
	return false;
}
