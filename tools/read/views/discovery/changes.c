// SPDX-License-Identifier: GPL-2.0-only
#include "discovered.h"
#include "model/changes/changes.h"
#include "util/text.h"

#define CSV_COLUMNS                                                                     \
	"action,path,to,pid,program,time_ns,kind,count,root,replaced,mapped,link_text," \
	"before,after,error"

static const char *const actions[CHANGE_ACTIONS] = {
	[CHANGE_DELETED] = "deleted",	  [CHANGE_RENAMED] = "renamed",
	[CHANGE_CREATED] = "created",	  [CHANGE_LINKED] = "linked",
	[CHANGE_TRUNCATED] = "truncated", [CHANGE_WRITTEN] = "written",
	[CHANGE_MODE] = "mode",		  [CHANGE_OWNER] = "owner",
	[CHANGE_EXECUTED] = "executed",	  [CHANGE_LISTENED] = "listened",
	[CHANGE_CONNECTED] = "connected", [CHANGE_REFUSED] = "refused",
};

static struct changes *changes;

/* A mode as "0644" or an owner as "0:0", before or after the change; or NULL. Free it. */
static char *attribute_of(const struct change *change, gboolean after)
{
	const struct appfp_file_owner *owner = after ? &change->owner : &change->owner_before;
	int mode = after ? change->mode : change->mode_before;

	if (!after && change->is_new)
		return NULL;
	if (change->action == CHANGE_OWNER)
		return g_strdup_printf("%u:%u", owner->uid, owner->gid);
	return change->action == CHANGE_MODE && mode != CHANGE_NO_MODE ?
		       g_strdup_printf("%04o", mode) :
		       NULL;
}

static void add_record(struct document *doc, const struct change *change)
{
	g_autofree char *before = attribute_of(change, FALSE);
	g_autofree char *after = attribute_of(change, TRUE);

	document_row(doc);
	document_text(doc, "action", actions[change->action]);
	document_text(doc, "path", change->path);
	document_text(doc, "to", change->to);
	document_id(doc, "pid", change->author.pid);
	document_text(doc, "program", change->author.program);
	document_number(doc, "time_ns", (double)change->author.time_ns);
	document_text(doc, "kind", change->kind);
	document_number(doc, "count", (double)change->count);
	document_text(doc, "root", change->root);
	document_flag(doc, "replaced", change->replaced);
	document_flag(doc, "mapped", change->mapped);
	document_text(doc, "link_text", change->link_text);
	document_text(doc, "before", before);
	document_text(doc, "after", after);
	document_text(doc, "error", change->error ? strerrorname_np((int)change->error) : NULL);
	document_csv_line(doc);
}

static void add_records(struct document *doc, const GArray *list)
{
	document_csv(doc, CSV_COLUMNS);
	document_list(doc, "changes");
	for (guint i = 0; i < list->len; i++)
		add_record(doc, &g_array_index(list, struct change, i));
	document_end(doc);
}

static const char *verb_of(const struct change *change)
{
	if (change->replaced && change->action != CHANGE_RENAMED)
		return "replaced";
	return change->mapped ? "mapped" : actions[change->action];
}

/* The path, and what else the first change of a line has to tell. */
static GString *subject_of(const struct change *change)
{
	gboolean is_directory = !g_strcmp0(change->kind, "directory") && change->path[1];
	GString *text = g_string_new(NULL);

	if (change->action > CHANGE_EXECUTED)
		g_string_append_printf(text, "%s ", change->kind);
	g_string_append_printf(text, "%s%s", change->path, is_directory ? "/" : "");
	if (change->action == CHANGE_RENAMED)
		g_string_append_printf(text, " to %s%s%s", change->to, is_directory ? "/" : "",
				       change->replaced ? ", which it replaced" : "");
	else if (change->to)
		g_string_append_printf(text, " %s %s",
				       change->link_text ? "->" : "as a hard link to",
				       change->link_text ?: change->to);
	else if (change->action == CHANGE_CREATED && !is_directory &&
		 g_strcmp0(change->kind, "file") && change->kind)
		g_string_append_printf(text, ", a %s", change->kind);
	if (change->count > 1)
		g_string_append_printf(text, " \u00d7%" G_GUINT64_FORMAT, change->count);
	if (change->error)
		g_string_append_printf(text, ": %s", g_strerror((int)change->error));
	if (change->root)
		g_string_append_printf(text, ", under the root %s", change->root);
	return text;
}

