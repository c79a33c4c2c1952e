/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Names the addresses in traces, in two steps. While a trace is read, an address becomes a site,
 * which is quick and opens no file. At any time after that, a site gives its names.
 */
#ifndef APPFP_SYMBOLS_SYMBOLS_H
#define APPFP_SYMBOLS_SYMBOLS_H

#include "input/trace/decoder.h"

#include <appfp/stacks.h>

/*
 * All that these functions return lasts as long as the `symbols`. Every string has been through
 * text_clean(), and equal strings are the same pointer.
 */

struct symbols_frame {
	/*
	 * Never NULL. It is the function's name, demangled and without its parameters. A stripped
	 * function is its file and its start, as in "gzip+0x4290". Other code is "[kernel]",
	 * "[libc.so.6]" or the like.
	 */
	const char *label;
	const char *source; /* or NULL */
	int line;	    /* of the address or, where another frame follows, of that call */
};

struct symbols_place {
	/*
	 * A path, "[kernel]", a module such as "[ext4]", "[vdso]", "[anonymous]" or, with no
	 * mapping, "[unknown]".
	 */
	const char *file;
	gboolean has_offset;
	gboolean stripped;    /* the function has no name, and `label` tells it from the others */
	guint64 offset;	      /* in the file or, in the kernel, in the function */
	const char *function; /* demangled, with the parameters of C++; or NULL */
	const char *symbol;   /* the same as the binary spells it */
	const char *label;    /* that of the first frame */
	const char
		*obstacle; /* a phrase: why there is no function, and what would name it; or NULL */
	const char *source; /* with `line`, that of the last frame */
	int line;
	/* The function, and then each that was inlined into the one before. There is at least one. */
	guint nr_frames;
	const struct symbols_frame *frames;
};

struct symbols;
/* One address in one file. Within a trace, equal sites are the same pointer. */
struct symbols_site;

/*
 * `directory` is as for binary_find(). `with_lines` adds sources and inlined functions, which take
 * far longer to read than functions.
 */
struct symbols *symbols_new(const char *directory, gboolean with_lines);
void symbols_free(struct symbols *symbols);

/* Starts on the next trace. */
void symbols_listen(struct symbols *symbols, struct decoder *decoder);

/*
 * Call these when the decoder hands out the record that has the address. For a return address,
 * subtract 1 first. `place` is as <appfp/recorder.h> describes it.
 */
struct symbols_site *symbols_locate(struct symbols *symbols, guint32 pid, guint64 image,
				    guint64 address);
struct symbols_site *symbols_locate_kernel(struct symbols *symbols, guint64 place);
/* For a frame of <appfp/stacks.h>. A code of the kind CUT is taken for UNKNOWN. */
struct symbols_site *symbols_locate_code(struct symbols *symbols, const struct appfp_code *code,
					 guint64 offset);
/* NULL if the sample does not say where it was taken. */
struct symbols_site *symbols_locate_sample(struct symbols *symbols,
					   const struct appfp_sample *sample);

/* It is best called once the trace has been read: a JVM names its code only when it exits. */
const struct symbols_place *symbols_name(struct symbols *symbols, struct symbols_site *site);

/* Both steps at once. All of the place is zero if the sample does not say where it was taken. */
struct symbols_place symbols_find(struct symbols *symbols, const struct appfp_sample *sample);

#endif
