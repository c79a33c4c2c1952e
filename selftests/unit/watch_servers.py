#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""appfp-read --watch on servers: a planted cause is named, and a change of load is not."""
import json
import random
import shlex
import struct
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from support.traces import MS, START, Trace, as_csv, read, run_tests, text
from support.waits import CALL, FLOCK, QUOTA, Wait, disk, neighbour, peer
from support.watching import Load, Machine, checked_metrics, peak_kilobytes, watch
from support.workload import FOLDER, enrolled, saved

UNIT = "/system.slice/db.service"
SERVING, LISTEN, READ, WRITE, MMAP = 1, 50, 0, 1, 9
COUNTERS, LACKED = 37, 1
USUAL = Load()
SYNCING = Load(20, 2, 4, [disk(80 * MS)])


def server() -> Machine:
    return Machine().launch(1, b"db", UNIT)


def lock(ns: int, holder: int) -> Wait:
    return Wait(ns, CALL, FLOCK, holder, SERVING)


def pool(threads: int) -> Machine:
    """Processes of one program, in one cgroup."""
    machine = server()
    for thread in range(2, threads + 1):
        machine.fork(thread, 1)
    return machine


def each(threads: int, load: Load) -> dict[int, Load]:
    return dict.fromkeys(range(1, threads + 1), load)


def findings(trace: Trace, *options: str) -> list[Any]:
    return [(line["kind"], *(line["cause"] or {}).values()) for line in watch(trace, *options)]


def test_each_cause_is_named_within_five_seconds() -> None:
    for load, kind, name in [
            (SYNCING, "disk", "fdatasync"),
            (Load(100, 10, 0.16, [disk(8 * MS)]), "disk", "fdatasync"),
            (Load(100, 20, 0.16), "code", None),
            (Load(50, 5, 1, [peer(45 * MS, b"backend")]), "peer", "backend"),
            # It waits for a CPU before it reads each request, which the service time leaves out.
            (Load(50, 5, 0.08, [neighbour(40 * MS, b"hog")]), "neighbour", "hog")]:
        line, = watch(server().serve(10.5).serve(10, load))
        assert (line["kind"], line["cause"]) == ("slow", {"kind": kind, "name": name})
        assert (line["program"], line["service"]) == ("db", "db.service")
        assert 10.5e9 < line["time_ns"] <= 15.5e9


def test_the_line_has_the_words_of_rank() -> None:
    trace = server().serve(10).serve(5, SYNCING)
    assert "db (db.service): a reply takes 4.00 ms, and took 80.0 us" in text(trace, "--watch")
    for view in ["--watch"], ["--rank", "--from", "10"]:
        assert "blocked on disk, in fdatasync" in text(trace, *view)
    row, = as_csv(trace, "--watch")
    assert (row["cause_kind"], row["cause_name"]) == ("disk", "fdatasync")


def test_each_episode_is_reported_once() -> None:
    trace = server().serve(10).serve(20, SYNCING).serve(10).serve(5, Load(100, 40, 0.4))
    assert findings(trace) == [
        ("slow", "disk", "fdatasync"), ("recovered",), ("slow", "code", None)]


def test_a_worse_cause_is_reported_too() -> None:
    trace = server().serve(10).serve(10, Load(100, 25, 0.2)).serve(10, SYNCING)
    assert findings(trace) == [("slow", "code", None), ("slow", "disk", "fdatasync")]


def test_a_hiccup_is_no_slowdown() -> None:
    assert findings(server().serve(10).serve(1.5, SYNCING).serve(10)) == []


def test_queueing_clients_are_no_slowdown() -> None:
    # An event loop reads 50 requests, and then answers them all.
    assert findings(server().serve(10).serve(10, Load(1000, 80, 3)).serve(10)) == []
    # Its core is shared with a thread that is now busy too.
    assert findings(server().serve(10).serve(10, Load(400, 80, 0.16))) == []
    # Its client shares its CPU, and has more to do.
    rival = Load(100, 10, 0.3, [neighbour(60 * MS, b"client")], b"client")
    assert findings(server().serve(10).serve(10, rival)) == []
    # More processes wait for each other's CPU, or for the one that commits.
    crowded = Load(20, 2, 0.5, [neighbour(14 * MS, 1)])
    assert findings(pool(8).serve(10).serve(10, each(8, crowded))) == []
    alone, grouped = Load(10, 1, 8, [disk(80 * MS)]), Load(5, 0.5, 16, [lock(80 * MS, 1)])
    assert findings(pool(8).serve(10, alone).serve(10, each(8, grouped) | {1: alone})) == []


