/* SPDX-License-Identifier: GPL-2.0-only */
/* One line of what perf stat -I prints, as text, with -x or with -j. */
#ifndef APPFP_INPUT_PERF_LINE_H
#define APPFP_INPUT_PERF_LINE_H

#include "input/perf/name.h"

#define PERFSTAT_JSON_START "{\"interval\""

enum perfstat_kind {
	PERFSTAT_OTHER,	  /* a metric, a total, a blank, or the program's own output */
	PERFSTAT_START,	  /* "# started on" */
	PERFSTAT_HEADER,  /* of the columns */
	PERFSTAT_SUMMARY, /* its title; `comm` is the command's base name, or empty */
	PERFSTAT_ROW,
	PERFSTAT_UNREADABLE, /* it starts as a row does */
};

enum perfstat_state {
	PERFSTAT_COUNTED,
	PERFSTAT_NOT_COUNTED,
	PERFSTAT_NOT_SUPPORTED,
	PERFSTAT_STUCK, /* it ran, on a PMU that does not count; the parser gives a count of 0 */
};

/* Strings are clean text, and empty where the line has no such column. */
struct perfstat_line {
	guint64 time_ns; /* of the interval's end */
	gboolean loose;	 /* the time lacks perf's nine decimals, as after a spreadsheet */
	gboolean spaced; /* it is a row of perf -x whose separator is only spaces */
	gboolean padded; /* it has three spaces together after its time */
	char *place;	 /* "CPU3", "S0-D0-C1" or "gzip-417" */
	guint cpus;	 /* that the place sums; 1 if that is not given */
	char *comm;
	guint32 tid; /* 0 unless the place is a thread */
	char *cgroup;
	struct perfstat_name *name;
	enum perfstat_state state;
	/* Nanoseconds for a clock. Any other unit goes into the name, and this is millionths. */
	double value;
	double run_ns;	/* for which it was counted; NaN if that is not given */
	double percent; /* of the time for which it was enabled */
};

/* `text` has no line end. Whatever the result, clear `line` afterwards. */
enum perfstat_kind perfstat_line_parse(const char *text, struct perfstat_line *line);
void perfstat_line_clear(struct perfstat_line *line);

#endif
