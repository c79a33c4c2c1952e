// SPDX-License-Identifier: GPL-2.0-only
#include "discovery.h"

#include "../cli.h"

void discovery_add_options(struct discovery *discovery, GOptionContext *context)
{
	const GOptionEntry entries[] = {
		CLI_FLAG("discover", 0, &discovery->discover,
			 "Record files, sockets and the like, and outsiders that share them"),
		CLI_TEXT("hops", 0, &discovery->hops, "N|all",
			 "Adopt outsiders up to this many steps away (default 1)"),
		CLI_FLAG("syscalls", 0, &discovery->syscalls,
			 "Record each system call and context switch"),
		CLI_TEXT("data", 0, &discovery->data, "BYTES",
			 "Keep the first bytes of each read and write, secrets included"),
		G_OPTION_ENTRY_NULL,
	};

	g_option_context_add_main_entries(context, entries, NULL);
}

void discovery_clear(struct discovery *discovery)
{
	g_free(discovery->hops);
	g_free(discovery->data);
}

static bool take_hops(const char *text, struct plan *plan, GError **error)
{
	plan->hops = text ? APPFP_HOPS_ALL : 1;
	if (!text || g_str_equal(text, "all") ||
	    cli_number("--hops", text, 0, APPFP_HOPS_ALL - 1, &plan->hops, NULL))
		return true;
	return cli_misuse(error, "--hops takes a whole number from 0 to %d, or all, not '%s'",
			  APPFP_HOPS_ALL - 1, text);
}

bool discovery_take(const struct discovery *discovery, enum appfp_scope scope, struct plan *plan,
		    GError **error)
{
	if (discovery->hops && !discovery->discover)
		return cli_misuse(error, "--hops says how far --discover reaches: add --discover");
	if (discovery->data && scope != APPFP_SCOPE_COMMAND && scope != APPFP_SCOPE_PROCESS)
		return cli_misuse(error, "--data keeps the bytes of one program: %s",
				  "give it -- COMMAND or -p PID");
	plan->traced = (discovery->discover ? APPFP_WATCH_OBJECTS : 0) |
		       (discovery->syscalls ? APPFP_WATCH_CALLS : 0);
	return take_hops(discovery->hops, plan, error) &&
	       cli_number("--data", discovery->data, 1, APPFP_MAX_DATA_BYTES, &plan->data_bytes,
			  error);
}
