// SPDX-License-Identifier: GPL-2.0-only
#include "record/control/cgroup.h"

#include <errno.h>
#include <fts.h>
#include <linux/magic.h>
#include <mntent.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "record/control/control.h"
#include "record/events/nearest.h"
#include "util/cgroup_name.h"
#include "util/text.h"

#define NOT_MOUNTED "cgroup v2 is not mounted, and v1 will not do: mount it, or use -p PID"
/* A shorter word of hex digits, such as "db", is more likely a container's name. */
#define FEWEST_DIGITS 3
#define MOST_NAMED 4
#define POD "pod:"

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
		g_set_error(error, CONTROL_ERROR, ENOENT, NOT_MOUNTED);
	else
		g_set_error(error, CONTROL_ERROR, ENOENT,
			    "no cgroup '%s' in %s; a process's is after 0:: in /proc/PID/cgroup",
			    name, mount);
	return false;
}

/* How well a cgroup answers to what was typed. */
enum fit {
	FIT_NONE,
	FIT_INSTANCE, /* of the template of that name */
	FIT_USER_UNIT,
	FIT_EXACT,
};

struct search {
	const char *wanted;
	enum fit (*judge)(const char *wanted, const char *name, const char *short_name);
	enum fit best;
	GPtrArray *matches;  /* the short names of those that fit best */
	GPtrArray *services; /* the short names of all systemd's services */
	struct cgroup_target target;
};

static void search_clear(struct search *search)
{
	g_clear_pointer(&search->matches, g_ptr_array_unref);
	g_clear_pointer(&search->services, g_ptr_array_unref);
}

#define search_autoclear __attribute__((cleanup(search_clear)))

/* A container that is only a part of its service gets a new ID at each restart. */
static guint8 stem_of(const char *name, const char *short_name)
{
	const char *id = cgroup_container_id(name);

	return id && strchr(short_name, '/') ? MIN(id - name, G_MAXUINT8) : G_MAXUINT8;
}

static void consider(struct search *search, const FTSENT *entry, const char *path)
{
	g_autofree char *short_name = cgroup_short_name(path);
	enum fit fit = search->judge(search->wanted, entry->fts_name, short_name);

	if (g_str_has_suffix(short_name, ".service"))
		g_ptr_array_add(search->services, g_strdup(short_name));
	if (!fit || fit < search->best)
		return;
	if (fit > search->best)
		g_ptr_array_set_size(search->matches, 0);
	search->best = fit;
	search->target = (struct cgroup_target){ entry->fts_statp->st_ino, true,
						 stem_of(entry->fts_name, short_name) };
	g_ptr_array_add(search->matches, g_steal_pointer(&short_name));
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool search_run(struct search *search, const char *mounts, GError **error)
{
	g_autofree char *mount = unified_mount(mounts);
	FTS *tree = mount ? fts_open((char *[]){ mount, NULL },
				     FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, by_name) :
			    NULL;
	const FTSENT *entry;

	if (!tree) {
		g_set_error(error, CONTROL_ERROR, ENOENT, NOT_MOUNTED);
		return false;
	}
	search->matches = g_ptr_array_new_with_free_func(g_free);
	search->services = g_ptr_array_new_with_free_func(g_free);
	while ((entry = fts_read(tree)))
		if (entry->fts_info == FTS_D && entry->fts_level)
			consider(search, entry, entry->fts_path + strlen(mount));
	fts_close(tree);
	return true;
}

/* Takes the match, if there is only one. */
static bool search_choose(const struct search *search, const char *typed,
			  struct cgroup_target *target, GError **error)
{
	const GPtrArray *matches = search->matches;
	g_autoptr(GString) names = g_string_new(NULL);

	if (matches->len == 1) {
		*target = search->target;
		return true;
	}
	for (guint i = 0; i < MIN(matches->len, MOST_NAMED); i++)
		text_list(names, "%s", (char *)matches->pdata[i]);
	text_list_rest(names, matches->len, MOST_NAMED);
	g_set_error(error, CONTROL_ERROR, EINVAL, "'%s' could be any of %s: name one", typed,
		    names->str);
	return false;
}

static bool is_unit_called(const char *unit, const char *wanted)
{
	size_t length = strlen(wanted);

	return !strncmp(unit, wanted, length) &&
	       (!unit[length] || g_str_equal(unit + length, ".service"));
}

static enum fit judge_unit(const char *wanted, const char *name, const char *short_name)
{
	const char *slash = strchr(short_name, '/');
	size_t length = strcspn(short_name, "@");
	g_autofree char *template = g_strdup_printf("%.*s.service", (int)length, short_name);

	if (is_unit_called(short_name, wanted))
		return FIT_EXACT;
	if (!slash)
		return short_name[length] && is_unit_called(template, wanted) ? FIT_INSTANCE :
										FIT_NONE;
	return g_str_has_prefix(short_name, "user@") && is_unit_called(slash + 1, wanted) ?
		       FIT_USER_UNIT :
		       FIT_NONE;
}

bool cgroup_find_unit(const char *mounts, const char *name, struct cgroup_target *target,
		      GError **error)
{
	search_autoclear struct search search = { .wanted = name, .judge = judge_unit };
	g_autofree char *nearest = NULL;

	if (!search_run(&search, mounts, error))
		return false;
	if (search.best)
		return search_choose(&search, name, target, error);
	nearest = nearest_names(name, search.services);
	g_set_error(error, CONTROL_ERROR, ENOENT, "no unit '%s' is running%s%s", name,
		    *nearest ? "; the nearest that are running are " : "", nearest);
	return false;
}

static enum fit judge_container(const char *wanted, const char *name, const char *short_name)
{
	const char *id = cgroup_container_id(name);

	return id && g_str_has_prefix(id, wanted) ? FIT_EXACT : FIT_NONE;
}

/* The short name has only the start of the UID, and the user may have given more of it, or less. */
static enum fit judge_pod(const char *wanted, const char *name, const char *short_name)
{
	if (!g_str_has_prefix(short_name, POD) || strchr(short_name, '/'))
		return FIT_NONE;
	short_name += strlen(POD);
	return g_str_has_prefix(short_name, wanted) || g_str_has_prefix(wanted, short_name) ?
		       FIT_EXACT :
		       FIT_NONE;
}

/* What follows a prefix such as "docker:" or "containerd://". */
static const char *last_word(const char *text)
{
	const char *word = text + strlen(text);

	while (word > text && !strchr(":/", word[-1]))
		word--;
	return word;
}

bool cgroup_find_container(const char *mounts, const char *name, struct cgroup_target *target,
			   GError **error)
{
	g_autofree char *id = g_ascii_strdown(last_word(name), -1);
	bool is_pod = g_str_has_prefix(name, POD) && !strchr(name, '/');
	search_autoclear struct search search = { .wanted = id,
						  .judge = is_pod ? judge_pod : judge_container };

	if (strlen(id) < FEWEST_DIGITS || id[strspn(id, "0123456789abcdef-")]) {
		g_set_error(
			error, CONTROL_ERROR, EINVAL,
			"'%s' is not an ID: give at least %d hex digits of the one that docker ps, podman ps or crictl ps shows",
			name, FEWEST_DIGITS);
		return false;
	}
	if (!search_run(&search, mounts, error))
		return false;
	if (search.best)
		return search_choose(&search, name, target, error);
	g_set_error(error, CONTROL_ERROR, ENOENT, "no running %s has an ID that begins with '%s'",
		    is_pod ? "pod" : "container", id);
	return false;
}
