// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/watch/services.h"

#include "input/trace/slice.h"
#include "util/cgroup_name.h"
#include "util/sort.h"

#include <string.h>

#define STEP_NS TRACE_SECOND
/* A server that has not replied for this long makes room for a new one, if room is short. */
#define DISPLACED_AFTER_NS (60 * TRACE_SECOND)
#define SERVER_KEPT_NS (24 * 3600 * TRACE_SECOND)
#define UNIT_KEPT_NS (600 * TRACE_SECOND)

/* Kept with each process. */
struct member {
	/* The answer for its last slice, which holds while these three stay the same. */
	guint64 generation;
	guint64 cgroup;
	guint64 image;
	struct unit *unit;
	struct server *server;
	gboolean serves; /* it has had a request since it executed its file */
};

/* A slice has only the waits that have ended, and a stuck server's never end. */
struct open_wait {
	guint64 id; /* of the thread */
	struct trace_thread *thread;
	struct cause cause;
	guint64 start_ns;
	guint64 counted_ns; /* up to when */
	gboolean has_request;
};

struct services {
	const struct report_sink *sink;
	const struct trace *trace;
	GTree *servers;	    /* by their unit and program, with a line end between them */
	GTree *units;	    /* by name; NULL if they are not summed */
	GTree *open_waits;  /* by the id of the thread */
	guint64 generation; /* changes when a server or a unit comes or goes */
	guint64 step_ns;    /* when the step began */
	gboolean crowded;
};

static int by_name(const void *a, const void *b, void *data)
{
	return strcmp(a, b);
}

static int by_id(const void *a, const void *b, void *data)
{
	return sort_ascending(*(const guint64 *)a, *(const guint64 *)b);
}

static void unit_free(void *data)
{
	struct unit *unit = data;

	ledger_close(&unit->ledger);
	causes_clear(&unit->causes);
	g_free(unit->name);
	g_free(unit);
}

struct services *services_new(const struct report_sink *sink, const struct trace *trace,
			      gboolean sum_units)
{
	struct services services = {
		.sink = sink,
		.trace = trace,
		.servers = g_tree_new_full(by_name, NULL, g_free, (GDestroyNotify)server_unref),
		.units = sum_units ? g_tree_new_full(by_name, NULL, NULL, unit_free) : NULL,
		.open_waits = g_tree_new_full(by_id, NULL, NULL, g_free),
		.generation = 1,
	};

	return g_memdup2(&services, sizeof(services));
}

void services_free(struct services *services)
{
	g_tree_unref(services->open_waits);
	g_clear_pointer(&services->units, g_tree_unref);
	g_tree_unref(services->servers);
	g_free(services);
}

static gboolean list_value(void *key, void *value, void *array)
{
	g_ptr_array_add(array, value);
	return FALSE;
}

static GPtrArray *list_values(GTree *tree)
{
	GPtrArray *values = g_ptr_array_new();

	if (tree)
		g_tree_foreach(tree, list_value, values);
	return values;
}

static char *server_key(const char *unit, const char *program)
{
	return g_strconcat(unit, "\n", program, NULL);
}

static void drop_servers(struct services *services, guint64 silent_ns)
{
	g_autoptr(GPtrArray) states = services_servers(services);

	for (guint i = 0; i < states->len; i++) {
		const struct server_state *state = states->pdata[i];
		g_autofree char *key = NULL;

		if (state->replied_ns + silent_ns >= services->step_ns || state->silent_ns)
			continue;
		key = server_key(state->unit, state->name);
		g_tree_remove(services->servers, key);
		services->generation++;
	}
}

static struct server *find_server(struct services *services, const char *unit, const char *program,
				  gboolean create)
{
	g_autofree char *key = server_key(unit, program);
	struct server *server = g_tree_lookup(services->servers, key);

	if (server || !create)
		return server;
	if (g_tree_nnodes(services->servers) == SERVICES_MOST_SERVERS) {
		services->crowded = TRUE;
		return NULL;
	}
	server = server_new(services->sink, unit, program);
	g_tree_insert(services->servers, g_steal_pointer(&key), server);
	services->generation++;
	return server;
}

