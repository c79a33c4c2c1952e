// SPDX-License-Identifier: GPL-2.0-only
#include "session.h"

#include <unistd.h>

#include "../cli.h"
#include "counting.h"
#include "sampling.h"
#include "signals.h"

/* How long a command may take to exit when told to, and an output to drain after a signal. */
#define GRACE_MS 2000
#define NEVER G_MAXINT64

enum source {
	COPIER,
	SIGNALS,
	EXITS,
	SOURCES
};

static bool prepare_target(struct session *session, GError **error)
{
	const struct request *request = session->request;

	if (!request->command && !request->pid)
		return true;
	session->command = (struct command){
		.argv = request->command,
		.environment = &request->environment,
		.account = request->account,
		.stdout_is_trace = session->output->is_stdout,
	};
	if (request->command && !command_prepare(&session->command, error))
		return false;
	session->exits = exits_new(session->command.pid ?: request->pid, error);
	return session->exits;
}

static void insert_metrics(struct inserter *inserter, const GPtrArray *metrics)
{
	for (guint i = 0; i < metrics->len; i++) {
		g_autoptr(GByteArray) record = metric_to_record(metrics->pdata[i]);

		inserter_add(inserter, APPFP_RECORD_METRIC, record->data, record->len, NULL);
	}
}

static bool start_module(struct session *session, GError **error)
{
	const struct request *request = session->request;
	int device = control_open_device(session->control, error);
	pid_t root = session->command.pid ?: request->pid;

	if (device < 0)
		return false;
	session->copier = copier_new(device, session->output, session->receipt);
	session->names = names_new(session->copier->inserter, session->control);
	session->mappings = mappings_new(session->copier->inserter, session->names,
					 request->account);
	session->captures = captures_new(session->copier->inserter, session->mappings,
					 session->names);
	names_listen(session->names);
	session->steering = steering_new(&request->length, session->control, session->copier);
	insert_metrics(session->copier->inserter, request->plan->metrics->list);
	if (!control_start(session->control, device, request->scope, request->plan, error))
		return !sampling_explain(session->control, device, request->plan, request->has_pmu,
					 error) &&
		       counting_explain(request->plan, request->has_pmu, error);
	return !root || control_follow(session->control, device, root, error);
}

/* A file that has its header is a readable trace, and a disk that is full is found in time. */
static bool copy_header(struct session *session, GError **error)
{
	do {
		struct pollfd fds[] = { copier_wanted(session->copier),
					{ session->signals, POLLIN, 0 } };

		poll(fds, G_N_ELEMENTS(fds), -1);
		if (fds[SIGNALS].revents) {
			g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INTR,
				    "interrupted before the recording began");
			return false;
		}
		if (!copier_step(session->copier, error))
			return false;
	} while (session->receipt->bytes < sizeof(struct appfp_trace_header));
	return true;
}

bool session_start(struct session *session, GError **error)
{
	return prepare_target(session, error) && start_module(session, error) &&
	       copy_header(session, error) &&
	       (!session->command.pid || command_release(&session->command, error));
}

static void cut_short(struct session *session, const char *cause, const char *consequence)
{
	progress_erase(&session->progress);
	session->progress.due = NEVER;
	session->receipt->cut_short = true;
	cli_say("%s%s", cause, consequence);
}

/* A command is the user's work, so the loss of its recording does not end it. */
static void copy(struct session *session)
{
	g_autoptr(GError) error = NULL;

	if (copier_step(session->copier, &error))
		return;
	session->over |= !session->command.pid;
	cut_short(session, error->message,
		  session->over ? "; the recording ends here" :
				  "; the recording ends here, and the command runs on");
}

/* The recording goes on while a command exits. A second call waits no longer. */
static void end_target(struct session *session, int number)
{
	if (!session->command.pid || session->ending_signal) {
		session->over = true;
		return;
	}
	session->ending_signal = number;
	session->deadline = g_get_monotonic_time() + GRACE_MS * G_TIME_SPAN_MILLISECOND;
	exits_signal_tree(session->exits, session->command.pid, number);
}

/* What Ctrl-C and Ctrl-\ mean is for a command to decide: it may well go on. */
static void handle_signal(struct session *session)
{
	bool from_keyboard = false;
	int number = signals_next(session->signals, &from_keyboard);
	bool interrupt = number == SIGINT || number == SIGQUIT;

	if (!number)
		return;
	session->signalled = true;
	steering_end(session->steering, APPFP_ENDING_INTERRUPTED);
	if (!interrupt || !session->command.pid || signals_ignored(number))
		end_target(session, interrupt ? SIGTERM : number);
	else if (!from_keyboard)
		kill(session->command.pid, number);
}

/* A signal that came before the fork has not reached the child, which then never runs. */
static bool start_again(struct session *session, GError **error)
{
	struct command *command = &session->command;
	bool from_keyboard;

	g_clear_pointer(&session->exits, exits_free);
	if (!prepare_target(session, error))
		return false;
	if (signals_next(session->signals, &from_keyboard)) {
		session->signalled = true;
		steering_end(session->steering, APPFP_ENDING_INTERRUPTED);
		return false;
	}
	return control_follow(session->control, session->copier->device, command->pid, error) &&
	       command_release(command, error);
}

