// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/reads.h"

#include "model/computation/alike.h"
#include "util/text.h"

#include <sys/stat.h>

/* This many files in one directory share a phrase. */
#define CROWD 9
#define SENSITIVE_CROWD 100
/* The most phrases for files that are not sensitive. */
#define MOST_PHRASES 30

/* What nearly every program reads, whatever it does. */
static const char *const routine[] = {
	"/lib/*",
	"/lib[36][24]/*",
	"/usr/lib/*",
	"/usr/lib[36][24]/*",
	"/usr/include/*",
	"/usr/share/*",
	"/usr/local/lib/*",
	"/usr/local/include/*",
	"/usr/local/share/*",
	"/proc/*",
	"/sys/*",
	"/etc/ld.so.*",
	"/etc/locale.alias",
	"/etc/localtime",
	"/etc/nsswitch.conf",
	"/etc/gai.conf",
	"/etc/host.conf",
	"/etc/fonts/*",
	"/etc/ssl/certs/*",
	"*.so",
	"*.so.[0-9]*",
	"*.pyc",
	"*/site-packages/*",
	"*/node_modules/*",
	NULL,
};

/* Where settings and keys are kept, whatever their modes. */
static const char *const sensitive[] = {
	"/etc/*", "*/.*", "*.pem", "*.key", "*/id_*", "*secret*", "*credential*", NULL,
};

#define OTHERS_READ 0004

static gboolean is_private(const struct comp_object *file)
{
	return file->mode && !(file->mode & OTHERS_READ);
}

static gboolean is_routine(const struct comp_object *file)
{
	return S_ISDIR(file->mode) || (!is_private(file) && text_matches(routine, file->name));
}

static gboolean is_sensitive(const struct comp_object *file)
{
	return is_private(file) ||
	       (text_matches(sensitive, file->name) && !strstr(file->name, "/.git/"));
}

static char *directory_of(const void *item, void *unused)
{
	return g_path_get_dirname(((const struct comp_object *)item)->name);
}

static int by_name(const void *a, const void *b)
{
	return strcmp((*(const struct comp_object *const *)a)->name,
		      (*(const struct comp_object *const *)b)->name);
}

static void add_phrases(GPtrArray *phrases, GPtrArray *files, guint crowd, guint most)
{
	g_autoptr(GPtrArray) bins = NULL;
	guint left = files->len;

	g_ptr_array_sort(files, by_name);
	bins = alike_bins(files, crowd, directory_of, NULL);
	for (guint i = 0; i < MIN(bins->len, most); i++) {
		const GPtrArray *bin = bins->pdata[i];
		g_autofree char *name = alike_name(bin);

		left -= bin->len;
		if (bin->len > 1)
			g_ptr_array_add(phrases, g_strdup_printf("%s \u00d7%u", name, bin->len));
		else if (!phrases->len || strcmp(name, phrases->pdata[phrases->len - 1]) != 0)
			g_ptr_array_add(phrases, g_steal_pointer(&name));
	}
	if (left)
		g_ptr_array_add(phrases, g_strdup_printf("and %u more", left));
}

GPtrArray *reads_name(const GPtrArray *objects)
{
	GPtrArray *phrases = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) first = g_ptr_array_new();
	g_autoptr(GPtrArray) rest = g_ptr_array_new();

	for (guint i = 0; i < objects->len; i++)
		if (!is_routine(objects->pdata[i]))
			g_ptr_array_add(is_sensitive(objects->pdata[i]) ? first : rest,
					objects->pdata[i]);
	add_phrases(phrases, first, SENSITIVE_CROWD, G_MAXUINT);
	add_phrases(phrases, rest, CROWD, MOST_PHRASES);
	return phrases;
}
