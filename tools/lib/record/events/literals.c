// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/literals.h"

#include <glob.h>

#include "record/events/parse.h"

#define CPUS "/sys/devices/system/cpu/"
#define PATTERN "#(\\w+)|\\b(has_event|source_count|strcmp_cpuid_str)\\s*\\(([^()]*)\\)"
/* The fields of an Arm MIDR that hold the variant and the revision. */
#define MIDR_VERSION 0xf0000fULL

/* How many different texts the online CPUs have in this file of their topology. */
static guint count_distinct(const char *file)
{
	g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *pattern = g_strconcat(CPUS "cpu[0-9]*/topology/", file, NULL);
	glob_t found = { 0 };
	char *text;

	glob(pattern, GLOB_NOSORT, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (g_file_get_contents(found.gl_pathv[i], &text, NULL, NULL))
			g_hash_table_add(texts, text);
	globfree(&found);
	return MAX(1, g_hash_table_size(texts));
}

static bool smt_is_on(void)
{
	g_autofree char *text = NULL;

	return g_file_get_contents(CPUS "smt/active", &text, NULL, NULL) && *text == '1';
}

static char *slots_per_cycle(struct sources *sources)
{
	const struct pmu *core = pmus_find(sources_pmus(sources), PMUS_CORE);
	g_autofree char *text = core ? pmu_read(core, "caps", "slots") : NULL;
	guint64 slots = text ? g_ascii_strtoull(text, NULL, 0) : 0;

	return slots ? g_strdup_printf("%" G_GUINT64_FORMAT, slots) : NULL;
}

/* A thread's counts cover a whole core only where it has no sibling. */
static long number_of(const char *name)
{
	if (g_str_equal(name, "smt_on"))
		return smt_is_on();
	if (g_str_equal(name, "core_wide"))
		return !smt_is_on();
	if (g_str_equal(name, "target_cpu"))
		return 0;
	if (g_str_equal(name, "has_pmem"))
		return g_file_test("/sys/firmware/acpi/tables/NFIT", G_FILE_TEST_EXISTS);
	if (g_str_equal(name, "num_cpus"))
		return sysconf(_SC_NPROCESSORS_CONF);
	if (g_str_equal(name, "num_cpus_online"))
		return sysconf(_SC_NPROCESSORS_ONLN);
	if (g_str_equal(name, "num_cores"))
		return count_distinct("core_cpus_list");
	if (g_str_equal(name, "num_dies"))
		return count_distinct("die_cpus_list");
	return g_str_equal(name, "num_packages") ? (long)count_distinct("package_cpus_list") : -1;
}

static char *literal(struct sources *sources, const char *typed)
{
	g_autofree char *name = g_ascii_strdown(typed, -1);
	long number = number_of(name);

	if (g_str_equal(name, "system_tsc_freq"))
		return g_strdup("(1e9 * msr@tsc@ / task\\-clock)");
	if (g_str_equal(name, "slots"))
		return slots_per_cycle(sources);
	return number < 0 ? NULL : g_strdup_printf("%ld", number);
}

static bool has_event(struct sources *sources, const char *escaped)
{
	g_autoptr(GString) name = g_string_new(escaped);
	struct event event;

	g_string_replace(name, "\\", "", 0);
	return event_parse(sources, g_strstrip(g_strdelimit(name->str, "@", '/')), &event, NULL) &&
	       sources_opens(sources, &event);
}

/* As in perf: the same part, in that revision or a later one. */
static bool is_cpu(struct sources *sources, const char *midr)
{
	guint64 ours = g_ascii_strtoull(sources_model(sources), NULL, 16);
	guint64 asked = g_ascii_strtoull(midr, NULL, 16);

	return !((ours ^ asked) & ~MIDR_VERSION) && ours >= asked;
}

/* source_count() is more than 1 only for uncore events, which no thread has. */
static char *answer(struct sources *sources, const GMatchInfo *match)
{
	g_auto(GStrv) parts = g_match_info_fetch_all(match);

	if (*parts[1])
		return literal(sources, parts[1]);
	if (g_str_equal(parts[2], "has_event"))
		return g_strdup(has_event(sources, parts[3]) ? "1" : "0");
	return g_strdup(g_str_equal(parts[2], "source_count") || is_cpu(sources, parts[3]) ? "1" :
											     "0");
}

static gboolean append_answer(const GMatchInfo *match, GString *result, void *sources)
{
	g_autofree char *text = answer(sources, match) ?: g_match_info_fetch(match, 0);

	g_string_append(result, text);
	return FALSE;
}

char *literals_replace(struct sources *sources, const char *formula)
{
	g_autoptr(GRegex) regex = g_regex_new(PATTERN, G_REGEX_RAW, 0, NULL);
	g_autoptr(GString) text = g_string_new(formula);

	/* perf keeps msr/tsc/ to one type of core with this term. A reader takes each type apart. */
	g_string_replace(text, "\\,cpu=cpu_core@", "@", 0);
	g_string_replace(text, "\\,cpu=cpu_atom@", "@", 0);
	return g_regex_replace_eval(regex, text->str, -1, 0, 0, append_answer, sources, NULL);
}
