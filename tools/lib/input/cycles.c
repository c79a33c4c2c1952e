// SPDX-License-Identifier: GPL-2.0-only
#include "input/cycles.h"

#include "input/perf/name.h"
#include "util/memo.h"
#include "util/text.h"

#include <string.h>

enum modes {
	USER = 1,
	KERNEL = 2,
};

/* Patterns of names, in which a colon is written as a dot. */
/* clang-format off */
static const char *const foreign[] = {
	"msr/tsc/", "*/cycles/", "*/bus_cycles/", "*clockticks*", "cpu_clk*one_thread_active",
	"cpu_clk*_any", "cpu_clk*.any*", "cpu_clk*ring0*", "cpu_clk*.pause*", "cpu_clk*.c0*", NULL
};
static const char *const fixed[] = {
	"ref-cycles", "bus-cycles", "bus_cycles", "cnt_cycles", "unhalted_reference_cycles",
	"cpu_clk*unhalted.ref*", "cpu_clk*unhalted.bus", "msr/mperf/", "r0300", "r300", "r013c",
	"r13c", "ls_not_halted_p0_cyc*", "slots", "topdown.slots*", "topdown-total-slots", NULL
};
static const char *const core[] = {
	"cycles", "cpu-cycles", "cpu_cycles", "cpu_clk*unhalted*", "unhalted_core_cycles", "r003c",
	"r3c", "r0076", "r76", "msr/aperf/", "cpu*/event=0x3c/*", "cpu*/event=0x3c,umask=0x0/*",
	"cpu*/event=0x3c,umask=0x00/*", "cpu*/event=0x76/*", "armv*/event=0x11/*",
	"ls_not_halted_cyc", "cycles_not_in_halt", "pm_cyc", "pm_run_cyc", NULL
};
/* clang-format on */

enum cycles_kind cycles_kind(const char *name)
{
	g_autofree char *base = perfstat_name_dotted(name);

	if (text_matches(foreign, base))
		return CYCLES_FOREIGN;
	if (text_matches(fixed, base))
		return CYCLES_FIXED;
	return text_matches(core, base) ? CYCLES_CORE : CYCLES_NONE;
}

static void *find_modes(const char *name)
{
	struct perfstat_name *parts = perfstat_name_new(name);
	const char *modifiers = parts->event + strlen(parts->base);
	enum modes modes = (strchr(modifiers, 'u') ? USER : 0) |
			   (strchr(modifiers, 'k') ? KERNEL : 0);

	perfstat_name_free(parts);
	return GUINT_TO_POINTER(modes ?: USER | KERNEL);
}

static enum modes modes_of(const char *name)
{
	static struct memo known;

	return GPOINTER_TO_UINT(memo_get(&known, name, find_modes));
}

guint cycles_modes_fit(const char *name, const char *other)
{
	enum modes ours = modes_of(name), theirs = modes_of(other);

	if (ours == theirs)
		return CYCLES_SAME_MODES;
	return ours == (USER | KERNEL) ? 2 : !!(ours & theirs & USER);
}

/* Cycles of the reference's own modes are best, and those of the kernel alone serve no other. */
guint cycles_fitness(const char *name, const char *reference)
{
	guint fit = cycles_modes_fit(name, reference);
	enum cycles_kind kind = cycles_kind(name);

	if (kind < CYCLES_FIXED || cycles_kind(reference) || !fit)
		return 0;
	return (fit - 1) * CYCLES_CORE + kind;
}
