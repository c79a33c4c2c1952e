#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Slows Redis, PostgreSQL and nginx down while they serve, or only varies their load, and prints what
# --watch reports. It fails on a miss or a false alarm. SCENES, KEEP and KERNEL are as in causes.sh.
# GUEST_OPTIONS='' gives the guest two CPUs and the host's clock.
. "$(dirname "$0")/../scripts/lib.sh"
# shellcheck source=causes/play.sh
. "$top/selftests/bench/causes/play.sh"

prepare watch
# A clock that counts instructions skips idle time, and does not see a busy host.
read -ra options <<<"${GUEST_OPTIONS--i -S 3}"
play "${options[@]}"
judge
