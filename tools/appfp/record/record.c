// SPDX-License-Identifier: GPL-2.0-only
/* appfp record: everything that can fail is tried before the command runs. */
#include <unistd.h>

#include "../cli.h"
#include "session.h"
#include "signals.h"

/* After a failure, the earlier trace may be the one that the user wants. */
static char *describe_kept(const struct output *output, int status)
{
	if (!status || !output->file || !output->file->kept)
		return g_strdup("");
	return g_strdup_printf("; an earlier trace is kept as %s", output->file->kept);
}

static void summarize(const struct session *session, int status)
{
	const struct request *request = session->request;
	const struct receipt *receipt = session->receipt;
	g_autofree char *kept = describe_kept(session->output, status);
	g_autofree char *totals = receipt_describe(receipt);
	g_autofree char *cost = receipt_cost(receipt);
	bool one = receipt->survivors == 1;

	if (request->command && receipt->survivors)
		cli_say("%u process%s of the command still run%s, no longer recorded",
			receipt->survivors, one ? "" : "es", one ? "s" : "");
	cli_say("%s: %s; %s%s",
		g_str_equal(request->output, "-") ? "standard output" : request->output, totals,
		cost, kept);
}

/* Gives the exit status, unless it sets `error`. */
static int record_session(struct session *session, GError **error)
{
	int status = EXIT_FAILURE;

	session->signals = signals_take(error);
	if (session->signals < 0)
		return status;
	session->receipt = receipt_new(session->request->named_events);
	if (session_start(session, error)) {
		status = session_run(session);
		steering_report(session->steering);
		captures_report(session->captures);
		session->receipt->unwinder_ns = captures_cpu_ns(session->captures);
		summarize(session, status);
	}
	session_clear(session);
	receipt_free(session->receipt);
	close(session->signals);
	return status;
}

static int record(struct request *request, GError **error)
{
	control_autoclose struct control *control = control_open(error);
	struct session session = { .request = request, .control = control };
	const struct outfile_terms terms = { .path = request->output,
					     .kind = CONTENT_TRACE,
					     .inputs = request->inputs,
					     .force = request->force };
	struct control_status machine;
	int status;

	if (!control || !control_status(control, &machine, error) ||
	    !request_fit_machine(request, machine.machine_flags, error))
		return EXIT_FAILURE;
	session.output = output_open(&terms, request->account, error);
	if (!session.output)
		return EXIT_FAILURE;
	status = record_session(&session, error);
	output_close(session.output, *error ? NULL : error);
	return status;
}

int record_main(GOptionContext *context, char **argv)
{
	g_autoptr(GError) error = NULL;
	struct request request;
	int status = EXIT_FAILURE;

	if (request_parse(&request, context, argv, &error))
		status = record(&request, &error);
	request_clear(&request);
	if (!error)
		return status;
	status = cli_fail(error);
	return error->domain == COMMAND_ERROR ? error->code : status;
}
