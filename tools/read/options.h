/* SPDX-License-Identifier: GPL-2.0-only */
/* The command line. */
#ifndef APPFP_READ_OPTIONS_H
#define APPFP_READ_OPTIONS_H

#include "read/study/view.h"

/*
 * Fills in what the user asked for. `views` ends with NULL, and its first is the default. It
 * exits after --help or --version.
 */
gboolean options_parse(struct study *study, const struct view *const *views, char **argv,
		       GError **error);
void options_clear(struct study *study);

#endif
