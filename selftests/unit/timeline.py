#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""appfp-read --timeline, on traces written from the specification, read as Perfetto reads it."""
import json
import os
import resource
import signal
import struct
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any

from support.traces import MS, START, Trace, read, run_tests
from symbols import DIRECTORY, HARDWARE_TIME, IP, Sampled

NOTE, PHASE, ROLE = range(3)
THREAD, FORK, EXEC = 18, 19, 20
OUTPUT = Path(DIRECTORY.name, "timeline.json")
Event = dict[str, Any]


class Story(Trace):
    """Its times count from the start. Every thread has the image 1 unless it is given another."""

    def __init__(self) -> None:
        super().__init__(["instructions", "misses"])
        self.start(1, b"job")

    def put(self, kind: int, at: int, body: bytes = b"", cpu: int = 0) -> None:
        body += bytes(-len(body) % 8)
        self.data += struct.pack("<HHIQ", kind, 16 + len(body), cpu, START + at) + body

    def define(self, kind: int, at: int, thread: int, pid: int, comm: bytes, image: int = 1,
               process: int = 0, tid: int = 0) -> None:
        self.put(kind, at, struct.pack("<5Q4I16s", thread, process or thread, image, 1, 0, pid,
                                       tid or pid, 0, 2, comm))

    def slice(self, start: int, ns: int, counts: dict[str, int] = {}, thread: int = 1,
              cpu: int = 0, end: int = 0, image: int = 1) -> None:
        entries = [self.indexes[name] << 48 | count for name, count in counts.items()]
        self.put(32, end or start + ns,
                 struct.pack(f"<7Q2I2HI{len(entries)}Q", thread, image, 0, 0, START + start, ns,
                             0, 0, 0, len(entries), 0, 0, *entries), cpu)

    def mark(self, at: int, thread: int, kind: int, words: bytes) -> None:
        self.put(60, at, struct.pack("<Q2I", thread, kind, 0) + words + b"\0")

    def switch(self, at: int, leaves: int, enters: int, cpu: int = 0) -> None:
        self.put(58, at, struct.pack("<2Q2I", leaves, enters, 0, 0), cpu)


class Timeline:
    """Checks what Perfetto needs: named tracks, spans that nest, and a span under each arrow."""

    def __init__(self, trace: Trace, *options: str) -> None:
        done = read(trace.data, "--timeline", "-o", str(OUTPUT), *options)
        assert done.returncode == 0 and not done.stdout, done.stderr
        self.warnings = done.stderr.decode()
        self.events: list[Event] = json.loads(OUTPUT.read_text(),
                                              parse_float=Decimal)["traceEvents"]
        for event in self.events:
            event["ns"] = round(event["ts"] * 1000)
            event["end"] = event["ns"] + round(event.get("dur", 0) * 1000)
        self.events.sort(key=lambda event: int(event["ns"]))
        self.threads, self.processes = self.names("thread_name"), self.names("process_name")
        ends: dict[int, int] = {}
        anchors = set()
        for event in self.events:
            assert event["pid"] in self.processes and event["tid"] in self.threads, event
            if event["end"] > event["ns"]:
                assert event["ns"] >= ends.get(event["tid"], 0), event
                ends[event["tid"]] = event["end"]
            if event["ph"] == "X":
                anchors.add((event["tid"], event["ns"]))
            assert event["ph"] not in "sf" or (event["tid"], event["ns"]) in anchors, event

    def names(self, kind: str) -> dict[int, str]:
        found = [event for event in self.events if event["ph"] == "M" and event["name"] == kind]
        names = {event["tid"]: event["args"]["name"] for event in found}
        assert len(names) == len(found)
        return names

    def of(self, category: str) -> list[Event]:
        return [event for event in self.events
                if event["cat"] == category and event["ph"] not in "sf"]

    def spans(self, category: str = "run") -> list[tuple[int, int]]:
        return [(event["ns"], event["end"]) for event in self.of(category)]

    def value(self, name: str, at: int) -> Any:
        """A counter keeps its last value."""
        values = [value for event in self.of("counter") if event["ns"] <= at
                  for key, value in event["args"].items() if key.startswith(name)]
        return values[-1] if values else None

    def arrows(self) -> list[tuple[str, int, int, int]]:
        heads = {event["id"]: event for event in self.events if event.get("bp") == "e"}
        return [(event["cat"], event["ns"], event["tid"], heads.pop(event["id"])["tid"])
                for event in self.events if event["ph"] == "s"]


