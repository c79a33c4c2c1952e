// SPDX-License-Identifier: GPL-2.0-only
#include "model/calls/decode.h"

#include "model/calls/structures.h"
#include "util/text.h"

#include <asm/ioctls.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/futex.h>
#include <sys/socket.h>

#define more(text, ...) g_string_append_printf(text, __VA_ARGS__)
#define MAX_ERRNO 4095
#define FIRST_RESTART 512
/* In a call with no row, numbers from here up are more likely addresses or flags than counts. */
#define LEAST_HEX 0x100000
#define DELETED " (deleted)"
#define IOCTL_CLONE 0x40049409

/* What follows a command, which is the second argument of fcntl, ioctl and futex. */
static const struct variant {
	guint8 command_kind;
	guint32 command;
	guint8 result;
	guint8 arguments[4];
} variants[] = {
	{ A_FCNTL, F_DUPFD, A_FD, { A_INT } },
	{ A_FCNTL, F_DUPFD_CLOEXEC, A_FD, { A_INT } },
	{ A_FCNTL, F_GETFD, A_FD_FLAGS, { A_NONE } },
	{ A_FCNTL, F_SETFD, A_LONG, { A_FD_FLAGS } },
	{ A_FCNTL, F_GETFL, A_OPEN_FLAGS, { A_NONE } },
	{ A_FCNTL, F_SETFL, A_LONG, { A_OPEN_FLAGS } },
	{ A_FCNTL, F_SETOWN, A_LONG, { A_INT } },
	{ A_FCNTL, F_GETOWN, A_LONG, { A_NONE } },
	{ A_FCNTL, F_SETPIPE_SZ, A_LONG, { A_INT } },
	{ A_FCNTL, F_GETPIPE_SZ, A_LONG, { A_NONE } },
	{ A_IOCTL, FIOCLEX, A_LONG, { A_NONE } },
	{ A_IOCTL, FIONCLEX, A_LONG, { A_NONE } },
	{ A_IOCTL, IOCTL_CLONE, A_LONG, { A_INT } },
	{ A_FUTEX, FUTEX_WAIT, A_LONG, { A_UNSIGNED, A_ADDRESS } },
	{ A_FUTEX, FUTEX_WAKE, A_LONG, { A_UNSIGNED } },
	{ A_FUTEX, FUTEX_UNLOCK_PI, A_LONG, { A_NONE } },
	{ A_FUTEX, FUTEX_WAIT_BITSET, A_LONG, { A_UNSIGNED, A_ADDRESS, A_NONE, A_FUTEX_BITS } },
	{ A_FUTEX, FUTEX_WAKE_BITSET, A_LONG, { A_UNSIGNED, A_NONE, A_NONE, A_FUTEX_BITS } },
};

/* A call, and how to show it. With no `row.name`, the table does not have it. */
struct decoding {
	const struct appfp_call *call;
	struct appfp_call_row row;
	enum appfp_call_abi abi;
	gboolean compat;
};

static enum appfp_call_abi abi_of(guint32 audit_arch)
{
	static const guint32 arches[APPFP_ABIS] = { AUDIT_ARCH_X86_64, AUDIT_ARCH_AARCH64,
						    AUDIT_ARCH_I386, AUDIT_ARCH_ARM };
	enum appfp_call_abi abi = APPFP_ABI_X86_64;

	while (abi < APPFP_ABIS && arches[abi] != audit_arch)
		abi++;
	return abi;
}

static void apply_variant(struct appfp_call_row *row, guint32 command)
{
	if (row->arguments[1] == A_FUTEX)
		command &= FUTEX_CMD_MASK;
	for (const struct variant *at = variants; at < variants + G_N_ELEMENTS(variants); at++)
		if (at->command_kind == row->arguments[1] && at->command == command) {
			row->result = at->result;
			memcpy(row->arguments + 2, at->arguments, sizeof(at->arguments));
		}
}

static struct decoding begin(const struct trace *trace, const struct appfp_call *call)
{
	gboolean compat = !!(call->number & APPFP_CALL_COMPAT);
	struct decoding decoding = { call, .compat = compat,
				     .abi = abi_of(compat ? trace->compat_abi :
							    trace->native_abi) };
	int number = (int)(call->number & ~APPFP_CALL_COMPAT);

