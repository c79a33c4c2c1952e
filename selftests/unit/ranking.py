#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""What --rank takes its rates per, what it leaves out, and which phases it finds."""
import sys
from typing import Any

from support.traces import MS, Trace, as_json, run_tests, text


def started(*events: str) -> Trace:
    trace = Trace(events)
    trace.start(1, b"job")
    return trace


def ranked(trace: Trace) -> Any:
    program, = as_json(trace, "--rank")["programs"]
    return program


def words(trace: Trace) -> str:
    return " ".join(text(trace, "--rank").split())


def test_the_share_that_is_left_out_is_said() -> None:
    trace = started("user-share", "faults")
    for index in range(100):
        kernel = index // 25 % 2 * 12
        trace.run(1, 4 * MS, {"faults": kernel}, ticks=(16 - kernel, kernel))
    assert ranked(trace)["left_out_share"] == 0 and "leaves out" not in words(trace)
    trace.run(1, 500 * MS, {"faults": 0}, ticks=(9, 1))
    for ns, count in (40_000, 1000), (200_000, 300):
        for _ in range(count):
            trace.run(1, ns, {"faults": 0})
    assert ranked(trace)["left_out_share"] == 0.6
    for part in ("leaves out 60% of the CPU time", "50% in 1 of 1401 slices that a",
                 "4% in slices under 50 microseconds", "6% in slices in which no timer tick"):
        assert part in words(trace), words(trace)


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