def family() -> Story:
    """job forks a child that becomes sort, and that is sent SIGTERM; its pid is then reused."""
    trace = Story()
    trace.slice(0, MS)
    trace.define(FORK, MS, 2, 200, b"comm")
    trace.slice(MS, MS, thread=2)
    trace.put(16, 2 * MS, struct.pack("<Q", 2) + b"sort\0")
    trace.define(EXEC, 2 * MS, 2, 200, b"sort", image=2)
    trace.slice(2 * MS, MS, thread=2, image=2)
    trace.put(55, 3 * MS + 1, struct.pack("<2Q4I", 1, 2, 101, 200, signal.SIGTERM, 0))
    trace.put(22, 4 * MS, struct.pack("<QII", 2, signal.SIGTERM, 0))
    trace.define(FORK, 5 * MS, 3, 200, b"comm")
    trace.define(FORK, 6 * MS, 4, 101, b"comm", process=1, tid=201)
    trace.put(21, 7 * MS, struct.pack("<Q16s", 4, b"pool"))
    trace.mark(8 * MS, 4, ROLE, b"worker")
    return trace


def test_each_thread_has_a_named_track() -> None:
    timeline = Timeline(family())
    again, = set(timeline.processes) - {101, 200}
    assert timeline.processes == {101: "job", 200: "sort", again: "job (pid 200)"}
    assert timeline.threads == {101: "comm", 200: "sort", again: "comm (tid 200)",
                                201: "pool: worker"}
    assert {event["pid"] for event in timeline.events if event["tid"] == 201} == {101}
    assert [(event["tid"], event["name"], event["ns"]) for event in timeline.of("run")] == [
        (101, "job", 0), (200, "job", MS), (200, "sort", 2 * MS)]
    assert timeline.arrows() == [("fork", MS, 101, 200), ("signal", 3 * MS + 1, 101, 200),
                                 ("fork", 5 * MS, 101, again), ("fork", 6 * MS, 101, 201)]
    assert [event["name"] for event in timeline.of("exit")] == ["was killed by SIGTERM"]


def test_selection() -> None:
    timeline = Timeline(family(), "--program", "sort")
    assert timeline.processes == {200: "sort"} and timeline.spans() == [(2 * MS, 3 * MS)]
    assert [event["name"] for event in timeline.of("signal")] == ["SIGTERM from pid 101"]
    assert Timeline(family(), "--pid", "101").arrows() == [("fork", 6 * MS, 101, 201)]
    timeline = Timeline(family(), "--from", "0.001", "--to", "0.002")
    assert timeline.spans() == [(MS, 2 * MS)] and timeline.threads[200] == "comm"
    assert timeline.arrows() == [("fork", MS, 101, 200)] and not timeline.of("exec")


def test_a_thread_that_is_announced_late_has_its_own_track() -> None:
    trace = Story()
    trace.mark(MS, 7, NOTE, b"early")
    trace.define(THREAD, 2 * MS, 7, 101, b"late", process=1, tid=700)
    assert [(event["pid"], event["tid"]) for event in Timeline(trace).of("mark")] == [(101, 700)]


