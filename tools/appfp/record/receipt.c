// SPDX-License-Identifier: GPL-2.0-only
#include "receipt.h"

#include <appfp/packed.h>
#include <time.h>

#include "../cli.h"
#include "input/event.h"
#include "util/text.h"

/* The stream comes straight from a module of our version, so each record is whole. */

static gint64 read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

struct receipt *receipt_new(bool named_events)
{
	struct receipt *receipt = g_new0(struct receipt, 1);

	receipt->processes = g_hash_table_new(NULL, NULL);
	receipt->named_events = named_events;
	receipt->opened_ns = read_clock(CLOCK_MONOTONIC);
	receipt->opened_cpu_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID);
	return receipt;
}

void receipt_free(struct receipt *receipt)
{
	g_hash_table_unref(receipt->processes);
	g_free(receipt);
}

static void see_event(struct receipt *receipt, const struct appfp_event_info *event)
{
	receipt->sampling |= event->role == APPFP_ROLE_SAMPLED;
	if (event->error && receipt->named_events && !(event->flags & APPFP_EVENT_IMPLIED))
		cli_say("'%s' is not counted: %s", event->name,
			event_failure_cause(event->type, (int)event->error, receipt->has_pmu));
}

/* A command's own output may follow, so this is said as it happens. */
static void see_counters(struct receipt *receipt, const struct appfp_counters_info *info)
{
	if (info->since == receipt->counters_since)
		return;
	receipt->counters_since = info->since;
	if (info->state == APPFP_COUNTERS_LACKED)
		cli_say("%s (pid %u) has the hardware counters: until it ends, multiplexed events are not counted",
			info->comm, info->pid);
	else if (info->state == APPFP_COUNTERS_REGAINED)
		cli_say("%s (pid %u) has ended, so multiplexed events are counted from now on",
			info->comm, info->pid);
}

static void see_loss(struct receipt *receipt, const struct appfp_lost *lost)
{
	if (lost->kind < G_N_ELEMENTS(receipt->lost))
		receipt->lost[lost->kind] += lost->count;
}

void receipt_see(struct receipt *receipt, const void *record)
{
	const struct appfp_record *head = record;

	receipt->end_ns = MAX(receipt->end_ns, head->time);
	switch (head->type) {
	case APPFP_RECORD_PACKED_SLICE:
		receipt->slices += !(((struct appfp_packed_slice *)record)->fields[0] &
				     APPFP_PACKED_PROVISIONAL);
		break;
	case APPFP_RECORD_SAMPLE:
		receipt->samples++;
		break;
	case APPFP_RECORD_THREAD:
	case APPFP_RECORD_FORK:
	case APPFP_RECORD_EXEC:
		g_hash_table_add(receipt->processes,
				 GSIZE_TO_POINTER(((struct appfp_task *)record)->process));
		break;
	case APPFP_RECORD_MACHINE:
		receipt->has_pmu = ((struct appfp_machine *)record)->flags & EVENT_HAS_COUNTERS;
		break;
	case APPFP_RECORD_RECORDING:
		receipt->start_ns = head->time;
		break;
	case APPFP_RECORD_EVENT:
		see_event(receipt, record);
		break;
	case APPFP_RECORD_COUNTERS:
		see_counters(receipt, record);
		break;
	case APPFP_RECORD_LOST:
		see_loss(receipt, record);
		break;
	case APPFP_RECORD_END:
		receipt->survivors = ((struct appfp_end *)record)->survivors;
		receipt->module_ns = ((struct appfp_end *)record)->cost_ns;
		receipt->end_ns = ((struct appfp_end *)record)->counted_until ?: head->time;
		break;
	default:
		break;
	}
}

static void append_count(GString *text, guint64 count, const char *noun, const char *verb)
{
	g_string_append_printf(text, ", %" G_GUINT64_FORMAT " %s%s%s", count, noun,
			       text_plural(count), verb);
}

/* Says whether there was any. */
static bool append_losses(GString *text, const struct receipt *receipt)
{
	static const char *const words[G_N_ELEMENTS(receipt->lost)][2] = {
		[APPFP_LOSS_RECORDS] = { "record", " lost" },
		[APPFP_LOSS_SAMPLES] = { "sample", " lost" },
		[APPFP_LOSS_THREADS] = { "thread", " not followed" },
		[APPFP_LOSS_DRIVER] = { "sample", " dropped by the PMU's driver" },
		[APPFP_LOSS_THROTTLES] = { "throttle", " by the kernel (raise --period)" },
		[APPFP_LOSS_UNSAMPLED_EXECS] = { "set-id program", " not sampled" },
		[APPFP_LOSS_MAPS] = { "mapping", " lost" },
		[APPFP_LOSS_CPUS] = { "CPU", " not recorded" },
		[APPFP_LOSS_MARKS] = { "mark", " lost" },
		[APPFP_LOSS_FACTS] = { "fact", " of discovery lost" },
		[APPFP_LOSS_RENAMES] = { "rename", " lost" },
		[APPFP_LOSS_WITHHELD] = { "privileged thread", " with details withheld (--user)" },
		[APPFP_LOSS_REQUESTS] = { "request", " not timed" },
	};
	gsize before = text->len;

	for (size_t kind = 0; kind < G_N_ELEMENTS(words); kind++)
		if (receipt->lost[kind] && words[kind][0])
			append_count(text, receipt->lost[kind], words[kind][0], words[kind][1]);
	if (receipt->lost[APPFP_LOSS_UNSAMPLED_NS])
		g_string_append_printf(
			text, ", %s of sampling with no counter",
			text_duration((double)receipt->lost[APPFP_LOSS_UNSAMPLED_NS]).text);
	return text->len > before;
}

char *receipt_describe(const struct receipt *receipt)
{
	GString *text =
		g_string_new(text_duration((double)(receipt->end_ns - receipt->start_ns)).text);
	guint processes = g_hash_table_size(receipt->processes);

	g_string_append_printf(text, ", %u process%s", processes, processes == 1 ? "" : "es");
	append_count(text, receipt->slices, "slice", "");
	if (receipt->sampling)
		append_count(text, receipt->samples, "sample", "");
	g_string_append_printf(text, ", %s",
			       text_bytes(receipt->packed_bytes ?: receipt->bytes).text);
	if (!append_losses(text, receipt) && !receipt->cut_short)
		g_string_append(text, ", nothing lost");
	if (receipt->cut_short)
		g_string_append(text, ", cut short");
	return g_string_free(text, FALSE);
}

char *receipt_cost(const struct receipt *receipt)
{
	double cost = (double)(read_clock(CLOCK_PROCESS_CPUTIME_ID) - receipt->opened_cpu_ns) +
		      (double)(receipt->module_ns + receipt->unwinder_ns);
	double span = (double)(read_clock(CLOCK_MONOTONIC) - receipt->opened_ns);

	return g_strdup_printf("cost at least %s of CPU time (%s%% of one CPU for %s)",
			       text_duration(cost).text, text_count(100 * cost / span).text,
			       text_duration(span).text);
}
