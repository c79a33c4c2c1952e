// SPDX-License-Identifier: GPL-2.0-only
/* --changes on real programs, against a listing of the file system before and after. */
/* guests: 6.12 */
#include "support/listing.h"
#include "support/test.h"

#define PREPARED "$APPFP_SOURCE/.build/installers/w.tar"

/* Returns the text of --changes. */
static char *compare(struct __test_metadata *_metadata, const char *command)
{
	GHashTable *before;
	json_t *report;

	REQUIRE(!g_strcmp0(getenv("APPFP_GUEST"), "6.12") && !run("test -e " PREPARED).status,
		"runs only under 'make test' in the 6.12 guest");
	must_run("tar --no-same-owner -xf " PREPARED);
	before = listing_take("w");
	must_run("cd w && appfp record -o ../trace --discover -e page-faults -- %s", command);
	report = read_json("trace --changes");
	EXPECT_STREQ("", listing_check(before, "w", get_array(report, "changes")));
	EXPECT_STREQ("[]", json_dumps(get_array(report, "gaps"), 0));
	return must_run("appfp-read trace --changes | sed \"s,$PWD/w/,,g; s/  */ /g\"");
}

DISCOVERY_TEST(dpkg_upgrades_a_package)
{
	char *text = compare(_metadata, "dpkg --root=dpkg --log=/dev/null -i tool-2.deb");

	EXPECT_CONTAINS(text, "replaced dpkg/var/lib/dpkg/status");
	EXPECT_CONTAINS(text, "deleted dpkg/usr/share/tool/only-1/\n");
	EXPECT_CONTAINS(text, "executed /usr/bin/dpkg\n");
	EXPECT_EQ(NULL, strstr(text, ".dpkg-"));
}

DISCOVERY_TEST(git_checks_a_branch_out)
{
	char *text = compare(_metadata, "git -C git checkout -qf version-2");

	EXPECT_CONTAINS(text, "replaced git/.git/HEAD\n");
	EXPECT_CONTAINS(text, "replaced git/usr/share/tool/current -> only-2\n");
	EXPECT_EQ(NULL, strstr(text, ".lock"));
}

DISCOVERY_TEST(make_installs_over_an_old_version)
{
	char *text = compare(_metadata, "make install");

	EXPECT_CONTAINS(text, "created make/usr/sbin/tool, mode 4755, owner 1:0\n");
	EXPECT_CONTAINS(text, "renamed make/usr/bin/tool to make/usr/bin/tool.old\n");
	EXPECT_CONTAINS(text, "replaced make/etc/tool/tool.conf");
}

TEST_HARNESS_MAIN