def test_slices_of_a_migrating_thread_keep_their_time() -> None:
    trace, random, truth = Story(), Random(1), []
    for start in range(0, 3000 * MS, 5 * MS):
        cpus = [random.randrange(4) for _ in range(5)]
        for cpu in sorted(set(cpus) - {3}):
            trace.slice(start + cpus.index(cpu) * MS, cpus.count(cpu) * MS, cpu=cpu,
                        end=start + 5 * MS)
            truth.append((start + cpus.index(cpu) * MS, cpu, cpus.count(cpu) * MS, start + 5 * MS))
        trace.put(6, start + 5 * MS)
    runs = Timeline(trace).of("run")
    assert len(runs) == len(truth)
    for run, (start, cpu, ns, end) in zip(runs, sorted(truth)):
        assert (run["args"]["cpu"], run["end"] - run["ns"]) == (cpu, ns)
        assert start <= run["ns"] and run["end"] <= end


def test_switches_and_calls_are_exact() -> None:
    trace = Story()
    trace.put(48, 0, struct.pack("<6I", 2, 0, 0, 0, 0, 0))
    for begin, end, cpu in (0, 1000, 0), (1500, 2000, 1), (3001, 4000, 0):
        trace.switch(begin, 0, 1, cpu)
        trace.switch(end, 1, 0, cpu)
    trace.put(57, 3333, struct.pack("<7Qq2I", 1, 3, 0, 9, 0, 0, 0, -9, 0, 0))
    trace.slice(0, 1999, {"misses": 5}, end=MS)
    trace.slice(1500, 500, {"misses": 2}, cpu=1, end=MS)
    timeline = Timeline(trace)
    assert timeline.spans() == [(0, 1000), (1500, 2000), (3001, 4000)]
    assert [run["args"].get("misses") for run in timeline.of("run")] == [5, 2, None]
    assert [timeline.value("misses", at) for at in (1200, 1700, 2500)] == [0, 4_000_000, 0]
    call, = timeline.of("syscall")
    assert (call["ns"], call["name"]) == (3333, "read")
    assert call["args"]["call"] == "read(3, NULL, 9) = -1 EBADF (Bad file descriptor)"


def test_not_counted_is_neither_zero_nor_the_last_value() -> None:
    trace = Story()
    for index, misses in enumerate([None, 500, None, 0, 70]):
        counts = {} if misses is None else {"misses": misses}
        trace.slice(index * MS, MS, {"instructions": 9, **counts})
    timeline = Timeline(trace)
    values = [timeline.value("misses", index * MS) for index in range(6)]
    assert values[:2] + values[3:] == [None, 500_000, 0, 70_000, 0] and values[2] <= -50_000
    assert {timeline.value("instructions", index * MS) for index in range(5)} == {9000}
    assert [run["args"].get("misses") for run in timeline.of("run")] == [None, 500, None, 0, 70]


def test_user_share_needs_ticks() -> None:
    trace = Trace(["user-share"])
    trace.start(1, b"job")
    for ticks in (3, 1), (0, 0), (0, 2):
        trace.run(1, MS, {}, ticks=ticks)
    values = [Timeline(trace).value("user-share", index * MS) for index in range(4)]
    assert values[::2] == [75, 0] and max(values[1::2]) < 0


def test_loss_is_shown_where_it_happened() -> None:
    """As after a stall, the rounds that follow the loss have earlier times than its record."""
    trace = Story()
    for at in 0, 50 * MS:
        trace.slice(at, MS, {"misses": 1})
        trace.put(6, at + 40 * MS)
    trace.put(7, 5000 * MS, struct.pack("<QII", 12, 0, 0))
    trace.put(6, 4980 * MS)
    trace.put(6, 4995 * MS)
    for at in 5001 * MS, 5010 * MS:
        trace.slice(at, MS, {"misses": 1})
    timeline = Timeline(trace)
    assert timeline.spans("loss") == [(90 * MS, 5000 * MS)] and "lost 12" in timeline.warnings
    assert timeline.of("loss")[0]["name"] == "lost 12 records"
    assert timeline.value("misses", 20 * MS) == timeline.value("misses", 5005 * MS) == 0
    assert timeline.value("misses", 2000 * MS) < 0
    assert not Timeline(trace, "--from", "5.001").of("loss")
    trace.put(6, 5020 * MS)
    trace.put(32, 5030 * MS)
    assert Timeline(trace).of("loss")[1]["name"] == "damaged records"


