// SPDX-License-Identifier: GPL-2.0-only
// Lays out the run over time: marks, phases, the reference, the chosen event and the heat map.
/* global html, fill, hint, floats, duration, percent, table, sized, hueOf, referenceText */
/* global series, marksIn, flags, flagsHeight, markList, bands, hatching, timeAxis, BAND_HEIGHT */
/* global phaseKey, heatMap, heatLegend, ratesOf, addCursor, unitOf */
/* exported showRun, showSeries */

const REFERENCE_HEIGHT = 100;
const SERIES_HEIGHT = 86;
const AXIS_HEIGHT = 20;

function runOf(report, { run }) {
	const cpu = floats(run.cpu_ns);
	const end = run.start_ns + cpu.length * run.width_ns;

	return {
		cpu,
		end,
		start: run.start_ns,
		width: run.width_ns,
		step: run.step,
		reference: floats(run.reference),
		phases: floats(run.phases),
		marks: marksIn(report, { start: run.start_ns, end }),
	};
}

// A chart with its name and its unit to the left. Either may be empty.
function lane(name, unit, height, draw) {
	const label = [
		name && html("span", { class: "name" }, name),
		html("span", { class: "note" }, unit),
	];
	const chart = sized(height, `${name} ${unit}`.trim() || "Seconds", draw);

	return html("div", { class: "lane" }, html("div", {}, label), chart);
}

function referenceLane(program, run) {
	const { name, format } = program.user_share
		? { name: "of CPU time", format: percent }
		: unitOf(program);
	const draw = width => series(run, run.reference, format, REFERENCE_HEIGHT, width);

	return lane(program.reference, name, REFERENCE_HEIGHT, draw);
}

function eventLane(program, run, event) {
	const { name, format } = unitOf(program);
	const draw = width => series(run, ratesOf(run, event), format, SERIES_HEIGHT, width);
	const node = event.plot
		? lane(event.name, name, SERIES_HEIGHT, draw)
		: lane(event.name, "has no plot", SERIES_HEIGHT, () => []);

	node.classList.add(hueOf(event));
	return node;
}

function showSeries(report, program, event) {
	if (program.run) fill("series", event && eventLane(program, runOf(report, program), event));
}

function leader(event) {
	const rate = event.per_cycle ?? event.per_cpu_second;
	const elsewhere = event.per_cycle_elsewhere ?? event.elsewhere;

	if (!elsewhere) return `${event.name} (only here)`;
	return `${event.name} (×${Number((rate / elsewhere).toPrecision(2))})`;
}

function speedOf({ reference_per_cycle: perCycle, reference_rate: rate }) {
	return perCycle === null ? rate : 1e9 * perCycle;
}

function phaseTable(program) {
	return [
		html("h3", {}, "Phases"),
		table(
			[
				{ name: "phase" },
				{ name: "CPU time", right: true },
				{ name: "times", right: true },
				{ name: program.reference, right: true },
				{ name: "more frequent than elsewhere" },
			],
			program.phases.map((phase, index) => [
				phaseKey(phase, index),
				percent(phase.cpu_ns / program.cpu_ns),
				String(phase.times),
				referenceText(program, speedOf(phase)),
				phase.events.map(leader).join(", ") || "none",
			]),
		),
	];
}

function marksLane(run) {
	return lane(
		"",
		"marks",
		width => flagsHeight(run, width),
		width => flags(run, width),
	);
}

function lanesOf(program, run, heat) {
	const label = "Charts over time; the arrow keys read them";
	const lanes = html(
		"div",
		{ class: "lanes", tabindex: 0, role: "group", "aria-label": label },
		run.marks.length && marksLane(run),
		program.phases.length > 1 &&
			lane("", "phases", BAND_HEIGHT, width => bands(program, run, width)),
		program.reference !== "none" && referenceLane(program, run),
		html("div", { id: "series" }),
		lane("", "", AXIS_HEIGHT, width => [hatching(), timeAxis(run, width)]),
		heat,
	);

	addCursor(lanes, program, run);
	return lanes;
}

function showRun(report, program) {
	if (!program.run) {
		fill("run");
		return;
	}
	const run = runOf(report, program);
	const [heat, underHeat] = heatMap(program, run);
	const turns = `, or ${duration(run.width * run.step)} for events, which take turns`;

	fill(
		"run",
		html("h2", {}, "Over the run"),
		hint(
			`A column is the mean over ${duration(run.width)}`,
			run.step > 1 && turns,
			". ",
			report.end_to_end && "The inputs lie end to end. ",
			"Point at the charts to read them, and choose a row to plot it.",
		),
		lanesOf(program, run, heat),
		heatLegend(program),
		underHeat,
		program.phases.length > 1 && phaseTable(program),
		report.marks.length && markList(report),
	);
}
