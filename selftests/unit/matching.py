#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Enrolling and matching through appfp-read, on programs whose behaviour is planted."""
import csv
import io
import json
import math
import os
import struct
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

from support.traces import COMMAND_SCOPE, MACHINE_SCOPE, MS, Trace, run_tests
from support.workload import FOLDER

VERSION_1 = Path(__file__).resolve().parent / "version-1"
READ, WRITE, CLOSE, MMAP, SIGACTION, IOCTL, EXECVE, SET_TID, EXIT = 0, 1, 3, 9, 13, 16, 59, 218, 231
LOADER = {CLOSE: 2, MMAP: 8, SET_TID: 1, 10: 3, 12: 1, 21: 1, 158: 1, 257: 2, 262: 2}
# Each phase's events for each thousand instructions.
Phases = Sequence[Mapping[str, float]]
ALPHA: Phases = [{"a": 2, "b": 300, "c": 100, "d": 8}, {"a": 9, "b": 420, "c": 30, "d": 40}]
BETA: Phases = [{"a": 5, "b": 200, "c": 150, "d": 1}, {"a": 20, "b": 260, "c": 70, "d": 3}]
GAMMA: Phases = [{"a": 3, "b": 350, "c": 60, "d": 20}]


def folder() -> Path:
    return Path(tempfile.mkdtemp(dir=FOLDER.name))


def finish(trace: Trace) -> Path:
    trace.record(8, bytes(8))
    path = folder() / "trace"
    path.write_bytes(trace.data)
    return path


def counted(phases: Phases, slices: int = 200, length: int = 10, turns: int = 1, seed: int = 0,
            model: bytes = b"Model-1", reference: str = "instructions") -> Path:
    """Each phase has half the speed of the one before, and an event has 1 of `turns` slices."""
    trace, random = Trace([reference, *phases[0]]), Random(seed)
    trace.record(4, struct.pack("<II32s32s", 1, 4, b"cpu", model))
    trace.start(1, b"job")
    for index in range(slices):
        phase = index // length % len(phases)
        work = 10 ** 7 >> phase
        trace.run(1, 5 * MS, {reference: work} | {
            name: round(work * rate / 1000) for name, rate in phases[phase].items()
            if random.random() * turns < 1})
    return finish(trace)


def call(trace: Trace, thread: int, name: bytes, start: Mapping[int, int],
         steady: Mapping[int, int], slices: int = 40) -> Trace:
    trace.start(thread, name)
    for calls in [LOADER | dict(start)] * bool(start) + [dict(steady)] * slices + [{EXIT: 1}]:
        trace.run(thread, 5 * MS, {"syscalls": sum(calls.values())}, calls, (19, 1))
    trace.exit(thread, 0)
    return trace


def calling(start: Mapping[int, int], steady: Mapping[int, int], slices: int = 40) -> Path:
    """With no PMU. One with no `start` is a service that was running already."""
    return finish(call(Trace(["user-share", "syscalls"]), 1, b"job", start, steady, slices))


PACK = {EXECVE: 1, SIGACTION: 12}, {READ: 4, WRITE: 1}
COPY = {EXECVE: 1, IOCTL: 3}, {READ: 50, WRITE: 50}


