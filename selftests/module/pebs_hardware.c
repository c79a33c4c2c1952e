// SPDX-License-Identifier: GPL-2.0-only
/* Real calls and returns on a real Intel core. What the machine can do is asked of perf. */
/* guests: 6.12 */
#include <sys/mman.h>
#include <sys/syscall.h>

#include "support/sampled.h"
#include "support/test.h"

#define DEVICES "/sys/bus/event_source/devices/"
#define NEAR_CALL 0x02c4
#define RUNG 8

/* The PMUs that put a time in each record, and that give calls and returns these codes. */
static bool is_skylake_or_later(const char *pmu)
{
	char *name;

	return g_file_get_contents(g_strconcat(DEVICES, pmu, "/caps/pmu_name", NULL), &name, NULL,
				   NULL) &&
	       g_regex_match_simple("skylake|icelake|rapids|hybrid", name, 0, 0);
}

static void require_pebs_with_times(struct __test_metadata *_metadata)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_RAW,
					.size = sizeof(attr),
					.config = NEAR_CALL,
					.sample_period = 1,
					.precise_ip = 2,
					.exclude_kernel = 1,
					.disabled = 1 };
	struct perf_event_mmap_page *page;
	int fd;

	REQUIRE(!has_model(), "needs real hardware: the model sees no real calls");
	REQUIRE_PMU();
	REQUIRE(is_skylake_or_later("cpu") || is_skylake_or_later("cpu_core"),
		"needs an Intel core from Skylake on");
	if (is_skylake_or_later("cpu_core"))
		pin_to_cpu(atoi(read_text(DEVICES "cpu_core/cpus")));
	fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	REQUIRE(fd >= 0, "needs PEBS, which this machine hides");
	page = mmap(NULL, sizeof(*page), PROT_READ, MAP_SHARED, fd, 0);
	CHECK(page != MAP_FAILED);
	REQUIRE(page->cap_user_time, "needs a scheduler clock that is a stable TSC");
	CHECK(!munmap(page, sizeof(*page)) && !close(fd));
}

/* Hardware records only some occurrences, but in time order those must climb the ladder. */
MODULE_TEST(real_calls_and_returns_keep_their_order)
{
	unsigned int calls = 0, returns = 0, turns = 0;
	guint64 last = 0;
	json_t *samples;

	require_pebs_with_times(_metadata);
	allow_slow_samples();
	must_run("appfp record -o trace --sample r02c4:upp,r08c4:upp --period 1 -- ladder");
	samples = get_array(read_json("trace --samples"), "samples");
	for (size_t i = 0; i < json_array_size(samples); i++) {
		const json_t *sample = json_array_get(samples, i);
		guint64 ip = g_ascii_strtoull(get_string(sample, "ip"), NULL, 16);
		bool is_call = !strcmp(get_string(sample, "event"), "r02c4:upp");

		if (g_strcmp0(json_string_value(json_object_get(sample, "function")), "ladder"))
			continue;
		ASSERT_STREQ("hardware", get_string(sample, "clock"));
		ASSERT_EQ(is_call ? 0 : RUNG - 1, ip % RUNG);
		ASSERT_LT(last, ip);
		turns += last && last % RUNG != ip % RUNG;
		calls += is_call;
		returns += !is_call;
		last = ip;
	}
	TH_LOG("%u calls and %u returns, in %u turns", calls, returns, turns);
	EXPECT_LT(10, turns);
}

TEST_HARNESS_MAIN
