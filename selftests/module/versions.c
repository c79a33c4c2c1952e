// SPDX-License-Identifier: GPL-2.0-only
/* The commands, with a module of another version. unit/mismatch.c has the other mismatches. */
/* guests: 6.1 intel */
#include <linux/genetlink.h>

#include "support/test.h"

/* How the module's struct genl_family holds these two. */
struct family {
	char name[GENL_NAMSIZ];
	unsigned int version;
};

static void load_as_version(unsigned int version)
{
	const struct family ours = { APPFP_GENL_NAME, APPFP_GENL_VERSION };
	char *bytes, *found;
	size_t size;

	CHECK(g_file_get_contents(getenv("APPFP_KO"), &bytes, &size, NULL));
	found = memmem(bytes, size, &ours, sizeof(ours));
	CHECK(found);
	memcpy(found + offsetof(struct family, version), &version, sizeof(version));
	CHECK(g_file_set_contents("other.ko", bytes, size, NULL));
	undo("rmmod appfp; insmod \"$APPFP_KO\"");
	must_run("rmmod appfp && insmod other.ko");
}

MODULE_TEST(each_command_says_in_one_line_that_the_module_is_newer)
{
	static const char *const commands[] = { "record -- touch ran", "config -I 7", "status",
						"mark here" };

	REQUIRE(getenv("APPFP_KO"), "needs the module's file in $APPFP_KO");
	load_as_version(APPFP_GENL_VERSION + 1);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		struct outcome outcome = run("appfp %s", commands[i]);

		EXPECT_EQ(1, outcome.status);
		EXPECT_EQ(1, count_lines(outcome.err));
		EXPECT_CONTAINS(outcome.err, "the loaded module is newer than this program");
	}
	EXPECT_NE(0, access("ran", F_OK));
}

TEST_HARNESS_MAIN
