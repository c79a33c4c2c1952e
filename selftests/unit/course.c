// SPDX-License-Identifier: GPL-2.0-only
#include "fingerprint/course.h"

#define STEPS 8000

static void test_parts(void)
{
	double steady[RUN_PARTS], ends[RUN_PARTS], total = 0;
	struct course course = { 0 };

	g_assert_false(course_parts(&course, 0, steady));
	for (guint i = 0; i < STEPS; i++) {
		course_step(&course, 5e6);
		course_add(&course, 0, 1);
		course_add(&course, 7, i == 0 ? 30 : i == STEPS - 1);
	}
	g_assert_true(course_parts(&course, 0, steady));
	g_assert_true(course_parts(&course, 7, ends));
	for (guint part = 0; part < RUN_PARTS; part++) {
		g_assert_cmpfloat_with_epsilon(steady[part], 1000, 250);
		g_assert_cmpfloat(ends[part], ==, part == 0 ? 30 : part == RUN_PARTS - 1);
		total += steady[part];
	}
	g_assert_cmpfloat(total, ==, STEPS);
	course_clear(&course);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/course/parts", test_parts);
	return g_test_run();
}
