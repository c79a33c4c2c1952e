// SPDX-License-Identifier: GPL-2.0-only
/* Every variant of read and write: its bytes, and what --data keeps of them. */
/* guests: 6.1 arm64 intel */
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <linux/net.h>

#include "support/facts.h"
#include "support/stage.h"
#include "support/test.h"

#define TEXT "The first bytes of a transfer, and then some more."
#define KEPT 20
#define FIRST_FD 300

/* The vectors have two parts, the first of them shorter than what is kept. */
#define SPLIT 7

enum channel {
	A_FILE,
	A_PIPE,
	A_SOCKET,
};

/* A variant reads from `in`, which holds the text, or writes to `out`, or both. */
#define READS 1
#define WRITES 2
#define NO_DATA 4   /* the bytes never pass through the caller's memory */
#define LEAVES 8    /* the bytes are still there to be read */
#define MESSAGES 16 /* it returns their number */
#define COMPAT 32   /* its number is i386's, whose write is x86-64's stat */

/* What a 32-bit call can reach. */
#define LOW_ADDRESS 0x20000000
#define LOW(member) (LOW_ADDRESS + offsetof(struct low, member))
#define BUFFER ((long)buffer)
#define PARTS ((long)parts)

/* Arguments that are known only when the call is made. */
enum {
	IN = -100,
	OUT,
	SIZE,
};

struct low {
	char text[sizeof(TEXT)];
	__u32 parts[4];
	__u32 arguments[4];
};

static char buffer[sizeof(TEXT)];
static struct iovec parts[2];
static struct mmsghdr messages[2];

static const struct variant {
	const char *name;
	enum channel channel;
	int does;
	long number;
	long arguments[6];
} variants[] = {
	{ "read", A_FILE, READS, SYS_read, { IN, BUFFER, SIZE } },
	{ "pread", A_FILE, READS, SYS_pread64, { IN, BUFFER, SIZE } },
	{ "readv", A_FILE, READS, SYS_readv, { IN, PARTS, 2 } },
	{ "preadv", A_FILE, READS, SYS_preadv, { IN, PARTS, 2 } },
	{ "preadv2", A_FILE, READS, SYS_preadv2, { IN, PARTS, 2 } },
	{ "recv", A_SOCKET, READS, SYS_recvfrom, { IN, BUFFER, SIZE } },
	{ "peek",
	  A_SOCKET,
	  READS | LEAVES | NO_DATA,
	  SYS_recvfrom,
	  { IN, BUFFER, SIZE, MSG_PEEK } },
	{ "recvmsg", A_SOCKET, READS, SYS_recvmsg, { IN, (long)messages } },
	{ "recvmmsg", A_SOCKET, READS | MESSAGES, SYS_recvmmsg, { IN, (long)messages, 1 } },
	{ "write", A_FILE, WRITES, SYS_write, { OUT, BUFFER, SIZE } },
	{ "pwrite", A_FILE, WRITES, SYS_pwrite64, { OUT, BUFFER, SIZE } },
	{ "writev", A_PIPE, WRITES, SYS_writev, { OUT, PARTS, 2 } },
	{ "pwritev", A_FILE, WRITES, SYS_pwritev, { OUT, PARTS, 2 } },
	{ "pwritev2", A_FILE, WRITES, SYS_pwritev2, { OUT, PARTS, 2 } },
	{ "send", A_SOCKET, WRITES, SYS_sendto, { OUT, BUFFER, SIZE } },
	{ "sendmsg", A_SOCKET, WRITES, SYS_sendmsg, { OUT, (long)messages } },
	{ "sendmmsg", A_SOCKET, WRITES | MESSAGES, SYS_sendmmsg, { OUT, (long)messages, 2 } },
	{ "vmsplice-in", A_PIPE, READS, SYS_vmsplice, { IN, PARTS, 2 } },
	{ "vmsplice-out", A_PIPE, WRITES, SYS_vmsplice, { OUT, PARTS, 2 } },
	{ "sendfile", A_FILE, READS | WRITES | NO_DATA, SYS_sendfile, { OUT, IN, 0, SIZE } },
	{ "copy", A_FILE, READS | WRITES | NO_DATA, SYS_copy_file_range, { IN, 0, OUT, 0, SIZE } },
	{ "splice", A_PIPE, READS | WRITES | NO_DATA, SYS_splice, { IN, 0, OUT, 0, SIZE } },
	{ "tee", A_PIPE, READS | WRITES | NO_DATA | LEAVES, SYS_tee, { IN, OUT, SIZE } },
#ifdef __x86_64__
	{ "read32", A_FILE, READS | COMPAT, 3, { IN, LOW(text), SIZE } },
	{ "write32", A_FILE, WRITES | COMPAT, 4, { OUT, LOW(text), SIZE } },
	{ "writev32", A_FILE, WRITES | COMPAT, 146, { OUT, LOW(parts), 2 } },
	{ "socketcall", A_SOCKET, WRITES | COMPAT, 102, { SYS_SEND, LOW(arguments) } },
#endif
};

