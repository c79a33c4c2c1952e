#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# How well real programs and servers are recognised in a guest with no PMU. It fails if a target is
# missed. KEEP=DIR keeps the traces, which match/measure.py can then judge again.
. "$(dirname "$0")/../scripts/lib.sh"
# shellcheck source=causes/play.sh
. "$top/selftests/bench/causes/play.sh"

jobs=/appfp/source/selftests/bench/match

need recognition
# The servers are those of the benchmark of causes.
prepare causes
"$top/selftests/bench/match/inputs" "$work/inputs"
tar -C "$work/inputs" -cf "$work/inputs.tar" .
TESTS=none "$top/selftests/vm/guest" -i -t 3600 -d "$work" $jobs/job
TESTS=none "$top/selftests/vm/guest" -c 1 -t 3600 -d "$work" $jobs/servers "$programs" "$postgres"
if [[ ${KEEP-} ]]; then
	mkdir -p "$KEEP"
	cp -r "$work"/{known,unrelated,held-out,servers} "$KEEP"
fi
PATH=$top/.build/bin:$PATH "$top/selftests/bench/match/measure.py" programs "$work"
