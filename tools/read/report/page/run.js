// SPDX-License-Identifier: GPL-2.0-only
// What lies on the axis of time: marks, phases, the reference, the chosen event and the heat map.
/* global html, svg, fill, hint, floats, count, duration, percent, table */
/* global scale, roundScale, roundStep, ticksOf, xAxis, yAxis, sized, runsOf, hueOf */
/* global rateText, referenceText, phaseKey, heatMap, heatLegend, ratesOf, chosen, eventNamed */
/* exported showRun, showSeries */

const REFERENCE_HEIGHT = 100, SERIES_HEIGHT = 86, FLAG_HEIGHT = 18, BAND_HEIGHT = 14;
const LETTER_WIDTH = 6.6;

function runOf(report, { run }) {
	const cpu = floats(run.cpu_ns), end = run.start_ns + cpu.length * run.width_ns;

	return {
		cpu, end,
		start: run.start_ns,
		width: run.width_ns,
		step: run.step,
		reference: floats(run.reference),
		phases: floats(run.phases),
		marks: report.marks.filter(mark => mark.ns >= run.start_ns && mark.ns <= end)
			.sort((a, b) => a.ns - b.ns),
	};
}

function box(kind, x, from, to, y, height) {
	return svg("rect", { class: kind, x: x(from), width: x(to) - x(from), y, height });
}

function phaseRuns(run) {
	return runsOf(run.phases).filter(([phase]) => !isNaN(phase));
}

// Steps, since a column is a mean over its time. Where the program ran unmeasured, it is hatched.
function curve(run, values, x, y) {
	const known = values.map((value, column) => run.cpu[column] ? isFinite(value) : null);

	return runsOf(known).map(([measured, from, to]) => {
		if (!measured)
			return measured === false && box("uncounted", x, from, to, y.to, y.from - y.to);
		const steps = values.slice(from, to)
			.map((value, i) => `V${y(value).toFixed(1)}H${x(from + i + 1).toFixed(1)}`).join("");

		return [!y.low && svg("path", { class: "area", d: `M${x(from)},${y.from}${steps}V${y.from}` }),
			svg("path", { class: "line", d: `M${x(from)},${y(values[from])}${steps}` })];
	});
}

function series(run, values, format, height, width) {
	const x = scale(0, values.length, 0, width), time = scale(run.start, run.end, 0, width);
	const known = values.filter(isFinite), high = Math.max(0, ...known), low = Math.min(high, ...known);
	const y = roundScale(low > high / 2 ? low : 0, high, height - 8, 8, 3.5);

	return [phaseRuns(run).map(([phase, from, to]) => box(`wash phase${phase}`, x, from, to, 0, height)),
		yAxis(x, y, format), curve(run, values, x, y),
		run.marks.map(mark => markLine(mark, time, height))];
}

function markLine(mark, time, height) {
	return svg("line", { class: `mark ${mark.kind}`, x1: time(mark.ns), x2: time(mark.ns), y2: height });
}

// A mark's text is cut to the room before the next, or left to the list below.
function flags(run, width) {
	const time = scale(run.start, run.end, 0, width);

	return run.marks.map((mark, index) => {
		const next = run.marks[index + 1], letters = [...mark.text];
		const room = Math.floor(((next ? time(next.ns) : width) - time(mark.ns) - 6) / LETTER_WIDTH);

		return [markLine(mark, time, FLAG_HEIGHT),
			room >= Math.min(4, letters.length) && svg("text", { class: "flag", x: time(mark.ns) + 4, y: 12 },
				letters.length > room ? `${letters.slice(0, room - 1).join("")}…` : mark.text)];
	});
}

function bands(program, run, width) {
	const x = scale(0, run.cpu.length, 0, width);

	return phaseRuns(run).map(([phase, from, to]) => [
		box(`band phase${phase}`, x, from, to, 0, BAND_HEIGHT),
		x(to) - x(from) > 12 && svg("text",
			{ class: "letter", x: x((from + to) / 2), y: 11, "text-anchor": "middle" },
			program.phases[phase].name)]);
}

// Seconds, as --from and --to take them.
function seconds(ns, step) {
	return `${(ns / 1e9).toFixed(Math.min(9, Math.max(0, Math.ceil(9 - Math.log10(step) - 1e-6))))} s`;
}

