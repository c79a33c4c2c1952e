// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/files.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SYSTEM_DEBUG "/usr/lib/debug"

/* To open a FIFO would block, and to open a device can act on it. */
int files_reopen(int place)
{
	g_autofree char *again = g_strdup_printf("/proc/self/fd/%d", place);
	struct stat status;
	int fd = -1;

	if (place < 0)
		return -1;
	if (!fstat(place, &status) && S_ISREG(status.st_mode))
		fd = open(again, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	else
		errno = ENOEXEC;
	close(place);
	return fd;
}

int files_open(const char *path)
{
	return files_reopen(open(path, O_PATH | O_CLOEXEC));
}

int files_place_in_root(const char *root, const char *path)
{
	struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };
	int top = open(root, O_PATH | O_CLOEXEC), place;

	if (top < 0)
		return -1;
	place = (int)syscall(SYS_openat2, top, path, &how, sizeof(how));
	close(top);
	return place;
}

GBytes *files_build_id(int fd)
{
	Elf *elf = elf_version(EV_CURRENT) ? elf_begin(fd, ELF_C_READ, NULL) : NULL;
	const void *bytes;
	ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;
	GBytes *id = size > 0 ? g_bytes_new(bytes, size) : NULL;

	elf_end(elf);
	return id;
}

Elf_Scn *files_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, header) && header->sh_type != SHT_NOBITS &&
		    !g_strcmp0(elf_strptr(elf, names, header->sh_name), name))
			return section;
	return NULL;
}

/* Gives the descriptor back, or closes it and gives -1 with ENOEXEC. */
static int keep_if_same(int fd, GBytes *wanted)
{
	g_autoptr(GBytes) id = fd >= 0 ? files_build_id(fd) : NULL;

	if (fd < 0 || (id && g_bytes_equal(id, wanted)))
		return fd;
	close(fd);
	errno = ENOEXEC;
	return -1;
}

/* An absolute link in a copy of a system means that copy; in a plain folder, it means this one. */
static int open_in(const char *top, const char *folder, const char *name, GBytes *wanted)
{
	g_autofree char *inside = NULL, *whole = NULL;
	int fd;

	if (!top || !name)
		return -1;
	inside = g_build_filename(folder, name, NULL);
	whole = g_build_filename(top, inside, NULL);
	fd = keep_if_same(files_open(whole), wanted);
	if (fd >= 0 || !*top)
		return fd;
	return keep_if_same(files_reopen(files_place_in_root(top, inside)), wanted);
}

int files_find_binary(const char *path, GBytes *build_id, const char *directory)
{
	g_autofree char *name = g_path_get_basename(path);
	int fd = open_in(directory, "", path, build_id);

	if (fd < 0)
		fd = open_in(directory, "", name, build_id);
	return fd < 0 ? keep_if_same(files_open(path), build_id) : fd;
}

static char *debug_name(GBytes *id)
{
	const guint8 *bytes = g_bytes_get_data(id, NULL);
	GString *name = g_string_new(NULL);

	for (size_t i = 0; i < g_bytes_get_size(id); i++)
		g_string_append_printf(name, "%02x%s", bytes[i], i ? "" : "/");
	return g_string_free(g_string_append(name, ".debug"), FALSE);
}

/* A debug file may have the name of its stripped binary, and always has its build ID. */
static int keep_if_debug(int fd)
{
	Elf *elf = fd >= 0 ? elf_begin(fd, ELF_C_READ, NULL) : NULL;
	GElf_Shdr header;
	gboolean useful = elf && (files_section(elf, ".symtab", &header) ||
				  files_section(elf, ".debug_str", &header) ||
				  files_section(elf, ".debug_info", &header));

	elf_end(elf);
	if (fd < 0 || useful)
		return fd;
	close(fd);
	return -1;
}

/* It looks where gdb does. libdw's own search knows no other root, and asks debuginfod. */
static int find_debug_in(const char *top, const char *path, const char *link, GBytes *build_id)
{
	g_autofree char *by_id = debug_name(build_id), *folder = g_path_get_dirname(path);
	g_autofree char *hidden = g_build_filename(folder, ".debug", NULL);
	g_autofree char *mirror = g_build_filename(SYSTEM_DEBUG, folder, NULL);
	const char *const places[][2] = {
		{ "/.build-id", by_id }, { SYSTEM_DEBUG "/.build-id", by_id },
		{ "/", link },		 { folder, link },
		{ hidden, link },	 { mirror, link },
	};
	int fd = -1;

	for (size_t i = 0; fd < 0 && i < G_N_ELEMENTS(places); i++)
		fd = keep_if_debug(open_in(top, places[i][0], places[i][1], build_id));
	return fd;
}

int files_find_debug(const char *path, const char *link, GBytes *build_id, const char *directory)
{
	int fd = find_debug_in(directory, path, link, build_id);

	return fd < 0 ? find_debug_in("", path, link, build_id) : fd;
}
