// SPDX-License-Identifier: GPL-2.0-only
// The first screen: where a program's time went, as a tree, over time and by program.
/* global html, svg, fill, hint, floats, duration, percent, plural, blocks, span, sized */
/* global scale, roundScale, yAxis, count, timeAxis, seconds, moreButton */
/* global marksIn, markLine, flags, flagsHeight, MOST_LONG_MARKS */
/* global report, showFlame, narrowFlame */
/* exported showCauses, kindsBar, kindsLegend, answerParts */

// The chart is lower where the programs of a command stand under it.
const STACK_HEIGHT = 250;
const LOW_STACK_HEIGHT = 170;
const STACK_GUTTER = 34;
const FIRST_MEMBERS = 4;
// A legend leaves out a kind that is everywhere too thin to see.
const LEAST_VISIBLE = 0.01;

// The blocks of the answer that stand before its tree, and those after.
function answerParts({ answer }) {
	const at = answer.findIndex(block => block.columns);

	return at < 0 ? [answer, []] : [answer.slice(0, at), answer.slice(at + 1)];
}

// The parts of some working time, side by side. The full width is `most` nanoseconds.
function kindsBar({ kinds }, most) {
	let to = 0;

	return html(
		"span",
		{ class: "track kinds" },
		Object.entries(kinds).map(([kind, ns]) => {
			to += ns;
			return span(`bar kind-${kind}`, (to - ns) / most, to / most);
		}),
	);
}

function legendOf(isShown) {
	const key = kind =>
		html("span", {}, html("span", { class: `key kind-${kind}` }), report.kinds[kind]);

	return html("div", { class: "legend" }, Object.keys(report.kinds).filter(isShown).map(key));
}

// For the bars of kindsBar().
function kindsLegend(wholes, most) {
	return legendOf(kind => wholes.some(({ kinds }) => kinds[kind] > LEAST_VISIBLE * most));
}

function lengths({ count: times, mean_ns: mean, longest_ns: longest }) {
	if (!times) return "";
	if (times === 1) return "once";
	return (
		`${times.toLocaleString("en")} × ${duration(mean)}` +
		(longest ? `, worst ${duration(longest)}` : "")
	);
}

// With a flame graph, a cause is a button that narrows the graph to it.
function treeLabel(row, hasFlame) {
	if (!hasFlame || !row.narrows) return html("span", { class: "label" }, row.label);
	const title = "Show only this in the flame graph";
	const button = html("button", { type: "button", class: "label", title }, row.label);

	button.onclick = () => {
		narrowFlame(row);
		document.getElementById("flame").scrollIntoView({ block: "nearest" });
	};
	return button;
}

function treeRow(row, hasFlame) {
	const bar = row.kind && span(`bar kind-${row.kind}`, 0, row.share);
	const classes = `row depth${row.depth}${row.function ? " function" : ""}`;

	return html(
		"div",
		{ class: classes, role: "listitem", "aria-level": row.depth + 1 },
		treeLabel(row, hasFlame),
		html("span", { class: "track kinds" }, bar),
		html("span", { class: "right" }, percent(row.share)),
		html("span", { class: "right" }, duration(row.ns)),
		html("span", { class: "aside" }, lengths(row)),
	);
}

// The last note says what to run next, after a colon.
function nextStep({ text }) {
	const at = text.indexOf(": ") + 2;

	return html("p", { class: "next" }, text.slice(0, at), html("code", {}, text.slice(at)));
}

function showTree(program, withAnswer) {
	const [[sentence, ...chain], notes] = answerParts(program.spent);

	fill(
		"tree",
		html("h2", {}, withAnswer ? sentence.text : "Where the working time went"),
		withAnswer && blocks(chain, "--rank"),
		program.spent.tree && [
			hint("Working time is that of all threads, less their waits for work."),
			html(
				"div",
				{ role: "list" },
				program.spent.tree.map(row => treeRow(row, program.spent.flame)),
			),
			html("div", { class: "note" }, blocks(notes.slice(0, -1), "--rank")),
			notes.slice(-1).map(nextStep),
		],
	);
}

// The columns from the first in which the program worked to the last, with each kind on top of
// the one before.
function stackOf({ start_ns: origin, width_ns: width, kinds }) {
	let sums = [];
	const layers = kinds.map(({ kind, threads }) => {
		const values = floats(threads);

		sums = values.map((value, column) => value + (sums[column] || 0));
		return { kind, title: report.kinds[kind], values, tops: sums };
	});
	const first = Math.max(0, sums.findIndex(Boolean));
	const end = Math.max(first + 1, sums.map(Boolean).lastIndexOf(true) + 1);
	const [start, stop] = [first, end].map(column => origin + column * width);
	const stack = { layers, first, width, start, end: stop };

	stack.sums = sums.slice(first, end);
	stack.marks = report.end_to_end ? [] : marksIn(report, stack);
	return stack;
}

