// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <appfp/discovery.h>

#include "chance.h"
#include "machine.h"
#include "sandbox.h"
#include "shell.h"
#include "witness.h"

#define ROTATING 8
#define PERIOD 2000000
/* No core retires this many instructions in a nanosecond. */
#define MAX_RATE 64

static void put_sampled(struct nl_msg *msg)
{
	struct nlattr *nest;

	if (has_model()) {
		/* Slow emulated NMIs would lower the sample rate for the tests that follow. */
		set_knob("/proc/sys/kernel/perf_cpu_time_max_percent", "0");
		nest = begin_event(msg, "cycles:p", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
		CHECK(!nla_put_u8(msg, APPFP_EVENT_ATTR_PRECISE, 1));
	} else {
		nest = begin_event(msg, "cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
	}
	CHECK(!nla_put_u8(msg, APPFP_EVENT_ATTR_ROLE, APPFP_ROLE_SAMPLED));
	CHECK(!nla_put_u64(msg, APPFP_EVENT_ATTR_PERIOD, PERIOD));
	nla_nest_end(msg, nest);
}

struct nl_msg *witness_request(struct live *live, enum appfp_scope scope, enum extras extras)
{
	static const int intervals_ms[] = { 2, 5, 5, 100 };
	struct nl_msg *msg = live_request(live, scope, intervals_ms[chance(4)]);
	__u32 watch = extras & WITH_CALLS ? APPFP_WATCH_CALLS : 0;

	if ((extras & WITH_OBJECTS) && !is_realtime())
		watch |= APPFP_WATCH_OBJECTS;
	CHECK(!nla_put_u32(msg, APPFP_ATTR_WATCH, watch));
	put_event(msg, "page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
	put_event(msg, "syscalls", APPFP_TYPE_OWN, APPFP_OWN_SYSCALLS);
	put_copies(msg, ROTATING, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
	if (extras & WITH_GENERIC)
		CHECK(!nla_put_flag(msg, APPFP_ATTR_GENERIC));
	if (extras & WITH_SAMPLES)
		put_sampled(msg);
	return msg;
}

/* An order is a number of system calls and of page faults. The answer is the faults so far. */
static void serve(int socket)
{
	size_t page = getpagesize();
	struct rusage usage;
	long order;

	while (read(socket, &order, sizeof(order)) == sizeof(order)) {
		char *memory = mmap(NULL, order * page, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0);

		for (long i = 0; i < order; i++) {
			(void)*(volatile char *)(memory + i * page);
			syscall(SYS_getppid);
		}
		munmap(memory, order * page);
		getrusage(RUSAGE_SELF, &usage);
		order = usage.ru_minflt + usage.ru_majflt;
		CHECK(write(socket, &order, sizeof(order)) == sizeof(order));
	}
	_exit(0);
}

void witness_work(struct witness *witness)
{
	long order = 1 + chance(200);

	witness->calls += order;
	CHECK(write(witness->socket, &order, sizeof(order)) == sizeof(order));
	CHECK(read(witness->socket, &witness->faults, sizeof(order)) == sizeof(order));
}

void witness_work_on_each_cpu(struct witness *witness)
{
	for (int i = 0; i < usable_cpus(); i++) {
		move_to_cpu(witness->pid, usable_cpu(i));
		witness_work(witness);
	}
}

struct witness witness_born(const struct live *live)
{
	struct witness witness = {};
	int pair[2];

	CHECK(!socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair));
	witness.pid = fork();
	CHECK(witness.pid >= 0);
	if (!witness.pid) {
		close(live->fd);
		serve(pair[1]);
	}
	close(pair[1]);
	witness.socket = pair[0];
	/* The first answer leaves out the faults that sending it takes. */
	witness_work(&witness);
	witness_work(&witness);
	return witness;
}

struct witness witness_unfollowed(const struct live *live)
{
	struct witness witness = witness_born(live);

	witness.calls = 0;
	witness.faults_before = witness.faults;
	return witness;
}

struct witness witness_join(struct live *live, enum appfp_scope scope)
{
	struct witness witness;

	if (scope == APPFP_SCOPE_MACHINE)
		return witness_born(live);
	witness = witness_unfollowed(live);
	live_follow(live, witness.pid);
	return witness;
}

void witness_end(struct witness *witness)
{
	finish_with(witness->pid, SIGKILL);
	close(witness->socket);
}

static void check_count(const char *what, long seen, long truth, bool whole)
{
	if (seen > truth || (whole && seen < truth))
		fail("the trace has %ld %s of the witness, which made %ld", seen, what, truth);
}

static bool check_reference(const struct raw *raw, __u64 thread)
{
	const struct sums *sums = SUM(raw, .thread = thread);

	if (raw_reference(raw)->type == APPFP_TYPE_OWN)
		return true;
	if (sums->count > MAX_RATE * sums->counted_ns || (sums->counted_ns && !sums->count))
		fail("the witness has %llu instructions in %llu ns", sums->count, sums->counted_ns);
	return sums->counted_ns == sums->cpu_ns;
}

bool witness_is_counted(const struct witness *witness, const struct raw *raw)
{
	const struct appfp_task *task = raw_task(raw, APPFP_RECORD_FORK, witness->pid) ?:
						raw_task(raw, APPFP_RECORD_THREAD, witness->pid);
	bool whole = !raw_lost(raw, APPFP_LOSS_RECORDS) && !raw_lost(raw, APPFP_LOSS_CPUS);
	const struct sums *sums;

	CHECK(raw->size == raw->whole && raw_count(raw, APPFP_RECORD_END) == 1);
	if (!task)
		fail("the trace does not know the witness");
	sums = SUM(raw, .thread = task->thread, .event = "page-faults");
	check_count("system calls", sums->calls[SYS_getppid], witness->calls, whole);
	whole &= sums->counted_ns == sums->cpu_ns;
	check_count("page faults", sums->count, witness->faults - witness->faults_before, whole);
	return check_reference(raw, task->thread) && whole;
}

bool witness_check(struct witness *witness, const struct raw *raw)
{
	witness_end(witness);
	return witness_is_counted(witness, raw);
}
