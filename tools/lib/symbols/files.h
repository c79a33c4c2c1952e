/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds a binary and its debug files by their build IDs. Nothing here uses the network. */
#ifndef APPFP_SYMBOLS_FILES_H
#define APPFP_SYMBOLS_FILES_H

#include <gelf.h>
#include <glib.h>

/* Gives a descriptor for reading, or -1 with errno. It opens nothing but a regular file. */
int files_open(const char *path);
/* The same for the file that an O_PATH descriptor names. It closes that, which may be -1. */
int files_reopen(int place);

/* Gives an O_PATH descriptor or -1. No link on the way leads out of `root`. */
int files_place_in_root(const char *root, const char *path);

/* NULL if the file is not ELF, or has none. */
GBytes *files_build_id(int fd);

/* NULL unless the file has such a section, with its contents. */
Elf_Scn *files_section(Elf *elf, const char *name, GElf_Shdr *header);

/*
 * Gives a descriptor or -1. It looks in `directory`, unless that is NULL, by the whole path and by
 * the base name, and then at `path`. errno is ENOEXEC if another file is at `path`.
 */
int files_find_binary(const char *path, GBytes *build_id, const char *directory);

/* The same for its debug file. `link` is the name that the binary gives that file, or NULL. */
int files_find_debug(const char *path, const char *link, GBytes *build_id, const char *directory);

#endif
