// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/line.h"

#include "input/perf/number.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SECONDS 1e8
#define MOST_COUNT 0x1p63

enum field {
	TIME,
	PLACE,
	CPUS,
	COUNT,
	UNIT,
	EVENT,
	CGROUP,
	RUN,
	PERCENT,
	NR_FIELDS
};

/* What each is called in the patterns below, and in perf's JSON. */
static const struct {
	const char *group;
	const char *keys[9];
} fields[NR_FIELDS] = {
	[TIME] = { "interval", { "interval" } },
	[PLACE] = { "place",
		    { "cpu", "thread", "core", "cache", "cluster", "die", "socket", "node" } },
	[CPUS] = { "aggregate", { "aggregate-number" } },
	[COUNT] = { "counter", { "counter-value" } },
	[UNIT] = { "unit", { "unit" } },
	[EVENT] = { "event", { "event" } },
	[CGROUP] = { "cgroup", { "cgroup" } },
	[RUN] = { "runtime", { "event-runtime" } },
	[PERCENT] = { "pcnt", { "pcnt-running" } },
};

/* The time may follow output that the program left without a line end. */
#define STAMP "(?:^|\\s)(?<interval>\\d{1,8}\\.\\d{9})"
#define LOOSE_STAMP "^ *(?<interval>\\d{1,8}(?:,\\d{1,9}(?=[;|\\t])|\\.\\d{1,9})?)"
#define COUNTER \
	"(?<counter><not counted>|<not supported>|\\d(?:[\\d.,'\\x80-\\xff]| (?=\\d))*(?<=\\d))"
#define PLACES(gap)                                                         \
	"(?:(?|(?<place>CPU\\d+)|(?<place>[SN]\\d+(?:-[A-Z]+\\d+)*)(?:" gap \
	"(?<aggregate>\\d+))?|(?<place>\\S.{0,63}?-\\d+))" gap ")??"

/* One space parts a count from its unit, and several from an event that has none. */
#define TEXT_ROW                                                                                 \
	"^ +" PLACES(" +") COUNTER "(?: (?<unit>[A-Za-z%]+))?\\s+"                               \
				   "(?<event>[A-Za-z_][^\\s#]*(?: \\[\\w+\\])?)(?: \\(msec\\))?" \
				   "(?: +(?<cgroup>[^\\s#(\\[]+))? *(?:#.*?|\\( \\+-.*?)?"       \
				   "(?:[(\\[] *(?<pcnt>\\d+[^\\d\\s]{1,2}\\d+)%[)\\]])?\\s*$"

/*
 * perf -x takes any string and quotes nothing, though a name or a number may hold that string.
 * The separator is the shortest text after the time that, repeated, makes a row of the line.
 */
#define FIRST_GAP "^(?<gap>.{1,32}?)"
#define GAP "\\k<gap>"
#define CSV_COUNT             \
	FIRST_GAP PLACES(GAP) \
	COUNTER GAP "(?:(?<unit>[A-Za-z%]*)" GAP ")?"
#define CSV_ROW                                                                              \
	CSV_COUNT "(?<event>[A-Za-z_].*?)(?:" GAP "\\d+[.,]\\d+%)?" GAP                      \
		  "(?<runtime>\\d+)(?:\\.0)?" GAP "(?<pcnt>\\d{1,3}(?:[.,]\\d\\d?)?)(?:" GAP \
		  "| *$)"

/* With a PMU, as a tracepoint, or plain. No tracepoint's group is named as a generic event is. */
#define EVENT_NAME                                                                      \
	"(?:\\w+/[^/]+/|(?!(?:cycles|instructions|branches|faults|cs|migrations):)\\w+" \
	":[\\w-]+|[\\w.-]+)(?::?[" PERFSTAT_MODIFIERS "]+)?(?: \\[\\w+\\])?"

/* Old versions of perf end a row with the event's name. */
#define SHORT_CSV_ROW CSV_COUNT "(?<event>(?=[A-Za-z_])" EVENT_NAME ")(?:" GAP ")* *$"

#define COMMAND "(?:'(?!system wide|CPU\\(s\\)|BPF p)(?:[^ ']*/)?(?<comm>[^ ']+))?"

enum pattern {
	PATTERN_STAMP,
	PATTERN_LOOSE_STAMP,
	PATTERN_TEXT,
	PATTERN_TEXT_METRIC,
	PATTERN_CSV,
	PATTERN_SHORT_CSV,
	PATTERN_CSV_METRIC,
	PATTERN_EVENT_AND_CGROUP,
	PATTERN_QUOTED_CELL,
	PATTERN_QUOTING,
	PATTERN_MEMBER,
	PATTERN_HEADER,
	PATTERN_SUMMARY,
	NR_PATTERNS
};

