// SPDX-License-Identifier: GPL-2.0-only
#include "discovered.h"
#include "profile_digest.h"

#define CSV_COLUMNS                                                                    \
	"component,id,program,/pid,tid,/parent,joined_by,name,role,cpu_ns,kind,users," \
	"read_bytes,written_bytes,reads,writes,unseen"

struct profile {
	struct document *doc;
	const struct computation *computation;
	gboolean csv;
	GList *calls; /* for CSV: the names of the system calls that anyone made */
};

static void add_call_columns(struct profile *profile)
{
	const GPtrArray *processes = profile->computation->processes;
	struct comp_work sum = { 0 };

	for (guint i = 0; i < processes->len; i++)
		computation_add_work(&sum, &((struct comp_process *)processes->pdata[i])->work);
	profile->calls = computation_call_names(&sum);
	computation_clear_work(&sum);
	for (const GList *link = profile->calls; link; link = link->next) {
		g_autofree char *heading = g_strconcat(CATALOG_CALL_PREFIX, link->data, NULL);

		document_csv_member(profile->doc, heading, "syscalls", link->data);
	}
}

/* They are null if they were not counted. */
static void add_calls(const struct profile *profile, const struct comp_work *work)
{
	g_autoptr(GList) made = computation_call_names(work);
	struct document *doc = profile->doc;

	if (!profile->computation->counts_calls) {
		document_text(doc, "syscalls", NULL);
		return;
	}
	document_object(doc, "syscalls");
	for (const GList *link = profile->csv ? profile->calls : made; link; link = link->next)
		document_number(doc, link->data, (double)computation_calls(work, link->data));
	document_end(doc);
}

/* CSV has processes, threads and objects in one list, so each line says which it is. */
static void add_csv_line(const struct profile *profile, const char *component, const char *program)
{
	if (!profile->csv)
		return;
	document_text(profile->doc, "component", component);
	document_text(profile->doc, "program", program);
	document_csv_line(profile->doc);
}

static void add_thread(const struct profile *profile, const struct comp_thread *thread)
{
	struct document *doc = profile->doc;

	document_row(doc);
	document_id(doc, "tid", thread->tid);
	document_id(doc, "id", thread->id);
	document_text(doc, "name", thread->name);
	document_text(doc, "program", thread->program);
	document_text(doc, "role", thread->role);
	document_number(doc, "cpu_ns", (double)thread->work.cpu_ns);
	add_calls(profile, &thread->work);
	add_csv_line(profile, "thread", thread->program);
}

static void add_process(const struct profile *profile, const struct comp_process *process)
{
	discovered_add_process(profile->doc, process);
	add_calls(profile, &process->work);
	add_csv_line(profile, "process", process->name);
	document_list(profile->doc, "threads");
	for (guint i = 0; i < process->threads->len; i++)
		add_thread(profile, process->threads->pdata[i]);
	document_end(profile->doc);
}

static void add_object(const struct profile *profile, const struct comp_object *object)
{
	json_t *users = json_array();

	discovered_add_object(profile->doc, object);
	discovered_add_traffic(profile->doc, &object->traffic);
	for (guint i = 0; i < object->edges->len; i++) {
		const struct comp_edge *edge = object->edges->pdata[i];

		json_array_append_new(users, json_integer(edge->process->pid));
	}
	document_value(profile->doc, "users", users);
	add_csv_line(profile, "object", NULL);
}

static void add_lists(const struct study *study, const struct computation *computation)
{
	struct profile profile = { study->document, computation,
				   .csv = study->format == FORMAT_CSV };

	document_csv(profile.doc, CSV_COLUMNS);
	if (profile.csv)
		add_call_columns(&profile);
	document_list(profile.doc, "processes");
	for (guint i = 0; i < computation->processes->len; i++)
		add_process(&profile, computation->processes->pdata[i]);
	document_end(profile.doc);
	document_list(profile.doc, "objects");
	for (guint i = 0; i < computation->objects->len; i++)
		add_object(&profile, computation->objects->pdata[i]);
	document_end(profile.doc);
	g_list_free(profile.calls);
}

static gboolean show(struct study *study, GError **error)
{
	discovered_add_head(study);
	if (document_has_text(study->document))
		profile_add_digest(study->document, discovered_finish(study));
	else
		add_lists(study, discovered_finish(study));
	discovered_add_gaps(study);
	return TRUE;
}

const struct view profile_view = {
	.option = "profile",
	.help = "List each thread's work and each object's traffic",
	.prepare = discovered_prepare,
	.listen = discovered_listen,
	.show = show,
	.clear = discovered_clear,
};
