#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Plants causes of slowness in unmodified Debian programs, and prints what appfp's default recording
# names first. It fails on a miss. SCENES='a b' chooses scenes, KEEP=DIR keeps their traces, and
# KERNEL chooses a stock x86 guest.
. "$(dirname "$0")/../scripts/lib.sh"
# shellcheck source=causes/play.sh
. "$top/selftests/bench/causes/play.sh"

DISK_IOPS=60

prepare causes
play -D ext4 -s $DISK_IOPS
judge
