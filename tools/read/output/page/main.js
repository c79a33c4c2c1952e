// SPDX-License-Identifier: GPL-2.0-only
// Lays out the page, and keeps what the reader has chosen.
/* global html, fill, hint, choice, duration, percent, signed */
/* global blocks, shareBar, hueOf, showRanking, showEvent, showRun, showSeries */
/* global showRecording, showSections, addressOf, defaultEvent, readAddress, pushAddress */
/* global showCycles, showCauses, kindsBar, kindsLegend, answerParts, moreButton */
/* exported chosen, eventNamed, programLabel, chooseEvent, markChosen */

const report = JSON.parse(document.getElementById("data").textContent);
const FIRST_PROGRAMS = 4;
const chosen = { program: null, event: null };

for (const { events } of report.programs) events.sort((a, b) => a.place - b.place);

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

// What the ranking found, and how far to trust it.
function findings({ answer, cpu_ns: ns }) {
	const share = percent(ns / report.cpu_ns || 0);
	const among = ` Of the ${report.groups} recorded, it took ${share} of the CPU time.`;
	const part = (name, text, kind = "") =>
		html("div", { class: kind }, html("dt", {}, name), html("dd", {}, sentence(text)));

	return html(
		"dl",
		{ class: "parts" },
		part("What ran", answer.ran + (report.groups > 1 ? among : "")),
		part("What moves with it", answer.moves),
		part("How far to trust it", answer.trust),
		part("What is missing", answer.missing, answer.warns ? "warning" : ""),
	);
}

// A machine's answer is long, so only its first clause is large.
function opening(spent) {
	const { overview } = report;
	const [{ text }, ...rest] = overview.length ? overview : answerParts(spent)[0];
	const end = (overview.length && text.search(/[:;] /) + 1) || Infinity;

	return [
		html("h1", {}, text.slice(0, end), html("small", {}, text.slice(end))),
		blocks(rest, "--rank"),
	];
}

// The page opens with the machine's answer or else the program's. With no causes, that is its
// bottleneck, or else what the ranking found.
function showAnswer(program) {
	const { answer, spent, title, bottleneck, bottleneck_sentence: cycles } = program;
	const warning = answer.lost && html("p", { class: "warning" }, answer.losses);
	const headline = sentence(answer.headline);

	document.getElementById("answer").classList.toggle("spent", Boolean(spent));
	fill(
		"findings",
		(spent || bottleneck) && [
			html("h2", {}, answer.lead ? headline : `The events of ${title}`),
			findings(program),
		],
	);
	if (spent) fill("answer", opening(spent), warning);
	else if (bottleneck) fill("answer", html("h1", {}, `${title}: ${cycles}`), warning);
	else fill("answer", html("h1", {}, headline), findings(program));
}

function showChosenEvent() {
	markChosen();
	showEvent(chosen.program, chosen.event);
	showSeries(report, chosen.program, chosen.event);
}

function showChosenProgram() {
	showAnswer(chosen.program);
	showCauses(chosen.program);
	showCycles(chosen.program);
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

	if (program.spent) return program.spent.whole.finding;
	if (program.bottleneck) return program.bottleneck_sentence;
	if (!lead) return program.reason || "no event is known to explain its speed";
	return [html("code", { class: hueOf(lead) }, lead.name), `, r ${signed(lead.r)}`];
}

// Working times and CPU times cannot share a column.
function hasCauses() {
	return report.programs.every(program => program.spent);
}

function wholes() {
	return report.programs.map(program => program.spent.whole);
}

function mostWork() {
	return Math.max(...wholes().map(whole => whole.working_ns));
}

function programTime({ spent, cpu_ns: ns }) {
	if (!hasCauses()) return [shareBar(ns / report.cpu_ns), ns];
	return [kindsBar(spent.whole, mostWork()), spent.whole.working_ns];
}

function programRow(program) {
	const [bar, ns] = programTime(program);

	return choice(
		"program",
		report.programs.indexOf(program),
		programLabel(program),
		input => chooseProgram(program, input),
		html("span", { class: "name" }, programLabel(program)),
		bar,
		html("span", { class: "right" }, duration(ns)),
		html("span", { class: "aside" }, finding(program)),
	);
}

// A short list leaves room for the causes on the first screen. It always has the chosen program.
function programRows(all) {
	const isListed = (program, index) => index < FIRST_PROGRAMS || program === chosen.program;

	return (all || !hasCauses() ? report.programs : report.programs.filter(isListed)).map(
		programRow,
	);
}

function showPrograms() {
	const rest = report.groups - report.shown_groups;
	const list = html("div", { role: "radiogroup", "aria-label": "Programs" });
	const button = moreButton(list, "Show more programs", programRows, markChosen);
	const measure = hasCauses()
		? "Each one's working time and main cause."
		: `${duration(report.cpu_ns)} of CPU time in all, busiest first.`;
	const more = `… and ${rest} more, which --program or --pid selects.`;

	fill(
		"programs",
		(report.programs.length > 1 || rest) && [
			html("h2", {}, "What was recorded"),
			hint(measure, " Choose one for the rest of the page."),
			list,
			html(
				"div",
				{ class: "under" },
				list.children.length < report.programs.length && button,
				rest && html("span", { class: "note" }, more),
				hasCauses() && kindsLegend(wholes(), mostWork()),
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
	const index = report.programs.indexOf(program);

	Object.assign(chosen, { program, event });
	if (program) {
		if (!document.querySelector(`[name=program][value="${index}"]`)) showPrograms();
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