def run(*arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(["appfp-read", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, done
    return done


def enrol(library: Path, name: str, *arguments: object, status: int = 0) -> str:
    return run(*arguments, "--fingerprint", "--name", name, "-o", library / f"{name}.fp",
               status=status).stderr


def library_of(**runs: Path) -> Path:
    library = folder()
    for name, path in runs.items():
        enrol(library, name, path)
    return library


def results(library: Path, *arguments: object) -> Any:
    return json.loads(run(*arguments, "--match", library, "--json").stdout)["results"]


def verdicts(library: Path, *arguments: object) -> list[str]:
    return [result["match"] or result["verdict"] for result in results(library, *arguments)]


def runs_in(path: Path) -> Any:
    return json.loads(path.read_text())["runs"]


def test_verdicts() -> None:
    library = library_of(alpha=counted(ALPHA), beta=counted(BETA))
    inputs = [counted(BETA, 600), counted(GAMMA), counted(ALPHA, 100), counted(ALPHA, 1),
              counted(ALPHA, model=b"Model-2"), counted(ALPHA, reference="cycles"),
              counted([{"a": 2, "x": 1, "y": 1}]), finish(Trace(["instructions"]))]
    found = results(library, *inputs)
    assert [result["input"] for result in found] == list(map(str, inputs))
    assert [result["match"] or result["verdict"] for result in found] == [
        "beta", "unknown", "alpha", "too short", *["not comparable"] * 3, "too short"]
    for result, words in zip(found[4:], ("Model-2", "cycles", "1 of the 4")):
        assert words in result["reason"] and len(result["not_comparable"]) == 2
    assert "is unknown" in run(*inputs, "--match", library).stdout
    rows = csv.DictReader(io.StringIO(run(inputs[0], "--match", library, "--csv").stdout))
    assert [row["match"] + " " + row["candidate"] for row in rows] == ["beta beta", "beta alpha"]
    run(inputs[0], "--match", library, "--expect", "beta")
    run(*inputs[:2], "--match", library, "--expect", "beta", status=3)
    enrol(library, "twin", counted(ALPHA, 300))
    assert verdicts(library, inputs[2]) == ["ambiguous"]


def test_distance_is_the_documented_one() -> None:
    steady = {"a": 1.0, "b": 2, "c": 3, "d": 4, "e": 5} | {f"never{i}": 0 for i in range(9)}
    library = library_of(steady=counted([steady]))
    (result,) = results(library, counted([steady | {"c": 3 * math.e}]))
    assert abs(result["candidates"][0]["distance"] - 0.2 / math.sqrt(0.05)) < 0.002
    assert [event["name"] for event in result["events"] if not event["agrees"]] == ["c"]


def test_rotation_is_not_taken_for_a_difference() -> None:
    library = library_of(alpha=counted(ALPHA, turns=8), beta=counted(BETA, turns=8))
    again = [counted(ALPHA, turns=8, seed=seed) for seed in range(1, 9)]
    assert verdicts(library, *again, counted(GAMMA, turns=8)) == ["alpha"] * 8 + ["unknown"]


def test_a_start_matches_an_enrolled_start_and_a_whole_run_does_not() -> None:
    whole = counted(ALPHA, 1000, length=150)
    library = library_of(alpha=whole)
    assert verdicts(library, whole, "--to", 0.6) == ["alpha"]
    assert verdicts(library, counted(ALPHA[:1], 120)) == ["unknown"]


def test_events_are_the_best_without_repeats() -> None:
    phases = [{"flat": 1, "up": 8, "thrice": 24, "down": 2, "same": 2, "never": 0},
              {"flat": 2, "up": 4, "thrice": 12, "down": 9, "same": 9, "never": 0}]
    library = folder()
    enrol(library, "p", counted(phases), "--events", 3)
    enrol(library, "p", counted(phases), "--add")
    for one in runs_in(library / "p.fp"):
        assert {event["name"]: event["r"] for event in one["events"]} == {
            "thrice": 1, "down": -1, "flat": None}
        assert one["totals"]["up"] == 10 ** 7 and one["speed"] == 1.5e9


def test_calls() -> None:
    library = library_of(pack=calling(*PACK), copy=calling(*COPY))
    assert verdicts(library, calling(*PACK, 400), calling(*COPY, 10), calling(COPY[0], PACK[1]),
                    calling({}, PACK[1], 900), calling({}, {READ: 20}), calling({}, {})) == [
        "pack", "copy", "unknown", "pack", "unknown", "too short"]
    assert verdicts(library, calling(*COPY), "--to", 0.05) == ["copy"]
    assert verdicts(library, calling(*COPY), "--from", 0.05, "--to", 0.15) == ["copy"]
    assert verdicts(library_of(service=calling({}, PACK[1])), calling(*PACK, 100)) == ["service"]


def several(scope: int) -> Trace:
    """On a whole machine, a program's execve is its parent's."""
    trace = Trace(["user-share", "syscalls"], scope)
    for thread in 1, 2, 3:
        call(trace, thread, b"copy", {SIGACTION: 12}, PACK[1])
    return trace


def test_whole_machine_is_matched_by_behaviour_and_never_enrolled_by_a_guess() -> None:
    library = library_of(pack=calling(*PACK), copy=calling(*COPY))
    machine = finish(call(several(MACHINE_SCOPE), 4, b"other", *COPY))
    assert [(r["program"], r["match"]) for r in results(library, machine)] == [
        ("copy", "pack"), ("other", "copy")]
    run(machine, "--match", library, "--expect", "copy")
    assert "copy, other" in enrol(library, "new", machine, status=1)
    assert "only other is enrolled" in enrol(library, "other", machine)


def test_repeats_are_runs_of_their_own() -> None:
    runs = runs_in(library_of(p=finish(several(COMMAND_SCOPE))) / "p.fp")
    assert [sum(map(int, one["calls"]["read"].split())) for one in runs] == [160] * 3
    assert runs[0]["shape"] == {"processes": 1, "threads": 1}


def test_shape_has_counts_and_no_paths() -> None:
    trace = Trace(["user-share", "syscalls"])
    trace.record(48, struct.pack("<6I", 1, 1, 0, 0, 0, 0))
    trace.start(1, b"job")
    for number, kind in (11, 1), (12, 1), (13, 3):
        trace.record(49, struct.pack("<2Q3I2H", number, number, 0, 0, 0, kind, 0) + b"/secret\0")
        trace.record(50, struct.pack("<2Q2i2I", 1, number, number, -1, 1, 1))
    trace.run(1, 20 * MS, {"syscalls": 50}, {READ: 50}, (70, 10))
    path = library_of(p=finish(trace)) / "p.fp"
    assert runs_in(path)[0]["shape"] == {"processes": 1, "threads": 1, "joined:root": 1,
                                         "objects:file": 2, "objects:fifo": 1}
    assert "secret" not in path.read_text()


def test_adding_loses_nothing() -> None:
    good, library = counted(ALPHA), folder()
    path = library_of(alpha=good) / "alpha.fp"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"later": [1]}))
    path.chmod(0o640)
    (library / "alpha.fp").symlink_to(path)
    before = path.read_bytes()
    for bad in counted(ALPHA, model=b"Model-2"), counted(ALPHA, 1), calling(*PACK), library / "no":
        assert enrol(library, "alpha", good, bad, "--add", status=1).count("\n") == 1
    run(good, "--fingerprint", "--add", "--name", "beta", "-o", path, status=1)
    assert path.read_bytes() == before
    command = ["appfp-read", str(good), "--fingerprint", "--add", "-o", f"{library}/alpha.fp"]
    for adding in [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(4)]:
        assert adding.wait() == 0
    assert len(runs_in(path)) == 5 and json.loads(path.read_text())["later"] == [1]
    assert path.stat().st_mode & 0o777 == 0o640 and os.listdir(path.parent) == ["alpha.fp"]


