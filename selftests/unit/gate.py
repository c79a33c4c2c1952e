#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""appfp-read --fail-above gives a verdict only on whole, successful and comparable work."""
import json
import signal
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

from support.traces import COMMAND_SCOPE, MACHINE_SCOPE, MS, Trace, as_json, read, run_tests, text
from support.workload import enrolled, saved

PROCESS_SCOPE, CGROUP_SCOPE = 2, 3
THREAD, ENDING, OPENING = 18, 0x8010, 0x8011
EXITED, FAILED, DURATION, INTERRUPTED, SETTLED = 1, 2, 3, 4, 6
LOST_RECORDS, LOST_SAMPLES, LOST_THREADS, LOST_CPUS = 0, 1, 2, 8
READ, EXIT_GROUP = 0, 231


def begin(scope: int = COMMAND_SCOPE, reference: str = "user-share") -> Trace:
    return Trace([reference, "syscalls", "progress"], scope)


def compute(trace: Trace, thread: int, ms: int, progress: int = 0) -> None:
    counts = {"syscalls": 9, "progress": progress}
    counts |= {name: 10 ** 7 for name in ("instructions", "cycles") if name in trace.indexes}
    for _ in range(ms // 10):
        trace.run(thread, 10 * MS, counts, {READ: 9}, (36, 4))


def process(trace: Trace, thread: int, name: bytes, ms: int, status: int | None = 0,
            parent: int = 0, progress: int = 0) -> None:
    """With no status, it is left running."""
    trace.start(thread, name, parent)
    compute(trace, thread, ms, progress)
    if status is not None:
        trace.exit(thread, status)


def job(*statuses: int, reason: int = 0, ms: int = 200, progress: int = 0) -> Trace:
    """A run for each status. More than one is a command that was repeated."""
    trace = begin()
    for thread, status in enumerate(statuses, 1):
        process(trace, thread, b"job", ms // 4 if status else ms, status, progress=progress)
    if reason:
        trace.record(ENDING, struct.pack("<II", reason, len(statuses) * (len(statuses) > 1)))
    return trace.end()


def announce(trace: Trace, thread: int, name: bytes) -> None:
    """A process that is there when the recording begins."""
    trace.record(16, struct.pack("<Q", thread) + name + b"\0")
    trace.task(THREAD, thread, thread, 0)


def gate(after: bytes, before: bytes, *options: str) -> subprocess.CompletedProcess[bytes]:
    return read(after, "--diff", saved("before", before), "--fail-above", "10", *options)


def status(after: Trace, before: Trace, *options: str) -> int:
    return gate(after.data, before.data, *options).returncode


def expect_refusal(bad: bytes, good: bytes, words: str, *options: str) -> None:
    for done in gate(bad, good, *options), gate(good, bad, *options):
        assert (done.returncode, done.stdout) == (1, b""), done
        assert words in done.stderr.decode() and done.stderr.count(b"\n") == 1, done.stderr


def fingerprint(trace: Trace) -> bytes:
    return Path(enrolled("job", trace)).read_bytes()


def expect_unfit(bad: Trace, words: str) -> None:
    """As a trace or a fingerprint, on either side. Without the gate, it is shown."""
    expect_refusal(bad.data, GOOD.data, words)
    expect_refusal(fingerprint(bad), GOOD.data, words)
    program, = as_json(bad, "--diff", saved("good", GOOD.data))["programs"]
    assert words in program["unfit"] and program["measures"]


def compressed(data: bytes) -> bytes:
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


GOOD = job(0)


def test_whole_runs_are_judged() -> None:
    for before in GOOD.data, fingerprint(GOOD), compressed(GOOD.data):
        assert gate(job(0, reason=EXITED).data, before).returncode == 0
        assert gate(job(0, 0, reason=SETTLED).data, before).returncode == 0
        assert gate(job(0, ms=400).data, before).returncode == 3
    assert status(job(1 << 8), job(1 << 8)) == 0


def test_a_trace_that_is_cut_anywhere() -> None:
    data, at = job(0, 0, reason=EXITED, ms=20).data, 16
    while at < len(data):
        for size in at, at + 9:
            assert gate(data[:size], data).returncode == 1, size
        at += struct.unpack_from("<H", data, at + 2)[0]
    packed = compressed(data[:-32]) + compressed(data[-32:])
    for missing in 1, 4, 20, len(compressed(data[-32:])):
        expect_refusal(packed[:-missing], data, "is cut short")
    cut = begin()
    process(cut, 1, b"job", 100)
    expect_unfit(cut, "is cut short")


def test_loss_and_damage() -> None:
    for kind in LOST_RECORDS, LOST_THREADS, LOST_CPUS, LOST_SAMPLES:
        trace = begin()
        process(trace, 1, b"job", 200)
        trace.lose(1, kind)
        if kind == LOST_SAMPLES:
            assert status(trace.end(), GOOD) == 0
        else:
            expect_unfit(trace.end(), "lost records")
    trace = begin()
    process(trace, 1, b"job", 200)
    trace.record(32, bytes(8))
    expect_unfit(trace.end(), "is damaged")
    expect_refusal(GOOD.data + bytes(64), GOOD.data, "is damaged")


def test_a_command_that_died() -> None:
    for death, words in (signal.SIGSEGV | 0x80, "died of SIGSEGV"), (139 << 8, "status 139"):
        expect_unfit(job(death), words)
        assert status(job(death), job(death)) == 1
    expect_unfit(job(1 << 8), "exited with status 1")
    assert status(job(1 << 8), job(2 << 8)) == 1


def with_child(child: int | None) -> Trace:
    trace = begin()
    process(trace, 1, b"job", 100, None)
    process(trace, 2, b"child", 100, child, 1)
    trace.exit(1, 0)
    return trace.end(child is None)


def test_children() -> None:
    expect_unfit(with_child(signal.SIGABRT), "a process that died of SIGABRT")
    assert status(with_child(signal.SIGABRT), with_child(signal.SIGABRT)) == 0
    assert status(with_child(signal.SIGPIPE), GOOD) == 0
    expect_unfit(with_child(None), "left processes running")
    assert status(with_child(None), with_child(None)) == 1
    assert status(with_child(None), with_child(None), "--program", "job") == 0
    assert status(with_child(None), with_child(None), "--program", "child") == 1


def test_a_command_that_the_recorder_ended() -> None:
    for reason in DURATION, INTERRUPTED, SETTLED:
        expect_unfit(job(0, reason=reason), "was ended by")
        assert status(job(0, reason=reason), job(0, reason=reason)) == 1
    expect_unfit(job(0, 0, reason=DURATION), "was ended by")
    serving = job(signal.SIGTERM, reason=DURATION, ms=800, progress=10)
    assert status(serving, serving) == 0
    assert status(job(0, reason=DURATION, progress=5), serving) == 3
    assert status(serving, job(0, progress=10)) == 1


def test_a_failed_repeat_is_left_out() -> None:
    failed = job(0, 0, 7 << 8, reason=FAILED)
    expect_unfit(failed, "exited with status 7")
    assert status(failed, failed) == 1
    program, = as_json(failed, "--diff", saved("good", GOOD.data))["programs"]
    assert (program["after_runs"], program["left_out_runs"]) == (2, 1)
    assert program["measures"][1]["after"] == 200 * MS
    expect_unfit(job(0, 0, reason=FAILED), "could not start")


def test_a_late_slice_stays_with_its_run() -> None:
    trace = begin()
    process(trace, 1, b"job", 190)
    trace.start(2, b"job")
    compute(trace, 1, 10)
    compute(trace, 2, 200)
    trace.exit(2, 0)
    program, = as_json(trace.end(), "--diff", saved("good", GOOD.data))["programs"]
    assert program["measures"][1]["after_spread_percent"] == 0


def test_each_input_of_a_folder_counts() -> None:
    folder = str(Path(saved("runs/a", GOOD.data)).parent)
    for other, wanted in (GOOD, 0), (begin().end(), 1), (job(1 << 8), 1):
        saved("runs/b", other.data)
        assert read(GOOD.data, "--diff", folder, "--fail-above", "10").returncode == wanted


def test_selections() -> None:
    slow = job(0, ms=400)
    expect_refusal(slow.data, GOOD.data, "nothing measures its work", "--to", "0.1")
    expect_refusal(slow.data, GOOD.data, "nothing matches", "--program", "other")
    assert status(slow, GOOD, "--to", "100") == 3


def test_a_fingerprint_that_does_not_say_how_its_run_ended() -> None:
    for exits, wanted in (1, 0), (0, 1):
        document = json.loads(fingerprint(GOOD))
        del document["runs"][0]["fitness"]
        document["runs"][0]["calls"] |= {"exit_group": "0 0 0 0 0 0 0 1"} if exits else {}
        done = gate(GOOD.data, json.dumps(document).encode())
        assert done.returncode == wanted
        assert (b"does not say how" in done.stdout) == bool(exits)


def test_a_running_process_needs_a_measure_of_its_work() -> None:
    def attached(reference: str, ms: int, progress: int = 0) -> Trace:
        trace = begin(PROCESS_SCOPE, reference)
        announce(trace, 1, b"server")
        compute(trace, 1, ms, progress)
        return trace.end(1)

    for reference, wanted in ("user-share", 1), ("cycles", 1), ("instructions", 0):
        assert status(attached(reference, 200), attached(reference, 400)) == wanted
    before = attached("user-share", 200, 10)
    for kept in before.data, fingerprint(before):
        assert gate(attached("user-share", 400, 10).data, kept).returncode == 0
        assert gate(attached("user-share", 200, 5).data, kept).returncode == 3


def machine(*programs: tuple[bytes, int, int | None], pause_ms: int = 0, daemon_ms: int = 0,
            scope: int = MACHINE_SCOPE, recorder: bool = False) -> Trace:
    """As cat gives it. A shell that was there, and one that it starts, wait for the programs."""
    trace = begin(scope)
    if recorder:
        trace.record(OPENING, b"")
    announce(trace, 1, b"bash")
    announce(trace, 2, b"daemon")
    compute(trace, 1, 10)
    process(trace, 3, b"sh", 10, None, 1)
    compute(trace, 2, daemon_ms)
    for thread, (name, ms, ending) in enumerate(programs, 4):
        process(trace, thread, name, ms, ending, 3)
    trace.now += pause_ms * MS
    compute(trace, 3, 10)
    trace.exit(3, 0)
    compute(trace, 1, 10)
    return trace


GZIP = b"gzip", 500, 0


def changed(result: Any) -> set[tuple[str, str]]:
    return {(program["name"], row["name"]) for program in result["programs"]
            for row in program["measures"] if row["changed"] and row["kind"] == "time"}


def test_the_elapsed_time_of_a_shell_is_no_cost() -> None:
    for scope in MACHINE_SCOPE, CGROUP_SCOPE:
        before = machine(GZIP, scope=scope).end()
        paused = machine(GZIP, pause_ms=5000, scope=scope).end()
        assert changed(as_json(paused, "--diff", saved("machine", before.data))) == set()
        assert status(paused, before) == 0
        assert status(paused, before, "--program", "sh") == 3
    slow = machine((b"gzip", 1500, 0))
    assert changed(as_json(slow, "--diff", saved("machine", machine(GZIP).data))) == {
        ("gzip", "elapsed"), ("gzip", "cpu-time")}
    assert status(slow, machine(GZIP)) == 3


def test_programs_on_one_side_are_listed() -> None:
    before, after = machine(GZIP, (b"ls", 10, 0)), machine(GZIP, (b"xz", 900, 0))
    result = as_json(after, "--diff", saved("machine", before.data))
    assert result["only_before"] == [{"name": "ls", "cpu_ns": 10 * MS}]
    assert result["only_after"] == [{"name": "xz", "cpu_ns": 900 * MS}]
    assert "Ran only after: xz (900 ms" in text(after, "--diff", saved("machine", before.data))
    expect_refusal(after.data, before.data, "xz ran only")
    assert status(after, before, "--program", "gzip") == status(machine(GZIP), before) == 0


def test_each_busy_program_of_a_machine_must_be_whole() -> None:
    good = machine(GZIP).data
    expect_refusal(machine((b"gzip", 250, None)).data, good, "was not seen from its start")
    expect_refusal(machine((b"gzip", 250, signal.SIGSEGV)).data, good, "died of SIGSEGV")
    expect_refusal(machine((b"gzip", 250, 1 << 8)).data, good, "exited with status 1")
    expect_refusal(good, machine(GZIP, GZIP).data, "1 of the 2 processes")
    expect_refusal(machine(GZIP, recorder=True).data, good, "is cut short")
    busy = machine(GZIP, daemon_ms=500)
    expect_refusal(busy.data, busy.data, "daemon in")
    assert status(busy, busy, "--program", "gzip") == 0
    quiet = machine((b"curl", 20, 0), daemon_ms=100, pause_ms=5000).data
    expect_refusal(quiet, quiet, "daemon in")


def test_output_of_perf_that_is_cut_or_broken() -> None:
    lines = [f"{time}.000000000,{10 ** 9},,{event},{10 ** 9},100.00,,\n".encode()
             for time in range(1, 6) for event in ("instructions", "cycles")]
    whole = b"".join(lines)
    assert gate(whole, whole).returncode == 0
    for missing in 1, 30, len(lines[-1]), len(lines[-1]) + len(lines[-2]) - 1:
        expect_refusal(whole[:-missing], whole, "is cut short")
    expect_refusal(whole.replace(lines[5], b""), whole, "missing")
    threads = [line.replace(b"0,", b"0,job-%d," % tid, 1) for line in lines for tid in (7, 8)]
    assert gate(b"".join(threads), whole).returncode != 1
    assert gate(b"".join(threads[:4] + threads[5:]), whole).returncode != 1
    expect_refusal(b"".join(threads[:-1]), whole, "is cut short")
    expect_refusal(compressed(whole)[:-2], whole, "is cut short")
    expect_refusal(whole.replace(lines[4], b"3.000000000,10x,,\n"), whole, "unreadable")


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