static long call32(long number, const long *arguments)
{
#ifdef __x86_64__
	asm volatile("int $0x80"
		     : "+a"(number)
		     : "b"(arguments[0]), "c"(arguments[1]), "d"(arguments[2])
		     : "r8", "r9", "r10", "r11", "memory");
#endif
	return (int)number;
}

/* Returns the bytes that it moved. */
static long call(const struct variant *variant, int in, int out, long size)
{
	const long late[] = { in, out, size };
	long at[6], result;

	for (size_t i = 0; i < G_N_ELEMENTS(at); i++)
		at[i] = variant->arguments[i] < 0 ? late[variant->arguments[i] - IN] :
						    variant->arguments[i];
	if (variant->does & COMPAT)
		return call32(variant->number, at);
	result = syscall(variant->number, at[0], at[1], at[2], at[3], at[4], at[5]);
	return result > 0 && (variant->does & MESSAGES) ? result * messages[result - 1].msg_len :
							  result;
}

/* Before the recording, so that the only traffic is the variant's own. */
static int sources[G_N_ELEMENTS(variants)], sinks[G_N_ELEMENTS(variants)];

static void open_channel(const struct variant *variant, const char *suffix, int ends[2])
{
	char *path = g_strconcat(variant->name, suffix, NULL);

	if (variant->channel == A_PIPE) {
		CHECK(!pipe(ends));
	} else if (variant->channel == A_SOCKET) {
		CHECK(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
	} else {
		ends[1] = creat(path, 0600);
		ends[0] = open(path, O_RDONLY);
	}
}

static void prepare(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
		int ends[2];

		open_channel(&variants[i], ".in", ends);
		CHECK(write(ends[1], TEXT, sizeof(TEXT)) == sizeof(TEXT));
		sources[i] = ends[0];
		open_channel(&variants[i], ".out", ends);
		sinks[i] = ends[1];
	}
}

static size_t size_of(size_t variant)
{
	return KEPT + 1 + variant;
}

/* sendmmsg sends the text twice. */
static size_t moved_by(size_t variant)
{
	return size_of(variant) * (variants[variant].number == SYS_sendmmsg ? 2 : 1);
}

static void act(void)
{
	struct low *low = mmap((void *)LOW_ADDRESS, sizeof(*low), PROT_READ | PROT_WRITE,
			       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	CHECK(low == (void *)LOW_ADDRESS);
	for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
		int in = facts_pin(sources[i], FIRST_FD + 2 * i);
		int out = facts_pin(sinks[i], FIRST_FD + 2 * i + 1);
		size_t size = size_of(i);

		*low = (struct low){ TEXT,
				     { LOW(text), SPLIT, LOW(text) + SPLIT, size - SPLIT },
				     { out, LOW(text), size } };
		strncpy(buffer, variants[i].does & READS ? "" : TEXT, sizeof(buffer));
		parts[0] = (struct iovec){ buffer, SPLIT };
		parts[1] = (struct iovec){ buffer + SPLIT, size - SPLIT };
		messages[0].msg_hdr = (struct msghdr){ .msg_iov = parts, .msg_iovlen = 2 };
		messages[1] = messages[0];
		if (call(&variants[i], in, out, size) != (long)moved_by(i))
			fail("%s: %m", variants[i].name);
	}
}

