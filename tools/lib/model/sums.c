// SPDX-License-Identifier: GPL-2.0-only
#include "model/sums.h"

#include "model/postponed.h"

void sums_init(struct sums *sums, const struct catalog *catalog, struct sums_options options)
{
	*sums = (struct sums){
		.catalog = catalog,
		.options = options,
		.tallies = g_ptr_array_new_full(1, (GDestroyNotify)tally_free),
		.first_ns = G_MAXUINT64,
	};
}

void sums_clear(struct sums *sums)
{
	g_clear_pointer(&sums->tallies, g_ptr_array_unref);
}

static struct tally *tally_at(const struct sums *sums, guint index)
{
	return sums->tallies->pdata[index];
}

struct tally *sums_tally(struct sums *sums, const char *core)
{
	struct tally *tally;

	for (guint i = 0; i < sums->tallies->len; i++) {
		tally = tally_at(sums, i);
		/* An empty tally only stands in for a run with no slices. */
		if (tally->core == core || !tally->slices) {
			tally->core = core;
			return tally;
		}
	}
	tally = tally_new(sums->catalog, core);
	tally->share.quota = sums->options.quota;
	tally->only_times = sums->options.only_times;
	if (sums->options.postpone)
		tally_postpone(tally);
	g_ptr_array_add(sums->tallies, tally);
	return tally;
}

void sums_shrink(const struct sums *sums)
{
	for (guint i = 0; i < sums->tallies->len; i++)
		tally_shrink(tally_at(sums, i));
}

gboolean sums_can_pool(const struct sums *sums, const struct sums *other)
{
	for (guint i = 0; i < sums->tallies->len; i++)
		for (guint j = 0; j < other->tallies->len; j++)
			if (!tally_can_pool(tally_at(sums, i), tally_at(other, j)))
				return FALSE;
	return TRUE;
}

void sums_merge(struct sums *sums, struct sums *other)
{
	times_merge(&sums->times, &other->times);
	serving_merge(&sums->serving, &other->serving);
	for (guint i = 0; i < other->tallies->len; i++)
		tally_merge(sums_tally(sums, tally_at(other, i)->core), tally_at(other, i));
	g_ptr_array_set_size(other->tallies, 0);
	other->latest = NULL;
}

void sums_take_reference(struct sums *sums, struct sums *by_replies)
{
	for (guint i = 0; i < sums->tallies->len; i++)
		tally_take_totals(sums_tally(by_replies, tally_at(sums, i)->core),
				  tally_at(sums, i));
	g_ptr_array_unref(sums->tallies);
	sums->tallies = g_steal_pointer(&by_replies->tallies);
	sums->latest = by_replies->latest;
	sums->catalog = by_replies->catalog;
}

static struct times all_times(const struct sums *sums)
{
	struct times times = sums->times;

	for (guint i = 0; i < sums->tallies->len; i++)
		times_merge(&times, &tally_at(sums, i)->times);
	return times;
}

double sums_time(const struct sums *sums, enum time_key key)
{
	struct times times = all_times(sums);

	return times_get(&times, key);
}

double sums_cpu_ns(const struct sums *sums)
{
	double ns = 0;

	for (guint i = 0; i < sums->tallies->len; i++)
		ns += times_cpu_ns(&tally_at(sums, i)->times);
	return ns;
}

double sums_user_share(const struct sums *sums)
{
	struct times times = all_times(sums);

	return times_user_share(&times);
}

static double add_known(double sum, double part)
{
	if (isnan(sum))
		return part;
	return isnan(part) ? sum : sum + part;
}

double sums_total(const struct sums *sums, guint id)
{
	double total = NAN;

	for (guint i = 0; i < sums->tallies->len; i++)
		total = add_known(total, tally_total(tally_at(sums, i), id));
	return total;
}

double sums_reference_total(const struct sums *sums)
{
	double total = NAN;

	if (sums->catalog->user_share)
		return sums_user_share(sums);
	for (guint i = 0; i < sums->tallies->len; i++)
		total = add_known(total, tally_reference_total(tally_at(sums, i)));
	return total;
}