static void add_attribute(GString *text, const struct change *change)
{
	g_autofree char *before = attribute_of(change, FALSE);
	g_autofree char *after = attribute_of(change, TRUE);

	if (change->action != CHANGE_MODE && change->action != CHANGE_OWNER)
		return;
	g_string_append_printf(text, ", %s %s", actions[change->action], after ?: "set by an ACL");
	if (before && after)
		g_string_append_printf(text, " (was %s)", before);
}

/* People get one line for a path: a new file has been written, and a rewritten one truncated. */
static gboolean shares_line(const struct change *first, const struct change *next)
{
	return first->action > CHANGE_RENAMED && next->action <= CHANGE_OWNER &&
	       first->root == next->root && g_str_equal(first->path, next->path);
}

/* Returns how many changes it has shown. */
static guint add_line(struct document *doc, const struct change *first, guint left)
{
	g_autoptr(GString) text = subject_of(first);
	const struct change *main = first;
	guint count = 0;

	do {
		if (first->action == CHANGE_TRUNCATED && first[count].action == CHANGE_WRITTEN)
			main = &first[count];
		add_attribute(text, &first[count]);
	} while (++count < left && shares_line(first, &first[count]));
	document_row(doc);
	document_cell(doc, "change", "%s", main == first ? verb_of(main) : "rewritten");
	document_cell(doc, "program", "%s", main->author.program);
	document_cell(doc, "pid", "%u", main->author.pid);
	document_cell(doc, "what", "%s", text->str);
	document_end_row(doc);
	return count;
}

static void add_lines(struct document *doc, const GArray *list)
{
	static const struct column columns[] = {
		{ "program", "program", COLUMN_TEXT, .width = 15 },
		{ "pid", "pid", COLUMN_NUMBER, .width = 7 },
		{ "change", "change", COLUMN_TEXT, .width = 9 },
		{ "what", "path or address", .type = COLUMN_TEXT },
		{ 0 },
	};

	document_stream(doc, NULL, 0, columns);
	for (guint i = 0; i < list->len;)
		i += add_line(doc, &g_array_index(list, struct change, i), list->len - i);
	document_end(doc);
}

static void listen_to(struct study *study, struct input *input, struct decoder *decoder)
{
	discovered_listen(study, input, decoder);
	changes = changes_new(discovered_so_far(study), &study->selection);
	decoder_listen(decoder, &changes_ops, changes);
}

static gboolean show(struct study *study, GError **error)
{
	const struct computation *computation = discovered_finish(study);
	const GArray *list = changes_finish(changes);
	struct document *doc = study->document;

	discovered_add_head(study);
	if (!document_has_text(doc))
		add_records(doc, list);
	else if (list->len)
		add_lines(doc, list);
	if (document_has_text(doc) && !computation->gaps->len &&
	    (!list->len || g_array_index(list, struct change, 0).action > CHANGE_OWNER))
		document_line(doc, "%sNo file was changed.", list->len ? "\n" : "");
	discovered_add_gaps(study);
	return TRUE;
}

static void clear(struct study *study)
{
	g_clear_pointer(&changes, changes_free);
	discovered_clear(study);
}

const struct view changes_view = {
	.option = "changes",
	.help = "List the files that were changed, and the programs and addresses that were used",
	.prepare = discovered_prepare,
	.listen = listen_to,
	.show = show,
	.clear = clear,
};
