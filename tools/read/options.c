// SPDX-License-Identifier: GPL-2.0-only
#include "options.h"

#include "util/text.h"

#include <appfp/version.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SECONDS 1e9

/* GLib converts a string from the locale's encoding, and leaves a file name's bytes alone. */
#define BYTES G_OPTION_ARG_FILENAME

static const char description[] =
	"FILE is a trace from 'appfp record' or 'cat /dev/appfp', the output of 'perf stat -I',\n"
	"or - for standard input. Several are pooled by program.\n"
	"Exit status: 0 done, 1 failed, 2 wrong usage, 3 an expectation was not met.\n";

static struct {
	char *program;
	char *pid;
	char *from;
	char *to;
	char *by;
	char *reference;
	gboolean json;
	gboolean csv;
	gboolean all;
	gboolean version;
} given;

static const GOptionEntry entries[] = {
	{ "program", 0, 0, BYTES, &given.program, "Select the runs of one executed file", "NAME" },
	{ "pid", 0, 0, BYTES, &given.pid, "Select one process", "N" },
	{ "from", 0, 0, BYTES, &given.from, "Select from this many seconds after the start", "S" },
	{ "to", 0, 0, BYTES, &given.to, "Select up to this many seconds after the start", "S" },
	{ "by", 0, 0, BYTES, &given.by, "Split by program, process, thread or cgroup", "WHAT" },
	{ "reference", 0, 0, BYTES, &given.reference,
	  "The event that measures work in perf's output (default: instructions)", "EVENT" },
	{ "json", 0, 0, G_OPTION_ARG_NONE, &given.json, "Print JSON", NULL },
	{ "csv", 0, 0, G_OPTION_ARG_NONE, &given.csv, "Print CSV, with a header row", NULL },
	{ "all", 0, 0, G_OPTION_ARG_NONE, &given.all, "Fold and cut no rows of a table", NULL },
	{ "version", 0, 0, G_OPTION_ARG_NONE, &given.version, "Print the version", NULL },
	G_OPTION_ENTRY_NULL,
};

static gboolean parse_time(const char *option, const char *text, guint64 *ns, GError **error)
{
	double seconds;
	char *end;

	if (!text)
		return TRUE;
	seconds = g_ascii_strtod(text, &end);
	if (end == text || *end || !(seconds >= 0 && seconds <= MOST_SECONDS))
		return view_misuse(error, "%s takes seconds from the start, such as 1.5, not '%s'",
				   option, text);
	*ns = llround(seconds * 1e9);
	return TRUE;
}

static gboolean parse_split(enum series_kind *by, GError **error)
{
	static const char *const names[] = {
		[SERIES_PROGRAM] = "program",
		[SERIES_PROCESS] = "process",
		[SERIES_THREAD] = "thread",
		[SERIES_CGROUP] = "cgroup",
	};

	for (*by = 0; *by < G_N_ELEMENTS(names); ++*by)
		if (!g_strcmp0(given.by, names[*by]))
			return TRUE;
	return view_misuse(error, "--by takes program, process, thread or cgroup, not '%s'",
			   given.by);
}

static gboolean parse_selection(struct selection *selection, GError **error)
{
	guint64 pid = 0;

	if (given.pid && !g_ascii_string_to_unsigned(given.pid, 10, 1, G_MAXINT32, &pid, NULL))
		return view_misuse(error, "--pid takes a process id, not '%s'", given.pid);
	selection->pid = pid;
	selection->program = given.program ? text_clean(given.program) : NULL;
	selection->to_ns = G_MAXUINT64;
	if (!parse_time("--from", given.from, &selection->from_ns, error) ||
	    !parse_time("--to", given.to, &selection->to_ns, error))
		return FALSE;
	if (selection->from_ns >= selection->to_ns)
		return view_misuse(error, "--to must be later than --from");
	return parse_split(&selection->by, error);
}

struct choice {
	gboolean flag;
	char **arguments;
};