def test_library_as_people_keep_it() -> None:
    library = library_of(alpha=counted(ALPHA), beta=counted(BETA))
    text = (library / "beta.fp").read_text()
    (library / "old").mkdir()
    (library / "old/loop").symlink_to(library)
    os.mkfifo(library / "pipe.fp")
    edited = json.dumps(json.loads(text) | {"name": "alpha"}, indent="\t", sort_keys=True)
    (library / "beta.fp").rename(library / "beta.fp~")
    for name, content in {
        "old/ALPHA.FP": "\ufeff" + edited.replace("\n", "\r\n"), "README": "ours", "._a.fp": "x",
        "cut.fp": text[:500], "empty.fp": "", "other.fp": "{}",
        "newer.fp": '{"runs": 1, "format": "appfp-fingerprint", "version": 2}',
    }.items():
        (library / name).write_text(content)
    assert verdicts(library, counted(ALPHA), counted(BETA)) == ["alpha", "alpha"]
    lines = run(counted(ALPHA), "--match", library).stderr.splitlines()
    for line, words in zip(lines, ("cut.fp: damaged", "empty.fp: it is empty", "version 2",
                                   "other.fp: not a", "pipe.fp: not a"), strict=True):
        assert words in line
    assert "no *.fp" in run(counted(ALPHA), "--match", folder(), status=1).stderr


