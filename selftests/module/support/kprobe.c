// SPDX-License-Identifier: GPL-2.0-only
#include "kprobe.h"
#include "sandbox.h"
#include "shell.h"

#define TRACING "/sys/kernel/tracing/"

bool kprobe_count(const char *function)
{
	if (run("echo p:appfp_test/counted %s >>" TRACING "kprobe_events", function).status)
		return false;
	undo("echo -:appfp_test/counted >>" TRACING "kprobe_events");
	set_knob(TRACING "events/appfp_test/counted/enable", "1");
	return true;
}

long kprobe_calls(void)
{
	return number_after(read_text(TRACING "kprobe_profile"), " counted ");
}
