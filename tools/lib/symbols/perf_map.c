// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/perf_map.h"

#include "symbols/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK (1 << 20)
/* These bound the time and the memory that one process can cost. */
#define MOST_BYTES (256 << 20)
#define MOST_FUNCTIONS (1 << 20)
#define LONGEST_NAME 1024
/* Of /proc/PID/stat, counted from the one after the name. */
#define START_FIELD 19
/* The clocks of processes and of files both advance in ticks. */
#define CLOCK_SLACK_US 20000

struct perf_map {
	int process; /* its folder in /proc */
	int folder;
	char *name;
	uid_t owner;
	double started_us; /* by the clock of files */
	struct ranges *functions;
	off_t position;	 /* after the last whole line */
	char before[64]; /* the bytes that end there, by which to tell a file that was rewritten */
	size_t bytes_read;
};

static char *read_about(const struct perf_map *map, const char *file)
{
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d/%s", map->process, file);
	char *text;

	return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

/* The last number on a line of /proc/PID/status, or -1. */
static gint64 last_number(const char *status, const char *label)
{
	const char *line = strstr(status, label), *end = line ? strchr(line + 1, '\n') : NULL;
	const char *tab = end ? memrchr(line, '\t', end - line) : NULL;

	return tab ? g_ascii_strtoll(tab + 1, NULL, 10) : -1;
}

static double microseconds(struct timespec time)
{
	return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static bool find_start(struct perf_map *map)
{
	g_autofree char *text = read_about(map, "stat");
	const char *name_end = text ? strrchr(text, ')') : NULL;
	g_auto(GStrv) fields = g_strsplit(name_end ? name_end + 2 : "", " ", 0);
	struct timespec up;

	if (g_strv_length(fields) <= START_FIELD || clock_gettime(CLOCK_BOOTTIME, &up))
		return false;
	map->started_us = (double)g_get_real_time() - microseconds(up) +
			  g_ascii_strtod(fields[START_FIELD], NULL) * 1e6 /
				  (double)sysconf(_SC_CLK_TCK);
	return true;
}

static bool find_place(struct perf_map *map)
{
	g_autofree char *root = g_strdup_printf("/proc/self/fd/%d/root", map->process);
	g_autofree char *status = read_about(map, "status");

	if (!status)
		return false;
	/* These are the uid that its files get, and its pid as it sees it. */
	map->owner = last_number(status, "\nUid:");
	map->name = g_strdup_printf("perf-%d.map", (int)last_number(status, "\nNSpid:"));
	map->folder = files_place_in_root(root, "tmp");
	return map->folder >= 0;
}

struct perf_map *perf_map_new(pid_t pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%d", pid);
	struct perf_map *map = g_new(struct perf_map, 1);

	*map = (struct perf_map){ .process = open(path, O_PATH | O_CLOEXEC),
				  .folder = -1,
				  .functions = ranges_new() };
	if (map->process >= 0 && find_start(map) && find_place(map))
		return map;
	perf_map_free(map);
	return NULL;
}

void perf_map_free(struct perf_map *map)
{
	if (map->process >= 0)
		close(map->process);
	if (map->folder >= 0)
		close(map->folder);
	ranges_free(map->functions);
	g_free(map->name);
	g_free(map);
}

bool perf_map_is_final(const struct perf_map *map)
{
	return faccessat(map->process, "stat", F_OK, 0);
}

static int open_if_trusted(const struct perf_map *map)
{
	int place = openat(map->folder, map->name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	struct stat file;

	if (place < 0)
		return -1;
	if (!fstat(place, &file) && file.st_uid == map->owner && file.st_nlink == 1 &&
	    microseconds(file.st_mtim) >= map->started_us - CLOCK_SLACK_US)
		return files_reopen(place);
	close(place);
	return -1;
}

/* "START SIZE name", with both numbers in hexadecimal. */
static void take_line(struct perf_map *map, char *line)
{
	union {
		struct perf_map_function function;
		char room[sizeof(struct perf_map_function) + LONGEST_NAME + 1];
	} new;
	struct range range;
	char *rest;

	range.start = g_ascii_strtoull(line, &rest, 16);
	if (rest == line || *rest != ' ')
		return;
	range.size = g_ascii_strtoull(rest, &rest, 16);
	if (!range.size || *rest != ' ' || !*g_strstrip(rest))
		return;
	new.function.range = range;
	new.function.used = false;
	g_strlcpy(new.function.name, rest, LONGEST_NAME + 1);
	ranges_vacate(map->functions, range);
	if (ranges_count(map->functions) < MOST_FUNCTIONS)
		ranges_add(map->functions, &new.function.range,
			   sizeof(new.function) + strlen(new.function.name) + 1);
}

/* Returns whether the bytes before the position are still the same, and notes them. */
static bool note_before(struct perf_map *map, int fd)
{
	char now[sizeof(map->before)] = { 0 };
	off_t size = MIN(map->position, (off_t)sizeof(now));
	bool same = pread(fd, now, size, map->position - size) == size &&
		    !memcmp(now, map->before, sizeof(now));

	memcpy(map->before, now, sizeof(now));
	return same;
}

/* Returns the number of bytes that it is done with. A line longer than a chunk is passed over. */
static size_t take_lines(struct perf_map *map, char *text, size_t size)
{
	char *line = text, *end;

	while ((end = memchr(line, '\n', text + size - line))) {
		*end = 0;
		take_line(map, line);
		line = end + 1;
	}
	return line == text && size == CHUNK ? size : (size_t)(line - text);
}

bool perf_map_read(struct perf_map *map)
{
	int fd = map->bytes_read < MOST_BYTES ? open_if_trusted(map) : -1;
	g_autofree char *text = NULL;
	size_t taken;
	ssize_t size;

	if (fd < 0)
		return false;
	/* A JVM writes the whole file anew each time that it is asked. */
	if (!note_before(map, fd))
		map->position = 0;
	text = g_malloc(CHUNK);
	size = pread(fd, text, CHUNK, map->position);
	taken = size > 0 ? take_lines(map, text, size) : 0;
	map->position += (off_t)taken;
	map->bytes_read += taken;
	note_before(map, fd);
	close(fd);
	return taken;
}

struct perf_map_function *perf_map_find(struct perf_map *map, guint64 address)
{
	return ranges_find(map->functions, address);
}
