// SPDX-License-Identifier: GPL-2.0-only
/*
 * Throttled cgroups of version 1 are renamed while the scheduler's hook copies their names.
 *
 * The option poisons a name that has been freed. It also gives this program a boot of its own, since
 * the CPU controller may not return to the unified hierarchy afterwards.
 * guests: 6.1
 * guest-options 6.1: -a slub_debug=P
 */
#include <sys/mount.h>
#include <sys/stat.h>

#include "support/test.h"

#define GROUPS 2
/* The longer a copy takes, the likelier a renaming is to fall within it. */
#define NAME_LENGTH 3500
#define ROUNDS (is_stress_run() ? 10 : 3)
#define RECORDS_PER_ROUND 100

/* A group has two names in turn, each of one letter many times over. */
static char *path_of(int group, int turn)
{
	return g_strconcat("v1/", g_strnfill(NAME_LENGTH, 'A' + 2 * group + turn % 2), NULL);
}

static void start_throttled_spinner(int group)
{
	char *path = path_of(group, 0);
	pid_t spinner = start("spin");

	move_to_cpu(spinner, usable_cpu(0));
	CHECK(!mkdir(path, 0700));
	write_text(g_strconcat(path, "/cpu.cfs_period_us", NULL), "4000");
	write_text(g_strconcat(path, "/cpu.cfs_quota_us", NULL), "1000");
	write_text(g_strconcat(path, "/cgroup.procs", NULL), g_strdup_printf("%d", spinner));
}

static void start_renaming(void)
{
	char *paths[2 * GROUPS];
	pid_t renamer = fork();

	CHECK(renamer >= 0);
	for (unsigned int i = 0; i < ARRAY_SIZE(paths); i++)
		paths[i] = path_of(i / 2, i);
	if (!renamer)
		pin_to_cpu(usable_cpu(1));
	for (unsigned int i = 0; !renamer; i = (i + 1) % ARRAY_SIZE(paths))
		CHECK(!rename(paths[i], paths[i ^ 1]));
}

/* A name that will not hold still is given as the cgroup's id, in brackets. */
static void check_name(const char *name, size_t length)
{
	size_t right = *name >= 'A' && *name < 'A' + 2 * GROUPS ? strspn(name, g_strndup(name, 1)) :
								  0;

	if ((right != length || name[right]) && !g_regex_match_simple("^\\[[0-9]+]$", name, 0, 0))
		fail("after %zu letters %c, a cgroup's name has %#x", right, *name, name[right]);
}

/* The ids of the unified hierarchy have nothing in their high bits. */
static unsigned int count_whole_names(const struct raw *raw, bool with_ids)
{
	unsigned int count = 0;

	for_each_record(appfp_name, record, raw, APPFP_RECORD_CGROUP) {
		const char *path = strchr(record->name, 0) + 1;

		if (!(record->id >> 48))
			continue;
		check_name(record->name, NAME_MAX);
		if (*path != '/')
			fail("a cgroup's name has run on past its end: %.20s", path);
		check_name(path + 1, NAME_LENGTH);
		count += with_ids || path[1] != '[';
	}
	return count;
}

MODULE_TEST(name_is_never_read_from_freed_memory)
{
	struct live live = live_open(0);
	unsigned int enough;
	struct raw raw;

	REQUIRE(usable_cpus() > 1, "needs two CPUs");
	CHECK(!mkdir("v1", 0700));
	REQUIRE(!mount("none", "v1", "cgroup", 0, "cpu"), "needs the CPU controller in cgroup v1");
	undo("umount %s/v1", g_get_current_dir());
	/* A group is busy until its killed processes are gone. */
	undo("for i in $(seq 50); do rmdir %s/v1/[A-D]* 2>&- && break; sleep 0.1; done",
	     g_get_current_dir());
	for (int group = 0; group < GROUPS; group++)
		start_throttled_spinner(group);
	WAIT_UNTIL(count_whole_names(live_more(&live), false));
	start_renaming();
	WAIT_UNTIL(!access(path_of(0, 1), F_OK));
	enough = count_whole_names(live_more(&live), true);
	for (int round = 0; round < ROUNDS; round++) {
		enough += RECORDS_PER_ROUND;
		WAIT_UNTIL(count_whole_names(live_more(&live), true) >= enough);
	}
	raw = live_stop(&live);
	EXPECT_LE(enough, count_whole_names(&raw, true));
}

TEST_HARNESS_MAIN
