// SPDX-License-Identifier: GPL-2.0-only
#include "stats/student.h"

#include <glib.h>

/* The chance, the degrees of freedom, and scipy.stats.t.isf(chance / 2, freedom). */
static void test_scipy_agrees(void)
{
	static const double cases[][3] = {
		{ 0.05, 1, 12.70620474 },    { 0.01, 2.5, 7.163728134 }, { 0.01, 10, 3.169272667 },
		{ 0.0001, 14, 5.363413041 }, { 0.5, 3, 0.7648923281 },	 { 0.01, 500, 2.585697835 },
	};

	for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
		const double *row = cases[i];

		g_assert_cmpfloat_with_epsilon(student_critical(row[0], row[1]), row[2], 1e-6);
		g_assert_cmpfloat_with_epsilon(student_tails(-row[2], row[1]) / row[0], 1, 1e-6);
	}
	g_assert_cmpfloat(student_tails(0, 4), ==, 1);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/student/scipy-agrees", test_scipy_agrees);
	return g_test_run();
}
