/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the inputs of a study into its series. */
#ifndef APPFP_READ_INPUT_H
#define APPFP_READ_INPUT_H

#include "view.h"

/* Reads a file, or standard input for "-", as it arrives. Ctrl-C ends a pipe's input. */
gboolean input_read(struct study *study, const char *path, GError **error);
void input_free(void *input);

#endif
