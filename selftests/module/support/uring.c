// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "shell.h"
#include "uring.h"

char uring_buffer[URING_BUFFER_SIZE] __attribute__((aligned(URING_BUFFER_SIZE)));

static struct io_uring_params params;
static struct io_uring_sqe *entries;
static char *queues;
static int ring;

#define WORD(offset) ((__u32 *)(queues + params.offset))

bool uring_works(void)
{
	struct io_uring_params trial = { .flags = IORING_SETUP_SINGLE_ISSUER |
						  IORING_SETUP_DEFER_TASKRUN };
	int fd = syscall(SYS_io_uring_setup, 1, &trial);

	return fd >= 0 && !close(fd);
}

static void *map(size_t size, off_t offset)
{
	void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, ring, offset);

	CHECK(mapped != MAP_FAILED);
	return mapped;
}

void uring_open(unsigned int flags)
{
	struct iovec buffer = { uring_buffer, sizeof(uring_buffer) };
	int files[URING_FILES];

	params = (struct io_uring_params){ .flags = flags, .sq_thread_idle = 1 };
	ring = syscall(SYS_io_uring_setup, URING_ENTRIES, &params);
	CHECK(ring >= 0);
	queues = map(params.sq_off.array + URING_ENTRIES * sizeof(__u32), IORING_OFF_SQ_RING);
	entries = map(URING_ENTRIES * sizeof(*entries), IORING_OFF_SQES);
	memset(files, -1, sizeof(files));
	CHECK(!syscall(SYS_io_uring_register, ring, IORING_REGISTER_FILES, files, URING_FILES));
	CHECK(!syscall(SYS_io_uring_register, ring, IORING_REGISTER_BUFFERS, &buffer, 1));
}

void uring_register_file(int slot, int fd)
{
	struct io_uring_files_update update = { .offset = slot, .fds = (unsigned long)&fd };

	CHECK(syscall(SYS_io_uring_register, ring, IORING_REGISTER_FILES_UPDATE, &update, 1) == 1);
}

void uring_provide(int count)
{
	CHECK(!URING_DO(PROVIDE_BUFFERS, .fd = count, .len = URING_BUFFER_SIZE,
			.addr = (unsigned long)g_malloc(count * URING_BUFFER_SIZE)));
}

static void enter(int submitted, int wanted, unsigned int flags)
{
	CHECK(syscall(SYS_io_uring_enter, ring, submitted, wanted, flags, NULL, 0) >= 0 ||
	      errno == EINTR);
}

void uring_submit(const struct io_uring_sqe *entry)
{
	__u32 tail = *WORD(sq_off.tail), index = tail % URING_ENTRIES;

	entries[index] = *entry;
	WORD(sq_off.array)[index] = index;
	__atomic_store_n(WORD(sq_off.tail), tail + 1, __ATOMIC_SEQ_CST);
	enter(1, 0, params.flags & IORING_SETUP_SQPOLL ? IORING_ENTER_SQ_WAKEUP : 0);
}

int uring_wait(void)
{
	__u32 head = *WORD(cq_off.head);
	int result;

	while (__atomic_load_n(WORD(cq_off.tail), __ATOMIC_ACQUIRE) == head)
		enter(0, 1, IORING_ENTER_GETEVENTS);
	result = ((struct io_uring_cqe *)WORD(cq_off.cqes))[head % params.cq_entries].res;
	__atomic_store_n(WORD(cq_off.head), head + 1, __ATOMIC_RELEASE);
	return result;
}
