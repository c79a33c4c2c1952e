// SPDX-License-Identifier: GPL-2.0-only
/* appfp record -G, --unit and --container: whose work is in the trace as processes come and go. */
/* guests: arm64 intel */
#include <linux/sched.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "support/actors.h"
#include "support/crowd.h"
#include "support/kprobe.h"
#include "support/test.h"

#define CALLS 100
#define PAGES 500
#define VISITORS 20
#define INSIDE "v2/appfp-test/in"
#define BELOW INSIDE "/below"
#define OUTSIDE "v2/appfp-test/out"
#define SLICE "v2/appfp_test.slice"
#define UNIT SLICE "/appfp_test-a.slice/appfp-web.service"
#define POD SLICE "/kubepods-pod9d2e7c41_5b3a_4f8e_a1c6_0e7b2d9f4a35.slice"
#define ID(start) start "0b7a2d5c83e6b1f09a7d3c2e5b8a4f6d1c0e9b7a3f2d5c8e1b6a4f0d9c"

static bool make_groups(void)
{
	CHECK(!mkdir("v2", 0700));
	if (mount("none", "v2", "cgroup2", 0, NULL))
		return false;
	undo("umount %s/v2", g_get_current_dir());
	must_run("mkdir -p " BELOW " " OUTSIDE);
	/* A group is busy until its killed processes are gone. */
	undo("cd %s; for i in $(seq 50); do rmdir %s %s %s v2/appfp-test 2>&- && break; sleep 0.1; done",
	     g_get_current_dir(), BELOW, INSIDE, OUTSIDE);
	return true;
}

static void move(pid_t pid, const char *group)
{
	write_text(g_strconcat(group, "/cgroup.procs", NULL), g_strdup_printf("%d", pid));
}

static void call(void)
{
	for (int i = 0; i < CALLS; i++)
		syscall(SYS_getppid);
}

/* At each step it makes CALLS calls, and starts a thread. */
static pid_t worker_in(const char *group)
{
	pid_t pid = fork_stopped();

	while (!pid) {
		call();
		start_sleeping_thread();
		raise(SIGSTOP);
	}
	move(pid, group);
	return pid;
}

static void step(pid_t pid)
{
	CHECK(!kill(pid, SIGCONT));
	wait_for_stop(pid);
}

static void step_in(pid_t pid, const char *group)
{
	move(pid, group);
	step(pid);
}

static pid_t clone_into(const char *group)
{
	struct clone_args args = { .flags = CLONE_INTO_CGROUP,
				   .exit_signal = SIGCHLD,
				   .cgroup = open(group, O_RDONLY | O_DIRECTORY) };
	pid_t pid = syscall(SYS_clone3, &args, sizeof(args));

	CHECK(pid >= 0);
	if (!pid) {
		call();
		_exit(0);
	}
	CHECK(!finish(pid));
	return pid;
}

static int steps_of(const struct raw *raw, pid_t pid)
{
	const struct appfp_task *task = raw_task(raw, APPFP_RECORD_THREAD, pid);
	__u64 calls = task ? SUM(raw, .thread = task->thread)->calls[SYS_getppid] : 0;

	return calls % CALLS ? -1 : (int)(calls / CALLS);
}

static unsigned int threads_of(const struct raw *raw, pid_t pid)
{
	GHashTable *tids = g_hash_table_new(NULL, NULL);

	for (int type = APPFP_RECORD_THREAD; type <= APPFP_RECORD_FORK; type++)
		for_each_record(appfp_task, task, raw, type)
			if ((pid_t)task->pid == pid)
				g_hash_table_add(tids, GUINT_TO_POINTER(task->tid));
	return g_hash_table_size(tids);
}