def test_fewer_requests_are_no_slowdown() -> None:
    # Fifty requests shared each sync, and now each has its own.
    batched, single = Load(500, 10, 8, [disk(80 * MS)]), Load(10, 1, 8, [disk(80 * MS)])
    assert findings(server().serve(10, batched).serve(10, single)) == []
    cold = Load(2, 0.6, 0.25)
    assert findings(server().serve(10).serve(10, cold).serve(70, {}).serve(10)) == []


def test_clients_that_connect_are_no_slowdown() -> None:
    trace = server().serve(10)
    for thread in range(2, 42):
        trace.fork(thread, 1)
        trace.serve(0.1, {thread: Load(2, 40, 20)})
    assert findings(trace.serve(5)) == []


def test_uneven_requests_are_no_slowdown() -> None:
    dice, trace = random.Random(1), server()
    for _ in range(600):
        ms = min(dice.lognormvariate(0, 1), 30)
        trace.serve(0.3, Load(10, 3 * ms, 0.25 * ms)).serve(0.7, {})
    assert findings(trace) == []


def test_many_processes_are_one_server() -> None:
    trace = pool(4).serve(10, each(4, USUAL)).serve(10, each(4, Load(5, 1, 15, [lock(75 * MS, 1)])))
    assert findings(trace) == [("slow", "lock", "db")]