	for (guint i = 0; decoding.abi < APPFP_ABIS && i < G_N_ELEMENTS(appfp_call_rows); i++)
		if (appfp_call_rows[i].numbers[decoding.abi] == number) {
			decoding.row = appfp_call_rows[i];
			apply_variant(&decoding.row, (guint32)call->arguments[1]);
			break;
		}
	return decoding;
}

static void append_name(GString *text, const struct appfp_call_detail *detail)
{
	g_autofree char *bytes = g_strndup((const char *)detail->bytes, detail->length);
	gboolean deleted = g_str_has_suffix(bytes, DELETED);
	g_autofree char *name = text_escape(bytes, strlen(bytes) - (deleted ? strlen(DELETED) : 0));

	more(text, "<%s>%s", name, deleted ? "(deleted)" : "");
}

static void append_descriptor(GString *text, const struct appfp_call *call, guint place, int fd)
{
	const struct appfp_call_detail *detail = call_detail(call, place);
	guint64 inode;

	if (fd == AT_FDCWD)
		g_string_append(text, "AT_FDCWD");
	else
		more(text, "%d", fd);
	if (detail && detail->type == APPFP_DETAIL_NAME) {
		append_name(text, detail);
	} else if (detail && detail->length == sizeof(inode)) {
		memcpy(&inode, detail->bytes, sizeof(inode));
		more(text, "<%s:[%" G_GUINT64_FORMAT "]>",
		     detail->type == APPFP_DETAIL_PIPE ? "pipe" : "socket", inode);
	}
}

static void append_pointer(GString *text, const struct decoding *decoding, guint place)
{
	const struct appfp_call_detail *detail = call_detail(decoding->call, place);
	enum appfp_argument kind = decoding->row.arguments[place];
	int fds[2];

	if (detail && kind == A_PAIR && detail->length == sizeof(fds)) {
		memcpy(fds, detail->bytes, sizeof(fds));
		for (guint i = 0; i < G_N_ELEMENTS(fds); i++)
			append_descriptor(g_string_append(text, i ? ", " : "["), decoding->call,
					  APPFP_PLACE_PAIR + i, fds[i]);
		g_string_append_c(text, ']');
	} else if (!detail || !structures_append(text, kind, detail, decoding->abi)) {
		if (decoding->call->flags & APPFP_CALL_NO_ARGUMENTS)
			g_string_append(text, "...");
		else
			structures_append_address(text, decoding->call->arguments[place]);
	}
}

static void append_unknown(GString *text, gint64 number)
{
	if (number > -LEAST_HEX && number < LEAST_HEX)
		more(text, "%" G_GINT64_FORMAT, number);
	else
		more(text, "%#" G_GINT64_MODIFIER "x", number);
}

static void append_number(GString *text, const struct decoding *decoding, enum appfp_argument kind,
			  guint64 value)
{
	guint32 family = (guint32)decoding->call->arguments[0];

	if (kind == A_PROTOCOL && (family == AF_INET || family == AF_INET6))
		constants_append(text, CONSTANTS_INET_PROTOCOL, (guint32)value, decoding->abi);
	else if (kind == A_INT || kind == A_PROTOCOL || (kind == A_LONG && decoding->compat) ||
		 (kind == A_ID && (guint32)value == G_MAXUINT32))
		more(text, "%d", (int)value);
	else if (kind == A_UNSIGNED || kind == A_ID)
		more(text, "%u", (guint)value);
	else if (kind == A_LONG || kind == A_OFFSET)
		more(text, "%" G_GINT64_FORMAT, (gint64)value);
	else if (kind == A_SIZE)
		more(text, "%" G_GUINT64_FORMAT, value);
	else if (kind == A_HEX)
		more(text, "%#" G_GINT64_MODIFIER "x", value);
	else if (kind == A_ADDRESS)
		structures_append_address(text, value);
	else if (kind == A_MODE || kind == A_OPEN_MODE)
		more(text, "%#03o", (guint16)value);
	else if (kind == A_FILE_MODE)
		structures_append_mode(text, (guint16)value);
	else if (kind == A_SIGNAL)
		constants_append_signal(text, (guint)value);
	else
		constants_append(text, kind, (guint32)value, decoding->abi);
}