/* The child never sleeps, so its CPU still holds its PEBS records when it is moved. */
MODULE_TEST(precise_samples_count_only_while_they_are_in_the_group)
{
	struct {
		int allowed, done;
		size_t records[3];
	} volatile *steps;
	pid_t child, recorder;
	struct raw raw;

	REQUIRE_MODEL();
	REQUIRE(make_groups(), "needs cgroup v2");
	steps = mmap(NULL, sizeof(*steps), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		     0);
	pin_to_cpu(usable_cpu(0));
	child = fork_stopped();
	while (!child)
		if (steps->done < steps->allowed) {
			steps->records[steps->done] = model_make_calls(CALLS, 1 + steps->done);
			steps->done++;
		}
	move_to_cpu(child, usable_cpu(usable_cpus() - 1));
	move(child, INSIDE);
	recorder = recorder_start("-e faults --sample r02c4:upp --period 1 -G appfp-test/in");
	CHECK(!kill(child, SIGCONT));
	for (int i = 0; i < 3; i++) {
		steps->allowed++;
		WAIT_UNTIL(steps->done > i);
		move(child, i == 1 ? INSIDE : OUTSIDE);
	}
	raw = recorder_stop(recorder);
	EXPECT_LT(0, MIN(steps->records[0], steps->records[2]));
	EXPECT_EQ(steps->records[0], raw_samples_at(&raw, 1));
	EXPECT_EQ(0, raw_samples_at(&raw, 2));
	EXPECT_EQ(steps->records[2], raw_samples_at(&raw, 3));
	EXPECT_EQ(0, raw_broken_promises(&raw));
}

MODULE_TEST(work_counts_only_while_it_is_in_the_group)
{
	pid_t there, below, comes, goes, returns, bystander, cloned, stranger, recorder;
	struct raw raw;

	REQUIRE(make_groups(), "needs cgroup v2");
	there = worker_in(INSIDE);
	below = worker_in(BELOW);
	goes = worker_in(INSIDE);
	returns = worker_in(INSIDE);
	comes = worker_in(OUTSIDE);
	bystander = worker_in(OUTSIDE);
	recorder = recorder_start("-e syscalls -G appfp-test/in");
	for (const pid_t *pid = (pid_t[]){ there, below, goes, returns, comes, bystander, 0 }; *pid;
	     pid++)
		step(*pid);
	step_in(there, BELOW);
	step_in(comes, INSIDE);
	step_in(goes, OUTSIDE);
	step_in(returns, OUTSIDE);
	step_in(returns, BELOW);
	cloned = clone_into(INSIDE);
	stranger = clone_into(OUTSIDE);
	raw = recorder_stop(recorder);
	EXPECT_EQ(2, steps_of(&raw, there));
	EXPECT_EQ(1, steps_of(&raw, below));
	EXPECT_EQ(1, steps_of(&raw, comes));
	EXPECT_EQ(1, steps_of(&raw, goes));
	EXPECT_EQ(2, steps_of(&raw, returns));
	EXPECT_EQ(1, steps_of(&raw, cloned));
	EXPECT_EQ(4, threads_of(&raw, returns));
	EXPECT_EQ(2, threads_of(&raw, goes));
	EXPECT_EQ(0, threads_of(&raw, bystander) + threads_of(&raw, stranger));
}

static bool make_slice(void)
{
	if (!make_groups())
		return false;
	must_run("mkdir " SLICE);
	undo("cd %s; for i in $(seq 50); do find " SLICE
	     " -depth -type d | xargs rmdir 2>&- && break; sleep 0.1; done",
	     g_get_current_dir());
	return true;
}

static pid_t start_service(const char *group)
{
	CHECK(!g_mkdir_with_parents(group, 0755));
	return worker_in(group);
}

static void stop_service(pid_t pid, const char *group)
{
	finish_with(pid, SIGKILL);
	WAIT_UNTIL(!rmdir(group));
}

/*
 * The service starts again by a move, and then by a clone, with which its first instructions are
 * all that it runs. `other` is made in between, and is no part of it.
 */
static void check_restarts(struct __test_metadata *_metadata, const char *target, const char *group,
			   const char *other)
{
	pid_t first = start_service(group), recorder = recorder_start("-e syscalls %s", target);
	pid_t second, third, stranger;
	struct raw raw;

	step(first);
	stop_service(first, group);
	second = start_service(group);
	step(second);
	stop_service(second, group);
	CHECK(!rmdir(g_path_get_dirname(group)));
	stranger = start_service(other);
	step(stranger);
	CHECK(!g_mkdir_with_parents(group, 0755));
	third = clone_into(group);
	raw = recorder_stop(recorder);
	EXPECT_EQ(1, steps_of(&raw, first));
	EXPECT_EQ(1, steps_of(&raw, second));
	EXPECT_EQ(1, steps_of(&raw, third));
	EXPECT_EQ(0, threads_of(&raw, stranger));
	EXPECT_EQ(1, json_array_size(get_array(read_json("trace --by cgroup"), "programs")));
}

