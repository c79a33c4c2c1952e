#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""A server's replies are its speed, and its reference where there is no PMU."""
import base64
import json
import random
import re
import sys
from pathlib import Path
from typing import Any

import numpy

from support.traces import (COMMAND_SCOPE, MACHINE_SCOPE, MS, Trace, as_csv, as_json, read,
                            run_tests, text)
from support.workload import enrolled, saved

PROCESS_SCOPE = 2
READ, WRITE, MMAP, SENDTO, RECVFROM, EPOLL_WAIT = 0, 1, 9, 44, 45, 232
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
    assert list(events)[0] == "page-faults"
    assert "no event is known to move with the speed" in prose(serve(begin()), "--rank")


def test_what_comes_with_few_replies_is_blamed() -> None:
    trace = serve(begin(), script_faults=500)
    faults = by_name(ranked(trace)["server"]["events"])["page-faults"]
    assert faults["r"] < -0.9 and faults["family"] is None
    assert "no event is known" not in prose(trace, "--rank")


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


def test_a_long_trace_is_summed_whole() -> None:
    """It is long enough for a second thread, which meets the first reply and a new call."""
    dice = numpy.random.default_rng(1)
    replies = dice.integers(50, 150, 6000)
    faults = 200 - replies + dice.integers(0, 60, len(replies))
    trace = compute(begin(), 1, 5000)
    start_faults = by_name(ranked(trace)["server"]["events"])["page-faults"]["total"]
    assert start_faults == sum(900 + index % 7 for index in range(5000) if index // 20 % 2)
    for index, count in enumerate(replies.tolist()):
        run(trace, 1, {WRITE if index < 5000 else SENDTO: count}, 6, count, int(faults[index]))
    program = ranked(trace)["server"]
    events = by_name(program["events"])
    assert (program["slices"], program["used_slices"]) == (11000, 6000)
    assert events["page-faults"]["total"] == start_faults + faults.sum()
    assert events["syscalls:sendto"]["total"] == replies[5000:].sum()
    assert abs(events["page-faults"]["r"] - numpy.corrcoef(faults, replies)[0, 1]) < 1e-4


def test_the_series_gives_the_same_r() -> None:
    trace = with_start_and_client()
    rows = [row for row in as_csv(trace, "--series") if row["reference_rate"]]
    assert {row["reference"] for row in rows} == {"replies"}
    r = numpy.corrcoef([[float(row[key]) for row in rows]
                        for key in ("page-faults", "reference_rate")])[0, 1]
    assert abs(by_name(ranked(trace)["server"]["events"])["page-faults"]["r"] - r) < 1e-4


def test_the_page_draws_the_replies() -> None:
    page, trace = Path(saved("page.html", b"")), serve(begin())
    text(trace, saved("server", trace.data), "--report", "-o", str(page))
    [data] = re.findall(r'type="application/json">(.*?)</script>', page.read_text())
    program, = json.loads(data)["programs"]
    lane = numpy.frombuffer(base64.b64decode(program["run"]["reference"]), "<f4")
    # Half of the slices have about 100 replies in 5 ms.
    assert program["reference"] == "replies" and 9_500 < numpy.nanmean(lane) < 10_500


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


def load(trace: Trace, slices: int = 400, replies: int = 100, service_us: int = 20,
         cpu_ms: float = 4) -> Trace:
    """Every 5 ms it sends so many replies. With a PMU, its instructions follow its CPU time."""
    for _ in range(slices):
        calls = {READ: replies, WRITE: replies, EPOLL_WAIT: 5}
        counts = {"instructions": round(cpu_ms * 1e6), "page-faults": 0, "progress": 0,
                  "syscalls": sum(calls.values()), "replies": replies}
        trace.run(1, round(cpu_ms * MS), {name: counts[name] for name in trace.indexes
                                          if name in counts},
                  calls, (8, 8), replies * service_us * 1000)
        trace.now += round((5 - cpu_ms) * MS)
    return trace


def attached(pmu: bool = False, **options: Any) -> Trace:
    events = ["instructions", *EVENTS[1:]] if pmu else EVENTS
    return load(begin(PROCESS_SCOPE, events=events), **options).end()


def exited(trace: Trace) -> Trace:
    trace.exit(1, 0)
    return trace.end()


def gate(after: Trace, before: bytes | bytearray) -> tuple[int, dict[str, Any]]:
    """The status, and the rows of the first program."""
    done = read(after.data, "--diff", saved("before", before), "--fail-above", "10", "--json")
    assert done.stdout, done.stderr
    return done.returncode, by_name(json.loads(done.stdout)["programs"][0]["measures"])


def test_a_server_that_waits_for_its_disk_fails_the_gate() -> None:
    for pmu in False, True:
        for before in attached(pmu).data, Path(enrolled("server", attached(pmu))).read_bytes():
            status, rows = gate(attached(pmu, replies=5, service_us=900, cpu_ms=0.2), before)
            assert (status, rows["service-time"]["verdict"]) == (3, "up")
            assert (rows["service-time"]["before"], rows["service-time"]["after"]) == (2e4, 9e5)


def test_more_cpu_for_each_reply_fails_the_gate() -> None:
    for before, after in (attached(cpu_ms=2), attached()), (attached(cpu_ms=5),
                                                            attached(replies=50, cpu_ms=5)):
        status, rows = gate(after, before.data)
        assert (status, rows["cpu-time"]["change_percent"]) == (3, 100)
        assert rows["service-time"]["verdict"] == "within spread"


def test_fewer_or_more_requests_pass_the_gate() -> None:
    """A part of its CPU time is fixed, so each of few replies costs more."""
    for pmu in False, True:
        busy, quiet = attached(pmu), attached(pmu, replies=10, cpu_ms=1)
        status, rows = gate(quiet, busy.data)
        assert status == 0 and not any(row["changed"] for row in rows.values())
        assert (rows["replies"]["before"], rows["replies"]["after"]) == (40000, 4000)
        assert gate(busy, quiet.data)[0] == gate(attached(pmu, slices=100), busy.data)[0] == 0
    assert "It got fewer requests" in prose(quiet, "--diff", saved("before", busy.data))
    assert gate(exited(load(begin())), exited(load(begin(), replies=25, cpu_ms=1)).data)[0] == 0


def test_queueing_under_a_heavier_load_is_no_verdict() -> None:
    quiet = saved("quiet", attached(replies=25, cpu_ms=1).data)
    done = read(attached(service_us=60).data, "--diff", quiet, "--fail-above", "10")
    assert done.returncode == 1 and b"got 4.0 times as many requests" in done.stderr
    assert gate(attached(service_us=600), Path(quiet).read_bytes())[0] == 3


def test_one_long_reply_does_not_settle_the_gate() -> None:
    hiccup = load(load(begin(PROCESS_SCOPE)), 1, 1, 600_000).end()
    assert gate(hiccup, attached().data)[0] == 4


def test_a_command_with_its_own_client_is_not_scaled() -> None:
    def with_client(slices: int) -> Trace:
        trace = load(begin(), slices)
        trace.start(2, b"client", parent=1)
        compute(trace, 2, slices // 2).exit(2, 0)
        return exited(trace)

    status, rows = gate(with_client(800), with_client(400).data)
    assert (status, rows["elapsed"]["verdict"], rows["replies"]["verdict"]) == (3, "up", "up")


def test_watching_goes_by_the_service_time() -> None:
    def reports(**options: Any) -> list[Any]:
        trace = load(load(load(begin(), 1000), 1000, **options), 3000)
        return [json.loads(line) for line in text(trace, "--watch", library, "--json").splitlines()]

    library = enrolled("server", attached())
    _, slow, recovered = reports(service_us=400)
    assert (slow["kind"], recovered["kind"]) == ("slow", "recovered")
    assert (slow["unit"], slow["enrolled_speed"]) == ("replies", 50_000)
    assert "and took 20" in slow["message"]
    assert [report["kind"] for report in reports(replies=50)] == ["identified"]


def test_a_server_is_known_by_its_calls_for_each_reply() -> None:
    def kinds(trace: Trace) -> list[str]:
        return [json.loads(line)["kind"]
                for line in text(trace, "--watch", library, "--json").splitlines()]

    library = enrolled("server", attached())
    assert kinds(attached(slices=8000, replies=2, cpu_ms=1)) == ["identified"]
    blocked = attached(slices=700, replies=2, cpu_ms=1, service_us=2000)
    assert kinds(blocked) == ["identified", "slow"]
    impostor = begin()
    for _ in range(1600):
        impostor.run(1, 5 * MS, {"syscalls": 200, "replies": 100}, {RECVFROM: 100, SENDTO: 100},
                     (8, 8), 2 * MS)
    assert kinds(impostor) == ["mismatch"]


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
