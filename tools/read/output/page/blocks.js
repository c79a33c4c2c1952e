// SPDX-License-Identifier: GPL-2.0-only
// Draws the sentences and tables of a view's document, as page_blocks() gives them.
/* global html, shareBar */
/* exported blocks, scroller, table */

const LONG_CELL = 40;
// On a narrow screen, a table with more columns shows each row as a list of labelled values.
const MOST_NARROW_COLUMNS = 5;

function scroller(label, ...children) {
	return html("div", { class: "scroll", role: "group", "aria-label": label }, children);
}

function table(columns, rows) {
	const align = index => ({ class: columns[index].right ? "right" : "" });
	const cell = (content, index) =>
		html(
			"td",
			{
				...(content.length > LONG_CELL ? { class: "long" } : align(index)),
				"data-label": columns[index].name,
			},
			content,
		);

	return scroller(
		"Table",
		html(
			"table",
			{ class: columns.length > MOST_NARROW_COLUMNS ? "wide" : "" },
			html(
				"tr",
				{},
				columns.map((column, index) =>
					html("th", align(index), column.name),
				),
			),
			rows.map(row => html("tr", {}, row.map(cell))),
		),
	);
}

function tableBlock({ columns, cells, folded }, view) {
	const shares = columns[0].name === "share";
	const rows = [];

	for (let i = 0; i < cells.length; i += columns.length)
		rows.push([
			...(shares ? [shareBar(parseFloat(cells[i]) / 100)] : []),
			...cells.slice(i, i + columns.length),
		]);
	return [
		rows.length && table(shares ? [{ name: "" }, ...columns] : columns, rows),
		folded &&
			html(
				"p",
				{ class: "note" },
				`… and ${folded} more, which `,
				html("code", {}, `${view} --all`),
				" shows.",
			),
	];
}

// `view` is the option of appfp-read that prints the same.
function blocks(list, view) {
	return list.map(block => {
		if ("heading" in block) return html("h3", {}, block.heading);
		if (block.columns) return tableBlock(block, view);
		if (!block.lead.trim()) return html("p", {}, block.text);
		return html(
			"div",
			{ class: "labelled" },
			html("span", {}, block.lead.trim()),
			html("span", {}, block.text),
		);
	});
}
