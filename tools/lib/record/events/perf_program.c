// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/perf_program.h"

#include <errno.h>
#include <glob.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/events/perflist.h"
#include "record/stacks/confine.h"

#define SYSTEM_PATH "/usr/sbin:/usr/bin:/sbin:/bin"
#define PATIENCE_MS 60000
#define MOST_OUTPUT (64 << 20)

static void add_program(GPtrArray *paths, const char *path)
{
	char real[PATH_MAX];

	if (realpath(path, real) && g_file_test(real, G_FILE_TEST_IS_REGULAR) &&
	    !access(real, X_OK) &&
	    !g_ptr_array_find_with_equal_func(paths, real, g_str_equal, NULL))
		g_ptr_array_add(paths, g_strdup(real));
}

static int newest_first(const void *a, const void *b)
{
	return strverscmp(*(char *const *)b, *(char *const *)a);
}

static void add_matches(GPtrArray *paths, const char *root, const char *pattern)
{
	g_autofree char *rooted = g_strconcat(root, pattern, NULL);
	glob_t found;

	if (glob(rooted, GLOB_NOSORT, NULL, &found))
		return;
	qsort(found.gl_pathv, found.gl_pathc, sizeof(*found.gl_pathv), newest_first);
	for (size_t i = 0; i < found.gl_pathc; i++)
		add_program(paths, found.gl_pathv[i]);
	globfree(&found);
}

GPtrArray *perf_program_find(const char *root)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ?: "", ":", -1);

	for (char **folder = folders; *folder; folder++) {
		g_autofree char *path = g_build_filename(*folder, "perf", NULL);

		if (g_path_is_absolute(path))
			add_program(paths, path);
	}
	add_matches(paths, root, "/usr/bin/perf");
	add_matches(paths, root, "/usr/lib/linux-tools/*/perf");
	add_matches(paths, root, "/usr/bin/perf_[0-9]*");
	return paths;
}

/* In a sticky folder, such as /tmp, nobody can replace what is root's. */
static bool only_root_can_change(const char *real_path)
{
	g_autofree char *path = g_strdup(real_path);
	struct stat file;

	while (!lstat(*path ? path : "/", &file) && !file.st_uid &&
	       (!(file.st_mode & 0022) || (S_ISDIR(file.st_mode) && file.st_mode & S_ISVTX))) {
		if (!*path)
			return true;
		*strrchr(path, '/') = '\0';
	}
	return false;
}

/* perf wraps its text to COLUMNS, and a wrapper script runs other programs. */
static char **environment_for(bool trusted)
{
	char **environment = trusted ? g_get_environ() : NULL;

	environment = g_environ_setenv(environment, "PATH", SYSTEM_PATH, TRUE);
	environment = g_environ_setenv(environment, "PERF_CONFIG", "/dev/null", TRUE);
	return g_environ_setenv(environment, "COLUMNS", "10000", TRUE);
}

static void prepare_child(void *trusted)
{
	if (setsid() < 0 || (!*(bool *)trusted && !confine_leave_root()) ||
	    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
		_exit(EXIT_FAILURE);
}

/* NULL if it takes too long, or is too long. */
static char *read_to_end(int fd)
{
	gint64 deadline = g_get_monotonic_time() / 1000 + PATIENCE_MS, left;
	g_autoptr(GString) text = g_string_new(NULL);
	struct pollfd readable = { .fd = fd, .events = POLLIN };
	char chunk[16384];

	while (text->len < MOST_OUTPUT && (left = deadline - g_get_monotonic_time() / 1000) > 0) {
		ssize_t size;

		if (poll(&readable, 1, (int)left) <= 0)
			continue;
		size = read(fd, chunk, sizeof(chunk));
		if (size <= 0)
			return size ? NULL : g_string_free(g_steal_pointer(&text), FALSE);
		g_string_append_len(text, chunk, size);
	}
	return NULL;
}

static char *output_of(const char *const *argv)
{
	bool trusted = geteuid() || only_root_can_change(argv[0]);
	g_auto(GStrv) environment = environment_for(trusted);
	char *text;
	GPid child;
	int output;

	if (!g_spawn_async_with_pipes("/", (char **)argv, environment,
				      G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL,
				      prepare_child, &trusted, &child, NULL, &output, NULL, NULL))
		return NULL;
	text = read_to_end(output);
	close(output);
	kill(-child, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
	return text;
}

/* A whole `perf list` would also try each generic event, and read every tracepoint. */
GPtrArray *perf_program_list(const char *path)
{
	g_autofree char *json =
		output_of((const char *[]){ path, "list", "-j", "pmu", "metric", NULL });
	GPtrArray *entries = json ? perflist_from_json(json, path, NULL) : NULL;
	g_autofree char *details = NULL;

	if (entries || !json)
		return entries;
	details = output_of((const char *[]){ path, "list", "--details", "pmu", NULL });
	return details && *details ? perflist_from_details(details) : NULL;
}
