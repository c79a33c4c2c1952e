// SPDX-License-Identifier: GPL-2.0-only
// The flame graph: a program's working time by call stack, with the callers at the top.
/* global html, fill, hint, duration, percent, report */
/* exported showFlame, narrowFlame */

const FLAME_ROW = 20;
// A box under this share of the width is not drawn, until zooming widens it.
const THINNEST_BOX = 0.002;
// How many callers of the function that is zoomed to stay in sight.
const CALLERS_SHOWN = 2;

// What is drawn: the data, the calls made from it, and what the reader has chosen.
const flame = {};

function newCall(caller, label, kernel) {
	const call = { caller, label, kernel, callees: [] };

	if (caller) caller.callees.push(call);
	return call;
}

// The first call stands for all the time, and every other comes after its caller.
function callsOf({ calls, labels }) {
	const all = [newCall(null, "all")];

	for (const [caller, label, kernel] of calls)
		all.push(newCall(all[caller + 1], labels[label], kernel));
	return all;
}

function addTime(call, kind, ns) {
	call.ns += ns;
	call.kinds[kind] = (call.kinds[kind] || 0) + ns;
}

function isNarrowedTo(kind, name) {
	const { cause } = flame;

	return !cause || (cause.kind === kind && (!cause.name || cause.name === name));
}

// Gives each call its time in the chosen cause, with that of its callees.
function weighCalls() {
	const { calls, data } = flame;

	for (const call of calls) Object.assign(call, { ns: 0, kinds: {} });
	for (const [index, kind, name, ns] of data.ends)
		if (isNarrowedTo(kind, name)) addTime(calls[index + 1], kind, ns);
	for (const call of calls.slice(1).reverse())
		for (const [kind, ns] of Object.entries(call.kinds)) addTime(call.caller, kind, ns);
}

function kindsOf(call) {
	return flame.kinds.filter(({ kind }) => call.kinds[kind]);
}

// Callees stand in the order of the causes that colour their caller, so that the colours line up.
function calleesInOrder(call) {
	const place = ({ kinds, ns }) =>
		flame.kinds.reduce((sum, { kind }, at) => sum + (at * (kinds[kind] || 0)) / ns, 0);

	return call.callees
		.filter(({ ns }) => ns)
		.sort((a, b) => Math.round(4 * (place(a) - place(b))) || b.ns - a.ns);
}

function isFound(call) {
	return flame.sought && call.caller && call.label.toLowerCase().includes(flame.sought);
}

// A stack counts once, however many of its functions are found.
function foundNs(call) {
	return isFound(call) ? call.ns : call.callees.reduce((sum, next) => sum + foundNs(next), 0);
}

function callReading(call) {
	const parts = kindsOf(call).map(
		({ kind, title }) => `${title} ${percent(call.kinds[kind] / call.ns)}`,
	);

	return (
		`${call.label}${call.kernel ? " (kernel)" : ""}: ${duration(call.ns)}, ` +
		`${percent(call.ns / flame.workingNs)} of the working time (${parts.join(", ")})`
	);
}

function zoomFlame(call) {
	flame.top = call;
	drawFlame();
	call.box.focus({ preventScroll: true });
}

function tint(call, kind) {
	const part = html("i", { class: `kind-${kind}` });

	part.style.width = `${(100 * call.kinds[kind]) / call.ns}%`;
	return part;
}

function callBox(call, row, left, width) {
	const classes = [call.kernel && "kernel", isFound(call) && "found"].filter(Boolean);
	const reading = callReading(call);
	const box = html(
		"button",
		{ type: "button", tabindex: -1, class: classes.join(" "), title: reading },
		kindsOf(call).map(({ kind }) => tint(call, kind)),
		html("span", {}, call.label),
	);

	Object.assign(box.style, {
		top: `${row * FLAME_ROW}px`,
		left: `${100 * left}%`,
		width: `${100 * width}%`,
	});
	box.onclick = () => zoomFlame(call);
	box.onfocus = box.onmouseenter = () => flame.reading.replaceChildren(reading);
	call.box = box;
	flame.drawn.push({ call, row, left, width });
	return box;
}

function placeCallees(call, row, left) {
	for (const callee of calleesInOrder(call)) {
		const width = callee.ns / flame.top.ns;

		if (width >= THINNEST_BOX) {
			callBox(callee, row, left, width);
			placeCallees(callee, row + 1, left);
		}
		left += width;
	}
}

// The whole, the nearest callers of the call that is zoomed to, and that call.
function pathToTop() {
	const path = [];

	for (let call = flame.top; call.caller && path.length <= CALLERS_SHOWN; call = call.caller)
		path.unshift(call);
	return [flame.calls[0], ...path];
}