def test_samples_keep_their_nanoseconds() -> None:
    trace = Sampled()
    trace.sample(flags=IP | HARDWARE_TIME, step=2**55 + 1)
    trace.sample(2, flags=0, step=1)
    first, second = Timeline(trace).of("sample")
    assert (first["ns"], second["ns"]) == (trace.now - START - 1, trace.now - START)
    assert (first["tid"], first["name"], first["args"]["clock"]) == (101, "busy", "hardware")
    assert (second["tid"], second["name"], second["args"]["clock"]) == (102, "cycles:p", "software")
    assert "ip" not in second["args"]


def test_marks_and_phases_stay_text() -> None:
    trace = Story()
    trace.mark(MS, 0, PHASE, b"load")
    trace.mark(2 * MS, 0, NOTE, b'"},\\\n\xff</script>')
    trace.mark(3 * MS, 1, PHASE, "größe".encode())
    trace.slice(0, 9 * MS)
    timeline = Timeline(trace)
    assert [(timeline.threads[event["tid"]], event["name"]) for event in timeline.of("mark")] == [
        ("marks", '"},\\\\x0a\\xff</script>'), ("comm", "größe")]
    assert [event["name"] for event in timeline.of("phase")] == ["load", "größe"]
    assert timeline.spans("phase") == [(MS, 3 * MS), (3 * MS, 9 * MS)]
    trace.slice(9 * MS, MS)
    assert Timeline(trace, "--from", "0.004").spans("phase") == [(4 * MS, 10 * MS)]


def test_the_file_is_whole_and_no_more_readable_than_its_trace() -> None:
    def export(*options: str, limit: int = resource.RLIM_INFINITY) -> int:
        def confine() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        done = subprocess.run(["appfp-read", source, "--timeline", "-o", output, *options],
                              capture_output=True, umask=0o022, preexec_fn=confine)
        assert done.stderr.count(b"\n") == bool(done.returncode), done.stderr
        return done.returncode

    folder = Path(tempfile.mkdtemp(dir=DIRECTORY.name))
    source, output = folder / "trace", folder / "out"
    source.write_bytes(family().data)
    for mode, expected in (0o644, 0o644), (0o640, 0o600):
        source.chmod(mode)
        assert export() == 0 and output.stat().st_mode & 0o777 == expected
    before = output.read_bytes()
    assert (export("--program", "none"), export(limit=100), export("-o", str(source))) == (1, 1, 1)
    assert (export("--csv"), export("--by", "thread"), export(str(source))) == (2, 2, 2)
    with subprocess.Popen(["appfp-read", "-", "--timeline", "-o", output],
                          stdin=subprocess.PIPE) as reader:
        assert reader.stdin
        reader.stdin.write(family().data + struct.pack("<HHIQ", 6, 16, 0, START) * 10000)
        reader.stdin.flush()
        reader.terminate()
        assert reader.wait() == -signal.SIGTERM
    assert output.read_bytes() == before and sorted(os.listdir(folder)) == ["out", "trace"]


def test_perf_stat_is_refused_whether_or_not_it_shows_a_bottleneck() -> None:
    counts = {"instructions": 10 ** 8, "cycles": 10 ** 9, "branch-misses": 3 * 10 ** 7}
    for seconds in 2, 40:
        lines = [f"{second + 1}.000000000,{count},,{event},1000000000,100.00,,\n"
                 for second in range(seconds) for event, count in counts.items()]
        done = read("".join(lines).encode(), "--timeline", "-o", str(OUTPUT))
        assert (done.returncode, done.stderr.count(b"\n")) == (1, 1), done.stderr
        assert b"needs a trace" in done.stderr


if __name__ == "__main__":
    with DIRECTORY:
        sys.exit(run_tests(globals()))
