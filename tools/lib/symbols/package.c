// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/package.h"

#include "symbols/files.h"

#include <string.h>
#include <unistd.h>

#define LISTS "var/lib/dpkg/info"
#define LIST ".list"

static size_t shared_length(const char *a, const char *b)
{
	size_t length = 0;

	while (a[length] && a[length] == b[length])
		length++;
	return length;
}

/* A package is usually named like its files, so this order spares reading most of the lists. */
static int most_alike_first(const void *a, const void *b, void *name)
{
	return (int)shared_length(*(char *const *)b, name) -
	       (int)shared_length(*(char *const *)a, name);
}

static gboolean has_line(const char *folder, const char *list, const char *path)
{
	g_autofree char *name = g_build_filename(folder, list, NULL);
	g_autofree char *line = g_strdup_printf("\n%s\n", path);
	/* /bin and /lib are links into /usr, and a list may have either name. */
	g_autofree char *unmerged = g_str_has_prefix(path, "/usr/") ?
					    g_strdup_printf("\n%s\n", path + strlen("/usr")) :
					    g_strdup(line);
	int fd = files_open(name);
	g_autoptr(GMappedFile) file = fd >= 0 ? g_mapped_file_new_from_fd(fd, FALSE, NULL) : NULL;
	size_t size = file ? g_mapped_file_get_length(file) : 0;

	if (fd >= 0)
		close(fd);
	return size && (memmem(g_mapped_file_get_contents(file), size, line, strlen(line)) ||
			memmem(g_mapped_file_get_contents(file), size, unmerged, strlen(unmerged)));
}

static char *find_owner(const char *root, const char *path)
{
	g_autofree char *folder = g_build_filename(root, LISTS, NULL);
	g_autofree char *name = g_path_get_basename(path);
	g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
	const char *list;

	while (entries && (list = g_dir_read_name(entries)))
		if (g_str_has_suffix(list, LIST))
			g_ptr_array_add(lists, g_strdup(list));
	g_ptr_array_sort_with_data(lists, most_alike_first, name);
	for (guint i = 0; i < lists->len; i++) {
		list = lists->pdata[i];
		if (has_line(folder, list, path))
			return g_strndup(list,
					 MIN(strcspn(list, ":"), strlen(list) - strlen(LIST)));
	}
	return NULL;
}

char *package_with_symbols(const char *root, const char *path)
{
	/* These have one hand-made debug package, and not one for each of their parts. */
	g_autoptr(GRegex) by_hand = NULL;
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *owner = NULL;

	if (!g_regex_match_simple("^/(usr/(?!local/)|s?bin/|lib|opt/)", path, G_REGEX_RAW, 0))
		return NULL;
	owner = find_owner(root, path);
	if (!owner)
		return NULL;
	by_hand = g_regex_new("^(libc6$|openjdk-\\d+)|^(?:lib)?(python3\\.\\d+)", G_REGEX_RAW, 0,
			      NULL);
	if (g_regex_match(by_hand, owner, 0, &match))
		return g_match_info_expand_references(match, "\\1\\2-dbg", NULL);
	return g_strconcat(owner, "-dbgsym", NULL);
}