/* After the target has exited. Returns whether another run is under way. */
static bool repeat(struct session *session)
{
	g_autoptr(GError) error = NULL;

	if (!session->request->length.runs || session->ending_signal || session->receipt->cut_short)
		return false;
	session->status = command_wait(&session->command);
	if (g_get_monotonic_time() >= session->deadline && !session->status)
		steering_end(session->steering, APPFP_ENDING_DURATION);
	if (!steering_wants_run(session->steering, session->status))
		return false;
	if (start_again(session, &error)) {
		steering_count_run(session->steering);
		return true;
	}
	if (session->command.pid)
		command_wait(&session->command);
	if (error) {
		cli_say("%s", error->message);
		session->status = error->domain == COMMAND_ERROR ? error->code : EXIT_FAILURE;
		steering_end(session->steering, APPFP_ENDING_FAILED);
	}
	return false;
}

/* Whether --until-stable or the deadline ends the target now. */
static bool time_is_up(struct session *session, gint64 now)
{
	if (!session->ending_signal && !session->receipt->cut_short &&
	    steering_is_done(session->steering))
		return true;
	if (now >= session->deadline)
		steering_end(session->steering, APPFP_ENDING_DURATION);
	return now >= session->deadline;
}

static int milliseconds_until(gint64 time)
{
	gint64 left = time - g_get_monotonic_time();

	return time == NEVER ? -1 : (int)CLAMP(left / G_TIME_SPAN_MILLISECOND + 1, 0, G_MAXINT);
}

static void show_totals(struct session *session)
{
	g_autofree char *totals = receipt_describe(session->receipt);
	g_autofree char *text = g_strconcat("recording: ", totals, NULL);

	progress_show(&session->progress, text);
}

static void turn(struct session *session)
{
	struct pollfd fds[SOURCES] = {
		[COPIER] = copier_wanted(session->copier),
		[SIGNALS] = { session->signals, POLLIN, 0 },
		[EXITS] = { session->exits ? exits_fd(session->exits) : -1, POLLIN, 0 },
	};
	gint64 now;

	poll(fds, SOURCES, milliseconds_until(MIN(session->deadline, session->progress.due)));
	if (fds[COPIER].revents)
		copy(session);
	if (fds[SIGNALS].revents)
		handle_signal(session);
	if (fds[EXITS].revents) {
		exits_next(session->exits);
		session->over |= exits_fd(session->exits) < 0 && !repeat(session);
	}
	now = g_get_monotonic_time();
	if (!session->over && time_is_up(session, now)) {
		session->timed_out |= !session->ending_signal;
		end_target(session, SIGTERM);
	}
	if (progress_is_due(&session->progress, now))
		show_totals(session);
}

/* A slow reader of a pipe gets the whole trace, unless a signal has asked for an end. */
static void drain(struct session *session)
{
	bool from_keyboard;

	while (session->copier->device >= 0) {
		struct pollfd fds[] = { copier_wanted(session->copier),
					{ session->signals, POLLIN, 0 } };
		bool stalled = session->signalled && fds[COPIER].events == POLLOUT;

		if (!poll(fds, G_N_ELEMENTS(fds), stalled ? GRACE_MS : -1)) {
			cut_short(session, "nothing reads the output", "; the recording ends here");
			return;
		}
		if (fds[SIGNALS].revents && signals_next(session->signals, &from_keyboard))
			session->signalled = true;
		if (fds[COPIER].revents)
			copy(session);
	}
}

static void stop(struct session *session)
{
	g_autoptr(GError) error = NULL;

	if (session->copier->device < 0)
		return;
	steering_end(session->steering, APPFP_ENDING_EXITED);
	steering_record(session->steering);
	if (control_stop(session->control, session->copier->device, &error))
		drain(session);
	else
		cut_short(session, error->message, "; the recording ends here");
}

/* A command that ran for the whole --duration did what was asked, however it then ended. */
static int command_status(struct session *session)
{
	int status = EXIT_SIGNALLED + session->ending_signal;

	if (!session->command.pid)
		return session->status;
	if (!session->ending_signal || command_has_ended(&session->command))
		status = command_wait(&session->command);
	return session->timed_out ? EXIT_SUCCESS : status;
}

int session_run(struct session *session)
{
	const struct request *request = session->request;
	g_autoptr(GError) error = NULL;
	int status;

	progress_start(&session->progress, g_get_monotonic_time() + PROGRESS_PERIOD_US,
		       request->command);
	if (!output_commit(session->output, &error))
		cli_say("%s", error->message);
	session->deadline = request->duration_us ? g_get_monotonic_time() + request->duration_us :
						   NEVER;
	while (!session->over)
		turn(session);
	progress_erase(&session->progress);
	stop(session);
	status = request->command ? command_status(session) : EXIT_SUCCESS;
	return error || session->receipt->cut_short ? EXIT_FAILURE : status;
}

void session_clear(struct session *session)
{
	g_clear_pointer(&session->captures, captures_free);
	g_clear_pointer(&session->copier, copier_free);
	g_clear_pointer(&session->steering, steering_free);
	g_clear_pointer(&session->mappings, mappings_free);
	g_clear_pointer(&session->names, names_free);
	g_clear_pointer(&session->exits, exits_free);
	if (session->command.pid && !session->ending_signal)
		command_wait(&session->command);
}
