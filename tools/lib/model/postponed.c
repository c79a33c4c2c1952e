// SPDX-License-Identifier: GPL-2.0-only
#include "model/postponed.h"

#include "model/backlog.h"

/* One input's part of a tally that is postponed. */
struct postponed {
	struct backlog backlog;
	GSList *forgotten;	/* the ids that tally_forget() got */
	struct postponed *next; /* of an input that was pooled with it */
	gboolean expanded;	/* only in the first */
};

void postponed_drop(struct tally *tally)
{
	while (tally->postponed) {
		g_autofree struct postponed *part = tally->postponed;

		tally->postponed = part->next;
		backlog_clear(&part->backlog);
		g_slist_free(part->forgotten);
	}
}

void tally_postpone(struct tally *tally)
{
	tally->postponed = g_new0(struct postponed, 1);
}

void postponed_add(struct tally *tally, const struct observation *seen)
{
	backlog_add(&tally->postponed->backlog, seen);
}

void postponed_forget(struct tally *tally, guint id)
{
	for (struct postponed *part = tally->postponed; part; part = part->next)
		part->forgotten = g_slist_prepend(part->forgotten, GUINT_TO_POINTER(id));
}

gboolean postponed_is_due(const struct tally *tally)
{
	return tally->postponed->expanded || backlog_is_full(&tally->postponed->backlog) ||
	       (tally->share.quota && quota_is_due(&tally->share));
}

void postponed_catch_up(struct tally *tally)
{
	tally_expand(tally);
	postponed_drop(tally);
}

static void add_again(const struct observation *seen, void *data)
{
	struct tally *tally = data;

	tally_add(tally, seen, tally->correlates);
}

/* A new tally of one input's observations, none of which had earned a history. */
static struct tally *replay(const struct tally *like, const struct postponed *part)
{
	struct quota spent = { .charged = G_MAXUINT };
	struct tally *tally = tally_new(like->catalog, like->core);

	tally->correlates = like->correlates;
	tally->share.quota = like->share.quota ? &spent : NULL;
	backlog_replay(&part->backlog, add_again, tally);
	tally->share.quota = NULL;
	for (const GSList *link = part->forgotten; link; link = link->next)
		tally_forget(tally, GPOINTER_TO_UINT(link->data));
	if (like->ended)
		tally_end(tally);
	return tally;
}

static void move_details(struct tally *to, struct tally *from)
{
	to->stretch = from->stretch;
	to->spread = from->spread;
	to->track = from->track;
	to->events = from->events;
	to->calls = from->calls;
}

/* These two change how a tally is stored and not what it holds, so they take a const one. */
void tally_expand(const struct tally *tally)
{
	g_autofree struct tally *whole = NULL;

	if (!tally->postponed || tally->postponed->expanded)
		return;
	whole = replay(tally, tally->postponed);
	for (const struct postponed *part = tally->postponed->next; part; part = part->next) {
		struct tally *other = replay(tally, part);

		tally_merge(whole, other);
		tally_free(other);
	}
	move_details((struct tally *)tally, whole);
	tally->postponed->expanded = TRUE;
}

void tally_shrink(const struct tally *tally)
{
	struct tally bare = { .track = { .runs = tally->track.runs } };

	if (!tally->postponed || !tally->postponed->expanded || !tally->ended)
		return;
	tally_clear_details((struct tally *)tally);
	move_details((struct tally *)tally, &bare);
	tally->postponed->expanded = FALSE;
}

static gboolean is_backlog_only(const struct tally *tally)
{
	return tally->postponed && !tally->postponed->expanded;
}

void postponed_merge(struct tally *tally, struct tally *other)
{
	struct postponed **end = &tally->postponed;

	if (!is_backlog_only(tally) || !is_backlog_only(other)) {
		postponed_catch_up(tally);
		postponed_catch_up(other);
		return;
	}
	while (*end)
		end = &(*end)->next;
	*end = g_steal_pointer(&other->postponed);
}
