// SPDX-License-Identifier: GPL-2.0-only
// The chosen event: its figures, and its slices against the reference.
/* global html, svg, fill, hint, floats, count, percent, signed, plural */
/* global roundScale, xAxis, yAxis, sized, hueOf, unitOf */
/* exported showEvent, phaseKey */

const SCATTER_HEIGHT = 310;
const LEAST_RADIUS = 1.5;

function pointsOf(plot) {
	const values = floats(plot.points);

	return Array.from({ length: values.length / 4 }, (_, i) => {
		const [rate, reference, length, phase] = values.slice(4 * i, 4 * i + 4);

		return { rate, reference, length, phase, peak: i >= plot.sampled };
	}).filter(point => isFinite(point.rate + point.reference));
}

// The least-squares line of all the slices, as far as it lies in the chart.
function fitLine({ slope, intercept }, x, y) {
	const ends = [y.low, y.high].map(level =>
		Math.max(x.low, Math.min(x.high, (level - intercept) / slope)),
	);
	const [[x1, y1], [x2, y2]] = ends.map(rate => [x(rate), y(intercept + slope * rate)]);

	return x1 !== x2 && svg("line", { class: "fit", x1, y1, x2, y2 });
}

// A peak is a ring, since it is not part of the even sample and says nothing of how common it is.
function circle({ rate, reference, phase, peak }, x, y, radius) {
	return svg("circle", {
		class: (peak ? "ring" : "dot") + (isNaN(phase) ? "" : ` phase${phase}`),
		cx: x(rate),
		cy: y(reference),
		r: Math.max(LEAST_RADIUS, radius),
	});
}

function scatter(program, event, points, width) {
	const range = key =>
		[Math.min, Math.max].map(pick => pick(...points.map(point => point[key])));
	const x = roundScale(...range("rate"), 50, width - 4, width / 95);
	const levels = program.user_share ? [0, 1] : range("reference");
	const y = roundScale(...levels, SCATTER_HEIGHT - 38, 26, 5);
	const longest = range("length")[1];
	const radius = points.length > 100 ? 3 : 4.5;
	const unit = unitOf(program);

	return [
		yAxis(x, y, program.user_share ? percent : unit.format),
		xAxis(x, y.to, y.from, unit.format),
		svg(
			"text",
			{ x: 0, y: 12 },
			`↑ ${program.reference}${program.user_share ? "" : ` ${unit.name}`}`,
		),
		svg(
			"text",
			{ x: x.to, y: SCATTER_HEIGHT - 4, "text-anchor": "end" },
			`this event ${unit.name} →`,
		),
		points.map(point =>
			circle(point, x, y, radius * Math.sqrt(point.length / longest)),
		),
		event.plot.slope && fitLine(event.plot, x, y),
	];
}

function phaseKey(phase, index, prefix = "") {
	return html("span", {}, html("span", { class: `key phase${index}` }), prefix + phase.name);
}

function whole(number) {
	return number.toLocaleString("en");
}

function scatterLegend(program, { slices }, points) {
	const peaks = points.filter(point => point.peak).length;
	const sampled = points.length - peaks;
	const key = (kind, words) =>
		html("span", {}, peaks && html("span", { class: `key ${kind}` }), words);

	return html(
		"div",
		{ class: "legend" },
		key(
			"dot",
			sampled < slices
				? `An even sample of ${sampled} of the ${whole(slices)} slices`
				: `All ${plural(sampled, "slice")}`,
		),
		peaks && key("ring", `${peaks} more, picked for their high counts`),
		program.phases.length > 1 &&
			program.phases.map((phase, index) =>
				phaseKey(phase, index, index ? "" : "phase "),
			),
	);
}

// Dots at zero cover each other and rings are picked, so the picture alone overstates a rare event.
function rarity({ total, plot: { slices, nonzero, slope } }, points) {
	const ratio = `${whole(nonzero)} of the ${whole(slices)} slices`;

	if (total && !nonzero) return "It occurred only in slices that are left out of r.";
	return [
		nonzero &&
			nonzero < slices / 2 &&
			`It occurred in ${ratio} (${percent(nonzero / slices)}). `,
		slope && points.length < slices && "The line is fitted to all slices.",
	];
}

function scatterPart(program, event) {
	const points = event.plot ? pointsOf(event.plot) : [];

	if (!event.plot)
		return hint(
			"The page has no room for this event's plots. Select one program, or record fewer events.",
		);
	if (!points.length) return hint("No slice has both this event and the reference.");
	return html(
		"div",
		{ class: hueOf(event) },
		sized(SCATTER_HEIGHT, `${program.reference} against ${event.name}`, width =>
			scatter(program, event, points, width),
		),
		scatterLegend(program, event.plot, points),
		html("p", { class: "note" }, rarity(event, points)),
	);
}

function facts(event) {
	const known = [
		["r", event.r, signed],
		["95% interval", event.low, low => `${signed(low)} to ${signed(event.high)}`],
		["CPI r", event.cpi_r, signed],
		["slices", event.slices, count],
		["total", event.total, count],
		["per CPU second", event.per_cpu_second, count],
		["per cycle", event.per_cycle, count],
	].filter(([, value]) => typeof value === "number");

	return html(
		"dl",
		{ class: "facts" },
		known.map(([name, value, format]) =>
			html("div", {}, html("dt", {}, name), html("dd", {}, format(value))),
		),
	);
}

function remark(event) {
	if (event.reason) return `Not ranked: ${event.reason}.`;
	if (event.footnote) return event.footnote[0].text;
	return event.family && `Keeps a fixed ratio to ${event.family}.`;
}

function eventParts(program, event) {
	const title = html("h2", {}, html("code", { class: hueOf(event) }, event.name));

	return [title, hint(remark(event)), facts(event), scatterPart(program, event)];
}

function showEvent(program, event) {
	fill("event", event && html("div", {}, eventParts(program, event)));
}
