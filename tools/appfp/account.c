// SPDX-License-Identifier: GPL-2.0-only
#include "account.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

struct account *account_find(const char *name, GError **error)
{
	const struct passwd *entry = getpwnam(name);
	struct account *account;
	guint64 uid;

	if (!entry && g_ascii_string_to_unsigned(name, 10, 0, G_MAXUINT32, &uid, NULL))
		entry = getpwuid(uid);
	if (!entry) {
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
			    "no such user '%s': --user takes a name that 'getent passwd' lists",
			    name);
		return NULL;
	}
	account = g_new(struct account, 1);
	account->name = g_strdup(entry->pw_name);
	account->home = g_strdup(entry->pw_dir);
	account->uid = entry->pw_uid;
	account->gid = entry->pw_gid;
	return account;
}

void account_free(struct account *account)
{
	g_free(account->name);
	g_free(account->home);
	g_free(account);
}

bool account_become(const struct account *account)
{
	return !initgroups(account->name, account->gid) && !setgid(account->gid) &&
	       !setuid(account->uid) && !setenv("HOME", account->home, 1) &&
	       !setenv("USER", account->name, 1) && !setenv("LOGNAME", account->name, 1);
}
