/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts the report's data into the files of page/, which make one document. */
#ifndef APPFP_READ_REPORT_PAGE_H
#define APPFP_READ_REPORT_PAGE_H

#include "common/data.h"

/* The files of page/. */
extern const char page_html[], page_style[], page_script[];

GString *page_new(const json_t *data);

/* Takes the bytes that a value needs in the page from `room`, and says if there were enough. */
gboolean page_fits(const json_t *value, gssize *room);

/* Cuts a list down to the items that fit, and returns how many it left out. */
size_t page_cut(json_t *list, gssize *room);

/* Takes over a list of table_captured(), and returns as much as fits, with a word on the rest. */
json_t *page_blocks(json_t *blocks, gssize room);

/* Numbers that may be NaN, as a string: base64 of little-endian floats. */
json_t *page_floats(const float *values, guint count);

#endif
