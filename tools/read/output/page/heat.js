// SPDX-License-Identifier: GPL-2.0-only
// The heat map: a row of pixels for each event. A clear pixel shows the hatching behind it.
/* global html, floats, plural, scale, hueOf, eventList, eventChoice */
/* exported heatMap, heatLegend, idleWords, ratesOf */

const FIRST_HEAT_ROWS = 14;
// How much of its colour a row has at zero, and at the least rate above zero.
const ZERO_TINT = 0.08;
const LEAST_TINT = 0.2;
// A row's colours span its rates but for these few at each end, and no less than this part of the
// highest, so that a steady event looks steady.
const OUTLIERS = 0.02;
const LEAST_RANGE = 0.15;

// An event's rate in each column of the run.
function ratesOf(run, event) {
	const rates = floats(event.plot.rates);

	return run.cpu.map((_, column) => rates[Math.floor(column / run.step)]);
}

function colourOf(name) {
	const hex = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

	return [1, 3, 5].map(at => parseInt(hex.slice(at, at + 2), 16));
}

function tints(rates) {
	const above = rates.filter(rate => rate > 0).sort((a, b) => a - b);
	const skipped = Math.floor(OUTLIERS * above.length);
	const low = rates.includes(0) ? 0 : above[skipped];
	const high = above[above.length - 1 - skipped];
	const middle = (low + high) / 2;
	const reach = Math.max(high - low, LEAST_RANGE * high) / 2;
	const tint = scale(middle - reach, middle + reach, LEAST_TINT, 1);

	return rate => (rate ? Math.max(LEAST_TINT, Math.min(1, tint(rate))) : ZERO_TINT);
}

function paint(run, event, colours) {
	const canvas = html("canvas", { width: run.cpu.length, height: 1 });
	const image = new ImageData(run.cpu.length, 1);
	const rates = ratesOf(run, event);
	const hue = colours[hueOf(event)];
	const tintOf = tints(rates);
	const mix = tint => [...colours.card.map((base, i) => base + tint * (hue[i] - base)), 255];

	rates.forEach((rate, column) => {
		if (!run.cpu[column]) image.data.set(mix(0), 4 * column);
		else if (!isNaN(rate)) image.data.set(mix(tintOf(rate)), 4 * column);
	});
	canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
	return canvas;
}

// Returns the rows, and what stands under them.
function heatMap(program, run) {
	const colours = Object.fromEntries(
		["card", "slow", "fast", "plain"].map(name => [name, colourOf(name)]),
	);
	const events = [...program.events, ...program.unranked].filter(event => event.plot);
	const [list, button] = eventList("Heat map", events, FIRST_HEAT_ROWS, event =>
		eventChoice(
			"heat",
			event,
			event.name,
			html("span", { class: "name" }, event.name),
			paint(run, event, colours),
		),
	);
	const missing = program.cut + program.events.filter(event => !event.plot).length;

	list.classList.add("heat");
	return [
		list,
		[
			button,
			missing &&
				html(
					"p",
					{ class: "note" },
					`The page has no room for the plots of ${plural(missing, "more event")}.`,
				),
		],
	];
}

function idleWords({ answer }) {
	return `the program did not run${answer.lost ? ", or its records are missing" : ""}`;
}

function heatLegend(program) {
	const key = (kind, words) =>
		html("span", {}, html("span", { class: `key ${kind}` }), words);
	const hue = hueOf(program.events[0] || {});

	return html(
		"div",
		{ class: "legend" },
		key(`zero ${hue}`, "zero"),
		key(`ramp ${hue}`, "low to high, for each event"),
		key("uncounted", "not counted; for the reference, left out of r"),
		key("idle", idleWords(program)),
	);
}
