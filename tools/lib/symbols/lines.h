/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads from DWARF the source line of an address, and the functions that were inlined there. */
#ifndef APPFP_SYMBOLS_LINES_H
#define APPFP_SYMBOLS_LINES_H

#include <elfutils/libdw.h>
#include <glib.h>

#define LINES_MOST_FRAMES 64

/* The strings last as long as the Dwarf, and each may be NULL. */
struct lines_frame {
	const char *symbol; /* of an inlined function, mangled if the compiler did so */
	const char *source;
	int line; /* of the address or, where another frame follows, of that call */
};

struct lines;

/* The Dwarf must outlast the result. */
struct lines *lines_new(Dwarf *dwarf);
void lines_free(struct lines *lines);

/*
 * Fills in the frames and returns their number. The first is the function that holds the address,
 * and each other one was inlined into the one before it. It is 0 if DWARF omits the address.
 */
guint lines_find(struct lines *lines, Dwarf_Addr address,
		 struct lines_frame frames[LINES_MOST_FRAMES]);

#endif
