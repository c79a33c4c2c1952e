// SPDX-License-Identifier: GPL-2.0-only
/*
 * Real programs, against strace. Both watch the same run, so that they must agree exactly on the
 * threads, on the count of each call by each thread, and on the paths that each process opened.
 */
/* guests: 6.12 */
#include <sys/stat.h>

#include "support/stage.h"
#include "support/test.h"

#define PREPARED "$APPFP_SOURCE/.build/real"
#define POSTGRES "usr/lib/postgresql/15/bin"
#define NOBODY "65534"
#define RECORD "appfp record -o trace --discover -e page-faults -- "
#define STRACE "strace -ff -qq -y -s0 -o strace/log "
#define SETTINGS "-D data -h 127.0.0.1 -k '' -B 1MB -F --autovacuum=off --jit=off --timezone=GMT"
#define PSQL POSTGRES "/psql -XAt -h 127.0.0.1 -U tester postgres"
#define JAVA "/usr/lib/jvm/java-17-openjdk-amd64/bin/java -Xmx16m -Xint -XX:+UseSerialGC"

#define REQUIRE_PREPARED()                                                \
	REQUIRE(!g_strcmp0(getenv("APPFP_GUEST"), "6.12") &&              \
			!run("test -e " PREPARED "/postgres.tar").status, \
		"is slow, and runs only under 'make test' in the 6.12 guest")

struct traced {
	json_t *calls;		/* a count for each name */
	json_t *paths;		/* the same for the paths that were opened */
	const char *unfinished; /* the last call, if it is no exit and never returned; or "" */
};

static void count(json_t *counts, const char *key)
{
	json_object_set_new(counts, key,
			    json_integer(json_integer_value(json_object_get(counts, key)) + 1));
}

/* With -y, a descriptor that a call returns is followed by its path. */
static void read_log(int tid, struct traced *traced)
{
	char **line = g_strsplit(read_text(g_strdup_printf("strace/log.%d", tid)), "\n", -1);

	for (; *line; line++) {
		const char *result = g_strrstr(*line, ") = ");
		char name[32], path[PATH_MAX];

		if (sscanf(*line, "%31[a-z0-9_](", name) != 1)
			continue;
		count(traced->calls, name);
		traced->unfinished = strstr(*line, " = ?") && !g_str_has_prefix(name, "exit") ?
					     g_strdup(name) :
					     "";
		if (g_str_has_prefix(name, "open") && result &&
		    sscanf(result, ") = %*d<%4095[^>]", path) == 1)
			count(traced->paths, path);
	}
}

static bool has_string(const json_t *array, const char *text)
{
	json_t *value;
	size_t i;

	json_array_foreach(array, i, value)
		if (!strcmp(json_string_value(value), text))
			return true;
	return false;
}

static json_t *object_of(const json_t *graph, const json_t *edge)
{
	json_t *object;
	size_t i;

	json_array_foreach(get_array(graph, "objects"), i, object)
		if (get_number(object, "id") == get_number(edge, "object"))
			return object;
	fail("an edge has no object");
}

/* An object has every name by which any process opened it. */
static void expect_paths(struct __test_metadata *_metadata, const json_t *graph, int pid,
			 const json_t *paths)
{
	json_t *unmatched = json_copy((json_t *)paths), *edge, *name;
	size_t i, j;

	json_array_foreach(get_array(graph, "edges"), i, edge) {
		bool traced = false;
		json_t *object;

		if (get_number(edge, "pid") != pid ||
		    !has_string(get_array(edge, "uses"), "opened"))
			continue;
		object = object_of(graph, edge);
		if (!strcmp(get_string(object, "kind"), "pipe") ||
		    !strcmp(get_string(object, "kind"), "socket"))
			continue;
		json_array_foreach(get_array(object, "names"), j, name) {
			traced |= !!json_object_get(paths, json_string_value(name));
			json_object_del(unmatched, json_string_value(name));
		}
		EXPECT_TRUE(traced)
		TH_LOG("%d did not open %s", pid, get_string(object, "name"));
	}
	EXPECT_STREQ("{}", json_dumps(unmatched, 0));
}

/* A thread that its process's exit kills at strace's stop never makes the call that is logged. */
static void forgive_last_call(struct traced *traced, const json_t *seen)
{
	json_t *made = json_object_get(seen, traced->unfinished);

	if (json_integer_value(json_object_get(traced->calls, traced->unfinished)) !=
	    json_integer_value(made) + 1)
		return;
	json_object_del(traced->calls, traced->unfinished);
	if (made)
		json_object_set(traced->calls, traced->unfinished, made);
}

