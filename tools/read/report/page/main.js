// SPDX-License-Identifier: GPL-2.0-only
// Lays out the page, and keeps what the reader has chosen.
/* global html, fill, hint, choice, duration, percent, signed */
/* global blocks, shareBar, hueOf, showRanking, showEvent, showRun, showSeries */
/* global showRecording, showSections */
/* exported chosen, eventNamed, chooseEvent, markChosen */

const report = JSON.parse(document.getElementById("data").textContent);
const chosen = { program: null, event: null };

function eventNamed(name, { events, unranked } = chosen.program) {
	return [...events, ...unranked].find(event => event.name === name);
}

function markChosen() {
	for (const input of document.querySelectorAll("[name=ranking], [name=heat]"))
		input.checked = input.value === (chosen.event || {}).name;
}

function chooseEvent(event) {
	chosen.event = event;
	markChosen();
	showEvent(chosen.program, event);
	showSeries(report, chosen.program, event);
}

// Every second piece is an event's name.
function sentence(text) {
	return text
		.split("\x01")
		.map((piece, index) =>
			index % 2
				? html("code", { class: hueOf(eventNamed(piece) || {}) }, piece)
				: piece,
		);
}

function showAnswer({ answer, cpu_ns: ns }) {
	const share = percent(ns / report.cpu_ns || 0);
	const among = ` Of the ${report.groups} recorded, it took ${share} of the CPU time.`;
	const part = (name, text, kind = "") =>
		html("div", { class: kind }, html("dt", {}, name), html("dd", {}, sentence(text)));

	fill(
		"answer",
		html("h1", {}, sentence(answer.headline)),
		html(
			"dl",
			{ class: "parts" },
			part("What ran", answer.ran + (report.groups > 1 ? among : "")),
			part("What moves with it", answer.moves),
			part("How far to trust it", answer.trust),
			part("What is missing", answer.missing, answer.warns ? "warning" : ""),
		),
	);
}

function chooseProgram(program) {
	chosen.program = program;
	showAnswer(program);
	showRanking(program);
	showRun(report, program);
	showRecording(program);
	chooseEvent(
		eventNamed(program.answer.lead) ||
			program.events[0] ||
			program.unranked.find(event => event.plot && event.total),
	);
}

function finding(program) {
	const lead = eventNamed(program.answer.lead, program);

	if (!lead) return program.reason || "no event is known to move with it";
	return [html("code", { class: hueOf(lead) }, lead.name), `, r ${signed(lead.r)}`];
}

function programRow(program, index) {
	const core = program.one_of_cores ? ` on ${program.core || "cores with no PMU"}` : "";
	// The answer above gets another height, and the row should stay under the pointer.
	const choose = ({ target }) => {
		const top = target.getBoundingClientRect().top;

		chooseProgram(program);
		scrollBy(0, target.getBoundingClientRect().top - top);
	};
	const row = choice(
		"program",
		index,
		program.title + core,
		choose,
		html("span", { class: "name" }, program.title + core),
		shareBar(program.cpu_ns / report.cpu_ns),
		html("span", { class: "right" }, duration(program.cpu_ns)),
		html("span", { class: "aside" }, finding(program)),
	);

	row.firstChild.checked = !index;
	return row;
}

function showPrograms() {
	const rest = report.groups - report.shown_groups;

	fill(
		"programs",
		(report.programs.length > 1 || rest) && [
			html("h2", {}, "What was recorded"),
			hint(
				`${duration(report.cpu_ns)} of CPU time in all, busiest first. Choose one for the rest of the page.`,
			),
			html(
				"div",
				{ role: "radiogroup", "aria-label": "Programs" },
				report.programs.map(programRow),
			),
			rest &&
				html(
					"p",
					{ class: "note" },
					`… and ${rest} more, which --program or --pid selects.`,
				),
		],
	);
}

function showFrame() {
	const source =
		report.input +
		(report.inputs > 1 ? ` and ${report.inputs - 1} more` : "") +
		report.selection;

	document.title = `${source} · appfp report`;
	fill("source", source);
	document.querySelector("nav").append(
		...[...document.querySelectorAll("[data-name]:not([hidden])")].map(section =>
			html("a", { href: `#${section.id}` }, section.dataset.name),
		),
	);
	document.querySelector("footer").append(`Made by appfp-read ${report.version}.`);
}

if (report.programs.length) {
	chooseProgram(report.programs[0]);
	// The heat map's pixels do not follow the style sheet.
	matchMedia("(prefers-color-scheme: dark)").onchange = () => {
		showRun(report, chosen.program);
		chooseEvent(chosen.event);
	};
} else {
	fill("answer", html("h1", {}, "There is nothing to show"), blocks(report.notes, "--rank"));
	showRecording(null);
}
showPrograms();
showSections();
showFrame();
