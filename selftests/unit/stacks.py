#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Call stacks in --stacks, --rank, --samples and --diff, on traces whose stacks are known."""
import re
import struct
import subprocess
import sys
from pathlib import Path
from random import Random
from typing import Any

from support.stacks import DIRECTORY, FRAMES, RUN, Stacked, job
from support.traces import MACHINE_SCOPE, MS, Trace, as_csv, as_json, read, run_tests, text
from support.waits import (CALL, CONNECTED, FLOCK, READ, ASKING, Wait, Waiting, disk, idle,
                           neighbour)
from support.workload import FOLDER, saved

NANOSLEEP = 35
PROFILE = Path(FOLDER.name, "profile.pb.gz")
JOB = {"job;main;commit;fdatasync;vfs_fsync;schedule;[disk]": 100_000, "job;main;compress": 60_000,
       "job;main;parse": 20_000, "job;main;parse;read;vfs_read;copy_to_user": 20_000}


def folded(trace: Trace, *options: str) -> dict[str, int]:
    lines = [line.rsplit(" ", 1) for line in text(trace, "--stacks", *options).splitlines()]
    assert len(dict(lines)) == len(lines), lines
    return {stack: int(microseconds) for stack, microseconds in lines}


def started(*names: bytes, whole: bool = True, moved: bool = False) -> Stacked:
    trace = Stacked(MACHINE_SCOPE if len(names) > 1 else 1, whole, moved)
    for thread, name in enumerate(names, 1):
        trace.start(thread, name)
    return trace


def notes(trace: Trace) -> str:
    return read(trace.data, "--stacks").stderr.decode()


def prose(trace: Trace, *options: str) -> str:
    return " ".join(text(trace, *options).split())


