// SPDX-License-Identifier: GPL-2.0-only
#include "model/calls/structures.h"

#include "util/text.h"

#include <arpa/inet.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/un.h>
#include <sys/wait.h>

#define more(text, ...) g_string_append_printf(text, __VA_ARGS__)
#define HAS_RESTORER 0x04000000
#define SIGNALS 64

/* The bytes of a structure of fixed size, which a record does not align. */
union fields {
	guint64 words[7];
	guint32 halves[14];
	guint16 quarters[28];
};

void structures_append_address(GString *text, guint64 address)
{
	if (address)
		more(text, "%#" G_GINT64_MODIFIER "x", address);
	else
		g_string_append(text, "NULL");
}

void structures_append_mode(GString *text, guint mode)
{
	if (mode & ~ACCESSPERMS) {
		constants_append(text, CONSTANTS_FILE_TYPE, mode & ~ACCESSPERMS, APPFP_ABI_X86_64);
		g_string_append_c(text, '|');
	}
	more(text, "%#03o", mode & ACCESSPERMS);
}

static void append_quoted(GString *text, const void *bytes, size_t length)
{
	g_autofree char *quoted = text_escape(bytes, length);

	more(text, "\"%s\"", quoted);
}

/* Returns how many bytes it has used. */
static size_t append_string(GString *text, const __u8 *bytes, size_t size, gboolean is_partial)
{
	size_t length = strnlen((const char *)bytes, size);

	append_quoted(text, bytes, length);
	if (is_partial && length == size)
		g_string_append(text, "...");
	return length + 1;
}

static void append_strings(GString *text, const struct appfp_call_detail *detail)
{
	gboolean is_partial = detail->type == APPFP_DETAIL_PARTIAL;

	g_string_append_c(text, '[');
	for (size_t at = 0; at < detail->length;) {
		g_string_append(text, at ? ", " : "");
		at += append_string(text, detail->bytes + at, detail->length - at, is_partial);
	}
	g_string_append(text, is_partial ? ", ...]" : "]");
}

static void append_unix_address(GString *text, const char *name, size_t size)
{
	g_string_append(text, *name ? ", sun_path=" : ", sun_path=@");
	append_quoted(text, name + !*name, *name ? strnlen(name, size) : size - 1);
}

static gboolean append_socket_address(GString *text, const struct appfp_call_detail *detail)
{
	char ip[INET6_ADDRSTRLEN];
	union {
		struct sockaddr_in in;
		struct sockaddr_in6 in6;
		struct sockaddr_un un;
	} address;
	size_t size = MIN(detail->length, sizeof(address.un));

	if (size < sizeof(sa_family_t))
		return FALSE;
	memcpy(memset(&address, 0, sizeof(address)), detail->bytes, size);
	g_string_append(text, "{sa_family=");
	constants_append(text, A_FAMILY, address.un.sun_family, APPFP_ABI_X86_64);
	if (address.un.sun_family == AF_UNIX && size > sizeof(sa_family_t))
		append_unix_address(text, address.un.sun_path, size - sizeof(sa_family_t));
	else if (address.un.sun_family == AF_INET)
		more(text, ", sin_port=htons(%u), sin_addr=inet_addr(\"%s\")",
		     ntohs(address.in.sin_port),
		     inet_ntop(AF_INET, &address.in.sin_addr, ip, sizeof(ip)));
	else if (address.un.sun_family == AF_INET6)
		more(text, ", sin6_port=htons(%u), inet_pton(AF_INET6, \"%s\", &sin6_addr)",
		     ntohs(address.in6.sin6_port),
		     inet_ntop(AF_INET6, &address.in6.sin6_addr, ip, sizeof(ip)));
	else if (size > sizeof(sa_family_t))
		g_string_append(text, ", ...");
	g_string_append_c(text, '}');
	return TRUE;
}

/* A set that is over two thirds full is shown by what it lacks. */
static void append_signals(GString *text, guint64 set)
{
	gboolean inverts = __builtin_popcountll(set) >= SIGNALS * 2 / 3;
	g_autoptr(GString) name = g_string_new(NULL);
	const char *space = "";

	g_string_append(text, inverts ? "~[" : "[");
	for (guint i = 0; i < SIGNALS; i++) {
		if ((set >> i & 1) == (guint)inverts)
			continue;
		constants_append_signal(g_string_truncate(name, 0), i + 1);
		more(text, "%s%s", space, name->str + strlen("SIG"));
		space = " ";
	}
	g_string_append_c(text, ']');
}

