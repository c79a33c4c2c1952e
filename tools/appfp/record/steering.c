// SPDX-License-Identifier: GPL-2.0-only
#include "steering.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../cli.h"
#include "record/focus/advisor.h"
#include "util/text.h"
#include "input/trace/ending.h"

struct steering {
	const struct length *length;
	struct control *control;
	struct copier *copier;
	struct advisor *advisor; /* NULL without --focus */
	bool weighs;
	off_t input_at;	    /* where the first run found standard input; -1 if it cannot seek */
	bool pipe_had_more; /* standard input is a pipe, and had not ended before the first run */
	struct appfp_ending ending;
	struct subject_standing standing; /* as it was when the reason was given */
	int failure;			  /* the status of the run that failed, or 0 */
};

static void take_stream(const void *bytes, size_t size, void *data)
{
	struct steering *steering = data;
	g_autoptr(GError) error = NULL;
	const GByteArray *weights;

	if (!advisor_feed(steering->advisor, bytes, size) || !steering->weighs)
		return;
	weights = advisor_advice(steering->advisor)->weights;
	if (!weights || control_weigh(steering->control, steering->copier->device, weights, &error))
		return;
	cli_say("%s; the events keep the turns that they have", error->message);
	steering->weighs = false;
}

static bool input_is_pipe(void)
{
	struct stat input;

	return !fstat(STDIN_FILENO, &input) && S_ISFIFO(input.st_mode);
}

/* A pipe that is empty and has no writer. */
static bool input_has_ended(void)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };

	return poll(&input, 1, 0) == 1 && input.revents == POLLHUP;
}

struct steering *steering_new(const struct length *length, struct control *control,
			      struct copier *copier)
{
	struct steering *steering = g_new(struct steering, 1);

	*steering = (struct steering){
		.length = length,
		.control = control,
		.copier = copier,
		.weighs = true,
		.input_at = lseek(STDIN_FILENO, 0, SEEK_CUR),
		.pipe_had_more = input_is_pipe() && !input_has_ended(),
		.ending.runs = !!length->runs,
	};
	inserter_add(copier->inserter, APPFP_RECORD_OPENING, &(struct appfp_record){ 0 },
		     sizeof(struct appfp_record), NULL);
	if (length->focus) {
		steering->advisor = advisor_new(!!length->runs);
		copier->tap = take_stream;
		copier->tap_data = steering;
	}
	return steering;
}

void steering_free(struct steering *steering)
{
	g_clear_pointer(&steering->advisor, advisor_free);
	g_free(steering);
}

void steering_end(struct steering *steering, enum appfp_ending_reason reason)
{
	if (steering->ending.reason)
		return;
	steering->ending.reason = reason;
	if (steering->advisor)
		steering->standing = advisor_advice(steering->advisor)->standing;
}

bool steering_is_done(struct steering *steering)
{
	if (!steering->length->until_stable || steering->length->runs ||
	    !advisor_advice(steering->advisor)->standing.ending)
		return false;
	steering_end(steering, advisor_advice(steering->advisor)->standing.ending);
	return true;
}

static enum appfp_ending_reason reason_after_run(const struct steering *steering)
{
	const struct length *length = steering->length;
	enum appfp_ending_reason reason = APPFP_ENDING_NONE;

	if (length->until_stable)
		reason = advisor_after_run(steering->advisor, steering->ending.runs);
	if (reason == APPFP_ENDING_MOST_RUNS && length->runs != LENGTH_AUTO)
		reason = APPFP_ENDING_NONE;
	return !reason && steering->ending.runs == length->runs ? APPFP_ENDING_EXITED : reason;
}

static void rewind_input(const struct steering *steering)
{
	if (steering->input_at >= 0)
		lseek(STDIN_FILENO, steering->input_at, SEEK_SET);
	else if (steering->ending.runs == 1 && steering->pipe_had_more)
		cli_say("standard input is a pipe, so each run gets what the last one left; "
			"redirect it from a file to give all the same");
}

bool steering_wants_run(struct steering *steering, int status)
{
	if (!steering->ending.reason)
		steering->failure = status;
	steering_end(steering, status ? APPFP_ENDING_FAILED : reason_after_run(steering));
	if (steering->pipe_had_more && input_has_ended())
		steering_end(steering, APPFP_ENDING_NO_INPUT);
	if (steering->ending.reason)
		return false;
	rewind_input(steering);
	return true;
}

void steering_count_run(struct steering *steering)
{
	steering->ending.runs++;
}

static bool has_option(const struct steering *steering)
{
	return steering->length->runs || steering->length->until_stable;
}

void steering_record(struct steering *steering)
{
	struct inserter *inserter = steering->copier->inserter;

	steering->weighs = false;
	steering->ending.head.time = inserter_latest(inserter);
	inserter_add(inserter, APPFP_RECORD_ENDING, &steering->ending, sizeof(steering->ending),
		     NULL);
}

static void append_doubt(GString *text, const struct subject_standing *standing)
{
	const struct contention *contention = &standing->contention;

	g_string_append(text, "; the ranking is not settled: ");
	if (standing->verdict == RANK_TOO_SHORT || standing->verdict == RANK_TOO_BRIEF)
		g_string_append(text, "there are too few slices");
	else if (contention->lacking)
		g_string_append_printf(text, "too few slices for %u event%s", contention->lacking,
				       text_plural(contention->lacking));
	else if (contention->doubtful)
		g_string_append_printf(text, "%u event%s still in contention", contention->doubtful,
				       text_plural(contention->doubtful));
	else
		g_string_append(text, "the program entered a new phase too recently");
}

void steering_report(const struct steering *steering)
{
	const struct subject_standing *standing = &steering->standing;
	guint32 reason = steering->ending.reason;
	g_autoptr(GString) text = NULL;
	g_autofree char *words = NULL;

	if (!has_option(steering) || !reason)
		return;
	words = ending_describe(&steering->ending);
	text = g_string_new(words);
	if (steering->failure)
		g_string_append_printf(text, " with status %d", steering->failure);
	else if (reason == APPFP_ENDING_SETTLED && !standing->contention.nr_leaders)
		g_string_append_printf(text, ", and no event has an |r| of %g", CONTENTION_LEAST_R);
	else if (steering->length->until_stable && !standing->ending)
		append_doubt(text, standing);
	cli_say("%s", text->str);
}
