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

from support import stacks
from support.traces import COMMAND_SCOPE, MACHINE_SCOPE, MS, Trace, run_tests
from support.waits import Waiting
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
    weights = [rate / (rate + 0.1) for rate in (1, 2, 3 * math.e, 4, 5)]
    gap = math.log((1 + 30 * math.e) / (1 + 30))
    expected = weights[2] * math.sqrt(gap) / sum(weights) / math.sqrt(0.01 * sum(weights))
    assert abs(result["candidates"][0]["distance"] - expected) < 0.002
    assert [event["name"] for event in result["events"] if not event["agrees"]] == ["c"]


def scaled(phases: Phases, factor: float) -> Phases:
    return [{name: rate * factor for name, rate in phase.items()} for phase in phases]


def with_events(phases: Phases, events: Mapping[str, float]) -> Phases:
    return [{**phase, **events} for phase in phases]


def test_slower_memory_is_the_same_program() -> None:
    waits = dict.fromkeys(["cycles", "cycle_activity.stalls_l3_miss", "stall_backend_mem",
                           "OFFCORE_REQUESTS_OUTSTANDING:ALL_DATA_RD", "dtlb.walk_active"], 500)
    near, far = with_events(GAMMA, waits), with_events(GAMMA, *scaled([waits], 2))
    library = library_of(gamma=counted(near))
    assert verdicts(library, counted(far), counted(with_events(BETA[:1], waits))) == [
        "gamma", "unknown"]
    enrol(library, "few", counted(near), "--events", 5)
    assert {event["name"] for event in runs_in(library / "few.fp")[0]["events"]} == {
        "cycles", *GAMMA[0]}


def test_cycles_that_do_not_wait_for_memory_count() -> None:
    ports = {"exe_activity.2_ports_util": 90, "int_misc.recovery_cycles": 9}
    library = library_of(gamma=counted(with_events(GAMMA, ports)))
    assert verdicts(library, counted(with_events(GAMMA, *scaled([ports], 2)))) == ["unknown"]


def test_cycles_count_where_there_is_little_else() -> None:
    library = library_of(p=counted([{"a": 5, "cycles": 500}]))
    assert verdicts(library, *(counted([{"a": 5, "cycles": n}]) for n in (505, 900))) == [
        "p", "unknown"]


def test_rare_misses_are_noise_and_rare_faults_are_not() -> None:
    for names, verdict in ((["LLC-load-misses", "iTLB-load-misses", "dTLB-store-misses"], "p"),
                           (["page-faults", "exception_taken", "kmem:mm_page_alloc"], "unknown")):
        quiet, noisy = (counted(with_events(GAMMA, dict.fromkeys(names, rate)))
                        for rate in (0.001, 0.01))
        assert verdicts(library_of(p=quiet), noisy) == [verdict]


def test_events_that_vary_may_differ_more() -> None:
    library = library_of(alpha=counted(ALPHA), gamma=counted(GAMMA))
    assert verdicts(library, counted(scaled(ALPHA, 1.07)), counted(scaled(GAMMA, 1.07))) == [
        "alpha", "unknown"]


def test_a_long_lead_counts_only_among_three_programs() -> None:
    library, seen = folder(), counted(scaled(GAMMA, 1.07))
    for name, factor, verdict in (("gamma", 1, "unknown"), ("far", 3, "unknown"),
                                  ("further", 5, "gamma"), ("near", 1.3, "unknown")):
        enrol(library, name, counted(scaled(GAMMA, factor)))
        (result,) = results(library, seen)
        first = result["candidates"][0]
        assert (result["match"] or result["verdict"]) == verdict and first["name"] == "gamma"
        assert (first["distance"] <= first["limit"]) == (verdict == "gamma")
        assert verdicts(library, counted(scaled(GAMMA, 0.85))) == ["unknown"]


INTEL = "BR_MISP_RETIRED:ALL_BRANCHES mem_inst_retired.all_loads l1d.replacement r01a2".split()
ARM = "br_mis_pred ld_retired l1d_cache_refill r01a2".split()


def on_cpu(model: bytes, names: Sequence[str], rates: Sequence[float],
           reference: str = "instructions") -> Path:
    return counted([dict(zip(names, rates))], model=model, reference=reference)


def test_other_cpus_are_compared_by_the_events_that_mean_the_same() -> None:
    library = library_of(p=on_cpu(b"Intel", INTEL, [5, 300, 20, 7]))
    same, other, few = results(library, on_cpu(b"Arm", ARM, [5, 300, 20, 90], "inst_retired:u"),
                               on_cpu(b"Arm", ARM, [9, 200, 20, 7]),
                               on_cpu(b"Arm", ARM[1:], [300, 20, 7]))
    assert same["match"] == "p" and same["other_cpu"] and len(same["events"]) == 3
    assert (other["verdict"], few["verdict"]) == ("unknown", "not comparable")
    assert verdicts(library, on_cpu(b"Intel", INTEL, [5, 300, 20, 7], "instructions:k")) == [
        "not comparable"]
    assert "type Intel" in enrol(library, "p", on_cpu(b"Arm", INTEL, [5, 300, 20, 7]), "--add",
                                 status=1)
    run(on_cpu(b"Arm", ARM, [9, 200, 20, 7]), "--fingerprint", "--name", "p", "-o",
        library / "p-arm.fp")
    (own,) = results(library, on_cpu(b"Arm", ARM, [5, 300, 20, 90]))
    assert own["verdict"] == "unknown" and not own["other_cpu"]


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


