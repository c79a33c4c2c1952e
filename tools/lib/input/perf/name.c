// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/name.h"
#include "util/text.h"

#include <string.h>

/* These count on every CPU, so that their name adds nothing to an event's. */
static gboolean is_everywhere(const char *pmu)
{
	return g_str_equal(pmu, "cpu") || g_str_equal(pmu, "software") || g_str_equal(pmu, "tool");
}

static gboolean is_core(const char *pmu)
{
	return is_everywhere(pmu) || g_str_has_prefix(pmu, "cpu_") ||
	       g_str_has_prefix(pmu, "armv") || g_str_has_prefix(pmu, "apple_");
}

static void set_core(struct perfstat_name *name, const char *pmu)
{
	name->core = g_intern_string(is_everywhere(pmu) ? "" : pmu);
}

/* Terms such as event=0xc4 mean nothing without their PMU, so they keep it. */
static char *without_pmu(struct perfstat_name *name)
{
	g_auto(GStrv) slashed = g_strsplit(name->printed, "/", 0);
	g_auto(GStrv) bracketed = g_strsplit_set(name->printed, "[]", 0);

	if (g_strv_length(slashed) == 3 && is_core(slashed[0])) {
		set_core(name, slashed[0]);
		if (!strchr(slashed[1], '='))
			return g_strconcat(slashed[1], *slashed[2] ? ":" : "", slashed[2], NULL);
	} else if (g_strv_length(bracketed) == 3 && is_core(bracketed[1])) {
		set_core(name, bracketed[1]);
		return g_strdup(g_strchomp(bracketed[0]));
	} else if (g_str_has_prefix(name->printed, "cpu_core.") ||
		   g_str_has_prefix(name->printed, "cpu_atom.")) {
		/* A name= term can hold no slash, so `appfp events --for-perf` gives these names. */
		g_auto(GStrv) dotted = g_strsplit(name->printed, ".", 2);

		set_core(name, dotted[0]);
		return g_strdup(dotted[1]);
	}
	return g_strdup(name->printed);
}

struct perfstat_name *perfstat_name_new(const char *printed)
{
	struct perfstat_name *name = g_new(struct perfstat_name, 1);
	char *colon;

	name->printed = g_strdup(printed);
	name->core = g_intern_static_string("");
	name->event = without_pmu(name);
	name->base = g_ascii_strdown(name->event, -1);
	colon = strrchr(name->event, ':');
	if (colon && !colon[1 + strspn(colon + 1, PERFSTAT_MODIFIERS)])
		name->base[colon - name->event] = '\0';
	return name;
}

void perfstat_name_free(struct perfstat_name *name)
{
	g_free(name->printed);
	g_free(name->event);
	g_free(name->base);
	g_free(name);
}

char *perfstat_name_dotted(const char *spelling)
{
	const char *table = strstr(spelling, "::");
	struct perfstat_name *name = perfstat_name_new(table ? table + 2 : spelling);
	char *dotted = g_strdelimit(g_steal_pointer(&name->base), ":", '.');

	perfstat_name_free(name);
	return dotted;
}

/* "power/energy-pkg/ (microJoules)" answers to "power/energy-pkg/" and to "energy-pkg". */
static gboolean has_short_name(const struct perfstat_name *name, const char *wanted)
{
	g_auto(GStrv) unit = g_strsplit(name->printed, PERFSTAT_UNIT_START, 2);
	g_auto(GStrv) slashed = g_strsplit(unit[0] ?: "", "/", 0);

	return !g_strcmp0(wanted, unit[0]) ||
	       (g_strv_length(slashed) == 3 && g_str_equal(wanted, slashed[1]));
}

/* Of several that fit, the one with no modifier counts most, and :k least. */
guint perfstat_name_fit(const struct perfstat_name *name, const char *wanted)
{
	static const char *const instructions[] = {
		"instructions", "inst_retired.any", "inst_retired.any_p",
		"inst_retired", "ex_ret_instr",	    NULL,
	};
	const char *modifiers = name->event + strlen(name->base);

	if (wanted && (g_str_equal(wanted, name->printed) || g_str_equal(wanted, name->event)))
		return 4;
	if (wanted && g_ascii_strcasecmp(wanted, name->base) != 0)
		return has_short_name(name, wanted);
	if (!wanted && !g_strv_contains(instructions, name->base))
		return 0;
	if (!*modifiers)
		return 3;
	return strchr(modifiers, 'u') ? 2 : 1;
}

gboolean perfstat_name_is_clock(const struct perfstat_name *name)
{
	return g_str_equal(name->base, "task-clock") || g_str_equal(name->base, "cpu-clock");
}

gboolean perfstat_name_is_hardware(const struct perfstat_name *name)
{
	static const char *const software[] = { "*:*", "software/*", "*-clock",	    "*faults",
						"cs",  "*-switches", "*migrations", NULL };

	return !text_matches(software, name->base);
}

gboolean perfstat_name_is_tool(const struct perfstat_name *name)
{
	static const char *const tools[] = { "duration_time", "user_time", "system_time", NULL };

	return g_strv_contains(tools, name->base);
}
