#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The time from a recording to the answer: appfp-read --rank, beside perf sched timehist -s and
# perf report, which say where the time goes off a CPU and on it. The three tools record each load
# in one guest, and their files are read here. It fails if appfp-read takes over a tenth of the time
# of the two. KEEP=DIR keeps the recordings, and uses those that are there.
. "$(dirname "$0")/../scripts/lib.sh"

MOST_PERCENT=10
TRIES=5
read -ra loads <<<"${LOADS:-pingpong:1 pingpong:10 forks:1 forks:10 compute:1 compute:10}"

# shellcheck disable=SC2016 # It is for the guest's shell.
RECORD='set -e; insmod $APPFP_KO; cat /proc/kallsyms >kallsyms; cp $(command -v load) .; cd /tmp
	for load; do
		words="/mnt/load ${load%:*} ${load#*:}"
		perf sched record -q -m 2048 -o $load.sched -- $words
		perf record -q -o $load.samples -- $words
		appfp record -o $load.trace -- $words 2>log || cat log >&2
		mv $load.* /mnt
	done >/dev/null'

# milliseconds COMMAND...: its CPU time. Other work on the machine only adds, so the least counts.
milliseconds() {
	local TIMEFORMAT='%3U %3S'

	for ((try = 0; try < TRIES; try++)); do
		{ time "$@" >answer 2>log; } 2>&1
		[[ -s answer ]] || die "$*: $(<log)"
	done | awk '!least || $1 + $2 < least { least = $1 + $2 } END { print 1000 * least }'
}

compare() {
	local waits functions rank symbols=(--force --kallsyms kallsyms)

	waits=$(milliseconds perf sched timehist -s -i "$1.sched" "${symbols[@]}")
	functions=$(milliseconds perf report --stdio -i "$1.samples" "${symbols[@]}")
	rank=$(milliseconds "$reader" "$1.trace" --rank --symbols .)
	awk "BEGIN {
		share = 100 * $rank / ($waits + $functions)
		slow = share > $MOST_PERCENT
		printf \"%-12s %9d %9d %9d %8.1f%%%s\n\", \"$1\", $waits, $functions, $rank, share,
			slow ? \"  over $MOST_PERCENT%\" : \"\"
		exit slow }" || status=1
}

need compiler libraries bench
build BIN=.build/bin tools
reader=$top/.build/bin/appfp-read status=0
export LC_ALL=C
work=${KEEP:-$(mktemp -d)}
[[ ${KEEP-} ]] || trap 'rm -rf "$work"' EXIT
mkdir -p "$work"
[[ -e $work/${loads[-1]}.trace ]] ||
	TESTS=none "$top/selftests/vm/guest" -k 6.1 -i -t 1800 -d "$work" sh -c "$RECORD" sh "${loads[@]}"
cd "$work"
echo "Milliseconds of CPU time to read the recording of LOAD:ROUNDS:"
printf '%-12s %9s %9s %9s %9s\n' Load timehist report --rank Share
for load in "${loads[@]}"; do
	compare "$load"
done
exit $status
