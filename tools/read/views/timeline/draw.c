// SPDX-License-Identifier: GPL-2.0-only
#include "draw.h"

#include "model/computation/phrases.h"

static void finish_oncpu(struct lane *lane)
{
	if (lane->oncpu)
		lane->oncpu_end = oncpu_finish(g_steal_pointer(&lane->oncpu));
}

static void retire(struct lane *lane)
{
	finish_oncpu(lane);
	g_clear_pointer(&lane->waits, waits_free);
}

void draw_begin(struct drawing *drawing, FILE *file, const struct trace *trace,
		const struct selection *selection)
{
	*drawing = (struct drawing){
		.selection = selection,
		.chrome = { .file = file, .trace = trace },
		.oncpu.chrome = &drawing->chrome,
		.lanes = lanes_new(&drawing->chrome, retire),
	};
	chrome_begin(&drawing->chrome);
}

static guint64 first_time(const struct drawing *drawing)
{
	return drawing->selection->from_ns ?
		       drawing->chrome.trace->start + drawing->selection->from_ns :
		       0;
}

static guint64 last_time(const struct drawing *drawing)
{
	guint64 start = drawing->chrome.trace->start;

	return start + MIN(drawing->selection->to_ns, G_MAXUINT64 - start);
}

static gboolean is_in_range(const struct drawing *drawing, guint64 time)
{
	return time >= first_time(drawing) && time < last_time(drawing);
}

static char *program_of(const struct party *party)
{
	return party->program ?: party->lane->program;
}

static gboolean is_selected(const struct selection *selection, const struct party *party)
{
	return party->lane && selection_has_task(selection, party->lane->pid, program_of(party));
}

/* Zero if the party or the time is not selected. */
static struct chrome_track find_track(struct drawing *drawing, const struct party *party,
				      guint64 time)
{
	if (!is_selected(drawing->selection, party) || !is_in_range(drawing, time))
		return (struct chrome_track){ 0 };
	return lanes_track(drawing->lanes, party->lane, program_of(party));
}

static struct chrome_track need_track(struct drawing *drawing, struct chrome_track *track,
				      const char *name)
{
	if (!track->tid)
		*track = lanes_add_track(drawing->lanes, name);
	return *track;
}

static struct waits *need_waits(struct drawing *drawing, struct lane *lane)
{
	if (!lane->waits)
		lane->waits = waits_new(&drawing->chrome, drawing->lanes, lane->track,
					MAX(lane->born, first_time(drawing)));
	return lane->waits;
}

static void draw_slice(struct drawing *drawing, const struct entry *entry)
{
	struct chrome_track track = find_track(drawing, &entry->actor, entry->time);
	struct lane *lane = entry->actor.lane;

	if (!track.tid)
		return;
	if (!lane->oncpu)
		lane->oncpu = oncpu_new(&drawing->oncpu, track, lane->oncpu_end,
					need_waits(drawing, lane));
	lanes_note_run(drawing->lanes, lane);
	oncpu_switch_out(lane->oncpu, entry->time);
	if (entry->waits)
		waits_add(lane->waits, entry->waits, entry->record->time);
	oncpu_slice(lane->oncpu, (const void *)entry->record, program_of(&entry->actor));
}

/* A thread that only waited for work gets no track. */
static void draw_last_waits(struct drawing *drawing, const struct entry *entry)
{
	guint64 end = MIN(entry->time, last_time(drawing));
	struct lane *lane = entry->actor.lane;

	if (!lane->waits &&
	    (!waits_has_delay(entry->waits) || !find_track(drawing, &entry->actor, end - 1).tid))
		return;
	finish_oncpu(lane);
	waits_finish(need_waits(drawing, lane), entry->waits, end);
}

static void draw_switch(const struct entry *entry)
{
	if (entry->actor.lane && entry->actor.lane->oncpu)
		oncpu_switch_out(entry->actor.lane->oncpu, entry->time);
	if (entry->other.lane && entry->other.lane->oncpu)
		oncpu_switch_in(entry->other.lane->oncpu, entry->time, entry->record->cpu);
}

