// SPDX-License-Identifier: GPL-2.0-only
#include "account.h"

#include <fcntl.h>
#include <grp.h>
#include <linux/keyctl.h>
#include <paths.h>
#include <pwd.h>
#include <sys/syscall.h>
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
	account->shell = g_strdup(*entry->pw_shell ? entry->pw_shell : _PATH_BSHELL);
	account->uid = entry->pw_uid;
	account->gid = entry->pw_gid;
	return account;
}

void account_free(struct account *account)
{
	g_free(account->name);
	g_free(account->home);
	g_free(account->shell);
	g_free(account);
}

/* Whoever inherits a session keyring can read its keys. Under sudo it is the user's own. */
static bool leave_foreign_keyring(const struct account *account)
{
	g_autofree char *own = g_strdup_printf("keyring;%u;", account->uid);
	char description[8192] = "";

	if (syscall(SYS_keyctl, KEYCTL_DESCRIBE, KEY_SPEC_SESSION_KEYRING, description,
		    sizeof(description) - 1) < 0 ||
	    g_str_has_prefix(description, own))
		return true;
	return syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, NULL) >= 0;
}

/* Linux 5.10 lacks close_range()'s flag. Once the ids have changed, only root can list /proc/self/fd. */
static bool close_others_on_exec(void)
{
	g_autoptr(GDir) list = NULL;
	const char *name;

	if (!close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC))
		return true;
	list = g_dir_open("/proc/self/fd", 0, NULL);
	while (list && (name = g_dir_read_name(list))) {
		int fd = (int)g_ascii_strtoll(name, NULL, 10);

		if (fd > STDERR_FILENO && fcntl(fd, F_SETFD, FD_CLOEXEC))
			return false;
	}
	return list;
}

bool account_become(const struct account *account)
{
	return !initgroups(account->name, account->gid) && close_others_on_exec() &&
	       !setgid(account->gid) && !setuid(account->uid) && leave_foreign_keyring(account);
}
