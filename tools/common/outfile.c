// SPDX-License-Identifier: GPL-2.0-only
#include "outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define OLD ".old"
#define ADVICE "choose another name, or add --force to replace it"
#define IRREPLACEABLE (STATX_ATTR_IMMUTABLE | STATX_ATTR_APPEND | STATX_ATTR_MOUNT_ROOT)

bool outfile_check_not_input(const struct outfile_terms *terms, const struct statx *file,
			     GError **error)
{
	for (guint i = 0; i < terms->inputs->len; i++) {
		const char *path = terms->inputs->pdata[i];
		bool dash = g_str_equal(path, "-");

		if (place_is_same(file, dash ? STDIN_FILENO : AT_FDCWD, dash ? "" : path))
			return place_refuse(terms->path, error,
					    "it is an input (%s); choose another name",
					    dash ? "standard input" : path);
	}
	return true;
}

static bool check_file(const struct outfile_terms *terms, const struct statx *file, GError **error)
{
	if (!S_ISREG(file->stx_mode))
		return place_refuse(terms->path, error, "it exists, and is not a regular file");
	if (file->stx_attributes & IRREPLACEABLE)
		return place_refuse(terms->path, error,
				    "a mounted or immutable file cannot be replaced");
	return outfile_check_not_input(terms, file, error);
}

static bool check_content(const struct outfile_terms *terms, const struct content *found,
			  GError **error)
{
	const char *wanted = content_noun(terms->kind);

	if (terms->force || found->kind == CONTENT_NONE)
		return true;
	if (found->kind == CONTENT_OTHER)
		return place_refuse(terms->path, error,
				    "it exists, and is not %s from appfp; " ADVICE, wanted);
	if (found->kind != terms->kind)
		return place_refuse(terms->path, error, "it is %s, not %s; " ADVICE,
				    content_noun(found->kind), wanted);
	return found->program == terms->program ||
	       place_refuse(terms->path, error, "it is the fingerprint of %s, not of %s; " ADVICE,
			    found->program, terms->program);
}

/* Whether the rule allows `name` to be replaced. Gives what it holds. */
static bool check_name(const struct outfile_terms *terms, int directory, const char *name,
		       struct content *found, GError **error)
{
	struct statx file;

	*found = (struct content){ .kind = CONTENT_NONE };
	if (statx(directory, name, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, &file))
		return errno == ENOENT || place_refuse(terms->path, error, "%s", g_strerror(errno));
	if (!check_file(terms, &file, error))
		return false;
	if (file.stx_size && !content_read(directory, name, found) && !terms->force)
		return place_refuse(terms->path, error,
				    "it exists, and what it holds cannot be read (%s); " ADVICE,
				    g_strerror(errno));
	return check_content(terms, found, error);
}

/* A name with no room for ".old" is cut, and a hash of the whole keeps it apart from others. */
static char *old_name(const struct place *place)
{
	long limit = fpathconf(place->directory, _PC_NAME_MAX);
	g_autofree char *hash = NULL, *end = NULL;
	const char *name = place->name, *cut;

	limit = limit > 0 ? MIN(limit, NAME_MAX) : NAME_MAX;
	if (strlen(name) + strlen(OLD) <= (size_t)limit)
		return g_strconcat(name, OLD, NULL);
	hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
	end = g_strdup_printf("~%.8s" OLD, hash);
	cut = g_utf8_find_prev_char(name, name + MAX(limit - (long)strlen(end), 0) + 1) ?: name;
	return g_strdup_printf("%.*s%s", (int)(cut - name), name, end);
}

/*
 * Applies the rule to the file and to its NAME.old. `old` gets that name if the file holds a
 * trace, and `moves` whether the trace goes there. The trace of a command that failed at once
 * does not push out a better one, since such a command is often tried several times.
 */
static bool check_names(const struct outfile *outfile, char **old, bool *moves, GError **error)
{
	const struct place *place = &outfile->place;
	struct outfile_terms terms = outfile->terms;
	struct content newer, older;

	*moves = false;
	if (!check_name(&terms, place->directory, place->name, &newer, error))
		return false;
	if (terms.kind != CONTENT_TRACE || newer.kind != CONTENT_TRACE)
		return true;
	*old = old_name(place);
	terms.path = *old;
	if (!check_name(&terms, place->directory, *old, &older, error)) {
		g_prefix_error(error, "the trace in '%s' has to be kept, but appfp ",
			       outfile->terms.path);
		return false;
	}
	*moves = !newer.false_start || older.kind != CONTENT_TRACE || older.false_start;
	return true;
}

static bool fail(const struct outfile *outfile, GError **error)
{
	return place_refuse(outfile->terms.path, error, "%s", g_strerror(errno));
}

static bool begin(struct outfile *outfile, GError **error)
{
	g_autofree char *old = NULL;
	bool moves;

	return place_find(&outfile->place, outfile->terms.path, error) &&
	       check_names(outfile, &old, &moves, error) &&
	       (draft_open(&outfile->draft, outfile->place.directory) || fail(outfile, error));
}

struct outfile *outfile_open(const struct outfile_terms *terms, GError **error)
{
	struct outfile *outfile = g_new(struct outfile, 1);

	*outfile = (struct outfile){ .terms = *terms, .draft.fd = -1 };
	if (begin(outfile, error))
		return outfile;
	outfile_close(outfile, NULL);
	return NULL;
}

/* A second link, where the file system has those, so that a kill cannot leave the name with no file. */
static bool keep_as(const struct place *place, const char *old)
{
	unlinkat(place->directory, old, 0);
	return !linkat(place->directory, place->name, place->directory, old, 0) ||
	       !renameat(place->directory, place->name, place->directory, old);
}

bool outfile_commit(struct outfile *outfile, GError **error)
{
	const struct place *place = &outfile->place;
	g_autofree char *old = NULL;
	bool moves;

	if (!check_names(outfile, &old, &moves, error))
		return false;
	if (moves && !keep_as(place, old))
		return fail(outfile, error);
	outfile->kept = g_steal_pointer(&old);
	if (draft_publish(&outfile->draft, place->name))
		return true;
	fail(outfile, error);
	/* Nothing that comes later may take the earlier file for this one. */
	if (moves)
		unlinkat(place->directory, place->name, 0);
	return false;
}

bool outfile_close(struct outfile *outfile, GError **error)
{
	bool closed = draft_close(&outfile->draft) || fail(outfile, error);

	place_clear(&outfile->place);
	g_free(outfile->kept);
	g_free(outfile);
	return closed;
}
