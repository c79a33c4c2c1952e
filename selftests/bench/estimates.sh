#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The errors of estimated totals beside perf stat's, and how often r's intervals hold the truth:
# over many seeds on simulated slices, and once on the Intel model. It fails if a bound is missed.
set -euo pipefail

# error TRUTH: the mean relative error, in percent, of the lines "EVENT TOTAL" on standard input.
error() {
	awk 'NR == FNR { if ($1 == "total") truth[$2] = $3; next }
		$1 in truth { sum += ($2 > truth[$1] ? $2 - truth[$1] : truth[$1] - $2) / truth[$1]; n++ }
		END { printf "%.3f", 100 * sum / n }' "$1" -
}

# measure EVENTS: runs the same phases under each tool. drive prints each run's true totals.
measure() {
	local events perf appfp

	events=$(head -1 "$1.phases" | tr ' ' '\n' | tail -n +3 | cut -d= -f1 |
		while read -r code; do printf 'r%04x\n' "0x$code"; done | paste -sd,)
	perf stat -x, -o "$1.perf" -e "$events" -- drive phases "$1.phases" >"$1.perf.truth"
	appfp record -o "$1.bin" -e "$events" -- drive phases "$1.phases" >"$1.truth" 2>"$1.log"
	perf=$(awk -F, '{ print $3, $1 }' "$1.perf" | error "$1.perf.truth")
	appfp=$(appfp-read "$1.bin" --rank --csv | awk -F, '{ print $6, $11 }' | error "$1.truth")
	awk -v n="$1" -v appfp="$appfp" -v perf="$perf" 'BEGIN {
		printf "%6d %9.2f%% %9.2f%% %10.2f%s\n", n, appfp, perf, appfp / perf,
			(appfp > 0.7 * perf ? "!" : "")
		exit appfp > 0.7 * perf }'
}

in_guest() {
	insmod "$APPFP_KO"
	drive default /dev/null >/dev/null
	# The clock jumps while the guest waits for the host's files, so none is read during a run.
	cp ./*.phases /tmp
	cd /tmp
	perf stat -o warm -- drive phases /dev/null
	appfp record -o warm.bin -- drive phases /dev/null 2>warm
	echo 'The mean error of the totals in one run on the Intel model:'
	printf '%6s %10s %10s %10s\n' Events appfp 'perf stat' Ratio
	for count in 16 64 256; do
		measure $count || status=1
	done
	exit $status
}

status=0
[[ ! ${APPFP_GUEST-} ]] || in_guest
. "$(dirname "$0")/../scripts/lib.sh"
need compiler libraries bench
simulation=.build/selftests/bench/simulated/estimates
runs=$top/.build/bench/estimates
build $simulation
"$top/$simulation" simulate || status=1
mkdir -p "$runs"
for count in 16 64 256; do
	"$top/$simulation" script $count >"$runs/$count.phases"
done
# On the host's clock, the model makes no events while the emulator is stalled in the PMU's driver.
TESTS=none "$top/selftests/vm/guest" -k intel -i -t 1800 -d "$runs" \
	/appfp/source/selftests/bench/estimates.sh || status=1
exit $status
