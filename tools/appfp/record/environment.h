/* SPDX-License-Identifier: GPL-2.0-only */
/* The environment variables of the recorded command. */
#ifndef APPFP_ENVIRONMENT_H
#define APPFP_ENVIRONMENT_H

#include "account.h"

struct environment {
	char **given;	   /* each NAME or NAME=VALUE of --env */
	gboolean preserve; /* --preserve-env */
	char **variables;  /* the command's, once it is settled */
	char *search_path; /* where the command itself is looked up; NULL if there is no PATH */
};

void environment_add_options(struct environment *environment, GOptionContext *context);

/*
 * With no account, the command gets the recorder's variables. With one, it gets a clean set as
 * from sudo. Those of --env come on top of either.
 */
bool environment_settle(struct environment *environment, const struct account *account,
			GError **error);

void environment_clear(struct environment *environment);

#endif
