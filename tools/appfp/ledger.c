// SPDX-License-Identifier: GPL-2.0-only
#include "ledger.h"

#include <time.h>

#include "cli.h"
#include "events/event.h"
#include "text/text.h"

/* The stream comes straight from a module of our version, so each record is whole. */

static gint64 read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

struct ledger *ledger_new(bool named_events)
{
	struct ledger *ledger = g_new0(struct ledger, 1);

	ledger->framer = framer_new();
	ledger->processes = g_hash_table_new(NULL, NULL);
	ledger->named_events = named_events;
	ledger->opened_ns = read_clock(CLOCK_MONOTONIC);
	ledger->opened_cpu_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID);
	return ledger;
}

void ledger_free(struct ledger *ledger)
{
	framer_free(ledger->framer);
	g_hash_table_unref(ledger->processes);
	g_free(ledger);
}

static void see_event(struct ledger *ledger, const struct appfp_event_info *event)
{
	ledger->sampling |= event->role == APPFP_ROLE_SAMPLED;
	if (event->error && ledger->named_events && !(event->flags & APPFP_EVENT_IMPLIED))
		cli_say("'%s' is not counted: %s", event->name,
			event_failure_cause(event->type, (int)event->error, ledger->has_pmu));
}

static void see_loss(struct ledger *ledger, const struct appfp_lost *lost)
{
	if (lost->kind < G_N_ELEMENTS(ledger->lost))
		ledger->lost[lost->kind] += lost->count;
}

static void see(struct ledger *ledger, const void *record)
{
	const struct appfp_record *head = record;

	ledger->end_ns = MAX(ledger->end_ns, head->time);
	switch (head->type) {
	case APPFP_RECORD_SLICE:
		ledger->slices += !(((struct appfp_slice *)record)->flags &
				    APPFP_SLICE_PROVISIONAL);
		break;
	case APPFP_RECORD_SAMPLE:
		ledger->samples++;
		break;
	case APPFP_RECORD_THREAD:
	case APPFP_RECORD_FORK:
	case APPFP_RECORD_EXEC:
		g_hash_table_add(ledger->processes,
				 GSIZE_TO_POINTER(((struct appfp_task *)record)->process));
		break;
	case APPFP_RECORD_MACHINE:
		ledger->has_pmu = ((struct appfp_machine *)record)->flags & EVENT_HAS_COUNTERS;
		break;
	case APPFP_RECORD_RECORDING:
		ledger->start_ns = head->time;
		break;
	case APPFP_RECORD_EVENT:
		see_event(ledger, record);
		break;
	case APPFP_RECORD_LOST:
		see_loss(ledger, record);
		break;
	case APPFP_RECORD_END:
		ledger->survivors = ((struct appfp_end *)record)->survivors;
		ledger->module_ns = ((struct appfp_end *)record)->cost_ns;
		ledger->end_ns = ((struct appfp_end *)record)->counted_until ?: head->time;
		break;
	default:
		break;
	}
}

void ledger_feed(struct ledger *ledger, const void *bytes, size_t size)
{
	const struct appfp_record *record;

	ledger->bytes += size;
	framer_feed(ledger->framer, bytes, size);
	while ((record = framer_next(ledger->framer, NULL)))
		see(ledger, record);
}

static void append_count(GString *text, guint64 count, const char *noun, const char *verb)
{
	g_string_append_printf(text, ", %" G_GUINT64_FORMAT " %s%s%s", count, noun,
			       text_plural(count), verb);
}

/* Says whether there was any. */
static bool append_losses(GString *text, const struct ledger *ledger)
{
	static const char *const words[G_N_ELEMENTS(ledger->lost)][2] = {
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
	};
	gsize before = text->len;

	for (size_t kind = 0; kind < G_N_ELEMENTS(words); kind++)
		if (ledger->lost[kind] && words[kind][0])
			append_count(text, ledger->lost[kind], words[kind][0], words[kind][1]);
	if (ledger->lost[APPFP_LOSS_UNSAMPLED_NS])
		g_string_append_printf(
			text, ", %s of sampling with no counter",
			text_duration((double)ledger->lost[APPFP_LOSS_UNSAMPLED_NS]).text);
	return text->len > before;
}

char *ledger_describe(const struct ledger *ledger)
{
	GString *text =
		g_string_new(text_duration((double)(ledger->end_ns - ledger->start_ns)).text);
	guint processes = g_hash_table_size(ledger->processes);

	g_string_append_printf(text, ", %u process%s", processes, processes == 1 ? "" : "es");
	append_count(text, ledger->slices, "slice", "");
	if (ledger->sampling)
		append_count(text, ledger->samples, "sample", "");
	g_string_append_printf(text, ", %s",
			       text_bytes(ledger->packed_bytes ?: ledger->bytes).text);
	if (!append_losses(text, ledger) && !ledger->cut_short)
		g_string_append(text, ", nothing lost");
	if (ledger->cut_short)
		g_string_append(text, ", cut short");
	return g_string_free(text, FALSE);
}

char *ledger_cost(const struct ledger *ledger)
{
	double cost = (double)(read_clock(CLOCK_PROCESS_CPUTIME_ID) - ledger->opened_cpu_ns) +
		      (double)ledger->module_ns;
	double span = (double)(read_clock(CLOCK_MONOTONIC) - ledger->opened_ns);

	return g_strdup_printf("cost at least %s of CPU time (%s%% of one CPU for %s)",
			       text_duration(cost).text, text_count(100 * cost / span).text,
			       text_duration(span).text);
}
