// SPDX-License-Identifier: GPL-2.0-only
#include "environment.h"

#include <string.h>
#include <unistd.h>

#include "../cli.h"

/* Debian's secure_path for sudo. */
#define CLEAN_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

/* The terminal, the locale and the time zone. As in sudo, none of them may name a file. */
#define HARMLESS                                                                        \
	"^((TERM|COLORTERM|LANG|LANGUAGE|LC_(ALL|ADDRESS|COLLATE|CTYPE|IDENTIFICATION|" \
	"MEASUREMENT|MESSAGES|MONETARY|NAME|NUMERIC|PAPER|TELEPHONE|TIME))=[^/%]*|"     \
	"TZ=(?!:?/|.*\\.\\.).*)\\z"

void environment_add_options(struct environment *environment, GOptionContext *context)
{
	const GOptionEntry entries[] = {
		CLI_TEXTS("env", 0, &environment->given, "NAME[=VALUE]",
			  "Give COMMAND this variable; --user passes on almost none by itself"),
		CLI_FLAG("preserve-env", 0, &environment->preserve,
			 "With --user, give COMMAND all of this environment"),
		G_OPTION_ENTRY_NULL,
	};

	g_option_context_add_main_entries(context, entries, NULL);
}

static void set(struct environment *environment, const char *name, const char *value)
{
	environment->variables = g_environ_setenv(environment->variables, name, value, TRUE);
}

static void start_clean(struct environment *environment, const struct account *account)
{
	g_autoptr(GStrvBuilder) kept = g_strv_builder_new();

	for (char **variable = environ; *variable; variable++)
		if (g_regex_match_simple(HARMLESS, *variable, G_REGEX_RAW, 0))
			g_strv_builder_add(kept, *variable);
	environment->variables = g_strv_builder_end(kept);
	set(environment, "PATH", CLEAN_PATH);
	set(environment, "SHELL", account->shell);
}

static bool add_given(struct environment *environment, const char *text, GError **error)
{
	const char *equals = strchr(text, '=');
	g_autofree char *name = g_strndup(text, strcspn(text, "="));
	const char *value = equals ? equals + 1 : g_getenv(name);

	if (!*name)
		return cli_misuse(error, "--env takes NAME or NAME=VALUE, not '%s'", text);
	if (!value)
		return cli_misuse(
			error,
			"--env %s: appfp has no such variable, which sudo may have removed; give --env %s=VALUE",
			name, name);
	set(environment, name, value);
	if (g_str_equal(name, "PATH")) {
		g_free(environment->search_path);
		environment->search_path = g_strdup(value);
	}
	return true;
}

bool environment_settle(struct environment *environment, const struct account *account,
			GError **error)
{
	environment->search_path = g_strdup(g_getenv("PATH"));
	if (account && !environment->preserve)
		start_clean(environment, account);
	else
		environment->variables = g_get_environ();
	if (account) {
		set(environment, "HOME", account->home);
		set(environment, "USER", account->name);
		set(environment, "LOGNAME", account->name);
	}
	for (char **text = environment->given; text && *text; text++)
		if (!add_given(environment, *text, error))
			return false;
	return true;
}

void environment_clear(struct environment *environment)
{
	g_strfreev(environment->given);
	g_strfreev(environment->variables);
	g_free(environment->search_path);
}
