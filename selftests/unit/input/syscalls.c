// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/syscalls.h"

#include <linux/audit.h>

static void expect(guint32 abi, guint key, const char *name)
{
	struct trace trace = { .native_abi = abi, .compat_abi = AUDIT_ARCH_I386 };
	g_autofree char *found = syscalls_name(&trace, key);

	g_assert_cmpstr(found, ==, name);
}

static void test_each_abi(void)
{
	expect(AUDIT_ARCH_X86_64, 3, "close");
	expect(AUDIT_ARCH_AARCH64, 63, "read");
	expect(AUDIT_ARCH_X86_64, APPFP_CALL_COMPAT + 3, "read");
}

static void test_no_name(void)
{
	expect(AUDIT_ARCH_X86_64, 999, "999");
	expect(AUDIT_ARCH_X86_64, APPFP_CALL_COMPAT + 999, "compat-999");
	expect(AUDIT_ARCH_X86_64, APPFP_CALL_OTHER, "other");
	expect(0, 3, "3");
	expect(12345, 3, "3");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/syscalls/each-abi", test_each_abi);
	g_test_add_func("/syscalls/no-name", test_no_name);
	return g_test_run();
}