MODULE_TEST(unit_is_followed_across_restarts)
{
	REQUIRE(make_slice(), "needs cgroup v2");
	check_restarts(_metadata, "--unit appfp-web", UNIT,
		       SLICE "/appfp_test-b.slice/appfp-web.service");
}

MODULE_TEST(container_is_followed_across_restarts)
{
	REQUIRE(make_slice(), "needs cgroup v2");
	check_restarts(_metadata, "--container 4f1c9e", SLICE "/docker/" ID("4f1c9e"),
		       SLICE "/docker/" ID("4f1c9f"));
}

MODULE_TEST(container_of_a_pod_is_followed_to_its_new_id)
{
	pid_t first, second, sidecar, late_sidecar, monitor, other_pod, recorder;
	struct raw raw;

	REQUIRE(make_slice(), "needs cgroup v2");
	first = start_service(POD "/crio-" ID("4f1c9e") ".scope");
	sidecar = start_service(POD "/crio-" ID("aaaaaa") ".scope");
	recorder = recorder_start("-e syscalls --container cri-o://" ID("4f1c9e"));
	late_sidecar = start_service(POD "/crio-" ID("bbbbbb") ".scope");
	step(first);
	stop_service(first, POD "/crio-" ID("4f1c9e") ".scope");
	monitor = start_service(POD "/crio-conmon-" ID("cccccc") ".scope");
	second = start_service(POD "/crio-" ID("cccccc") ".scope");
	other_pod = start_service(POD "2/crio-" ID("dddddd") ".scope");
	move(sidecar, POD "/crio-" ID("bbbbbb") ".scope");
	move(late_sidecar, POD "/crio-" ID("aaaaaa") ".scope");
	for (const pid_t *pid = (pid_t[]){ second, sidecar, late_sidecar, monitor, other_pod, 0 };
	     *pid; pid++)
		step(*pid);
	raw = recorder_stop(recorder);
	EXPECT_EQ(1, steps_of(&raw, first));
	EXPECT_EQ(1, steps_of(&raw, second));
	EXPECT_EQ(0, threads_of(&raw, sidecar) + threads_of(&raw, late_sidecar));
	EXPECT_EQ(0, threads_of(&raw, monitor) + threads_of(&raw, other_pod));
}

MODULE_TEST(views_show_the_service_and_json_keeps_the_path)
{
	const char *group = LIMITED_CGROUP "/docker-" ID("4f1c9e") ".scope",
		   *path = group + strlen("v2");
	static const char *const views[] = { "--by cgroup", "--rank --by cgroup", "--rank",
					     "--graph", "--series --by cgroup" };
	json_t *program, *cause;
	pid_t recorder;

	REQUIRE(!run("grep -qw ^cpu /proc/cgroups").status, "needs CPU quotas");
	make_limited_cgroup("cpu.max", "max");
	must_run("mkdir %s && echo 4000 20000 >%s/cpu.max", group, group);
	undo("cd %s && rmdir %s", g_get_current_dir(), group);
	recorder = recorder_start("--container 4f1c9e");
	must_run("echo $$ >%s/cgroup.procs; exec spin 60", group);
	recorder_stop(recorder);
	program = get_named(read_json("trace --by cgroup"), "programs", path);
	EXPECT_STREQ("docker:4f1c9e0b7a2d", get_string(program, "short_name"));
	cause = get_named(program, "causes", path);
	EXPECT_STREQ("throttled", get_string(cause, "kind"));
	EXPECT_STREQ("docker:4f1c9e0b7a2d", get_string(cause, "short_name"));
	for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
		/* The command that shows the quota needs the path. */
		const char *text = must_run("appfp-read trace %s | grep -v cpu.max", views[i]);

		EXPECT_CONTAINS(text, "docker:4f1c9e0b7a2d");
		EXPECT_EQ(NULL, strstr(text, ".scope"));
	}
}

