// SPDX-License-Identifier: GPL-2.0-only
/* The child can write all of the batch, so whatever this side reads from it is checked. */
#include "record/stacks/unwinder.h"

#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "record/stacks/batch.h"
#include "record/stacks/confine.h"

#define MOST_FAILURES 8
/* The recorder waits for the child, which must therefore not wait behind what is recorded. */
#define CHILD_NICENESS (-20)
#define EXIT_MS 1000
#define MOST_MAPPINGS ((BATCH_BYTES - APPFP_RECORD_MAX) / sizeof(struct spaces_mapping))

struct unwinder {
	const struct unwinder_ops *ops;
	void *data;
	int patience_ms;
	struct batch *batch;
	size_t used;	     /* of its bytes */
	GPtrArray *mappings; /* of each job */
	GHashTable *refused; /* files */
	pid_t child;	     /* or 0 */
	int socket;
	guint failures;
	guint64 earlier_cpu_ns;
};

struct unwinder *unwinder_new(const struct unwinder_ops *ops, void *data, int patience_ms)
{
	struct unwinder unwinder = {
		.ops = ops,
		.data = data,
		.patience_ms = patience_ms,
		.batch = mmap(NULL, sizeof(struct batch), PROT_READ | PROT_WRITE,
			      MAP_SHARED | MAP_ANONYMOUS, -1, 0),
		.mappings = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
		.refused = g_hash_table_new(NULL, NULL),
	};

	if (unwinder.batch == MAP_FAILED)
		g_error("out of memory");
	return g_memdup2(&unwinder, sizeof(unwinder));
}

guint64 unwinder_cpu_ns(const struct unwinder *unwinder)
{
	struct timespec time = { 0 };
	clockid_t clock;

	if (unwinder->child && !clock_getcpuclockid(unwinder->child, &clock))
		clock_gettime(clock, &time);
	return unwinder->earlier_cpu_ns + time.tv_sec * G_GUINT64_CONSTANT(1000000000) +
	       time.tv_nsec;
}

static void start_child(struct unwinder *unwinder)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return;
	unwinder->child = fork();
	if (!unwinder->child) {
		prctl(PR_SET_NAME, "appfp-unwind");
		setpriority(PRIO_PROCESS, 0, CHILD_NICENESS);
		if (confine_self(ends[1]))
			batch_serve(unwinder->batch, ends[1]);
		_exit(EXIT_FAILURE);
	}
	close(ends[1]);
	unwinder->socket = ends[0];
	if (unwinder->child < 0) {
		close(ends[0]);
		unwinder->child = 0;
	}
}

/* A child that is stuck in a file system may not die, and is then left behind. */
static void stop_child(struct unwinder *unwinder)
{
	struct pollfd hang_up = { .fd = unwinder->socket };

	if (!unwinder->child)
		return;
	unwinder->earlier_cpu_ns = unwinder_cpu_ns(unwinder);
	kill(unwinder->child, SIGKILL);
	waitpid(unwinder->child, NULL, poll(&hang_up, 1, EXIT_MS) > 0 ? 0 : WNOHANG);
	close(unwinder->socket);
	unwinder->child = 0;
}

void unwinder_free(struct unwinder *unwinder)
{
	stop_child(unwinder);
	munmap(unwinder->batch, sizeof(struct batch));
	g_ptr_array_unref(unwinder->mappings);
	g_hash_table_unref(unwinder->refused);
	g_free(unwinder);
}

static size_t size_of(const GArray *mappings)
{
	return MIN(mappings->len, MOST_MAPPINGS) * sizeof(struct spaces_mapping);
}

bool unwinder_is_full(const struct unwinder *unwinder, const GArray *mappings)
{
	return unwinder->mappings->len == BATCH_JOBS ||
	       unwinder->used + APPFP_RECORD_MAX + size_of(mappings) > BATCH_BYTES;
}

static guint32 append(struct unwinder *unwinder, const void *bytes, size_t size)
{
	if (size)
		memcpy(unwinder->batch->bytes + unwinder->used, bytes, size);
	unwinder->used += size;
	return unwinder->used - size;
}

