#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""appfp-read --watch: each planted fault is reported once, and nothing else is."""
import json
import os
import select
import subprocess
import sys
from pathlib import Path
from typing import Any

from support.traces import MACHINE_SCOPE, MS, Trace, read, run_tests, text
from support.watching import checked_metrics, peak_kilobytes
from support.workload import EVENTS, command, enrolled, saved, without_pmu, work

LIBRARY = enrolled('a "job"\\', command())
STRANGE = {"misses": 9, "loads": 0.2, "stores": 3, "branches": 0.3, "walks": 20, "stalls": 0.1}


def reports(trace: Trace, library: str = LIBRARY, *options: str) -> list[Any]:
    return [json.loads(line)
            for line in text(trace, "--watch", library, "--json", *options).splitlines()]


def kinds(trace: Trace, library: str = LIBRARY) -> list[str]:
    return [report["kind"] for report in reports(trace, library)]


def test_unchanged_run_is_identified_within_a_second() -> None:
    report, = reports(command(6000, name=b"renamed"))
    assert (report["kind"], report["pid"], report["match"]) == ("identified", 101, 'a "job"\\')
    assert report["cpu_ns"] <= 1000 * MS


def test_a_long_slow_phase_is_no_slowdown() -> None:
    phased = command(2400, phase=600)
    assert kinds(phased, enrolled("job", command(1200, phase=600))) == ["identified"]


def test_slowed_program_is_slow_and_no_stranger() -> None:
    # The other events keep their rate for each instruction, and then for each second.
    for others in 1, 2:
        factors = {name: others for name in EVENTS} | {"walks": 30}
        found, slow = reports(command(3000, 0.5, 100, b"renamed", factors))
        assert (found["kind"], slow["kind"]) == ("identified", "slow")
        assert slow["moved"][0]["name"] == "walks"


def test_each_episode_is_reported_once() -> None:
    trace = Trace(EVENTS)
    trace.start(1, b"job")
    for speed in 1, 0.6, 1, 0.6:
        work(trace, 1, 2000, speed)
    assert kinds(trace) == ["identified", "slow", "recovered", "slow"]


def test_strangers() -> None:
    assert kinds(command(3000, name=b"other", factors=STRANGE)) == ["unknown"]
    assert kinds(command(3000, 0.5, name=b"other", factors=STRANGE)) == ["unknown"]
    assert kinds(command(3000, factors=STRANGE)) == ["mismatch"]
    trace = Trace(EVENTS)
    trace.start(1, b"job")
    work(trace, 1, 1000)
    work(trace, 1, 3000, factors=STRANGE)
    assert kinds(trace) == ["identified", "mismatch"]


def test_idle_stranger_is_reported_once_it_is_busy() -> None:
    trace = Trace(EVENTS)
    trace.start(1, b"other")
    for _ in range(600):
        work(trace, 1, 2, factors=STRANGE)
        trace.now += 1000 * MS
    assert kinds(trace) == []
    work(trace, 1, 1200, factors=STRANGE)
    assert kinds(trace) == ["unknown"]


def test_without_a_pmu_speed_needs_progress() -> None:
    report, = reports(without_pmu(1000), enrolled("job", without_pmu(400)))
    assert report["kind"] == "identified" and "cannot judge speed" in report["message"]
    library = enrolled("job", without_pmu(400, 10))
    assert kinds(without_pmu(1000, 10), library) == ["identified"]
    assert kinds(without_pmu(1000, 5, {0: 20, 1: 4}), library) == ["identified", "slow"]
    assert kinds(without_pmu(1000)) == ["not-comparable"]


def test_without_a_pmu_a_slower_machine_is_no_mismatch() -> None:
    library = enrolled("job", without_pmu(400))
    assert kinds(without_pmu(2000, 0, {0: 20, 1: 4}), library) == ["identified"]
    assert kinds(without_pmu(2000, 0, {3: 40, 4: 9}), library) == ["mismatch"]


def test_metrics() -> None:
    path = saved("metrics/appfp.prom", b"")
    trace = Trace(EVENTS)
    trace.start(1, b"job")
    work(trace, 1, 1000, 0.5)
    reports(trace, LIBRARY, "--metrics", path)
    metrics = Path(path).read_text()
    assert 'appfp_slow_processes{program="a \\"job\\"\\\\"} 1\n' in metrics
    assert os.listdir(Path(path).parent) == ["appfp.prom"]
    assert read(trace.data, "--watch", LIBRARY, "--metrics", LIBRARY).returncode == 1
    assert checked_metrics(path)['appfp_slowdowns_total{program="a \\"job\\"\\\\"}'] == 1


def test_speed_that_cannot_be_judged_has_no_metric() -> None:
    path = saved("unjudged/appfp.prom", b"")
    trace = Trace(["user-share", "syscalls", "progress"])
    trace.start(1, b"job")
    for _ in range(1000):
        trace.run(1, 5 * MS, {"syscalls": 49, "progress": 0}, {0: 40, 1: 9}, (18, 2))
    reports(trace, enrolled("job", without_pmu(400)), "--metrics", path)
    assert {name.split("{")[0] for name in checked_metrics(path) if "job" in name} == {
        "appfp_processes", "appfp_identifications_total", "appfp_mismatched_processes",
        "appfp_mismatches_total"}


def test_a_line_comes_while_the_pipe_is_open() -> None:
    with subprocess.Popen(["appfp-read", "-", "--watch", LIBRARY], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as watch:
        assert watch.stdin and watch.stdout
        trace = Trace(EVENTS)
        trace.start(1, b"job")
        work(trace, 1, 200)
        watch.stdin.write(trace.data)
        watch.stdin.flush()
        assert select.select([watch.stdout], [], [], 60)[0]
        assert b"identified" in watch.stdout.readline()


def peak_after(processes: int) -> int:
    trace = Trace(EVENTS, MACHINE_SCOPE)
    for thread in range(1, processes + 1):
        trace.start(thread, b"program %d" % thread)
        work(trace, thread, 1)
        trace.exit(thread, 0)
    trace.start(processes + 1, b"job")
    work(trace, processes + 1, 200)
    return peak_kilobytes(trace, LIBRARY)


def test_memory_does_not_grow_with_processes() -> None:
    assert peak_after(40000) < peak_after(12000) + 2000


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
