// SPDX-License-Identifier: GPL-2.0-only
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "ladder.h"
#include "machine.h"
#include "model.h"
#include "report.h"
#include "shell.h"

#define NEAR_CALL 0x02c4
#define RUNG 8

/* The PMUs that put a time in each record, and that give calls and returns these codes. */
static bool is_skylake_or_later(const char *pmu)
{
	char *name;

	return strcmp(pmu, "cpu_atom") &&
	       g_file_get_contents(g_strconcat(PMUS, pmu, "/caps/pmu_name", NULL), &name, NULL,
				   NULL) &&
	       g_regex_match_simple("skylake|icelake|rapids|hybrid", name, 0, 0);
}

const char *ladder_obstacle(int cpu)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_RAW,
					.size = sizeof(attr),
					.config = NEAR_CALL,
					.sample_period = 1,
					.precise_ip = 2,
					.exclude_kernel = 1,
					.disabled = 1 };
	struct perf_event_mmap_page *page;
	bool stable;
	int fd;

	if (!is_skylake_or_later(pmu_of(cpu)))
		return "needs a big Intel core from Skylake on";
	fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		return "needs PEBS, which this machine hides";
	page = mmap(NULL, sizeof(*page), PROT_READ, MAP_SHARED, fd, 0);
	CHECK(page != MAP_FAILED);
	stable = page->cap_user_time;
	CHECK(!munmap(page, sizeof(*page)) && !close(fd));
	return stable ? NULL : "needs a scheduler clock that is a stable TSC";
}

const char *ladder_command(void)
{
	return has_model() ? "ladder model" : "ladder";
}

void climb_add(struct climb *climb, guint64 ip, bool is_call)
{
	climb->calls += is_call;
	climb->returns += !is_call;
	climb->turns += climb->last && climb->last % RUNG != ip % RUNG;
	climb->backwards += ip <= climb->last;
	climb->misplaced += ip % RUNG != (is_call ? 0 : RUNG - 1);
	climb->last = ip;
}

struct climb climb_with_appfp(void)
{
	struct climb climb = {};
	json_t *samples;

	must_run("appfp record -o trace --sample " CALLS_AND_RETURNS " --period 1 -- %s",
		 ladder_command());
	samples = get_array(read_json("trace --samples"), "samples");
	for (size_t i = 0; i < json_array_size(samples); i++) {
		const json_t *sample = json_array_get(samples, i);

		if (g_strcmp0(json_string_value(json_object_get(sample, "function")), "ladder"))
			continue;
		climb_add(&climb, g_ascii_strtoull(get_string(sample, "ip"), NULL, 16),
			  g_str_has_prefix(get_string(sample, "event"), "r02c4"));
		climb.software += !g_str_equal(get_string(sample, "clock"), "hardware");
	}
	return climb;
}