static struct unit *find_unit(struct services *services, const char *name, gboolean has_server)
{
	struct unit *unit = g_tree_lookup(services->units, name);

	if (!unit && g_tree_nnodes(services->units) >= SERVICES_MOST_UNITS / (has_server ? 1 : 2)) {
		name = SERVICES_OTHER_UNITS;
		unit = g_tree_lookup(services->units, name);
	}
	if (unit)
		return unit;
	unit = g_new0(struct unit, 1);
	unit->name = g_strdup(name);
	unit->ledger.causes = &unit->causes;
	g_tree_insert(services->units, unit->name, unit);
	services->generation++;
	return unit;
}

/* With `replies`, its program becomes a server. Most processes need no look-up at all. */
static struct member *place(struct services *services, struct trace_thread *thread,
			    const struct trace_name *image, gboolean replies)
{
	struct member *member = thread->process->data ?: g_new0(struct member, 1);
	const char *path = thread->cgroup->known ? thread->cgroup->text : "/";
	g_autofree char *name = NULL;

	thread->process->data = member;
	if (member->image != image->id)
		*member = (struct member){ .image = image->id };
	if (member->generation == services->generation && member->cgroup == thread->cgroup->id &&
	    (member->server || !replies))
		return member;
	name = cgroup_service_name(path) ?: g_strdup(path);
	member->server = find_server(services, name, image->text, replies);
	member->unit = services->units ? find_unit(services, name, !!member->server) : NULL;
	member->generation = services->generation;
	member->cgroup = thread->cgroup->id;
	return member;
}

static gboolean has_request(const struct appfp_slice_causes *causes)
{
	for (guint i = 0; i < causes->nr_waits; i++)
		if (slice_waits(causes)[i].flags & APPFP_WAIT_SERVING)
			return TRUE;
	return FALSE;
}

/*
 * Ends the thread's open wait if the slice has its end. Returns the longest that a wait of the slice
 * can have lasted since it was last counted.
 */
static double end_open_wait(struct services *services, const struct trace_slice *slice,
			    const GArray *causes)
{
	const struct open_wait *open = g_tree_lookup(services->open_waits, &slice->thread->id);
	guint64 end_ns = trace_elapsed(services->trace, slice->record->head.time);
	double rest_ns;

	for (guint i = 0; open && i < causes->len; i++) {
		const struct cause *cause = &g_array_index(causes, struct cause, i);

		if (cause->state != open->cause.state || end_ns <= open->start_ns ||
		    trace_elapsed(services->trace, slice->record->start) + slice->record->cpu_ns <
			    open->start_ns)
			continue;
		rest_ns = (double)(end_ns - MIN(end_ns, open->counted_ns));
		services_end_wait(services, slice->thread);
		return rest_ns;
	}
	return INFINITY;
}

static void add_to_unit(struct services *services, struct unit *unit,
			const struct trace_slice *slice, const struct observation *seen)
{
	unit->active_ns = services->step_ns;
	unit->has_causes = !!(services->trace->flags & APPFP_RECORDING_CAUSES);
	unit->ledger.cpu_ns += (double)seen->cpu_ns;
	if (seen->replies)
		service_add_slice(&unit->causes.service, slice_causes(slice->record),
				  (double)seen->replies);
}

struct server *services_slice(struct services *services, const struct trace_slice *slice,
			      const struct observation *seen, const GArray *causes)
{
	struct member *member = place(services, slice->thread, slice->image, seen->replies > 0);
	double rest_ns = end_open_wait(services, slice, causes);
	struct server *server;

	if (member->server && !member->serves &&
	    (seen->replies || has_request(slice_causes(slice->record)))) {
		member->serves = TRUE;
		server_add_turnover(member->server);
	}
	server = member->serves ? member->server : NULL;
	if (server)
		server_add_slice(server, slice, seen);
	if (member->unit)
		add_to_unit(services, member->unit, slice, seen);
	for (guint i = 0; (server || member->unit) && i < causes->len; i++) {
		struct cause cause = g_array_index(causes, struct cause, i);

		if (!cause_is_in_slice(&cause))
			cause.ns = MIN(cause.ns, rest_ns);
		if (server)
			server_add_cause(server, &cause);
		if (member->unit)
			ledger_add(&member->unit->ledger, &cause, CAUSES_TIMELESS);
	}
	return member->server;
}

