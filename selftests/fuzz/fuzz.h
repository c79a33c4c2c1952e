/* SPDX-License-Identifier: GPL-2.0-only */
/* libFuzzer's interface, whose own header is for C++ alone, and what the harnesses share. */
#ifndef APPFP_FUZZ_H
#define APPFP_FUZZ_H

#include <glib.h>
#include <stdint.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/* The last byte of every input chooses what is done with the others. */
static inline guint fuzz_choice(const uint8_t *data, size_t size)
{
	return size ? data[size - 1] : 0;
}

/* Those others, up to any NUL. Free the result with g_free(). */
static inline char *fuzz_text(const uint8_t *data, size_t size)
{
	return size ? g_strndup((const char *)data, size - 1) : g_strdup("");
}

/* GLib 2.74 leaves in place the end of a file that was longer. */
static inline void fuzz_write(const char *path, const void *bytes, size_t size)
{
	g_assert(g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
					  NULL));
	g_assert(!truncate(path, (off_t)size));
}

/* appfp-read's main(), under the name that the build gives it. */
int reader_main(int argc, char **argv);

#endif
