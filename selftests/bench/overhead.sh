#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What a recording adds to a program, beside its peers in the same guest. It fails if a bound is
# missed. KERNELS chooses guests, and ROWS has patterns for the rows that overhead/job names:
#   KERNELS=6.1 ROWS='pingpong/default */discover' selftests/bench/overhead.sh
. "$(dirname "$0")/../scripts/lib.sh"

need bench
redis=$("$top/selftests/scripts/redis")
postgres=$("$top/selftests/scripts/postgres")
status=0
for kernel in ${KERNELS:-6.1 arm64 intel}; do
	TESTS=none "$top/selftests/vm/guest" -k "$kernel" -i -t 1800 \
		env "ROWS=${ROWS:-*}" "REDIS=$redis" "POSTGRES=$postgres" \
		sh /appfp/source/selftests/bench/overhead/job || status=$?
done
exit $status