void services_end_wait(struct services *services, const struct trace_thread *thread)
{
	if (thread)
		g_tree_remove(services->open_waits, &thread->id);
	else
		g_tree_remove_all(services->open_waits);
}

void services_exit(struct services *services, struct trace_thread *thread)
{
	struct member *member = thread->process->data;

	services_end_wait(services, thread);
	if (thread->process->living || !member || !member->serves || !thread->cgroup)
		return;
	member = place(services, thread, thread->image, FALSE);
	if (member->server)
		server_add_turnover(member->server);
}

void services_waiting(struct services *services, const struct appfp_waiting *record,
		      struct trace_thread *thread, const struct cause *cause)
{
	const struct open_wait *earlier = g_tree_lookup(services->open_waits, &thread->id);
	guint64 now_ns = trace_elapsed(services->trace, record->head.time);
	guint64 start_ns = now_ns - MIN(now_ns, record->wait.ns);
	guint64 counted_ns = MAX(start_ns, earlier ? earlier->counted_ns : 0);
	struct open_wait *open;

	services_end_wait(services, thread);
	if (!cause || !thread->cgroup || thread->exited)
		return;
	open = g_new(struct open_wait, 1);
	*open = (struct open_wait){
		thread->id, thread,	*cause,
		start_ns,   counted_ns, record->wait.flags & APPFP_WAIT_SERVING
	};
	g_tree_insert(services->open_waits, open, open);
}

static gboolean count_open_wait(void *key, void *value, void *data)
{
	struct services *services = data;
	struct open_wait *open = value;
	struct member *member = place(services, open->thread, open->thread->image, FALSE);

	open->cause.ns = (double)(services->step_ns - MIN(services->step_ns, open->counted_ns));
	open->counted_ns = MAX(open->counted_ns, services->step_ns);
	if (member->server && (member->serves || open->has_request))
		server_add_open_wait(member->server, &open->cause,
				     open->has_request || open->thread->serving);
	if (member->unit) {
		member->unit->active_ns = services->step_ns;
		ledger_add(&member->unit->ledger, &open->cause, CAUSES_TIMELESS);
	}
	return FALSE;
}

static void count_up_to(struct services *services, guint64 now_ns)
{
	g_autoptr(GPtrArray) units = NULL;

	services->step_ns = now_ns;
	g_tree_foreach(services->open_waits, count_open_wait, services);
	units = services_units(services);
	for (guint i = 0; i < units->len; i++) {
		struct unit *unit = units->pdata[i];

		ledger_close(&unit->ledger);
		if (unit->active_ns + UNIT_KEPT_NS < now_ns) {
			g_tree_remove(services->units, unit->name);
			services->generation++;
		}
	}
}

void services_advance(struct services *services, guint64 time)
{
	guint64 now_ns = trace_elapsed(services->trace, time), began_ns = services->step_ns;
	g_autoptr(GPtrArray) servers = NULL;

	if (now_ns < began_ns - began_ns % STEP_NS + STEP_NS)
		return;
	count_up_to(services, now_ns);
	servers = list_values(services->servers);
	for (guint i = 0; i < servers->len; i++)
		server_end_step(servers->pdata[i], now_ns, (double)(now_ns - began_ns));
	drop_servers(services,
		     servers->len == SERVICES_MOST_SERVERS ? DISPLACED_AFTER_NS : SERVER_KEPT_NS);
}

void services_finish(struct services *services)
{
	count_up_to(services, services->step_ns);
}

GPtrArray *services_servers(const struct services *services)
{
	GPtrArray *states = list_values(services->servers);

	for (guint i = 0; i < states->len; i++)
		states->pdata[i] = (void *)server_state(states->pdata[i]);
	return states;
}

GPtrArray *services_units(const struct services *services)
{
	return list_values(services->units);
}

gboolean services_are_crowded(const struct services *services)
{
	return services->crowded;
}
