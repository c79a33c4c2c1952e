# SPDX-License-Identifier: GPL-2.0-only
"""A made-up program with two phases, and files for appfp-read to compare it with."""
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from .traces import MS, Trace

EVENTS = ["instructions", "cycles", "misses", "loads", "stores", "branches", "walks", "stalls"]
# Each phase's instructions in a slice, and then its other events for each thousand of them.
PHASES = [(10 ** 7, [2, 300, 100, 150, 1, 20]), (4 * 10 ** 6, [9, 420, 40, 90, 6, 70])]
FOLDER = tempfile.TemporaryDirectory()


def work(trace: Trace, thread: int, slices: int, speed: float = 1, phase: int = 50,
         factors: Mapping[str, float] = {}) -> None:
    """Phases last for this many slices. Half of the events are counted at a time."""
    for index in range(slices):
        instructions, ratios = PHASES[index // phase % 2]
        counts = {"instructions": round(instructions * speed), "cycles": 10 ** 7}
        for name, ratio in list(zip(EVENTS[2:], ratios))[index % 2::2]:
            counts[name] = round(instructions * speed * ratio * factors.get(name, 1) / 1000)
        trace.run(thread, 5 * MS, counts)
        if index % 20 == 0:
            trace.record(6, b"")


def command(slices: int = 400, speed: float = 1, phase: int = 50, name: bytes = b"job",
            factors: Mapping[str, float] = {}) -> Trace:
    trace = Trace(EVENTS)
    trace.start(1, name)
    work(trace, 1, slices, speed, phase, factors)
    trace.exit(1, 0)
    return trace


def saved(name: str, data: bytes) -> str:
    path = Path(FOLDER.name, name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return str(path)


def enrolled(name: str, trace: Trace) -> str:
    path = str(Path(tempfile.mkdtemp(dir=FOLDER.name), "program.fp"))
    subprocess.run(["appfp-read", "-", "--fingerprint", "--name", name, "-o", path],
                   input=trace.data, capture_output=True, check=True)
    return path


def without_pmu(slices: int, progress: int = 0, calls: Mapping[int, int] = {0: 40, 1: 9}) -> Trace:
    """Reports this much progress in each slice."""
    trace = Trace(["user-share", "syscalls", "progress"])
    trace.start(1, b"job")
    for _ in range(slices):
        trace.run(1, 5 * MS, {"syscalls": sum(calls.values()), "progress": progress}, calls,
                  (18, 2))
    trace.exit(1, 0)
    return trace