static void expect_process(struct __test_metadata *_metadata, const json_t *graph,
			   const json_t *process)
{
	struct traced traced = { .paths = json_object() };
	json_t *thread;
	size_t i;

	json_array_foreach(get_array(process, "threads"), i, thread) {
		json_t *seen = json_object_get(thread, "syscalls");

		traced.calls = json_object();
		traced.unfinished = "";
		read_log(get_number(thread, "tid"), &traced);
		forgive_last_call(&traced, seen);
		EXPECT_STREQ(json_dumps(traced.calls, JSON_SORT_KEYS),
			     json_dumps(seen, JSON_SORT_KEYS));
		CHECK(!unlink(g_strdup_printf("strace/log.%.0f", get_number(thread, "tid"))));
	}
	expect_paths(_metadata, graph, get_number(process, "pid"), traced.paths);
}

/*
 * Returns the graph. The outer shell is left out, since it starts as a part of strace, and so are
 * the processes of `server`.
 */
static json_t *compare(struct __test_metadata *_metadata, const char *command, const char *server)
{
	json_t *graph, *process;
	pid_t shell;
	size_t i;

	must_run("mkdir strace && " RECORD STRACE "sh -c %s",
		 g_shell_quote(g_strdup_printf("echo $$ >shell; %s && :", command)));
	shell = stage_poster("shell");
	graph = read_json("trace --graph");
	json_array_foreach(get_array(read_json("trace --profile"), "processes"), i, process)
		if (get_number(process, "pid") != shell &&
		    strcmp(get_string(process, "name"), "strace") &&
		    g_strcmp0(get_string(process, "name"), server))
			expect_process(_metadata, graph, process);
	EXPECT_STREQ(g_strdup_printf("log.%d\n", shell), must_run("ls strace"));
	EXPECT_TRUE(json_is_true(json_object_get(graph, "complete")));
	return graph;
}

/* The edge between a program and the object whose name starts so. */
static json_t *edge_of(const json_t *graph, double pid, const char *prefix)
{
	json_t *edge;
	size_t i;

	json_array_foreach(get_array(graph, "edges"), i, edge)
		if (get_number(edge, "pid") == pid &&
		    g_str_has_prefix(get_string(object_of(graph, edge), "name"), prefix))
			return edge;
	fail("%.0f has no edge to %s", pid, prefix);
}

static double pid_of(const json_t *graph, const char *program)
{
	return get_number(get_named(graph, "processes", program), "pid");
}

/* The build has no C, whose compiler is slow in a guest. The pipeline has a 32-bit program. */
DISCOVERY_TEST(build_and_pipeline_agree_with_strace)
{
	json_t *graph;

	REQUIRE_PREPARED();
	write_text("Makefile", "program: main.o part.o\n\tld -e main -z noexecstack -o $@ $^\n");
	write_text("main.s", ".globl main\nmain: jmp part\n");
	write_text("part.s", ".globl part\npart: ret\n");
	graph = compare(_metadata, "make -j2 && (seq 1000; /lib32/libc.so.6) | sort | wc -l", NULL);
	EXPECT_BETWEEN(get_number(edge_of(graph, pid_of(graph, "seq"), "pipe:"), "written_bytes"),
		       3893, 3893);
	EXPECT_LE(0, place_of(graph, "processes", "as"));
	EXPECT_LE(0, place_of(graph, "processes", "libc.so.6"));
}

DISCOVERY_TEST(running_postgresql_joins_its_client)
{
	json_t *graph, *client, *backend, *process;
	size_t adopted = 0, i;
	pid_t server, child;

	REQUIRE_PREPARED();
	stage_isolate();
	must_run("tar -xf " PREPARED "/postgres.tar && chown -R " NOBODY " data");
	server = start("setpriv --reuid " NOBODY " " POSTGRES "/postgres %s 2>server.log",
		       SETTINGS);
	WAIT_UNTIL(!run("grep -qs 'ready to accept' server.log").status);
	graph = compare(_metadata, PSQL " -c 'select pg_backend_pid()' >backend", "postgres");
	child = stage_poster("backend");
	EXPECT_STREQ("socket", stage_joined(graph, server));
	EXPECT_STREQ("fork", stage_joined(graph, child));
	json_array_foreach(get_array(graph, "processes"), i, process)
		adopted += !strcmp(get_string(process, "name"), "postgres");
	EXPECT_EQ(2, adopted);
	client = edge_of(graph, pid_of(graph, "psql"), "tcp ");
	backend = edge_of(graph, child, get_string(object_of(graph, client), "name"));
	EXPECT_LT(0, (int)get_number(client, "read_bytes"));
	EXPECT_EQ((int)get_number(client, "read_bytes"), (int)get_number(backend, "written_bytes"));
	finish_with(server, SIGQUIT);
}

DISCOVERY_TEST(java_agrees_with_strace)
{
	json_t *graph;

	REQUIRE_PREPARED();
	graph = compare(_metadata, JAVA " -cp " PREPARED " Small", NULL);
	EXPECT_BETWEEN(get_number(edge_of(graph, pid_of(graph, "java"),
					  g_canonicalize_filename("from-java", NULL)),
				  "written_bytes"),
		       1234, 1234);
}

TEST_HARNESS_MAIN