static void *work_at_each_step(void *unused)
{
	for (;;) {
		raise(SIGSTOP);
		call();
	}
	return NULL;
}

/* Only its second thread is ever moved, since the first has exited. Returns that thread's id. */
static pid_t headless_worker_in(const char *group, pid_t *pid)
{
	*pid = fork_stopped();
	if (!*pid) {
		g_thread_new("worker", work_at_each_step, NULL);
		syscall(SYS_exit, 0);
	}
	move(*pid, group);
	do
		step(*pid);
	while (!strstr(read_text(g_strdup_printf("/proc/%d/status", *pid)), "zombie"));
	return atoi(must_run("ls /proc/%d/task | grep -vx %d", *pid, *pid));
}

MODULE_TEST(process_whose_main_thread_has_exited_comes_and_goes)
{
	pid_t early, comes, goes, early_tid, comes_tid, goes_tid, recorder;
	struct raw raw;

	REQUIRE(make_groups(), "needs cgroup v2");
	early_tid = headless_worker_in(OUTSIDE, &early);
	comes_tid = headless_worker_in(OUTSIDE, &comes);
	goes_tid = headless_worker_in(INSIDE, &goes);
	move(early, INSIDE);
	recorder = recorder_start("-e syscalls -G appfp-test/in");
	step(early);
	step(goes);
	step_in(comes, INSIDE);
	step_in(goes, OUTSIDE);
	raw = recorder_stop(recorder);
	EXPECT_EQ(1, steps_of(&raw, early_tid));
	EXPECT_EQ(1, steps_of(&raw, comes_tid));
	EXPECT_EQ(1, steps_of(&raw, goes_tid));
}

static void fault_pages(void)
{
	size_t page = getpagesize();
	volatile char *memory = mmap(NULL, PAGES * page, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0);

	CHECK(!madvise((void *)memory, PAGES * page, MADV_NOHUGEPAGE) || errno == EINVAL);
	for (int i = 0; i < PAGES; i++)
		(void)memory[i * page];
}

/* It is born outside, with the events of a parent that was inside, and then gets its own. */
MODULE_TEST(child_that_comes_in_later_is_sampled_once)
{
	pid_t recorder, child;
	size_t samples = 0;
	struct raw raw;

	REQUIRE(make_groups(), "needs cgroup v2");
	recorder = recorder_start("-e faults --sample faults --period 1 -G appfp-test/in");
	move(getpid(), INSIDE);
	WAIT_UNTIL((fault_pages(), raw = raw_load("trace"), raw_count(&raw, APPFP_RECORD_SAMPLE)));
	move(getpid(), OUTSIDE);
	child = fork_stopped();
	if (!child) {
		fault_pages();
		_exit(0);
	}
	move(child, INSIDE);
	g_usleep(300 * G_TIME_SPAN_MILLISECOND);
	CHECK(!finish_with(child, SIGCONT));
	raw = recorder_stop(recorder);
	for_each_record(appfp_sample, sample, &raw, APPFP_RECORD_SAMPLE)
		samples += (pid_t)sample->pid == child;
	EXPECT_BETWEEN(samples, PAGES, PAGES + 100);
}

static void visit(void)
{
	pid_t visitor = worker_in(INSIDE);

	g_usleep(20 * G_TIME_SPAN_MILLISECOND);
	finish_with(visitor, SIGKILL);
}

/* Each event holds on to its task, and that to its cgroup. */
MODULE_TEST(sampled_events_of_those_that_have_gone_are_closed)
{
	pid_t recorder;

	REQUIRE(make_groups(), "needs cgroup v2");
	recorder = recorder_start("-e faults --sample cpu-clock -G appfp-test/in");
	REQUIRE(kprobe_count("perf_event_release_kernel"), "needs kprobe events");
	WAIT_UNTIL((visit(), kprobe_calls() > VISITORS));
	recorder_stop(recorder);
}

