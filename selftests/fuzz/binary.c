// SPDX-License-Identifier: GPL-2.0-only
/*
 * Names the places in an ELF file. An input is the file and one more byte. An odd byte makes the file
 * the separate debug file of a whole binary, which seeds.py has made.
 */
#include <unistd.h>

#include "fuzz.h"
#include "symbols/binary.h"
#include "symbols/demangle.h"
#include "symbols/files.h"

#define INPUT "debug/input"
/* The code of each seed lies within these offsets. */
#define LAST_OFFSET 4096
#define STEP 7

static void read_name(GHashTable *seen, const char *name)
{
	if (name && g_hash_table_add(seen, (char *)name))
		g_free(demangle(name, true));
}

static void name_places(struct binary *binary, guint64 first)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (guint64 offset = first; offset < LAST_OFFSET; offset += STEP) {
		struct binary_function function = binary_function(binary, offset);
		struct lines_frame frames[LINES_MOST_FRAMES];
		guint count = binary_lines(binary, offset, frames);

		g_assert(!function.range.size ||
			 offset - function.range.start < function.range.size);
		read_name(seen, function.symbol);
		for (guint i = 0; i < count; i++) {
			read_name(seen, frames[i].symbol);
			read_name(seen, frames[i].source);
		}
	}
	binary_is_stripped(binary);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	guint choice = fuzz_choice(data, size);
	const char *path = choice & 1 ? "debug/stripped" : INPUT;
	g_autoptr(GBytes) id = NULL;
	struct binary *binary;
	int fd;

	fuzz_write(INPUT, data, size - !!size);
	fd = files_open(path);
	id = files_build_id(fd);
	g_assert(!close(fd));
	binary = id ? binary_find(path, id, "debug", NULL) : NULL;
	if (binary)
		name_places(binary, choice % STEP);
	g_clear_pointer(&binary, binary_free);
	return 0;
}
