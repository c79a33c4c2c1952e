// SPDX-License-Identifier: GPL-2.0-only
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <unistd.h>

#include "live.h"
#include "report.h"
#include "shell.h"
#include "stage.h"

void stage_isolate(void)
{
	CHECK(!unshare(CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWNS));
	CHECK(!mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL));
	CHECK(!mount("tmpfs", "/dev/shm", "tmpfs", 0, NULL));
	must_run("ip link set lo up");
}

void stage_post(const char *name)
{
	write_text(name, g_strdup_printf("%d\n", getpid()));
}

void stage_await(const char *name)
{
	WAIT_UNTIL(file_size(name));
}

pid_t stage_poster(const char *name)
{
	stage_await(name);
	return atoi(read_text(name));
}

pid_t stage_fork(void (*act)(void))
{
	pid_t child = fork();

	CHECK(child >= 0);
	if (child)
		return child;
	act();
	_exit(0);
}

/* The harness shares memory with its tests, for which they would be adopted. */
static void drop_shared_memory(void)
{
	for (char **line = g_strsplit(read_text("/proc/self/maps"), "\n", -1); *line; line++) {
		char *start, *end;

		if (strstr(*line, "/dev/zero") && sscanf(*line, "%p-%p", &start, &end) == 2)
			CHECK(!munmap(start, end - start));
	}
}

struct raw stage_record(const char *options, void (*prepare)(void), void (*act)(void))
{
	pid_t root, recorder;

	unlink("root");
	unlink("trace");
	root = fork();
	CHECK(root >= 0);
	if (!root) {
		drop_shared_memory();
		if (prepare)
			prepare();
		stage_post("root");
		stage_await("trace");
		act();
		_exit(0);
	}
	stage_await("root");
	recorder = recorder_start("-p %d %s", root, options);
	CHECK(!finish(root));
	if (finish(recorder))
		fail("the recorder failed: %s", read_text("recorder.err"));
	return raw_load("trace");
}

const char *stage_joined(const json_t *graph, pid_t pid)
{
	json_t *process;
	size_t i;

	json_array_foreach(get_array(graph, "processes"), i, process)
		if (get_number(process, "pid") == pid)
			return get_string(process, "joined_by");
	return "never";
}
