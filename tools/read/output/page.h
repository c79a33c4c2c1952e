/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The page of --report: one HTML file that holds the files of page/ and the data that they draw.
 * Its size is bounded, so each part of the data is given so many bytes of room.
 */
#ifndef APPFP_READ_PAGE_H
#define APPFP_READ_PAGE_H

#include "document.h"

/* The files of page/. */
extern const char page_html[], page_style[], page_script[];

/* The text of a page with this data. The caller frees it. */
GString *page_new(const json_t *data);

/* Takes the bytes that a value needs in the page from `room`, and says if there were enough. */
gboolean page_fits(const json_t *value, gssize *room);

/* Cuts a list down to the items that fit, and returns how many it left out. */
size_t page_cut(json_t *list, gssize *room);

/* Makes a document for one of the next two calls, which free it. */
struct document *page_document(void);

/*
 * A new list of the document's blocks, as page/blocks.js draws them: {"heading"}, {"lead", "text"}
 * or {"columns": [{"name", "right"}], "cells", "folded"}.
 */
json_t *page_blocks(struct document *doc);

/* The same, cut down to `room` bytes, with a sentence that says so. */
json_t *page_section(struct document *doc, gssize room);

/* A new string of numbers that may be NaN: base64 of little-endian floats. */
json_t *page_floats(const float *values, guint count);

#endif
