// SPDX-License-Identifier: GPL-2.0-only
/* --syscalls against strace -y, which watches the same run, call by call and argument by argument. */
/* guests: 6.12 */
#include "support/stage.h"
#include "support/test.h"

#define STRACE "strace -ff -qq -y -s 256 -e signal=none -o strace/log "
#define SCRIPT                                                                               \
	"echo $$ >shell; (mkdir -p d/e; echo text >d/f; cat d/f none | wc -l; ln -s f d/l; " \
	"trap : USR1; LC_ALL=C.UTF-8 ls -l d; "                                              \
	"mv d/f d/g; chmod 600 d/g; sleep 0.05; cd d; rm -r e g; exit 0) >out 2>&1; :"

/* The commonest calls of a shell, its tools and their libraries. Each must be compared. */
#define COMMON                                                                                         \
	"access arch_prctl brk chdir clock_nanosleep close connect dup2 execve exit_group fadvise64 "  \
	"fchmodat fcntl futex getdents64 getrandom ioctl lseek mkdir mmap mprotect munmap newfstatat " \
	"openat pipe2 pread64 prlimit64 read readlink renameat2 rseq rt_sigaction rt_sigprocmask "     \
	"set_robust_list set_tid_address socket statfs statx symlinkat unlinkat wait4 write"

/* Here strace shows data or a structure, and appfp its address. */
#define UNDECODED                                                         \
	" read:1 write:1 pread64:1 getrandom:0 statfs:1 ioctl:2 uname:0 " \
	"getxattr:2 lgetxattr:2 sysinfo:0 "

/* Splits "a, {b, c}) = 0" into "a", "{b, c}" and the result. */
static GPtrArray *split(const char *text)
{
	GPtrArray *parts = g_ptr_array_new();
	const char *start = text;
	bool quoted = false;

	for (int depth = 0; depth >= 0; text++) {
		CHECK(*text);
		if (*text == '\\')
			text++;
		else if (*text == '"')
			quoted = !quoted;
		else if (!quoted)
			depth += !!strchr("([{", *text) - !!strchr(")]}", *text);
		if (quoted || depth > 0 || (!depth && *text != ','))
			continue;
		if (text > start)
			g_ptr_array_add(parts, g_strstrip(g_strndup(start, text - start)));
		start = text + 1;
	}
	g_ptr_array_add(parts, g_strdup(strstr(text, "= ") + 2));
	return parts;
}

/* strace adds a comment to some arguments. */
static bool agree(const char *call, guint index, const char *ours, const char *theirs)
{
	if (strstr(UNDECODED, g_strdup_printf(" %s:%u ", call, index)) &&
	    g_str_has_prefix(ours, "0x"))
		return true;
	return g_str_has_prefix(theirs, ours) &&
	       (!theirs[strlen(ours)] || g_str_has_prefix(theirs + strlen(ours), " /* "));
}

static bool says_the_same(const json_t *action, const char *line)
{
	const char *call = get_string(action, "call"), *text = get_string(action, "text");
	char *timeless = g_strdup(text);
	GPtrArray *ours, *theirs;

	if (json_is_integer(json_object_get(action, "duration_ns")))
		*strrchr(timeless, ' ') = 0;
	ours = split(strchr(timeless, '(') + 1);
	theirs = split(strchr(line, '(') + 1);
	if (!strcmp(call, "clone"))
		return strstr(line, ours->pdata[0]) &&
		       g_str_has_suffix(line, ours->pdata[ours->len - 1]);
	for (guint i = 0; i < MIN(ours->len, theirs->len); i++)
		if (!agree(call, i, ours->pdata[i], theirs->pdata[i]))
			return false;
	return ours->len == theirs->len;
}

/* strace's log of each thread, from the next line on. */
static const char *next_line(GHashTable *logs, int tid)
{
	char **lines = g_hash_table_lookup(logs, GINT_TO_POINTER(tid));

	lines = lines ?: g_strsplit(read_text(g_strdup_printf("strace/log.%d", tid)), "\n", -1);
	CHECK(*lines);
	g_hash_table_insert(logs, GINT_TO_POINTER(tid), lines + 1);
	return *lines;
}

/* The outer shell starts as a part of strace, and strace's own children have no log. */
static bool is_traced(const json_t *action, pid_t shell)
{
	return json_object_get(action, "call") && get_number(action, "pid") > shell;
}

MODULE_TEST(calls_read_as_in_strace)
{
	GHashTable *logs = g_hash_table_new(NULL, NULL);
	json_t *compared = json_object(), *actions, *action;
	int differences = 0;
	pid_t shell;
	size_t i;

	REQUIRE(has_program("strace") && !is_realtime(), "needs strace, and names of descriptors");
	must_run("mkdir strace && appfp record -o trace --syscalls -e page-faults -- " STRACE
		 "sh -c '" SCRIPT "'");
	shell = stage_poster("shell");
	actions = get_array(read_json("trace --actions"), "actions");
	json_array_foreach(actions, i, action) {
		const char *line, *call;

		if (!is_traced(action, shell))
			continue;
		call = get_string(action, "call");
		line = next_line(logs, get_number(action, "tid"));
		ASSERT_TRUE(g_str_has_prefix(line, g_strconcat(call, "(", NULL)))
		TH_LOG("%s stands for %s", call, line);
		json_object_set(compared, call, action);
		if (strcmp(call, "rt_sigreturn") && !says_the_same(action, line) &&
		    differences++ < 20)
			TH_LOG("\n# appfp:  %s\n# strace: %s", get_string(action, "text"), line);
	}
	EXPECT_EQ(0, differences);
	for (char **call = g_strsplit(COMMON, " ", -1); *call; call++) {
		EXPECT_NE(NULL, json_object_get(compared, *call))
		TH_LOG("no %s was made", *call);
	}
	EXPECT_LE(50e6, get_number(json_object_get(compared, "clock_nanosleep"), "duration_ns"));
}

TEST_HARNESS_MAIN
