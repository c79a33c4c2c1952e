#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What --stacks costs beside perf's DWARF call graphs, and how many of its stacks are whole in Debian's
# programs. It fails if a bound is missed. PARTS chooses among 'cost whole', and KEEP=DIR keeps the
# traces of the second.
. "$(dirname "$0")/../scripts/lib.sh"

jobs=/appfp/source/selftests/bench/stacks

cost() {
	TESTS=none "$top/selftests/vm/guest" -i -t 3600 "$jobs/cost"
}

whole() {
	local redis postgres

	redis=$("$top/selftests/scripts/redis")
	postgres=$("$top/selftests/scripts/postgres")
	TESTS=none "$top/selftests/vm/guest" -t 3600 -D ext4 ${KEEP:+-d "$KEEP"} \
		"$jobs/whole" "$redis" "$postgres"
}

need compiler libraries download guest x86 ext4 bench stacks
status=0
[[ ${PARTS:-cost} != *cost* ]] || cost || status=$?
[[ ${PARTS:-whole} != *whole* ]] || whole || status=$?
((!status))
