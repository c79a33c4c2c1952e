// SPDX-License-Identifier: GPL-2.0-only
/* Every variant of read and write: its bytes, and what --data keeps of them. */
#include <sys/mman.h>
#include <sys/sendfile.h>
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
#define NO_DATA 4 /* the bytes never pass through the caller's memory */
#define LEAVES 8  /* the bytes are still there to be read */

static int in, out;
static size_t size;
static char buffer[sizeof(TEXT)];
static struct iovec parts[2];
static struct mmsghdr messages[2];

#define VARIANTS(X)                                                                              \
	X(read, A_FILE, READS, read(in, buffer, size))                                           \
	X(pread, A_FILE, READS, pread(in, buffer, size, 0))                                      \
	X(readv, A_FILE, READS, readv(in, parts, 2))                                             \
	X(preadv, A_FILE, READS, preadv(in, parts, 2, 0))                                        \
	X(preadv2, A_FILE, READS, preadv2(in, parts, 2, 0, RWF_HIPRI))                           \
	X(recv, A_SOCKET, READS, recv(in, buffer, size, 0))                                      \
	X(peek, A_SOCKET, READS | LEAVES | NO_DATA, recv(in, buffer, size, MSG_PEEK))            \
	X(recvmsg, A_SOCKET, READS, recvmsg(in, &messages->msg_hdr, 0))                          \
	X(recvmmsg, A_SOCKET, READS, sum(recvmmsg(in, messages, 1, 0, NULL)))                    \
	X(write, A_FILE, WRITES, write(out, buffer, size))                                       \
	X(pwrite, A_FILE, WRITES, pwrite(out, buffer, size, 0))                                  \
	X(writev, A_PIPE, WRITES, writev(out, parts, 2))                                         \
	X(pwritev, A_FILE, WRITES, pwritev(out, parts, 2, 0))                                    \
	X(pwritev2, A_FILE, WRITES, pwritev2(out, parts, 2, 0, RWF_HIPRI))                       \
	X(send, A_SOCKET, WRITES, send(out, buffer, size, 0))                                    \
	X(sendmsg, A_SOCKET, WRITES, sendmsg(out, &messages->msg_hdr, 0))                        \
	X(sendmmsg, A_SOCKET, WRITES, sum(sendmmsg(out, messages, 2, 0)))                        \
	X(vmsplice_in, A_PIPE, READS, vmsplice(in, parts, 2, 0))                                 \
	X(vmsplice_out, A_PIPE, WRITES, vmsplice(out, parts, 2, 0))                              \
	X(sendfile, A_FILE, READS | WRITES | NO_DATA, sendfile(out, in, NULL, size))             \
	X(copy, A_FILE, READS | WRITES | NO_DATA, copy_file_range(in, NULL, out, NULL, size, 0)) \
	X(splice, A_PIPE, READS | WRITES | NO_DATA, splice(in, NULL, out, NULL, size, 0))        \
	X(tee, A_PIPE, READS | WRITES | NO_DATA | LEAVES, tee(in, out, size, 0))                 \
	COMPAT_VARIANTS(X)

#ifdef __x86_64__
/* As i386 numbers them. Its write is x86-64's stat, and its read is close. */
#define COMPAT_VARIANTS(X)                                             \
	X(read32, A_FILE, READS, call32(3, in, low()->text, size))     \
	X(write32, A_FILE, WRITES, call32(4, out, low()->text, size))  \
	X(writev32, A_FILE, WRITES, call32(146, out, low()->parts, 2)) \
	X(send32, A_SOCKET, WRITES, call32(102, SYS_SEND, low()->arguments, 0))

struct low {
	char text[sizeof(TEXT)];
	__u32 parts[4];
	__u32 arguments[4];
};

static struct low *low(void)
{
	struct low *at = mmap(NULL, sizeof(*at), PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
	__u32 text = (unsigned long)at;

	*at = (struct low){ TEXT,
			    { text, SPLIT, text + SPLIT, size - SPLIT },
			    { out, text, size } };
	return at;
}

static long call32(long number, long first, void *second, long third)
{
	asm volatile("int $0x80"
		     : "+a"(number)
		     : "b"(first), "c"(second), "d"(third)
		     : "r8", "r9", "r10", "r11", "memory");
	return (int)number;
}
#else
#define COMPAT_VARIANTS(X)
#endif

static long sum(int count)
{
	return count < 1 ? -1 : (long)messages[0].msg_len + (count > 1 ? messages[1].msg_len : 0);
}

#define DEFINE(name, channel, does, call) \
	static long do_##name(void)       \
	{                                 \
		return call;              \
	}
#define LIST(name, channel, does, call) { #name, do_##name, channel, does },

VARIANTS(DEFINE)

static const struct variant {
	const char *name;
	long (*call)(void);
	enum channel channel;
	int does;
} variants[] = { VARIANTS(LIST) };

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
	return size_of(variant) * (variants[variant].call == do_sendmmsg ? 2 : 1);
}

static void act(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
		in = facts_pin(sources[i], FIRST_FD + 2 * i);
		out = facts_pin(sinks[i], FIRST_FD + 2 * i + 1);
		size = size_of(i);
		strncpy(buffer, variants[i].does & READS ? "" : TEXT, sizeof(buffer));
		parts[0] = (struct iovec){ buffer, SPLIT };
		parts[1] = (struct iovec){ buffer + SPLIT, size - SPLIT };
		messages[0].msg_hdr = (struct msghdr){ .msg_iov = parts, .msg_iovlen = 2 };
		messages[1] = messages[0];
		if (variants[i].call() != (long)moved_by(i))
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

MODULE_TEST(every_variant_is_counted_and_kept)
{
	struct raw raw = stage_record("--discover --data " G_STRINGIFY(KEPT), prepare, act);

	for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
		expect_side(_metadata, &raw, i, false);
		expect_side(_metadata, &raw, i, true);
	}
}

/* The outsider's secret goes to a file of its own, after it has joined. */
MODULE_TEST(data_is_kept_only_when_asked_and_never_an_outsiders)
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

TEST_HARNESS_MAIN
