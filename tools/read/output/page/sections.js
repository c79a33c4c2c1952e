// SPDX-License-Identifier: GPL-2.0-only
// The parts of the page in which there is nothing to choose.
/* global html, fill, hint, duration, percent, plural, blocks, scroller, table, report */
/* exported showCycles, showRecording, showSections */

const SMALLEST_PICTURE = 0.6;

function timeTable({ time, title }) {
	const parts = [
		["user", time.user_ns],
		["kernel", time.kernel_ns],
		["blocked", time.blocked_ns],
		["waiting for a CPU", time.waiting_ns],
	];
	const whole =
		time.blocked_ns === null ? 0 : time.cpu_ns + time.blocked_ns + time.waiting_ns;
	const cell = ns =>
		ns === null ? "unknown" : duration(ns) + (whole ? ` (${percent(ns / whole)})` : "");

	return (
		time.waiting_ns !== null && [
			html("h3", {}, `Where the time of ${title} went`),
			table(
				parts.map(([name]) => ({ name })),
				[parts.map(([, ns]) => cell(ns))],
			),
		]
	);
}

// With causes, the first screen has the times and the programs.
function showRecording(program) {
	const plain = program && !program.spent;

	fill(
		"recording",
		html("h2", {}, "The recording"),
		blocks(report.recording, "--summary"),
		plain && [timeTable(program), blocks(program.members, "--summary")],
		html("div", { class: "note" }, blocks(report.notes, "--rank")),
	);
}

function showCycles({ bottleneck_sentence: sentence, cycles, phases }) {
	const ofPhases = phases
		.filter(phase => phases.length > 1 && phase.bottleneck_sentence)
		.map(phase => ({ lead: `Phase ${phase.name}`, text: phase.bottleneck_sentence }));

	fill(
		"cycles",
		sentence && [
			html("h2", {}, "Where the cycles went"),
			hint(sentence),
			blocks([...cycles, ...ofPhases], "--rank"),
		],
	);
}

function picture(base64) {
	const image = html("img", {
		src: `data:image/svg+xml;base64,${base64}`,
		alt: "The graph of processes and objects. The tree below says the same.",
	});

	image.onload = () => {
		image.style.minWidth = `${SMALLEST_PICTURE * image.naturalWidth}px`;
	};
	return html("div", { class: "picture" }, scroller("Graph", image));
}

function showGraph(graph) {
	fill(
		"graph",
		html("h2", {}, "What it is made of"),
		hint(
			"Processes, and the files, pipes and sockets between them",
			report.inputs > 1 && `, in ${graph.input} alone`,
			". ",
			graph.gaps,
		),
		graph.svg ? picture(graph.svg) : html("p", {}, graph.obstacle),
		html(
			"details",
			graph.svg ? {} : { open: "" },
			html("summary", {}, "As a tree"),
			scroller("Tree", html("pre", {}, graph.tree.join("\n"))),
			graph.cut &&
				hint(
					`… and ${plural(graph.cut, "more line")}, which --graph prints.`,
				),
		),
	);
}

function showView(id, view, title, words) {
	fill(id, report[id] && [html("h2", {}, title), hint(words), blocks(report[id], view)]);
}

function showSections() {
	showView("functions", "--samples --top", "Hottest functions", "Where the samples fell.");
	showView(
		"match",
		"--match",
		"Match against the library",
		"A nearer candidate is more alike.",
	);
	showView(
		"profile",
		"--profile",
		"Profile",
		"Each process's work, and each object's traffic.",
	);
	if (report.graph) showGraph(report.graph);
}
