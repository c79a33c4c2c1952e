// SPDX-License-Identifier: GPL-2.0-only
// Draws what lies on the axis of time: curves, phases and the axis itself.
/* global svg, percent, scale, roundScale, roundStep, ticksOf, xAxis, yAxis, runsOf */
/* global markLine, MOST_LONG_MARKS */
/* exported series, bands, seconds, hatching, timeAxis, BAND_HEIGHT */

const BAND_HEIGHT = 14;

function box(kind, x, from, to, y, height) {
	return svg("rect", { class: kind, x: x(from), width: x(to) - x(from), y, height });
}

function phaseRuns(run) {
	return runsOf(run.phases).filter(([phase]) => !isNaN(phase));
}

// Steps, since a column is a mean over its time. Where the program ran unmeasured, it is hatched.
function curve(run, values, x, y) {
	const known = values.map((value, column) => (run.cpu[column] ? isFinite(value) : null));

	return runsOf(known).map(([measured, from, to]) => {
		if (!measured)
			return (
				measured === false &&
				box("uncounted", x, from, to, y.to, y.from - y.to)
			);
		const steps = values
			.slice(from, to)
			.map((value, i) => `V${y(value).toFixed(1)}H${x(from + i + 1).toFixed(1)}`)
			.join("");

		return [
			!y.low &&
				svg("path", {
					class: "area",
					d: `M${x(from)},${y.from}${steps}V${y.from}`,
				}),
			svg("path", { class: "line", d: `M${x(from)},${y(values[from])}${steps}` }),
		];
	});
}

function series(run, values, format, height, width) {
	const x = scale(0, values.length, 0, width);
	const time = scale(run.start, run.end, 0, width);
	const known = values.filter(isFinite);
	const high = Math.max(0, ...known);
	const low = Math.min(high, ...known);
	const y = roundScale(
		low > high / 2 && format !== percent ? low : 0,
		high,
		height - 8,
		8,
		3.5,
	);

	return [
		phaseRuns(run).map(([phase, from, to]) =>
			box(`wash phase${phase}`, x, from, to, 0, height),
		),
		yAxis(x, y, format),
		curve(run, values, x, y),
		run.marks.length <= MOST_LONG_MARKS &&
			run.marks.map(mark => markLine(mark, time, 0, height)),
	];
}

function bands(program, run, width) {
	const x = scale(0, run.cpu.length, 0, width);

	return phaseRuns(run).map(([phase, from, to]) => [
		box(`band phase${phase}`, x, from, to, 0, BAND_HEIGHT),
		x(to) - x(from) > 12 &&
			svg(
				"text",
				{
					class: "letter",
					x: x((from + to) / 2),
					y: 11,
					"text-anchor": "middle",
				},
				program.phases[phase].name,
			),
	]);
}

// Seconds, as --from and --to take them.
function seconds(ns, step) {
	const digits = Math.min(9, Math.max(0, Math.ceil(9 - Math.log10(step) - 1e-6)));

	return `${(ns / 1e9).toFixed(digits)} s`;
}

// What the style sheet fills uncounted stretches with. A page needs it once.
function hatching() {
	return svg(
		"pattern",
		{
			id: "hatch",
			width: 3.5,
			height: 3.5,
			patternUnits: "userSpaceOnUse",
			patternTransform: "rotate(45)",
		},
		svg("line", { class: "stroke", x1: 1, x2: 1, y2: 3.5 }),
	);
}

function timeAxis(run, width) {
	const x = scale(run.start, run.end, 0, width);
	const step = roundStep(((run.end - run.start) * 64) / width);

	x.ticks = ticksOf(run.start, run.end, step);
	return xAxis(x, 0, 4, tick => seconds(tick, step));
}
