/* SPDX-License-Identifier: GPL-2.0-only */
/* The user of --user. */
#ifndef APPFP_ACCOUNT_H
#define APPFP_ACCOUNT_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

struct account {
	char *name;
	char *home;
	char *shell;
	uid_t uid;
	gid_t gid;
};

/* By name, or else by number. */
struct account *account_find(const char *name, GError **error);
void account_free(struct account *account);

/*
 * For good, in a child that is about to execute: takes the groups and the ids, and gives up the
 * descriptors above 2 and another user's session keyring. Sets errno if it fails.
 */
bool account_become(const struct account *account);

#endif
