// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "sampled.h"
#include "sandbox.h"
#include "shell.h"

#define MOST_TIME "/proc/sys/kernel/perf_cpu_time_max_percent"

struct samples read_samples(void)
{
	char *text = must_run("appfp-read trace --samples --csv");
	struct samples samples = { g_new0(struct sampled, count_lines(text)), 0 };

	CHECK(g_str_has_prefix(strsep(&text, "\n"), "time_ns,event,pid,tid,cpu,clock,ip,"));
	for (char *line; *(line = strsep(&text, "\n"));) {
		struct sampled *row = &samples.at[samples.count++];

		if (sscanf(line, "%llu,%63[^,],%d,%*d,%*d,%15[a-z],0x%llx", &row->time, row->event,
			   &row->pid, row->clock, &row->ip) < 4)
			fail("not a sample: %s", line);
		if (row > samples.at && row->time < row[-1].time)
			fail("out of time order: %s", line);
	}
	return samples;
}

json_t *read_top(const char *arguments)
{
	json_t *events = get_array(read_json("trace --samples --top %s", arguments), "events");

	return get_array(json_array_get(events, 0), "functions");
}

double share_of(const json_t *top, const char *file, const char *function)
{
	double all = 0, its = 0;

	for (size_t i = 0; i < json_array_size(top); i++) {
		const json_t *row = json_array_get(top, i);

		if (!strstr(get_string(row, "file"), file))
			continue;
		all += get_number(row, "samples");
		if (!g_strcmp0(json_string_value(json_object_get(row, "function")), function))
			its += get_number(row, "samples");
	}
	if (!all)
		fail("no sample in %s: %s", file, json_dumps(top, 0));
	return its / all;
}

/* Earlier samples may have lowered it, and it can be set only while the kernel may do so. */
void allow_slow_samples(void)
{
	set_knob(MOST_TIME, "25");
	set_knob("/proc/sys/kernel/perf_event_max_sample_rate", "100000");
	set_knob(MOST_TIME, "0");
}
