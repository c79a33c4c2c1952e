// SPDX-License-Identifier: GPL-2.0-only
/* appfp status, against perf, the model's known counters, and files that stand in for the kernel's. */
/* guests: 6.12 intel */
#include <sched.h>
#include <sys/mount.h>
#include <sys/utsname.h>

#include "support/test.h"

#define SECURITY "/sys/kernel/security"
#define SECURE_BOOT "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"

/* Puts an empty directory over one of the machine's, for this test alone. */
static void cover(const char *path)
{
	CHECK(!unshare(CLONE_NEWNS) && !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL));
	CHECK(!mount("tmpfs", path, "tmpfs", 0, NULL));
}

MODULE_TEST(free_counters_are_those_that_nobody_has)
{
	REQUIRE_MODEL();
	pin_to_cpu(usable_cpu(0));
	set_knob("/proc/sys/kernel/nmi_watchdog", "0");
	EXPECT_CONTAINS(must_run("appfp status"), "4 general and 3 fixed are free\n");
	CHECK(perf_open_pinned(PERF_TYPE_RAW, 0x2c4, usable_cpu(0)) >= 0);
	EXPECT_CONTAINS(must_run("appfp status"), "3 general and 3 fixed are free\n");
	set_knob("/proc/sys/kernel/nmi_watchdog", "1");
	EXPECT_CONTAINS(must_run("appfp status"), "3 general and 2 fixed are free\n");
	EXPECT_CONTAINS(must_run("appfp status"), "NMI watchdog  on");
}

MODULE_TEST(another_user_learns_the_same_about_the_machine)
{
	const char *rows = "grep -e ^PMU -e ^precise -e ^PREEMPT_RT -e ^lockdown";
	struct utsname system;
	char *seen;

	/* The build directory may be closed to other users. */
	must_run("cp \"$(command -v appfp)\" . && chmod 755 appfp");
	seen = must_run("./appfp status | %s", rows);
	CHECK(!setgid(65534) && !setuid(65534) && !uname(&system));
	EXPECT_STREQ(seen, must_run("./appfp status | %s", rows));
	EXPECT_CONTAINS(seen,
			strstr(system.release, "-rt") ? "PREEMPT_RT    yes" : "PREEMPT_RT    no");
}

MODULE_TEST(lockdown_and_secure_boot_come_with_remedies)
{
	char *seen;

	REQUIRE(!access(SECURITY, F_OK), "needs securityfs");
	cover(SECURITY);
	cover("/sys/firmware");
	EXPECT_CONTAINS(must_run("appfp status"), "lockdown      unknown: run 'mount");
	must_run("echo 'none [integrity] confidentiality' >" SECURITY "/lockdown");
	must_run("mkdir -p /sys/firmware/efi/efivars && printf '\\6\\0\\0\\0\\1' >" SECURE_BOOT);
	seen = must_run("appfp status");
	EXPECT_CONTAINS(seen, "lockdown      integrity: recording works\n");
	EXPECT_CONTAINS(seen, "Secure Boot   on\nsignatures    required: sign");
	must_run("echo 'none integrity [confidentiality]' >" SECURITY "/lockdown");
	must_run("printf '\\6\\0\\0\\0\\0' >" SECURE_BOOT);
	seen = must_run("appfp status");
	EXPECT_CONTAINS(seen, "boot with lockdown=integrity");
	EXPECT_CONTAINS(seen, "Secure Boot   off\n");
}

MODULE_TEST(another_version_is_named)
{
	cover("/sys/module/appfp");
	must_run("echo 0.0.1 >/sys/module/appfp/version");
	EXPECT_CONTAINS(must_run("appfp status"), "of another version (0.0.1)");
}

TEST_HARNESS_MAIN
