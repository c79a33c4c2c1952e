// SPDX-License-Identifier: GPL-2.0-only
#include "mapped.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "symbols/files.h"

/* In a list of all of a process's mappings, the flag of those that are executable. */
#define EXECUTABLE 1
#define HEADER_SIZE 4096

/* "start-end r-xp offset major:minor inode path". */
static struct appfp_map *parse_line(const char *line)
{
	struct appfp_map fields = { 0 }, *map;
	g_autoptr(GString) path = NULL;
	char modes[5];
	int length = 0;

	/* NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers. */
	if (sscanf(line, "%llx-%llx %4s %llx %x:%x %llu %n", &fields.start, &fields.end, modes,
		   &fields.offset, &fields.file.major, &fields.file.minor, &fields.file.inode,
		   &length) != 7)
		return NULL;
	fields.flags = strchr(modes, 'x') ? EXECUTABLE : 0;
	path = g_string_new(line + length);
	g_string_replace(path, "\\012", "\n", 0);
	map = g_malloc(sizeof(*map) + path->len + 1);
	*map = fields;
	g_strlcpy(map->path, path->str, path->len + 1);
	return map;
}

static GPtrArray *read_maps(const char *path)
{
	GPtrArray *maps = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *text = NULL;
	char *rest;

	g_file_get_contents(path, &text, NULL, NULL);
	for (rest = text; rest;) {
		struct appfp_map *map = parse_line(strsep(&rest, "\n"));

		if (map)
			g_ptr_array_add(maps, map);
	}
	return maps;
}

static bool same_inode(const struct appfp_file_id *a, const struct appfp_file_id *b)
{
	return a->inode == b->inode && a->major == b->major && a->minor == b->minor;
}

/* On overlayfs and btrfs stat() gives other numbers than a mapping has, so there this makes one. */
static bool has_inode(int fd, const struct appfp_file_id *file)
{
	g_autoptr(GPtrArray) ours = NULL;
	struct stat status;
	void *page;

	if (!fstat(fd, &status) && status.st_ino == file->inode &&
	    status.st_dev == makedev(file->major, file->minor))
		return true;
	page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, fd, 0);
	if (page == MAP_FAILED)
		return false;
	ours = read_maps("/proc/self/maps");
	munmap(page, 1);
	for (guint i = 0; i < ours->len; i++) {
		const struct appfp_map *map = ours->pdata[i];

		if (map->start == (guintptr)page)
			return same_inode(&map->file, file);
	}
	return false;
}

static guint64 nanoseconds(struct timespec time)
{
	return (guint64)time.tv_sec * 1000000000 + time.tv_nsec;
}

/* To delete a file changes its time too. Its inode cannot have been reused while it is mapped. */
static bool has_version(int fd, const struct appfp_file_id *file)
{
	struct stat now;

	if (fstat(fd, &now) || (guint64)now.st_size != file->size)
		return false;
	return nanoseconds(now.st_ctim) == file->ctime_ns ||
	       (!now.st_nlink && nanoseconds(now.st_mtim) <= file->ctime_ns);
}

static int open_version(const char *path, const struct appfp_file_id *file)
{
	int fd = files_open(path);

	if (fd < 0 || (has_version(fd, file) && has_inode(fd, file)))
		return fd;
	close(fd);
	return -1;
}

static char *link_to(pid_t pid, const struct appfp_map *map)
{
	return g_strdup_printf("/proc/%d/map_files/%llx-%llx", pid, map->start, map->end);
}

int mapped_open(pid_t pid, const struct appfp_map *map)
{
	g_autofree char *link = link_to(pid, map);
	g_autofree char *in_its_root = g_strdup_printf("/proc/%d/root%s", pid, map->path);
	const char *const paths[] = { link, in_its_root, map->path };
	int fd = -1;

	for (size_t i = 0; fd < 0 && i < G_N_ELEMENTS(paths); i++)
		fd = open_version(paths[i], &map->file);
	return fd;
}

gboolean mapped_build_id(pid_t pid, const struct appfp_map *map, GBytes **build_id)
{
	int fd = mapped_open(pid, map);
	bool unchanged;

	if (fd < 0)
		return false;
	*build_id = files_build_id(fd);
	unchanged = has_version(fd, &map->file);
	if (!unchanged)
		g_clear_pointer(build_id, g_bytes_unref);
	close(fd);
	return unchanged;
}

static bool starts_alike(int fd, pid_t pid, guint64 address)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/mem", pid);
	char in_file[HEADER_SIZE], in_memory[HEADER_SIZE];
	ssize_t size = pread(fd, in_file, sizeof(in_file), 0);
	int memory = open(path, O_RDONLY | O_CLOEXEC);
	bool alike;

	if (memory < 0)
		return false;
	alike = size > 0 && pread(memory, in_memory, size, (off_t)address) == size &&
		!memcmp(in_file, in_memory, size);
	close(memory);
	return alike;
}

/*
 * When overlayfs copies a file up to be written, a process keeps the lower one, but the inode's
 * number and the link lead to the copy. `header` is where the process has the file's first page.
 */
static void add_version(pid_t pid, struct appfp_map *map, const struct appfp_map *header)
{
	g_autofree char *link = link_to(pid, map);
	int fd = files_open(link);
	struct statfs system;
	struct stat status;

	if (fd < 0)
		return;
	if (!fstat(fd, &status) && !fstatfs(fd, &system) &&
	    (system.f_type != OVERLAYFS_SUPER_MAGIC ||
	     (header && same_inode(&header->file, &map->file) &&
	      starts_alike(fd, pid, header->start)))) {
		map->file.size = status.st_size;
		map->file.ctime_ns = nanoseconds(status.st_ctim);
	}
	close(fd);
}

/* The kernel decides at the open, so a process cannot slip a set-id program in after a check. */
static GPtrArray *read_maps_as(const char *path, const struct account *user)
{
	uid_t uid = geteuid();
	gid_t gid = getegid();
	GPtrArray *maps;

	if (!user)
		return read_maps(path);
	maps = setegid(user->gid) || seteuid(user->uid) ? g_ptr_array_new() : read_maps(path);
	if (seteuid(uid) || setegid(gid))
		g_error("cannot take back the recorder's own ids: %s", g_strerror(errno));
	return maps;
}

GPtrArray *mapped_list(pid_t pid, const struct account *user)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid);
	GPtrArray *executable = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) all = read_maps_as(path, user);
	const struct appfp_map *header = NULL;

	for (guint i = 0; i < all->len; i++) {
		struct appfp_map *map = all->pdata[i];

		if (!map->offset && *map->path == '/')
			header = map;
		if (map->flags != EXECUTABLE)
			continue;
		map->flags = 0;
		if (*map->path == '/')
			add_version(pid, map, header);
		g_ptr_array_add(executable, g_steal_pointer(&all->pdata[i]));
	}
	return executable;
}
