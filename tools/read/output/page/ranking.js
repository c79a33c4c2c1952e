// SPDX-License-Identifier: GPL-2.0-only
// The ranking as signed bars or, for a program that has none, its events' rates.
/* global html, fill, hint, choice, moreButton, count, signed, plural */
/* global blocks, span, shareBar, hueOf, chosen, chooseEvent, markChosen */
/* exported showRanking, eventList, eventChoice */

const FIRST_ROWS = 11;
const LEAST_OF_A_SIGN = 4;

function isFollower(event) {
	return "row" in event && event.row !== event.name;
}

// The events that have a row of their own and, with `all`, each one's family under it. The chosen
// event is always listed.
function byFamily(events, all) {
	const families = new Map(events.map(event => [event.name, []]));

	for (const event of events)
		if (all || !isFollower(event) || event === chosen.event)
			(families.get(event.row) || families.get(event.name)).push(event);
	return [...families.values()].flat();
}

// The first rows, and the best of each sign: events that come with progress may be dozens.
function firstRows(events, most) {
	const seen = { slow: 0, fast: 0, plain: LEAST_OF_A_SIGN };

	return events.filter(
		(event, index) =>
			++seen[hueOf(event)] <= LEAST_OF_A_SIGN ||
			index < most ||
			event === chosen.event,
	);
}

// Rows for the best events or for all, with a line where some are passed over.
function rowsOf(events, most, all, makeRow) {
	const listed = byFamily(events, all);
	const shown = all ? listed : firstRows(listed, most);

	return shown.map((event, index) => {
		const row = makeRow(event);

		row.classList.toggle(
			"later",
			index > 0 && listed[listed.indexOf(event) - 1] !== shown[index - 1],
		);
		return row;
	});
}

// A list of them, and a button if that leaves some out. Only census() gives their number.
function eventList(label, events, most, makeRow) {
	const list = html("div", { role: "radiogroup", "aria-label": label });
	const button = moreButton(
		list,
		"Show every event",
		all => rowsOf(events, most, all, makeRow),
		markChosen,
	);

	return [list, list.children.length < events.length && button];
}

function eventChoice(group, event, label, ...cells) {
	const row = choice(group, event.name, label, input => chooseEvent(event, input), cells);

	row.classList.add(hueOf(event));
	row.classList.toggle("follower", isFollower(event));
	return row;
}

function who(event, badge) {
	return html(
		"span",
		{ class: "who" },
		html("span", { class: "name" }, event.name),
		badge && html("span", { class: "badge" }, badge),
	);
}

function familyBadge(program, event) {
	const others = program.events.filter(other => other.row === event.name).length - 1;

	if (event.row !== event.name) return "";
	return [event.family === program.reference && "restates", others && `+${others}`]
		.filter(Boolean)
		.join(" ");
}

function rankedRow(program, event) {
	const place = r => (r + 1) / 2;
	const interval = `${signed(event.low)} to ${signed(event.high)}`;

	return eventChoice(
		"ranking",
		event,
		`${event.name}: r ${signed(event.r)}, from ${interval}`,
		who(event, familyBadge(program, event)),
		html(
			"span",
			{ class: "track" },
			html("span", { class: "zero" }),
			span("bar", 0.5, place(event.r)),
			span("interval", place(event.low), place(event.high)),
		),
		html("span", { class: "right" }, signed(event.r)),
		html("span", { class: "right aside bounds" }, interval),
	);
}

function rankedHead(program) {
	const [left, right] = program.user_share ? ["kernel", "user"] : ["slower", "faster"];
	const word = text => html("span", { class: "word" }, text);

	return html(
		"div",
		{ class: "row head" },
		html("span", {}, "event"),
		html(
			"span",
			{ class: "ends" },
			html("span", {}, "−1", word(` ${left}`)),
			html("span", {}, word(`${right} `), "+1"),
		),
		html("span", { class: "right" }, "r"),
		html("span", { class: "right aside bounds" }, "95% interval"),
	);
}

// How the rows of a list come from the number of events that "The recording" gives.
function census(program, events, done) {
	const calls = events.filter(event => event.name.startsWith("syscalls:")).length;
	const counted = plural(program.counted_events, "counted event");
	const sum = calls ? ` and ${plural(calls, "system call")}, ${events.length} in all` : "";

	return !program.cut && `${done}: ${events.length - calls} of the ${counted}${sum}. `;
}

function ranked(program) {
	return [
		html("h2", {}, `Events that move with ${program.reference}`),
		hint(
			census(program, program.events, "Ranked"),
			"Bars to the left mark events that are frequent while the program is slow.",
			" A grey bar's interval includes zero.",
			program.events.some(isFollower) &&
				" +N: more events are proportional to it.",
		),
		rankedHead(program),
		eventList("Ranking", program.events, FIRST_ROWS, event =>
			rankedRow(program, event),
		),
	];
}

function rates(program) {
	const events = program.unranked.filter(event => event.plot && event.per_cpu_second > 0);
	const row = event =>
		eventChoice(
			"ranking",
			event,
			`${event.name}: ${count(event.per_cpu_second)} per CPU second`,
			who(event),
			shareBar(event.total / events[0].total),
			html("span", { class: "right" }, count(event.per_cpu_second)),
			html("span", { class: "right aside" }, count(event.total)),
		);

	return [
		html("h2", {}, "How often each event occurred"),
		hint(
			events.length && census(program, events, "Occurred"),
			events.length ? "These are rates, and no ranking." : "No event occurred.",
		),
		events.length &&
			html(
				"div",
				{ class: "rates" },
				html(
					"div",
					{ class: "row head" },
					html("span", {}, "event"),
					html("span", { class: "gauge" }),
					html("span", { class: "right" }, "per CPU second"),
					html("span", { class: "right aside" }, "total"),
				),
				eventList("Rates", events, FIRST_ROWS, row),
			),
	];
}

function showRanking(program) {
	fill(
		"ranking",
		program.events.length ? ranked(program) : rates(program),
		html(
			"div",
			{ class: "note" },
			blocks(program.advice, "--rank"),
			program.cut &&
				html(
					"p",
					{},
					`The page has no room for ${plural(program.cut, "more event")}: see --rank --all.`,
				),
		),
	);
}
