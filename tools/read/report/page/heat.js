// SPDX-License-Identifier: GPL-2.0-only
// The heat map: a row of pixels for each event. A clear pixel shows the hatching behind it.
/* global html, moreButton, floats, plural, hueOf, byFamily, eventChoice, markChosen */
/* exported heatMap, heatLegend, ratesOf */

const FIRST_HEAT_ROWS = 16;
// How much of its colour a row has at zero, and at the least rate above zero.
const ZERO_TINT = 0.1, LEAST_TINT = 0.17;
const FULL_QUANTILE = 0.98;

// An event's rate in each column of the run.
function ratesOf(run, event) {
	const rates = floats(event.plot.rates);

	return run.cpu.map((_, column) => rates[Math.floor(column / run.step)]);
}

function colourOf(name) {
	const hex = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

	return [1, 3, 5].map(at => parseInt(hex.slice(at, at + 2), 16));
}

function paint(run, event, colours) {
	const canvas = html("canvas", { width: run.cpu.length, height: 1 });
	const image = new ImageData(run.cpu.length, 1), rates = ratesOf(run, event);
	const above = rates.filter(rate => rate > 0).sort((a, b) => a - b);
	const full = above[Math.floor(FULL_QUANTILE * (above.length - 1))];
	const hue = colours[hueOf(event)];
	const mix = tint => [...colours.card.map((base, i) => base + tint * (hue[i] - base)), 255];

	rates.forEach((rate, column) => {
		if (!run.cpu[column])
			image.data.set(mix(0), 4 * column);
		else if (rate > 0)
			image.data.set(mix(LEAST_TINT + (1 - LEAST_TINT) * Math.min(1, rate / full)), 4 * column);
		else if (rate === 0)
			image.data.set(mix(ZERO_TINT), 4 * column);
	});
	canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
	return canvas;
}

// Returns the rows, and what stands under them.
function heatMap(program, run) {
	const colours = Object.fromEntries(
		["card", "slow", "fast", "plain"].map(name => [name, colourOf(name)]));
	const list = html("div", { class: "heat", role: "radiogroup", "aria-label": "Heat map" });
	const pick = all => [...byFamily(program.events, all), ...program.unranked]
		.filter(event => event.plot).slice(0, all ? Infinity : FIRST_HEAT_ROWS);
	const row = event => eventChoice("heat", event, event.name,
		html("span", { class: "name" }, event.name), paint(run, event, colours));
	const total = pick(true).length;
	const missing = program.cut + program.events.filter(event => !event.plot).length;
	const button = moreButton(list, `Show all ${total} events`, all => pick(all).map(row), markChosen);

	return [list, [pick(false).length < total && button,
		missing && html("p", { class: "note" }, `The page has no room for the plots of ${plural(missing, "more event")}.`)]];
}

function heatLegend(program) {
	const key = (kind, words) => html("span", {}, html("span", { class: `key ${kind}` }), words);

	return html("div", { class: "legend" },
		key(`ramp ${program.events.length ? hueOf(program.events[0]) : "plain"}`, "from zero to the event's high rates"),
		key("uncounted", "not counted"), key("idle", "the program did not run"));
}
