#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The rules that make causes of waits, and the answer of --rank, on known waits."""
import struct
import sys
from typing import Any

from support.traces import MACHINE_SCOPE, MS, Trace, as_csv, as_json, read, run_tests, text
from support.waits import (ACCEPTED, ASKING, CALL, CONNECTED, CPU, FDATASYNC, FLOCK, IO, POLL, READ,
                           SERVER, WAIT4, Wait, Waiting, disk, idle, neighbour, peer)

OVERFLOW, KERNEL, STOPPED, MUTEX, FUTEX, SHARED_FUTEX, PIPE = 1, 6, 7, 8, 9, 11, 15
SERVING, WRITING, BY_INTERRUPT, BY_SIGNAL = 1, 1 << 2, 1 << 4, 1 << 5
WRITE, MMAP, FUTEX_CALL, NANOSLEEP, EPOLL_WAIT = 1, 9, 202, 230, 232


def causes(trace: Trace, *options: str) -> list[tuple[str, str | None, int]]:
    """In milliseconds, for the first program."""
    program = as_json(trace, "--rank", *options)["programs"][0]
    times = program["time"]
    assert abs(sum(cause["ns"] for cause in program["causes"]) + times["idle_ns"]
               - times["cpu_ns"] - times["waiting_ns"] - times["blocked_ns"]) < 1000
    return [(cause["kind"], cause["name"], round(cause["ns"] / MS)) for cause in program["causes"]]


def prose(trace: Trace, *options: str) -> str:
    return " ".join(text(trace, *options).split())


def job(*waits: Wait, steps: int = 100) -> Waiting:
    trace = Waiting()
    trace.start(1, b"job")
    for _ in range(steps):
        trace.step(1, MS, *waits)
    return trace


def sleep(ns: int) -> Wait:
    return Wait(ns, CALL, NANOSLEEP, flags=BY_INTERRUPT)


def test_each_wait_has_its_kind_and_name() -> None:
    ns = 3 * MS
    for wait, kind, name in [
            (Wait(ns, IO, FDATASYNC), "disk", "fdatasync"),
            (Wait(ns, IO), "disk", "page fault"),
            (Wait(ns, KERNEL, FDATASYNC, b"other"), "disk", "fdatasync"),
            (Wait(ns, KERNEL, MMAP, 1), "lock", "job"),
            (Wait(ns, MUTEX, FUTEX_CALL, 1), "lock", "job"),
            (Wait(ns, CALL, FLOCK, b"backup"), "lock", "backup"),
            (Wait(ns, SHARED_FUTEX, FUTEX_CALL, b"backup"), "lock", "backup"),
            (Wait(ns, POLL, EPOLL_WAIT, b"holder", SERVING | BY_SIGNAL), "lock", "holder"),
            (Wait(ns, CONNECTED, READ, b"db", ASKING), "peer", "db"),
            (Wait(ns, CONNECTED, READ, b"timeout", ASKING | BY_SIGNAL), "peer", None),
            (Wait(ns, ACCEPTED, WRITE, b"client", WRITING), "peer", "client"),
            (Wait(ns, PIPE, READ, b"feeder"), "peer", "feeder"),
            (Wait(ns, PIPE, READ, b"job"), "peer", "job"),
            (sleep(ns), "sleep", "clock_nanosleep"),
            (Wait(ns, POLL, EPOLL_WAIT, flags=BY_INTERRUPT), "sleep", "epoll_wait"),
            (neighbour(ns, b"hog"), "neighbour", "hog"),
            (neighbour(ns, 1), "own-threads", None),
            (Wait(ns, CPU), "other", "wake-up latency"),
            (Wait(ns, STOPPED), "other", "stopped"),
            (Wait(ns, OVERFLOW), "other", "overflow")]:
        assert causes(job(wait).end()) == [(kind, name, 300), ("code", None, 100)], wait


def test_waiting_for_work_is_no_cause() -> None:
    ns = 3 * MS
    for wait in [idle(ns, b"client"), Wait(ns, FUTEX, FUTEX_CALL, 1), Wait(ns, CALL, WAIT4, 1),
                 Wait(ns, PIPE, READ, 1), Wait(ns, POLL, EPOLL_WAIT, b"other", BY_SIGNAL)]:
        assert causes(job(wait).end()) == [("code", None, 100)], wait


def test_sleepers_do_not_bury_the_answer() -> None:
    trace = Waiting()
    trace.start(1, b"job")
    for thread in range(2, 10):
        trace.start(thread, b"job", 1)
    for _ in range(100):
        trace.step(1, 4 * MS, neighbour(6 * MS, b"hog"))
        for thread in range(2, 10):
            trace.step(thread, 0, sleep(10 * MS))
    assert causes(trace.end()) == [("neighbour", "hog", 600), ("code", None, 400)]


def test_a_main_thread_that_sleeps_after_a_long_start_is_idle() -> None:
    trace = job(steps=300)
    trace.start(2, b"job", 1)
    for _ in range(100):
        trace.step(2, MS, disk(9 * MS))
    trace.step(1, 0, sleep(1000 * MS))
    assert causes(trace.end())[:2] == [("disk", "fdatasync", 900), ("code", None, 400)]
    assert sum(ms for kind, _, ms in causes(trace) if kind == "sleep") < 10


