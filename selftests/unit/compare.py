#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""appfp-read --diff: planted changes are found, and nothing else is."""
import json
import sys
from pathlib import Path

from support.traces import MS, Trace, as_json, read, run_tests, text
from support.workload import EVENTS, command, enrolled, saved, without_pmu, work

BEFORE = saved("before", command().data)


def changes(trace: Trace, before: str) -> dict[str, int]:
    program, = as_json(trace, "--diff", before)["programs"]
    return {row["name"]: round(row["change_percent"]) for row in program["measures"]
            if row["changed"]}


def gate(trace: Trace, before: str, percent: str) -> int:
    return read(trace.data, "--diff", before, "--fail-above", percent).returncode


def repeated(*lengths: int, factor: float = 1) -> Trace:
    trace = Trace(EVENTS)
    for thread, slices in enumerate(lengths, 1):
        trace.start(thread, b"job")
        work(trace, thread, slices, phase=2, factors={"misses": factor})
        trace.exit(thread, 0)
    return trace


def test_one_run_a_side_finds_a_slowdown_and_its_event() -> None:
    slow = command(800, 0.5, 100, b"renamed", {"misses": 4})
    for before in BEFORE, enrolled("job", command()):
        assert changes(slow, before) == {"elapsed": 100, "cpu-time": 100, "cycles": 100,
                                         "misses": 300}
        assert changes(command(404), before) == {}
    assert "assume a usual one" in text(slow, "--diff", BEFORE)


def test_gate() -> None:
    longer = command(500)
    assert [gate(longer, BEFORE, limit) for limit in ("10", "10%", "30", "x")] == [3, 3, 0, 2]
    assert gate(command(300), BEFORE, "0") == gate(command(404), BEFORE, "0") == 0
    longer.lose(1)
    assert gate(longer, BEFORE, "30") == 1


def test_spread_between_runs_decides() -> None:
    steady = saved("steady", repeated(100, 100, 100, 100).data)
    assert changes(repeated(108, 108, 108, 108), steady)["cpu-time"] == 8
    assert changes(repeated(80, 160, 100, 180), steady) == {}


def test_an_event_alone_needs_more_than_one_run() -> None:
    assert "unconfirmed" in text(command(factors={"misses": 4}), "--diff", BEFORE)
    assert changes(command(factors={"misses": 4}), BEFORE) == {}
    assert changes(repeated(100, 100, factor=4),
                   saved("twice", repeated(100, 100).data)) == {"misses": 300}


def test_time_that_the_machine_took_is_no_change() -> None:
    before = saved("no-pmu", without_pmu(400).data)
    stalled = without_pmu(400)
    stalled.run(1, 2000 * MS, {"syscalls": 0, "progress": 0})
    assert changes(stalled, before) == {}
    assert gate(without_pmu(700), before, "20") == 3


def test_progress_sets_the_same_work() -> None:
    before = saved("progress", without_pmu(400, 10).data)
    assert changes(without_pmu(1200, 10), before) == {}
    assert changes(without_pmu(400, 5), before)["cpu-time"] == 100


def test_perf_runs_in_a_folder() -> None:
    def run(count: int) -> bytes:
        return "".join(f"{time}.000000000,{count},,instructions,{10 ** 9},100.00,,\n"
                       for time in range(1, 6)).encode()

    saved("folder/a", run(10 ** 9) * 2)
    folder = str(Path(saved("folder/b", run(10 ** 9))).parent)
    done = read(run(11 * 10 ** 8), "--diff", folder, "--diff", folder, "--fail-above", "5",
                "--json")
    assert done.returncode == 3 and b"instructions +10.0%" in done.stderr
    assert json.loads(done.stdout)["programs"][0]["before_runs"] == 6


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
