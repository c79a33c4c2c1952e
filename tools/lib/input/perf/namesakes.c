// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/namesakes.h"

#include <math.h>

/* Counters that run all the time differ only by what happens between perf's reads of them. */
#define READING_PART 0.05
#define READING_COUNT 20
/* Multiplexed counts are estimates: they must differ by this part, and by more than chance. */
#define ESTIMATE_PART 0.2
#define STANDARD_ERRORS 2

/* Of the differences between a row's counts and those of the first row of its name. */
struct differences {
	double sum;
	double absolute;
	double squares;
	double larger; /* sums the larger of the two counts */
};

struct copy {
	double pairs;
	struct differences exact; /* in intervals in which neither was multiplexed */
	struct differences printed;
	struct differences divided; /* by their percentages, in case perf did not scale them */
};

/* The rows of one name and place in the current interval. */
struct sighting {
	const struct perfstat_line *first; /* it is only used while the differences are summed */
	guint rows;
};

struct perfstat_namesakes {
	guint64 time_ns;
	GHashTable *sightings;
	GHashTable *copies; /* by event and number; in the end, only those that differ */
};

static const struct sighting *sight(struct perfstat_namesakes *namesakes,
				    const struct perfstat_line *line)
{
	char *key = g_strjoin("\n", line->name->printed, line->place, line->cgroup, NULL);
	struct sighting *sighting;

	if (line->time_ns != namesakes->time_ns)
		g_hash_table_remove_all(namesakes->sightings);
	namesakes->time_ns = line->time_ns;
	sighting = g_hash_table_lookup(namesakes->sightings, key);
	if (sighting) {
		g_free(key);
	} else {
		sighting = g_new0(struct sighting, 1);
		sighting->first = line;
		g_hash_table_insert(namesakes->sightings, key, sighting);
	}
	sighting->rows++;
	return sighting;
}

static char *name_copy(const struct perfstat_line *line, guint number)
{
	return g_strdup_printf("%s\n%u", line->name->event, number);
}

static void add_difference(struct differences *differences, double first, double other)
{
	differences->sum += other - first;
	differences->absolute += fabs(other - first);
	differences->squares += (other - first) * (other - first);
	differences->larger += fmax(first, other);
}

static void compare(struct perfstat_namesakes *namesakes, const struct sighting *sighting,
		    const struct perfstat_line *line)
{
	const struct perfstat_line *first = sighting->first;
	g_autofree char *key = name_copy(line, sighting->rows);
	struct copy *copy = g_hash_table_lookup(namesakes->copies, key);

	if (first->state != PERFSTAT_COUNTED || line->state != PERFSTAT_COUNTED)
		return;
	if (!copy) {
		copy = g_new0(struct copy, 1);
		g_hash_table_insert(namesakes->copies, g_steal_pointer(&key), copy);
	}
	copy->pairs++;
	if (first->percent >= 100 && line->percent >= 100)
		add_difference(&copy->exact, first->value, line->value);
	add_difference(&copy->printed, first->value, line->value);
	add_difference(&copy->divided, first->value * 100 / fmax(first->percent, 1),
		       line->value * 100 / fmax(line->percent, 1));
}

static gboolean estimates_differ(const struct differences *differences)
{
	double gap = fabs(differences->sum);

	return gap > ESTIMATE_PART * differences->larger &&
	       gap > STANDARD_ERRORS * sqrt(differences->squares);
}

static gboolean is_same_event(void *key, void *value, void *data)
{
	const struct copy *copy = value;
	double slack = READING_COUNT * copy->pairs;

	if (copy->exact.absolute > READING_PART * copy->exact.larger + slack)
		return FALSE;
	return !estimates_differ(&copy->printed) || !estimates_differ(&copy->divided);
}

struct perfstat_namesakes *perfstat_namesakes_new(const GPtrArray *lines)
{
	struct perfstat_namesakes *namesakes = g_new0(struct perfstat_namesakes, 1);

	namesakes->sightings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	namesakes->copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	for (guint i = 0; i < lines->len; i++) {
		const struct perfstat_line *line = lines->pdata[i];
		const struct sighting *sighting = sight(namesakes, line);

		if (sighting->rows > 1 && !perfstat_name_is_clock(line->name))
			compare(namesakes, sighting, line);
	}
	g_hash_table_foreach_remove(namesakes->copies, is_same_event, NULL);
	g_hash_table_remove_all(namesakes->sightings);
	return namesakes;
}

void perfstat_namesakes_free(struct perfstat_namesakes *namesakes)
{
	g_hash_table_unref(namesakes->sightings);
	g_hash_table_unref(namesakes->copies);
	g_free(namesakes);
}

guint perfstat_namesakes_number(struct perfstat_namesakes *namesakes,
				const struct perfstat_line *line)
{
	g_autofree char *key = NULL;
	guint number;

	if (!g_hash_table_size(namesakes->copies))
		return 0;
	number = sight(namesakes, line)->rows;
	key = name_copy(line, number);
	return g_hash_table_contains(namesakes->copies, key) ? number : 0;
}
