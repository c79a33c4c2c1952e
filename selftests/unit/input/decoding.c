// SPDX-License-Identifier: GPL-2.0-only
/*
 * A seeded property of the framer, the order and the decoder together: however a history is spread
 * over rings, padded by a later module and cut into reads, each slice counts once, under its name.
 */
#include "../support/builder.h"

#define CPUS 4
#define THREADS 6
#define STEPS 400

struct actor {
	guint64 id;
	guint64 image;
	guint64 open[CPUS]; /* the CPU time of its provisional slice there */
};

struct story {
	GRand *dice;
	GByteArray *bytes;
	GByteArray *rings[CPUS];
	struct actor actors[THREADS];
	guint64 now;
	guint64 ids;
	guint64 lost;
	GHashTable *truth;
};

static guint roll(struct story *story, guint bound)
{
	return g_rand_int_range(story->dice, 0, (gint32)bound);
}

/* Adds to the CPU time under "IMAGE/TID". */
static void add_time(GHashTable *sums, const char *image, guint tid, gint64 ns)
{
	char *key = g_strdup_printf("%s/%u", image, tid);

	g_hash_table_insert(sums, key, (char *)g_hash_table_lookup(sums, key) + ns);
}

static GHashTable *sums_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void run(struct story *story, struct actor *actor, guint cpu, gboolean provisional)
{
	g_autofree char *name = g_strdup_printf("p%u", (guint)actor->image);
	guint64 ns = 1 + roll(story, 1000);

	build_slice(story->rings[cpu],
		    (struct built_slice){ actor->id, actor->image, .end = story->now, .cpu = cpu,
					  .cpu_ns = actor->open[cpu] + ns,
					  .flags = provisional ? APPFP_SLICE_PROVISIONAL : 0 });
	actor->open[cpu] = provisional ? actor->open[cpu] + ns : 0;
	add_time(story->truth, name, BUILD_PID + actor->id, (gint64)ns);
}

static void close_slices(struct story *story, struct actor *actor)
{
	for (guint cpu = 0; cpu < CPUS; cpu++)
		if (actor->open[cpu])
			run(story, actor, cpu, FALSE);
	story->now++;
}

static void execute(struct story *story, struct actor *actor, GByteArray *ring)
{
	g_autofree char *name = g_strdup_printf("p%u", (guint)story->ids + 1);

	close_slices(story, actor);
	actor->image = ++story->ids;
	build_name(ring, APPFP_RECORD_IMAGE, story->now, actor->image, name);
	build_task(ring, APPFP_RECORD_EXEC, story->now,
		   (struct appfp_task){ .thread = actor->id, .image = actor->image });
}

/* The thread exits, and a child of the first takes its place. Its slices may close later. */
static void replace(struct story *story, struct actor *actor, GByteArray *ring)
{
	const struct actor *parent = story->actors;

	if (actor->id)
		build_exit(ring, story->now++, actor->id, 0);
	close_slices(story, actor);
	*actor = (struct actor){ .id = ++story->ids, .image = parent->image };
	build_task(ring, APPFP_RECORD_FORK, story->now,
		   (struct appfp_task){
			   .thread = actor->id, .image = actor->image, .parent = parent->id });
}

/* As a later module may write it: with more fields, and after a record of a new type. */
static void append_grown(struct story *story, const struct appfp_record *record)
{
	static const guint8 filler[APPFP_RECORD_MAX] = { [0 ... APPFP_RECORD_MAX - 1] = 0xa5 };
	guint extra = roll(story, 4) ? 0 : APPFP_RECORD_ALIGN * roll(story, 9);
	struct appfp_record head = *record;

	head.size += extra;
	g_byte_array_append(story->bytes, (const void *)&head, sizeof(head));
	g_byte_array_append(story->bytes, (const void *)(record + 1), record->size - sizeof(head));
	g_byte_array_append(story->bytes, filler, extra);
	head.type = (roll(story, 2) ? 0x7000 : 0xf000) + roll(story, 0x1000);
	if (!roll(story, 10))
		build_record(story->bytes, head, filler,
			     roll(story, 30) ? sizeof(head) + extra : APPFP_RECORD_MAX, NULL);
}

