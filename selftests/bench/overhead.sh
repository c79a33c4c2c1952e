#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What a recording adds to a program, beside perf in the same guest. It fails if a bound is missed.
set -euo pipefail

# Enough for each tracer to empty its buffers several times while the clock runs.
ROUNDS=3
SOFTWARE=task-clock,page-faults,context-switches,cpu-migrations,minor-faults,major-faults

declare -A tracers=(
	[none]=''
	[perf record]='perf record -m 2048 -o perf.data -e raw_syscalls:* -e sched:sched_switch
		-e sched:sched_process_* --'
	[appfp --discover]='appfp record --discover --'
	[appfp --syscalls]='appfp record --syscalls --'
	[perf stat -I 5]="perf stat -I 5 -o perf.txt -e $SOFTWARE --"
	[appfp -e]="appfp record -e $SOFTWARE --"
	[appfp]='appfp record --'
)

# measure TRACER LOAD: prints the microseconds of one round.
measure() {
	local took

	# shellcheck disable=SC2086 # A tracer is a list of words.
	if ! took=$(${tracers[$1]} load "$2" $ROUNDS 2>log) ||
		grep -v 'nothing lost' log | grep -qi lost; then
		cat log >&2
		return 1
	fi
	echo $((took / ROUNDS))
}

# compare LOAD PEER [TRACER PERCENT]...: no TRACER may add more than PERCENT of what PEER adds.
compare() {
	local load=$1 bare peer took

	bare=$(measure none "$load")
	peer=$(measure "$2" "$load")
	peer=$((peer - bare))
	printf '%-9s %8d  %-17s %8d\n' "$load" "$bare" "$2" $peer
	while shift 2 && (($#)); do
		took=$(measure "$1" "$load")
		took=$((took - bare))
		printf '%-9s %8s  %-17s %8d  %6d%%' '' '' "$1" $took $((100 * took / peer))
		if [[ $2 ]] && ((100 * took > $2 * peer)); then
			printf '  over %d%%' "$2"
			status=1
		fi
		echo
	done
}

in_guest() {
	status=0
	set -f
	insmod "$APPFP_KO"
	# The first run reads the programs from the host, and the clock jumps meanwhile.
	for tracer in 'perf record' appfp; do
		${tracers[$tracer]} true 2>/dev/null
	done
	echo 'Thousands of instructions in one round, on Linux 6.1 in QEMU:'
	printf '%-9s %8s  %-17s %8s  %s\n' Load Bare Tracer Added 'Of peer'
	for load in files pingpong; do
		compare $load 'perf record' 'appfp --discover' 20 'appfp --syscalls' 50
	done
	for load in compute pingpong; do
		compare $load 'perf stat -I 5' 'appfp -e' '' appfp ''
	done
	exit $status
}

[[ ! ${APPFP_GUEST-} ]] || in_guest
. "$(dirname "$0")/../scripts/lib.sh"
need bench
TESTS=none "$top/selftests/vm/guest" -k 6.1 -i /appfp/source/selftests/bench/overhead.sh
