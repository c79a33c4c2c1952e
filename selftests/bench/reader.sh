#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The speed and the memory of appfp-read on simulated traces. It fails if a bound is missed.
# PARTS chooses among these, and TRIES is how often each trace is read:
#   rank   --rank on several shapes, beside release 0.1.0, which is built from git. MB sets the size,
#          and SHAPES chooses the shapes.
#   names  the memory of --rank and --match with 33,000 programs
#   diff   --diff of a machine with 256 CPUs, beside --rank of the same two traces
. "$(dirname "$0")/../scripts/lib.sh"

RELEASE=6638193
# As a multiple of that release's speed, on two cores. The goal is 2.
LEAST_SPEED=0.9
MOST_MB=120
MOST_MB_FOR_NAMES=150
MOST_DIFF_TIMES=2
TRIES=${TRIES:-3}
GENERATOR=.build/selftests/bench/simulated/traces

# shellcheck disable=SC2317 # entry calls it.
build_release() {
	git -C "$top" archive "$RELEASE" | tar -x
	submake BIN=.build/bin .build/bin/appfp-read "$GENERATOR"
}

# generate SHAPE MEGABYTES [TREE]: writes the file `trace`, and sets $slices.
generate() {
	slices=$("${3:-$top}/$GENERATOR" "$1" "$2" 2>&1 >trace) || die "$slices"
}

# measure COMMAND...: sets $seconds, $cpu_seconds and $mb of memory. Other work on the machine only
# adds time, so the quickest try counts.
measure() {
	rm -f usage
	for ((try = 0; try < TRIES; try++)); do
		command time -a -o usage -f '%e %U %S %M' "$@" >/dev/null
	done
	read -r seconds cpu_seconds mb < <(awk '{ print $1, $2 + $3, $4 * 1024 / 1e6 }' usage | sort -n)
}

# miss CONDITION WORDS: adds the words to the line if awk finds the condition true.
miss() {
	awk "BEGIN { exit !($1) }" || return 0
	printf '  %s' "$2"
	status=1
}

speed() {
	awk "BEGIN { print $slices / $1 / 1e6 }"
}

# Each release reads its own format. 0.1.0 has no shape `default`, so `cpus` stands in for it.
part_rank() {
	local release before

	release=$(entry "release-$RELEASE" build_release)
	echo "Millions of slices a second on $size MB, the same for a second of CPU time, and MB of memory:"
	printf '%-10s %7s %7s %7s %7s\n' Trace 0.1.0 --rank 'By CPU' Memory
	for shape in ${SHAPES:-rotating no-pmu cpus processes programs default}; do
		generate "${shape/default/cpus}" "$size" "$release"
		measure "$release/.build/bin/appfp-read" trace --rank
		before=$(speed "$seconds")
		generate "$shape" "$size"
		measure "$reader" trace --rank
		printf '%-10s %7.2f %7.2f %7.2f %7.0f' "$shape" "$before" "$(speed "$seconds")" \
			"$(speed "$cpu_seconds")" "$mb"
		miss "$(speed "$seconds") < $LEAST_SPEED * $before" 'too slow'
		miss "$mb >= $MOST_MB" 'too large'
		echo
	done
}

part_names() {
	echo "MB of memory with 33,000 programs, of 5 slices each:"
	mkdir library
	for shape in names:21 names-pmu:23; do
		generate "${shape%:*}" "${shape#*:}"
		"$reader" trace --fingerprint --program program7 --name job -o "library/$shape.fp" \
			>/dev/null
		for view in --rank --match=library; do
			TRIES=1 measure "$reader" trace $view
			printf '%-10s %-7s %7.0f' "${shape%:*}" ${view%=*} "$mb"
			miss "$mb > $MOST_MB_FOR_NAMES" 'too large'
			echo
		done
	done
}

part_diff() {
	local rank

	echo "Seconds for two traces of 256 CPUs and 2,000 programs:"
	printf '%-10s %7s %7s\n' Each --rank --diff
	for each in 1 10 30; do
		generate large $each
		measure "$reader" trace trace --rank
		rank=$seconds
		measure "$reader" trace --diff trace
		printf '%-10s %7.2f %7.2f' "$each MB" "$rank" "$seconds"
		miss "$seconds > $MOST_DIFF_TIMES * $rank" 'too slow'
		echo
	done
}

need compiler libraries bench
build BIN=.build/bin tools $GENERATOR
reader=$top/.build/bin/appfp-read size=${MB:-500} status=0
export LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
for part in ${PARTS:-rank names diff}; do
	case $part in
	rank) part_rank ;;
	names) part_names ;;
	diff) part_diff ;;
	*) die "no part is called $part" ;;
	esac
done
exit $status
