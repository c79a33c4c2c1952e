#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The targets of Documentation/performance.rst: many seeds on simulated slices, and then one run of
# each on the Intel model. It fails if a target is missed. SEEDS sets the number of seeds, and CASES
# chooses among the model's runs: strong, weak and short.
set -euo pipefail

SIMULATION=.build/selftests/bench/simulated/lengths
# The model tells events apart by event and unit mask alone, and no other event has one of these.
PLANTED=(2c4 8d1 8c4 20d1 1d1 3f24 183 208 20c4 1c5)

status=0

# check WORDS CONDITION
check() {
	if awk "BEGIN { exit !($2) }"; then
		echo "  $1: met"
	else
		echo "  $1: MISSED"
		status=1
	fi
}

# raw_events COUNT: lines of "CODE NAME", for events that any counter can count.
raw_events() {
	for ((i = 0; i < $1; i++)); do
		printf '%x r%04x\n' $(((i % 250 + 1) << 8 | 0x24 + 3 * (i / 250))){,}
	done
}

# The same for each code that an event of the CPU has, except that of the reference.
native_events() {
	local code

	{
		printf '0x%s\n' "${PLANTED[@]}"
		appfp events --csv | grep -oP ',4,\K0x[0-9a-f]+'
	} | while read -r code; do
		printf '%x r%04x\n' $((code & 0xffff)){,}
	done | awk '$1 != "c0" && !seen[$1]++'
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
	appfp record -o "$1.bin" "${@:3}" -- drive phases "$1.script" "$2" >/dev/null
	install -m 644 "$1.bin" /mnt
}

# Naming the planted events first only gives them the names that perf has for them.
record_strong() {
	native_events | prepare strong
	record strong 1 -e "$(names strong | cut -d, -f1-${#PLANTED[@]}),all"
	perf stat -I 100 -x, -o strong.perf -e "task-clock,instructions,$(names strong)" \
		drive phases strong.script >/dev/null
	cp strong.perf strong.truth /mnt
}

in_guest() {
	simulation=$APPFP_SOURCE/$SIMULATION
	insmod "$APPFP_KO"
	# The clock jumps while the guest waits for the host's files.
	cp ./*.script ./*.mean ./*.events /tmp
	cd /tmp
	perf stat -e instructions drive phases /dev/null 2>/dev/null
	[[ $1 != *short* ]] || record short 1 -e "$(names short)" --repeat auto
	[[ $1 != *weak* ]] || record weak 100 -e "$(names weak)" --until-stable --duration 150
	[[ $1 != *strong* ]] || record_strong
	exit
}

# ranking ARGUMENT...: lines of "NAME R SLICES", best first. An event that is not ranked has r = 0.
ranking() {
	"$reader" --rank --csv "$@" | awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		NR > 1 { print $at["event"], $at["r"] + 0, $at["slices"] + 0 }'
}

# planted_leaders CASE ARGUMENT...: how many of the first 10 were planted. INST_RETIRED:ALL counts
# the reference itself on the model, so its r of 1 is right, and the table folds it away.
planted_leaders() {
	ranking "${@:2}" | grep -v '^INST_RETIRED:ALL ' |
		awk 'NR == FNR { planted[$1] = NR <= 10; next }
			FNR <= 10 { right += planted[$1] } END { print right + 0 }' "$1.truth" -
}

# summary FILE KEY: the first number of that name.
summary() {
	"$reader" --json "$1" | grep -o "\"$2\": *[0-9]*" | awk -F: 'NR == 1 { printf "%.0f\n", $2 }'
}

judge_strong() {
	local right perf ms

	right=$(planted_leaders strong strong.bin)
	perf=$(planted_leaders strong strong.perf)
	ms=$(($(summary strong.bin cpu_ns) / 1000000))
	echo "strong, -e all ($(ranking strong.bin | wc -l) events): $right of the top 10 are" \
		"planted after $ms ms; from perf stat -I 100, $perf"
	check 'the top 10 within 20 s' "$right == 10 && $ms <= 20000"
}

judge_weak() {
	local right ms

	right=$(planted_leaders weak weak.bin)
	ms=$(($(summary weak.bin cpu_ns) / 1000000))
	echo "weak, --until-stable: $right of the top 10 are planted after $ms ms"
	check 'it stops by itself, on the right 10' "$right == 10 && $ms < 140000"
}

judge_short() {
	local runs error slices

	runs=$(summary short.bin runs)
	read -r error slices < <(ranking short.bin | awk 'NR == FNR { r[$1] = $2; next }
		{ sum += sqrt(($2 - r[$1]) ^ 2); if (!n++ || $3 < least) least = $3 }
		END { printf "%.3f %d\n", sum / n, least }' short.truth -)
	echo "short, --repeat auto: mean error of r $error after $runs runs; $slices slices or more"
	check 'r within 0.15 in 300 runs' "$error <= 0.15 && $runs <= 300 && $slices >= 15"
}

[[ ! ${APPFP_GUEST-} ]] || in_guest "$@"
. "$(dirname "$0")/../scripts/lib.sh"
need bench
cases=${CASES:-strong weak short}
simulation=$top/$SIMULATION reader=$top/.build/bin/appfp-read
build BIN=.build/bin tools "$SIMULATION"
"$simulation" simulate "${SEEDS:-21}" || status=1
mkdir -p "$top/.build/lengths"
cd "$top/.build/lengths"
raw_events 420 | prepare weak
raw_events 300 | prepare short
echo 'The Intel model, one run of each:'
TESTS=none "$top/selftests/vm/guest" -k intel -i -t 3600 -d . \
	/appfp/source/selftests/bench/lengths.sh "$cases"
[[ $cases != *strong* ]] || judge_strong
[[ $cases != *weak* ]] || judge_weak
[[ $cases != *short* ]] || judge_short
exit $status
