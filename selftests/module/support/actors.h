/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Functions of a test that run as programs of their own, and measure their waits without the module.
 * The one under study is named "subject", and its recording is the file "trace".
 */
#ifndef SUPPORT_ACTORS_H
#define SUPPORT_ACTORS_H

#include <stdbool.h>
#include <sys/types.h>
#include <glib.h>
#include <jansson.h>

#define MS 1e6

/* A command that runs a copy of this test under that name, which only calls `act`. */
char *actor(const char *name, void (*act)(void));
/* Starts that command, and returns once it has called actor_ready(). */
pid_t actor_start(const char *name, void (*act)(void));
void actor_ready(void);

/* Sums in nanoseconds, by the clock and by /proc/thread-self/schedstat. */
struct truth {
	gint64 count;
	gint64 wall_ns;
	gint64 cpu_ns;
	gint64 runnable_ns;
	gint64 blocked_ns;
	gint64 longest_blocked_ns;
};

/* One of a few, from 0, that the test and all its actors share. */
struct truth *truth(unsigned int index);
struct truth truth_begin(void);
void truth_end(struct truth *sums, struct truth began);

/* Adds the calling thread's times during the statement to truth(index). */
#define TIMED(index, statement)                      \
	({                                           \
		struct truth began_ = truth_begin(); \
		statement;                           \
		truth_end(truth(index), began_);     \
	})

/* Stays in user mode for this much of the thread's CPU time. */
void compute_ms(double ms);
void sleep_ms(double ms);
/* Runs `act` in a new thread. */
GThread *thread_start(void (*act)(void));

/* The place where actors meet: a port on the loopback device, or a file. */
enum meeting {
	OVER_TCP,
	OVER_UNIX
};
int listen_at(enum meeting meeting);
int connect_to(enum meeting meeting);
void send_byte(int fd);
/* Is false at the end of the file. */
bool receive_byte(int fd);

#define LIMITED_CGROUP "v2/appfp-test"

/* Makes the cgroup /appfp-test with a limit, such as "cpu.max", for the length of the test. */
void make_limited_cgroup(const char *file, const char *limit);
/* Moves the caller into a cgroup below that one. */
void enter_limited_cgroup(void);

/* The subject in the summary of "trace". */
json_t *subject_summary(void);
/* Runs `appfp record` on the subject as a command, and returns subject_summary(). */
json_t *record_subject(void (*act)(void));

#define ANY_NAME "*"

/* The cause with that kind and name, which must be there. The name may be NULL. */
json_t *cause_of(const json_t *program, const char *kind, const char *name);
/* The time in causes of a kind, or of any kind if that is NULL, and with a name or ANY_NAME. */
double cause_ns(const json_t *program, const char *kind, const char *name);
/* The time in the kinds in which a thread is blocked, and in "other". */
double blocked_causes_ns(const json_t *program);

/* Holds a cause to within 5% of its truth, and shows all causes otherwise. */
#define EXPECT_CAUSE(program, kind, name, truth_ns)                                      \
	({                                                                               \
		EXPECT_NEAR(cause_ns(program, kind, name), truth_ns, 0.05);              \
		if (_metadata->exit_code == KSFT_FAIL)                                   \
			ksft_print_msg("the truth is %.0f ns: %s\n", (double)(truth_ns), \
				       json_dumps(get_array(program, "causes"), 0));     \
	})

#endif