def test_a_lock_is_followed_to_its_holder() -> None:
    def commit(ms: int) -> dict[int, Load]:
        return each(4, Load(40 // ms, 1, ms, [lock(80 * MS, 1)])) | {
            1: Load(40 // ms, 1, ms, [disk(80 * MS)])}

    assert findings(pool(4).serve(10, commit(2)).serve(10, commit(20))) == [
        ("slow", "disk", "fdatasync")]


def test_one_program_in_two_units_is_two_servers() -> None:
    trace = server().launch(2, b"db", "/system.slice/other.service").serve(10, each(2, USUAL))
    line, = watch(trace.serve(10, {1: replace(USUAL, waits=[neighbour(50 * MS, 2)]), 2: USUAL}))
    assert (line["service"], line["cause"]) == ("db.service", {"kind": "neighbour", "name": "db"})


def test_a_server_that_is_stuck_is_slow() -> None:
    path = saved("stuck/appfp.prom", b"")
    trace = server().serve(10)
    trace.hang(1, disk(100 * MS))
    line, = watch(trace.serve(6, {}))
    assert line["cause"]["kind"] == "disk" and line["time_ns"] <= 15e9
    assert "has sent no reply for 3.01 s" in line["message"]
    trace.clocks[1] = START + 10_000 * MS
    trace.serve(0.1, Load(1, 1, 6200, [disk(6190 * MS)])).serve(5)
    assert findings(trace, "--metrics", path) == [("slow", "disk", "fdatasync"), ("recovered",)]
    seconds = checked_metrics(path)['appfp_cause_seconds_total{unit="db.service",kind="disk"}']
    assert abs(seconds - 6.19) < 0.05


def test_the_past_outlasts_a_restart() -> None:
    def restarted(load: Load) -> Machine:
        trace = server().serve(10)
        trace.exit(1, 0)
        trace.launch(2, b"db", UNIT).serve(5, {2: Load(0, 30, 0, [disk(65 * MS)])})
        return trace.serve(5, {2: load})

    assert findings(restarted(USUAL)) == []
    assert findings(restarted(SYNCING)) == [("slow", "disk", "fdatasync")]


def test_a_creeping_slowdown_is_found_and_at_last_accepted() -> None:
    trace = server()
    for second in range(4700):
        factor = 4 ** (min(max(second - 400, 0), 400) / 400)
        trace.serve(0.1, Load(100, 20 * factor, 0.16 * factor)).now += 900 * MS
    assert findings(trace) == [("slow", "code", None), ("accepted",)]


def test_metrics_of_units() -> None:
    path = saved("units/appfp.prom", b"")
    trace = server().launch(2, b"job", '/a "b"').serve(3, {1: USUAL, 2: Load(0, 50)})
    watch(trace, "--metrics", path)
    assert not [name for name in checked_metrics(path) if "server_" in name]
    watch(trace.serve(7).serve(5, SYNCING), "--metrics", path)
    metrics = checked_metrics(path)
    for name, value in {
            'cause_seconds_total{unit="db.service",kind="disk"}': 4,
            'cause_seconds_total{unit="db.service",kind="code"}': 1.1,
            'cause_seconds_total{unit="/a \\"b\\"",kind="code"}': 1.5,
            'replies_total{unit="db.service"}': 11000,
            'service_time_seconds_sum{unit="db.service"}': 4.8,
            'service_time_seconds_bucket{unit="db.service",le="0.001048576"}': 10000,
            'server_service_time_ratio{unit="db.service",program="db"}': 50,
            'server_slow{unit="db.service",program="db"}': 1}.items():
        assert abs(metrics["appfp_" + name] - value) < 1e-6, name
    assert not [name for name in metrics if "/a" in name and "cause" not in name]
    watch(trace.serve(5).serve(70, {}), "--metrics", path)
    assert not [name for name in checked_metrics(path) if "server_slow{" in name]


def test_labels_are_bounded() -> None:
    path, trace = saved("many/appfp.prom", b""), Machine()
    for thread in range(1, 1001):
        trace.launch(thread, b"db", f"/system.slice/db{thread}.service")
    done = read(trace.serve(0.3, each(1000, USUAL)).data, "--watch", "--metrics", path)
    replies = {name: value for name, value in checked_metrics(path).items() if "replies" in name}
    assert len(replies) == 201 and sum(replies.values()) == 300_000
    assert done.stderr.count(b"over 256 servers") == 1


def rank(path: str, *options: str) -> Any:
    done = subprocess.run(["appfp-read", path, "--rank", "--json", *options], capture_output=True)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return json.loads(done.stdout)


def test_the_evidence_is_a_trace_of_the_last_seconds() -> None:
    folder = tempfile.mkdtemp(dir=FOLDER.name) + "/new folder"
    trace = server().launch(2, b"sleeper").launch(3, b"gone").serve(0.1, each(3, USUAL))
    trace.exit(3, 0)
    trace.serve(56.9).serve(1, SYNCING)
    trace.serve(0.1, {1: SYNCING, 2: Load(0, 1, 0, [disk(57000 * MS)])})
    line, = watch(trace.serve(5, SYNCING), "--keep", "8", "-o", folder)
    assert [str(path) for path in Path(folder).iterdir()] == [line["trace"]]
    whole = rank(line["trace"], "--by", "cgroup")
    assert not whole["damaged"] and len(whole["programs"]) == 2
    unit, = [program for program in whole["programs"] if "db.service" in program["name"]]
    assert 8e9 <= unit["time"]["idle_ns"] + sum(
        cause["ns"] for cause in unit["causes"]) <= 8.6e9
    sleeper, = rank(line["trace"], "--program", "sleeper")["programs"]
    assert sum(cause["ns"] for cause in sleeper["causes"]) <= 8.6e9
    command = text(trace, "--watch", "--keep", "8", "-o", folder).split("; see ")[1]
    _, path, *options = shlex.split(command)
    first = rank(path, *options)["programs"][0]["causes"][0]
    assert (first["kind"], first["name"]) == ("disk", "fdatasync") and first["share"] > 0.9


def test_the_evidence_says_that_another_recording_had_the_counters() -> None:
    trace = server().serve(5)
    trace.record(COUNTERS, struct.pack("<2Q2I16s", trace.now, 0, LACKED, 77, b"rival"))
    line, = watch(trace.serve(20).serve(4, SYNCING), "--keep", "5", "-o", FOLDER.name + "/lent")
    assert b"rival" in read(Path(line["trace"]).read_bytes(), "--summary").stdout


def test_the_evidence_is_bounded_on_disk() -> None:
    notes = Path(saved("bounded/slow-notes.bin", b"the user's"))
    huge = notes.with_name("slow-20000101T000000Z.bin")
    with huge.open("wb") as file:
        file.truncate(256 << 20)
    watch(server().serve(10).serve(4, SYNCING), "--keep", "1", "-o", str(notes.parent))
    assert not huge.exists() and len(list(notes.parent.iterdir())) == 2
    trace = server().serve(20)
    for _ in range(25):
        trace.serve(4, SYNCING).serve(5)
    paths = [line["trace"] for line in watch(trace, "--keep", "1", "-o", str(notes.parent))]
    assert sorted(map(str, notes.parent.iterdir())) == [*filter(None, paths), str(notes)][5:]


def test_memory_is_flat() -> None:
    def peak_after(processes: int) -> int:
        trace = Machine()
        for thread in range(2, processes):
            trace.launch(thread, b"program %d" % thread, f"/{thread % 500}")
            trace.serve(0.1, {thread: Load(thread % 2, 1, 1, [neighbour(MS, thread - 1)])})
            trace.exit(thread, 0)
        trace.serve(70, {}).launch(1, b"db", UNIT).serve(10).serve(5, SYNCING)
        folder = tempfile.mkdtemp(dir=FOLDER.name)
        return peak_kilobytes(trace, "--keep", "5", "-o", folder, "--metrics", folder + "/metrics")

    assert peak_after(24000) < peak_after(8000) + 1500


def test_throttled_jobs_take_no_memory_and_leave_a_server_its_name() -> None:
    def throttled_after(jobs: int) -> Machine:
        trace = Machine()
        for thread in range(2, jobs):
            trace.launch(thread, b"job", f"/batch/{thread:0200}")
            trace.serve(0.1, {thread: Load(0, 1, 0, [Wait(MS, QUOTA, party=thread - 1)])})
            trace.exit(thread, 0)
        trace.launch(1, b"db", UNIT).serve(10)
        return trace.serve(5, Load(50, 5, 1, [Wait(60 * MS, QUOTA, party=trace.ids[UNIT])]))

    many = throttled_after(40000)
    assert peak_kilobytes(many) < peak_kilobytes(throttled_after(24000)) + 1500
    assert findings(many) == [("slow", "throttled", UNIT)]


def test_the_folder_is_optional() -> None:
    def kinds(*words: str) -> list[str]:
        done = subprocess.run(["appfp-read", *words], input=data, capture_output=True, check=True)
        return [json.loads(line)["kind"] for line in done.stdout.splitlines()]

    data = server().serve(10).serve(5, SYNCING).data
    trace, library = saved("slow.bin", data), enrolled("db", server().serve(10))
    for words in (["--watch", "--json", "-"], ["--json", "--watch", "-"],
                  [trace, "--json", "--watch"], ["--json", "--watch", trace],
                  ["--json", "--watch", "/dev/stdin"]):
        assert kinds(*words) == ["slow"], words
    assert kinds("--json", "--watch", trace, trace) == ["slow", "slow"]
    for path in library, str(Path(library).parent):
        for words in ["--watch", path, trace], [trace, f"--watch={path}"]:
            assert kinds(*words, "--json") == ["identified", "slow"]
    for words in (["--keep", "5"], ["-o", FOLDER.name], ["--keep", "soon", "-o", FOLDER.name],
                  [library, "--watch", library]):
        assert read(data, "--watch", *words).returncode == 2
    for words in ["missing"], ["--keep", "5", "-o", trace]:
        assert read(data, "--watch", *words).returncode == 1
    assert b"no server sent replies" in read(server().serve(2).data, "--watch").stderr


def test_an_enrolled_server_may_be_slow_from_its_start() -> None:
    library = enrolled("db", server().serve(10))
    syncing = Load(100, 10, 0.8, [disk(70 * MS)])
    _, line = watch(server().serve(10, syncing), library)
    assert (line["kind"], line["match"], line["cause"]["kind"]) == ("slow", "db", "disk")
    assert findings(server().serve(10, Load(800, 80, 3)), library) == [("identified",)]


def test_the_workers_of_an_enrolled_server_are_identified_once() -> None:
    library, trace = enrolled("db", server().serve(10)), pool(4)
    trace.serve(25, each(3, USUAL) | {4: Load(100, 10, ipc=20)})
    assert findings(trace, library) == [("identified",)]


def test_a_restart_is_no_mismatch() -> None:
    def run(trace: Trace, thread: int, seconds: int, calls: dict[int, int],
            replies: int = 0) -> None:
        for _ in range(100 * seconds):
            trace.run(thread, 10 * MS, {"syscalls": sum(calls.values()), "replies": replies}, calls,
                      (16, 24) if replies else (39, 1), replies * 20_000)

    def serve(trace: Trace, thread: int, seconds: int) -> None:
        run(trace, thread, seconds, {READ: 200, WRITE: 200}, 200)

    def begin() -> Trace:
        trace = Trace(["user-share", "syscalls", "replies"])
        trace.start(1, b"db")
        serve(trace, 1, 3)
        return trace

    library, trace = enrolled("db", begin()), begin()
    serve(trace, 1, 5)
    run(trace, 1, 10, {MMAP: 50})
    trace.exit(1, 0)
    trace.start(2, b"db")
    trace.run(2, MS, {"syscalls": 1, "replies": 0}, {LISTEN: 1}, (2, 2))
    run(trace, 2, 10, {MMAP: 50})
    serve(trace, 2, 5)
    trace.start(3, b"db")
    run(trace, 3, 10, {MMAP: 50})
    lines = [line for line in watch(trace, library) if not line["service"]]
    assert [(line["kind"], line["pid"]) for line in lines] == [
        ("identified", 101), ("identified", 102), ("mismatch", 103)]


def test_a_slow_job_has_a_cause_too() -> None:
    trace = Machine().launch(1, b"job").serve(3, Load(0, 100))
    library = enrolled("job", trace)
    assert findings(trace.serve(3, Load(0, 100, ipc=0.5)), library) == [
        ("identified",), ("slow", "code", None)]


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
