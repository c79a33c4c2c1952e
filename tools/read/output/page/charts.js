// SPDX-License-Identifier: GPL-2.0-only
// Bars, scales and axes.
/* global html, svg, count, percent */
/* exported span, shareBar, scale, roundScale, ticksOf, roundStep, xAxis, yAxis, sized */
/* exported unitOf, referenceText, rateText, hueOf, runsOf */

// A box over part of a track, between two shares of its width.
function span(kind, from, to) {
	const box = html("span", { class: kind });

	box.style.left = `${100 * Math.min(from, to)}%`;
	box.style.width = `${100 * Math.abs(to - from)}%`;
	return box;
}

function shareBar(share) {
	return html("span", { class: "track plain" }, share > 0 && span("bar", 0, share));
}

// The class that gives an event its colour. One whose interval includes zero has none.
function hueOf(event) {
	if (event.high < 0) return "slow";
	return event.low > 0 ? "fast" : "plain";
}

// How to show a program's plotted rates. Those per cycle come as counts for a billion cycles.
function unitOf(program) {
	return program.rates_per === "cycle"
		? { name: "per cycle", suffix: "/cycle", format: rate => count(rate / 1e9) }
		: { name: "per CPU second", suffix: "/s", format: count };
}

function rateText(program, rate) {
	const { format, suffix } = unitOf(program);

	return isNaN(rate) ? "not counted" : format(rate) + suffix;
}

function referenceText(program, value) {
	if (isNaN(value)) return "left out of r";
	return program.user_share ? percent(value) : rateText(program, value);
}

function scale(low, high, from, to) {
	return Object.assign(value => from + ((value - low) / (high - low)) * (to - from), {
		low,
		high,
		from,
		to,
	});
}

// 1, 2 or 5 times a power of ten, and no less than `least`.
function roundStep(least) {
	const power = 10 ** Math.floor(Math.log10(least));

	return power * ([1, 2, 5].find(factor => factor * power >= least * 0.999) || 10);
}

function ticksOf(low, high, step) {
	const first = Math.ceil(low / step - 1e-6);
	const last = Math.floor(high / step + 1e-6);

	return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step);
}

// A scale that holds both values, with about `parts` steps between round ticks.
function roundScale(low, high, from, to, parts) {
	const step = roundStep(Math.max(high - low, high / 20) / parts || 1);
	const start = Math.floor(low / step) * step;
	const end = Math.max(Math.ceil(high / step - 1e-6) * step, start + step);

	return Object.assign(scale(start, end, from, to), { ticks: ticksOf(start, end, step) });
}

function yAxis(x, y, format) {
	return y.ticks.map(tick => [
		svg("line", { class: "grid", x1: x.from, x2: x.to, y1: y(tick), y2: y(tick) }),
		svg("text", { x: x.from - 6, y: y(tick) + 4, "text-anchor": "end" }, format(tick)),
	]);
}

function xAxis(x, top, bottom, format) {
	return x.ticks.map(tick => [
		svg("line", { class: "grid", x1: x(tick), x2: x(tick), y1: top, y2: bottom }),
		svg(
			"text",
			{
				x: x(tick),
				y: bottom + 14,
				"text-anchor": x.to - x(tick) < 20 ? "end" : "middle",
			},
			format(tick),
		),
	]);
}

// The stretches of equal values, as [value, first index, index after the last].
function runsOf(values) {
	const runs = [];

	values.forEach((value, index) => {
		if (index && Object.is(value, values[index - 1])) runs[runs.length - 1][2]++;
		else runs.push([value, index, index + 1]);
	});
	return runs;
}

// A chart that is drawn for the width that it gets, so that its text keeps its size. Its height
// is a number, or a function of the width.
function sized(height, label, draw) {
	const fixed = typeof height === "number";
	const chart = svg("svg", {
		width: "100%",
		height: fixed ? height : 0,
		role: "img",
		"aria-label": label,
	});
	const ruler = html("div", {});

	new ResizeObserver(([{ contentRect }]) => {
		if (!contentRect.width) return;
		if (!fixed) chart.setAttribute("height", height(contentRect.width));
		chart.replaceChildren(svg("g", {}, draw(contentRect.width)));
	}).observe(ruler);
	return html("div", {}, ruler, chart);
}
