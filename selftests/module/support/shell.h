/* SPDX-License-Identifier: GPL-2.0-only */
/* Commands, files and waiting. Commands go to sh, which may be BusyBox's, with no input. */
#ifndef SUPPORT_SHELL_H
#define SUPPORT_SHELL_H

#include <stdbool.h>
#include <sys/types.h>
#include <glib.h>

/* In a function like printf(), the string that its arguments make. */
#define FORMATTED(format)                                \
	({                                               \
		va_list args_;                           \
		char *text_;                             \
		va_start(args_, format);                 \
		text_ = g_strdup_vprintf(format, args_); \
		va_end(args_);                           \
		text_;                                   \
	})

/* Prints the reason and fails the test. */
G_NORETURN void fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* For the steps that set a test up: fails it, with errno, unless the condition holds. */
#define CHECK(condition) ((condition) ? (void)0 : fail("%s: %s: %m", G_STRLOC, #condition))

struct outcome {
	int status; /* the exit code, or 128 and the signal */
	char *out;
	char *err;
};

struct outcome run(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Returns the standard output of a command that must succeed. */
char *must_run(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Starts one simple command in the background. The pid is the command's own, not a shell's. */
pid_t start(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Forks a child that has stopped itself by the time that the parent returns. */
pid_t fork_stopped(void);
void start_sleeping_thread(void);
/* Waits until a process has executed the program. */
void wait_for_exec(pid_t pid, const char *program);
/* Waits for a child to stop. */
void wait_for_stop(pid_t pid);
/* Waits for a child, and returns its status as run() does. */
int finish(pid_t pid);
/* Sends a signal first. */
int finish_with(pid_t pid, int number);

char *read_text(const char *path);
/* Writes in place, so it serves for /proc and /sys too. */
void write_text(const char *path, const char *text);
/* Is 0 for a file that does not exist. */
off_t file_size(const char *path);
unsigned int count_lines(const char *text);
/* The number after the first `label` in the text. */
double number_after(const char *text, const char *label);

/* Sorts the values. A stall of the machine spoils a few measurements, but not their median. */
double median(double *values, size_t count);

void wait_a_moment(gint64 since, const char *what);

/* Polls, and fails the test if the condition has not come to hold after a minute. */
#define WAIT_UNTIL(condition)                                              \
	({                                                                 \
		for (gint64 since = g_get_monotonic_time(); !(condition);) \
			wait_a_moment(since, G_STRLOC ": " #condition);    \
	})

#endif
