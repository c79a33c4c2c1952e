// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: traces SHAPE MEGABYTES >FILE
 * Writes a long trace for the reader's benchmarks, laid out as the module does it: shuffled laps
 * on each CPU, and rounds in which the records come CPU by CPU. The number of slices goes to stderr.
 */
#include "../../unit/support/facts.h"

#include <appfp/packed.h>
#include <stdio.h>
#include <stdlib.h>

#include "input/trace/slice.h"

#define INTERVAL (5 * MS)
#define ROUND_INTERVALS 10
#define ROOM 4
#define MOST_CPUS 256
#define MOST_ROTATING 300
#define PHASE_INTERVALS 200
#define CALLS 6	      /* different ones in a slice, at most */
#define REPERTOIRE 40 /* of a program */
#define TEXT 0x400000
#define NAMES 33000
#define BUSY_EVENTS 4 /* the other software events of a real slice are nearly always zero */

static const char *const software[] = {
	"task-clock",
	"page-faults",
	"context-switches",
	"cpu-migrations",
	"minor-faults",
	"major-faults",
	"exceptions:page_fault_kernel",
	"kmem:mm_page_alloc",
	"filemap:mm_filemap_add_to_page_cache",
	"writeback:writeback_dirty_folio",
	"tlb:tlb_flush",
	"block:block_bio_queue",
	"sched:sched_waking",
	"block:block_rq_issue",
	"net:net_dev_xmit",
	"net:netif_receive_skb",
	"signal:signal_deliver",
	"tcp:tcp_retransmit_skb",
	"vmscan:mm_vmscan_direct_reclaim_begin",
};

static const struct shape {
	const char *name;
	guint cpus;
	guint rotating; /* with none there is no PMU, and system calls are counted */
	guint software;
	guint programs;	 /* with one, a command is recorded, and otherwise the machine */
	guint life;	 /* of a process, in intervals, on average; 0 for ever */
	gboolean facts;	 /* discovery and samples */
	gboolean causes; /* and counts as sparse as those of a real default recording */
} shapes[] = {
	{ "rotating", 1, MOST_ROTATING, 6, 1, .life = 0 },
	{ "no-pmu", 1, 0, 13, 1, .life = 0 },
	{ "cpus", 16, MOST_ROTATING, 6, 20, .life = 1000 },
	{ "processes", 8, 40, 6, 30, .life = 4 },
	{ "programs", 8, 40, 6, 2000, .life = 100 },
	{ "discovery", 4, 40, 6, 50, 4, .facts = TRUE },
	{ "default", 16, 0, G_N_ELEMENTS(software), 50, 1000, .causes = TRUE },
	{ "large", MOST_CPUS, MOST_ROTATING, 6, 2000, 100, .causes = TRUE },
	/* Each process of these two has a new name, until there have been NAMES. */
	{ "names", 8, 0, G_N_ELEMENTS(software), NAMES, 4, .causes = TRUE },
	{ "names-pmu", 8, 40, 6, NAMES, 4, .causes = TRUE },
}, *shape;

static struct cpu {
	GByteArray *ring;
	guint16 lap[MOST_ROTATING];
	guint turn;
	guint64 thread; /* the id of its process and image too; 0 between two */
	guint program;
} cpus[MOST_CPUS];

static guint64 now, last_id = 1;

/* GLib's generator would take longer than the reader does. */
static guint draw(guint below)
{
	static guint64 state = 1;

	state = state * G_GUINT64_CONSTANT(6364136223846793005) + 1442695040888963407;
	return (state >> 32) * below >> 32;
}

static guint first_rotating(void)
{
	return 1 + shape->software;
}

/* Events count up: the reference, software, the rotating ones or `syscalls`, and the sampled. */
static guint sampled_index(void)
{
	return first_rotating() + MAX(shape->rotating, 1);
}

static void announce_causes(GByteArray *preamble)
{
	struct appfp_recording_info *last = (void *)(preamble->data + preamble->len);

	last[-1].flags |= APPFP_RECORDING_CAUSES | APPFP_RECORDING_TICKS;
}