def test_large_library_is_read_whole_and_in_order() -> None:
    library, text = folder(), (VERSION_1 / "alpha.fp").read_text()
    for i in range(300):
        edited = text.replace('"alpha"', f'"p{i}"')
        if i != 299:
            edited = edited.replace('"r": 1.0', '"r": 2.0') if i % 2 else edited[:300]
        (library / f"{i:03}.fp").write_text(edited)
    assert verdicts(library, counted(ALPHA, 400)) == ["p299"]
    lines = run(counted(ALPHA), "--match", library).stderr.splitlines()
    assert [line.split("/")[-1][:3] for line in lines] == [f"{i:03}" for i in range(299)]
    assert lines[0].endswith("it is cut short") and lines[1].endswith('"r" is out of range')


def test_damage_never_crashes() -> None:
    library, random = folder(), Random(1)
    for path in VERSION_1.glob("*.fp"):
        for i in range(300):
            data = bytearray(path.read_bytes())
            at = random.randrange(len(data))
            data[at:at + random.randrange(4)] = random.choice([b"", b"0", b"9" * 25, b"-", b"\0"])
            (library / f"{path.stem}{i}.fp").write_bytes(data)
    assert len(results(library, counted(ALPHA), calling(*PACK), calling({}, PACK[1]))) == 3


def test_largest_fingerprint() -> None:
    path, text = folder() / "padded.fp", (VERSION_1 / "alpha.fp").read_bytes()
    path.write_bytes(text.ljust(63 << 20))
    assert "alpha: a fingerprint" in run(path).stdout
    path.write_bytes(text.ljust(65 << 20))
    assert run(path, status=1).stderr.endswith("padded.fp: larger than the limit of 64 MiB\n")


def test_version_1_is_read_for_ever() -> None:
    assert verdicts(VERSION_1, counted(ALPHA, 400), counted(BETA), calling(*PACK, 90),
                    calling(*COPY)) == ["alpha", "unknown", "pack", "unknown"]
    output = run(VERSION_1 / "alpha.fp", VERSION_1 / "pack.fp", "--csv").stdout
    rows = {row["event"]: row for row in csv.DictReader(io.StringIO(output))}
    assert rows["syscalls:read"]["total"] == "160" and rows["a"]["total"] == "6500000"
    assert [round(float(rows["a"][key]), 1) for key in ("r", "decile_1", "decile_9")] == [-1, 2, 9]
    assert "alpha: a fingerprint of 1 run" in run(VERSION_1 / "alpha.fp").stdout


def by_default(phases: Phases, calls: Mapping[int, int], speed: float = 1) -> Path:
    """The work of counted(), with today's default events. The calls keep pace with it."""
    trace = Trace(["instructions", *phases[0], "syscalls", "replies"], implied=True)
    trace.record(4, struct.pack("<II32s32s", 1, 4, b"cpu", b"Model-1"))
    trace.start(1, b"job")
    for index in range(200):
        phase = index // 10 % len(phases)
        work = 10 ** 7 >> phase
        counts = {name: round(work * rate / 1000) for name, rate in phases[phase].items()}
        counts |= {"instructions": work, "syscalls": sum(calls.values()), "replies": 0}
        trace.run(1, round(5 * MS / speed), counts, calls, (19, 1))
    return finish(trace)


def test_version_1_matches_todays_default_events() -> None:
    without_pmu = Trace(["user-share", "syscalls", "replies"], implied=True)
    without_pmu.start(1, b"job")
    for calls in [LOADER | PACK[0]] + [PACK[1]] * 90 + [{EXIT: 1}]:
        without_pmu.run(1, 5 * MS, {"syscalls": sum(calls.values()), "replies": 1}, calls, (19, 1))
    assert verdicts(VERSION_1, by_default(ALPHA, COPY[1]), by_default(BETA, COPY[1]),
                    finish(without_pmu)) == ["alpha", "unknown", "pack"]


def test_system_calls_beside_counters_allow_for_another_speed() -> None:
    library = library_of(alpha=by_default(ALPHA, COPY[1]))
    assert verdicts(library, by_default(ALPHA, COPY[1], 2), by_default(ALPHA, COPY[1], 0.6),
                    by_default(ALPHA, PACK[1], 2)) == ["alpha", "alpha", "unknown"]


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
