// SPDX-License-Identifier: GPL-2.0-only
#include "util/place.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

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

bool place_refuse(const char *path, GError **error, const char *format, ...)
{
	g_autofree char *cause = NULL;
	va_list arguments;

	va_start(arguments, format);
	cause = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot write '%s': %s", path, cause);
	return false;
}

bool place_find(struct place *place, const char *path, GError **error)
{
	bool found;

	*place = (struct place){ .directory = AT_FDCWD };
	found = step(place, path);
	for (int links = 0; found && place->exists && S_ISLNK(place->file.stx_mode); links++) {
		if (!only_we_can_write(&place->parent))
			return place_refuse(
				path, error,
				"it is a symbolic link in a directory that others can write; name the file itself");
		errno = ELOOP;
		found = links < MAX_LINKS && follow(place);
	}
	return found || place_refuse(path, error, "%s", g_strerror(errno));
}

bool place_is_same(const struct statx *file, int directory, const char *path)
{
	struct statx other;

	return !statx(directory, path, AT_EMPTY_PATH, STATX_INO, &other) &&
	       other.stx_ino == file->stx_ino && other.stx_dev_major == file->stx_dev_major &&
	       other.stx_dev_minor == file->stx_dev_minor;
}