static GByteArray *begin(void)
{
	gboolean command = shape->programs == 1 || shape->facts;
	GByteArray *trace = build_preamble(command ? APPFP_SCOPE_COMMAND : APPFP_SCOPE_MACHINE,
					   INTERVAL);
	struct appfp_event_info event = { .role = APPFP_ROLE_REFERENCE,
					  .type = shape->rotating ? 0 : APPFP_TYPE_OWN };

	((struct appfp_trace_header *)trace->data)->version = APPFP_TRACE_VERSION;
	if (shape->causes)
		announce_causes(trace);
	build_event(trace, event, shape->rotating ? "instructions" : "user-share");
	for (guint i = 0; i < shape->software; i++) {
		event = (struct appfp_event_info){
			.index = 1 + i, .flags = APPFP_EVENT_PREDICTED | (i ? 0 : APPFP_EVENT_CLOCK)
		};
		build_event(trace, event, software[i]);
	}
	for (guint i = 0; i < shape->rotating; i++) {
		g_autofree char *name = g_strdup_printf("r%04x", 0x100 + i);

		event = (struct appfp_event_info){ .index = first_rotating() + i,
						   .flags = APPFP_EVENT_HARDWARE };
		build_event(trace, event, name);
	}
	event = (struct appfp_event_info){ .index = first_rotating(),
					   .flags = APPFP_EVENT_PREDICTED,
					   .type = APPFP_TYPE_OWN,
					   .config = { APPFP_OWN_SYSCALLS } };
	if (!shape->rotating)
		build_event(trace, event, "syscalls");
	if (shape->facts) {
		event = (struct appfp_event_info){ .index = sampled_index(),
						   .role = APPFP_ROLE_SAMPLED };
		build_event(trace, event, "cycles");
		FACT(trace, DISCOVERY, 0, NULL, discovery_info, .watch = APPFP_WATCH_OBJECTS);
	}
	build_program(trace, 0, 1, 0, "sh");
	return trace;
}

/* It reads a library that all read, and writes a file and a pipe that are its own. */
static void use_files(struct cpu *cpu)
{
	g_autofree char *file = g_strdup_printf("/build/%" G_GUINT64_FORMAT ".o", cpu->thread);
	const char *const names[] = { "/usr/lib/libc.so.6", file, "pipe:[1]" };
	guint64 id = 0;

	for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
		id = i ? ++last_id : 1;
		facts_object(cpu->ring, now, id, i < 2 ? APPFP_OBJECT_FILE : APPFP_OBJECT_PIPE,
			     names[i]);
		facts_descriptor(cpu->ring, now, cpu->thread, id, APPFP_FD_OPEN);
		facts_traffic(cpu->ring, now, cpu->thread, id, i ? 0 : 832, i ? 4096 : 0);
	}
	facts_traffic(cpu->ring, now, 1, id, 4096, 0);
	FACT(cpu->ring, LOCK, now, NULL, lock, .thread = cpu->thread, .object = 1);
	FACT(cpu->ring, SIGNAL, now, NULL, signal, .thread = 1, .target = cpu->thread,
	     .pid = BUILD_PID + 1, .target_pid = BUILD_PID + cpu->thread, .signal = SIGUSR1);
	FACT(cpu->ring, MAP, now, "/usr/lib/libc.so.6", map, .start = TEXT, .end = 2 * TEXT,
	     .pid = BUILD_PID + cpu->thread);
	FACT(cpu->ring, MARK, now, file, mark_info, .thread = cpu->thread, .kind = draw(2));
}

/* It talks to the root over TCP, from a port that others have had before. */
static void use_sockets(struct cpu *cpu)
{
	g_autofree char *client = g_strdup_printf("::1 %u", 32768 + draw(28232));
	GByteArray *bytes = cpu->ring;
	guint64 near = ++last_id, far = ++last_id;

	SOCKET(now, near, APPFP_SOCKET_CONNECT, client, "::1 80");
	SOCKET(now, far, APPFP_SOCKET_SEEN, "::1 80", client, .accepted = TRUE);
	facts_traffic(bytes, now, cpu->thread, near, 1000, 100);
	facts_traffic(bytes, now, 1, far, 100, 1000);
}