static void draw_sample(struct drawing *drawing, const struct entry *entry)
{
	struct chrome_track track = find_track(drawing, &entry->actor, entry->time);
	const struct appfp_sample *sample = (const void *)entry->record;
	struct chrome *chrome = &drawing->chrome;
	const char *event = trace_event(chrome->trace, sample->event)->name;
	char ip[sizeof("0xffffffffffffffff")];

	if (!track.tid)
		return;
	g_snprintf(ip, sizeof(ip), "0x%llx", sample->ip);
	chrome_instant(chrome, track, "sample", entry->place.function ?: event, entry->time);
	chrome_text(chrome, "event", event);
	chrome_text(chrome, "clock",
		    sample->flags & APPFP_SAMPLE_HARDWARE_TIME ? "hardware" : "software");
	chrome_text(chrome, "mode", sample->flags & APPFP_SAMPLE_KERNEL ? "kernel" : "user");
	chrome_integer(chrome, "cpu", sample->head.cpu);
	chrome_text(chrome, "ip", sample->flags & APPFP_SAMPLE_IP ? ip : NULL);
	chrome_text(chrome, "function", entry->place.function);
	chrome_text(chrome, "file", entry->place.file);
}

/* An arrow needs a span at each end. */
static void draw_arrow(struct drawing *drawing, const struct entry *entry, const char *category,
		       const char *sent, const char *received)
{
	struct chrome_track from = find_track(drawing, &entry->actor, entry->time);
	struct chrome_track to = find_track(drawing, &entry->other, entry->time);

	if (from.tid)
		chrome_span(&drawing->chrome, from, category, sent, entry->time, entry->time);
	if (to.tid)
		chrome_span(&drawing->chrome, to, category, received, entry->time, entry->time);
	if (from.tid && to.tid)
		chrome_arrow(&drawing->chrome, from, to, category, entry->time);
}

static void draw_signal(struct drawing *drawing, const struct entry *entry)
{
	const struct appfp_signal *record = (const void *)entry->record;
	struct text_number name = text_signal(record->signal);
	g_autofree char *sent = g_strdup_printf("%s to pid %u", name.text, record->target_pid);
	g_autofree char *received = g_strdup_printf("%s from pid %u", name.text, record->pid);

	draw_arrow(drawing, entry, "signal", sent, received);
}

static void end_phase(struct drawing *drawing, guint64 time)
{
	guint64 begin = MAX(drawing->phase_start, first_time(drawing));
	guint64 end = MIN(time, last_time(drawing));

	if (drawing->phase && (begin < end || is_in_range(drawing, drawing->phase_start)))
		chrome_span(&drawing->chrome, need_track(drawing, &drawing->phases, "phases"),
			    "phase", drawing->phase, begin, end);
	g_clear_pointer(&drawing->phase, g_free);
}

static void draw_mark(struct drawing *drawing, const struct entry *entry,
		      const struct action *words)
{
	const struct appfp_mark_info *mark = (const void *)entry->record;
	struct chrome_track track = find_track(drawing, &entry->actor, entry->time);
	struct lane *lane = entry->actor.lane;

	if (mark->kind == APPFP_MARK_PHASE) {
		end_phase(drawing, entry->time);
		drawing->phase = g_strdup(words->detail);
		drawing->phase_start = entry->time;
	} else if (mark->kind == APPFP_MARK_ROLE && lane && entry->time < last_time(drawing)) {
		g_free(lane->role);
		lane->role = g_strdup(words->detail);
	} else if (!lane && is_in_range(drawing, entry->time)) {
		track = need_track(drawing, &drawing->marks, "marks");
	}
	if (!track.tid)
		return;
	chrome_instant(&drawing->chrome, track, "mark", words->detail, entry->time);
	chrome_text(&drawing->chrome, "kind", words->kind);
}

