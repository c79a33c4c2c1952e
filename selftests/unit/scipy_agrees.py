#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The ranking's statistics, against SciPy and against simulations whose truth is known."""
import json
import math
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice, repeat
from pathlib import Path
from random import Random

import numpy
from scipy import stats

from support.traces import MACHINE_SCOPE, MS, Trace, as_csv, as_json, read, run_tests

ROTATING = ["with", "against", "apart"]
# r between the phases' levels, threads, slices for each that is counted, and noise in a slice.
CASES = [(0, 1, 1, 0.5), (-0.5, 3, 4, 0), (0.8, 1, 16, 0), (0, 3, 16, 0.3), (0.5, 1, 64, 0),
         (-0.8, 1, 100, 0.2)]


def phased(seed: int, reference: str, lengths: list[int]) -> Trace:
    """Three threads, with rotating events and with system calls that are often not made."""
    random = Random(seed)
    trace = Trace([reference, "syscalls", *ROTATING])
    for thread in (1, 2, 3):
        trace.start(thread, b"app", thread - 1)
    speed = 0.5
    for index in range(900):
        if random.random() < 0.1:
            speed = random.random()
        ns = random.choice(lengths)
        event = ROTATING[index % 3]
        rate = {"with": speed, "against": 1 - speed, "apart": 0}[event] + random.random() / 3
        calls = {number: random.randrange(1, 50) for number in (0, 1, 999)
                 if random.random() > speed}
        counts = {event: int(ns * rate / 100), "syscalls": sum(calls.values())}
        if reference == "instructions":
            counts[reference] = int(ns * (1 + speed))
        ticks = [random.random() < speed for _ in range(ns // 250_000)]
        trace.run(random.randint(1, 3), ns, counts, calls, (sum(ticks), len(ticks) - sum(ticks)))
    return trace


def scipy_r(rows: list[dict[str, str]], event: str, unit_ns: int) -> tuple[float, int]:
    """SciPy has no weights, so a slice is repeated once for each unit of its time."""
    used = [row for row in rows if row["reference_rate"] and row[event]]
    repeats = [int(row["cpu_ns"]) // unit_ns for row in used]
    rates = [int(row[event]) / int(row["cpu_ns"]) for row in used]
    references = [float(row["reference_rate"]) for row in used]
    r = stats.pearsonr(numpy.repeat(rates, repeats), numpy.repeat(references, repeats))[0]
    return float(r), len(used)


def test_r_is_that_of_the_series() -> None:
    for reference in ("instructions", "user-share"):
        trace = phased(1, reference, [3000, 100_000, MS, 3 * MS, 5 * MS, 30 * MS])
        rows = as_csv(trace, "--series")
        events = as_json(trace, "--rank")["programs"][0]["events"]
        assert len(rows) == 900
        assert {event["name"] for event in events} == {
            *ROTATING, "syscalls", "syscalls:read", "syscalls:write", "syscalls:999"}
        for event in events:
            r, slices = scipy_r(rows, event["name"], 100_000)
            assert abs(event["r"] - r) < 1e-9, (event, r)
            assert event["slices"] == slices


def test_planted_events_lead_with_their_signs() -> None:
    for reference in ("instructions", "user-share"):
        events = as_json(phased(2, reference, [4 * MS, 5 * MS]), "--rank")["programs"][0]["events"]
        leaders = {event["name"]: event["r"] for event in events[:2]}
        assert leaders["with"] > 0.8 and leaders["against"] < -0.8
        assert events[-1]["name"] == "apart"


def test_files_are_pooled() -> None:
    traces = [phased(seed, "instructions", [MS, 5 * MS]) for seed in (3, 4)]
    with tempfile.TemporaryDirectory() as directory:
        other = Path(directory, "other.bin")
        other.write_bytes(traces[1].data)
        [program] = json.loads(read(traces[0].data, str(other), "--rank", "--json").stdout)[
            "programs"]
    rows = [row for trace in traces for row in as_csv(trace, "--series")]
    assert program["reference_total"] == sum(int(row["instructions"]) for row in rows)
    assert len(program["events"]) == 7
    for event in program["events"]:
        assert abs(event["r"] - scipy_r(rows, event["name"], MS)[0]) < 1e-9


def test_interval_is_fishers_for_independent_slices() -> None:
    random = Random(5)
    trace = Trace(["instructions", "event"])
    trace.start(1, b"app")
    references = [random.randrange(10**6) for _ in range(2000)]
    counts = [count + random.randrange(10**6) for count in references]
    for reference, count in zip(references, counts):
        trace.run(1, 5 * MS, {"instructions": reference, "event": count})
    [event] = as_json(trace, "--rank")["programs"][0]["events"]
    low, high = stats.pearsonr(counts, references).confidence_interval()
    assert abs(event["low"] - low) < 1e-3 and abs(event["high"] - high) < 1e-3


def phases(random: Random, rho: float) -> Iterator[tuple[float, float]]:
    """Phases of 100 to 500 ms, in which the two levels have the correlation rho."""
    while True:
        one, other = random.gauss(0, 1), random.gauss(0, 1)
        levels = one, rho * one + math.sqrt(1 - rho * rho) * other
        yield from repeat(levels, random.randint(20, 100))


def coverage(rho: float, threads: int, stride: int, noise: float) -> float:
    """Many programs, whose threads have phases of their own, count once in each shuffled lap."""
    random = Random(6)
    trace = Trace(["instructions", "event"], MACHINE_SCOPE)
    for program in range(400):
        sources = {program * threads + n + 1: phases(random, rho) for n in range(threads)}
        for thread in sources:
            trace.start(thread, b"%d" % program)
        for _ in range(max(1800 // threads // stride, 50)):
            turn = random.randrange(stride)
            for thread, source in sources.items():
                reference, event = list(islice(source, stride))[turn]
                ns = random.randint(2 * MS, 5 * MS)
                trace.run(thread, ns, {
                    "instructions": int(ns * (10 + random.gauss(reference, noise))),
                    "event": int(ns * (10 + random.gauss(event, noise)))})
    events = [program["events"][0] for program in as_json(trace, "--rank")["programs"]]
    truth = rho / (1 + noise * noise)
    return len([event for event in events if event["low"] <= truth <= event["high"]]) / len(events)


def test_intervals_cover_the_true_r() -> None:
    for rho, threads, stride, noise in CASES:
        share = coverage(rho, threads, stride, noise)
        print(f"# r {rho}, {threads} threads, 1 slice in {stride}, noise {noise}: {share:.0%}")
        assert share >= 0.9


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
