#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""--report's data, beside the other views' and the generator's, and the file that holds it."""
import base64
import json
import math
import os
import re
import stat
import struct
import subprocess
import sys
from pathlib import Path
from random import Random
from typing import Any

from discovery_views import mark
from support.traces import MACHINE_SCOPE, MS, Trace, as_json, read, run_tests, text
from support.workload import EVENTS, FOLDER, command, saved, without_pmu, work

NOTE, PHASE = 0, 1
MOST_BYTES = 5_000_000
PAGE = Path(FOLDER.name, "report.html")


def report(trace: Trace | bytes, *options: str) -> Any:
    """Writes PAGE, and returns its data."""
    done = read(trace.data if isinstance(trace, Trace) else trace, "--report", "-o", str(PAGE),
                *options)
    assert (done.returncode, done.stdout) == (0, b""), done
    [data] = re.findall(r'type="application/json">(.*?)</script>', PAGE.read_text())
    return json.loads(data)


def floats(encoded: str) -> list[float]:
    return [value for value, in struct.iter_unpack("<f", base64.b64decode(encoded))]


def named(program: Any, name: str) -> Any:
    return next(event for event in program["events"] + program["unranked"] if event["name"] == name)


def planted(slices: int = 400, name: bytes = b"job", event: str = "misses") -> Trace:
    """Misses slow every second stretch of 100 slices. "late" is counted from the middle on."""
    random = Random(1)
    trace = Trace(["instructions", event, "fills", "uops", "noise", "late", "never", "broken"])
    trace.start(1, name)
    for index in range(slices):
        slow = index // 100 % 2
        instructions = round((4e6 if slow else 1e7) * random.uniform(0.98, 1.02))
        misses = round((9000 if slow else 1000) * random.uniform(0.5, 1.5))
        if index == 100:
            mark(trace, 1, PHASE, name)
        trace.run(1, 5 * MS, {"instructions": instructions, event: misses, "fills": 2 * misses,
                              "uops": 3 * instructions, "noise": random.randrange(99),
                              **({"late": 0} if index >= slices // 2 else {})})
    trace.exit(1, 0)
    return trace


def machine(programs: int) -> Trace:
    trace = Trace(EVENTS, MACHINE_SCOPE)
    for thread in range(1, programs + 1):
        trace.start(thread, b"p%d" % thread)
        work(trace, thread, 600 // thread)
    return trace


def perf_stat() -> bytes:
    return "".join(f"{step / 10:.9f},{count},,{name},100000000,100.00,,\n"
                   for step in range(1, 41) for slow in [step // 10 % 2]
                   for name, count in [("instructions", 10 ** 8 // (1 + slow) + step),
                                       ("misses", 1000 + 8000 * slow + step % 3)]).encode()


def test_figures_are_those_of_rank() -> None:
    second = saved("second.bin", planted(300).data)
    for trace, options in [(planted(), ()), (planted(), ("--from", "0.2", "--to", "1.6")),
                           (planted(), (second,)), (without_pmu(200), ()), (machine(4), ()),
                           (machine(4), ("--program", "p2")), (machine(4), ("--pid", "103")),
                           (machine(4), ("--by", "thread"))]:
        programs = report(trace, *options)["programs"]
        expected = as_json(trace, "--rank", *options)["programs"]
        assert len(programs) == len(expected) > 0
        for program, truth in zip(programs, expected):
            assert [e["name"] for e in program["events"]] == [e["name"] for e in truth["events"]]
            for event in truth.pop("events") + truth.pop("unranked"):
                assert event.items() <= named(program, event["name"]).items()
            for phase, true_phase in zip(program["phases"], truth.pop("phases"), strict=True):
                assert phase.pop("times") == len(true_phase.pop("spans")) and phase == true_phase
            assert truth.items() <= program.items()


def test_plots_hold_what_was_generated() -> None:
    data = report(planted(), saved("second.bin", planted(200).data))
    [program] = data["programs"]
    run = program["run"]
    assert (run["start_ns"], run["width_ns"], run["step"]) == (0, 10 * MS, 1)
    assert [(m["kind"], m["ns"] / MS) for m in data["marks"]] == [
        ("input", 2000), ("phase", 500), ("phase", 2500)]
    slow = [column // 50 % 2 for column in range(300)]
    assert [round(rate / 4e8) for rate in floats(run["reference"])] == [(5, 2)[s] for s in slow]
    assert sum(a != b for a, b in zip(floats(run["phases"]), slow, strict=True)) <= 6
    late = floats(named(program, "late")["plot"]["rates"])
    assert [None if math.isnan(rate) else rate for rate in late] == (
        [None] * 100 + [0] * 100 + [None] * 50 + [0] * 50)
    misses = named(program, "misses")
    assert math.isclose(sum(floats(misses["plot"]["rates"])) / 100, misses["total"], rel_tol=1e-5)
    points = floats(misses["plot"]["points"])
    assert 250 < len(points) / 4 < 350
    assert all((rate > 5e5) == (speed < 1e9) for rate, speed in zip(points[::4], points[1::4]))


def test_call_is_zero_only_where_calls_were_counted() -> None:
    trace = Trace(["user-share", "syscalls"])
    trace.start(1, b"job")
    for index in range(300):
        reads = 10 * (index < 100)
        trace.run(1, 5 * MS, {"syscalls": reads} if index < 200 else {},
                  {0: reads} if reads else {}, (20 - reads, reads))
    plot = named(report(trace)["programs"][0], "syscalls:read")["plot"]
    rates, points = floats(plot["rates"]), floats(plot["points"])
    assert rates[:200] == [2000] * 100 + [0] * 100 and all(map(math.isnan, rates[200:]))
    assert sorted(zip(points[::4], points[1::4])) == [(0, 1)] * 100 + [(2000, 0.5)] * 100


def test_all_is_well_only_if_it_is() -> None:
    whole = machine(1).data
    assert not report(whole)["programs"][0]["answer"]["warns"]
    for trace, said in [(whole[:-4], "is cut short"), (command().data, "is cut short"),
                        (planted().end().data, "2 events did not open"),
                        (planted().end().data, "1 event was counted for only a part")]:
        answer = report(trace)["programs"][0]["answer"]
        assert answer["warns"] and said in answer["missing"], answer
        assert not re.search("No record|Every event", answer["missing"])


def test_chance_is_not_an_answer() -> None:
    random = Random(2)
    names = [f"e{number}" for number in range(100)]
    trace = Trace(["instructions", *names])
    trace.start(1, b"job")
    for _ in range(120):
        trace.run(1, 5 * MS, {name: random.randrange(1, 999) for name in ["instructions", *names]})
    [program] = report(trace)["programs"]
    assert program["events"][0]["low"] * program["events"][0]["high"] > 0
    assert program["answer"]["headline"].startswith("No event is known")
    assert "no event is known to move" in " ".join(text(trace, "--rank").split())


def test_terminal_and_page_name_the_same_event() -> None:
    """In the last program, uops only restates the reference, and so has the highest r."""
    random = Random(5)
    trace = Trace(["instructions", "uops", "misses"], MACHINE_SCOPE)
    for thread in range(1, 7):
        trace.start(thread, b"p%d" % thread)
        for _ in range(200 - thread):
            speed = random.randrange(10 ** 6, 10 ** 7)
            trace.run(thread, 5 * MS, {"instructions": speed, "uops": 3 * speed,
                                       "misses": random.randrange(2000, 2500) - speed // 5000})
    assert report(trace)["programs"][-1]["answer"]["lead"] == "misses"
    assert re.search(r"^p6 .* misses, r -0\.9", text(trace, "--rank"), re.MULTILINE)
    assert "no event is known" not in text(trace, "--rank")


def test_size_is_bounded() -> None:
    """An hour in long slices, with more events, programs and marks than there is room for."""
    names = [f"event-{number}" for number in range(300)]
    trace = Trace(["instructions", *names], MACHINE_SCOPE)
    for thread in range(1, 21):
        trace.start(thread, b"p%d" % thread)
    for index in range(1200):
        counts = {name: 9 + (index + number) % 7 for number, name in enumerate(names)}
        trace.run(1 if index % 2 else 2 + index // 2 % 19, 5 * MS,
                  {"instructions": 10 ** 6 * (1 + index % 7), **counts})
        mark(trace, 0, NOTE, b"<" * 255)
        trace.now += 2995 * MS
    for options, all_plotted in ((), False), (("--program", "p1"), True):
        data = report(trace, *options)
        plotted = sum("plot" in event for event in data["programs"][0]["events"])
        assert MOST_BYTES / 2 < PAGE.stat().st_size < MOST_BYTES, PAGE.stat().st_size
        assert plotted > 100 and (plotted == 300) == all_plotted, plotted
    assert data["all_marks"] == 1200 and data["marks"][-1]["ns"] > 3400e9


def test_file_is_private_and_whole() -> None:
    source = saved("private/trace", planted().data)
    page = Path(source).with_name("page.html")
    os.chmod(source, 0o600)
    page.write_text(old := "<!DOCTYPE html>\n<title>appfp report</title>\n")
    page.chmod(0o644)
    run = ["appfp-read", source, "--report", "-o", str(page)]
    failed = subprocess.run([*run, "--program", "absent"], capture_output=True)
    assert failed.returncode == 1 and page.read_text() == old
    subprocess.run(run, check=True)
    assert stat.S_IMODE(page.stat().st_mode) == 0o600
    assert sorted(os.listdir(page.parent)) == ["page.html", "trace"]


def test_refusals() -> None:
    page = "-o", str(PAGE)
    for options in (), (*page, "--json"), (*page, "--rank"), (*page, "--expect", "job"):
        done = read(planted(9).data, "--report", *options)
        assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (2, b"", 1), done


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
