// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/line.h"

/* Each row as "place*cpus cgroup core event value run percent". */
static void test_rows(void)
{
	static const char *const cases[][2] = {
		{ "  1.500000000   1,234.50 msec task-clock  #  0.9 CPUs utilized",
		  "*1   task-clock 1234500000 nan 100" },
		{ "  1.500000000   12.500000  task-clock (msec)",
		  "*1   task-clock 12500000 nan 100" },
		{ "  1.500000000   12,500      task-clock", "*1   task-clock 12500 nan 100" },
		{ "  1.500000000 CPU3   1.234      cycles   # 1,2 GHz   (49,95%)",
		  "CPU3*1   cycles 1234 nan 49.95" },
		{ "  1.500000000 S0-D0-C1   2   1 234      cpu_atom/cycles/u",
		  "S0-D0-C1*2  cpu_atom cycles:u 1234 nan 100" },
		{ "  1.500000000   7 zip-2-417   12      cycles",
		  "7 zip-2-417*1   cycles 12 nan 100" },
		{ "  1.500000000   12      cycles    web/a", "*1 web/a  cycles 12 nan 100" },
		{ "50% done     1.500000000   12      cycles [cpu_core]",
		  "*1  cpu_core cycles 12 nan 100" },
		{ "  1.500000000   1.25 Joules power/energy-pkg/",
		  "*1   power/energy-pkg/ (microJoules) 1250000 nan 100" },
		{ "1.500000000,12,,cpu/event=0xc4,umask=2/u,900,45,50,1,2,K/sec",
		  "*1   cpu/event=0xc4,umask=2/u 12 900 45.5" },
		{ "1.500000000,1,77,msec,task-clock,1771415,100,00,0,018,CPUs utilized",
		  "*1   task-clock 1770000 1771415 100" },
		{ "1.500000000,S0,4,12,,cycles,web,0.50%,900,100.00,,",
		  "S0*4 web  cycles 12 900 100" },
		{ "1.500000000/12//cpu_core/cycles/u/web/a/900/45.50//",
		  "*1 web/a cpu_core cycles:u 12 900 45.5" },
		{ "1.500000000/12//cycles//web/900/45.50//", "*1 /web  cycles 12 900 45.5" },
		{ "1.500000000:12::kmem:kfree:u:web:900:45.50::",
		  "*1 web  kmem:kfree:u 12 900 45.5" },
		{ "1.500000000:12::cycles:docker:900:45.50::", "*1 docker  cycles 12 900 45.5" },
		{ "1.500000000-S0-D0-C1-2-12--L1-dcache-loads-900-45.50-1.004-M/sec",
		  "S0-D0-C1*2   L1-dcache-loads 12 900 45.5" },
		{ "1.500000000.1.25.msec.task-clock.900.100.00.0.785.CPUs utilized",
		  "*1   task-clock 1250000 900 100" },
		{ "1.500000000,S0-D0-C1,12,,cycles,900,100.00,,",
		  "S0-D0-C1*1   cycles 12 900 100" },
		{ "1.500000000,CPU1,12,ns,cpu-clock [software],12,100.00,,",
		  "CPU1*1   cpu-clock 12 12 100" },
		{ "1.500000000,\"1,200,300\",,cycles,\"900,000\",100.00,,",
		  "*1   cycles 1200300 900000 100" },
		{ "1.500000000,kworker/1:0-cgroup_pidlist_destroy-23,12,,cs,900,100.00,,",
		  "kworker/1:0-cgroup_pidlist_destroy-23*1   cs 12 900 100" },
		{ "1,5;12;;cycles;900;100", "*1   cycles 12 900 100" },
		{ "\"1.5\", \"12\", \"\", \"cycles\", \"900\", \"100\"", "*1   cycles 12 900 100" },
		{ "{\"interval\" : 1.500000000, \"cpu\" : \"3\", \"counter-value\" : \"12,000000\", \"event\" : \"cycles\", \"event-runtime\" : 900, \"pcnt-running\" : 45,50, ",
		  "3*1   cycles 12 900 45.5" },
	};

	for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct perfstat_line line;
		g_autofree char *seen = NULL;

		g_test_message("%s", cases[i][0]);
		g_assert_cmpint(perfstat_line_parse(cases[i][0], &line), ==, PERFSTAT_ROW);
		seen = g_strdup_printf("%s*%u %s %s %s %.0f %.0f %g", line.place, line.cpus,
				       line.cgroup, line.name->core, line.name->event, line.value,
				       line.run_ns, line.percent);
		g_assert_cmpstr(seen, ==, cases[i][1]);
		g_assert_cmpuint(line.time_ns, ==, 1500000000);
		perfstat_line_clear(&line);
	}
}

static void test_other_lines(void)
{
	static const struct {
		const char *text;
		enum perfstat_kind kind;
	} cases[] = {
		{ "  1.500000000            #  0.31  stalled cycles per insn", PERFSTAT_OTHER },
		{ "  1.500000000 CPU1    TopdownL1 (cpu_core)  #  20.1 % tma", PERFSTAT_OTHER },
		{ "1.500000000,,,,,0.31,stalled cycles per insn", PERFSTAT_OTHER },
		{ "1.500000000 | CPU1 |  |  |  | 0.31 | stalled cycles per insn", PERFSTAT_OTHER },
		{ "{\"interval\" : 1.500000000, \"metric-value\" : 0.31}", PERFSTAT_OTHER },
		{ "1,77,msec,task-clock,1771415,100,00,,", PERFSTAT_OTHER },
		{ "1700000000.123456789 12 items", PERFSTAT_OTHER },
		{ "summary,12,,cycles,900,100.00,,", PERFSTAT_OTHER },
		{ "    34.000000000 seconds time elapsed", PERFSTAT_OTHER },
		{ "  1.500000000   12x4      cycles", PERFSTAT_UNREADABLE },
		{ "  1.500000000   12,34      cycles", PERFSTAT_UNREADABLE },
		{ "  1.500000000   1.234 msec task-clock", PERFSTAT_UNREADABLE },
		{ "1.500000000,3.3E+11,,cycles,900,100.00,,", PERFSTAT_UNREADABLE },
		{ "1.500000000,99999999999999999999,,cycles,900,100.00,,", PERFSTAT_UNREADABLE },
	};

	for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct perfstat_line line;

		g_test_message("%s", cases[i].text);
		g_assert_cmpint(perfstat_line_parse(cases[i].text, &line), ==, cases[i].kind);
		perfstat_line_clear(&line);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/line/rows", test_rows);
	g_test_add_func("/line/other-lines", test_other_lines);
	return g_test_run();
}
