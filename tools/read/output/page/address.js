// SPDX-License-Identifier: GPL-2.0-only
// Keeps the reader's choice in the address, as in #program=gzip&event=page-faults&section=run.
// It uses the fragment, which a browser does not send to a server.
/* global report, chosen, eventNamed, programLabel */
/* exported addressOf, defaultEvent, readAddress, pushAddress */

// Programs can share a label, for example when their traces have different references.
function programsLabelled(label) {
	return report.programs.filter(program => programLabel(program) === label);
}

// The address of the current choice. `section` is optional.
function addressOf(section) {
	const { program, event } = chosen;
	const nth = program && programsLabelled(programLabel(program)).indexOf(program) + 1;
	const fields = new URLSearchParams();

	if (program) fields.set("program", programLabel(program));
	if (nth > 1) fields.set("nth", nth);
	if (event) fields.set("event", event.name);
	if (section) fields.set("section", section);
	return `#${fields}`;
}

function defaultEvent(program) {
	const isCycles = event => event.name === program.cycles_event;

	return (
		eventNamed(program.answer.lead, program) ||
		program.events[0] ||
		program.unranked.find(event => event.plot && event.total && !isCycles(event))
	);
}

// Returns what the address chooses. If it names a program or an event that the page does not have,
// the default takes its place and `unknown` says which of the two that was.
function readAddress() {
	const fields = new URLSearchParams(location.hash.slice(1));
	const section = document.getElementById(fields.get("section"));
	const named = programsLabelled(fields.get("program"))[(fields.get("nth") || 1) - 1];
	const program = named || report.programs[0];
	const event = program && eventNamed(fields.get("event"), program);
	const found = { program: named, event };

	return {
		section,
		program,
		event: event || (program && defaultEvent(program)),
		unknown: Object.keys(found).find(key => fields.has(key) && !found[key]),
	};
}

// Each choice is one step for Back, except that a walk with the arrow keys is one step in all.
function pushAddress(input) {
	const walking = input.matches(":focus-visible") && input.name;
	const goesOn = walking && history.state && history.state.walking === walking;

	history[goesOn ? "replaceState" : "pushState"]({ walking }, "", addressOf());
}
