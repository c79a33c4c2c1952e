#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""A server's replies are its reference where there is no PMU."""
import json
import random
import sys
from pathlib import Path
from typing import Any

import numpy

from support.traces import (COMMAND_SCOPE, MACHINE_SCOPE, MS, Trace, as_csv, as_json, read,
                            run_tests, text)
from support.workload import enrolled, saved

READ, WRITE, MMAP, SENDTO = 0, 1, 9, 44
EVENTS = ["user-share", "page-faults", "syscalls", "progress", "replies"]


def begin(scope: int = COMMAND_SCOPE, implied: bool = True, events: list[str] = EVENTS) -> Trace:
    trace = Trace(events, scope, implied)
    trace.start(1, b"server")
    return trace


def run(trace: Trace, thread: int, calls: dict[int, int], user_ticks: int, replies: int = 0,
        faults: int = 0) -> None:
    counts = {"page-faults": faults, "syscalls": sum(calls.values()), "progress": 0,
              "replies": replies}
    trace.run(thread, 5 * MS, {name: counts[name] for name in counts if name in trace.indexes},
              calls, (user_ticks, 20 - user_ticks))


def serve(trace: Trace, slices: int = 400, script_faults: int = 0) -> Trace:
    """Quick requests keep it in the kernel. Every other 20 slices, a script computes instead."""
    dice = random.Random(1)
    for index in range(slices):
        if index // 20 % 2:
            run(trace, 1, {}, 20, faults=script_faults + dice.randrange(3))
        else:
            replies = dice.randrange(80, 120)
            run(trace, 1, {READ: replies + dice.randrange(40), WRITE: replies}, 6, replies,
                dice.randrange(3))
    return trace


def compute(trace: Trace, thread: int, slices: int = 400, check_every: int = 0) -> Trace:
    """A job with phases in which it maps memory. It may answer a health check now and then."""
    for index in range(slices):
        replies = int(check_every > 0 and index % check_every == 0)
        if index // 20 % 2:
            run(trace, thread, {MMAP: 30 + index % 3}, 5, replies, 900 + index % 7)
        else:
            run(trace, thread, {}, 20, replies)
    return trace


def by_name(entries: list[Any]) -> dict[str, Any]:
    return {entry["name"]: entry for entry in entries}


def ranked(trace: Trace, *options: str) -> dict[str, Any]:
    return by_name(as_json(trace, "--rank", *options)["programs"])


def prose(trace: Trace, *options: str) -> str:
    return " ".join(text(trace, *options).split())


def test_each_program_of_a_trace_has_its_own_reference() -> None:
    trace = serve(begin(MACHINE_SCOPE))
    trace.start(2, b"job")
    programs = ranked(compute(trace, 2))
    assert programs["server"]["reference"] == "replies"
    assert programs["job"]["reference"] == "user-share"
    assert by_name(programs["job"]["events"])["page-faults"]["r"] < -0.9
    words = prose(trace, "--rank")
    assert "server: 2.00 s on a CPU; replies 19.9 k" in words
    assert "job: 2.00 s on a CPU; user-share" in words
    assert "ranked against its replies" in words and "not pooled" not in words


def test_traffic_is_not_blamed() -> None:
    events = by_name(ranked(serve(begin()))["server"]["events"])
    for name in "syscalls", "syscalls:read", "syscalls:write":
        assert events[name]["r"] > 0.9 and events[name]["family"] == "replies"


def test_what_comes_with_few_replies_is_blamed() -> None:
    trace = serve(begin(), script_faults=500)
    faults = by_name(ranked(trace)["server"]["events"])["page-faults"]
    assert faults["r"] < -0.9 and faults["family"] is None


def with_start_and_client() -> Trace:
    trace = compute(begin(), 1, 60)
    trace.start(2, b"client", parent=1)
    for _ in range(5):
        serve(trace, 80, script_faults=2)
        for _ in range(30):
            run(trace, 2, {SENDTO: 100}, 4)
    return trace


def test_a_start_and_a_client_count_only_in_totals() -> None:
    trace = with_start_and_client()
    program, summary = ranked(trace)["server"], as_json(trace, "--summary")["programs"][0]
    assert (program["slices"], program["used_slices"]) == (610, 400)
    assert abs(program["left_out_share"] - 210 / 610) < 1e-3
    assert program["cpu_ns"] == program["time"]["cpu_ns"] == 610 * 5 * MS
    assert program["reference_total"] == summary["totals"].pop("replies")
    assert {event["name"]: event["total"]
            for event in program["events"] + program["unranked"]} == summary["totals"]
    assert not {"syscalls:mmap", "syscalls:sendto"} & by_name(program["events"]).keys()
    assert "34% in threads that had yet to send a reply. " in prose(trace, "--rank")


def test_the_series_gives_the_same_r() -> None:
    trace = with_start_and_client()
    rows = [row for row in as_csv(trace, "--series") if row["reference_rate"]]
    assert {row["reference"] for row in rows} == {"replies"}
    r = numpy.corrcoef([[float(row[key]) for row in rows]
                        for key in ("page-faults", "reference_rate")])[0, 1]
    assert abs(by_name(ranked(trace)["server"]["events"])["page-faults"]["r"] - r) < 1e-4


def test_a_job_that_answers_health_checks_is_no_server() -> None:
    program = ranked(compute(begin(), 1, check_every=25))["server"]
    assert program["reference"] == "user-share" and program["used_slices"] == 400


def test_a_reference_that_was_named_is_kept() -> None:
    assert ranked(serve(begin(implied=False)))["server"]["reference"] == "user-share"
    trace = serve(begin(MACHINE_SCOPE, False, ["replies", "page-faults", "syscalls"]), 400, 500)
    trace.start(2, b"job")
    programs = ranked(compute(trace, 2))
    assert by_name(programs["server"]["events"])["page-faults"]["r"] < -0.9
    assert programs["job"]["reference"] == "replies"
    assert "It answered no request" in prose(trace, "--rank")


def test_runs_of_a_server_are_pooled() -> None:
    done = read(serve(begin()).data, saved("server", with_start_and_client().data), "--rank",
                "--json")
    program, = json.loads(done.stdout)["programs"]
    assert (program["reference"], program["used_slices"], program["runs"]) == ("replies", 800, 2)


def test_other_programs_are_not_told_of_replies() -> None:
    for slices in 400, 30:
        trace = compute(begin(), 1, slices)
        assert "replies" not in text(trace, "--rank") + text(trace, "--summary")
        assert "replies" not in Path(enrolled("job", trace)).read_text()
        assert as_json(trace, "--summary")["programs"][0]["totals"]["replies"] == 0
    assert "Always zero: progress, replies" in text(compute(begin(implied=False), 1), "--rank")


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
