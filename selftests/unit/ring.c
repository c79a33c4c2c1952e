// SPDX-License-Identifier: GPL-2.0-only
/* Seeded properties of the module's ring, and of its stream from the hooks to read(). */
#include "support/kernel.h"

/* The kernel is built without this warning. */
#pragma GCC diagnostic ignored "-Wsign-compare"
#include "../../kmod/stream/reader.c"
#include "../../kmod/stream/stream.c"

#define RING_BYTES 1024
#define LONGEST 200
#define MOST_RECORDS 20000

/* Its bytes follow from its lane and its number. */
struct numbered {
	struct appfp_record head;
	u32 number;
	u16 amended;
	u16 reserved;
	guint8 bytes[LONGEST];
};

typedef void interrupt_fn(void);

enum amendment {
	UNTRIED,
	REFUSED,
	PROMISED,
};

static struct appfp_stream stream;
static struct appfp_reader reader;
static GByteArray *taken;
static u64 made[nr_cpu_ids][APPFP_LANES];
static struct appfp_spot spots[nr_cpu_ids][MOST_RECORDS];
static guint8 amendments[nr_cpu_ids][MOST_RECORDS];
static _Atomic u64 ticks;
static __thread GRand *dice;
static __thread interrupt_fn *interruption;

static guint roll(guint bound)
{
	return g_rand_int_range(dice, 0, (gint32)bound);
}

static void check_against_a_queue(u64 size, u64 start)
{
	g_autofree char *data = g_malloc(size);
	struct appfp_ring ring = { data, size, start, start };
	g_autoptr(GString) queue = g_string_new(NULL);

	for (int step = 0; step < 500; step++) {
		u64 length = 1 + roll(roll(4) ? size / 2 : size + 1), wanted = roll(queue->len + 1);
		u64 end = appfp_ring_head(&ring) - (queue->len - wanted), piece;
		gboolean fits = queue->len - wanted + length <= size;
		const char *oldest;
		char bytes[257];

		for (; (piece = appfp_ring_peek(&ring, end, &oldest)); wanted -= piece) {
			g_assert_cmpuint(piece, <=, wanted);
			piece = 1 + roll(piece);
			g_assert_cmpmem(oldest, piece, queue->str, piece);
			appfp_ring_consume(&ring, piece);
			g_string_erase(queue, 0, (gssize)piece);
		}
		g_assert_cmpuint(wanted, ==, 0);
		for (u64 i = 0; i < length; i++)
			bytes[i] = (char)roll(256);
		g_assert_cmpint(appfp_ring_put(&ring, bytes, length), ==, fits);
		g_string_append_len(queue, bytes, fits ? (gssize)length : 0);
		g_assert_cmpuint(appfp_ring_used(&ring), ==, queue->len);
	}
}

static void test_ring_is_a_queue(void)
{
	struct appfp_ring zeroed = {};

	g_assert_false(appfp_ring_put(&zeroed, "x", 1));
	for (guint seed = 0; seed < 100; seed++) {
		dice = g_rand_new_with_seed(seed);
		check_against_a_queue(4 << roll(7), seed % 2 ? G_MAXUINT32 - roll(999) : 0);
		g_rand_free(dice);
	}
}

/* So fast a clock leaves the promise no slack. Whatever interrupts comes after its reading. */
static u64 local_clock(void)
{
	interrupt_fn *interrupt = interruption;
	u64 now = ++ticks * PROMISE_SLACK_NS;

	interruption = NULL;
	if (interrupt)
		interrupt();
	return now;
}

/* Now and then the buffer has a page that cannot be written. */
static size_t copy_to_user(void *to, const void *from, size_t size)
{
	size_t left = roll(16) ? 0 : 1 + roll(size);

	memcpy(to, from, size - left);
	return left;
}

static struct numbered numbered(int cpu, int lane, u64 number)
{
	size_t length = (number * 37 + cpu) % (LONGEST / 8 + 1) * 8;
	struct numbered record = {
		.head = appfp_head(APPFP_RECORD_SLICE + lane,
				   offsetof(struct numbered, bytes) + length, 0),
		.number = number,
	};

	for (size_t i = 0; i < length; i++)
		record.bytes[i] = number + i * (1 + cpu + nr_cpu_ids * lane);
	return record;
}

/* No NMI takes a stack, so one capture never interrupts another. */
static void capture(const struct numbered *record)
{
	void *room = NULL;

	if (!this_cpu_ptr(stream.cpus)->lanes[APPFP_LANE_CAPTURES].busy)
		room = appfp_stream_reserve_capture(&stream);
	if (room)
		appfp_stream_commit_capture(&stream, memcpy(room, record, record->head.size));
	else
		made[this_cpu][APPFP_LANE_CAPTURES]--;
}

