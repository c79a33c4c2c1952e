// SPDX-License-Identifier: GPL-2.0-only
#include "model/backlog.h"

void backlog_add(struct backlog *backlog, const struct observation *seen)
{
	squeeze(&backlog->squeezed, seen, sizeof(*seen));
	squeeze(&backlog->squeezed, seen->counts, observation_counts_size(seen));
	squeeze(&backlog->squeezed, seen->stands_for, observation_stands_for_size(seen));
}

static const guint8 *replay_one(const guint8 *from, backlog_fn *take, void *data)
{
	g_autofree struct observed_count *counts = NULL;
	g_autofree double *stands_for = NULL;
	struct observation seen;

	from = unsqueeze(from, &seen, sizeof(seen));
	seen.counts = counts = g_malloc(observation_counts_size(&seen));
	from = unsqueeze(from, counts, observation_counts_size(&seen));
	seen.stands_for = stands_for = g_malloc(observation_stands_for_size(&seen));
	from = unsqueeze(from, stands_for, observation_stands_for_size(&seen));
	take(&seen, data);
	return from;
}

void backlog_replay(const struct backlog *backlog, backlog_fn *take, void *data)
{
	const guint8 *bytes = backlog->squeezed.bytes;

	for (size_t at = 0; at < backlog->squeezed.size;)
		at = replay_one(bytes + at, take, data) - bytes;
}
