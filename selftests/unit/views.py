#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""appfp-read as its users meet it: its views, its refusals, and where its output goes."""
import csv
import fcntl
import io
import json
import os
import signal
import subprocess
import sys
import termios
import time
import unicodedata
from random import Random

from support.traces import MACHINE_SCOPE, MS, Trace, as_csv, as_json, read, run_tests, text

VIEWS = ("--summary", "--rank", "--series")


def stormy(*names: bytes) -> Trace:
    """Programs that each spend every other 50 ms in page faults. The last is the busiest."""
    random = Random(1)
    trace = Trace(["user-share", "faults", "noise", "syscalls", "unseen", "broken"], MACHINE_SCOPE)
    for thread, name in enumerate(names, 1):
        trace.start(thread, name)
        for index in range(200 + 20 * thread):
            kernel = 15 if index // 10 % 2 else 1
            calls = {random.randrange(30): 1}
            trace.run(thread, 5 * MS, {"faults": 100 * kernel + random.randrange(50), "syscalls": 1,
                                       "noise": random.randrange(9)}, calls, (20 - kernel, kernel))
        trace.exit(thread, 0)
    return trace


def width(line: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) == "W" else 1 for c in line)


def expect_refusal(done: subprocess.CompletedProcess[bytes], status: int, *words: str) -> None:
    [line] = done.stderr.decode().splitlines()
    assert done.returncode == status and not done.stdout, done
    assert all(word in line for word in words), line


def test_rank_json() -> None:
    trace = stormy(b"small", b"big")
    trace.lose(7)
    result = as_json(trace, "--rank")
    assert result["lost"] == 7
    assert [program["name"] for program in result["programs"]] == ["big", "small"]
    big = result["programs"][0]
    assert (big["reference"], big["reference_total"]) == ("user-share", 0.6)
    assert big["time"]["user_ns"] == 720 * MS and big["time"]["blocked_ns"] is None
    first = big["events"][0]
    assert (first["name"], first["slices"]) == ("faults", 240)
    assert -1 <= first["low"] < first["r"] < first["high"] < -0.99
    assert first["total"] == sum(int(row["faults"])
                                 for row in as_csv(trace, "--series", "--program", "big"))
    unranked = {event["name"]: event for event in big["unranked"]}
    assert "no PMU" in unranked["broken"]["reason"] and "total" not in unranked["broken"]
    assert "never counted" in unranked["unseen"]["reason"] and "total" not in unranked["unseen"]


def test_rank_csv_agrees_with_json() -> None:
    trace = stormy(b"app")
    [program] = as_json(trace, "--rank")["programs"]
    rows = as_csv(trace, "--rank")
    events = program["events"] + program["unranked"]
    assert [row["event"] for row in rows] == [event["name"] for event in events]
    assert [float(row["r"]) for row in rows if row["r"]] == [e["r"] for e in program["events"]]


def test_only_the_table_folds() -> None:
    trace = stormy(*(b"p%d" % number for number in range(20)))
    assert len(as_json(trace, "--rank")["programs"]) == 20
    folded, whole = text(trace, "--rank"), text(trace, "--rank", "--all")
    assert folded.count("95% interval") == 5 and folded.count("syscalls:") <= 25
    assert whole.count("95% interval") == 20 and whole.count("syscalls:") > 500


def test_every_view_says_user_share_and_loss() -> None:
    trace = stormy(b"app")
    trace.lose(7)
    trace.record(32, b"short")
    for view in VIEWS:
        for form in ("", "--json", "--csv"):
            done = read(trace.data, view, *form.split())
            said = (done.stderr if form else done.stdout).decode()
            assert done.returncode == 0 and b"user-share" in done.stdout
            assert "lost 7 records" in said and "1 damaged record" in said


def test_too_short() -> None:
    trace = Trace(["user-share", "faults"])
    trace.start(1, b"true")
    trace.run(1, 100_000, {"faults": 50})
    [program] = as_json(trace, "--rank")["programs"]
    assert program["events"] == [] and "too short" in program["unranked"][0]["reason"]
    assert program["reference_total"] is None and program["time"]["user_ns"] is None
    table = text(trace, "--rank")
    assert "too short" in table and "unknown" in table and "nan" not in table.lower()


def stalling(stall_ns: int, against: bool) -> Trace:
    """Eight events at fixed rates. In one slice of ten, time passes and nothing is counted."""
    events = [f"e{number}" for number in range(8)]
    trace = Trace(["instructions", "against", *events])
    trace.start(1, b"app")
    for index in range(400):
        speed = index // 20 % 2 if against else 0
        counts = {"instructions": 9000 + 3000 * speed, "against": 900 - 300 * speed}
        trace.run(1, 5 * MS + (0 if index % 10 else stall_ns), counts | dict.fromkeys(events, 500))
    return trace


def test_stolen_time_correlates_nothing() -> None:
    trace = stalling(20 * MS, True)
    [program] = as_json(trace, "--rank")["programs"]
    assert [(e["name"], round(e["r"], 6)) for e in program["events"]] == [("against", -1)]
    assert "40 of 400 slices" in text(trace, "--rank")
    [program] = as_json(stalling(3 * MS, False), "--rank")["programs"]
    assert program["events"] == [] and "fixed ratio" in program["reason"]


