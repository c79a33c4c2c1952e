// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/stamps.h"

#include <glib.h>
#include <string.h>

#include "input/event.h"

#define INTEL "GenuineIntel-"
#define INTEL_CORE INTEL "6-"
#define SKYLAKE 0x4e

static bool is_before_skylake(const char *model)
{
	/* Broadwell, Airmont and Xeon Phi have higher numbers than the first Skylake. */
	static const char late[] = { 0x4f, 0x56, 0x57, 0x5a, 0x75, (char)0x85 };
	guint64 number;

	if (!g_str_has_prefix(model, INTEL_CORE))
		return false;
	number = g_ascii_strtoull(model + strlen(INTEL_CORE), NULL, 16);
	return number < SKYLAKE || memchr(late, (int)number, sizeof(late));
}

const char *stamps_machine_obstacle(const char *model, __u32 flags, bool tsc_clock)
{
	bool guest = flags & APPFP_MACHINE_GUEST;

	if (!(flags & EVENT_HAS_COUNTERS))
		return "the machine has no PMU";
	if (g_str_has_prefix(model, "0x"))
		return "Arm's PMU puts no time in a sample";
	if (!(flags & APPFP_MACHINE_PRECISE))
		return guest ? "the virtual machine's PMU has no precise sampling" :
			       "the CPU has no precise sampling";
	if (!g_str_has_prefix(model, INTEL))
		return "AMD's IBS puts no time in a sample";
	if (is_before_skylake(model))
		return "PEBS puts no time in a sample before Skylake";
	if (flags & APPFP_MACHINE_UNSTABLE_TSC)
		return "the kernel has marked the TSC unstable, so it does not convert PEBS times";
	if (tsc_clock)
		return NULL;
	return guest ? "the virtual machine's scheduler clock is not a stable TSC" :
		       "the scheduler's clock is not a stable TSC";
}

const char *stamps_event_obstacle(const char *model, __u32 flags, __u32 event_flags, bool precise)
{
	if (!(event_flags & APPFP_EVENT_HARDWARE))
		return "it is a software event";
	return stamps_machine_obstacle(model, flags, !precise) ?:
		       "it is not precise; add :p to its name";
}
