#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The CPU time of each view of appfp-read on a trace, and on one with ten times the slices,
# processes, objects and samples. It fails if the second takes over MOST times as long.
# MB sets the smaller size, and VIEWS is a pattern that chooses among the rows.
. "$(dirname "$0")/../scripts/lib.sh"

# A larger trace also fits less well in the CPU's caches. Quadratic time would give 100.
MOST=20
TRIES=3
GENERATOR=.build/selftests/bench/simulated/traces

# The shape of the trace, and the options. BEFORE is the trace itself.
views=(
	'discovery --summary'
	'discovery --summary --by process --all'
	'discovery --rank'
	'discovery --rank --by process'
	'discovery --series --csv'
	'discovery --samples --csv'
	'discovery --samples --top'
	'discovery --actions'
	'discovery --graph'
	'discovery --graph --all'
	'discovery --graph --dot'
	'discovery --graph --json'
	'discovery --profile'
	'discovery --profile --json'
	'discovery --fingerprint --name app -o out.fp'
	'discovery --match library'
	'discovery --diff BEFORE'
	'discovery --watch library'
	'discovery --report -o out.html'
	'discovery --timeline -o out.json'
	'processes --rank'
	'processes --match library'
	'processes --diff BEFORE'
	'processes --watch library'
	'processes --report -o out.html'
	'default --rank'
	'default --summary --json'
	'default --series --csv'
	'default --report -o out.html'
	'default --timeline -o out.json'
	'large --rank'
	'large --rank --json'
	'large --diff BEFORE'
	'large --watch library'
	'names --rank'
	'names --match library'
	'names --diff BEFORE'
	'rotating --fingerprint --name app -o out.fp'
	'rotating --watch library'
	'rotating --report -o out.html'
)

# milliseconds FILE OPTION...
milliseconds() {
	local TIMEFORMAT='%3U %3S' times options=("${@:2}")

	cat "$1" >/dev/null
	rm -f out.*
	times=$({ time "$reader" "$1" "${options[@]/BEFORE/$1}" >/dev/null 2>log; } 2>&1) ||
		die "$*: $(<log)"
	awk '{ printf "%d\n", 1000 * ($1 + $2) }' <<<"${times//,/.}"
}

# measure SHAPE OPTION...: other work on the machine only adds time, so the least time counts.
measure() {
	local small large took try

	for ((try = 0; try < TRIES; try++)); do
		took=$(milliseconds "$1.1" "${@:2}")
		small=$((try && small < took ? small : took))
		took=$(milliseconds "$1.10" "${@:2}")
		large=$((try && large < took ? large : took))
		((large > MOST * small)) || break
	done
	printf '%-10s %-42s %7d %7d %6d.%d' "$1" "${*:2}" $small $large \
		$((large / small)) $((10 * large / small % 10))
	if ((large > MOST * small)); then
		printf '  over %d' $MOST
		status=1
	fi
	echo
}

need compiler libraries
build BIN=.build/bin tools $GENERATOR
reader=$top/.build/bin/appfp-read size=${MB:-10} status=0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir library
for shape in discovery processes default large names rotating; do
	for times in 1 10; do
		"$top/$GENERATOR" $shape $((times * size)) >$shape.$times 2>log || die "$(<log)"
	done
done
"$reader" rotating.1 --fingerprint --name app -o library/app.fp >/dev/null
"$reader" processes.1 --fingerprint --program program0 --name job -o library/job.fp >/dev/null

echo "Milliseconds of CPU time for $size MB and $((10 * size)) MB:"
printf '%-10s %-42s %7s %7s %8s\n' Trace View Small Large Ratio
for view in "${views[@]}"; do
	read -ra words <<<"$view"
	[[ ! $view =~ ${VIEWS:-.} ]] || measure "${words[@]}"
done
exit $status