static void append_action(GString *text, const guint64 *words)
{
	g_string_append(text, "{sa_handler=");
	if (words[0] <= 1)
		g_string_append(text, words[0] ? "SIG_IGN" : "SIG_DFL");
	else
		structures_append_address(text, words[0]);
	g_string_append(text, ", sa_mask=");
	append_signals(text, words[3]);
	g_string_append(text, ", sa_flags=");
	constants_append(text, CONSTANTS_ACTION_FLAGS, words[1], APPFP_ABI_X86_64);
	if (words[1] & HAS_RESTORER) {
		g_string_append(text, ", sa_restorer=");
		structures_append_address(text, words[2]);
	}
	g_string_append_c(text, '}');
}

static void append_limit(GString *text, const char *label, guint64 limit)
{
	if (limit == G_MAXUINT64)
		more(text, "%sRLIM64_INFINITY", label);
	else if (limit > 1024 && !(limit % 1024))
		more(text, "%s%" G_GUINT64_FORMAT "*1024", label, limit / 1024);
	else
		more(text, "%s%" G_GUINT64_FORMAT, label, limit);
}

static void append_stat(GString *text, const union fields *fields, enum appfp_call_abi abi)
{
	guint mode = fields->halves[abi == APPFP_ABI_X86_64 ? 6 : 4];
	guint64 device = fields->words[abi == APPFP_ABI_X86_64 ? 5 : 4];

	g_string_append(text, "{st_mode=");
	structures_append_mode(text, mode);
	if (S_ISCHR(mode) || S_ISBLK(mode))
		more(text, ", st_rdev=makedev(%#x, %#x), ...}", major(device), minor(device));
	else
		more(text, ", st_size=%" G_GUINT64_FORMAT ", ...}", fields->words[6]);
}

static void append_statx(GString *text, const union fields *fields)
{
	g_string_append(text, "{stx_mask=");
	constants_append(text, A_STATX_MASK, fields->halves[0], APPFP_ABI_X86_64);
	g_string_append(text, ", stx_attributes=");
	constants_append(text, CONSTANTS_STATX_ATTRIBUTES, fields->words[1], APPFP_ABI_X86_64);
	g_string_append(text, ", stx_mode=");
	structures_append_mode(text, fields->quarters[14]);
	more(text, ", stx_size=%" G_GUINT64_FORMAT ", ...}", fields->words[5]);
}

static void append_status(GString *text, int status)
{
	if (WIFEXITED(status)) {
		more(text, "[{WIFEXITED(s) && WEXITSTATUS(s) == %d}]", WEXITSTATUS(status));
	} else if (WIFCONTINUED(status)) {
		g_string_append(text, "[{WIFCONTINUED(s)}]");
	} else if (WIFSTOPPED(status)) {
		g_string_append(text, "[{WIFSTOPPED(s) && WSTOPSIG(s) == ");
		constants_append_signal(text, WSTOPSIG(status));
		g_string_append(text, "}]");
	} else {
		g_string_append(text, "[{WIFSIGNALED(s) && WTERMSIG(s) == ");
		constants_append_signal(text, WTERMSIG(status));
		g_string_append(text, WCOREDUMP(status) ? " && WCOREDUMP(s)}]" : "}]");
	}
}

static void append_fields(GString *text, enum appfp_argument kind, const union fields *fields,
			  enum appfp_call_abi abi)
{
	if (kind == A_TIME || kind == A_NEW_TIME) {
		more(text, "{tv_sec=%" G_GINT64_FORMAT ", tv_nsec=%" G_GUINT64_FORMAT "}",
		     (gint64)fields->words[0], fields->words[1]);
	} else if (kind == A_LIMIT || kind == A_OLD_LIMIT) {
		append_limit(text, "{rlim_cur=", fields->words[0]);
		append_limit(text, ", rlim_max=", fields->words[1]);
		g_string_append_c(text, '}');
	} else if (kind == A_SIGNALS || kind == A_OLD_SIGNALS) {
		append_signals(text, fields->words[0]);
	} else if (kind == A_ACTION || kind == A_OLD_ACTION) {
		append_action(text, fields->words);
	} else if (kind == A_STAT) {
		append_stat(text, fields, abi);
	} else if (kind == A_STATX) {
		append_statx(text, fields);
	} else {
		append_status(text, (int)fields->halves[0]);
	}
}

gboolean structures_append(GString *text, enum appfp_argument kind,
			   const struct appfp_call_detail *detail, enum appfp_call_abi abi)
{
	size_t size = appfp_argument_size(kind);
	union fields fields;

	if (kind == A_SOCKET_ADDRESS)
		return append_socket_address(text, detail);
	if (kind == A_STRINGS) {
		append_strings(text, detail);
	} else if (kind == A_STRING || kind == A_NEW_STRING) {
		append_string(text, detail->bytes, detail->length,
			      detail->type == APPFP_DETAIL_PARTIAL);
	} else if (size && detail->length >= size && kind != A_PAIR) {
		memcpy(&fields, detail->bytes, size);
		append_fields(text, kind, &fields, abi);
	} else {
		return FALSE;
	}
	return TRUE;
}
