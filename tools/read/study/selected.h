/* SPDX-License-Identifier: GPL-2.0-only */
/* The user's selection in words, and what to say when it is empty. */
#ifndef APPFP_READ_SELECTED_H
#define APPFP_READ_SELECTED_H

#include "view.h"

/* The options that select, each after a space. Free them with g_free(). */
char *selected_options(const struct selection *selection);

/* Fails, and says what there is, if the user made a selection that matches nothing. */
gboolean selected_check(const struct study *study, GError **error);

/* The length of the selected time, summed over the inputs. */
double selected_elapsed_ns(const struct study *study);

#endif
