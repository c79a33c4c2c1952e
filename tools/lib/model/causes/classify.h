/* SPDX-License-Identifier: GPL-2.0-only */
/* The rules that make a cause of the module's facts about a wait. */
#ifndef APPFP_MODEL_CLASSIFY_H
#define APPFP_MODEL_CLASSIFY_H

#include "input/cause.h"
#include "model/causes/parties.h"

/* Why it takes the rest of a thread's life to tell a cause from idle time: see classify_doubt(). */
enum doubt {
	DOUBT_SLEPT,   /* it asked to sleep, as a housekeeping thread does too */
	DOUBT_UNASKED, /* it waited on its own connection, and had sent nothing */
	DOUBT_UNCLEAR, /* its wait timed out, or nothing shows what it was for */
	DOUBT_SERVING, /* the same with a request in hand, which might need no answer */
	DOUBT_NONE
};

struct wait_facts {
	const struct appfp_wait *wait;
	const struct call *call;
	const char *party;     /* its name, or NULL */
	const char *program;   /* the thread's own */
	gboolean own;	       /* the party belongs to what is being accounted for */
	gboolean own_process;  /* the party is the thread's own process */
	gboolean own_pipeline; /* the party is of the same recorded command or tree of processes */
	gboolean own_family;   /* the party runs the same program, and is its parent or its child */
	gboolean in_kernel;    /* the thread is a kernel thread */
};

/* Sets all of `cause`. */
enum doubt classify_wait(const struct wait_facts *facts, struct cause *cause);

/* What is known of a thread once it has ended. */
struct thread_facts {
	double life_ns;
	double work_ns;	   /* beyond doubt: on a CPU, waiting for one, or blocked */
	double busiest_ns; /* the most work of any thread in its group */
	/* The same two without start-up: between its waits in doubt, and since the group's first. */
	double steady_ns;
	double steadiest_ns;
	gboolean replies;
	gboolean bystander; /* it was recorded with the whole machine, and nobody asked about it */
	gboolean is_main;   /* in its process */
	gboolean in_server; /* its group has waited for clients */
};

enum verdict {
	VERDICT_IDLE,
	VERDICT_CAUSE,
	VERDICT_IF_ALONE, /* it is a cause for as long as no other thread was working */
};

enum verdict classify_doubt(enum doubt doubt, const struct thread_facts *thread);

#endif
