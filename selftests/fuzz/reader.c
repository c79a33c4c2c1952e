// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs the whole of appfp-read on each of libFuzzer's inputs. An input is a file's bytes and one
 * more, which chooses the command. The working directory is the one that seeds.py has filled.
 */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"

/* It lies in a library of fingerprints, beside a whole one. */
#define INPUT "library/input.fp"

static const char *const commands[] = {
	INPUT,
	INPUT " --all --by thread",
	INPUT " --json --by cgroup",
	INPUT " --csv --by process",
	INPUT " --rank",
	INPUT " --rank --all --by process",
	INPUT " --rank --json --from 0.01 --to 0.3",
	INPUT " counted.bin --rank --csv",
	INPUT " --rank --reference cycles --program job",
	INPUT " --series",
	INPUT " --series --csv --by thread",
	INPUT " --series --json",
	INPUT " --samples",
	INPUT " --samples --csv",
	INPUT " --samples --top --json",
	INPUT " --samples --top",
	INPUT " --changes",
	INPUT " --actions",
	INPUT " --actions --json --pid 101",
	INPUT " --profile",
	INPUT " --profile --json",
	INPUT " --graph",
	INPUT " --graph --json",
	INPUT " --graph --csv",
	INPUT " --graph --dot",
	INPUT " --fingerprint --name job -o output.fp",
	INPUT " --match known",
	INPUT " " INPUT " --match known --json",
	INPUT " --diff counted.bin --fail-above 5",
	INPUT " " INPUT " --diff " INPUT " --diff " INPUT " --json",
	INPUT " --watch known --metrics output.prom",
	INPUT " --watch known --json",
	INPUT " --watch --keep 1 -o kept --metrics output.prom",
	INPUT " --report -o output.html",
	INPUT " --timeline -o output.json",
	INPUT " --stacks --symbols binaries",
	INPUT " " INPUT " --stacks --json --by thread --from 0.01 --to 0.03",
	INPUT " --stacks -o output.pb.gz",
	INPUT " --diff stacked.bin --symbols binaries",
	"counted.bin calling.bin --match library",
	"counted.bin --watch library",
	"-o " INPUT " counted.bin --fingerprint --add --name job",
	INPUT " --changes --json",
	INPUT " --rank --perf-list metrics.json",
	"counted.bin --rank --perf-list " INPUT,
	"counted.bin --rank --json --perf-metrics top --perf-list " INPUT,
};

/* Whatever the input, the output is text that a terminal only shows, and JSON if that was asked. */
static void check_output(const char *line, int status)
{
	g_autofree char *text = NULL;
	size_t size;

	g_assert(!fflush(stdout) && g_file_get_contents("output", &text, &size, NULL));
	g_assert(g_utf8_validate_len(text, size, NULL));
	for (size_t i = 0; i < size; i++)
		g_assert(!g_ascii_iscntrl(text[i]) || text[i] == '\n' || text[i] == '\t');
	if (!status && strstr(line, "--json") && !strstr(line, "--watch")) {
		json_t *document = json_loadb(text, size, 0, NULL);

		g_assert(document);
		json_decref(document);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *line = NULL;
	g_auto(GStrv) words = NULL;

	fuzz_write(INPUT, data, size - !!size);
	line = g_strconcat("appfp-read ",
			   commands[fuzz_choice(data, size) % G_N_ELEMENTS(commands)], NULL);
	if (getenv("FUZZ_VERBOSE"))
		fprintf(stderr, "%s\n", line);
	/* Graphviz would take nearly all the time. */
	g_setenv("PATH", "known", TRUE);
	words = g_strsplit(line, " ", -1);
	g_assert(freopen("output", "w", stdout));
	check_output(line, reader_main((int)g_strv_length(words), words));
	return 0;
}