function layerPath({ kind, tops }, stack, x, y) {
	const steps = stack.sums
		.map((_, i) => `V${y(tops[stack.first + i]).toFixed(1)}H${x(i + 1).toFixed(1)}`)
		.join("");

	return svg("path", { class: `layer kind-${kind}`, d: `M0,${y.from}${steps}V${y.from}` });
}

function columnReading(stack, index, x, y) {
	const column = stack.first + index;
	const start = seconds(stack.start + index * stack.width, stack.width);
	const lines = stack.layers
		.filter(({ values }) => values[column] > LEAST_VISIBLE * stack.sums[index])
		.map(({ title, values }) => `${title}: ${duration(values[column] * stack.width)}`);

	return svg(
		"rect",
		{ class: "column", x: x(index), width: x(1), y: y.to, height: y.from - y.to },
		svg("title", {}, [start, ...lines].join("\n")),
	);
}

function stackChart(stack, width, height) {
	const x = scale(0, stack.sums.length, 0, width);
	const y = roundScale(0, 0.98 * Math.max(...stack.sums), height - 22, 8, 4);
	const time = scale(stack.start, stack.end, 0, width);

	return [
		yAxis(x, y, count),
		stack.layers.map(layer => layerPath(layer, stack, x, y)).reverse(),
		stack.marks.length <= MOST_LONG_MARKS &&
			stack.marks.map(mark => markLine(mark, time, 0, y.from)),
		stack.sums.map((_, index) => columnReading(stack, index, x, y)),
		svg("g", { transform: `translate(0,${y.from})` }, timeAxis(stack, width)),
	];
}

function stackLegend({ layers, sums }) {
	const least = LEAST_VISIBLE * Math.max(...sums);
	const visible = layers.filter(({ values }) => Math.max(...values) >= least);

	return legendOf(kind => visible.some(layer => layer.kind === kind));
}

function showStack({ spent }) {
	const stack = stackOf(spent.columns);
	const height = spent.programs > 1 ? LOW_STACK_HEIGHT : STACK_HEIGHT;
	const marks = () =>
		sized(
			width => flagsHeight(stack, width),
			"Marks",
			width => flags(stack, width),
		);
	const chart = html(
		"div",
		{},
		stack.marks.length && marks(),
		sized(height, "Causes over time", width => stackChart(stack, width, height)),
	);

	chart.style.marginLeft = `${STACK_GUTTER}px`;
	fill(
		"causes",
		stack.layers.length && [
			html("h2", {}, "Causes over time"),
			hint(
				"The mean number of working threads",
				` in each ${duration(stack.width)}, by cause.`,
				report.inputs > 1 && " The inputs all start at 0 s.",
			),
			chart,
			stackLegend(stack),
		],
	);
}

function memberRow(member, most) {
	return html(
		"div",
		{ class: "row program" },
		html(
			"span",
			{ class: "name" },
			member.name,
			member.processes > 1 && ` ×${member.processes}`,
		),
		kindsBar(member, most),
		html("span", { class: "right" }, duration(member.working_ns)),
		html("span", { class: "aside" }, member.finding),
	);
}

function showMembers({ title, spent: { members, programs } }) {
	const sorted = [...members].sort((a, b) => b.working_ns - a.working_ns);
	const list = html("div", {});
	const draw = all =>
		sorted
			.slice(0, all ? sorted.length : FIRST_MEMBERS)
			.map(member => memberRow(member, sorted[0].working_ns));
	const button = moreButton(list, "Show every program", draw, () => {});
	const rest = programs - members.length;

	fill(
		"members",
		programs > 1 && [
			html("h2", {}, `The programs in ${title}`),
			hint("Each one's working time, with its waits for the others."),
			list,
			kindsLegend(sorted, sorted[0].working_ns),
			members.length > FIRST_MEMBERS && button,
			rest && hint(`--summary --all lists ${plural(rest, "more program")}.`),
		],
	);
}

function showCauses(program) {
	document.getElementById("spent").hidden = !program.spent;
	showFlame(program);
	if (!program.spent) return;
	showTree(program, report.overview.length > 0);
	showStack(program);
	showMembers(program);
}
