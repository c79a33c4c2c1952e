/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a document's blocks to standard output, in colour if that is a terminal that wants it. */
#ifndef APPFP_READ_OUTPUT_TERMINAL_H
#define APPFP_READ_OUTPUT_TERMINAL_H

#include "document.h"

/* Writes a block that is complete. A table with no rows gets no headings. */
void terminal_write(const struct block *block);

/* Writes the rows that a streaming table holds, and drops them from it. */
void terminal_write_rows(struct table *table);

#endif
