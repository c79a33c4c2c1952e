// SPDX-License-Identifier: GPL-2.0-only
// Lays out the page, and keeps what the reader has chosen.
/* global html, fill, hint, choice, duration, percent, signed */
/* global blocks, shareBar, hueOf, showRanking, showEvent, showRun, showSeries */
/* global showRecording, showSections, addressOf, defaultEvent, readAddress, pushAddress */
/* exported chosen, eventNamed, programLabel, chooseEvent, markChosen */

const report = JSON.parse(document.getElementById("data").textContent);
const chosen = { program: null, event: null };

function eventNamed(name, { events, unranked } = chosen.program) {
	return [...events, ...unranked].find(event => event.name === name);
}

function programLabel({ title, one_of_cores: oneOfCores, core }) {
	return oneOfCores ? `${title} on ${core || "cores with no PMU"}` : title;
}

function eventButtons() {
	return [...document.querySelectorAll("[name=ranking], [name=heat]")];
}

function isChosenEvent(input) {
	return input.value === (chosen.event || {}).name;
}

// Makes the radio buttons and the links to sections agree with the choice.
function markChosen() {
	for (const input of eventButtons()) input.checked = isChosenEvent(input);
	for (const input of document.querySelectorAll("[name=program]"))
		input.checked = report.programs[input.value] === chosen.program;
	for (const link of document.querySelectorAll("nav a"))
		link.setAttribute("href", addressOf(link.dataset.section));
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

function showChosenEvent() {
	markChosen();
	showEvent(chosen.program, chosen.event);
	showSeries(report, chosen.program, chosen.event);
}

function showChosenProgram() {
	showAnswer(chosen.program);
	showRanking(chosen.program);
	showRun(report, chosen.program);
	showRecording(chosen.program);
	showLinks();
	showChosenEvent();
}

// Draws the reader's choice. What stands above `input` may get another height, and the row should
// stay under the pointer.
function choose(input, what, show) {
	const top = input.getBoundingClientRect().top;

	Object.assign(chosen, what);
	// This comes first, so that Back returns to the place where the page stood.
	pushAddress(input);
	fill("unknown");
	show();
	scrollBy(0, input.getBoundingClientRect().top - top);
}

function chooseEvent(event, input) {
	choose(input, { event }, showChosenEvent);
}

function chooseProgram(program, input) {
	choose(input, { program, event: defaultEvent(program) }, showChosenProgram);
}

function finding(program) {
	const lead = eventNamed(program.answer.lead, program);

	if (!lead) return program.reason || "no event is known to explain its speed";
	return [html("code", { class: hueOf(lead) }, lead.name), `, r ${signed(lead.r)}`];
}

function programRow(program, index) {
	return choice(
		"program",
		index,
		programLabel(program),
		input => chooseProgram(program, input),
		html("span", { class: "name" }, programLabel(program)),
		shareBar(program.cpu_ns / report.cpu_ns),
		html("span", { class: "right" }, duration(program.cpu_ns)),
		html("span", { class: "aside" }, finding(program)),
	);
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
	document.querySelector("footer").append(`Made by appfp-read ${report.version}.`);
}

function goTo(section) {
	section.tabIndex = -1;
	section.focus({ preventScroll: true });
	section.scrollIntoView();
}

// Which sections there are depends on the program.
function showLinks() {
	const links = [...document.querySelectorAll("[data-name]:not([hidden])")].map(section => {
		const link = html("a", { "data-section": section.id }, section.dataset.name);

		// A link to the current address adds no entry to the history.
		link.onclick = () => {
			if (link.href === location.href) goTo(section);
		};
		return link;
	});

	document.querySelector("nav").replaceChildren(...links);
	markChosen();
}

function showUnknown(kind) {
	const { program, event } = chosen;
	const instead = kind === "program" ? programLabel(program) : event && event.name;

	fill(
		"unknown",
		kind && `The ${kind} in the address is not on this page.`,
		kind && instead && ` It shows ${instead} instead.`,
	);
}

// Shows what the address chooses: on opening, after Back or Forward, and after a link.
function followAddress() {
	const { program, event, section, unknown } = readAddress();
	const sameProgram = program === chosen.program;

	Object.assign(chosen, { program, event });
	if (program) {
		// Drawing the program again would fold its lists.
		if (sameProgram && eventButtons().some(isChosenEvent)) showChosenEvent();
		else showChosenProgram();
		showUnknown(unknown);
	}
	// An entry of the history that has a state was seen before, and keeps its scroll position.
	if (history.state) return;
	if (section) goTo(section);
	history.replaceState({}, "");
}

showFrame();
showPrograms();
showSections();
if (report.programs.length) {
	// The heat map's pixels do not follow the style sheet.
	matchMedia("(prefers-color-scheme: dark)").onchange = showChosenProgram;
} else {
	fill("answer", html("h1", {}, "There is nothing to show"), blocks(report.notes, "--rank"));
	showRecording(null);
	showLinks();
}
addEventListener("popstate", followAddress);
followAddress();
