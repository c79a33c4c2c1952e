#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""What --rank takes its rates per, what it leaves out, and which phases it finds."""
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

import numpy

from support.traces import MS, Trace, as_csv, as_json, read, run_tests, text
from support.workload import enrolled, saved

SECOND = 1000 * MS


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


def loaded(slices: int, unit: int) -> Iterator[tuple[int, int, int]]:
    """Cycles, instructions and misses. Per cycle, misses fall in a line as instructions rise."""
    random = Random(1)
    for _ in range(slices):
        cycles, speed = unit * random.randint(2, 12), random.randint(10, 16)
        yield 1000 * cycles, 100 * speed * cycles, (40 - speed) * cycles


def intervals(cycles: Sequence[str], reference: str = "instructions",
              counted: Callable[[int], bool] = lambda _: True) -> bytes:
    """perf stat -a. The last of `cycles` has the true count, and the others are far from it."""
    lines = []
    for index, (count, instructions, misses) in enumerate(loaded(20, 10 ** 6)):
        values = dict.fromkeys(cycles, str(instructions // 3))
        values[cycles[-1]] = str(count) if counted(index) else "<not counted>"
        for name, value in (values | {reference: str(instructions), "misses": str(misses)}).items():
            lines.append(f"{index + 1}.000000000,{value},,{name},{4 * SECOND},100.00,,\n")
    return "".join(lines).encode()


def throttled(counted: Callable[[int], bool] = lambda _: True, slices: int = 800) -> Trace:
    trace = started("instructions", "cycles", "misses")
    for index, (cycles, instructions, misses) in enumerate(loaded(slices, 1000)):
        trace.run(1, 5 * MS, {"instructions": instructions, "misses": misses} |
                  ({"cycles": cycles} if counted(index) else {}))
    return trace


def programs(data: bytes, *options: str) -> Any:
    return json.loads(read(data, "--rank", "--json", *options).stdout)["programs"]


def expect_per_cycle(program: Any, name: str = "cycles") -> None:
    assert (program["rates_per"], program["cycles_event"]) == ("cycle", name), program
    assert [(event["name"], round(event["r"], 6)) for event in program["events"]] == [
        ("misses", -1)], program


def test_rates_of_perf_are_per_cycle() -> None:
    for names in (["cycles"], ["cpu-cycles"], ["cycles:u"], ["CPU_CLK_UNHALTED.THREAD"],
                  ["ls_not_halted_cyc"], ["r003c"], ["ref-cycles"], ["cycles:k", "cycles"],
                  ["bus-cycles", "ref-cycles", "msr/tsc/", "cycles:u", "cycles"]):
        expect_per_cycle(programs(intervals(names))[0], names[-1])
    expect_per_cycle(programs(intervals(["cycles", "cycles:u"], "instructions:u"))[0], "cycles:u")
    expect_per_cycle(programs(intervals(["cycles"], counted=lambda index: index % 3 > 0))[0])


def test_cycles_are_never_ranked() -> None:
    program, = programs(intervals(["stalled-cycles-backend", "cycles:k"]))
    assert program["rates_per"] == "cpu_second"
    assert {event["name"] for event in program["events"]} == {"misses", "stalled-cycles-backend"}


def test_rates_of_a_trace_are_per_cycle() -> None:
    trace = throttled()
    program = ranked(trace)
    expect_per_cycle(program)
    cycles, instructions, misses = numpy.sum(list(loaded(800, 1000)), axis=0)
    assert program["events"][0]["per_cpu_second"] == misses / 4
    assert abs(program["events"][0]["per_cycle"] * cycles / misses - 1) < 1e-5
    assert f"Rates are per cycle: {instructions / cycles:.2f} instructions" in words(trace)


def test_a_fingerprint_has_the_r_of_the_ranking() -> None:
    with open(enrolled("job", throttled())) as file:
        run, = json.load(file)["runs"]
    assert {event["name"]: event["r"] for event in run["events"]} == {"misses": -1, "cycles": None}


def test_a_stall_costs_nothing_per_cycle() -> None:
    trace = throttled()
    trace.run(1, SECOND, {"instructions": 10 ** 7, "cycles": 10 ** 7, "misses": 300_000})
    assert (ranked(trace)["used_slices"], ranked(trace)["left_out_share"]) == (801, 0)


def test_cycles_that_take_turns_leave_rates_per_second() -> None:
    _, instructions, misses = numpy.transpose(list(loaded(800, 1000)))
    for turns in 2, 8:
        trace = throttled(lambda index: index % 10 < turns)
        program = ranked(trace)
        event, = program["events"]
        assert program["rates_per"] == "cpu_second" and "per second on a CPU" in words(trace)
        assert abs(event["r"] - numpy.corrcoef(instructions, misses)[0, 1]) < 1e-5


def test_units_are_never_mixed() -> None:
    program = ranked(throttled(lambda index: index < 600))
    expect_per_cycle(program)
    assert program["left_out_share"] == 0.25
    other = saved("per-second.bin", throttled(lambda _: False).data)
    found = programs(throttled().data, other, saved("per-cycle.bin", throttled().data))
    assert [(program["rates_per"], program["slices"]) for program in found] == [
        ("cycle", 1600), ("cpu_second", 800)], found


def test_series_gives_r_per_cycle() -> None:
    random, trace = Random(2), started("instructions", "cycles", "misses")
    for cycles, instructions, misses in loaded(200, 1000):
        trace.run(1, random.randint(1, 15) * MS, {"instructions": instructions, "cycles": cycles,
                                                  "misses": misses + random.randrange(50_000)})
    rows = as_csv(trace, "--series")
    speed, weights, counts = (numpy.array([float(row[key]) for row in rows])
                              for key in ("reference_per_cycle", "cycles", "misses"))
    matrix = numpy.cov(counts / weights, speed, aweights=weights)
    r = matrix[0, 1] / (matrix[0, 0] * matrix[1, 1]) ** 0.5
    assert abs(ranked(trace)["events"][0]["r"] - r) < 1e-5


def test_phases_per_cycle_keep_their_rates_per_second() -> None:
    trace = started("instructions", "cycles", "misses")
    for cycles, instructions, misses in (10 ** 7, 2 * 10 ** 7, 100), (5 * 10 ** 6, 10 ** 6, 900):
        for _ in range(100):
            trace.run(1, 5 * MS, {"instructions": instructions, "cycles": cycles, "misses": misses})
    fast, slow = ranked(trace)["phases"]
    assert (fast["reference_rate"], fast["reference_per_cycle"]) == (4e9, 2)
    assert (slow["reference_rate"], slow["reference_per_cycle"]) == (2e8, 0.2)
    event, = slow["events"]
    assert [round(event[key]) for key in ("per_cpu_second", "elsewhere")] == [180_000, 20_000]


def test_a_loose_ratio_is_no_family() -> None:
    for slack, family in (0.02, True), (0.2, False):
        random, trace = Random(3), started("instructions", "loads", "misses")
        for _ in range(100):
            loads = round(1000 * 20 ** random.random())
            trace.run(1, 5 * MS, {"instructions": random.randrange(10 ** 6, 2 * 10 ** 6),
                                  "loads": loads,
                                  "misses": round(loads * random.uniform(1 - slack, 1 + slack))})
        assert [bool(event["family"]) for event in ranked(trace)["events"]] == [family] * 2


def test_phases_average_to_the_user_share() -> None:
    """The kernel's phase loses most of its ticks, and has a stall at each end."""
    trace = started("user-share", "faults")
    for _ in range(100):
        trace.run(1, 5 * MS, {"faults": 0}, ticks=(18, 2))
    for ns in [250 * MS] + [5 * MS] * 100 + [250 * MS]:
        trace.run(1, ns, {"faults": 50}, ticks=(1, 3))
    program = ranked(trace)
    user_ns = 450 * MS + 250 * MS
    assert program["time"]["user_ns"] == user_ns
    assert abs(program["reference_total"] - user_ns / (1500 * MS)) < 1e-5
    assert as_json(trace)["programs"][0]["reference_total"] == program["reference_total"]
    assert sum(phase["cpu_ns"] for phase in program["phases"]) == 1500 * MS
    assert abs(sum(phase["cpu_ns"] * phase["reference_rate"] for phase in program["phases"]) /
               user_ns - 1) < 1e-5


def test_a_tick_stands_for_the_brief_slices_without_one() -> None:
    """100 ms in user mode, and 100 ms in the kernel in slices of which one in five has a tick."""
    trace = started("user-share")
    for index in range(2000):
        trace.run(1, 50_000, {}, ticks=(0, index % 5 == 0))
    for _ in range(20):
        trace.run(1, 5 * MS, {}, ticks=(20, 0))
    assert abs(ranked(trace)["reference_total"] - 0.5) < 0.005


def test_advice_on_the_interval_can_be_followed() -> None:
    """Slices come every 5 ms. 60 of them would be 150 at 2 ms, and 10 are too few at any."""
    for slices, ns, wanted, unwanted in ((60, 5 * MS, "(appfp record -I 2)", "Longer"),
                                         (10, 5 * MS, "--repeat auto", "-I"),
                                         (900, 20_000, "-I 50, on a run of 8 s", "--repeat")):
        trace = started("instructions", "misses")
        for _ in range(slices):
            trace.run(1, ns, {"instructions": ns, "misses": 1})
        assert wanted in words(trace) and unwanted not in words(trace), words(trace)


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