static const char *const patterns[NR_PATTERNS] = {
	[PATTERN_STAMP] = STAMP "(?<rest>\\D.*)",
	[PATTERN_LOOSE_STAMP] = LOOSE_STAMP "(?<rest>[,;|\\t].*)",
	[PATTERN_TEXT] = TEXT_ROW,
	[PATTERN_TEXT_METRIC] = "^ +" PLACES(" +") "(?:[A-Za-z][\\w ()]*)?(?:#|$)",
	[PATTERN_CSV] = CSV_ROW,
	[PATTERN_SHORT_CSV] = SHORT_CSV_ROW,
	[PATTERN_CSV_METRIC] = "^(?<gap> *[^ \\d].{0,31}?)" PLACES(GAP) GAP,
	/* It is given the separator, a line end, and the columns between unit and run time. */
	[PATTERN_EVENT_AND_CGROUP] = "^(?<gap>.+)\\n(?<event>" EVENT_NAME "|.+?)(?:$|" GAP
				     "(?<cgroup>.*))",
	[PATTERN_QUOTED_CELL] = "(?:^|[,;\\t]) *\"[^\"]*\"(?:[,;\\t]|$)",
	[PATTERN_QUOTING] = "\"|(?<=\\d),(?=\\d{3}(?:,\\d{3})*(?:\\.\\d+)?\"(?:[,;\\t]|$))",
	[PATTERN_MEMBER] = "\"([-a-z]+)\" *: *(?|\"([^\"]*)\"|(\\d+(?:[.,]\\d+)?)(?=[ ,}]))",
	[PATTERN_HEADER] = "^# +time .*counts",
	[PATTERN_SUMMARY] = ("Performance counter stats for " COMMAND),
};

static const GRegex *regex_of(enum pattern which)
{
	static GRegex *compiled[NR_PATTERNS];

	if (!compiled[which])
		compiled[which] = g_regex_new(patterns[which],
					      G_REGEX_RAW | G_REGEX_NEWLINE_LF | G_REGEX_OPTIMIZE,
					      0, NULL);
	return compiled[which];
}

/* `match` may be NULL. Otherwise it is set only if the text matches. */
static gboolean matches(enum pattern which, const char *text, GMatchInfo **match)
{
	if (g_regex_match(regex_of(which), text, 0, match))
		return TRUE;
	if (match)
		g_clear_pointer(match, g_match_info_unref);
	return FALSE;
}

static void split_json(const char *text, char **values)
{
	g_autoptr(GMatchInfo) match = NULL;

	for (gboolean found = matches(PATTERN_MEMBER, text, &match); found;
	     found = g_match_info_next(match, NULL)) {
		g_autofree char *key = g_match_info_fetch(match, 1);

		for (int i = 0; i < NR_FIELDS; i++)
			if (!values[i] && g_strv_contains(fields[i].keys, key))
				values[i] = g_match_info_fetch(match, 2);
	}
}

static void split_cgroup(const char *gap, char **values)
{
	g_autofree char *text = g_strconcat(gap, "\n", values[EVENT], NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!matches(PATTERN_EVENT_AND_CGROUP, text, &match))
		return;
	g_free(values[EVENT]);
	values[EVENT] = g_match_info_fetch_named(match, fields[EVENT].group);
	values[CGROUP] = g_match_info_fetch_named(match, fields[CGROUP].group);
}

static enum perfstat_kind split_row(const char *rest, char **values, struct perfstat_line *line)
{
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *gap = NULL;

	line->padded = strstr(rest, "   ") != NULL;
	if (!(*rest == ' ' && matches(PATTERN_TEXT, rest, &match)) &&
	    !matches(PATTERN_CSV, rest, &match) && !matches(PATTERN_SHORT_CSV, rest, &match))
		return matches(PATTERN_TEXT_METRIC, rest, NULL) ||
				       matches(PATTERN_CSV_METRIC, rest, NULL) ?
			       PERFSTAT_OTHER :
			       PERFSTAT_UNREADABLE;
	for (int i = PLACE; i < NR_FIELDS; i++)
		values[i] = g_match_info_fetch_named(match, fields[i].group);
	gap = g_match_info_fetch_named(match, "gap");
	line->spaced = gap && !gap[strspn(gap, " ")];
	if (gap && strstr(values[EVENT], gap))
		split_cgroup(gap, values);
	return PERFSTAT_ROW;
}

static gboolean is_set(const char *value)
{
	return value && *value;
}

/* Without -I, "1,77,msec,task-clock" is a total with a decimal comma. */
static gboolean is_loose_row(const char *rest, char **values)
{
	return is_set(values[RUN]) && !(*rest == ',' && is_set(values[UNIT]) &&
					!strchr(values[TIME], '.') && strlen(values[COUNT]) == 2);
}

static enum perfstat_kind split_columns(const char *text, char **values, struct perfstat_line *line)
{
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *rest = NULL;
	enum perfstat_kind kind;

	line->loose = !matches(PATTERN_STAMP, text, &match);
	if (line->loose && !matches(PATTERN_LOOSE_STAMP, text, &match))
		return PERFSTAT_OTHER;
	values[TIME] = g_match_info_fetch_named(match, fields[TIME].group);
	rest = g_match_info_fetch_named(match, "rest");
	kind = split_row(rest, values, line);
	if (kind == PERFSTAT_ROW && line->loose && !is_loose_row(rest, values))
		return PERFSTAT_OTHER;
	return kind;
}

