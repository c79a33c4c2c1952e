// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads a JIT compiler's map as it grows, and demangles its names. An input is the map, and a byte that
 * says how much of it is there at the first reading.
 */
#include <unistd.h>

#include "fuzz.h"
#include "symbols/demangle.h"
#include "symbols/perf_map.h"

static void look_up(struct perf_map *map, guint64 address)
{
	struct perf_map_function *function = perf_map_find(map, address);

	if (!function)
		return;
	g_assert(address - function->range.start < function->range.size && *function->name);
	g_free(demangle(function->name, address & 1));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", getpid());
	g_autofree char *text = fuzz_text(data, size);
	g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
	struct perf_map *map = perf_map_new(getpid());

	fuzz_write(path, data, size * fuzz_choice(data, size) / 256);
	perf_map_read(map);
	fuzz_write(path, data, size - !!size);
	perf_map_read(map);
	g_assert(!unlink(path));
	for (char **line = lines; *line; line++)
		look_up(map, g_ascii_strtoull(*line, NULL, 16));
	perf_map_free(map);
	return 0;
}
