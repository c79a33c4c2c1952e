// SPDX-License-Identifier: GPL-2.0-only
#include "util/cgroup_name.h"

#include <glib.h>
#include <stdbool.h>

#define HEX "0123456789abcdef"
#define POD_UID_DIGITS 32 /* a static pod's has no dashes */
#define POD_UID_SHOWN 8

enum holder {
	HOLDER_MANAGER, /* systemd, whose slices and units come next */
	HOLDER_UNIT,
	HOLDER_POD,
	HOLDER_OTHER,
};

/* A walk down a path. */
struct walk {
	enum holder holder; /* of the part that comes next */
	char *user;	    /* "user@1000/" below a user's manager */
	char *name;	    /* of the service so far */
	char **rest;	    /* the parts below that service */
};

static const char *find_id(const char *name)
{
	size_t length = strlen(name) - (g_str_has_suffix(name, ".scope") ? strlen(".scope") : 0);
	const char *id;

	if (length < CONTAINER_ID_DIGITS)
		return NULL;
	id = name + length - CONTAINER_ID_DIGITS;
	return strspn(id, HEX) == CONTAINER_ID_DIGITS && (id == name || strchr("-:", id[-1])) ?
		       id :
		       NULL;
}

/* Podman's and CRI-O's monitor has a cgroup beside the container's, with the same ID. */
static bool is_monitor(const char *name)
{
	return strstr(name, "conmon");
}

const char *cgroup_container_id(const char *name)
{
	return is_monitor(name) ? NULL : find_id(name);
}

/* "podUID", or systemd's "kubepods-burstable-podUID.slice". */
static const char *find_pod_uid(const char *name)
{
	const char *dash = strstr(name, "kubepods") ? strstr(name, "-pod") : NULL;
	const char *pod = dash ? dash + 1 : name;

	if (!g_str_has_prefix(pod, "pod"))
		return NULL;
	pod += strlen("pod");
	return strspn(pod, HEX "-_") >= POD_UID_DIGITS ? pod : NULL;
}

static const char *runtime_of(const char *name, const char *parent)
{
	if (is_monitor(name))
		return "conmon";
	if (strstr(name, "libpod"))
		return "podman";
	return strstr(name, "docker") || g_str_equal(parent, "docker") ? "docker" : "container";
}

static bool is_unit(const char *name)
{
	static const char *const types[] = { ".slice",	".service", ".scope",
					     ".socket", ".mount",   ".swap" };

	for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
		if (g_str_has_suffix(name, types[i]))
			return true;
	return false;
}

static void enter(struct walk *walk, char **rest, enum holder holder, char *name)
{
	g_free(walk->name);
	walk->name = name;
	walk->rest = rest;
	walk->holder = holder;
}

static void enter_unit(struct walk *walk, char **part)
{
	/* systemd puts an underscore before a name that could be a controller's file. */
	const char *unit = *part + (**part == '_');
	bool is_user = !walk->user && g_str_has_prefix(unit, "user@");

	enter(walk, part + 1,
	      is_user || g_str_has_suffix(unit, ".slice") ? HOLDER_MANAGER : HOLDER_UNIT,
	      g_strconcat(walk->user ?: "", unit, NULL));
	if (is_user)
		walk->user = g_strdup_printf("%.*s/", (int)strcspn(unit, "."), unit);
}

static void step(struct walk *walk, char **part)
{
	const char *id = find_id(*part), *uid = find_pod_uid(*part);
	bool is_payload = walk->holder == HOLDER_UNIT && g_str_has_prefix(*part, "libpod-payload-");

	/* One name has both where containerd makes cgroups itself under a kubelet that uses systemd. */
	if (uid)
		enter(walk, id ? part : part + 1, HOLDER_POD,
		      g_strdup_printf("pod:%.*s", POD_UID_SHOWN, uid));
	else if (id && walk->holder != HOLDER_POD && !is_payload)
		enter(walk, part + 1, HOLDER_OTHER,
		      g_strdup_printf("%s:%.*s", runtime_of(*part, part[-1]), CONTAINER_ID_SHOWN,
				      id));
	else if (walk->holder == HOLDER_MANAGER && is_unit(*part))
		enter_unit(walk, part);
	else if (walk->holder == HOLDER_MANAGER)
		walk->holder = HOLDER_OTHER;
}

/* Returns the service's name, and with `with_rest` what is below it. */
static char *walk_down(const char *path, bool with_rest)
{
	g_autofree char *absolute = g_strconcat(*path == '/' ? "" : "/", path, NULL);
	g_auto(GStrv) parts = g_strsplit(absolute, "/", -1);
	struct walk walk = { 0 };
	GString *text;

	for (char **part = parts + 1; *part; part++)
		step(&walk, part);
	g_free(walk.user);
	if (!walk.name || !with_rest)
		return walk.name;
	text = g_string_new(walk.name);
	g_free(walk.name);
	for (char **part = walk.rest; *part; part++) {
		const char *id = find_id(*part);

		if (id)
			g_string_append_printf(text, "/%s%.*s", is_monitor(*part) ? "conmon:" : "",
					       CONTAINER_ID_SHOWN, id);
		else
			g_string_append_printf(text, "/%s", *part);
	}
	return g_string_free(text, FALSE);
}

char *cgroup_service_name(const char *path)
{
	return walk_down(path, false);
}

char *cgroup_short_name(const char *path)
{
	return walk_down(path, true) ?: g_strdup(path);
}

const char *cgroup_intern_short_name(const char *path)
{
	g_autofree char *name = cgroup_short_name(path);

	return g_intern_string(name);
}
