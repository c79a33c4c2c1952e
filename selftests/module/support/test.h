/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one header that a selftest includes.
 *
 * Each test is a process of its own, so nothing that the helpers return needs freeing. A helper
 * that cannot do its job says why and fails the test.
 */
#ifndef SUPPORT_TEST_H
#define SUPPORT_TEST_H

#include <fcntl.h>
#include <signal.h>
#include <appfp/netlink.h>

#include "kselftest_harness.h"

#include "live.h"
#include "machine.h"
#include "model.h"
#include "raw.h"
#include "report.h"
#include "sandbox.h"
#include "shell.h"

/* The sandbox's limit comes first: the harness's would leave no time to clean up. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT (2 * SANDBOX_SECONDS)

static inline void skip_unless(struct __test_metadata *_metadata, bool met, const char *reason)
{
	if (!met)
		SKIP(_exit(KSFT_SKIP), "%s", reason);
}

/* Ends the test as skipped unless the condition holds. */
#define REQUIRE(condition, reason) skip_unless(_metadata, condition, reason)
#define REQUIRE_PMU() REQUIRE(has_pmu(), "needs a PMU")
#define REQUIRE_MODEL() REQUIRE(has_model(), "needs a model of a PMU")

/* A TEST() that needs root and the module, and runs in a sandbox. */
#define MODULE_TEST(name)                                                         \
	static void name##_body(struct __test_metadata *_metadata);               \
	TEST(name)                                                                \
	{                                                                         \
		REQUIRE(!geteuid(), "needs root");                                \
		REQUIRE(!access(APPFP_DEVICE, F_OK), "the module is not loaded"); \
		sandbox_enter();                                                  \
		name##_body(_metadata);                                           \
	}                                                                         \
	static void name##_body(struct __test_metadata *_metadata)

/* The same, for one that needs --discover or --data. */
#define DISCOVERY_TEST(name)                                               \
	static void name##_steps(struct __test_metadata *_metadata);       \
	MODULE_TEST(name)                                                  \
	{                                                                  \
		REQUIRE(!is_realtime(), "PREEMPT_RT allows no discovery"); \
		name##_steps(_metadata);                                   \
	}                                                                  \
	static void name##_steps(struct __test_metadata *_metadata)

static inline void expect_between(struct __test_metadata *_metadata, const char *what, double seen,
				  double low, double high)
{
	if (seen >= low && seen <= high)
		return;
	ksft_print_msg("%s is %.10g, outside %.10g to %.10g\n", what, seen, low, high);
	fflush(stdout);
	_metadata->exit_code = KSFT_FAIL;
}

static inline void expect_contains(struct __test_metadata *_metadata, const char *where,
				   const char *text, const char *part)
{
	if (text && strstr(text, part))
		return;
	ksft_print_msg("%s lacks \"%s\": %s\n", where, part, g_strescape(text ?: "(null)", NULL));
	fflush(stdout);
	_metadata->exit_code = KSFT_FAIL;
}

/* The harness's own comparisons print real numbers as integers. The bounds are included. */
#define EXPECT_BETWEEN(seen, low, high) \
	expect_between(_metadata, G_STRLOC ": " #seen, seen, low, high)
#define EXPECT_NEAR(seen, truth, share) \
	EXPECT_BETWEEN((double)(seen) / (truth), 1 - (share), 1 + (share))
#define EXPECT_CONTAINS(text, part) expect_contains(_metadata, G_STRLOC ": " #text, text, part)

#endif
