// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "machine.h"
#include "model.h"
#include "pmumodel.h"
#include "raw.h"
#include "sandbox.h"
#include "shell.h"

#define MODEL "/dev/pmumodel"
#define NEAR_CALL 0x02c4
#define SET_DEFAULT "echo 1 %s | drive default /dev/stdin"
#define BOOT_RATES "c0=1000 3c=1000 300=1000"

enum model_core model_core_of(int cpu)
{
	char *name;

	if (g_str_equal(pmu_of(cpu), "cpu_atom"))
		return MODEL_GRACEMONT;
	/* Only Intel's driver gives a name. */
	if (!g_file_get_contents(g_strconcat(PMUS, pmu_of(cpu), "/caps/pmu_name", NULL), &name,
				 NULL, NULL))
		return MODEL_ZEN4;
	if (g_str_has_prefix(name, "skylake"))
		return MODEL_SKYLAKE;
	return g_str_has_prefix(name, "icelake") ? MODEL_ICE_LAKE : MODEL_GOLDEN_COVE;
}

char *model_raw_events(int count)
{
	GString *list = g_string_new(NULL);

	for (int event = 1; event <= count; event++)
		g_string_append_printf(list, "%sr%02x24", event > 1 ? "," : "", event);
	return list->str;
}

int model_raw_events_counted(int count)
{
	struct raw raw = raw_load("trace");
	int counted = 0;

	for (char **name = g_strsplit(model_raw_events(count), ",", 0); *name; name++)
		counted += SUM(&raw, .event = *name)->counted_ns > 0;
	return counted;
}

void model_default(const char *rates)
{
	undo(SET_DEFAULT, BOOT_RATES);
	must_run(SET_DEFAULT, rates);
}

/* One of the model's counts since it booted, for all CPUs. */
static size_t model_count(const char *label)
{
	size_t count = 0;

	for (char *text = read_text(MODEL); (text = strstr(text, label)); text++)
		count += number_after(text, label);
	return count;
}

size_t model_records(void)
{
	return model_count("records ");
}

size_t model_interrupts(void)
{
	return model_count("pmis ");
}

size_t model_make_calls(size_t count, unsigned long ip)
{
	struct pmumodel_event call = { .code = NEAR_CALL, .ip = ip };
	struct pmumodel_list list = { 1, (unsigned long)&call };
	static int model;
	size_t records = 0;

	/* It stays open, since to close it may sleep. */
	model = model ?: open(MODEL, O_RDONLY);
	while (count--) {
		CHECK(!ioctl(model, PMUMODEL_RETIRE, &list));
		records += call.records;
	}
	return records;
}

int model_keep_calling(unsigned int per_ms, unsigned long ip)
{
	struct pmumodel_table table = { 1, .rate = { { NEAR_CALL, ip, per_ms } } };
	int model = open(MODEL, O_RDONLY | O_CLOEXEC);

	CHECK(!ioctl(model, PMUMODEL_RATES, &table));
	return model;
}
