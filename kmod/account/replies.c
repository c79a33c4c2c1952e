// SPDX-License-Identifier: GPL-2.0-only
/* Times the first write to an accepted connection after a read from it. */

#include <linux/file.h>
#include <linux/sched/clock.h>
#include "account/replies.h"

static void count_reply(struct appfp_cpu *cpu, u64 read_at)
{
	u64 ns = max(local_clock(), read_at) - read_at;
	u16 bucket = APPFP_KEY_SERVICE_BUCKETS + appfp_service_bucket(ns);
	struct appfp_causes *causes;

	while (!appfp_causes_count(&cpu->slices.running->causes, bucket)) {
		appfp_slices_close_running(cpu);
		appfp_slices_resume(cpu);
		if (!cpu->slices.running)
			return;
	}
	causes = &cpu->slices.running->causes;
	causes->replies++;
	causes->service_ns += ns;
	causes->longest_service_ns = max(causes->longest_service_ns, ns);
}

static void take_request(struct appfp_cpu *cpu, u64 key, unsigned int fd, long bytes)
{
	struct appfp_member_wait *wait = &cpu->slices.member->wait;
	struct appfp_requests *requests = &cpu->account->requests;

	wait->request_fd = fd;
	if (!bytes)
		appfp_requests_take(requests, key);
	else if (!appfp_requests_add(requests, wait, key, local_clock()))
		appfp_stream_lose(cpu->account->stream, APPFP_LOSS_REQUESTS, 1);
}

static __always_inline void follow(struct appfp_cpu *cpu, enum appfp_wait_reason channel, u64 key,
				   unsigned int fd, bool writing, long bytes)
{
	struct appfp_member *member = cpu->slices.member;
	u64 read_at = 0;

	if (channel == APPFP_WAIT_CONNECTED) {
		member->wait.asking = writing;
		member->wait.asked_fd = fd;
	} else if (channel == APPFP_WAIT_ACCEPTED && writing) {
		read_at = appfp_requests_take(&cpu->account->requests, key);
	} else if (channel == APPFP_WAIT_ACCEPTED) {
		take_request(cpu, key, fd, bytes);
	}
	if (read_at)
		count_reply(cpu, read_at);
}

static __always_inline void transfer_on(struct appfp_cpu *cpu, struct file *file, unsigned int fd,
					bool writing, long bytes)
{
	enum appfp_wait_reason channel = file ? appfp_channel_of(file) : APPFP_WAIT_FILE;

	if (appfp_blocked_is_unsettled(cpu->slices.member))
		appfp_blocked_settle_on(cpu, file, channel, writing);
	if (file)
		follow(cpu, channel, appfp_replies_key(file), fd, writing, bytes);
}

static noinline void transfer_on_shared(struct appfp_cpu *cpu, unsigned int fd, bool writing,
					long bytes)
{
	struct fd held = fdget(fd);

	transfer_on(cpu, fd_file(held), fd, writing, bytes);
	fdput(held);
}

static __always_inline void transfer(struct appfp_cpu *cpu, unsigned int fd, bool writing,
				     long bytes)
{
	struct file *file = appfp_channel_own_file(fd);

	/* As for fdget(), one that only names a path is no file. */
	if (file && likely(!(file->f_mode & FMODE_PATH)))
		transfer_on(cpu, file, fd, writing, bytes);
	else
		transfer_on_shared(cpu, fd, writing, bytes);
}

void appfp_replies_complete(struct appfp_cpu *cpu, enum appfp_wait_reason channel, u64 key,
			    bool writing, long bytes)
{
	follow(cpu, channel, key, UINT_MAX, writing, bytes);
}

void appfp_replies_write(struct appfp_cpu *cpu, unsigned int fd)
{
	transfer(cpu, fd, true, 0);
}

void appfp_replies_read(struct appfp_cpu *cpu, unsigned int fd, long bytes)
{
	transfer(cpu, fd, false, bytes);
}

void appfp_replies_abandon(struct appfp_cpu *cpu)
{
	struct appfp_member_wait *wait = &cpu->slices.member->wait;

	appfp_requests_take(&cpu->account->requests, wait->request_key);
	wait->request_key = 0;
}
