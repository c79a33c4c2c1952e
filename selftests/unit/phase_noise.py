#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Steady programs get no phases from noise, and planted phases are found in the same noise.

With the arguments FIRST and COUNT, it prints how often that holds over those seeds instead.
"""
import sys
from collections.abc import Callable, Iterator
from itertools import count, islice
from random import Random

from support.traces import MS, Trace, as_json, run_tests

# Each slice's speed, as a part of the program's own.
Noise = Callable[[Random], Iterator[float]]
TICKS = 20


def white(random: Random) -> Iterator[float]:
    return (random.gauss(1, 0.08) for _ in count())


def drifting(random: Random) -> Iterator[float]:
    offset = random.gauss(0, 0.08)
    while True:
        offset = 0.9 * offset + random.gauss(0, 0.035)
        yield 1 + offset


def bursts(random: Random) -> Iterator[float]:
    """One to four slices in a row lose up to 70%, as to interrupts or a hypervisor."""
    while True:
        yield from [1] * int(random.expovariate(1 / 15))
        yield from (random.uniform(0.3, 1) for _ in range(random.randint(1, 4)))


def count_phases(noise: Noise, pmu: bool, planted: bool, seed: int) -> int:
    """A run of 1 to 10 s. Planted phases last 100 to 500 ms, and one is 40% as fast."""
    random = Random(seed)
    trace = Trace(["instructions" if pmu else "user-share", "faults"])
    trace.start(1, b"job")
    level, left = 1.0, 0
    for part in islice(noise(random), random.choice((200, 400, 1000, 2000))):
        if planted and not left:
            level, left = 1.4 - level, random.randint(20, 100)
        left -= 1
        counts = {"faults": random.randrange(10)}
        if pmu:
            trace.run(1, 5 * MS, counts | {"instructions": round(1e7 * level * part)})
        else:
            user = sum(random.random() < level * part for _ in range(TICKS))
            trace.run(1, 5 * MS, counts, ticks=(user, TICKS - user))
    return max(1, len(as_json(trace, "--rank")["programs"][0]["phases"]))


def cases(planted: bool, seeds: range) -> Iterator[tuple[str, list[int]]]:
    for noise in white, drifting, bursts:
        for pmu in True, False:
            yield (f"{noise.__name__}, {'instructions' if pmu else 'user-share'}",
                   [count_phases(noise, pmu, planted, seed) for seed in seeds])


def test_noise_makes_no_phases() -> None:
    """Noise that drifts is sometimes a step by chance, so one run of the 30 may have phases."""
    found = dict(cases(False, range(5)))
    assert sum(phases > 1 for runs in found.values() for phases in runs) <= 1, found


def test_planted_phases_are_found() -> None:
    for name, found in cases(True, range(5)):
        assert found == [2] * 5, (name, found)


def test_one_doubtful_step_does_not_undo_the_clear_ones() -> None:
    """In these runs, joining the pieces at one step makes all the others look like drift."""
    assert all(count_phases(drifting, True, True, seed) > 1 for seed in (27, 60, 83))


def measure(seeds: range) -> None:
    for (name, steady), (_, planted) in zip(cases(False, seeds), cases(True, seeds)):
        print(f"{name}: {len(seeds) - steady.count(1)} of {len(seeds)} steady runs have phases;",
              f"{planted.count(2)} planted have two, and {planted.count(1)} none")


if __name__ == "__main__":
    if len(sys.argv) == 3:
        measure(range(int(sys.argv[1]), int(sys.argv[1]) + int(sys.argv[2])))
    else:
        sys.exit(run_tests(globals()))
