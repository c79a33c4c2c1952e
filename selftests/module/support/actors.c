// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/un.h>
#include <unistd.h>

#include "actors.h"
#include "report.h"
#include "sandbox.h"
#include "shell.h"
#include "stage.h"

#define ACT_OPTION "--act"
#define TRUTHS 8
#define PORT 4321

/* A function's distance from another is the same wherever the program is loaded. */
char *actor(const char *name, void (*act)(void))
{
	if (!file_size(name))
		must_run("cp /proc/%d/exe %s", getpid(), name);
	return g_strdup_printf("./%s " ACT_OPTION " %td", name, (char *)act - (char *)actor);
}

/* It comes before the other constructors. The C library passes them main()'s arguments. */
__attribute__((constructor(101))) static void act_instead_of_main(int argc, char **argv)
{
	if (argc < 3 || strcmp(argv[1], ACT_OPTION))
		return;
	((void (*)(void))((char *)actor + atol(argv[2])))();
	_exit(0);
}

pid_t actor_start(const char *name, void (*act)(void))
{
	char *ready = g_strconcat(name, ".ready", NULL);
	pid_t pid;

	unlink(ready);
	pid = start("%s", actor(name, act));
	stage_await(ready);
	return pid;
}

void actor_ready(void)
{
	stage_post(g_strconcat(program_invocation_short_name, ".ready", NULL));
}

struct truth *truth(unsigned int index)
{
	static struct truth *truths;

	if (g_once_init_enter(&truths)) {
		int fd = open("truths", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
		size_t size = TRUTHS * sizeof(*truths);
		void *shared;

		CHECK(!ftruncate(fd, size));
		shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
		CHECK(shared != MAP_FAILED && !close(fd));
		g_once_init_leave(&truths, shared);
	}
	CHECK(index < TRUTHS);
	return &truths[index];
}

static gint64 now_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* It is 0 on a kernel with no scheduler statistics. */
static gint64 run_delay_ns(void)
{
	FILE *file = fopen("/proc/thread-self/schedstat", "re");
	gint64 delay = 0;

	CHECK(!file || (fscanf(file, "%*u %" G_GINT64_FORMAT, &delay) == 1 && !fclose(file)));
	return delay;
}

/* A thread that lost its CPU between the readings takes them again. */
struct truth truth_begin(void)
{
	struct truth now;

	do {
		now = (struct truth){ .runnable_ns = run_delay_ns() };
		now.cpu_ns = now_ns(CLOCK_THREAD_CPUTIME_ID);
		now.wall_ns = now_ns(CLOCK_MONOTONIC);
	} while (now.runnable_ns != run_delay_ns());
	now.blocked_ns = now.wall_ns - now.cpu_ns - now.runnable_ns;
	return now;
}

#define ADD(field) __atomic_add_fetch(&sums->field, now.field - began.field, __ATOMIC_RELAXED)

void truth_end(struct truth *sums, struct truth began)
{
	struct truth now = truth_begin();

	now.count = 1;
	ADD(count);
	ADD(wall_ns);
	ADD(cpu_ns);
	ADD(runnable_ns);
	ADD(blocked_ns);
	sums->longest_blocked_ns = MAX(sums->longest_blocked_ns, now.blocked_ns - began.blocked_ns);
}

void compute_ms(double ms)
{
	gint64 end = now_ns(CLOCK_THREAD_CPUTIME_ID) + ms * MS;

	while (now_ns(CLOCK_THREAD_CPUTIME_ID) < end)
		for (int i = 0; i < 100000; i++)
			asm volatile("");
}

void sleep_ms(double ms)
{
	g_usleep(ms * G_TIME_SPAN_MILLISECOND);
}

static void *call(void *act)
{
	((void (*)(void))act)();
	return NULL;
}

GThread *thread_start(void (*act)(void))
{
	return g_thread_new(NULL, call, act);
}

static int open_socket(enum meeting meeting, typeof(connect) *attach)
{
	struct sockaddr_in port = { .sin_family = AF_INET,
				    .sin_port = htons(PORT),
				    .sin_addr = { htonl(INADDR_LOOPBACK) } };
	struct sockaddr_un file = { AF_UNIX, "socket" };
	int fd = socket(meeting == OVER_TCP ? AF_INET : AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	CHECK(meeting == OVER_TCP ? !attach(fd, &port, sizeof(port)) :
				    !attach(fd, &file, sizeof(file)));
	return fd;
}

int listen_at(enum meeting meeting)
{
	int fd = open_socket(meeting, bind);

	CHECK(!listen(fd, SOMAXCONN));
	return fd;
}

int connect_to(enum meeting meeting)
{
	return open_socket(meeting, connect);
}

void send_byte(int fd)
{
	CHECK(write(fd, ".", 1) == 1);
}

bool receive_byte(int fd)
{
	char byte;

	return read(fd, &byte, 1) == 1;
}

void make_limited_cgroup(const char *file, const char *limit)
{
	char *controller = g_strndup(file, strcspn(file, ".")), *here = g_get_current_dir();

	must_run("mkdir v2 && mount -t cgroup2 none v2");
	undo("umount %s/v2", here);
	if (run("grep -qw %s v2/cgroup.subtree_control", controller).status) {
		must_run("echo +%s >v2/cgroup.subtree_control", controller);
		undo("echo -%s >%s/v2/cgroup.subtree_control", controller, here);
	}
	must_run("mkdir -p " LIMITED_CGROUP "/below");
	undo("cd %s && rmdir %s/below %s", here, LIMITED_CGROUP, LIMITED_CGROUP);
	must_run("echo +%s >" LIMITED_CGROUP "/cgroup.subtree_control", controller);
	write_text(g_strconcat(LIMITED_CGROUP "/", file, NULL), limit);
}

void enter_limited_cgroup(void)
{
	write_text(LIMITED_CGROUP "/below/cgroup.procs", "0");
}

json_t *subject_summary(void)
{
	return get_named(read_json("trace --summary"), "programs", "subject");
}

json_t *record_subject(void (*act)(void))
{
	must_run("appfp record -o trace -- %s", actor("subject", act));
	return subject_summary();
}

static bool is_cause(const json_t *cause, const char *kind, const char *name)
{
	return (!kind || !strcmp(get_string(cause, "kind"), kind)) &&
	       (!g_strcmp0(name, ANY_NAME) ||
		!g_strcmp0(json_string_value(json_object_get(cause, "name")), name));
}

json_t *cause_of(const json_t *program, const char *kind, const char *name)
{
	json_t *causes = get_array(program, "causes"), *cause;
	size_t i;

	json_array_foreach(causes, i, cause)
		if (is_cause(cause, kind, name))
			return cause;
	fail("there is no cause %s %s in %s", kind, name ?: "", json_dumps(causes, 0));
}

double cause_ns(const json_t *program, const char *kind, const char *name)
{
	double ns = 0;
	json_t *cause;
	size_t i;

	json_array_foreach(get_array(program, "causes"), i, cause)
		if (is_cause(cause, kind, name))
			ns += get_number(cause, "ns");
	return ns;
}

double blocked_causes_ns(const json_t *program)
{
	static const char *const kinds[] = { "disk", "lock", "peer", "sleep", "other" };
	double ns = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		ns += cause_ns(program, kinds[i], ANY_NAME);
	return ns;
}
