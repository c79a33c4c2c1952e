// SPDX-License-Identifier: GPL-2.0-only
#include "place.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "cli.h"

#define MAX_LINKS 40

void place_clear(struct place *place)
{
	if (place->directory >= 0)
		close(place->directory);
	place->directory = AT_FDCWD;
	g_clear_pointer(&place->name, g_free);
}

/* Moves to `path`, relative to where the place is. Sets errno if it fails. */
static bool step(struct place *place, const char *path)
{
	g_autofree char *parent = g_path_get_dirname(path);
	int directory = openat(place->directory, parent, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct statfs filesystem;

	if (directory < 0)
		return false;
	place_clear(place);
	place->directory = directory;
	place->name = g_str_has_suffix(path, "/") ? g_strdup(".") : g_path_get_basename(path);
	if (fstatfs(directory, &filesystem) ||
	    statx(directory, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &place->parent))
		return false;
	place->is_descriptor = filesystem.f_type == PROC_SUPER_MAGIC;
	place->exists = !statx(directory, place->name,
			       place->is_descriptor ? 0 : AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS,
			       &place->file);
	return place->exists || errno == ENOENT;
}

static bool only_we_can_write(const struct statx *directory)
{
	return (!directory->stx_uid || directory->stx_uid == geteuid()) &&
	       !(directory->stx_mode & 0022);
}

static bool follow(struct place *place)
{
	char target[PATH_MAX] = "";

	return readlinkat(place->directory, place->name, target, sizeof(target) - 1) >= 0 &&
	       step(place, target);
}

bool place_find(struct place *place, const char *path, GError **error)
{
	bool found;

	*place = (struct place){ .directory = AT_FDCWD };
	found = step(place, path);
	for (int links = 0; found && place->exists && S_ISLNK(place->file.stx_mode); links++) {
		if (!only_we_can_write(&place->parent)) {
			g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_PERM,
				    "cannot write '%s': %s; give -o the file itself", path,
				    "it is a symbolic link in a directory that others can write");
			return false;
		}
		errno = ELOOP;
		found = links < MAX_LINKS && follow(place);
	}
	return found || cli_errno(error, "cannot write '%s'", path);
}
