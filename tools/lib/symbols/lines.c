// SPDX-License-Identifier: GPL-2.0-only
/*
 * libdw's own searches do not serve. It finds a unit by .debug_aranges, which clang does not write,
 * and a function by a pass over its unit, which leaves out the namespaces.
 */
#include "symbols/lines.h"

#include "symbols/ranges.h"

#include <dwarf.h>
#include <stdbool.h>

#define MOST_DEPTH 256

/* One range of a unit or a function. */
struct scope {
	struct range range;
	Dwarf_Die die;
};

struct lines {
	struct ranges *units;
	struct ranges *functions; /* of the units in `listed` */
	GHashTable *listed;
};

static void add_scope(struct ranges *scopes, Dwarf_Die *die)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		struct scope scope = { { start, end - start }, *die };

		/* Code that the linker discarded is left at address 0. */
		if (start && start < end)
			ranges_add(scopes, &scope.range, sizeof(scope));
	}
}

struct lines *lines_new(Dwarf *dwarf)
{
	struct lines *lines = g_new(struct lines, 1);
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	*lines = (struct lines){ ranges_new(), ranges_new(), g_hash_table_new(NULL, NULL) };
	while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL))
		if (die.addr)
			add_scope(lines->units, &die);
	return lines;
}

void lines_free(struct lines *lines)
{
	ranges_free(lines->units);
	ranges_free(lines->functions);
	g_hash_table_unref(lines->listed);
	g_free(lines);
}

/* `latest` only advances, so that damaged links between entries cannot repeat any of them. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is bounded. */
static void list_functions(struct lines *lines, Dwarf_Die *parent, void **latest, guint depth)
{
	Dwarf_Die die;

	if (depth == MOST_DEPTH || dwarf_child(parent, &die))
		return;
	do {
		if (die.addr <= *latest)
			return;
		*latest = die.addr;
		if (dwarf_tag(&die) == DW_TAG_subprogram)
			add_scope(lines->functions, &die);
		list_functions(lines, &die, latest, depth + 1);
	} while (!dwarf_siblingof(&die, &die));
}

/* Replaces `die` with its child that holds the address. */
static bool descend(Dwarf_Die *die, Dwarf_Addr address)
{
	if (dwarf_child(die, die))
		return false;
	while (dwarf_haspc(die, address) <= 0)
		if (dwarf_siblingof(die, die))
			return false;
	return true;
}

static const char *symbol_of(Dwarf_Die *die)
{
	Dwarf_Attribute value;

	return dwarf_formstring(
		dwarf_attr_integrate(die, DW_AT_linkage_name, &value)		   ?:
			dwarf_attr_integrate(die, DW_AT_MIPS_linkage_name, &value) ?:
			dwarf_attr_integrate(die, DW_AT_name, &value));
}

static void find_call(Dwarf_Die *unit, Dwarf_Die *inlined, struct lines_frame *caller)
{
	Dwarf_Attribute value;
	Dwarf_Word file, line;
	Dwarf_Files *files;

	if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &value), &file) ||
	    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &value), &line) ||
	    dwarf_getsrcfiles(unit, &files, NULL))
		return;
	caller->source = dwarf_filesrc(files, file, NULL, NULL);
	caller->line = (int)line;
}

/* Adds to the first frame those that were inlined, and returns the number of all. */
static guint add_inlined(Dwarf_Die *unit, Dwarf_Die die, Dwarf_Addr address,
			 struct lines_frame *frames)
{
	guint count = 1;

	while (count < LINES_MOST_FRAMES && descend(&die, address)) {
		if (dwarf_tag(&die) != DW_TAG_inlined_subroutine)
			continue;
		find_call(unit, &die, &frames[count - 1]);
		frames[count++] = (struct lines_frame){ .symbol = symbol_of(&die) };
	}
	return count;
}

guint lines_find(struct lines *lines, Dwarf_Addr address,
		 struct lines_frame frames[LINES_MOST_FRAMES])
{
	struct scope *unit = ranges_find(lines->units, address), *function;
	void *latest = NULL;
	Dwarf_Line *line;
	guint count = 1;

	if (!unit)
		return 0;
	if (g_hash_table_add(lines->listed, unit->die.cu))
		list_functions(lines, &unit->die, &latest, 0);
	frames[0] = (struct lines_frame){ 0 };
	function = ranges_find(lines->functions, address);
	if (function)
		count = add_inlined(&unit->die, function->die, address, frames);
	line = dwarf_getsrc_die(&unit->die, address);
	if (line && !dwarf_lineno(line, &frames[count - 1].line))
		frames[count - 1].source = dwarf_linesrc(line, NULL, NULL);
	return count;
}
