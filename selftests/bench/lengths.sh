#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The targets of Documentation/lengths.rst: many seeds on simulated slices, and then one run of each
# on the Intel model. It fails if a target is missed.
set -euo pipefail

status=0

# check WORDS TEST...
check() {
	if "${@:2}"; then
		echo "  $1: met"
	else
		echo "  $1: MISSED"
		status=1
	fi
}

holds() {
	awk "BEGIN { exit !($1) }"
}

# raw_events COUNT: lines of "CODE NAME", for events that any counter can count.
raw_events() {
	for ((i = 0; i < $1; i++)); do
		printf '%x r%04x\n' $(((i % 250 + 1) << 8 | 0x24 + i / 250 * 3)){,}
	done
}

# prepare CASE < EVENTS: its phases, the mean rates, and each event's name and r, planted first.
prepare() {
	cat >"$1.events"
	cut -d' ' -f1 "$1.events" | "$simulation" script "$1" >"$1.script"
	cut -d' ' -f1 "$1.events" | "$simulation" truth "$1" | paste -d' ' "$1.events" - |
		cut -d' ' -f2,4 >"$1.truth"
	awk -F'[ =]' '{ ms += $1; for (i = 2; i < NF; i += 2) sum[$i] += $1 * $(i + 1) }
		END { printf 1; for (code in sum) printf " %s=%f", code, sum[code] / ms; print "" }' \
		"$1.script" >"$1.mean"
}

names() {
	cut -d' ' -f2 "$1.events" | paste -sd,
}

# record CASE LAPS OPTION...
record() {
	drive default "$1.mean" >/dev/null
	appfp record -o "$1.bin" -e "$(names "$1")" "${@:3}" -- \
		drive phases "$1.script" "$2" >/dev/null
	install -m 644 "$1.bin" /mnt
}

in_guest() {
	insmod "$APPFP_KO"
	# The clock jumps while the guest waits for the host's files.
	cp ./*.script ./*.mean ./*.events /tmp
	cd /tmp
	perf stat -e instructions drive phases /dev/null 2>/dev/null
	record short 1 --repeat auto
	record weak 100 --until-stable --duration 150
	record strong 1
	perf stat -I 100 -x, -o strong.perf -e "task-clock,instructions,$(names strong)" \
		drive phases strong.script >/dev/null
	cp strong.perf /mnt
	exit
}

# ranking ARGUMENT...: lines of "NAME R SLICES", best first. An event that is not ranked has r = 0.
ranking() {
	"$reader" --rank --csv "$@" | awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		NR > 1 { print $at["event"], $at["r"] + 0, $at["slices"] + 0 }'
}

# planted_leaders CASE ARGUMENT...: how many of the first 10 were planted.
planted_leaders() {
	ranking "${@:2}" | awk 'NR == FNR { planted[$1] = NR <= 10; next }
		FNR <= 10 { right += planted[$1] } END { print right + 0 }' "$1.truth" -
}

# summary FILE KEY: the first number of that name.
summary() {
	"$reader" --json "$1" | grep -o "\"$2\": *[0-9]*" | awk -F: 'NR == 1 { print $2 + 0 }'
}

judge() {
	local right perf seconds runs error slices

	echo 'The Intel model, one run of each:'
	right=$(planted_leaders strong strong.bin --to 20)
	perf=$(planted_leaders strong strong.perf)
	seconds=$(($(summary strong.bin cpu_ns) / 1000000000))
	echo "strong, $seconds s: $right of the top 10 are planted; from perf stat -I 100, $perf"
	check 'the top 10 within 20 s' holds "$right == 10"
	right=$(planted_leaders weak weak.bin)
	seconds=$(($(summary weak.bin cpu_ns) / 1000000000))
	echo "weak, --until-stable: $right of the top 10 are planted after $seconds s"
	check 'it stops by itself, on the right 10' holds "$right == 10 && $seconds < 140"
	runs=$(summary short.bin runs)
	read -r error slices < <(ranking short.bin | awk 'NR == FNR { r[$1] = $2; next }
		{ sum += sqrt(($2 - r[$1]) ^ 2); if (!n++ || $3 < least) least = $3 }
		END { printf "%.3f %d\n", sum / n, least }' short.truth -)
	echo "short, --repeat auto: mean error of r $error after $runs runs; $slices slices or more"
	check 'r within 0.15 in 300 runs' holds "$error <= 0.15 && $runs <= 300 && $slices >= 15"
}

[[ ! ${APPFP_GUEST-} ]] || in_guest
. "$(dirname "$0")/../scripts/lib.sh"
need bench
simulation=$top/.build/selftests/bench/simulated/lengths reader=$top/.build/bin/appfp-read
build BIN=.build/bin tools "${simulation#"$top/"}"
"$simulation" simulate "${SEEDS:-21}" || status=1
mkdir -p "$top/.build/lengths"
cd "$top/.build/lengths"
raw_events 420 | prepare strong
raw_events 420 | prepare weak
raw_events 300 | prepare short
TESTS=none "$top/selftests/vm/guest" -k intel -i -t 1800 -d . /appfp/source/selftests/bench/lengths.sh
judge
exit $status