/* Returns NULL for one that the call does not take. */
static char *decode_argument(const struct decoding *decoding, guint place)
{
	enum appfp_argument kind = decoding->row.arguments[place];
	const struct appfp_call *call = decoding->call;
	GString *text;

	if (decoding->row.name &&
	    (!kind || (kind == A_OPEN_MODE && !constants_create(call->arguments[place - 1]))))
		return NULL;
	text = g_string_new(NULL);
	if (kind >= A_STRING && kind < A_INT)
		append_pointer(text, decoding, place);
	else if ((call->flags & APPFP_CALL_NO_ARGUMENTS) || (kind == A_OFFSET && decoding->compat))
		g_string_append(text, "...");
	else if (!kind)
		append_unknown(text, (gint64)call->arguments[place]);
	else if (kind < A_STRING)
		append_descriptor(text, call, place, (int)call->arguments[place]);
	else
		append_number(text, decoding, kind, call->arguments[place]);
	return g_string_free(text, FALSE);
}

GPtrArray *decode_arguments(const struct trace *trace, const struct appfp_call *call)
{
	GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
	struct decoding decoding = begin(trace, call);

	for (guint i = 0; i < G_N_ELEMENTS(call->arguments); i++) {
		char *text = decode_argument(&decoding, i);

		if (text)
			g_ptr_array_add(texts, text);
		/* It stands for all the rest. */
		if (!g_strcmp0(text, "..."))
			break;
	}
	return texts;
}

const char *decode_error(const struct appfp_call *call)
{
	static const char *const restarts[] = { "ERESTARTSYS", "ERESTARTNOINTR", "ERESTARTNOHAND",
						"ENOIOCTLCMD", "ERESTART_RESTARTBLOCK" };

	if ((call->flags & APPFP_CALL_NO_RESULT) || call->result >= 0 || call->result < -MAX_ERRNO)
		return NULL;
	if ((guint)(-call->result - FIRST_RESTART) < G_N_ELEMENTS(restarts))
		return restarts[-call->result - FIRST_RESTART];
	return strerrorname_np((int)-call->result);
}

static void append_value(GString *text, const struct decoding *decoding)
{
	enum appfp_argument kind = decoding->row.result;
	guint64 value = (guint64)decoding->call->result;

	if (kind == A_FD) {
		append_descriptor(text, decoding->call, APPFP_PLACE_RESULT, (int)value);
	} else if (kind == A_OPEN_FLAGS || (kind == A_FD_FLAGS && value)) {
		more(text, "%#x (flags ", (guint)value);
		append_number(text, decoding, kind, value);
		g_string_append_c(text, ')');
	} else if (kind) {
		append_number(text, decoding, kind, decoding->compat ? (guint32)value : value);
	} else {
		append_unknown(text, (gint64)value);
	}
}

void decode_append_result(GString *text, const struct trace *trace, const struct appfp_call *call)
{
	const char *error = decode_error(call);
	struct decoding decoding = begin(trace, call);

	if (call->flags & APPFP_CALL_NO_RESULT)
		g_string_append_c(text, '?');
	else if (error && -call->result >= FIRST_RESTART)
		more(text, "? %s (Interrupted by a signal)", error);
	else if (error)
		more(text, "-1 %s (%s)", error, strerrordesc_np((int)-call->result));
	else
		append_value(text, &decoding);
}

static void copy_details(GByteArray *bytes, const struct appfp_call *call)
{
	for (const struct appfp_call_detail *detail = NULL;
	     (detail = call_next_detail(call, detail));)
		if (bytes->len + APPFP_DETAIL_SIZE(detail->length) <= APPFP_RECORD_MAX)
			g_byte_array_append(bytes, (const void *)detail,
					    APPFP_DETAIL_SIZE(detail->length));
}

struct appfp_call *decode_merge(const struct appfp_call *entry, const struct appfp_call *call)
{
	struct appfp_whole_call whole = { *call, call_duration_ns(call) };
	GByteArray *bytes = g_byte_array_new();

	g_byte_array_append(bytes, (const void *)&whole, sizeof(whole));
	copy_details(bytes, entry);
	copy_details(bytes, call);
	((struct appfp_record *)bytes->data)->size = bytes->len;
	return (struct appfp_call *)g_byte_array_free(bytes, FALSE);
}