static void put_in_place(const struct numbered *record)
{
	size_t size = record->head.size;
	struct appfp_record *room = appfp_stream_open(&stream, record->head.type, size);

	memcpy(room + 1, &record->number, size - sizeof(*room));
	appfp_stream_close(&stream, room, size);
}

/* Mostly the latest record, but also one whose room has long been reused. */
static void amend_one(u32 latest)
{
	u32 number = latest - roll(roll(4) ? 1 : MIN(latest + 1, 50));
	bool is_sure = appfp_stream_amend(&stream, spots[this_cpu][number],
					  offsetof(struct numbered, amended), 1);

	amendments[this_cpu][number] = MAX(amendments[this_cpu][number],
					   is_sure ? PROMISED : REFUSED);
}

static void put_record(struct numbered *record)
{
	if (appfp_stream_lane(&stream)->busy) {
		appfp_stream_put(&stream, &record->head);
		return;
	}
	if (record->head.size <= APPFP_SMALL_RECORD)
		put_in_place(record);
	else
		spots[this_cpu][record->number] = appfp_stream_put(&stream, &record->head);
	if (roll(2))
		amend_one(record->number);
}

static void put_one(void)
{
	int lane = (int)roll(APPFP_LANES);
	struct numbered record = numbered(this_cpu, lane, made[this_cpu][lane]++);

	if (lane == APPFP_LANE_CAPTURES)
		capture(&record);
	else if (lane == APPFP_LANE_SAMPLES)
		appfp_stream_put_sample(&stream, (void *)&record);
	else
		put_record(&record);
}

static ssize_t read_some(void)
{
	char buffer[2 * RING_BYTES];
	size_t size = 1 + roll(roll(2) ? 30 : sizeof(buffer));
	gboolean ready = appfp_stream_is_readable(&stream);
	ssize_t got = appfp_reader_read(&reader, buffer, size);

	g_assert_cmpint(got, <=, size);
	g_assert_true(got || stream.stopped);
	g_assert_true(got != -EAGAIN || !ready);
	g_byte_array_append(taken, (void *)buffer, MAX(got, 0));
	return got;
}

static void read_a_round(void)
{
	on_timer(&stream.timer);
	while (read_some() != -EAGAIN)
		;
}

static u64 all_settled(struct appfp_reader *unused, u64 now)
{
	return now;
}

static void announce_nothing(struct appfp_reader *unused, u64 now)
{
}

static void describe_nothing(struct appfp_reader *unused)
{
}

static void begin(guint seed)
{
	static const struct appfp_reader_ops ops = { all_settled, announce_nothing,
						     describe_nothing, describe_nothing };

	dice = g_rand_new_with_seed(seed);
	taken = g_byte_array_new();
	memset(made, 0, sizeof(made));
	memset(spots, 0, sizeof(spots));
	memset(amendments, UNTRIED, sizeof(amendments));
	stream = (struct appfp_stream){};
	appfp_stream_init(&stream);
	appfp_stream_alloc(&stream, 1);
	appfp_reader_init(&reader, &stream, &ops, 0);
	stream.ring_size = RING_BYTES;
	stream.wake_at = RING_BYTES / 4;
	for (int cpu = 0; cpu < nr_cpu_ids; cpu++) {
		appfp_stream_add_cpu(&stream, cpu, true);
		appfp_stream_add_captures(&stream, cpu);
	}
}

static u64 kept_promises;

static void check_amendment(const struct numbered *record)
{
	enum amendment amendment = record->head.type - APPFP_RECORD_SLICE == APPFP_LANE_RECORDS ?
					   amendments[record->head.cpu][record->number] :
					   UNTRIED;

	if (amendment != REFUSED)
		g_assert_cmpuint(record->amended, ==, amendment == PROMISED);
	kept_promises += amendment == PROMISED;
}

static void check_numbered(const struct numbered *record, u64 *next)
{
	struct numbered truth = numbered((int)record->head.cpu,
					 record->head.type - APPFP_RECORD_SLICE, record->number);
	size_t length = truth.head.size - offsetof(struct numbered, bytes);

	g_assert_cmpuint(record->head.size, ==, truth.head.size);
	g_assert_cmpmem(record->bytes, length, truth.bytes, length);
	g_assert_cmpuint(record->number, >=, *next);
	*next = record->number + 1;
	check_amendment(record);
}

