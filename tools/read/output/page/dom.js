// SPDX-License-Identifier: GPL-2.0-only
// Elements and numbers. The page's scripts are joined into one, and this is the first.
/* exported html, svg, fill, hint, choice, moreButton, floats */
/* exported count, duration, percent, signed, plural */
"use strict";

// A string among the children is a text node, so no name can become markup.
function build(node, attributes, children) {
	for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
	node.append(...children.flat(Infinity).filter(Boolean));
	return node;
}

function html(tag, attributes, ...children) {
	return build(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
	return build(
		document.createElementNS("http://www.w3.org/2000/svg", tag),
		attributes,
		children,
	);
}

// Replaces what a section holds, and hides it if that is nothing.
function fill(id, ...children) {
	const section = document.getElementById(id);

	section.replaceChildren();
	build(section, {}, children).hidden = !section.firstChild;
}

function hint(...children) {
	return html("p", { class: "hint" }, children);
}

// A row around a radio button, so that the arrow keys move between the rows of a group.
function choice(group, value, label, choose, ...cells) {
	const input = html("input", { type: "radio", name: group, value, "aria-label": label });

	// The address says what is chosen, so the browser must not restore the button on its own.
	input.autocomplete = "off";
	input.addEventListener("change", () => choose(input));
	return html("label", { class: "row", title: label }, input, cells);
}

// Fills `list` with draw(false), and returns a button that switches to draw(true) and back.
function moreButton(list, words, draw, drawn) {
	const button = html("button", { type: "button" });
	const show = all => {
		list.replaceChildren(...draw(all));
		button.textContent = all ? "Show fewer" : words;
		button.setAttribute("aria-expanded", all);
		button.onclick = () => {
			show(!all);
			drawn();
		};
	};

	show(false);
	return button;
}

function floats(base64) {
	const text = atob(base64);
	const bytes = new Uint8Array(text.length);

	for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
	return Array.from(new Float32Array(bytes.buffer));
}

function scaled(value, units) {
	const rounded = Number(value.toPrecision(3));
	const power = Math.max(
		0,
		Math.min(units.length - 1, Math.floor(Math.log10(Math.abs(rounded)) / 3)),
	);

	return Number((rounded / 1000 ** power).toPrecision(3)) + units[power];
}

// A rate per cycle can be too small for its zeros to be counted by eye, or to fit beside an axis.
function count(value) {
	if (value && Math.abs(value) < 0.001) return Number(value.toPrecision(3)).toExponential();
	return scaled(value, ["", " k", " M", " G", " T", " P"]);
}

function duration(ns) {
	const seconds = Math.round(ns / 1e9);

	if (seconds < 120) return ns ? scaled(ns, [" ns", " µs", " ms", " s"]) : "0 s";
	if (seconds < 7200)
		return (
			`${Math.floor(seconds / 60)} min` +
			(seconds % 60 ? ` ${seconds % 60} s` : "")
		);
	return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

function percent(share) {
	if (share > 0 && share < 0.01) return "<1%";
	return share > 0.99 && share < 1 ? ">99%" : `${Math.round(100 * share)}%`;
}

function signed(value) {
	return (value < 0 ? "−" : "+") + Math.abs(value).toFixed(2);
}

function plural(number, noun) {
	return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