def test_sleep_counts_while_nobody_else_works() -> None:
    trace = Waiting()
    trace.start(1, b"sh")
    trace.start(2, b"sleep", 1)
    trace.step(2, 0, sleep(900 * MS))
    trace.exit(2, 0)
    trace.step(1, 4 * MS, Wait(900 * MS, CALL, WAIT4, 2))
    for _ in range(24):
        trace.step(1, 4 * MS)
    [(kind, _, ms), code] = causes(trace.end())
    assert kind == "sleep" and 890 <= ms <= 900 and code == ("code", None, 100)


def test_a_server_with_no_clients_is_idle_between_its_ticks() -> None:
    trace = job(Wait(99 * MS, POLL, EPOLL_WAIT, flags=BY_INTERRUPT), steps=10)
    trace.hang(1, Wait(60 * MS, POLL, EPOLL_WAIT, flags=SERVER))
    assert causes(trace.end()) == [("code", None, 10)]


def test_a_wait_that_never_ends_counts_and_has_the_usual_party() -> None:
    trace = job(peer(MS, b"db"))
    trace.hang(1, Wait(800 * MS, CONNECTED, READ, flags=ASKING))
    assert causes(trace) == [("peer", "db", 900), ("code", None, 100)]


def test_a_selection_cuts_the_waits_at_its_ends() -> None:
    trace = job(disk(499 * MS), steps=4).end()
    assert causes(trace, "--from", "0.25", "--to", "1.25") == [
        ("disk", "fdatasync", 998), ("code", None, 2)]
    assert causes(trace, "--from", "0.6", "--to", "0.9") == [("disk", "fdatasync", 300)]


def test_lost_time_is_not_given_a_cause() -> None:
    trace = job(disk(MS))
    trace.lose(5)
    trace.clocks[1] += 300 * MS
    [first, *_] = as_json(trace.end())["programs"][0]["causes"]
    assert (first["kind"], first["name"], first["ns"]) == ("other", "not recorded", 300 * MS)


def test_the_first_sentence_has_the_count_and_the_length() -> None:
    trace = job(disk(6 * MS), steps=1204).end()
    for view in "--rank", "--summary":
        assert prose(trace, view).startswith(
            "job spent 86% of its working time blocked on disk, in fdatasync (1,204 times, "
            "6.00 ms each).")
        assert as_csv(trace, view)[0]["disk_ns"] == str(1204 * 6 * MS)
    assert "appfp record --discover" in text(trace, "--rank")


def test_a_missing_ranking_is_a_footnote() -> None:
    trace = Waiting()
    trace.start(1, b"job")
    for _ in range(10):
        trace.step(1, MS, disk(MS), counts={"page-faults": 3})
    assert "No ranking" in text(trace.end(), "--rank")
    assert "per CPU second" not in text(trace, "--rank")
    assert "per CPU second" in text(trace, "--rank", "--all")


def machine() -> Waiting:
    """A client waits for db, which waits for the disk. A busier program waits for nothing."""
    trace = Waiting(MACHINE_SCOPE)
    for thread, name in enumerate([b"client", b"db", b"busy"], 1):
        trace.start(thread, name)
    for _ in range(100):
        trace.step(2, MS, idle(2 * MS, 1), disk(7 * MS))
        trace.step(1, MS, peer(9 * MS, 2))
        trace.step(3, 5 * MS)
        trace.step(3, 5 * MS)
    return trace.end()


def test_a_wait_is_followed_into_a_program_that_is_not_shown() -> None:
    assert ("Meanwhile db (pid 102) spent 88% of its working time blocked on disk, in fdatasync."
            in prose(machine(), "--rank", "--program", "client"))


def test_a_machine_opens_with_what_is_short() -> None:
    assert prose(machine(), "--rank").startswith(
        "The machine is short of disk speed, and db suffers most")
    shortage: dict[str, Any]
    [shortage] = as_json(machine())["shortages"]
    assert (shortage["resource"], shortage["program"]) == ("disk", "db")
    assert abs(shortage["threads"] - 0.7) < 0.001


def test_a_trace_without_causes_does_not_show_zero() -> None:
    trace = Trace(["user-share"])
    trace.start(1, b"job")
    trace.run(1, MS, {}, ticks=(4, 0))
    [program] = as_json(trace.end())["programs"]
    assert program["causes"] == [] and program["idle_ns"] is None
    assert as_csv(trace)[0]["disk_ns"] == ""
    assert "user kernel blocked waiting for a CPU" in prose(trace, "--rank")


def test_a_slice_with_more_waits_than_room_is_damaged() -> None:
    trace = job(disk(MS), steps=3).end()
    at = trace.data.index(struct.pack("<2HI", 0, 1, 0) + disk(MS).pack())
    trace.data[at + 2] = 2
    assert b"more causes than it has room for" in read(trace.data).stdout.replace(b"\n", b" ")


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