def sampled(calls: Mapping[int, int], build: bytes, pages: Sequence[int] = (1, 2),
            start: Mapping[int, int] = {}, path: bytes = b"/bin/secret") -> Path:
    """With no PMU, and a sample in each slice: in those pages of a file, one after another."""
    trace, file = Waiting(events=["user-share", "syscalls"]), struct.pack("<QIIQQ", 3, 8, 1, 99, 5)
    trace.data[trace.data.index(struct.pack("<QI", 5 * MS, COMMAND_SCOPE)) + 12] |= stacks.PLACES
    trace.record(stacks.BUILD_ID, file + struct.pack("<I60s", len(build), build))
    trace.record(stacks.CODE, struct.pack("<4I", 1, stacks.FILE, 0, 0) + file + path + b"\0")
    for frame, page in enumerate(pages, 1):
        trace.record(stacks.FRAMES, struct.pack("<4IQ", frame, 1, 0, 1, 4096 * page))
    trace.start(1, b"job")
    for index, made in enumerate([LOADER | dict(start)] * bool(start) + [dict(calls)] * 40):
        trace.record(stacks.RUN, struct.pack("<3QIH", 1, 1, 5 * MS, 1 + index % len(pages),
                                             stacks.IN_USER))
        trace.run(1, 5 * MS, {"syscalls": sum(made.values())}, made, (19, 1))
    return finish(trace)


def test_a_stretch_that_only_computes_is_known_by_its_code() -> None:
    library = library_of(one=sampled({}, b"one", start=PACK[0]), two=sampled({}, b"two"))
    assert "secret" not in (library / "one.fp").read_text()
    found = results(library, sampled({}, b"one", path=b"/tmp/renamed"), sampled({}, b"two", [2]),
                    sampled({}, b"three"), sampled({}, b"one", [7, 8]),
                    sampled({READ: 20}, b"one"), sampled({}, b"one", path=b"/lib/libc.so.6"))
    assert [(one["match"] or one["verdict"], one.get("same_code")) for one in found] == [
        ("one", True), ("two", True), ("unknown", False), ("unknown", False), ("unknown", True),
        ("too short", None)]
    assert verdicts(library_of(no_code=calling(PACK[0], {})), sampled({}, b"one")) == ["unknown"]


def test_code_sets_how_closely_rates_must_agree() -> None:
    library = library_of(pack=sampled(PACK[1], b"one", start=PACK[0]))
    faster = {READ: 8, WRITE: 2}
    assert verdicts(library, sampled(faster, b"one"), calling({}, faster),
                    sampled(PACK[1], b"two"), calling({}, PACK[1])) == [
        "pack", "unknown", "unknown", "pack"]


def test_another_build_matches_by_its_start_and_yields_to_the_same_build() -> None:
    builds = {name: sampled(PACK[1], name.encode(), start=PACK[0]) for name in ("one", "two")}
    assert verdicts(library_of(one=builds["one"]), builds["two"]) == ["one"]
    assert verdicts(library_of(**builds), builds["two"]) == ["two"]


def serving(calls: Sequence[int], each: int, replies: int) -> Path:
    trace = Trace(["user-share", "syscalls", "replies"])
    trace.start(1, b"job")
    for _ in range(40):
        trace.run(1, 5 * MS, {"syscalls": each * len(calls), "replies": replies},
                  dict.fromkeys(calls, each), (8, 12), 4 * MS * bool(replies))
    return finish(trace)


def test_a_server_is_known_at_another_speed() -> None:
    calls = [READ, WRITE, CLOSE, IOCTL]
    library = library_of(server=serving(calls, 30, 30))
    assert verdicts(library, serving(calls, 50, 50), serving(calls, 50, 0),
                    serving(calls[:3], 50, 50)) == ["server", "unknown", "unknown"]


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
    for path in *VERSION_1.glob("*.fp"), library_of(code=sampled({}, b"one")) / "code.fp":
        for i in range(300):
            data = bytearray(path.read_bytes())
            at = random.randrange(len(data))
            data[at:at + random.randrange(4)] = random.choice([b"", b"0", b"9" * 25, b"-", b"\0"])
            (library / f"{path.stem}{i}.fp").write_bytes(data)
    assert len(results(library, counted(ALPHA), calling(*PACK), calling({}, PACK[1]),
                       sampled({}, b"one"))) == 4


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
