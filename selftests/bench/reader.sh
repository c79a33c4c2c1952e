#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The speed and the memory of appfp-read --rank on traces of several shapes, beside cat and md5sum
# on the same file. It fails if a bound is missed. MB sets the size, SHAPES chooses the shapes,
# and TRIES is how often each is read.
. "$(dirname "$0")/../scripts/lib.sh"

LEAST_MB_PER_SECOND=500
LEAST_SLICES_PER_SECOND=5000000
MOST_MB=100
TRIES=${TRIES:-3}
GENERATOR=.build/selftests/bench/simulated/traces

# measure COMMAND...: prints its CPU time in seconds and its memory in kB. Other work on the
# machine only adds time, so the least counts.
measure() {
	for ((try = 0; try < TRIES; try++)); do
		command time -o usage -f '%U %S %M' "$@" >/dev/null
		awk '{ print $1 + $2, $3 }' usage
	done | sort -n | sed -n 1p
}

compare() {
	local slices cat md5sum rank memory

	slices=$("$top/$GENERATOR" "$1" "$size" 2>&1 >trace) || die "$slices"
	read -r cat _ < <(measure cat trace)
	read -r md5sum _ < <(TRIES=1 measure md5sum trace)
	read -r rank memory < <(measure "$reader" trace --rank)
	awk "BEGIN {
		slow = $size / $rank < $LEAST_MB_PER_SECOND && $slices / $rank < $LEAST_SLICES_PER_SECOND
		large = $memory * 1024 / 1e6 >= $MOST_MB
		printf \"%-10s %7.0f %7.0f %7.0f %9.1f %7.0f%s%s\n\", \"$1\", $size / $cat,
			$size / $md5sum, $size / $rank, $slices / $rank / 1e6, $memory * 1024 / 1e6,
			slow ? \"  too slow\" : \"\", large ? \"  too large\" : \"\"
		exit slow || large }" || status=1
}

need compiler libraries bench
build BIN=.build/bin tools $GENERATOR
reader=$top/.build/bin/appfp-read size=${MB:-2000} status=0
export LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
echo "MB for each second of CPU time on $size MB; and of --rank, millions of slices and MB of memory:"
printf '%-10s %7s %7s %7s %9s %7s\n' Trace cat md5sum --rank Slices Memory
for shape in ${SHAPES:-rotating no-pmu cpus processes programs}; do
	compare "$shape"
done
exit $status
