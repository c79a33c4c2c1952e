// SPDX-License-Identifier: GPL-2.0-only
#include "rates.h"

#include "read/output/table.h"

#include <math.h>

void rates_describe(json_t *object, const struct catalog_event *per)
{
	data_set_text(object, "rates_per", per ? "cycle" : "cpu_second");
	data_set_text(object, "cycles_event", per ? per->name : NULL);
}

struct text_number rates_speed(const struct catalog *catalog, const struct catalog_event *per,
			       double speed)
{
	struct text_number number;

	if (!per || catalog->user_share || isnan(speed))
		return describe_reference_total(catalog, speed);
	g_snprintf(number.text, sizeof(number.text), "%#.3g", speed / 1e9);
	return number;
}

void rates_print(const struct tally *tally)
{
	const struct catalog *catalog = tally->catalog;
	double cycles = tally_cycles_total(tally);
	double speed = 1e9 * tally_reference_total(tally) / cycles;

	if (!tally->per)
		table_paragraph("  ", "Rates are per second on a CPU.");
	else if (catalog->user_share)
		table_paragraph("  ", "Rates are per cycle, over %s %s.", text_count(cycles).text,
				tally->per->name);
	else
		table_paragraph("  ", "Rates are per cycle: %s %s per cycle, over %s %s.",
				rates_speed(catalog, tally->per, speed).text, catalog->reference,
				text_count(cycles).text, tally->per->name);
}
