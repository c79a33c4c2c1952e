// SPDX-License-Identifier: GPL-2.0-only
// Reads the charts over time at one moment.
/* global html, rateText, referenceText, ratesOf, idleWords, seconds, chosen, eventNamed */
/* exported addCursor */

function readings(program, run, column, event) {
	const start = run.start + column * run.width;
	const phase = program.phases[run.phases[column]];
	const lines = run.cpu[column]
		? [
				`${program.reference}: ${referenceText(program, run.reference[column])}`,
				event &&
					event.plot &&
					`${event.name}: ${rateText(program, ratesOf(run, event)[column])}`,
			]
		: [idleWords(program)];

	return [
		html("b", {}, seconds(start, run.width), phase && `, phase ${phase.name}`),
		[
			...lines,
			...run.marks
				.filter(mark => mark.ns >= start && mark.ns < start + run.width)
				.map(mark => `${mark.kind}: ${mark.text}`),
		].map(line => line && html("div", {}, line)),
	];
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
		const left =
			area().left - outer.left + ((column + 0.5) / run.cpu.length) * area().width;

		line.hidden = readout.hidden = false;
		readout.replaceChildren(html("div", {}, readings(program, run, column, event)));
		line.style.left = `${left}px`;
		readout.style.top = `${top}px`;
		readout.style.left = `${
			left + 12 + readout.offsetWidth > outer.width
				? Math.max(0, left - 12 - readout.offsetWidth)
				: left + 12
		}px`;
	};

	lanes.onpointermove = ({ clientX, clientY, target }) =>
		move(
			((clientX - area().left) / area().width) * run.cpu.length,
			clientY - lanes.getBoundingClientRect().top + 14,
			target.type === "radio" ? eventNamed(target.value) : chosen.event,
		);
	lanes.onkeydown = key => {
		const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[
			key.key
		];

		if (!steps || key.target !== lanes || key.altKey) return;
		key.preventDefault();
		move(column + steps * (key.shiftKey ? 10 : 1), 24, chosen.event);
	};
	lanes.onpointerleave = lanes.onblur = () => {
		line.hidden = readout.hidden = true;
	};
	lanes.append(line, readout);
}
