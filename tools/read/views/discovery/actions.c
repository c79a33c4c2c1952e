// SPDX-License-Identifier: GPL-2.0-only
#include "discovered.h"
#include "model/computation/actions.h"

#include <stdio.h>

#define NAME_WIDTH 15

static const char *const columns[] = {
	"time_ns", "pid", "tid", "program", "action", "object", "name", "text", NULL,
};

static struct {
	struct actions *actions;
	gboolean begun;
} list;

static void describe_call(json_t *object, const struct appfp_call *call)
{
	json_t *arguments = call->flags & APPFP_CALL_NO_ARGUMENTS ? json_null() : json_array();

	for (guint i = 0; json_is_array(arguments) && i < G_N_ELEMENTS(call->arguments); i++)
		json_array_append_new(arguments, json_sprintf("0x%llx", call->arguments[i]));
	json_object_set_new(object, "arguments", arguments);
	json_object_set_new(object, "result",
			    call->flags & APPFP_CALL_NO_RESULT ? json_null() :
								 json_integer(call->result));
}

static json_t *describe_action(const struct action *action)
{
	static const char *const details[] = {
		[APPFP_RECORD_RENAME] = "thread_name",
		[APPFP_RECORD_CALL] = "call",
		[APPFP_RECORD_DATA] = "data",
		[APPFP_RECORD_MARK] = "mark",
	};
	json_t *object = json_object();

	data_set_number(object, "time_ns", (double)action->time_ns);
	describe_id(object, "pid", action->actor.pid);
	describe_id(object, "tid", action->actor.tid);
	data_set_text(object, "program", action->actor.program);
	data_set_text(object, "action", action->kind);
	discovered_set_id(object, "object", action->object ? action->object->id : 0);
	data_set_text(object, "name", action->object_name);
	data_set_text(object, "text", action->text->str);
	if (action->detail)
		data_set_text(object, details[action->record->type], action->detail);
	if (action->record->type == APPFP_RECORD_CALL)
		describe_call(object, (const void *)action->record);
	return object;
}

/* Not before there is something to show: the input, or the selection, may yet be refused. */
static void begin(const struct study *study)
{
	const struct input *input = study_input(study, 0);

	if (list.begun)
		return;
	list.begun = TRUE;
	if (study->format == FORMAT_JSON)
		data_json_begin(json_pack("{ss}", "input", input->name), "actions");
	else if (study->format == FORMAT_CSV)
		data_csv_header(columns);
	else
		printf("%11s  %-*s %7s %7s  action\n", "seconds", NAME_WIDTH, "program", "pid",
		       "tid");
}

static void print_id(guint32 id)
{
	if (id)
		printf(" %7u", id);
	else
		printf(" %7s", "-");
}

/* The table streams, so its columns have fixed widths. */
static void print_line(const struct action *action)
{
	const char *program = action->actor.program ?: "-";

	printf("%11.6f  %s%*s", (double)action->time_ns / 1e9, program,
	       MAX(0, NAME_WIDTH - (int)text_width(program)), "");
	print_id(action->actor.pid);
	print_id(action->actor.tid);
	printf("  %s\n", action->text->str);
}

static void print_action(const struct action *action, void *data)
{
	const struct study *study = data;
	const struct input *input = study_input(study, 0);

	begin(study);
	if (study->format == FORMAT_JSON) {
		data_json_item(describe_action(action));
	} else if (study->format == FORMAT_CSV) {
		g_autoptr(json_t) row = describe_action(action);

		data_csv_row(columns, row);
	} else {
		print_line(action);
	}
	if (input->live)
		(void)fflush(stdout);
}

static void listen_to(struct study *study, struct input *input, struct decoder *decoder)
{
	study->printing = TRUE;
	discovered_listen(study, input, decoder);
	list.actions = actions_new(discovered_so_far(study), &study->selection, print_action,
				   study);
	decoder_listen(decoder, &actions_ops, list.actions);
}

static gboolean show(struct study *study, GError **error)
{
	g_clear_pointer(&list.actions, actions_finish);
	begin(study);
	if (study->format == FORMAT_JSON)
		data_json_end_with(discovered_head(study));
	else
		discovered_print_gaps(study, study->format == FORMAT_TABLE);
	return TRUE;
}

static void clear(struct study *study)
{
	g_clear_pointer(&list.actions, actions_finish);
	list.begun = FALSE;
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