def test_folded_stacks() -> None:
    assert folded(job()) == JOB and not notes(job())
    assert folded(job(), saved("again.bin", job().data)) == {
        stack: 2 * us for stack, us in JOB.items()}
    rows = as_json(job(), "--stacks")["stacks"]
    assert {row["stack"]: row["ns"] // 1000 for row in rows} == JOB
    assert [(row["kind"], row["name"]) for row in as_csv(job(), "--stacks")] == [
        ("disk", "fdatasync"), ("code", ""), ("code", ""), ("syscall", "read")]


def test_inlined_functions_and_odd_names() -> None:
    trace = started(b"a;b \x1b")
    trace.work(1, "main;in_mix", 3)
    trace.work(1, "main;k:x|y", 2, READ)
    assert folded(trace.end()) == {"a:b \\x1b;main;hash;mix": 3000, "a:b \\x1b;main;x:y": 2000}


def test_waiting_for_work_has_no_stack() -> None:
    """The same sleep is a worker's cause, and a housekeeping thread's idle time."""
    trace = Stacked()
    trace.start(1, b"server")
    trace.start(2, b"cron", parent=1)
    for _ in range(20):
        trace.wait(1, "main;serve;read", idle(5 * MS))
        trace.work(1, "main;serve", 5)
        trace.wait(1, "main;nap", Wait(2 * MS, CALL, NANOSLEEP))
        trace.wait(1, "main;serve", neighbour(MS, b"hog"))
        trace.wait(2, "main;nap", Wait(13 * MS, CALL, NANOSLEEP))
    assert folded(trace.end()) == {"server;main;serve": 100_000, "server;main;nap;[sleep]": 40_000,
                                   "server;main;serve;[neighbour]": 20_000}


def test_a_wait_that_never_ended() -> None:
    trace = started(b"stuck", b"client")
    trace.work(1, "main", 10)
    trace.hang_in(1, "main;commit", Wait(490 * MS, CALL, FLOCK))
    trace.wait(2, "main;read", Wait(100 * MS, CONNECTED, READ, b"db", ASKING))
    trace.hang_in(2, "main;parse;read", Wait(400 * MS, CONNECTED, READ, flags=ASKING))
    assert [tuple(row.values()) for row in as_json(trace.end(), "--stacks")["stacks"]] == [
        ("client;main;parse;read;[peer]", "peer", "db", 400 * MS),
        ("client;main;read;[peer]", "peer", "db", 100 * MS), ("stuck;main", "code", None, 10 * MS),
        ("stuck;main;commit;[lock]", "lock", None, 490 * MS)]


def test_selections() -> None:
    trace = started(b"one", b"two", b"two")
    for thread in 1, 2, 3:
        trace.work(thread, "main;parse", 10)
        trace.wait(thread, "main;commit", disk(80 * MS))
        trace.work(thread, "main;compress", 10)
    trace.end()
    whole = {"main;parse": 10_000, "main;commit;[disk]": 80_000, "main;compress": 10_000}

    def of(root: str, times: int = 1) -> dict[str, int]:
        return {f"{root};{stack}": times * us for stack, us in whole.items()}

    assert folded(trace) == of("one") | of("two", 2)
    assert folded(trace, "--program", "two") == of("two", 2)
    assert folded(trace, "--pid", "103") == of("two")
    assert folded(trace, "--by", "process", "--program", "two") == (
        of("two (pid 102)") | of("two (pid 103)"))
    assert folded(trace, "--pid", "101", "--to", "0.03") == {
        "one;main;parse": 10_000, "one;main;commit;[disk]": 20_000}
    assert folded(trace, "--pid", "101", "--from", "0.06") == {
        "one;main;compress": 10_000, "one;main;commit;[disk]": 30_000}


def test_stacks_add_up_to_the_measured_time() -> None:
    """Samples that are a little short are scaled, but time with no sample is not given to them."""
    trace = started(b"job")
    trace.work(1, "main;parse", 100, sample_ns=950_000)
    trace.wait(1, "main;commit", disk(10 * MS))
    trace.step(1, 0, disk(90 * MS))
    assert folded(trace.end()) == {"job;main;parse": 100_000, "job;main;commit;[disk]": 10_000,
                                   "job;[no stack];[disk]": 90_000}
    assert "No sample stands for 45% of the time" in notes(trace)
    assert "from commit 5% 10.0 ms" in prose(trace, "--rank")


def test_stacks_that_are_cut_short() -> None:
    trace = started(b"job")
    trace.work(1, "main;parse", 6)
    trace.work(1, "...;parse", 2)
    trace.work(1, "main" + ";f1" * 1500, 2)
    stacks = folded(trace.end())
    deep = max(stacks, key=len)
    assert re.fullmatch(r"job;\[cut short\](;f1){400,1024}", deep)
    assert stacks == {"job;main;parse": 6000, "job;[cut short];parse": 2000, deep: 2000}
    assert "For 40% of the time, the outermost callers were not found" in notes(trace)


def test_damaged_frames() -> None:
    """A frame that calls itself is dropped, and stacks that need it are cut short."""
    trace = started(b"job")
    trace.frames[0, "main"] = 1
    trace.record(FRAMES, struct.pack("<4IQ", 1, 1, 1, *trace.place("main")))
    trace.record(FRAMES, struct.pack("<4IQ", 9, 2, 0, *trace.place("main")))
    trace.record(RUN, struct.pack("<3QIH", 1, 1, 1 << 60, 2, 0))
    trace.work(1, "main;parse", 4)
    assert as_json(trace.end(), "--stacks")["damaged"] == 3
    assert folded(trace) == {"job;[cut short];parse": 4000}


def test_missing_binaries() -> None:
    trace = job(moved=True)
    assert folded(trace)["job;[app];[app]"] == 80_000
    assert f"90% of the time is in code of {DIRECTORY.name}/app that has no name: " in notes(trace)
    assert "app that has no name" in prose(trace, "--rank")


def test_refusals() -> None:
    plain = Waiting()
    plain.start(1, b"job")
    for trace, options, status, words in (
            (plain, ["--all"], 1, b"has no stacks; record with 'appfp record --stacks'"),
            (job(), ["-o", str(PROFILE.with_name("stacks.txt"))], 2, b"FILE.pb.gz"),
            (job(), ["-o", str(PROFILE), "--json"], 2, b"one of -o"),
            (job(), ["-o", saved("other.pb.gz", b"\x1f\x8b\x08\x00 other")], 1, b"--force"),
            (job(), ["--symbols", "/dev/null"], 2, b"takes a directory")):
        done = read(trace.data, "--stacks", *options)
        assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (status, b"", 1), done
        assert words in done.stderr, done


def pprof(*options: str) -> str:
    script = Path(__file__).resolve().parents[1] / "scripts/pprof"
    program = subprocess.check_output([script], text=True).strip()
    done = subprocess.run([program, "-unit=us", *options, PROFILE], capture_output=True, text=True)
    assert not done.returncode and not done.stderr, done
    return done.stdout


def pprof_stacks(*options: str) -> dict[str, int]:
    found = re.findall(r"program: +(\S+)\n +(\d+)us +(.*?)\n-", pprof("-traces", *options), re.S)
    return {";".join([program, *frames.replace("(inline)", "").split()[::-1]]): int(us)
            for program, us, frames in found}


def test_pprof_reads_the_profile() -> None:
    for _ in range(2):
        assert not text(job(), "--stacks", "-o", str(PROFILE))
    assert pprof_stacks() == JOB
    assert pprof_stacks("-tagfocus=cause=disk") == {
        stack: us for stack, us in JOB.items() if stack.endswith("[disk]")}
    top = pprof("-top", "-lines", "-sample_index=cpu")
    assert "Duration: 200ms, Total samples = 100000us" in top, top
    assert re.search(r"60000us +60.00%.* compress \S+/app.c:3\n", top), top
    trace = started(b"job")
    trace.work(1, "main;in_mix", 3)
    text(trace.end(), "--stacks", "-o", str(PROFILE))
    assert pprof_stacks() == {"job;main;hash;mix": 3000} and "mix (inline)" in pprof("-top")


def computing(**ms: int) -> Stacked:
    """A default recording, which has only the innermost functions."""
    trace = started(b"gzip", whole=False)
    for function, length in ms.items():
        trace.work(1, function, length)
    trace.work(1, "k:copy_to_user", 4, READ)
    trace.work(1, "k:vfs_read", 2, READ)
    trace.exit(1, 0)
    trace.end()
    return trace


def test_rank_names_the_hottest_functions() -> None:
    trace = computing(parse=20, compress=60, main=10, nap=4)
    said = prose(trace, "--rank")
    assert said.startswith("gzip spent 94% of its working time in its own code, mostly in "
                           "compress (60%), parse (20%) and main (10%). "), said
    assert ("├─ own code 94% 94.0 ms │ ├─ in compress 60% 60.0 ms │ ├─ in parse 20% 20.0 ms "
            "│ ├─ in main 10% 10.0 ms │ └─ in nap 4% 4.00 ms └─ system calls: read 6% 6.00 ms "
            "└─ in copy_to_user 4% 4.00 ms To see what calls these functions: "
            "appfp record --stacks -- COMMAND") in said, said
    for view in "--rank", "--summary":
        code, call = as_json(trace, view)["programs"][0]["causes"]
        assert code["functions"][0] == {"name": "compress", "file": f"{DIRECTORY.name}/app",
                                        "ns": 60 * MS, "share": 0.6, "samples": 60}
        assert [(row["name"], row["ns"]) for row in call["functions"]] == [
            ("copy_to_user", 4 * MS), ("vfs_read", 2 * MS)]
    assert "only the innermost function" in notes(trace)


def test_rank_claims_no_more_than_the_samples_show() -> None:
    flat = computing(compress=10, **{f"f{n}": 3 for n in range(28)})
    assert "in its own code, in many functions, led by compress (10%). " in prose(flat, "--rank")
    assert "rough" not in prose(flat, "--rank")
    assert "rough, as they rest on 16 samples" in prose(computing(parse=10), "--rank")
    brief = prose(computing(**{f"f{n}": 2 for n in range(5)}), "--rank")
    assert "own code, and 38%" in brief and "in f1" not in brief, brief


def test_rank_names_the_caller_of_a_wait() -> None:
    said = prose(job(disk=30), "--rank")
    assert "in fdatasync (10 times, 30.0 ms each), mostly from commit (75%)" in said, said
    assert "appfp-read TRACE --report" in prose(job(compress=50), "--rank")


def test_top_has_lines_and_callers() -> None:
    trace = started(b"job", b"other")
    trace.work(1, "main;parse;compress", 6)
    trace.work(1, "main;compress", 2)
    trace.work(1, "main;in_mix", 2)
    trace.wait(1, "main;commit", disk(50 * MS))
    trace.work(2, "main;nap", 50)
    options = "--samples", "--top", "--program", "job"
    result = as_json(trace.end(), *options)
    [event] = result["events"]
    assert (event["name"], event["samples"]) == ("on-cpu", 10)
    assert not any("no samples" in note for note in result["notes"])
    assert [(row["function"], row["share"], Path(row["source"]).name, row["line"])
            for row in event["functions"]] == [("compress", 0.8, "app.c", 3),
                                               ("hash", 0.2, "app.c", 68)]
    assert event["functions"][0]["callers"] == [{"function": "parse", "share": 0.75},
                                                {"function": "main", "share": 0.25}]
    assert "app.c:3 parse (75%), main (25%)" in prose(trace, *options)
    assert [row["caller"] for row in as_csv(trace, *options)] == ["parse", "main"]
    assert "called from" not in text(computing(main=5), "--samples", "--top")


def functions(before: Trace, after: Trace) -> Any:
    [program] = as_json(after, "--diff", saved("before.bin", before.data))["programs"]
    return program["functions"]


def grown(before: Trace, after: Trace) -> list[tuple[str, str, int, int]]:
    return [(row["name"], row["kind"], row["before_ns"] // MS, row["after_ns"] // MS)
            for row in functions(before, after) if row["grew"]]


def test_diff_names_the_functions_that_grew() -> None:
    assert grown(job(), job(parse=30)) == [("parse", "code", 20, 300)]
    assert grown(job(), job(disk=60)) == [("commit", "disk", 100, 600)]
    assert grown(job(parse=2, compress=30), job(parse=30, compress=2)) == [
        ("parse", "code", 20, 300)]
    assert not grown(job(parse=30), job()) and not grown(job(), job())
    said = prose(job(parse=30), "--diff", saved("before.bin", job().data))
    assert "function that grew before after change spent parse 20.0 ms 300 ms +280 ms" in said, said


def test_diff_does_not_take_chance_for_growth() -> None:
    """Ten functions share the time equally, and each sample falls in one of them."""
    def run(seed: int) -> Stacked:
        random, trace = Random(seed), started(b"job")
        for _ in range(150):
            trace.work(1, f"f{random.randrange(10)}", 1)
        trace.exit(1, 0)
        return trace

    assert not any(grown(run(seed).end(), run(seed + 100).end()) for seed in range(20))


def test_diff_needs_names_on_both_sides() -> None:
    before, after = job(compress=50, moved=True), job(compress=50)
    assert not grown(before, after)
    assert "cannot be compared by function" in prose(after, "--diff", saved("old.bin", before.data))
    plain = Waiting()
    plain.start(1, b"job")
    plain.step(1, 100 * MS)
    plain.exit(1, 0)
    assert functions(plain.end(), after) is None


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
