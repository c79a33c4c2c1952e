// SPDX-License-Identifier: GPL-2.0-only
/* The commands themselves need the module: see module/config.c and module/record.c. */
#include <errno.h>

#include "record/control/control.h"

static void test_open_agrees_with_sysfs(void)
{
	g_autoptr(GError) error = NULL;
	control_autoclose struct control *control = control_open(&error);

	if (g_file_test("/sys/module/appfp", G_FILE_TEST_EXISTS)) {
		g_assert_nonnull(control);
		return;
	}
	g_assert_null(control);
	g_assert_error(error, CONTROL_ERROR, ENOPKG);
	g_assert_nonnull(strstr(error->message, "insmod appfp.ko"));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/control/open-agrees-with-sysfs", test_open_agrees_with_sysfs);
	return g_test_run();
}
