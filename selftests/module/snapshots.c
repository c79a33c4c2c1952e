// SPDX-License-Identifier: GPL-2.0-only
/*
 * A file and its copy in a btrfs snapshot, which have one device, inode number and generation.
 *
 * guests: 6.12
 * guest-options 6.12: -D btrfs
 */
#include <sys/file.h>
#include <sys/ioctl.h>
#include <linux/btrfs.h>

#include "support/stage.h"
#include "support/test.h"

static void lock_and_write(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);

	CHECK(!flock(fd, LOCK_SH) && write(fd, text, strlen(text)) > 0);
}

static void member(void)
{
	lock_and_write("/disk/file", "x");
	write_text("/disk/written/file", "yy");
	stage_post("member");
	stage_await("neighbour");
	stage_await("stranger");
}

static void neighbour(void)
{
	stage_await("member");
	lock_and_write("/disk/file", "x");
	stage_post("neighbour");
}

static void stranger(void)
{
	stage_await("member");
	lock_and_write("/disk/locked/file", "x");
	stage_post("stranger");
}

static void take_snapshot(const char *name)
{
	struct btrfs_ioctl_vol_args snapshot = { .fd = open("/disk", O_RDONLY) };

	strcpy(snapshot.name, name);
	CHECK(!ioctl(snapshot.fd, BTRFS_IOC_SNAP_CREATE, &snapshot) && !close(snapshot.fd));
}

DISCOVERY_TEST(file_in_a_snapshot_is_another_object)
{
	json_t *graph;

	REQUIRE(getenv("APPFP_GUEST") && strstr(read_text("/proc/mounts"), " /disk btrfs "),
		"needs a guest with a btrfs disk");
	write_text("/disk/file", "");
	take_snapshot("written");
	take_snapshot("locked");
	stage_fork(neighbour);
	stage_fork(stranger);
	stage_record("--discover", NULL, member);
	graph = read_json("trace --graph");
	EXPECT_STREQ("lock", stage_joined(graph, stage_poster("neighbour")));
	EXPECT_STREQ("never", stage_joined(graph, stage_poster("stranger")));
	EXPECT_LE(0, place_of(graph, "objects", "/disk/file"));
	EXPECT_LE(0, place_of(graph, "objects", "/disk/written/file"));
}

TEST_HARNESS_MAIN