static void expect_side(struct __test_metadata *_metadata, const struct raw *raw, size_t i,
			bool written)
{
	const struct variant *variant = &variants[i];
	__u64 object = facts_object(raw, FIRST_FD + 2 * i + written)->id;
	struct appfp_traffic traffic = facts_traffic(raw, object);
	const struct appfp_data *data = facts_data(raw, object, written);
	bool used = variant->does & (written ? WRITES : READS);
	size_t bytes = used && (written || !(variant->does & LEAVES)) ? moved_by(i) : 0;

	EXPECT_STREQ(g_strdup_printf("%s: %zu in, %zu out, '%s'", variant->name,
				     written ? 0 : bytes, written ? bytes : 0,
				     used && !(variant->does & NO_DATA) ? g_strndup(TEXT, KEPT) :
									  ""),
		     g_strdup_printf("%s: %llu in, %llu out, '%s'", variant->name,
				     traffic.read_bytes, traffic.written_bytes,
				     data ? g_strndup((char *)data->bytes, data->length) : ""));
	EXPECT_EQ(used, traffic.reads + traffic.writes);
	EXPECT_TRUE(!data || data->size == bytes);
}

DISCOVERY_TEST(every_variant_is_counted_and_kept)
{
	struct raw raw = stage_record("--discover --data " G_STRINGIFY(KEPT), prepare, act);

	for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
		expect_side(_metadata, &raw, i, false);
		expect_side(_metadata, &raw, i, true);
	}
}

/* The outsider's secret goes to a file of its own, after it has joined. */
DISCOVERY_TEST(data_is_kept_only_when_asked_and_never_an_outsiders)
{
	static const char *const options[] = { "--discover --syscalls", "--discover --data 99" };

	must_run("mkfifo fifo");
	for (int asked = 0; asked < 2; asked++) {
		pid_t outsider = start("sh -c 'exec <fifo; echo outsiders >own; : >done'");
		struct raw raw;

		must_run("appfp record -o trace %s -- sh -c '%s'", options[asked],
			 "exec 3>fifo; echo members >mine; until [ -e done ]; do :; done");
		raw = raw_load("trace");
		CHECK(!finish(outsider) && !unlink("done"));
		EXPECT_NE(NULL, raw_task(&raw, APPFP_RECORD_THREAD, outsider));
		EXPECT_EQ(asked, !!memmem(raw.bytes, raw.size, "members\n", 8));
		EXPECT_EQ(NULL, memmem(raw.bytes, raw.size, "outsiders\n", 10));
	}
}

static void ignore(int number)
{
}

static void write_once_and_be_trapped_once(void)
{
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
	struct iovec text = { TEXT, strlen(TEXT) };
	int fd = creat("guarded", 0600);

	signal(SIGSYS, ignore);
	CHECK(!seccomp_rule_add(filter, SCMP_ACT_TRAP, SYS_writev, 0) && !seccomp_load(filter));
	CHECK(writev(fd, &text, 1) != (ssize_t)text.iov_len && write(fd, "x", 1) == 1);
}

/* What such a call returns is its own number, or on arm64 its descriptor. */
DISCOVERY_TEST(call_that_seccomp_traps_moves_nothing)
{
	__u64 written = 0;
	struct raw raw;

	REQUIRE(prctl(PR_GET_SECCOMP) >= 0, "needs seccomp");
	raw = stage_record("--discover", NULL, write_once_and_be_trapped_once);
	for_each_record(appfp_traffic, traffic, &raw, APPFP_RECORD_TRAFFIC)
		written += traffic->written_bytes;
	EXPECT_EQ(1, written);
}

TEST_HARNESS_MAIN
