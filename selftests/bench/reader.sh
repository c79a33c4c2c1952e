#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The speed and the memory of appfp-read on simulated traces. It fails if a bound is missed.
# PARTS chooses among these, and TRIES is how often each trace is read:
#   rank   --rank on several shapes, beside md5sum. MB sets the size, and SHAPES chooses the shapes.
#   names  the memory of --rank and --match with 33,000 programs
#   diff   --diff of a machine with 256 CPUs, beside --rank of the same two traces
. "$(dirname "$0")/../scripts/lib.sh"

# In millions of slices a second. Those of a whole machine are twice the speed of 0.1.0.
declare -A LEAST_SPEED=([rotating]=2.9 [no-pmu]=2.4
	[cpus]=4.4 [processes]=3.5 [programs]=4.8 [default]=4.4)
MOST_MB=100
MOST_MB_FOR_NAMES=150
MOST_DIFF_TIMES=2
TRIES=${TRIES:-3}
GENERATOR=.build/selftests/bench/simulated/traces

# generate SHAPE MEGABYTES: writes the file `trace`, and sets $slices.
generate() {
	slices=$("$top/$GENERATOR" "$@" 2>&1 >trace) || die "$slices"
}

# measure COMMAND...: sets $seconds of CPU time and $mb of memory. Other work on the machine only
# adds time, so the least counts.
measure() {
	rm -f usage
	for ((try = 0; try < TRIES; try++)); do
		command time -a -o usage -f '%U %S %M' "$@" >/dev/null
	done
	read -r seconds mb < <(awk '{ print $1 + $2, $3 * 1024 / 1e6 }' usage | sort -n)
}

# miss CONDITION WORDS: adds the words to the line if awk finds the condition true.
miss() {
	awk "BEGIN { exit !($1) }" || return 0
	printf '  %s' "$2"
	status=1
}

speed() {
	awk "BEGIN { print $slices / $seconds / 1e6 }"
}

part_rank() {
	echo "Millions of slices for each second of CPU time on $size MB, and MB of memory:"
	printf '%-10s %7s %7s %7s\n' Trace md5sum --rank Memory
	for shape in ${SHAPES:-rotating no-pmu cpus processes programs default}; do
		generate "$shape" "$size"
		TRIES=1 measure md5sum trace
		printf '%-10s %7.2f' "$shape" "$(speed)"
		measure "$reader" trace --rank
		printf ' %7.2f %7.0f' "$(speed)" "$mb"
		miss "$(speed) < ${LEAST_SPEED[$shape]:-0}" 'too slow'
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

	echo "Seconds of CPU time for two traces of 256 CPUs and 2,000 programs:"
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