function flameStatus() {
	const { cause, sought, calls, workingNs } = flame;
	const share = ns => `${duration(ns)}, ${percent(ns / workingNs)} of the working time`;

	return [
		cause && `Only ${cause.label}: ${share(calls[0].ns)}. `,
		sought && `Stacks with a function that matches: ${share(foundNs(calls[0]))}.`,
	].filter(Boolean);
}

function drawFlame() {
	const path = flame.top.ns ? pathToTop() : [];
	const bottomOf = ({ row }) => (row + 1) * FLAME_ROW;

	flame.drawn = [];
	path.forEach((call, row) => callBox(call, row, 0, 1));
	placeCallees(flame.top, path.length, 0);
	flame.boxes.replaceChildren(...flame.drawn.map(({ call }) => call.box));
	flame.boxes.style.height = `${Math.max(0, ...flame.drawn.map(bottomOf))}px`;
	flame.boxes.classList.toggle("searched", Boolean(flame.sought));
	flame.status.replaceChildren(...flameStatus());
	flame.reading.replaceChildren(path.length ? callReading(flame.top) : "It has no samples.");
	flame.reset.disabled = !flame.cause && !flame.sought && !flame.top.caller;
	for (const key of flame.keys.children)
		key.setAttribute("aria-pressed", key.value === (flame.cause || {}).kind);
	if (path.length) flame.top.box.tabIndex = 0;
}

// `cause` has a kind, a label and perhaps a name. With none, the graph has every cause.
function narrowFlame(cause) {
	flame.cause = cause;
	flame.top = flame.calls[0];
	weighCalls();
	drawFlame();
}

// The arrow keys go to a caller, to a callee, or along a row.
function walkFlame(event) {
	const from = flame.drawn.find(({ call }) => call.box === event.target);
	const inRow = step => flame.drawn.filter(({ row }) => row === from.row + step);
	const ways = {
		ArrowLeft: () => inRow(0).filter(({ left }) => left < from.left).pop(),
		ArrowRight: () => inRow(0).find(({ left }) => left > from.left),
		ArrowUp: () => inRow(-1).filter(({ left }) => left <= from.left).pop(),
		ArrowDown: () => flame.drawn.find(({ call }) => call.caller === from.call),
	};
	const to = from && ways[event.key] && ways[event.key]();

	if (ways[event.key]) event.preventDefault();
	if (to) to.call.box.focus();
}

function causeKey({ kind, title }) {
	const key = html(
		"button",
		{ type: "button", value: kind },
		html("span", { class: `key kind-${kind}` }),
		title,
	);
	const isPressed = () => key.getAttribute("aria-pressed") === "true";

	key.onclick = () => narrowFlame(isPressed() ? null : { kind, label: title });
	return key;
}

function flameTools() {
	const words = "Find a function";
	const search = html("input", { type: "search", placeholder: words, "aria-label": words });

	search.oninput = () => {
		flame.sought = search.value.trim().toLowerCase();
		drawFlame();
	};
	flame.reset.onclick = () => {
		search.value = flame.sought = "";
		narrowFlame(null);
	};
	return html("div", { class: "tools" }, flame.keys, search, flame.reset);
}

function showFlame({ spent }) {
	if (!spent || !spent.flame) return fill("flame");
	const kinds = Object.entries(report.kinds)
		.map(([kind, title]) => ({ kind, title }))
		.filter(({ kind }) => spent.flame.ends.some(end => end[1] === kind));

	Object.assign(flame, {
		data: spent.flame,
		calls: callsOf(spent.flame),
		kinds,
		workingNs: spent.flame.ends.reduce((sum, [, , , ns]) => sum + ns, 0),
		sought: "",
		keys: html("div", { class: "keys" }, kinds.map(causeKey)),
		reset: html("button", { type: "button", class: "reset" }, "Show all"),
		status: html("p", { class: "status", role: "status" }),
		reading: html("p", { class: "reading" }),
		boxes: html("div", { class: "boxes", role: "group", "aria-label": "Call stacks" }),
	});
	flame.boxes.onkeydown = walkFlame;
	fill(
		"flame",
		html("h2", {}, "Where in the code"),
		hint(
			"Each function is as wide as its working time, on a CPU and off it, and stands under its caller. The kernel's are in italics. Click a function to zoom, or a cause to see only that.",
			!spent.flame.whole &&
				" This recording has no callers, and no place for a wait: appfp record --stacks adds them.",
		),
		flameTools(),
		flame.status,
		html("div", { class: "scroll" }, flame.boxes),
		flame.reading,
	);
	narrowFlame(null);
}
