#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Traces and a fingerprint that each release wrote still open whole, and mean the same.

"scripts/store-traces release" made them. The truth is in that script, and in the totals that the
workloads printed.
"""
import csv
import io
import json
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

from stored import check_errands
from support.traces import run_tests

RELEASES = [Path(__file__).resolve().parent / f"release-{number}" for number in ("0.1.0", "0.2.0")]


def output(path: Path, *options: str) -> str:
    done = subprocess.run(["appfp-read", path, *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def view(path: Path, *options: str) -> Any:
    return json.loads(output(path, "--json", *options))


def rows(path: Path, *options: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(output(path, "--csv", *options))))


def driven(path: Path, event: str) -> list[int]:
    """The event's true total in each run of drive."""
    lines = [line.split() for line in path.read_text().splitlines()]
    return [int(total) for _, code, total in lines if code == event]


def test_each_trace_opens_whole(release: Path) -> None:
    names = ["marks.bin", "hotspot.bin.zst", "repeat.bin.zst", "another.bin.zst"]
    if release.name != "release-0.1.0":
        names += ["stacks.bin.zst", "machine.bin.zst", "discover.bin.zst"]
    for name in names:
        summary = view(release / name)
        described, = summary["inputs"]
        assert (summary["lost"], summary["damaged"], described["unreadable"]) == (0, 0, None)
        assert described["stopped"] == (name != "machine.bin.zst")
        assert not described["cut_bytes"]


def test_marks_keep_their_kind_and_their_place_among_the_programs(release: Path) -> None:
    actions = view(release / "marks.bin", "--actions")["actions"]
    steps = [(step["action"], step.get("mark")) for step in actions
             if "mark" in step or (step["action"], step["program"]) == ("exec", "drive")]
    assert steps == [("phase", "first"), ("exec", None), ("note", "a note"), ("phase", "second"),
                     ("exec", None)]


def test_precise_samples_belong_to_the_run_that_made_them(release: Path) -> None:
    samples = rows(release / "marks.bin", "--samples")
    pids = [sample["pid"] for sample in samples]
    # Each record takes the period, and the event that makes it.
    assert [pids.count(pid) for pid in dict.fromkeys(pids)] == [
        driven(release / f"marks-{phase}.txt", "r02c4")[0] // 501 for phase in ("first", "second")]
    assert {(s["program"], s["event"], s["clock"], s["ip"]) for s in samples} == {
        ("drive", "r02c4:upp", "hardware", "0x401000")}


def test_samples_of_the_clock_keep_their_file(release: Path) -> None:
    files = [sample["file"] for sample in rows(release / "hotspot.bin.zst", "--samples")]
    # The program computes for 200 ms, and is sampled every 2 ms.
    assert 95 <= files.count("/appfp/bin/hotspot") <= len(files) <= 110


def test_with_chosen_events_the_time_is_split_by_ticks(release: Path) -> None:
    program, = view(release / "hotspot.bin.zst", "--rank")["programs"]
    if release.name == "release-0.1.0":
        assert program["causes"] == []
    else:
        assert program["causes"][0]["kind"] == "code"
        assert abs(program["causes"][0]["ns"] / 200e6 - 1) < 0.05


def test_since_0_2_0_the_time_keeps_its_cause(release: Path) -> None:
    """nested computes for 200 ms in each of three places, and sleeps 20 times."""
    for name in "stacks", "machine":
        program, = view(release / f"{name}.bin.zst", "--rank", "--program", "nested")["programs"]
        code, sleep, *_ = program["causes"]
        napped_ns = 1000 * int((release / f"{name}.txt").read_text().split()[1])
        assert code["kind"] == "code" and abs(code["ns"] / 600e6 - 1) < 0.02
        assert (sleep["kind"], sleep["call"], sleep["count"]) == ("sleep", "clock_nanosleep", 20)
        assert 200e6 <= sleep["ns"] <= napped_ns


def test_since_0_2_0_stacks_keep_their_depth_and_their_time(release: Path) -> None:
    """User functions' names depend on the files that are at hand, so only depth is compared."""
    folded = output(release / "stacks.bin.zst", "--stacks")
    lines = [line.rsplit(" ", 1) for line in folded.splitlines()]
    longest = sorted(lines, key=lambda line: -int(line[1]))[:4]
    assert all(abs(int(us) / 200e3 - 1) < 0.02 and stack.count(";") >= 4 for stack, us in longest)
    assert sum(bool(re.search(r";do_nanosleep;.*;\[sleep]$", stack)) for stack, _ in longest) == 1


def test_since_0_2_0_discovery_keeps_its_bytes_and_its_changes(release: Path) -> None:
    check_errands(view(release / "discover.bin.zst", "--graph"))
    changes = view(release / "discover.bin.zst", "--changes")["changes"]
    assert {(row["action"], row["path"]) for row in changes if row["kind"] != "tcp"} == {
        ("executed", "/appfp/bin/errands"), ("created", "/tmp/ledger"), ("written", "/tmp/ledger"),
        ("listened", "/tmp/counter"), ("connected", "/tmp/counter")}


def test_repeated_runs_are_one_program(release: Path) -> None:
    program, = view(release / "repeat.bin.zst", "--rank")["programs"]
    assert (program["name"], program["runs"]) == ("drive", 3)
    events = {event["name"]: event for event in program["events"]}
    for name, r in ("r0124", 1), ("r0224", -1):
        assert abs(events[name]["r"] - r) < 0.01
        truth = sum(driven(release / "repeat.txt", name))
        assert abs(events[name]["total"] / truth - 1) < 0.03


def test_the_fingerprint_has_each_run(release: Path) -> None:
    totals = [int(row["total"]) for row in rows(release / "phases.fp") if row["event"] == "r0124"]
    for total, truth in zip(totals, driven(release / "repeat.txt", "r0124"), strict=True):
        assert abs(total / truth - 1) < 0.03


def test_the_fingerprint_names_another_run_and_no_other_program(release: Path) -> None:
    for name, expected in ("another.bin.zst", "phases"), ("hotspot.bin.zst", None):
        result, = view(release / name, "--match", str(release))["results"]
        assert result["match"] == expected


if __name__ == "__main__":
    sys.exit(run_tests({f"{name} ({release.name})": partial(test, release)
                        for name, test in globals().items() if name.startswith("test_")
                        for release in (RELEASES[1:] if "since_0_2_0" in name else RELEASES)}))
