// SPDX-License-Identifier: GPL-2.0-only
// The marks on the axis of time, each with its text or with its number in a list.
/* global html, svg, scale, table, seconds */
/* exported marksIn, markLine, flags, flagsHeight, markList, MOST_LONG_MARKS */

const FLAG_HEIGHT = 16;
const FLAG_GAP = 4;
const MOST_FLAG_ROWS = 4;
const LETTER_WIDTH = 6.7;
// With more, their lines would hide the curves.
const MOST_LONG_MARKS = 16;

// Those in a stretch of time. Their numbers are the same in every chart.
function marksIn({ marks }, { start, end }) {
	return [...marks]
		.sort((a, b) => a.ns - b.ns)
		.map((mark, index) => ({ ...mark, number: index + 1 }))
		.filter(mark => mark.ns >= start && mark.ns <= end);
}

function markLine(mark, time, top, bottom) {
	const x = time(mark.ns);

	return svg("line", { class: `mark ${mark.kind}`, x1: x, x2: x, y1: top, y2: bottom });
}

// A label stands to the right of its line, unless it would then leave the chart. Any letter
// beyond Latin, Greek and Cyrillic may be twice as wide.
function flagAt(text, x, width) {
	const letters = [...text].reduce((sum, letter) => sum + (letter > "\u052f" ? 2 : 1), 0);
	const size = letters * LETTER_WIDTH + 2 * FLAG_GAP;
	const from = x + size <= width ? x : Math.max(0, x - size);

	return { text, from, to: from + size, row: 0 };
}

// Each text takes the first row that has room for it. Null if they do not all fit.
function textFlags(marks, time) {
	const ends = [];
	const placed = marks.map(mark => {
		const flag = flagAt(mark.text, time(mark.ns), time.to);

		while (ends[flag.row] > flag.from) flag.row++;
		ends[flag.row] = flag.to;
		return flag;
	});

	return ends.length <= MOST_FLAG_ROWS && Math.max(...ends) <= time.to ? placed : null;
}

// Marks that are too close for a number each share a label, such as "3–7".
function numberFlags(marks, time) {
	const placed = [];
	const flagOf = (first, last) => {
		const text = (first < last ? `${marks[first].number}–` : "") + marks[last].number;

		return { first, ...flagAt(text, time(marks[first].ns), time.to) };
	};

	marks.forEach((_, index) => {
		let flag = flagOf(index, index);

		while (placed.length && placed[placed.length - 1].to > flag.from)
			flag = flagOf(placed.pop().first, index);
		placed.push(flag);
	});
	return placed;
}

function flagsHeight(run, width) {
	const placed = textFlags(run.marks, scale(run.start, run.end, 0, width)) || [];

	return FLAG_HEIGHT * (1 + Math.max(0, ...placed.map(flag => flag.row)));
}

function flags(run, width) {
	const time = scale(run.start, run.end, 0, width);
	const texts = textFlags(run.marks, time);
	const bottom = flagsHeight(run, width);
	const top = flag => FLAG_HEIGHT * flag.row;

	// Numbers mean nothing without the list.
	for (const list of document.querySelectorAll("#marks")) list.open = list.open || !texts;
	return [
		run.marks.map((mark, index) =>
			markLine(mark, time, texts ? top(texts[index]) : 0, bottom),
		),
		(texts || numberFlags(run.marks, time)).map(flag =>
			svg(
				"text",
				{ class: "flag", x: flag.from + FLAG_GAP, y: top(flag) + 11 },
				flag.text,
			),
		),
	];
}

function markList({ marks, all_marks: all }) {
	const some = marks.length < all && `: ${marks.length} of ${all}, evenly chosen`;
	const columns = [
		{ name: "", right: true },
		{ name: "time", right: true },
		{ name: "kind" },
		{ name: "text" },
	];
	const rows = marksIn({ marks }, { start: 0, end: Infinity }).map(mark => [
		String(mark.number),
		seconds(mark.ns, 1e6),
		mark.kind,
		mark.text,
	]);

	return html(
		"details",
		{ id: "marks" },
		html("summary", {}, "Marks", some),
		table(columns, rows),
	);
}