MODULE_TEST(container_is_ranked_program_by_program)
{
	json_t *ranking;
	pid_t recorder;

	REQUIRE(make_groups(), "needs cgroup v2");
	recorder = recorder_start("-e faults -G %s/" INSIDE, g_get_current_dir());
	must_run("echo $$ >" BELOW "/cgroup.procs; spin 20; brood 1; true");
	must_run("storms 1");
	recorder_stop(recorder);
	ranking = read_json("trace --rank");
	EXPECT_LE(0, place_of(ranking, "programs", "spin"));
	EXPECT_LE(0, place_of(ranking, "programs", "brood"));
	EXPECT_EQ(-1, place_of(ranking, "programs", "storms"));
}

MODULE_TEST(groups_of_one_name_are_known_by_their_paths)
{
	json_t *summary;
	pid_t recorder;

	REQUIRE(make_groups(), "needs cgroup v2");
	must_run("mkdir " OUTSIDE "/below");
	undo("cd %s; rmdir " OUTSIDE "/below", g_get_current_dir());
	recorder = recorder_start("-e faults -G appfp-test");
	must_run("echo $$ >" BELOW "/cgroup.procs; spin 20");
	must_run("echo $$ >" OUTSIDE "/below/cgroup.procs; spin 20");
	recorder_stop(recorder);
	summary = read_json("trace --by cgroup");
	EXPECT_EQ(2, json_array_size(get_array(summary, "programs")));
	EXPECT_LE(0, place_of(summary, "programs", "/appfp-test/in/below"));
	EXPECT_LE(0, place_of(summary, "programs", "/appfp-test/out/below"));
}

/* The kernel limits the name of a cgroup only as it limits a whole path. */
MODULE_TEST(group_with_the_longest_name_is_known_by_its_id)
{
	char *name = g_strnfill(PATH_MAX - 1, 'x');
	json_t *programs;
	struct stat group;
	pid_t recorder, child;
	int parent;

	REQUIRE(make_groups(), "needs cgroup v2");
	parent = open(INSIDE, O_RDONLY | O_DIRECTORY);
	REQUIRE(!mkdirat(parent, name, 0700), "this kernel limits the names of cgroups");
	CHECK(!fstatat(parent, name, &group, 0));
	recorder = recorder_start("-e faults -G appfp-test/in");
	child = fork();
	if (!child) {
		CHECK(!fchdir(parent) && !chdir(name));
		write_text("cgroup.procs", "0");
		_exit(execlp("spin", "spin", "20", NULL));
	}
	EXPECT_EQ(0, finish(child));
	recorder_stop(recorder);
	WAIT_UNTIL(!unlinkat(parent, name, AT_REMOVEDIR));
	programs = get_array(read_json("trace --by cgroup"), "programs");
	EXPECT_STREQ(g_strdup_printf("[%ju]/%.*s", (uintmax_t)group.st_ino, NAME_MAX, name),
		     get_string(json_array_get(programs, 0), "name"));
}

static double blocked_share(const char *options, const char *name)
{
	json_t *times = get_named(read_json("trace %s", options), "programs", name);

	return get_number(times, "blocked_ns") / get_number(times, "cpu_ns");
}

MODULE_TEST(time_in_another_group_is_not_blocked_time)
{
	const char *const route[] = { INSIDE, BELOW, OUTSIDE, INSIDE, OUTSIDE };
	pid_t spin = start("spin"), recorder;

	REQUIRE(make_groups(), "needs cgroup v2");
	wait_for_exec(spin, "spin");
	recorder = recorder_start("-e faults -G appfp-test/in");
	for (size_t i = 0; i < G_N_ELEMENTS(route); i++) {
		move(spin, route[i]);
		g_usleep(200 * G_TIME_SPAN_MILLISECOND);
	}
	recorder_stop(recorder);
	EXPECT_BETWEEN(blocked_share("", "spin"), 0, 0.2);
	EXPECT_BETWEEN(blocked_share("--by cgroup", "/appfp-test/in"), 0, 0.2);
}

static struct live record_group(const char *group)
{
	struct live live = live_open(0);
	struct nl_msg *msg = live_request(&live, APPFP_SCOPE_CGROUP, APPFP_DEFAULT_INTERVAL_MS);
	struct stat directory;

	CHECK(!stat(group, &directory) &&
	      !nla_put_u64(msg, APPFP_ATTR_CGROUP_ID, directory.st_ino));
	put_event(msg, "syscalls", APPFP_TYPE_OWN, APPFP_OWN_SYSCALLS);
	must_ask(msg);
	return live;
}