/* A spreadsheet puts quotation marks around a cell, and may have grouped the digits in it. */
static enum perfstat_kind split_quoted(const char *text, char **values, struct perfstat_line *line)
{
	g_autofree char *bare = NULL;

	if (strchr(text, '"') && matches(PATTERN_QUOTED_CELL, text, NULL))
		bare = g_regex_replace_literal(regex_of(PATTERN_QUOTING), text, -1, 0, "", 0, NULL);
	return split_columns(bare ?: text, values, line);
}

/* For columns that are never grouped. */
static double decimal(char *text, double otherwise)
{
	return is_set(text) ? g_ascii_strtod(g_strdelimit(text, ",", '.'), NULL) : otherwise;
}

static void take_place(struct perfstat_line *line, char **values)
{
	const char *dash;

	line->place = text_clean(values[PLACE] ?: "");
	line->cgroup = text_clean(values[CGROUP] ?: "");
	line->cpus = (guint)fmin(decimal(values[CPUS], 1), G_MAXINT);
	dash = strrchr(line->place, '-');
	if (dash && g_ascii_isdigit(dash[1]))
		line->tid = (guint32)strtoul(dash + 1, NULL, 10);
	line->comm = g_strndup(line->place, line->tid ? dash - line->place : 0);
}

/* A clock with no unit is in milliseconds if it has decimals, and else in nanoseconds. */
static gboolean take_value(struct perfstat_line *line, const char *count, const char *unit)
{
	struct perfstat_number number;
	double scale = *unit ? 1e6 : 1;

	if (g_str_has_prefix(count, "<not ")) {
		line->state = g_str_equal(count, "<not supported>") ? PERFSTAT_NOT_SUPPORTED :
								      PERFSTAT_NOT_COUNTED;
		return TRUE;
	}
	if (!perfstat_number(count, &number))
		return FALSE;
	if (g_str_equal(unit, "msec") && number.grouped && !number.fraction)
		return FALSE;
	if (g_str_equal(unit, "ns"))
		scale = 1;
	else if (perfstat_name_is_clock(line->name) && number.fraction)
		scale = 1e6;
	line->value = round(number.value * scale);
	return line->value < MOST_COUNT && (scale > 1 || line->value == number.value);
}

static gboolean take_row(struct perfstat_line *line, char **values)
{
	const char *unit = values[UNIT] ?: "";
	gboolean plain = !*unit || g_str_equal(unit, "msec") || g_str_equal(unit, "ns");
	g_autofree char *name = plain ? g_strdup(values[EVENT]) :
					g_strdup_printf("%s" PERFSTAT_UNIT_START "%s)",
							values[EVENT], unit);
	g_autofree char *clean = text_clean(name);
	double seconds = decimal(values[TIME], 0);

	line->time_ns = llround(fmin(seconds, MOST_SECONDS) * 1e9);
	line->name = perfstat_name_new(clean);
	line->run_ns = fmin(decimal(values[RUN], 0), MOST_COUNT);
	if (!is_set(values[RUN]))
		line->run_ns = NAN;
	line->percent = decimal(values[PERCENT], 100);
	take_place(line, values);
	return take_value(line, values[COUNT], unit);
}

static enum perfstat_kind parse_other(const char *text, struct perfstat_line *line)
{
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *comm = NULL;

	if (g_str_has_prefix(text, "# started on"))
		return PERFSTAT_START;
	if (matches(PATTERN_HEADER, text, NULL))
		return PERFSTAT_HEADER;
	if (!matches(PATTERN_SUMMARY, text, &match))
		return PERFSTAT_OTHER;
	comm = g_match_info_fetch_named(match, "comm");
	line->comm = text_clean(comm ?: "");
	return PERFSTAT_SUMMARY;
}

enum perfstat_kind perfstat_line_parse(const char *text, struct perfstat_line *line)
{
	enum perfstat_kind kind = PERFSTAT_OTHER;
	char *values[NR_FIELDS] = { NULL };

	*line = (struct perfstat_line){ 0 };
	if (g_str_has_prefix(text, "\ufeff"))
		text += strlen("\ufeff");
	if (strstr(text, "\"counter-value\"")) {
		split_json(text, values);
		if (values[TIME])
			kind = values[COUNT] && is_set(values[EVENT]) ? PERFSTAT_ROW :
									PERFSTAT_UNREADABLE;
	} else if (!strstr(text, PERFSTAT_JSON_START)) {
		kind = split_quoted(text, values, line);
	}
	if (kind == PERFSTAT_ROW && !take_row(line, values))
		kind = PERFSTAT_UNREADABLE;
	for (int i = 0; i < NR_FIELDS; i++)
		g_free(values[i]);
	return kind == PERFSTAT_OTHER ? parse_other(text, line) : kind;
}

void perfstat_line_clear(struct perfstat_line *line)
{
	g_clear_pointer(&line->name, perfstat_name_free);
	g_free(line->place);
	g_free(line->comm);
	g_free(line->cgroup);
}
