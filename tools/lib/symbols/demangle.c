// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/demangle.h"

#include <fnmatch.h>
#include <glib.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

/* Or libiberty would declare basename() in a way that glibc does not. */
#define HAVE_DECL_BASENAME 1
#if __has_include("libiberty/demangle.h")
#include <libiberty/demangle.h>
#else
#include <demangle.h> /* as Red Hat installs it */
#endif

/* A symbol can refer to its own parts, so that a few hundred bytes stand for terabytes. */
#define LONGEST_NAME 16384
#define MOST_CPU_US 50000
/* These also match some plain names and hashes. Only Rust's newer symbols have either. */
#define MAYBE_PUNYCODE "_R*u[0-9]*"
#define MAYBE_LONG_BINDER "_R*[DF]G[!_][!_]*"

struct output {
	size_t length;
	char text[LONGEST_NAME];
};

typedef int demangler_fn(const char *symbol, int options, demangle_callbackref append, void *data);

static sigjmp_buf too_much;

static void give_up(int signal)
{
	siglongjmp(too_much, 1);
}

static void append(const char *text, size_t length, void *data)
{
	struct output *output = data;

	if (length > sizeof(output->text) - output->length)
		give_up(0);
	/* An empty name comes as NULL. */
	if (length)
		memcpy(output->text + output->length, text, length);
	output->length += length;
}

static void start_timer(void)
{
	struct sigaction action = { .sa_handler = give_up, .sa_flags = SA_NODEFER };

	sigaction(SIGVTALRM, &action, NULL);
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_usec = MOST_CPU_US }, NULL);
}

/*
 * libiberty walks all of a pack expansion before it prints any, so only a timer can stop that. Its
 * C++ demangler neither allocates nor locks, and may be left at any point.
 */
static int demangle_cplus(const char *symbol, int options, demangle_callbackref take, void *data)
{
	start_timer();
	return cplus_demangle_v3_callback(symbol, options, take, data);
}

/*
 * libiberty counts through a binder's lifetimes even where it prints nothing. It allocates for a name
 * in Punycode, which the timer must not interrupt, so a symbol that may have both is not tried.
 */
static int demangle_rust(const char *symbol, int options, demangle_callbackref take, void *data)
{
	if (fnmatch(MAYBE_PUNYCODE, symbol, 0) == FNM_NOMATCH)
		start_timer();
	else if (fnmatch(MAYBE_LONG_BINDER, symbol, 0) != FNM_NOMATCH)
		return 0;
	return rust_demangle_callback(symbol, options, take, data);
}

static bool run(demangler_fn *demangler, const char *symbol, int options, struct output *output)
{
	output->length = 0;
	if (sigsetjmp(too_much, 0) == 0) {
		if (!demangler(symbol, options, append, output))
			output->length = 0;
	} else {
		output->length = 0;
	}
	if (demangler != rust_demangle_callback)
		setitimer(ITIMER_VIRTUAL, &(struct itimerval){ 0 }, NULL);
	return output->length;
}

char *demangle(const char *symbol, bool parameters)
{
	int options = parameters ? DMGL_PARAMS | DMGL_ANSI : DMGL_NO_OPTS;
	struct output output;
	bool done = false;

	if (g_str_has_prefix(symbol, "_R")) {
		done = run(demangle_rust, symbol, options, &output);
	} else if (g_str_has_prefix(symbol, "_Z")) {
		/* Rust's older symbols are valid C++ too, so Rust has the first try. */
		done = run(rust_demangle_callback, symbol, options, &output) ||
		       run(demangle_cplus, symbol, options, &output);
	}
	return done ? g_strndup(output.text, output.length) : g_strdup(symbol);
}
