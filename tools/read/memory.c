// SPDX-License-Identifier: GPL-2.0-only
/*
 * Ends the program with one line when memory runs out. GLib would abort, and Jansson, libdw and
 * zstd would each leave something out of the answer. All of them allocate through these functions,
 * which stand in front of the C library's. A sanitizer needs that place for itself.
 */
#include "read/study/view.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __has_feature
#define SANITIZED __has_feature(address_sanitizer)
#elif defined(__SANITIZE_ADDRESS__)
#define SANITIZED 1
#else
#define SANITIZED 0
#endif

#if !SANITIZED

/* The function of that name that would have been called. */
#define next(name)                                                                     \
	({                                                                             \
		static typeof(name) *found;                                            \
		found ?: (found = (typeof(found))dlsym(RTLD_NEXT, G_STRINGIFY(name))); \
	})

/* Output that is still buffered is dropped, and a file of -o has no name until it is whole. */
G_NORETURN static void give_up(void)
{
	static const char line[] =
		"appfp-read: out of memory; allow it more, or read less with --program, --pid or --to\n";
	static GMutex first;

	/* A second thread that runs out waits here for the end. */
	g_mutex_lock(&first);
	(void)!write(STDERR_FILENO, line, sizeof(line) - 1);
	_exit(STATUS_FAILED);
}

static void *check(void *memory, size_t size)
{
	if (G_UNLIKELY(!memory && size))
		give_up();
	return memory;
}

void *malloc(size_t size)
{
	return check(next(malloc)(size), size);
}

/* Before glibc 2.34, the first dlsym() calls this, and does without the memory if it gets none. */
void *calloc(size_t nmemb, size_t size)
{
	static __thread volatile gboolean inside;
	void *memory;

	if (inside)
		return NULL;
	inside = TRUE;
	memory = next(calloc)(nmemb, size);
	inside = FALSE;
	return check(memory, nmemb && size);
}

void *realloc(void *ptr, size_t size)
{
	return check(next(realloc)(ptr, size), size);
}

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
	int error = next(posix_memalign)(memptr, alignment, size);

	if (error == ENOMEM)
		give_up();
	return error;
}

#endif
