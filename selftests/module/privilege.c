// SPDX-License-Identifier: GPL-2.0-only
/* Without CAP_SYS_ADMIN in the initial user namespace, nothing starts, changes or stops. */
/* guests: intel */
#include <grp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <linux/capability.h>

#include "support/protocol.h"
#include "support/test.h"

#define NOBODY 65534
#define OPEN_NODE "open-to-all"

static void become_nobody(void)
{
	CHECK(!setgroups(0, NULL) && !setgid(NOBODY) && !setuid(NOBODY));
}

static void drop_cap_sys_admin(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	CHECK(!syscall(SYS_capget, &header, sets));
	sets[CAP_TO_INDEX(CAP_SYS_ADMIN)].effective &= ~CAP_TO_MASK(CAP_SYS_ADMIN);
	CHECK(!syscall(SYS_capset, &header, sets));
}

/* It has every capability there, over a network namespace too. */
static void enter_user_namespace(void)
{
	char *map = g_strdup_printf("0 %d 1", geteuid());

	CHECK(!prctl(PR_SET_DUMPABLE, 1) && !unshare(CLONE_NEWUSER | CLONE_NEWNET));
	write_text("/proc/self/uid_map", map);
	CHECK(!geteuid());
}

static void become_root_of_nobodys_namespace(void)
{
	become_nobody();
	enter_user_namespace();
}

/* Linux 6.1 gives the start of a dump nowhere to put a message. */
static bool says_why(int command, const char *message)
{
	if (message)
		return strstr(message, "needs root");
	return command == APPFP_CMD_GET_CONFIG &&
	       strverscmp(read_text("/proc/sys/kernel/osrelease"), "6.12") < 0;
}

static void must_refuse_each_command(struct asker asker, int fd)
{
	for (int command = APPFP_CMD_STATUS; command < __APPFP_CMD_COUNT; command++) {
		struct answer answer = ask_bytes(asker, command,
						 with_valid(g_byte_array_new(), command, fd));

		if (answer.error != EPERM || !says_why(command, answer.message))
			fail("command %d: error %d, \"%s\"", command, answer.error,
			     answer.message ?: "");
	}
}

/* Neither a descriptor nor a socket that root opened gives control. */
static void try_everything(void (*descend)(void), int fd)
{
	struct asker roots = asker_connect();
	pid_t child = fork();

	if (child) {
		CHECK(child > 0 && !finish(child));
		return;
	}
	descend();
	must_refuse_each_command(asker_connect(), fd);
	must_refuse_each_command(roots, fd);
	CHECK(open(APPFP_DEVICE, O_RDONLY) < 0 && (errno == EACCES || errno == EPERM));
	CHECK(open(OPEN_NODE, O_RDONLY) < 0 && (errno == EACCES || errno == EPERM));
	_exit(0);
}

static void expect_shut_out(struct __test_metadata *_metadata, void (*descend)(void))
{
	char *defaults = must_run("appfp config");
	struct stat device;
	struct live live;
	struct raw raw;

	CHECK(!stat(APPFP_DEVICE, &device) && !mknod(OPEN_NODE, S_IFCHR, device.st_rdev));
	CHECK(!chmod(OPEN_NODE, 0666));
	EXPECT_EQ(0600, device.st_mode & ALLPERMS);
	try_everything(descend, -1);
	live = live_open(0);
	try_everything(descend, live.fd);
	ASSERT_EQ(0, ask_bytes(asker_connect(), APPFP_CMD_START,
			       with_valid(g_byte_array_new(), APPFP_CMD_START, live.fd))
			     .error);
	try_everything(descend, live.fd);
	raw = live_stop(&live);
	EXPECT_EQ(0, raw_count(&raw, APPFP_RECORD_THREAD) + raw_count(&raw, APPFP_RECORD_MARK) +
			     raw_count(&raw, APPFP_RECORD_WEIGHTS));
	EXPECT_STREQ(defaults, must_run("appfp config"));
}

static bool can_descend(void (*descend)(void))
{
	pid_t child = fork();

	if (child)
		return !finish(child);
	descend();
	_exit(0);
}

MODULE_TEST(ordinary_user_is_refused)
{
	expect_shut_out(_metadata, become_nobody);
}

MODULE_TEST(root_without_cap_sys_admin_is_refused)
{
	expect_shut_out(_metadata, drop_cap_sys_admin);
}

MODULE_TEST(root_in_a_user_namespace_is_refused)
{
	REQUIRE(can_descend(enter_user_namespace), "needs user namespaces");
	expect_shut_out(_metadata, enter_user_namespace);
}

MODULE_TEST(root_of_an_ordinary_users_namespace_is_refused)
{
	REQUIRE(can_descend(become_root_of_nobodys_namespace), "needs user namespaces for all");
	expect_shut_out(_metadata, become_root_of_nobodys_namespace);
}

MODULE_TEST(ordinary_user_cannot_set_the_parameters)
{
	GDir *folder = g_dir_open("/sys/module/appfp/parameters", 0, NULL);
	int count = 0;

	become_nobody();
	for (const char *name; (name = g_dir_read_name(folder)); count++)
		EXPECT_EQ(-1,
			  open(g_strconcat("/sys/module/appfp/parameters/", name, NULL), O_WRONLY));
	EXPECT_LT(0, count);
}

TEST_HARNESS_MAIN