/* Takes from each ring all that is older than the promise, and some of the rest. */
static void drain(struct story *story, guint64 promise)
{
	for (guint i = 0, first = roll(story, CPUS); i < CPUS; i++) {
		GByteArray *ring = story->rings[(first + i) % CPUS];
		guint at = 0;

		while (at < ring->len) {
			const struct appfp_record *record = (const void *)(ring->data + at);

			if (record->time > BUILD_START + promise && !roll(story, 3))
				break;
			append_grown(story, record);
			at += record->size;
		}
		g_byte_array_remove_range(ring, 0, at);
	}
	build_round(story->bytes, promise);
}

static void step(struct story *story)
{
	guint which = roll(story, THREADS), cpu = roll(story, CPUS), deed = roll(story, 20);
	struct actor *actor = &story->actors[which];

	story->now += 1 + roll(story, 20 * MS);
	if (!actor->id || (which && deed == 0)) {
		replace(story, actor, story->rings[cpu]);
	} else if (deed == 1) {
		execute(story, actor, story->rings[cpu]);
	} else if (deed == 2) {
		build_loss(story->rings[cpu], story->now, APPFP_LOSS_SAMPLES, 1 + which);
		story->lost += 1 + which;
	} else if (deed == 3) {
		drain(story, story->now - MIN(story->now, roll(story, 100 * MS)));
	} else {
		run(story, actor, cpu, deed % 2);
	}
}

static void make(struct story *story)
{
	story->bytes = build_trace(APPFP_SCOPE_MACHINE);
	story->truth = sums_new();
	for (guint cpu = 0; cpu < CPUS; cpu++)
		story->rings[cpu] = g_byte_array_new();
	story->actors->id = ++story->ids;
	execute(story, story->actors, story->rings[0]);
	for (guint i = 0; i < STEPS; i++)
		step(story);
	drain(story, story->now);
	for (guint cpu = 0; cpu < CPUS; cpu++)
		g_byte_array_unref(story->rings[cpu]);
}

static void count_slice(const struct trace_slice *slice, void *sums)
{
	add_time(sums, slice->image->text, slice->thread->tid, (gint64)slice->record->cpu_ns);
}

static void expect_same(void *key, void *value, void *other)
{
	g_assert_cmpuint(GPOINTER_TO_SIZE(g_hash_table_lookup(other, key)), ==,
			 GPOINTER_TO_SIZE(value));
}

static void decode(struct story *story, guint largest_read)
{
	static const struct decoder_ops ops = { .slice = count_slice };
	const GByteArray *bytes = story->bytes;
	g_autoptr(GHashTable) sums = sums_new();
	struct trace *trace = trace_new();
	struct decoder *decoder = decoder_new(trace, &ops, sums);

	for (guint at = 0, size; at < bytes->len; at += size) {
		guint wanted = 1 + roll(story, largest_read);
		g_autofree void *copy = NULL;

		size = MIN(wanted, bytes->len - at);
		copy = g_memdup2(bytes->data + at, size);
		g_assert_true(decoder_feed(decoder, copy, size, NULL));
	}
	g_assert_true(decoder_finish(decoder, NULL));
	g_assert_cmpuint(trace->damaged + trace->cut_bytes, ==, 0);
	g_assert_cmpuint(trace->lost[APPFP_LOSS_SAMPLES], ==, story->lost);
	g_assert_cmpuint(g_hash_table_size(sums), ==, g_hash_table_size(story->truth));
	g_hash_table_foreach(story->truth, expect_same, sums);
	trace_free(trace);
}

static void test_each_slice_counts_once(void)
{
	for (guint seed = 0; seed < 150; seed++) {
		struct story story = { .dice = g_rand_new_with_seed(seed) };

		make(&story);
		decode(&story, 64 << seed % 12);
		g_hash_table_unref(story.truth);
		g_byte_array_unref(story.bytes);
		g_rand_free(story.dice);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/decoding/each-slice-counts-once", test_each_slice_counts_once);
	return g_test_run();
}
