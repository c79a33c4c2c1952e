/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The causes of a group, or of a program, while its input is being read. Time on a CPU is sampled,
 * and is scaled once its total is known. Waits that are in doubt stay with their thread until it ends.
 */
#ifndef APPFP_MODEL_LEDGER_H
#define APPFP_MODEL_LEDGER_H

#include "model/causes/causes.h"
#include "model/causes/classify.h"

/* All zero when empty, but for `causes`. */
struct ledger {
	struct causes *causes; /* where the results go; NULL if it only decides doubts */
	struct causes sampled;
	struct causes stolen;
	struct causes if_alone;
	double cpu_ns;
	double work_ns; /* of all its threads */
	double busiest_ns;
	double steadiest_ns;
	gboolean has_doubts;
	gboolean server;
	/* These two are for one with no `causes`, which lasts as long as its program has threads. */
	const char *program;
	guint shares;
};

/* One thread's part in a ledger. All zero when empty. */
struct share {
	struct ledger *ledger;
	struct causes *doubts; /* by enum doubt, or NULL */
	struct thread_facts facts;
	double doubting_ns;    /* its work since the ledger has had doubts */
	double first_doubt_ns; /* its work up to its own first */
	double ledger_work_ns; /* as of its last work */
	gboolean has_doubts;
	gboolean was_own[2]; /* the party of its last wait for which it was blocked, and runnable */
};

/* Adds a wait that began at `start_ns`. Returns whether it is a cause, as far as is known by now. */
gboolean share_add_wait(struct share *share, const struct cause *cause, enum doubt doubt,
			double start_ns);

/* Whether a wait with this doubt would be a cause now, whatever other threads do meanwhile. */
gboolean share_is_cause(struct share *share, enum doubt doubt);

/* Adds the stack of a wait. It is kept or dropped with the waits that have the same doubt. */
void share_add_stack(struct share *share, const struct stack_sum *sum, enum doubt doubt);

/* Adds time on a CPU, whose causes go to the ledger's `sampled`. */
void share_add_cpu(struct share *share, double ns);

/* Decides what is in doubt, and leaves the share empty. */
void share_close(struct share *share);

/* Adds a cause that is beyond doubt. Time on a CPU is scaled to the ledger's `cpu_ns` at its close. */
void ledger_add(struct ledger *ledger, const struct cause *cause, double start_ns);

/* Once its shares are closed: completes its `causes`, and frees the rest. It can then take more. */
void ledger_close(struct ledger *ledger);

#endif
