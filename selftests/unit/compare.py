#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""appfp-read --diff: planted changes are found, and nothing else is."""
import copy
import json
import math
import random
import sys
from pathlib import Path

from support.traces import MS, Trace, as_json, read, run_tests, text
from support.workload import EVENTS, command, enrolled, saved, without_pmu, work

BEFORE = saved("before", command().end().data)


def changes(trace: Trace, before: str) -> dict[str, int]:
    program, = as_json(trace, "--diff", before)["programs"]
    return {row["name"]: round(row["change_percent"]) for row in program["measures"]
            if row["changed"]}


def gate(trace: Trace, before: str, percent: str) -> int:
    return read(copy.deepcopy(trace).end().data, "--diff", before, "--fail-above", percent
                ).returncode


def repeated(*lengths: int, factor: float = 1) -> Trace:
    trace = Trace(EVENTS)
    for thread, slices in enumerate(lengths, 1):
        trace.start(thread, b"job")
        work(trace, thread, slices, phase=2, factors={"misses": factor})
        trace.exit(thread, 0)
    return trace


def test_one_run_a_side_finds_a_slowdown_and_its_event() -> None:
    slow = command(800, 0.5, 100, b"renamed", {"misses": 4})
    for before in BEFORE, enrolled("job", command().end()):
        assert changes(slow, before) == {"elapsed": 100, "cpu-time": 100, "cycles": 100,
                                         "misses": 300}
        assert changes(command(404), before) == {}
    assert "spread between runs is assumed" in text(slow, "--diff", BEFORE)


def test_gate() -> None:
    longer = command(500)
    assert [gate(longer, BEFORE, limit) for limit in ("10", "10%", "30", "x")] == [3, 3, 0, 2]
    assert gate(command(300), BEFORE, "0") == gate(command(404), BEFORE, "2") == 0
    assert gate(command(404), BEFORE, "0") == 4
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
    before = saved("no-pmu", without_pmu(400).end().data)
    stalled = without_pmu(400)
    stalled.run(1, 2000 * MS, {"syscalls": 0, "progress": 0})
    assert changes(stalled, before) == {}
    assert gate(without_pmu(700), before, "20") == 3


def test_progress_sets_the_same_work() -> None:
    before = saved("progress", without_pmu(400, 10).data)
    assert changes(without_pmu(1200, 10), before) == {}
    assert changes(without_pmu(400, 5), before)["cpu-time"] == 100


def calling(*runs: tuple[float, dict[int, int]]) -> Trace:
    """On a machine with no PMU, runs of so many milliseconds that make these system calls."""
    trace = Trace(["user-share", "syscalls"])
    for thread, (ms, calls) in enumerate(runs, 1):
        trace.start(thread, b"job")
        trace.run(thread, MS, {"syscalls": sum(calls.values())}, calls, (4, 0))
        for _ in range(100):
            trace.run(thread, round((ms - 1) * MS / 100), {"syscalls": 0}, {}, (10, 1))
        trace.exit(thread, 0)
    return trace.end()


def timed(*lengths: float) -> Trace:
    return calling(*((ms, {0: 50}) for ms in lengths))


def test_measured_spread_takes_over() -> None:
    for runs in 2, 3, 5:
        before = saved("timed", timed(*[281] * runs).data)
        assert gate(timed(*[304] * runs), before, "5") == 3
        assert gate(timed(*[281] * runs), before, "5") == 0
    assert gate(timed(303, 306, 304), enrolled("job", timed(280, 283, 281)), "5") == 3
    assert gate(timed(250, 370, 304), saved("timed", timed(230, 330, 281).data), "5") == 4


def test_the_runs_that_it_asks_for_settle_a_rise() -> None:
    options = "--diff", saved("timed", timed(281).data), "--fail-above", "10"
    done = read(timed(362).data, *options, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], result["failed"]) == (4, 4, False)
    runs = result["runs_needed"]
    assert f"About {runs} runs a side" in result["gate"] and result["gate"] in done.stderr.decode()
    # The usual spread with no PMU is 8%, for which a table of the z test asks for 3 runs.
    assert 3 <= runs <= 5
    noise = [1 + 0.08 * (-1) ** run for run in range(runs)]
    assert gate(timed(*(362 * part for part in noise)),
                saved("timed", timed(*(281 * part for part in noise)).data), "10") == 3


def test_a_call_that_was_never_made_is_a_change() -> None:
    usual = {number: 100 for number in range(1, 31)}
    for number, name in (75, "syscalls:fdatasync"), (35, "syscalls:nanosleep"):
        for runs in 1, 3:
            without = calling(*[(300, usual)] * runs)
            with_call = calling(*[(300, usual | {number: 76})] * runs)
            for before, after, verdict in (without, with_call, "up"), (with_call, without, "down"):
                program, = as_json(after, "--diff", saved("calls", before.data))["programs"]
                assert {row["name"]: row["verdict"] for row in program["measures"]
                        if row["changed"] and row["name"] != "syscalls"} == {name: verdict}


def test_each_row_agrees_with_itself() -> None:
    draw = random.Random(1)

    def side() -> Trace:
        spread = draw.choice([0, 0.01, 0.3, 1])
        sizes = {number: draw.choice([0, 1, 3, 40, 10 ** 5]) for number in range(12)}
        ms = draw.uniform(20, 200)
        return calling(*((ms * draw.lognormvariate(0, spread) + 2,
                          {number: round(size * draw.lognormvariate(0, spread))
                           for number, size in sizes.items()})
                         for _ in range(draw.randint(1, 5))))

    for _ in range(25):
        program, = as_json(side(), "--diff", saved("drawn", side().data))["programs"]
        assert len(program["measures"]) > 8
        for row in program["measures"]:
            low, change, high = (math.inf if row[key] is None else row[key] for key in
                                 ("low_percent", "change_percent", "high_percent"))
            assert math.isclose(change, 100 * (row["after"] / row["before"] - 1)
                                if row["before"] else math.inf, abs_tol=1e-9), row
            assert -100 <= low <= change <= high, row
            assert (row["verdict"] == "within spread") == (low <= 0 <= high), row
            assert row["verdict"] != ("down" if change > 0 else "up"), row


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


def test_instructions_that_perf_multiplexed_are_estimates() -> None:
    def run(count: float, percent: int) -> bytes:
        return "".join(f"{time}.000000000,{count:.0f},,{event},{percent * 10 ** 7},{percent}.00,,\n"
                       for time in range(1, 9) for event in ("instructions", "loads")).encode()

    def verdict(before: str, count: float, percent: int) -> tuple[str, bool]:
        done = read(run(count, percent), "--diff", before, "--json")
        row, = (row for row in json.loads(done.stdout)["programs"][0]["measures"]
                if row["name"] == "instructions")
        return row["verdict"], row["estimated"]

    assert verdict(saved("exact", run(1e9, 100)), 1.06e9, 100) == ("up", False)
    scaled = saved("scaled", run(1e9, 40))
    read(run(1e9, 40), "--fingerprint", "--name", "scaled", "-o", f"{scaled}.fp")
    for before in scaled, f"{scaled}.fp":
        assert verdict(before, 1.07e9, 40) == ("within spread", True)
        assert verdict(before, 1.15e9, 40) == ("up", True)


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
