#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Every release opens the traces that version 1 of the module wrote, with the same results.

scripts/store-traces made them. The truth is in workloads/errands.c, in that script, and in what the
workloads printed. Only the r of page faults is what the first release made of it.
"""
import json
import struct
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from support.packing import records
from support.traces import read, run_tests

VERSION_1 = Path(__file__).resolve().parent / "version-1"
SAMPLE = 33


def stored(name: str) -> bytes:
    return (VERSION_1 / name).read_bytes()


def view(name: str, *options: str) -> Any:
    done = read(stored(name), "--json", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def by_name(items: Any) -> dict[str, Any]:
    return {item["name"]: item for item in items}


def printed(name: str) -> dict[str, int]:
    rows = [line.split() for line in stored(name).decode().splitlines()]
    return {row[-2]: int(row[-1]) for row in rows}


def count_records(data: bytes) -> tuple[Counter[int], int]:
    """The whole records of each type, and the bytes that follow them."""
    whole = list(records(data))
    return Counter(kind for kind, _ in whole), len(data) - 16 - sum(len(r) for _, r in whole)


def test_each_opens_whole() -> None:
    for name, arch in [("discover.bin", "x86_64"), ("rotation.bin", "x86_64"),
                       ("calls.bin", "aarch64"), ("cut.bin", "aarch64")]:
        summary, (kinds, rest) = view(name), count_records(stored(name))
        described, = summary["inputs"]
        assert (summary["lost"], summary["damaged"], described["unreadable"]) == (0, 0, None)
        assert (described["records"], described["cut_bytes"]) == (kinds.total(), rest)
        assert described["stopped"] == (name != "cut.bin") == (rest == 0)
        assert described["machine"]["arch"] == arch


def test_with_no_pmu_the_faults_are_counted_and_ranked() -> None:
    program = by_name(view("discover.bin", "--rank", "--program", "storms")["programs"])["storms"]
    faults = by_name(program["events"])["page-faults"]
    assert program["reference"] == "user-share"
    # Those before its exec are the shell's, and it has a few more after it has counted.
    assert abs(faults["total"] - printed("discover.txt")["faults"]) < 20
    whole = by_name(view("discover.bin", "--rank")["programs"])["sh"]
    assert whole["events"][0]["name"] in ("page-faults", "minor-faults")
    assert abs(whole["events"][0]["r"] - -0.887) < 0.01


def check_errands(graph: Any) -> None:
    assert graph["complete"]
    objects = {item["id"]: item for item in graph["objects"]}
    moved = {(objects[edge["object"]]["kind"], edge["read_bytes"], edge["written_bytes"])
             for edge in graph["edges"]}
    assert moved >= {("file", 0, 1234), ("pipe", 0, 2345), ("pipe", 2345, 0), ("shm", 0, 0),
                     ("socket", 345, 345), ("socket", 456, 456)}
    assert by_name(objects.values())["/tmp/ledger"]["kind"] == "file"


def test_discovery_has_each_errand() -> None:
    graph = view("discover.bin", "--graph")
    check_errands(graph)
    assert sorted((p["name"], p["joined_by"]) for p in graph["processes"]) == [
        ("errands", "fork"), ("errands", "fork"), ("sh", "root"), ("sleep", "signal"),
        ("storms", "fork")]
    calls = view("discover.bin", "--program", "errands")["programs"][0]["totals"]
    assert (calls["syscalls:sched_yield"], calls["syscalls:flock"]) == (17, 1)


def test_single_calls_of_another_architecture() -> None:
    actions = view("calls.bin", "--actions")["actions"]
    assert [a["mark"] for a in actions if "mark" in a] == ["runner", "indoors", "outdoors", "done"]
    assert [a["thread_name"] for a in actions if "thread_name" in a] == ["courier"]
    assert [a["result"] for a in actions if a.get("call") == "write"] == [1234, 2345, 345, 456]
    assert sum(a.get("call") == "sched_yield" for a in actions) == 17
    assert sum(a.get("data", "").startswith("an errand") for a in actions) == 7
    assert [a["arguments"][0] for a in actions if a.get("call") == "exit_group"] == ["0x0", "0x3"]


def test_a_cut_trace_of_the_machine_has_the_loops_instructions() -> None:
    # The kernel adds its share, to start and end the program and at each tick.
    assert 100e6 < by_name(view("cut.bin")["programs"])["loop"]["reference_total"] < 101e6


def test_rotating_events_have_their_totals_and_their_order() -> None:
    program, = view("rotation.bin", "--rank")["programs"]
    truth, events = printed("rotation.txt"), by_name(program["events"])
    assert abs(program["reference_total"] / truth["r00c0"] - 1) < 0.03
    assert {event["name"] for event in program["events"][:2]} == {"r0124", "r0224"}
    for name, r in ("r0124", 1), ("r0224", -1):
        assert abs(events[name]["r"] - r) < 0.01
        assert events[name]["slices"] < program["slices"] / 2
        assert abs(events[name]["total"] / truth[name] - 1) < 0.03


def test_samples_keep_their_address_and_their_clock() -> None:
    rows = read(stored("rotation.bin"), "--samples", "--csv").stdout.decode().split()
    samples = [dict(zip(rows[0].split(","), row.split(","))) for row in rows[1:]]
    assert len(samples) == count_records(stored("rotation.bin"))[0][SAMPLE]
    # Each record takes the period, and the event that makes it.
    assert len(samples) == printed("rotation.txt")["r02c4"] // 501
    assert {(s["event"], s["clock"], s["ip"]) for s in samples} == {
        ("r02c4:upp", "hardware", "0x401000")}


def test_a_newer_format_is_refused_in_one_line() -> None:
    data = stored("calls.bin")
    done = read(data[:8] + struct.pack("<I", 1000) + data[12:])
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (1, b"", 1)
    assert b"format 1000" in done.stderr and b"newer appfp" in done.stderr


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
