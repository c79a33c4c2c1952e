/* SPDX-License-Identifier: GPL-2.0-only */
/* A child that does a known amount of work, and recordings of many kinds that count it. */
#ifndef SUPPORT_WITNESS_H
#define SUPPORT_WITNESS_H

#include "live.h"

/* What a recording does beside counting page faults, system calls and rotating events. */
enum extras {
	WITH_GENERIC = 1 << 0,
	WITH_SAMPLES = 1 << 1,
	WITH_CALLS = 1 << 2,
	WITH_OBJECTS = 1 << 3, /* left out on PREEMPT_RT, which refuses it */
	WITH_ALL = (1 << 4) - 1,
};

/* A START request with an interval chosen by chance. */
struct nl_msg *witness_request(struct live *live, enum appfp_scope scope, enum extras extras);

struct witness {
	pid_t pid;
	int socket;
	long calls;
	long faults;	    /* by the kernel's own account */
	long faults_before; /* it was followed */
};

/* For a recording that takes in the test's children by itself. */
struct witness witness_born(const struct live *live);
/* For one that is to follow it before it does any work. */
struct witness witness_unfollowed(const struct live *live);
/* Born or followed, as the scope needs. */
struct witness witness_join(struct live *live, enum appfp_scope scope);

void witness_work(struct witness *witness);
void witness_work_on_each_cpu(struct witness *witness);
void witness_end(struct witness *witness);

/*
 * Fails the test if a count is wrong. A count may fall short only where the
 * trace shows a loss or a gap. Returns whether it shows neither.
 */
bool witness_is_counted(const struct witness *witness, const struct raw *raw);
/* The same, once it has ended the witness. */
bool witness_check(struct witness *witness, const struct raw *raw);

#endif