static void start_process(struct cpu *cpu)
{
	g_autofree char *name = NULL;

	cpu->thread = ++last_id;
	cpu->program = shape->programs == NAMES ? last_id % NAMES : draw(1 + draw(shape->programs));
	name = g_strdup_printf("program%u", cpu->program);
	build_program(cpu->ring, now, cpu->thread, 1, name);
	if (shape->facts) {
		use_files(cpu);
		use_sockets(cpu);
	}
}

static guint next_in_lap(struct cpu *cpu)
{
	guint at = cpu->turn++ % shape->rotating, other = at + draw(shape->rotating - at);
	guint chosen = cpu->lap[other];

	cpu->lap[other] = cpu->lap[at];
	return cpu->lap[at] = chosen;
}

/* Each event has a level in each phase of each program, and a fifth of that as noise. */
static __u64 entry(const struct cpu *cpu, guint index, guint phase, guint64 scale)
{
	guint level = 1 + (index * 7 + cpu->program * 3 + phase * (1 + index % 5)) % 11;

	return APPFP_ENTRY(index, scale * level * (900 + draw(200)) / 1000);
}

static void add_calls(const struct cpu *cpu, struct appfp_slice *slice)
{
	__u64 *calls = slice->entries + slice->nr_counts;
	guint call = 0;

	for (guint left = draw(CALLS + 1); left; left--) {
		guint count = 1 + draw(30);

		call += 1 + draw(REPERTOIRE / CALLS);
		calls[slice->nr_calls++] = APPFP_ENTRY(cpu->program % 100 + call, count);
	}
}

/* Its kernel ticks fall in one call. It waits for the disk, a timer, or the next CPU's program. */
static void add_causes(const struct cpu *cpu, struct appfp_slice *slice)
{
	static const struct appfp_wait kinds[] = {
		{ .reason = APPFP_WAIT_CPU,
		  .call = APPFP_NO_CALL,
		  .party.type = APPFP_PARTY_MEMBER },
		{ .reason = APPFP_WAIT_CONNECTED, .call = 45, .party.type = APPFP_PARTY_MEMBER },
		{ .reason = APPFP_WAIT_IO, .call = 74 },
		{ .reason = APPFP_WAIT_CALL, .call = 230 },
	};
	struct appfp_slice_causes *causes =
		(void *)(slice->entries + slice->nr_counts + slice->nr_calls);
	guint64 other = cpus[(cpu - cpus + 1) % shape->cpus].thread ?: 1;
	struct appfp_wait *wait;

	slice->flags |= APPFP_SLICE_CAUSES;
	*causes = (struct appfp_slice_causes){ .nr_entries = slice->kernel_ticks > 0 };
	causes->entries[0] = APPFP_ENTRY(cpu->program % 100 + draw(3), slice->kernel_ticks);
	wait = (void *)(causes->entries + causes->nr_entries);
	for (guint kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
		if (draw(1 + 3 * kind))
			continue;
		*wait = kinds[kind];
		wait->count = 1;
		wait->ns = wait->longest_ns = kind ? 1 + draw(9999) : slice->wait_ns;
		if (wait->party.type) {
			wait->party.pid = BUILD_PID + other;
			wait->party.member.process = wait->party.member.image = other;
		}
		causes->nr_waits++;
		wait++;
	}
}

static gboolean has_happened(guint event)
{
	return !draw(shape->causes && event > BUSY_EVENTS ? event * event : event);
}

/* The slice lists only the events that are not predicted. */
static void put_slice(GByteArray *ring, struct appfp_slice *slice)
{
	const struct appfp_slice_causes *causes = slice_causes(slice);
	struct appfp_slice_parts parts = {
		.slice = slice,
		.interval_start = BUILD_START + now,
		.calls = slice->entries + slice->nr_counts,
		.cause_entries = causes->entries,
		.nr_cause_entries = causes->nr_entries,
		.waits = slice_waits(causes),
		.nr_waits = causes->nr_waits,
	};
	union {
		struct appfp_packed_slice packed;
		guint8 bytes[2048];
	} record;

	slice->flags = APPFP_PACKED_PREDICTED;
	appfp_pack_slice(&record.packed, &parts);
	g_byte_array_append(ring, record.bytes, record.packed.head.size);
}