static void draw_loss(struct drawing *drawing, const struct entry *entry,
		      const struct action *words)
{
	const struct appfp_lost *lost = (const void *)entry->record;
	gboolean damage = lost->kind == DRAW_DAMAGE;
	guint64 begin = MAX(MAX(entry->time, drawing->loss_ends[lost->kind]), first_time(drawing));
	g_autofree char *name = damage ? g_strdup("damaged records") :
					 g_strconcat("lost ", trace_losses[lost->kind].key, NULL);

	drawing->loss_ends[lost->kind] = MAX(begin, lost->head.time);
	if (begin >= last_time(drawing) || lost->head.time < first_time(drawing))
		return;
	if (damage || lost->kind == APPFP_LOSS_RECORDS)
		drawing->oncpu.lost_until = MAX(drawing->oncpu.lost_until, lost->head.time);
	chrome_span(&drawing->chrome, need_track(drawing, &drawing->losses[lost->kind], name),
		    "loss", damage ? name : words->text->str, begin,
		    MIN(lost->head.time, last_time(drawing)));
	chrome_integer(&drawing->chrome, "count", (gint64)lost->count);
}

static void draw_action(struct drawing *drawing, const struct entry *entry,
			const struct action *words)
{
	struct chrome_track track = find_track(drawing, &entry->actor, entry->time);

	if (track.tid && entry->record->type == APPFP_RECORD_CALL) {
		chrome_instant(&drawing->chrome, track, "syscall", words->detail, entry->time);
		chrome_text(&drawing->chrome, "call", words->text->str);
	} else if (track.tid) {
		chrome_instant(&drawing->chrome, track, words->kind, words->text->str, entry->time);
	}
	/* A later loss says nothing about its counters. */
	if (entry->actor.lane && entry->record->type == APPFP_RECORD_EXIT)
		finish_oncpu(entry->actor.lane);
}

/* In the words of --actions. */
static void draw_worded(struct drawing *drawing, const struct entry *entry)
{
	struct action words = { .record = entry->record };

	words.actor.program = entry->actor.lane ? program_of(&entry->actor) : NULL;
	phrases_word(&words, drawing->chrome.trace);
	if (entry->record->type == APPFP_RECORD_FORK)
		draw_arrow(drawing, entry, "fork", words.text->str, "started");
	else if (entry->record->type == APPFP_RECORD_MARK)
		draw_mark(drawing, entry, &words);
	else if (entry->record->type == APPFP_RECORD_LOST)
		draw_loss(drawing, entry, &words);
	else
		draw_action(drawing, entry, &words);
	phrases_clear(&words);
}

/* A track has the last name that its thread had in the selection. */
static void rename_lane(struct drawing *drawing, const struct entry *entry, const char *comm)
{
	struct lane *lane = entry->actor.lane;

	if (!is_selected(drawing->selection, &entry->actor) || entry->time >= last_time(drawing))
		return;
	g_free(lane->comm);
	lane->comm = text_clean(comm);
}

void draw_entry(struct drawing *drawing, const struct entry *entry)
{
	const void *body = entry->record;

	switch (entry->record->type) {
	case APPFP_RECORD_SLICE:
		return draw_slice(drawing, entry);
	case APPFP_RECORD_WAITING:
		return draw_last_waits(drawing, entry);
	case APPFP_RECORD_SWITCH:
		return draw_switch(entry);
	case APPFP_RECORD_SAMPLE:
		return draw_sample(drawing, entry);
	case APPFP_RECORD_SIGNAL:
		return draw_signal(drawing, entry);
	case APPFP_RECORD_THREAD:
		return rename_lane(drawing, entry, ((const struct appfp_task *)body)->comm);
	case APPFP_RECORD_EXEC:
		rename_lane(drawing, entry, ((const struct appfp_task *)body)->comm);
		break;
	case APPFP_RECORD_RENAME:
		rename_lane(drawing, entry, ((const struct appfp_rename *)body)->comm);
		break;
	default:
		break;
	}
	draw_worded(drawing, entry);
}

void draw_end(struct drawing *drawing, const GPtrArray *notes)
{
	end_phase(drawing, drawing->chrome.trace->latest);
	lanes_free(drawing->lanes);
	chrome_end(&drawing->chrome, notes);
}
