// SPDX-License-Identifier: GPL-2.0-only
/*
 * Waits for storage, against the thread's own clocks. A cgroup's I/O limit makes each wait long
 * beside whatever a busy host adds to it. Delay accounting is no truth here: on Linux 6.12 it can
 * report more delay than the time that has passed.
 * guests: 6.12
 * guest-options 6.12: -D btrfs
 */
#include "support/actors.h"
#include "support/test.h"
#include "support/uring.h"

#define DISK "/dev/vda"
#define SYNCED "/disk/synced"
#define BLOCK 4096
#define REQUESTS 20

enum {
	READS,
	FAULTS,
	SYNCS,
	RING_READS
};

static void read_directly(void)
{
	void *buffer = aligned_alloc(BLOCK, BLOCK);
	int disk = open(DISK, O_RDONLY | O_DIRECT);

	for (int i = 0; i < REQUESTS; i++)
		TIMED(READS, CHECK(pread(disk, buffer, BLOCK, i * BLOCK) == BLOCK));
}

static void read_a_mapping(void)
{
	int disk = open(DISK, O_RDONLY);
	volatile char *mapped = mmap(NULL, REQUESTS * BLOCK, PROT_READ, MAP_SHARED, disk, 0);

	CHECK(!posix_fadvise(disk, 0, 0, POSIX_FADV_DONTNEED));
	CHECK(!madvise((void *)mapped, REQUESTS * BLOCK, MADV_RANDOM));
	for (int i = 0; i < REQUESTS; i++)
		TIMED(FAULTS, mapped[i * BLOCK]);
}

static void sync_a_file(void)
{
	int file = creat(SYNCED, 0600);

	for (int i = 0; i < REQUESTS / 5; i++) {
		send_byte(file);
		TIMED(SYNCS, CHECK(!fdatasync(file)));
	}
}

static void read_through_rings(void)
{
	int disk = open(DISK, O_RDONLY | O_DIRECT);

	for (int polled = 0; polled < 2; polled++) {
		uring_open(polled ? IORING_SETUP_SQPOLL : 0);
		for (int i = 0; i < REQUESTS / 2; i++)
			TIMED(RING_READS, CHECK(URING_DO(READ, .fd = disk, URING_BYTES(BLOCK),
							 .off = i * BLOCK) == BLOCK));
	}
}

static void use_the_disk(void)
{
	enter_limited_cgroup();
	read_directly();
	read_through_rings();
	read_a_mapping();
	sync_a_file();
}

MODULE_TEST(reads_faults_and_syncs_are_told_apart_and_match_their_delays)
{
	json_t *subject;

	REQUIRE(g_getenv("APPFP_GUEST") && !access(DISK, F_OK), "needs a guest's disk");
	make_limited_cgroup("io.max", g_strconcat(g_strchomp(read_text("/sys/block/vda/dev")),
						  " riops=20 wiops=10", NULL));
	undo("rm -f " SYNCED);
	subject = record_subject(use_the_disk);
	EXPECT_CAUSE(subject, "disk", "pread64", truth(READS)->blocked_ns);
	EXPECT_CAUSE(subject, "disk", "io_uring_enter", truth(RING_READS)->blocked_ns);
	EXPECT_CAUSE(subject, "disk", "page fault", truth(FAULTS)->blocked_ns);
	EXPECT_CAUSE(subject, "disk", "fdatasync", truth(SYNCS)->blocked_ns);
}

TEST_HARNESS_MAIN
