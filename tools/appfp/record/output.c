// SPDX-License-Identifier: GPL-2.0-only
#include "output.h"

#include <fcntl.h>
#include <unistd.h>

#include "../cli.h"

#define PRIVATE_MODE 0600
#define OTHERS_READ 0044

static bool refuse(const struct output *output, const char *why, GError **error)
{
	return place_refuse(output->name, error, "%s", why);
}

static bool failed(const struct output *output, GError **error)
{
	return cli_errno(error, "cannot write the trace to '%s'", output->name);
}

/* The rule of the kernel's fs.protected_fifos, which covers only opens that may create. */
static bool is_planted(const struct place *place, const struct account *owner)
{
	uid_t uid = place->file.stx_uid;

	return (place->parent.stx_mode & 0002) && uid != geteuid() &&
	       uid != place->parent.stx_uid && (!owner || uid != owner->uid);
}

static bool open_stream(struct output *output, const struct place *place,
			const struct account *owner, GError **error)
{
	int flags = O_WRONLY | O_NOCTTY | O_CLOEXEC;
	struct stat opened;

	if (S_ISBLK(place->file.stx_mode))
		return refuse(output, "it is a block device; give -o a file", error);
	if (is_planted(place, owner))
		return refuse(output, "it is another user's, in a shared directory; see --user",
			      error);
	output->fd = openat(place->directory, place->name,
			    flags | (place->is_descriptor ? O_APPEND : O_NOFOLLOW));
	if (output->fd < 0 || fstat(output->fd, &opened))
		return failed(output, error);
	if (!place->is_descriptor && S_ISREG(opened.st_mode))
		return refuse(output, "it was replaced while it was being opened", error);
	return true;
}

static bool duplicate(struct output *output, int fd, GError **error)
{
	output->is_stdout = fd == STDOUT_FILENO;
	output->fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	return output->fd >= 0 || failed(output, error);
}

/*
 * The descriptor that a name such as /dev/fd/3 stands for, or -1. To open its file again would
 * lose the position, and whether the shell opened it for appending.
 */
static int own_descriptor(const struct place *place)
{
	guint64 fd;

	if (!place->exists || !place->is_descriptor)
		return -1;
	if (place_is_same(&place->file, STDOUT_FILENO, ""))
		return STDOUT_FILENO;
	if (S_ISREG(place->file.stx_mode) &&
	    g_ascii_string_to_unsigned(place->name, 10, 0, G_MAXINT, &fd, NULL) &&
	    place_is_same(&place->file, (int)fd, ""))
		return (int)fd;
	return -1;
}

static bool open_place(struct output *output, const struct place *place,
		       const struct outfile_terms *terms, const struct account *owner,
		       GError **error)
{
	int fd = own_descriptor(place);

	if (fd >= 0)
		return duplicate(output, fd, error);
	if (place->exists && (!S_ISREG(place->file.stx_mode) || place->is_descriptor))
		return open_stream(output, place, owner, error);
	output->file = outfile_open(terms, error);
	return output->file && duplicate(output, output->file->draft.fd, error);
}

static bool open_path(struct output *output, const struct outfile_terms *terms,
		      const struct account *owner, GError **error)
{
	struct place place;
	bool opened;

	if (g_str_equal(terms->path, "-"))
		return duplicate(output, STDOUT_FILENO, error);
	opened = place_find(&place, terms->path, error) &&
		 open_place(output, &place, terms, owner, error);
	place_clear(&place);
	return opened;
}

/* For a file that will hold the trace and nothing else. */
static bool make_private(const struct output *output, const struct statx *file,
			 const struct account *owner, GError **error)
{
	/* Some file systems, such as FAT, have no modes. */
	if (fchmod(output->fd, PRIVATE_MODE) && (file->stx_mode & 0077))
		cli_say("others can read '%s': cannot change its mode: %m", output->name);
	return !owner || !fchown(output->fd, owner->uid, owner->gid) ||
	       cli_errno(error, "cannot give '%s' to %s", output->name, owner->name);
}

/* A file that is appended to, or that holds something already, keeps its owner and its mode. */
static bool set_up_file(const struct output *output, const struct statx *file,
			const struct outfile_terms *terms, const struct account *owner,
			GError **error)
{
	bool appends = output->original_flags & O_APPEND;
	off_t position = appends ? (off_t)file->stx_size : lseek(output->fd, 0, SEEK_CUR);

	if (!outfile_check_not_input(terms, file, error))
		return false;
	if ((output->original_flags & O_ACCMODE) == O_RDONLY)
		return refuse(output, "it is open only for reading", error);
	if (!appends && !file->stx_size)
		return make_private(output, file, owner, error);
	if (position < (off_t)file->stx_size)
		return refuse(output, "what it holds would be overwritten; give -o its name",
			      error);
	if ((file->stx_mode & OTHERS_READ) && !terms->force)
		return refuse(
			output,
			"the trace would be appended to a file that others can read; give -o a file of its own, or add --force",
			error);
	return true;
}

/* A pipe whose reader has stalled must not keep the recorder from its signals and its deadline. */
static bool set_up(struct output *output, const struct outfile_terms *terms,
		   const struct account *owner, GError **error)
{
	struct statx file;

	if (isatty(output->fd))
		return refuse(output, "it is a terminal; use a pipe or a file", error);
	if (statx(output->fd, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &file))
		return failed(output, error);
	if (!S_ISCHR(file.stx_mode) && place_is_same(&file, STDERR_FILENO, ""))
		return refuse(output, "messages would be mixed into it; drop the 2>&1", error);
	output->original_flags = fcntl(output->fd, F_GETFL);
	if (S_ISREG(file.stx_mode) && !set_up_file(output, &file, terms, owner, error))
		return false;
	return !fcntl(output->fd, F_SETFL, output->original_flags | O_NONBLOCK) ||
	       failed(output, error);
}

struct output *output_open(const struct outfile_terms *terms, const struct account *owner,
			   GError **error)
{
	struct output *output = g_new(struct output, 1);

	*output = (struct output){ .name = terms->path, .fd = -1, .original_flags = -1 };
	if (open_path(output, terms, owner, error) && set_up(output, terms, owner, error))
		return output;
	output_close(output, NULL);
	return NULL;
}

/* The command runs by now, so its trace is worth keeping under any name. */
bool output_commit(struct output *output, GError **error)
{
	g_autofree char *spare = g_strdup_printf("appfp-%08x.bin", g_random_int());

	if (!output->file || outfile_commit(output->file, error))
		return true;
	if (draft_publish(&output->file->draft, spare))
		g_prefix_error(error, "the trace goes to '%s' in the same directory: ", spare);
	return false;
}

bool output_close(struct output *output, GError **error)
{
	bool closed;

	if (output->original_flags >= 0)
		fcntl(output->fd, F_SETFL, output->original_flags);
	closed = output->fd < 0 || !close(output->fd) || failed(output, error);
	if (output->file)
		closed &= outfile_close(output->file, closed ? error : NULL);
	g_free(output);
	return closed;
}