/* That of the view whose argument is optional. GLib hands a callback no data of its entry. */
static struct choice *optional_choice;

static void insert_word(char ***words, guint place, const char *word)
{
	guint count = *words ? g_strv_length(*words) : 0;

	*words = g_renew(char *, *words, count + 2);
	memmove(*words + place + 1, *words + place, (count - place) * sizeof(**words));
	(*words)[place] = g_strdup(word);
	(*words)[count + 1] = NULL;
}

static gboolean take_optional(const char *option, const char *value, void *data, GError **error)
{
	optional_choice->flag = TRUE;
	if (value)
		insert_word(&optional_choice->arguments, 0, value);
	return TRUE;
}

/* In `--watch trace.bin`, the word after the option is an input, and not the library. */
static void reclaim_input(struct study *study)
{
	g_autofree char *path = study->argument ? realpath(study->argument, NULL) : NULL;
	struct content content = { .kind = CONTENT_OTHER };

	if (!study->argument || !g_file_test(study->argument, G_FILE_TEST_EXISTS) ||
	    g_file_test(study->argument, G_FILE_TEST_IS_DIR))
		return;
	if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
		(void)content_read(AT_FDCWD, path, &content);
	if (content.kind == CONTENT_FINGERPRINT || (study->paths && content.kind != CONTENT_TRACE))
		return;
	insert_word(&study->paths, 0, study->argument);
	g_clear_pointer(&study->arguments, g_strfreev);
	study->argument = NULL;
}

static gboolean is_given(const GOptionEntry *entry)
{
	return entry->arg == G_OPTION_ARG_NONE ? *(gboolean *)entry->arg_data :
						 !!*(void **)entry->arg_data;
}

static gboolean includes(const struct view *view, const struct view *other)
{
	for (const struct view *const *part = view->includes; part && *part; part++)
		if (*part == other)
			return TRUE;
	return FALSE;
}

static gboolean is_running(const struct study *study, const struct view *view)
{
	return view == study->view ||
	       (includes(study->view, view) && (!view->argument || study->argument));
}

static gboolean check_own_options(const struct study *study, const struct view *const *views,
				  GError **error)
{
	for (; *views; views++)
		for (const GOptionEntry *entry = (*views)->options; entry && entry->long_name;
		     entry++)
			if (!is_running(study, *views) && is_given(entry))
				return view_misuse(error, "--%s goes with --%s", entry->long_name,
						   (*views)->option);
	if (study->output && !study->view->saves)
		return view_misuse(error, "--%s prints to standard output, and takes no -o",
				   study->view->option);
	return TRUE;
}

static gboolean check_symbols(const struct study *study, GError **error)
{
	const char *directory = study->symbols_directory;

	if (directory && study->view->naming < NAMING_FUNCTIONS)
		return view_misuse(error, "--%s names no functions, and takes no --symbols",
				   study->view->option);
	return !directory || g_file_test(directory, G_FILE_TEST_IS_DIR) ||
	       view_misuse(error, "--symbols takes a directory, and '%s' is none", directory);
}

static void add_view(GOptionContext *context, const struct view *view, struct choice *choice)
{
	GOptionEntry entry[] = {
		{ view->option, 0, 0, G_OPTION_ARG_NONE, &choice->flag, view->help,
		  view->argument },
		G_OPTION_ENTRY_NULL,
	};

	if (view->optional) {
		entry->flags = G_OPTION_FLAG_OPTIONAL_ARG | G_OPTION_FLAG_FILENAME;
		entry->arg = G_OPTION_ARG_CALLBACK;
		entry->arg_data = take_optional;
		optional_choice = choice;
	} else if (view->argument) {
		entry->arg = G_OPTION_ARG_FILENAME_ARRAY;
		entry->arg_data = &choice->arguments;
	}
	g_option_context_add_main_entries(context, entry, NULL);
	if (view->options)
		g_option_context_add_main_entries(context, view->options, NULL);
}