def test_a_thousand_children() -> None:
    trace = Trace(["instructions"])
    trace.start(1, b"make")
    for child in range(2, 1002):
        trace.start(child, b"cc", 1)
        trace.run(child, child, {"instructions": 3})
        trace.exit(child, 9 if child == 2 else child % 256 << 8)
    [make] = as_json(trace)["programs"]
    assert (make["name"], make["processes"], make["reference_total"]) == ("make", 1001, 3000)
    assert make["members"][0] == {"name": "cc", "processes": 1000, "cpu_ns": sum(range(2, 1002))}
    processes = as_json(trace, "--by", "process")["programs"]
    assert [(p["pid"], p["parent"], p["name"], p["cpu_ns"], p["exit_status"])
            for p in processes[:999]] == [(100 + n, 101, "cc", n, n % 256)
                                          for n in range(1001, 2, -1)]
    assert (processes[999]["exit_status"], processes[999]["signal"]) == (None, 9)
    assert len(as_csv(trace, "--by", "thread")) == 1001


def test_hostile_names() -> None:
    names = (b"\x1b]0;x\x07\n\r", b"\xc2\x9b2J\xe2\x80\xae", b"\xff\xfe", b"=cmd|' /C x'!A0", b"-1",
             b'a,"b', b"x;@SUM(1)", b" +1")
    trace = stormy(*names)
    for view in VIEWS:
        for options in ("", "--json", "--csv", "--by thread --all"):
            output = text(trace, view, *options.split()).replace("\n", "")
            assert not any(unicodedata.category(c) in ("Cc", "Cf") for c in output)
        for delimiter in ",;":
            rows = list(csv.reader(io.StringIO(text(trace, view, "--csv")), delimiter=delimiter))
            assert not any(cell.strip().startswith(("=", "+", "@")) for row in rows for cell in row)
    assert {"'-1", 'a,"b', "\\xff\\xfe"} <= {row["name"] for row in as_csv(trace)}
    assert as_json(trace, "--program", os.fsdecode(names[2]))["programs"][0]["name"] == "\\xff\\xfe"


def test_tables_fit_and_align() -> None:
    wide = "\u6f22\u5b57"
    trace = stormy(wide.encode(), b"ascii", b"n" * 60)
    for view in VIEWS:
        for options in ("", "--all", "--by thread"):
            widest = max(text(trace, view, *options.split()).splitlines(), key=width)
            assert width(widest) <= 100, widest
    rows = [line for line in text(trace).splitlines() if line.startswith((wide, "ascii"))]
    assert len(rows) == 2 and width(rows[0]) == width(rows[1])


def test_selection_of_nothing() -> None:
    data = stormy(b"gzip", b"sort").data
    expect_refusal(read(data, "--program", "gzp"), 1, "'gzp'", "sort, gzip")
    expect_refusal(read(data, "--pid", "5", "--rank", "--json"), 1, "gzip (pid 101)")
    expect_refusal(read(data, "--from", "9", "--series"), 1, "--from 9", "2.30 s")


def test_wrong_usage() -> None:
    for options in (["--rank", "--series"], ["--json", "--csv"], ["--by", "x"], ["--pid", "-1"],
                    ["--from", "1,5"], ["--from", "nan"], ["--from", "2", "--to", "1"], ["--\n"]):
        expect_refusal(read(b"", *options), 2, "--help")
    expect_refusal(subprocess.run(["appfp-read"], capture_output=True), 2, "name a trace")


def test_bad_input() -> None:
    data = stormy(b"app").data
    expect_refusal(read(b""), 1, "empty")
    expect_refusal(read(b"PERFILE2" * 9), 1, "not an appfp trace")
    expect_refusal(read(data[:8] + b"\3" + data[9:]), 1, "format 3", "newer")
    expect_refusal(read(data, "/"), 1, "/: Is a directory")
    expect_refusal(read(data, "/no/such\nfile"), 1, "No such file")
    done = read(data + bytes(64), "--rank", "--json")
    assert done.returncode == 1 and f"at byte {len(data)}".encode() in done.stderr
    assert json.loads(done.stdout)["programs"][0]["slices"] == 220


def test_cut_in_the_first_records() -> None:
    data = stormy(b"app").data
    for size in range(16, 1000, 52):
        for view in VIEWS:
            assert read(data[:size], view).returncode == 0
            assert json.loads(read(data[:size], view, "--json").stdout)["lost"] == 0


def test_output_that_fails() -> None:
    data = stormy(b"app").data
    for view in VIEWS:
        with open("/dev/full", "wb") as full:
            expect_refusal(subprocess.run(["appfp-read", "-", view], input=data, stdout=full,
                                          stderr=subprocess.PIPE), 1, "No space left")
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run(["appfp-read", "-", view], input=data, stdout=writer,
                              stderr=subprocess.PIPE)
        os.close(writer)
        assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


def test_interrupted_pipeline_still_ranks() -> None:
    with subprocess.Popen(["appfp-read", "-", "--rank"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, bufsize=0,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as child:
        assert child.stdin
        child.stdin.write(stormy(b"app").data)
        while any(fcntl.ioctl(child.stdin, termios.FIONREAD, bytes(4))) and child.poll() is None:
            time.sleep(0.01)
        child.send_signal(signal.SIGINT)
        assert b"faults" in child.communicate()[0] and child.returncode == 0


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
