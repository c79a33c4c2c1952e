// SPDX-License-Identifier: GPL-2.0-only
/* Each way of joining, in both orders. workloads/meet.c has the table. */
/* guests: 6.1 intel */
#include "support/stage.h"
#include "support/test.h"

#define NEW_NAMESPACES                                                              \
	"unshare -pfmin sh -c 'ip link set lo up && mount -t tmpfs new objects && " \
	"mount -t tmpfs new /dev/shm && exec meet %s 0'"

struct meeting {
	char name[64];
	char reason[16];
	int member, outsider;
	int member_read, member_wrote;
};

static bool has_kind(const json_t *graph, double id, const char *kind)
{
	json_t *object;
	size_t i;

	json_array_foreach(get_array(graph, "objects"), i, object)
		if (get_number(object, "id") == id)
			return !strcmp(get_string(object, "kind"), kind);
	return false;
}

/* What a process moved through objects of a kind, or "no edge". */
static char *traffic_of(const json_t *graph, int pid, const char *kind)
{
	double read_bytes = 0, written_bytes = 0;
	bool found = false;
	json_t *edge;
	size_t i;

	json_array_foreach(get_array(graph, "edges"), i, edge) {
		if (get_number(edge, "pid") != pid ||
		    !has_kind(graph, get_number(edge, "object"), kind))
			continue;
		read_bytes += get_number(edge, "read_bytes");
		written_bytes += get_number(edge, "written_bytes");
		found = true;
	}
	return found ? g_strdup_printf("%.0f in, %.0f out", read_bytes, written_bytes) : "no edge";
}

static void expect_traffic(struct __test_metadata *_metadata, const json_t *graph,
			   const struct meeting *meeting, int pid, int in, int out)
{
	const char *kind = strcmp(meeting->reason, "lock") ? meeting->reason : "file";
	char *truth = g_strdup_printf("%d in, %d out", in, out);

	EXPECT_STREQ(truth, traffic_of(graph, pid, kind))
	TH_LOG("for the %s of %s", pid == meeting->member ? "member" : "outsider", meeting->name);
}

static void expect_meeting(struct __test_metadata *_metadata, const json_t *graph,
			   const struct meeting *m)
{
	EXPECT_STREQ("fork", stage_joined(graph, m->member));
	EXPECT_STREQ(m->reason, stage_joined(graph, m->outsider))
	TH_LOG("in %s", m->name);
	if (!strcmp(m->reason, "signal"))
		return;
	expect_traffic(_metadata, graph, m, m->member, m->member_read, m->member_wrote);
	/* A server that has not accepted has no end of the connection. */
	if (!strstr(m->name, "-idle,member-second"))
		expect_traffic(_metadata, graph, m, m->outsider, m->member_wrote, m->member_read);
}

/* The hook for them is a security module's, and a kernel may have none. */
static bool misses_unix_datagrams(void)
{
	struct raw raw = raw_load("trace");
	const struct appfp_discovery_info *info = raw_next(&raw, APPFP_RECORD_DISCOVERY, NULL);
	bool lacks_hook = run("grep -qw security_unix_may_send /proc/kallsyms").status;

	if (info->blind != (lacks_hook ? APPFP_BLIND_UNIX_DATAGRAMS : 0))
		fail("the module is blind to %#x", info->blind);
	return lacks_hook;
}

/* Every process of the graph is accounted for, so no bystander can be among them. */
static void expect_meetings(struct __test_metadata *_metadata, const char *report, size_t roots)
{
	char **lines = g_strsplit(g_strchomp(g_strdup(report)), "\n", -1);
	json_t *graph = read_json("trace --graph");
	bool blind = misses_unix_datagrams();
	size_t expected = roots;

	EXPECT_LE(40, g_strv_length(lines));
	for (char **line = lines; *line; line++) {
		struct meeting m;

		if (sscanf(*line, "%63s %15s %d %d %d %d", m.name, m.reason, &m.member, &m.outsider,
			   &m.member_read, &m.member_wrote) != 6)
			fail("meet printed: %s", *line);
		expected++;
		if (blind && g_str_has_prefix(m.name, "unix-datagram"))
			continue;
		expected++;
		expect_meeting(_metadata, graph, &m);
	}
	EXPECT_EQ(expected, json_array_size(get_array(graph, "processes")));
	EXPECT_TRUE(blind || json_is_true(json_object_get(graph, "complete")));
}

DISCOVERY_TEST(outsiders_join_and_bystanders_do_not)
{
	stage_isolate();
	must_run("mkdir objects");
	start("meet outsiders 0");
	start("meet bystanders 1");
	stage_await("outsiders");
	stage_await("bystanders");
	expect_meetings(_metadata, must_run("appfp record -o trace --discover -- meet members 0"),
			1);
}

/* The bystanders have the very same paths, keys, shmids, addresses and ports, and alike pids. */
DISCOVERY_TEST(namespaces_keep_namesakes_apart)
{
	char *enter;

	must_run("mkdir objects");
	start(NEW_NAMESPACES, "outsiders");
	start(NEW_NAMESPACES, "bystanders");
	enter = g_strdup_printf("nsenter -t %d -p -m -i -n -w", stage_poster("outsiders"));
	stage_await("bystanders");
	expect_meetings(_metadata,
			must_run("appfp record -o trace --discover -- %s meet members 0", enter),
			2);
}

TEST_HARNESS_MAIN