/*
 * The hook runs with interrupts off. This task keeps its CPU from then until it has made a mark, so
 * the records that stand before the mark in that CPU's ring are the hook's.
 */
static void move_and_mark(pid_t pid, const char *group)
{
	struct sched_param highest = { .sched_priority = sched_get_priority_max(SCHED_FIFO) };
	struct nl_msg *mark = request(APPFP_CMD_MARK);
	struct asker asker = asker_connect();

	CHECK(!nla_put_string(mark, APPFP_ATTR_TEXT, "moved"));
	pin_to_cpu(usable_cpu(0));
	CHECK(!sched_setscheduler(0, SCHED_FIFO, &highest));
	move(pid, group);
	CHECK(!ask_on(asker, mark).error);
	CHECK(!sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){}));
}

static size_t count_before_mark(const struct raw *raw, unsigned int type, const void **mark)
{
	const struct appfp_record *after = *mark, *before = raw_next(raw, APPFP_RECORD_MARK, after);
	size_t count = 0;

	for (const struct appfp_record *record = after;
	     (record = raw_next(raw, type, record)) && record < before;)
		count += record->cpu == before->cpu;
	*mark = before;
	return count;
}

MODULE_TEST(crowd_comes_and_goes_whole_with_little_work_in_the_hook)
{
	int threads = crowd_size() * 3 / 2;
	const void *mark = NULL;
	struct live live;
	struct raw raw;
	pid_t crowd;

	REQUIRE(make_groups(), "needs cgroup v2");
	crowd = crowd_start(threads, 0);
	live = record_group(INSIDE);
	move_and_mark(crowd, INSIDE);
	WAIT_UNTIL(raw_count(live_more(&live), APPFP_RECORD_THREAD) > (size_t)threads);
	move_and_mark(crowd, OUTSIDE);
	WAIT_UNTIL(raw_count(live_more(&live), APPFP_RECORD_LEAVE) > (size_t)threads);
	raw = live_stop(&live);
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_LOST));
	EXPECT_EQ(threads + 1U, threads_of(&raw, crowd));
	EXPECT_BETWEEN(count_before_mark(&raw, APPFP_RECORD_THREAD, &mark), 1, 64);
	EXPECT_BETWEEN(count_before_mark(&raw, APPFP_RECORD_LEAVE, &mark), 1, 64);
}

/* Nobody reads, so the worker has to leave most of the threads to be entered as they run. */
MODULE_TEST(threads_that_the_worker_has_not_reached_are_counted_when_they_run)
{
	struct live live;
	struct raw raw;
	pid_t crowd;

	REQUIRE(make_groups(), "needs cgroup v2");
	crowd = crowd_start(500, 3);
	set_knob("/sys/module/appfp/parameters/ring_kb", "64");
	pin_to_cpu(usable_cpu(0));
	live = record_group(INSIDE);
	move(crowd, INSIDE);
	crowd_work(crowd);
	raw = live_stop(&live);
	REQUIRE(!raw_lost(&raw, APPFP_LOSS_RECORDS),
		"the guest was so slow that the small ring, which nobody reads, overflowed");
	EXPECT_EQ(500 * 3, SUM(&raw)->calls[SYS_sched_yield]);
}

MODULE_TEST(version_1_and_absent_groups_get_one_line)
{
	struct outcome outcome;

	REQUIRE(make_groups(), "needs cgroup v2");
	outcome = run("appfp record -G appfp-test/absent");
	EXPECT_TRUE(outcome.status == 1 && count_lines(outcome.err) == 1);
	EXPECT_CONTAINS(outcome.err, "no cgroup 'appfp-test/absent'");
	CHECK(!mkdir("v1", 0700));
	REQUIRE(!mount("none", "v1", "cgroup", 0, "none,name=appfp-test"), "needs cgroup v1");
	undo("umount %s/v1", g_get_current_dir());
	outcome = run("appfp record -G ./v1");
	EXPECT_TRUE(outcome.status == 1 && count_lines(outcome.err) == 1);
	EXPECT_CONTAINS(outcome.err, "is in cgroup v1");
}

TEST_HARNESS_MAIN
