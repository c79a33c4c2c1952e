#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What --report costs beside --rank, and how large and how slow to open its page is, for generated
# traces. The first is an hour with 300 events. It fails if a page is over 5 MB or 2 s.
. "$(dirname "$0")/../scripts/lib.sh"

need compiler libraries unit
generator=.build/selftests/bench/simulated/traces
build tools $generator
cd "$top"
PYTHONPATH=selftests/unit PYTHONPYCACHEPREFIX=.build/python \
	selftests/bench/report/pages.py ./appfp-read $generator
