/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * What a program can tell a recording about itself, from C or C++. It needs no library and no
 * privilege, and this header needs no other of appfp's, so it can be copied into a project.
 *
 * Each call is one prctl() that the kernel refuses at once, and that a recording with a hook on
 * system calls hears. The calls leave errno alone, and are safe in a signal handler.
 */
#ifndef _UAPI_APPFP_MARK_H
#define _UAPI_APPFP_MARK_H

/*
 * prctl(APPFP_PR_MARK, kind, text, length, receipt), where `receipt` is 0 or the address of an
 * int that is set to 1 if the mark is recorded; or prctl(APPFP_PR_MARK, APPFP_MARK_PROGRESS, units).
 */
#define APPFP_PR_MARK 0x41504650
#define APPFP_MAX_MARK 255 /* bytes; the rest of a text is cut */

enum appfp_mark_kind {
	APPFP_MARK_NOTE = 0,
	APPFP_MARK_PHASE = 1,	/* it lasts until the next */
	APPFP_MARK_ROLE = 2,	/* of its thread */
	APPFP_MARK_PROGRESS = 3 /* has no record: it adds to the event APPFP_OWN_PROGRESS */
};

#ifndef __KERNEL__

#include <errno.h>
#include <sys/prctl.h>

/* Returns 1 if a recording took the mark, and otherwise 0. */
static inline int appfp_mark(enum appfp_mark_kind kind, const char *text)
{
	int receipt = 0;
	unsigned long length = 0;
	int saved = errno;

	/* The hook cannot wait for a page, so the text must be read here, even if it is a literal. */
	__asm__("" : "+r"(text));
	while (text && length < APPFP_MAX_MARK && text[length])
		length++;
	if (length)
		prctl(APPFP_PR_MARK, kind + 0UL, text, length, &receipt);
	errno = saved;
	return receipt;
}

/* Something has happened. */
static inline void appfp_mark_note(const char *text)
{
	appfp_mark(APPFP_MARK_NOTE, text);
}

/* A phase of the work begins, and the last one ends. */
static inline void appfp_mark_phase(const char *name)
{
	appfp_mark(APPFP_MARK_PHASE, name);
}

/* What the calling thread is for. */
static inline void appfp_mark_role(const char *name)
{
	appfp_mark(APPFP_MARK_ROLE, name);
}

/* The calling thread has done this many more units of its work. */
static inline void appfp_mark_progress(unsigned long units)
{
	int saved = errno;

	prctl(APPFP_PR_MARK, APPFP_MARK_PROGRESS + 0UL, units, 0UL, 0UL);
	errno = saved;
}

#endif
#endif