function timeAxis(run, width) {
	const x = scale(run.start, run.end, 0, width), step = roundStep((run.end - run.start) * 64 / width);

	x.ticks = ticksOf(run.start, run.end, step);
	return [svg("pattern",
		{ id: "hatch", width: 3.5, height: 3.5, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
		svg("line", { class: "stroke", x1: 1, x2: 1, y2: 3.5 })),
	xAxis(x, 0, 4, tick => seconds(tick, step))];
}

function lane(name, unit, chart) {
	return html("div", { class: "lane" },
		html("div", {}, name && html("span", { class: "name" }, name), html("span", { class: "note" }, unit)),
		chart);
}

function showSeries(report, program, event) {
	const old = document.getElementById("series");

	if (!old)
		return;
	const run = runOf(report, program), next = event && event.plot ?
		lane(event.name, "per CPU second", sized(SERIES_HEIGHT, `${event.name} over time`,
			width => series(run, ratesOf(run, event), count, SERIES_HEIGHT, width))) :
		lane("", "", sized(SERIES_HEIGHT, "No event is plotted", () => []));

	next.classList.add(hueOf(event || {}));
	old.replaceChildren(next);
}

function readings(program, run, column, event) {
	const start = run.start + column * run.width, phase = program.phases[run.phases[column]];
	const lines = run.cpu[column] ? [
		`${program.reference}: ${referenceText(program, run.reference[column])}`,
		event && event.plot && `${event.name}: ${rateText(ratesOf(run, event)[column])}`,
	] : ["The program did not run."];

	return [html("b", {}, seconds(start, run.width), phase && `, phase ${phase.name}`),
		[...lines, ...run.marks.filter(mark => mark.ns >= start && mark.ns < start + run.width)
			.map(mark => `${mark.kind}: ${mark.text}`)].map(line => line && html("div", {}, line))];
}

// A line that follows the pointer or the arrow keys, with the values under it.
function addCursor(lanes, program, run) {
	const line = html("div", { class: "cursor", hidden: "" });
	const readout = html("div", { class: "readout", role: "status", hidden: "" });
	const area = () => lanes.querySelector("svg").getBoundingClientRect();
	let column = 0;
	const move = (wanted, top, event) => {
		const outer = lanes.getBoundingClientRect();

		column = Math.max(0, Math.min(run.cpu.length - 1, Math.floor(wanted)));
		const left = area().left - outer.left + (column + 0.5) / run.cpu.length * area().width;

		line.hidden = readout.hidden = false;
		readout.replaceChildren(html("div", {}, readings(program, run, column, event)));
		line.style.left = `${left}px`;
		readout.style.top = `${top}px`;
		readout.style.left = `${left + 12 + readout.offsetWidth > outer.width ?
			Math.max(0, left - 12 - readout.offsetWidth) : left + 12}px`;
	};

	lanes.onpointermove = ({ clientX, clientY, target }) =>
		move((clientX - area().left) / area().width * run.cpu.length,
			clientY - lanes.getBoundingClientRect().top + 14,
			target.type === "radio" ? eventNamed(target.value) : chosen.event);
	lanes.onkeydown = key => {
		const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[key.key];

		if (!steps || key.target !== lanes || key.altKey)
			return;
		key.preventDefault();
		move(column + steps * (key.shiftKey ? 10 : 1), 24, chosen.event);
	};
	lanes.onpointerleave = lanes.onblur = () => {
		line.hidden = readout.hidden = true;
	};
	lanes.append(line, readout);
}

function phaseTable(program) {
	const leader = ({ name, per_cpu_second: rate, elsewhere }) =>
		`${name} (${elsewhere ? `×${Number((rate / elsewhere).toPrecision(2))}` : "only here"})`;

	return [html("h3", {}, "Phases"), table([{ name: "phase" }, { name: "CPU time", right: true },
		{ name: "times", right: true }, { name: program.reference, right: true },
		{ name: "more frequent than elsewhere" }],
	program.phases.map((phase, index) => [phaseKey(phase, index),
		percent(phase.cpu_ns / program.cpu_ns), String(phase.times),
		referenceText(program, phase.reference_rate), phase.events.map(leader).join(", ") || "none"]))];
}

function markList(report) {
	const some = report.marks.length < report.all_marks;

	return html("details", {},
		html("summary", {}, some ? `Marks: ${report.marks.length} of ${report.all_marks}, evenly chosen` : "Marks"),
		table([{ name: "time", right: true }, { name: "kind" }, { name: "text" }],
			[...report.marks].sort((a, b) => a.ns - b.ns)
				.map(mark => [seconds(mark.ns, 1e6), mark.kind, mark.text])));
}

function showRun(report, program) {
	if (!program.run) {
		fill("run");
		return;
	}
	const run = runOf(report, program), phased = program.phases.length > 1;
	const [heat, underHeat] = heatMap(program, run);
	const lanes = html("div",
		{ class: "lanes", tabindex: 0, role: "group", "aria-label": "Charts over time; the arrow keys read them" },
		run.marks.length && lane("", "marks", sized(FLAG_HEIGHT, "Marks", width => flags(run, width))),
		phased && lane("", "phases", sized(BAND_HEIGHT, "Phases", width => bands(program, run, width))),
		lane(program.reference, program.user_share ? "of CPU time" : "per CPU second",
			sized(REFERENCE_HEIGHT, `${program.reference} over time`, width =>
				series(run, run.reference, program.user_share ? percent : count, REFERENCE_HEIGHT, width))),
		html("div", { id: "series" }),
		lane("", "", sized(20, "Time", width => timeAxis(run, width))), heat);

	addCursor(lanes, program, run);
	fill("run", html("h2", {}, "Over the run"),
		hint(`A column is the mean over ${duration(run.width)}`,
			run.step > 1 && `, or ${duration(run.width * run.step)} for events, since they take turns on the counters`,
			". ", report.end_to_end && "The inputs lie end to end. ",
			"Point at the charts to read them, and choose a row to plot it."),
		lanes, heatLegend(program), underHeat, phased && phaseTable(program),
		report.marks.length && markList(report));
}
