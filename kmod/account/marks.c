// SPDX-License-Identifier: GPL-2.0-only
/* What programs say about themselves. Any member can speak, so none may crowd out the rest. */

#include <linux/sched/clock.h>
#include "account/account.h"
#include "account/marks.h"
#include "base/callmap.h"
#include "base/probes.h"
#include "base/user.h"

#define MARKS_PER_SECOND 1000 /* on each CPU */
#define SURE_MARKS 10	      /* of each process in that second, whatever the others have taken */

struct mark {
	struct appfp_record head;
	u64 thread;
	u32 kind;
	u32 reserved;
	char text[APPFP_MAX_MARK + 1];
};

static_assert(offsetof(struct mark, text) == sizeof(struct appfp_mark_info));

static void put_mark(struct appfp_account *account, struct mark *mark)
{
	size_t length = strlen(mark->text);

	memset(mark->text + length, 0, sizeof(mark->text) - length);
	mark->head = appfp_head(APPFP_RECORD_MARK, offsetof(struct mark, text) + length + 1, 0);
	appfp_stream_put(account->stream, &mark->head);
}

static bool may_mark(struct appfp_cpu *cpu, const struct appfp_member *member)
{
	struct appfp_ring *ring = appfp_stream_ring(cpu->account->stream);
	struct appfp_mark_budget *budget = &cpu->marks;
	u8 *share = &budget->shares[member->process % APPFP_MARK_SHARES];
	u64 now = local_clock(), used = appfp_ring_used(ring);

	if (now >= budget->until)
		*budget = (struct appfp_mark_budget){ .until = now + NSEC_PER_SEC };
	if (*share < SURE_MARKS && used <= ring->size / 2)
		++*share;
	else if (budget->taken >= MARKS_PER_SECOND || used > ring->size / 3)
		return false;
	budget->taken++;
	return true;
}

static void hear_text(struct appfp_account *account, const struct appfp_member *member,
		      const struct appfp_syscall *call)
{
	struct mark mark = { .thread = member->thread, .kind = call->args[1] };
	size_t length = min_t(size_t, call->args[3], APPFP_MAX_MARK);
	const int taken = 1;

	if (!may_mark(this_cpu_ptr(account->cpus), member) ||
	    appfp_user_copy(mark.text, call->args[2], length) != length) {
		appfp_stream_lose(account->stream, APPFP_LOSS_MARKS, 1);
		return;
	}
	put_mark(account, &mark);
	if (call->args[4])
		copy_to_user_nofault((void __user *)call->args[4], &taken, sizeof(taken));
}

static void hear_progress(struct appfp_account *account, u64 units)
{
	struct appfp_slot *slot;
	unsigned long flags;

	local_irq_save(flags);
	slot = this_cpu_ptr(account->cpus)->slices.running;
	if (slot)
		slot->progress = min(slot->progress + min(units, APPFP_ENTRY_VALUE_MAX),
				     APPFP_ENTRY_VALUE_MAX);
	local_irq_restore(flags);
}

void appfp_marks_hear(struct appfp_account *account, const struct appfp_syscall *call)
{
	const struct appfp_member *member;

	if ((u32)call->args[0] != APPFP_PR_MARK)
		return;
	member = call->args[1] < APPFP_MARK_PROGRESS ? appfp_current_in_detail(account->members) :
						       NULL;
	if (member)
		hear_text(account, member, call);
	else if (call->args[1] == APPFP_MARK_PROGRESS)
		hear_progress(account, call->args[2]);
}

static void on_prctl(void *account, void *option, void *unused)
{
	struct appfp_syscall call;

	appfp_call_decode_current(&call);
	if (call.deed == APPFP_DEED_PRCTL)
		appfp_marks_hear(account, &call);
}

/* Every prctl() is offered to the capability module first. */
static struct appfp_probe probe = { "cap_task_prctl", on_prctl };

bool appfp_marks_attach(struct appfp_account *account)
{
	return appfp_probe_attach(&probe, account);
}

void appfp_marks_detach(struct appfp_account *account)
{
	appfp_stream_lose(account->stream, APPFP_LOSS_MARKS,
			  appfp_probes_detach(&probe, 1, account));
}

void appfp_marks_put(struct appfp_account *account, u32 kind, const char *text)
{
	struct mark mark = { .kind = kind };

	strscpy(mark.text, text, sizeof(mark.text));
	put_mark(account, &mark);
}
