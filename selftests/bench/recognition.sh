#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# How well real programs are recognised in a guest with no PMU. It fails if a target is missed.
. "$(dirname "$0")/../scripts/lib.sh"

need compiler libraries download guest x86 recognition
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$top/selftests/bench/match/inputs" "$work/inputs"
tar -C "$work/inputs" -cf "$work/inputs.tar" .
TESTS=none "$top/selftests/vm/guest" -i -t 3600 -d "$work" /appfp/source/selftests/bench/match/job
PATH=$top/.build/bin:$PATH "$top/selftests/bench/match/measure.py" programs "$work"