/*
 * Each record came whole, once and in its lane's order, or was counted as lost. None is older than
 * a ROUND before it, and END is the last. Returns the share that was lost.
 */
static double check_taken(void)
{
	u64 next[nr_cpu_ids][APPFP_LANES] = {}, known[APPFP_LANES] = {}, promise = 0, lost = 0;
	const struct appfp_record *record = NULL;

	for (size_t at = 0; at < taken->len; at += record->size) {
		const struct appfp_lost *loss = (void *)(taken->data + at);

		g_assert_true(!record || record->type != APPFP_RECORD_END);
		record = &loss->head;
		g_assert_cmpuint(record->time, >=, promise);
		if (record->type == APPFP_RECORD_ROUND) {
			promise = record->time;
		} else if (record->type == APPFP_RECORD_LOST) {
			known[loss->kind == APPFP_LOSS_SAMPLES] += loss->count;
			lost += loss->count;
		} else if (record->type != APPFP_RECORD_END) {
			int lane = record->type - APPFP_RECORD_SLICE;

			check_numbered((void *)record, &next[record->cpu][lane]);
			known[lane]++;
		}
	}
	g_assert_true(promise && record->type == APPFP_RECORD_END);
	for (int lane = 0; lane < APPFP_LANES; lane++)
		g_assert_cmpuint(known[lane], ==, made[0][lane] + made[1][lane] + made[2][lane]);
	return (double)lost / (known[0] + known[1]);
}

static double end(void)
{
	double lost;

	appfp_reader_last_call(&reader);
	reader.end.head = appfp_head(APPFP_RECORD_END, sizeof(reader.end), local_clock());
	appfp_stream_stop(&stream);
	while (read_some())
		;
	lost = check_taken();
	appfp_stream_free(&stream);
	g_byte_array_unref(taken);
	g_rand_free(dice);
	return lost;
}

/* The timer never fires here: a ring that fills must wake the reader itself. */
static void test_reader_that_keeps_up_loses_nothing(void)
{
	for (guint seed = 0; seed < 20; seed++) {
		begin(seed);
		for (int step = 0; step < 1000; step++) {
			this_cpu = (int)roll(nr_cpu_ids);
			put_one();
			while (appfp_stream_is_readable(&stream))
				read_some();
		}
		g_assert_cmpfloat(end(), ==, 0);
	}
}

/* In the midst of a write, an NMI writes too, or the reader on another CPU makes a whole round. */
static void test_any_interleaving(void)
{
	static interrupt_fn *const interruptions[16] = { put_one, read_a_round };

	for (guint seed = 0; seed < 200; seed++) {
		double lost;

		begin(seed);
		for (int step = 0; step < 1000; step++) {
			this_cpu = (int)roll(nr_cpu_ids);
			interruption = interruptions[roll(G_N_ELEMENTS(interruptions))];
			put_one();
			if (!roll(1 + seed % 20))
				read_some();
		}
		lost = end();
		g_assert_true(lost > 0 && lost < 0.5);
	}
	g_assert_cmpuint(kept_promises, >, 0);
}

static _Atomic int producers;

static void nap(void)
{
	g_usleep(20);
}

static void *produce(void *cpu)
{
	this_cpu = GPOINTER_TO_INT(cpu);
	dice = g_rand_new_with_seed(this_cpu);
	for (int i = 0; i < MOST_RECORDS; i++) {
		interruption = roll(50) ? NULL : nap;
		put_one();
	}
	g_rand_free(dice);
	producers--;
	return NULL;
}

static void test_concurrent_producers(void)
{
	GThread *threads[nr_cpu_ids];

	begin(1);
	read_a_round();
	producers = nr_cpu_ids;
	for (int cpu = 0; cpu < nr_cpu_ids; cpu++)
		threads[cpu] = g_thread_new(NULL, produce, GINT_TO_POINTER(cpu));
	while (producers)
		read_some();
	for (int cpu = 0; cpu < nr_cpu_ids; cpu++)
		g_thread_join(threads[cpu]);
	read_a_round();
	g_test_message("%.0f%% were lost", 100 * end());
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/ring/is-a-queue", test_ring_is_a_queue);
	g_test_add_func("/ring/reader-that-keeps-up-loses-nothing",
			test_reader_that_keeps_up_loses_nothing);
	g_test_add_func("/ring/any-interleaving", test_any_interleaving);
	g_test_add_func("/ring/concurrent-producers", test_concurrent_producers);
	return g_test_run();
}
