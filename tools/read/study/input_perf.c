// SPDX-License-Identifier: GPL-2.0-only
#include "input_perf.h"

#include "util/text.h"

#include <string.h>

#define warn(input, ...) g_ptr_array_add((input)->warnings, g_strdup_printf(__VA_ARGS__))

/* Programs are pooled by name, and a/run.csv is not known to be the program of b/run.csv. */
static char *name_program(const struct study *study, const struct input *input)
{
	g_autofree char *name = g_path_get_basename(input->name);
	char *dot;

	if (g_str_has_suffix(name + 1, ".zst"))
		*strrchr(name, '.') = '\0';
	dot = strrchr(name, '.');
	if (dot && dot != name)
		*dot = '\0';
	for (guint i = 0; i + 1 < study->inputs->len; i++)
		if (!g_strcmp0(study_input(study, i)->program, name))
			return g_strdup(input->name);
	return g_steal_pointer(&name);
}

struct perfstat_source input_perf_source(const struct study *study, struct input *input,
					 struct perf_feed *feed)
{
	input->program = name_program(study, input);
	*feed = (struct perf_feed){ .series = study->series,
				    .trace = input->trace,
				    .selection = &study->selection,
				    .name = input->program };
	return (struct perfstat_source){
		.ops = &perf_feed_ops,
		.data = feed,
		.reference = study->reference,
		.file = input->name,
		.live = study->view->streams && input->live,
		.trace = input->trace,
		.warnings = input->warnings,
	};
}

void input_perf_note(struct input *input, const struct perfstat_source *source)
{
	input->runs = source->runs;
	input->idle = source->idle;
	input->elapsed = source->elapsed;
	if (source->unreadable)
		warn(input,
		     "%s has %" G_GUINT64_FORMAT
		     " unreadable line%s, which the results leave out. The first is line %" G_GUINT64_FORMAT
		     ". perf stat -o FILE keeps a program's own output apart.",
		     input->name, source->unreadable, text_plural(source->unreadable),
		     source->first_unreadable);
}