static void run(struct cpu *cpu, guint number)
{
	union {
		struct appfp_slice slice;
		char room[1024];
	} record;
	struct appfp_slice *slice = &record.slice;
	guint phase = now / INTERVAL / PHASE_INTERVALS % 3, kernel = draw(3) + 6 * phase;

	*slice = (struct appfp_slice){
		.head = { APPFP_RECORD_SLICE, 0, number, BUILD_START + now + INTERVAL - draw(999) },
		.thread = cpu->thread,
		.image = cpu->thread,
		.interval = now / INTERVAL,
		.start = BUILD_START + now + draw(9999),
		.cpu_ns = INTERVAL - 20000 - draw(99999),
		.wait_ns = draw(9999),
		.user_ticks = shape->rotating ? 1 : 20 - kernel,
		.kernel_ticks = shape->rotating ? 0 : kernel,
	};
	if (shape->rotating)
		slice->entries[slice->nr_counts++] = entry(cpu, 0, phase, 2000000);
	for (guint i = 0; i < MIN(shape->rotating, ROOM); i++)
		slice->entries[slice->nr_counts++] = entry(cpu, first_rotating() + next_in_lap(cpu),
							   phase, 10000);
	for (guint i = 2; i <= shape->software; i++) {
		slice->entries[slice->nr_counts] = entry(cpu, i, phase, has_happened(i) ? 10 : 0);
		slice->nr_counts += APPFP_ENTRY_VALUE(slice->entries[slice->nr_counts]) > 0;
	}
	if (!shape->rotating)
		add_calls(cpu, slice);
	if (shape->causes)
		add_causes(cpu, slice);
	put_slice(cpu->ring, slice);
}

static void run_interval(struct cpu *cpu, guint number)
{
	if (!cpu->thread)
		start_process(cpu);
	for (guint i = 0; shape->facts && i < 2; i++)
		FACT(cpu->ring, SAMPLE, now + i * MS, NULL, sample, .thread = cpu->thread,
		     .image = cpu->thread, .pid = BUILD_PID + cpu->thread,
		     .tid = BUILD_PID + cpu->thread, .event = sampled_index(),
		     .flags = APPFP_SAMPLE_IP, .period = 1000000, .ip = TEXT + draw(TEXT));
	run(cpu, number);
	if (shape->life && !draw(shape->life)) {
		build_exit(cpu->ring, now + INTERVAL, cpu->thread, 0);
		cpu->thread = 0;
	}
}

static size_t drain(GByteArray *ring)
{
	size_t size = ring->len;

	if (size && !fwrite(ring->data, size, 1, stdout)) {
		perror("traces");
		exit(EXIT_FAILURE);
	}
	g_byte_array_set_size(ring, 0);
	return size;
}

static size_t run_round(GByteArray *rounds)
{
	size_t size = 0;

	for (guint i = 0; i < ROUND_INTERVALS; i++, now += INTERVAL)
		for (guint number = 0; number < shape->cpus; number++)
			run_interval(&cpus[number], number);
	for (guint number = 0; number < shape->cpus; number++)
		size += drain(cpus[number].ring);
	build_round(rounds, now - MS);
	return size + drain(rounds);
}

int main(int argc, char **argv)
{
	g_autoptr(GByteArray) trace = NULL;

	for (guint i = 0; argc == 3 && i < G_N_ELEMENTS(shapes); i++)
		if (g_str_equal(argv[1], shapes[i].name))
			shape = &shapes[i];
	if (!shape) {
		g_printerr("usage: traces SHAPE MEGABYTES >FILE\n");
		return 2;
	}
	trace = begin();
	for (guint number = 0; number < shape->cpus; number++) {
		cpus[number].ring = g_byte_array_new();
		build_cpu(trace, number, shape->rotating ? "cpu" : "");
		for (guint i = 0; i < shape->rotating; i++)
			cpus[number].lap[i] = i;
	}
	for (size_t size = drain(trace); (double)size < g_ascii_strtod(argv[2], NULL) * 1e6;)
		size += run_round(trace);
	g_printerr("%" G_GUINT64_FORMAT "\n", now / INTERVAL * shape->cpus);
	return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
