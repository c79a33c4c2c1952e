/* SPDX-License-Identifier: GPL-2.0-only */
/* One io_uring for the calling process. */
#ifndef SUPPORT_URING_H
#define SUPPORT_URING_H

#include <stdbool.h>
#include <linux/io_uring.h>

#define URING_ENTRIES 8
#define URING_BUFFER_SIZE 4096
#define URING_FILES 8

/* It is registered as buffer 0. */
extern char uring_buffer[URING_BUFFER_SIZE];

/* Whether the kernel has io_uring, with multishot operations. */
bool uring_works(void);
/* Makes the ring, with these IORING_SETUP_* flags and an empty table of URING_FILES files. */
void uring_open(unsigned int flags);
void uring_register_file(int slot, int fd);
/* Gives the kernel buffers in group 0, for operations with IOSQE_BUFFER_SELECT. */
void uring_provide(int count);

void uring_submit(const struct io_uring_sqe *entry);
/* Waits for the next completion, and returns its result. */
int uring_wait(void);

#define URING_SUBMIT(op, ...) \
	uring_submit(&(struct io_uring_sqe){ .opcode = IORING_OP_##op, __VA_ARGS__ })
/* Submits an operation, and returns its result. */
#define URING_DO(...) (URING_SUBMIT(__VA_ARGS__), uring_wait())
/* The fields for `size` bytes of uring_buffer. */
#define URING_BYTES(size) .addr = (unsigned long)uring_buffer, .len = (size)

#endif
