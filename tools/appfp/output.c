// SPDX-License-Identifier: GPL-2.0-only
#include "output.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "cli.h"

#define PRIVATE_MODE 0600

static bool refuse(const struct output *output, const char *why, GError **error)
{
	g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "cannot write the trace to '%s': %s",
		    output->name, why);
	return false;
}

static bool failed(const struct output *output, GError **error)
{
	return cli_errno(error, "cannot write the trace to '%s'", output->name);
}

static bool create_temporary(struct output *output, GError **error)
{
	const struct place *place = &output->place;
	const __u64 fixed = STATX_ATTR_IMMUTABLE | STATX_ATTR_APPEND | STATX_ATTR_MOUNT_ROOT;
	g_autofree char *name = g_strdup_printf("appfp-%08x.tmp", g_random_int());

	if (place->exists && (place->file.stx_attributes & fixed))
		return refuse(output, "a mounted or immutable file cannot be replaced", error);
	output->fd = openat(place->directory, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			    PRIVATE_MODE);
	if (output->fd < 0)
		return failed(output, error);
	output->temporary = g_steal_pointer(&name);
	return true;
}

/* The rule of the kernel's fs.protected_fifos, which covers only opens that may create. */
static bool is_planted(const struct place *place, const struct account *owner)
{
	uid_t uid = place->file.stx_uid;

	return (place->parent.stx_mode & 0002) && uid != geteuid() &&
	       uid != place->parent.stx_uid && (!owner || uid != owner->uid);
}

static bool open_stream(struct output *output, const struct account *owner, GError **error)
{
	const struct place *place = &output->place;
	int flags = O_WRONLY | O_NOCTTY | O_CLOEXEC;
	struct stat opened;

	if (S_ISBLK(place->file.stx_mode))
		return refuse(output, "it is a block device; give -o a file", error);
	if (is_planted(place, owner))
		return refuse(output, "it is another user's, in a shared directory; see --user",
			      error);
	output->fd = openat(place->directory, place->name,
			    flags | (place->is_descriptor ? O_TRUNC : O_NOFOLLOW));
	if (output->fd < 0 || fstat(output->fd, &opened))
		return failed(output, error);
	if (!place->is_descriptor && S_ISREG(opened.st_mode))
		return refuse(output, "it was replaced while it was being opened", error);
	return true;
}

static bool is_open_as(const struct statx *file, int fd)
{
	struct statx ours;

	return !statx(fd, "", AT_EMPTY_PATH, STATX_INO, &ours) && ours.stx_ino == file->stx_ino &&
	       ours.stx_dev_major == file->stx_dev_major &&
	       ours.stx_dev_minor == file->stx_dev_minor;
}

static bool open_path(struct output *output, const struct account *owner, GError **error)
{
	struct place *place = &output->place;
	bool dash = g_str_equal(output->name, "-");

	if (!dash && !place_find(place, output->name, error))
		return false;
	if (dash ||
	    (place->exists && place->is_descriptor && is_open_as(&place->file, STDOUT_FILENO))) {
		output->is_stdout = true;
		output->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
		return output->fd >= 0 || failed(output, error);
	}
	if (!place->exists || (S_ISREG(place->file.stx_mode) && !place->is_descriptor))
		return create_temporary(output, error);
	return open_stream(output, owner, error);
}

/* A pipe whose reader has stalled must not keep the recorder from its signals and its deadline. */
static bool set_up(struct output *output, const struct account *owner, GError **error)
{
	struct statx file;

	if (isatty(output->fd))
		return refuse(output, "it is a terminal; use a pipe or a file", error);
	if (statx(output->fd, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &file))
		return failed(output, error);
	if (!S_ISCHR(file.stx_mode) && is_open_as(&file, STDERR_FILENO))
		return refuse(output, "messages would be mixed into it; drop the 2>&1", error);
	if (S_ISREG(file.stx_mode)) {
		/* Some file systems, such as FAT, have no modes. */
		if (fchmod(output->fd, PRIVATE_MODE) && (file.stx_mode & 0077))
			cli_say("others can read '%s': cannot change its mode: %m", output->name);
		if (owner && fchown(output->fd, owner->uid, owner->gid))
			return cli_errno(error, "cannot give '%s' to %s", output->name,
					 owner->name);
	}
	output->original_flags = fcntl(output->fd, F_GETFL);
	return !fcntl(output->fd, F_SETFL, output->original_flags | O_NONBLOCK) ||
	       failed(output, error);
}

struct output *output_open(const char *path, const struct account *owner, GError **error)
{
	struct output *output = g_new0(struct output, 1);

	output->name = path;
	output->fd = -1;
	output->original_flags = -1;
	output->place.directory = AT_FDCWD;
	if (open_path(output, owner, error) && set_up(output, owner, error))
		return output;
	output_close(output, NULL);
	return NULL;
}

bool output_commit(struct output *output, GError **error)
{
	g_autofree char *temporary = g_steal_pointer(&output->temporary);
	const struct place *place = &output->place;

	if (!temporary || !renameat(place->directory, temporary, place->directory, place->name))
		return true;
	return cli_errno(error, "the trace is in '%s', beside '%s', which cannot be replaced",
			 temporary, output->name);
}

bool output_close(struct output *output, GError **error)
{
	bool closed;

	if (output->original_flags >= 0)
		fcntl(output->fd, F_SETFL, output->original_flags);
	closed = output->fd < 0 || !close(output->fd) || failed(output, error);
	if (output->temporary)
		unlinkat(output->place.directory, output->temporary, 0);
	g_free(output->temporary);
	place_clear(&output->place);
	g_free(output);
	return closed;
}
