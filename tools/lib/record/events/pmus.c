// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/pmus.h"

#include "util/folder.h"

#define DEVICES "/sys/bus/event_source/devices"

/* A name with a dot is a note on another, such as its scale. */
static GPtrArray *names_in(const char *path)
{
	GPtrArray *names = folder_names(path) ?: g_ptr_array_new_with_free_func(g_free);

	for (guint i = names->len; i-- > 0;)
		if (strchr(names->pdata[i], '.'))
			g_ptr_array_remove_index(names, i);
	return names;
}

GPtrArray *pmu_names(const struct pmu *pmu, const char *directory)
{
	g_autofree char *path = g_build_filename(pmu->path, directory, NULL);

	return names_in(path);
}

static char *read_file(const struct pmu *pmu, const char *directory, const char *name)
{
	g_autofree char *path = g_build_filename(pmu->path, directory, name, NULL);
	char *text;

	return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

char *pmu_read(const struct pmu *pmu, const char *directory, const char *name)
{
	g_autofree char *lower = g_ascii_strdown(name, -1);

	if (strpbrk(name, "./"))
		return NULL;
	return read_file(pmu, directory, name) ?: read_file(pmu, directory, lower);
}

static bool has_file(const struct pmu *pmu, const char *name)
{
	g_autofree char *text = read_file(pmu, ".", name);

	return text;
}

static struct pmu *pmu_new(const char *devices, const char *name)
{
	struct pmu *pmu = g_new0(struct pmu, 1);
	g_autofree char *type = NULL;

	pmu->name = g_strdup(name);
	pmu->path = g_build_filename(devices, name, NULL);
	type = read_file(pmu, ".", "type");
	pmu->type = type ? g_ascii_strtoull(type, NULL, 10) : G_MAXINT32;
	pmu->core = g_str_equal(name, "cpu") || has_file(pmu, "cpus");
	pmu->shared = !pmu->core && has_file(pmu, "cpumask");
	return pmu;
}

static void pmu_free(void *data)
{
	struct pmu *pmu = data;

	g_free(pmu->name);
	g_free(pmu->path);
	g_free(pmu);
}

GPtrArray *pmus_read(const char *path)
{
	GPtrArray *pmus = g_ptr_array_new_with_free_func(pmu_free);
	g_autoptr(GPtrArray) names = names_in(path ?: DEVICES);
	int cores = 0;

	for (guint i = 0; i < names->len; i++) {
		struct pmu *pmu = pmu_new(path ?: DEVICES, names->pdata[i]);

		g_ptr_array_insert(pmus, pmu->core ? cores++ : -1, pmu);
	}
	for (int i = 0; i < cores; i++)
		((struct pmu *)pmus->pdata[i])->hybrid = cores > 1;
	return pmus;
}

const struct pmu *pmus_find(const GPtrArray *pmus, const char *name)
{
	for (guint i = 0; i < pmus->len; i++) {
		const struct pmu *pmu = pmus->pdata[i];

		if (g_str_equal(pmu->name, name) || (pmu->core && g_str_equal(name, PMUS_CORE)))
			return pmu;
	}
	return NULL;
}

void pmu_claim(const struct pmu *pmu, struct event *event)
{
	event->type = pmu->type;
	if (pmu->hybrid)
		event->flags |= APPFP_EVENT_ONE_PMU;
}