static gboolean choose_view(struct study *study, const struct view *const *views,
			    const struct choice *chosen, GError **error)
{
	for (guint i = 0; views[i]; i++) {
		if (!chosen[i].arguments && !chosen[i].flag)
			continue;
		if (study->view && includes(views[i], study->view)) {
			study->view = views[i];
			continue;
		}
		if (study->view)
			return view_misuse(error, "choose one of --%s and --%s",
					   study->view->option, views[i]->option);
		study->view = views[i];
		study->arguments = chosen[i].arguments;
		study->argument = study->arguments ? study->arguments[0] : NULL;
		if (study->argument && study->arguments[1] && !views[i]->repeats)
			return view_misuse(error, "give --%s once", views[i]->option);
	}
	study->view = study->view ?: views[0];
	return TRUE;
}

static gboolean run_parser(struct study *study, const struct view *const *views, char **argv,
			   GError **error)
{
	g_autoptr(GOptionContext) context = g_option_context_new("FILE...");
	guint nr_views = g_strv_length((char **)views);
	g_autofree struct choice *chosen = g_new0(struct choice, nr_views);
	const GOptionEntry files[] = {
		{ "output", 'o', 0, BYTES, &study->output,
		  "Write to this file, in a view that makes one; the folder for --keep", "FILE" },
		{ "force", 0, 0, G_OPTION_ARG_NONE, &study->force,
		  "Let -o or --metrics replace a file of another kind", NULL },
		{ "symbols", 0, 0, BYTES, &study->symbols_directory,
		  "Look for binaries and debug files here first", "DIR" },
		{ G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &study->paths, NULL,
		  NULL },
		G_OPTION_ENTRY_NULL,
	};
	g_auto(GStrv) words = g_strdupv(argv);

	g_option_context_set_summary(context, "Analyses the traces that appfp records.");
	g_option_context_set_description(context, description);
	for (guint i = 0; i < nr_views; i++)
		add_view(context, views[i], &chosen[i]);
	g_option_context_add_main_entries(context, entries, NULL);
	g_option_context_add_main_entries(context, files, NULL);
	if (!g_option_context_parse_strv(context, &words, error)) {
		g_strfreev(optional_choice->arguments);
		return FALSE;
	}
	return choose_view(study, views, chosen, error) && check_own_options(study, views, error) &&
	       check_symbols(study, error);
}

gboolean options_parse(struct study *study, const struct view *const *views, char **argv,
		       GError **error)
{
	if (!run_parser(study, views, argv, error))
		return FALSE;
	if (given.version) {
		puts("appfp-read " APPFP_VERSION);
		exit(EXIT_SUCCESS);
	}
	if (study->view->optional)
		reclaim_input(study);
	if (!study->paths)
		return view_misuse(error, "name a trace, or - for standard input");
	if (given.json && given.csv)
		return view_misuse(error, "choose one of --json and --csv");
	study->format = given.json ? FORMAT_JSON : given.csv ? FORMAT_CSV : FORMAT_TEXT;
	study->all = given.all;
	study->reference = given.reference;
	return parse_selection(&study->selection, error);
}

static void forget(const GOptionEntry *entry)
{
	for (; entry && entry->long_name; entry++) {
		if (entry->arg == G_OPTION_ARG_NONE)
			*(gboolean *)entry->arg_data = FALSE;
		else
			g_clear_pointer((char **)entry->arg_data, g_free);
	}
}

/* The fuzzer runs one command after another in the same process. */
void options_clear(struct study *study)
{
	forget(entries);
	forget(study->view ? study->view->options : NULL);
	for (guint i = 0; study->view && study->view->includes && study->view->includes[i]; i++)
		forget(study->view->includes[i]->options);
	g_free((char *)study->selection.program);
	g_strfreev(study->paths);
	g_strfreev(study->arguments);
	g_free(study->symbols_directory);
	g_free(study->output);
}
