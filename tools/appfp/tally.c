// SPDX-License-Identifier: GPL-2.0-only
#include "tally.h"

#include "cli.h"
#include "events/event.h"
#include "text/text.h"

/* The stream comes straight from a module of our version, so each record is whole. */

struct tally *tally_new(bool named_events)
{
	struct tally *tally = g_new0(struct tally, 1);

	tally->framer = framer_new();
	tally->processes = g_hash_table_new(NULL, NULL);
	tally->named_events = named_events;
	return tally;
}

void tally_free(struct tally *tally)
{
	framer_free(tally->framer);
	g_hash_table_unref(tally->processes);
	g_free(tally);
}

static void see_event(struct tally *tally, const struct appfp_event_info *event)
{
	tally->sampling |= event->role == APPFP_ROLE_SAMPLED;
	if (event->error && tally->named_events && !(event->flags & APPFP_EVENT_IMPLIED))
		cli_say("'%s' is not counted: %s", event->name,
			event_failure_cause(event->type, (int)event->error, tally->has_pmu));
}

static void see_loss(struct tally *tally, const struct appfp_lost *lost)
{
	if (lost->kind < G_N_ELEMENTS(tally->lost))
		tally->lost[lost->kind] += lost->count;
}

static void see(struct tally *tally, const void *record)
{
	const struct appfp_record *head = record;

	tally->end_ns = MAX(tally->end_ns, head->time);
	switch (head->type) {
	case APPFP_RECORD_SLICE:
		tally->slices += !(((struct appfp_slice *)record)->flags & APPFP_SLICE_PROVISIONAL);
		break;
	case APPFP_RECORD_SAMPLE:
		tally->samples++;
		break;
	case APPFP_RECORD_THREAD:
	case APPFP_RECORD_FORK:
	case APPFP_RECORD_EXEC:
		g_hash_table_add(tally->processes,
				 GSIZE_TO_POINTER(((struct appfp_task *)record)->process));
		break;
	case APPFP_RECORD_MACHINE:
		tally->has_pmu = ((struct appfp_machine *)record)->flags & APPFP_MACHINE_PMU;
		break;
	case APPFP_RECORD_RECORDING:
		tally->start_ns = head->time;
		break;
	case APPFP_RECORD_EVENT:
		see_event(tally, record);
		break;
	case APPFP_RECORD_LOST:
		see_loss(tally, record);
		break;
	case APPFP_RECORD_END:
		tally->survivors = ((struct appfp_end *)record)->survivors;
		break;
	default:
		break;
	}
}

void tally_feed(struct tally *tally, const void *bytes, size_t size)
{
	const struct appfp_record *record;

	tally->bytes += size;
	framer_feed(tally->framer, bytes, size);
	while ((record = framer_next(tally->framer, NULL)))
		see(tally, record);
}

static void append_count(GString *text, guint64 count, const char *noun, const char *verb)
{
	g_string_append_printf(text, ", %" G_GUINT64_FORMAT " %s%s%s", count, noun,
			       text_plural(count), verb);
}

/* Says whether there was any. */
static bool append_losses(GString *text, const struct tally *tally)
{
	static const char *const words[G_N_ELEMENTS(tally->lost)][2] = {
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
	};
	gsize before = text->len;

	for (size_t kind = 0; kind < G_N_ELEMENTS(words); kind++)
		if (tally->lost[kind] && words[kind][0])
			append_count(text, tally->lost[kind], words[kind][0], words[kind][1]);
	if (tally->lost[APPFP_LOSS_UNSAMPLED_NS])
		g_string_append_printf(
			text, ", %s of sampling with no counter",
			text_duration((double)tally->lost[APPFP_LOSS_UNSAMPLED_NS]).text);
	return text->len > before;
}

char *tally_describe(const struct tally *tally)
{
	GString *text = g_string_new(text_duration((double)(tally->end_ns - tally->start_ns)).text);
	guint processes = g_hash_table_size(tally->processes);

	g_string_append_printf(text, ", %u process%s", processes, processes == 1 ? "" : "es");
	append_count(text, tally->slices, "slice", "");
	if (tally->sampling)
		append_count(text, tally->samples, "sample", "");
	g_string_append_printf(text, ", %s%sB", text_count((double)tally->bytes).text,
			       tally->bytes < 1000 ? " " : "");
	if (!append_losses(text, tally) && !tally->cut_short)
		g_string_append(text, ", nothing lost");
	if (tally->cut_short)
		g_string_append(text, ", cut short");
	return g_string_free(text, FALSE);
}
