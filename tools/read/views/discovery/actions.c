// SPDX-License-Identifier: GPL-2.0-only
#include "discovered.h"
#include "model/calls/decode.h"
#include "model/computation/actions.h"
#include "model/computation/gaps.h"

static struct actions *actions;

static void add_call(struct document *doc, const struct action *action)
{
	const struct appfp_call *call = (const void *)action->record;
	json_t *arguments = call->flags & APPFP_CALL_NO_ARGUMENTS ? json_null() : json_array();

	for (guint i = 0; json_is_array(arguments) && i < G_N_ELEMENTS(call->arguments); i++)
		json_array_append_new(arguments, json_sprintf("0x%llx", call->arguments[i]));
	document_value(doc, "arguments", arguments);
	document_value(doc, "result",
		       call->flags & APPFP_CALL_NO_RESULT ? json_null() :
							    json_integer(call->result));
	document_texts(doc, "decoded", action->arguments);
	document_text(doc, "error", decode_error(call));
	document_id(doc, "duration_ns", call_duration_ns(call));
}

static void add_action(const struct action *action, void *data)
{
	static const char *const details[] = {
		[APPFP_RECORD_RENAME] = "thread_name",
		[APPFP_RECORD_CALL] = "call",
		[APPFP_RECORD_DATA] = "data",
		[APPFP_RECORD_MARK] = "mark",
	};
	const struct study *study = data;
	struct document *doc = study->document;

	document_row(doc);
	document_number(doc, "time_ns", (double)action->time_ns);
	document_id(doc, "pid", action->actor.pid);
	document_id(doc, "tid", action->actor.tid);
	document_text(doc, "program", action->actor.program);
	document_text(doc, "action", action->kind);
	document_id(doc, "object", action->object ? action->object->id : 0);
	document_text(doc, "name", action->object_name);
	document_text(doc, "text", action->text->str);
	if (action->detail)
		document_text(doc, details[action->record->type], action->detail);
	if (action->record->type == APPFP_RECORD_CALL && !document_has_text(doc))
		add_call(doc, action);
	document_csv_line(doc);
	document_end_row(doc);
	if (study_input(study, 0)->live)
		document_flush(doc);
}

static void listen_to(struct study *study, struct input *input, struct decoder *decoder)
{
	static const struct column columns[] = {
		{ "time_ns", "seconds", COLUMN_SECONDS, .width = 11, .decimals = 6 },
		{ "program", "program", COLUMN_TEXT, .width = 15 },
		{ "pid", "pid", COLUMN_NUMBER, .width = 7 },
		{ "tid", "tid", COLUMN_NUMBER, .width = 7 },
		{ "text", "action", .type = COLUMN_TEXT },
		{ 0 },
	};

	study->printing = TRUE;
	document_text(study->document, "input", input->name);
	document_csv(study->document, "time_ns,pid,tid,program,action,object,name,text");
	document_stream(study->document, "actions", 0, columns);
	discovered_listen(study, input, decoder);
	actions = actions_new(discovered_so_far(study), &study->selection, add_action, study);
	decoder_listen(decoder, &actions_ops, actions);
}

static gboolean show(struct study *study, GError **error)
{
	g_clear_pointer(&actions, actions_finish);
	document_flush(study->document);
	document_end(study->document);
	discovered_finish(study);
	gaps_find_in_changes(discovered_so_far(study));
	discovered_add_head(study);
	discovered_add_gaps(study);
	return TRUE;
}

static void clear(struct study *study)
{
	g_clear_pointer(&actions, actions_finish);
	discovered_clear(study);
}

const struct view actions_view = {
	.option = "actions",
	.help = "List what happened, in order",
	.prepare = discovered_prepare,
	.listen = listen_to,
	.show = show,
	.clear = clear,
};
