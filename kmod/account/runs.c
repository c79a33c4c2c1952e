// SPDX-License-Identifier: GPL-2.0-only
/* Looks back over a CPU's latest runs. */

#include <asm/word-at-a-time.h>
#include "account/runs.h"

/* Copies a name a word at a time, but for the tail that a longer one has left after its NUL. */
static __always_inline void copy_comm(struct appfp_party *party, const struct task_struct *task)
{
	const struct word_at_a_time constants = WORD_AT_A_TIME_CONSTANTS;
	unsigned long words[APPFP_COMM_LEN / sizeof(long)], bits;
	bool ended = false;

	/* A task that is renamed meanwhile gets a mixture of its two names. */
	data_race(memcpy(words, task->comm, sizeof(words)));
	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (ended) {
			words[i] = 0;
		} else if (has_zero(words[i], &bits, &constants)) {
			bits = create_zero_mask(prep_zero_mask(words[i], bits, &constants));
			words[i] &= zero_bytemask(bits);
			ended = true;
		}
	}
	memcpy(party->comm, words, sizeof(words));
}

void appfp_party_of_outsider(struct appfp_party *party, const struct appfp_members *members,
			     struct task_struct *task)
{
	*party = (struct appfp_party){};
	if (task->flags & PF_KTHREAD) {
		party->type = is_idle_task(task) ? APPFP_PARTY_NONE : APPFP_PARTY_KERNEL;
		/* What the module's own threads take is the recorder's doing, and not the kernel's. */
		if (party->type && !memcmp(task->comm, KBUILD_MODNAME, strlen(KBUILD_MODNAME)))
			*party = (struct appfp_party){ APPFP_PARTY_OUTSIDER,
						       .comm = KBUILD_MODNAME };
		return;
	}
	party->type = APPFP_PARTY_OUTSIDER;
	party->pid = appfp_members_pid(members, task, PIDTYPE_TGID);
	if (thread_group_leader(task)) {
		copy_comm(party, task);
		return;
	}
	/* The leader of a thread that has been released may be gone. */
	rcu_read_lock();
	copy_comm(party, pid_alive(task) ? task->group_leader : task);
	rcu_read_unlock();
}

/* A party for which there is no room takes the place of the one with the least time, if it has more. */
static void add_rival(struct appfp_rivals *rivals, const struct appfp_party *party, u64 ns)
{
	u32 i, least = 0;

	for (i = 0; i < rivals->count && !appfp_party_equal(&rivals->at[i].party, party); i++)
		if (rivals->at[i].ns < rivals->at[least].ns)
			least = i;
	if (i == ARRAY_SIZE(rivals->at)) {
		if (rivals->at[least].ns >= ns)
			return;
		rivals->ns -= rivals->at[least].ns;
		i = least;
		rivals->at[i].ns = 0;
	} else if (i == rivals->count) {
		rivals->at[rivals->count++].ns = 0;
	}
	rivals->at[i].party = *party;
	rivals->at[i].ns += ns;
	rivals->ns += ns;
}

void appfp_runs_find(const struct appfp_runs *runs, u64 from, u64 to, bool idle,
		     struct appfp_rivals *rivals)
{
	/* Pairs with appfp_runs_begin(). */
	u32 number = smp_load_acquire(&runs->latest);

	rivals->count = 0;
	rivals->ns = 0;
	for (; to > from; number--) {
		/* The copy is thrown away if the run has been overwritten meanwhile. */
		struct appfp_run run = data_race(runs->at[number % APPFP_RUNS]);

		/* The run after the latest may be half written. */
		smp_rmb();
		if (READ_ONCE(runs->latest) - number >= APPFP_RUNS - 1 || !run.start)
			break;
		if (run.start >= to)
			continue;
		if (idle || run.party.type != APPFP_PARTY_NONE)
			add_rival(rivals, &run.party, to - max(run.start, from));
		to = run.start;
	}
}
