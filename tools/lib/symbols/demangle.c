// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/demangle.h"

#include <glib.h>
#include <setjmp.h>

/* Or libiberty would declare basename() in a way that glibc does not. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/* A symbol can refer to its own parts, so that a few hundred bytes stand for terabytes. */
#define LONGEST_NAME 16384

struct output {
	GString *name;
	jmp_buf too_long;
};

typedef int demangler_fn(const char *symbol, int options, demangle_callbackref append, void *data);

static void append(const char *text, size_t length, void *data)
{
	struct output *output = data;

	if (output->name->len + length > LONGEST_NAME)
		longjmp(output->too_long, 1);
	g_string_append_len(output->name, text, (gssize)length);
}

static bool run(demangler_fn *demangler, const char *symbol, int options, GString *name)
{
	struct output output = { .name = g_string_truncate(name, 0) };

	if (setjmp(output.too_long))
		return false;
	return demangler(symbol, options, append, &output) && name->len;
}

char *demangle(const char *symbol, bool parameters)
{
	int options = parameters ? DMGL_PARAMS | DMGL_ANSI : DMGL_NO_OPTS;
	GString *name = g_string_new(NULL);

	/* Rust's older symbols are valid C++ too, so Rust has the first try. */
	if (!run(rust_demangle_callback, symbol, options, name) &&
	    !run(cplus_demangle_v3_callback, symbol, options, name))
		g_string_assign(name, symbol);
	return g_string_free(name, FALSE);
}
