// SPDX-License-Identifier: GPL-2.0-only
// Lays out the page, and keeps what the reader has chosen.
/* global html, fill, hint, choice, duration, percent, signed, plural */
/* global blocks, scroller, table, shareBar, hueOf, showRanking, showEvent, showRun, showSeries */
/* exported chosen, eventNamed, chooseEvent, markChosen */

const report = JSON.parse(document.getElementById("data").textContent);
const chosen = { program: null, event: null };
const SMALLEST_PICTURE = 0.6;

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
	return text.split("\x01").map((piece, index) =>
		index % 2 ? html("code", { class: hueOf(eventNamed(piece) || {}) }, piece) : piece);
}

function showAnswer({ answer }) {
	const part = (name, text, kind = "") =>
		html("div", { class: kind }, html("dt", {}, name), html("dd", {}, sentence(text)));

	fill("answer", html("h1", {}, sentence(answer.headline)),
		html("dl", { class: "parts" },
			part("What ran", (report.groups > 1 ? `This is one of ${report.groups} that were recorded. ` : "") + answer.ran),
			part("What moves with it", answer.moves), part("How far to trust it", answer.trust),
			part("What is missing", answer.missing, answer.warns ? "warning" : "")));
}

function timeTable({ time, title }) {
	const parts = [["user", time.user_ns], ["kernel", time.kernel_ns], ["blocked", time.blocked_ns],
		["waiting for a CPU", time.waiting_ns]];
	const whole = time.blocked_ns === null ? 0 : time.cpu_ns + time.blocked_ns + time.waiting_ns;
	const cell = ns => ns === null ? "unknown" : duration(ns) + (whole ? ` (${percent(ns / whole)})` : "");

	return time.waiting_ns !== null && [html("h3", {}, `Where the time of ${title} went`),
		table(parts.map(([name]) => ({ name })), [parts.map(([, ns]) => cell(ns))])];
}

function showRecording(program) {
	fill("recording", html("h2", {}, "The recording"), blocks(report.recording, "--summary"),
		program && [timeTable(program), blocks(program.members, "--summary")],
		html("div", { class: "note" }, blocks(report.notes, "--rank")));
}

function chooseProgram(program) {
	chosen.program = program;
	showAnswer(program);
	showRanking(program);
	showRun(report, program);
	showRecording(program);
	chooseEvent(eventNamed(program.answer.lead) || program.events[0] ||
		program.unranked.find(event => event.plot && event.total));
}

function programRow(program, index) {
	const name = program.title + (program.one_of_cores ? ` on ${program.core || "cores with no PMU"}` : "");
	const lead = eventNamed(program.answer.lead, program);
	const row = choice("program", index, name, () => {
		const top = row.getBoundingClientRect().top;

		chooseProgram(program);
		// The answer above has another height, and the row should stay under the pointer.
		scrollBy(0, row.getBoundingClientRect().top - top);
	}, html("span", { class: "name" }, name), shareBar(program.cpu_ns / report.cpu_ns),
	html("span", { class: "right" }, duration(program.cpu_ns)),
	html("span", { class: "aside" }, lead ?
		[html("code", { class: hueOf(lead) }, lead.name), `, r ${signed(lead.r)}`] :
		program.reason || "no event is known to move with it"));

	row.firstChild.checked = !index;
	return row;
}

function showPrograms() {
	const rest = report.groups - report.shown_groups;

	fill("programs", (report.programs.length > 1 || rest) && [html("h2", {}, "What was recorded"),
		hint(`${duration(report.cpu_ns)} of CPU time in all, busiest first. Choose one for the rest of the page.`),
		html("div", { role: "radiogroup", "aria-label": "Programs" }, report.programs.map(programRow)),
		rest && html("p", { class: "note" }, `… and ${rest} more, which --program or --pid selects.`)]);
}

function picture(base64) {
	const image = html("img", { src: `data:image/svg+xml;base64,${base64}`,
		alt: "The graph of processes and objects. The tree below says the same." });

	image.onload = () => {
		image.style.minWidth = `${SMALLEST_PICTURE * image.naturalWidth}px`;
	};
	return html("div", { class: "picture" }, scroller("Graph", image));
}

function showGraph(graph) {
	fill("graph", html("h2", {}, "What it is made of"),
		hint("Processes, and the files, pipes and sockets between them",
			report.inputs > 1 && `, in ${graph.input} alone`, ". ", graph.gaps),
		graph.svg ? picture(graph.svg) : html("p", {}, graph.obstacle),
		html("details", graph.svg ? {} : { open: "" }, html("summary", {}, "As a tree"),
			scroller("Tree", html("pre", {}, graph.tree.join("\n"))),
			graph.cut && hint(`… and ${plural(graph.cut, "more line")}, which --graph prints.`)));
}

function showSections() {
	const sections = [
		["match", "Match against the library", "--match", "A run matches if its distance is within the candidate's limit."],
		["functions", "Hottest functions", "--samples --top", "Where the samples of each event fell."],
		["profile", "Profile", "--profile", "The work of each process, and the traffic of each object."],
	];

	for (const [id, title, view, words] of sections)
		fill(id, report[id] && [html("h2", {}, title), hint(words), blocks(report[id], view)]);
	if (report.graph)
		showGraph(report.graph);
}

function showFrame() {
	const source = report.input + (report.inputs > 1 ? ` and ${report.inputs - 1} more` : "") + report.selection;

	document.title = `${source} · appfp report`;
	fill("source", source);
	document.querySelector("nav").append(...[...document.querySelectorAll("[data-name]:not([hidden])")]
		.map(section => html("a", { href: `#${section.id}` }, section.dataset.name)));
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
	fill("answer", html("h1", {}, "There is nothing to rank"), blocks(report.notes, "--rank"));
	showRecording(null);
}
showPrograms();
showSections();
showFrame();