void unwinder_add(struct unwinder *unwinder, const struct appfp_capture *capture, GArray *mappings)
{
	struct batch_job *job = &unwinder->batch->jobs[unwinder->mappings->len];
	struct walk *walk = &unwinder->batch->walks[unwinder->mappings->len];

	job->capture = append(unwinder, capture, capture->head.size);
	job->mappings = append(unwinder, mappings->data, size_of(mappings));
	job->nr_mappings = size_of(mappings) / sizeof(struct spaces_mapping);
	walk->whole = false;
	walk->count = 0;
	g_ptr_array_add(unwinder->mappings, g_array_ref(mappings));
}

static guint32 read_once(const guint32 *shared)
{
	return __atomic_load_n(shared, __ATOMIC_RELAXED);
}

/* NULL unless the job has such a mapping, with a file. */
static const struct spaces_mapping *mapping_at(const struct unwinder *unwinder, guint32 job,
					       guint32 index)
{
	const GArray *mappings = job < unwinder->mappings->len ? unwinder->mappings->pdata[job] :
								 NULL;

	if (!mappings || index >= mappings->len ||
	    !g_array_index(mappings, struct spaces_mapping, index).file)
		return NULL;
	return &g_array_index(mappings, struct spaces_mapping, index);
}

static bool send_file(struct unwinder *unwinder, guint32 index)
{
	guint32 job = read_once(&unwinder->batch->current);
	const struct spaces_mapping *mapping = mapping_at(unwinder, job, index);
	int fd = -1;
	bool sent;

	if (mapping && !g_hash_table_contains(unwinder->refused, mapping->file))
		fd = unwinder->ops->open(job, mapping, unwinder->data);
	sent = batch_send(unwinder->socket, fd);
	if (fd >= 0)
		close(fd);
	return sent;
}

static bool await(const struct unwinder *unwinder, gint64 deadline, guint32 *word)
{
	gint64 left_ms = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
	struct pollfd answer = { .fd = unwinder->socket, .events = POLLIN };

	return left_ms > 0 && TEMP_FAILURE_RETRY(poll(&answer, 1, (int)left_ms)) > 0 &&
	       recv(unwinder->socket, word, sizeof(*word), MSG_DONTWAIT) == sizeof(*word);
}

static bool run_child(struct unwinder *unwinder)
{
	gint64 deadline = g_get_monotonic_time() + unwinder->patience_ms * G_TIME_SPAN_MILLISECOND;
	guint32 word;

	unwinder->batch->count = unwinder->mappings->len;
	unwinder->batch->reading = BATCH_DONE;
	if (!unwinder->child)
		start_child(unwinder);
	if (!unwinder->child || !batch_send(unwinder->socket, -1))
		return false;
	while (await(unwinder, deadline, &word))
		if (word == BATCH_DONE || !send_file(unwinder, word))
			return word == BATCH_DONE;
	return false;
}

static void recover(struct unwinder *unwinder)
{
	const struct spaces_mapping *culprit;

	stop_child(unwinder);
	culprit = mapping_at(unwinder, read_once(&unwinder->batch->current),
			     read_once(&unwinder->batch->reading));
	if (culprit && g_hash_table_add(unwinder->refused, culprit->file))
		unwinder->ops->give_up(culprit->file, unwinder->data);
	if (++unwinder->failures == MOST_FAILURES)
		unwinder->ops->give_up(NULL, unwinder->data);
}

void unwinder_run(struct unwinder *unwinder)
{
	unwinder->batch->current = 0;
	while (unwinder->mappings->len && unwinder->failures < MOST_FAILURES &&
	       !run_child(unwinder))
		recover(unwinder);
}

void unwinder_result(const struct unwinder *unwinder, guint job, struct walk *walk)
{
	const struct walk *shared = &unwinder->batch->walks[job];
	guint32 count = read_once(&shared->count);

	walk->whole = *(const guint8 *)&shared->whole;
	walk->count = MIN(count, WALK_MOST_FRAMES);
	memcpy(walk->addresses, shared->addresses, walk->count * sizeof(*walk->addresses));
}

void unwinder_clear(struct unwinder *unwinder)
{
	g_ptr_array_set_size(unwinder->mappings, 0);
	unwinder->used = 0;
}
