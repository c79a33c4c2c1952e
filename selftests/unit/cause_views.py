#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The causes in --diff, --series, --graph and --timeline, on traces whose waits are known."""
import re
import subprocess
import sys
from random import Random
from typing import Any

from support.traces import MACHINE_SCOPE, MS, START, Trace, as_csv, as_json, run_tests, text
from support.waits import CALL, FLOCK, POLL, SERVER, Wait, Waiting, disk, idle, neighbour, peer
from support.workload import command, enrolled, saved
from timeline import Timeline


def job(*runs: list[Wait], cpu_ns: int = 4 * MS, steps: int = 100) -> Waiting:
    """A command that is repeated. Each step of a run has its waits, and then some work."""
    trace = Waiting()
    for thread, waits in enumerate(runs, 1):
        trace.start(thread, b"job")
        for _ in range(steps):
            trace.step(thread, cpu_ns, *waits)
        trace.exit(thread, 0)
    return trace.end()


def chain() -> Waiting:
    """For 1 s, a client waits for db, which waits for the disk. A hog gets in the client's way."""
    trace = Waiting(MACHINE_SCOPE)
    for thread, name in enumerate([b"client", b"db", b"quiet"], 1):
        trace.start(thread, name)
    for _ in range(100):
        trace.step(2, MS, idle(2 * MS, 1))
        trace.step(2, MS, disk(6 * MS))
        trace.step(1, MS, peer(8 * MS, 2), neighbour(MS, b'hog "\\'))
        trace.step(3, MS, idle(9 * MS))
    return trace.end()


def compared(before: Trace, after: Trace) -> Any:
    [program] = as_json(after, "--diff", saved("before.bin", before.data))["programs"]
    return program["causes"]


def grown(before: Trace, after: Trace) -> list[tuple[str, str]]:
    return [(row["kind"], row["name"]) for row in compared(before, after) if row["grew"]]


def prose(trace: Trace, *options: str) -> str:
    return " ".join(text(trace, *options).split())


def test_diff_says_what_grew_first() -> None:
    before = job([neighbour(MS, b"cron")])
    after = job([disk(6 * MS), neighbour(MS // 2, b"cron")])
    assert [tuple(row.values()) for row in compared(before, after)] == [
        ("disk", "fdatasync", 0, 600 * MS, True), ("code", None, 400 * MS, 400 * MS, False),
        ("neighbour", "cron", 100 * MS, 50 * MS, False)]
    options = "--diff", saved("before.bin", before.data)
    assert prose(after, *options).startswith(
        "job spent 600 ms more blocked on disk, in fdatasync (from 0 s to 600 ms). job: 1 run")
    assert [(row["name"], row["after"]) for row in as_csv(after, *options)
            if row["verdict"] == "grew"] == [("disk:fdatasync", str(600 * MS))]
    assert not grown(after, before)


def test_diff_is_per_run() -> None:
    before, after = job(*[[disk(MS)]] * 2), job(*([disk(n * MS)] for n in (7, 8, 9)))
    row = compared(before, after)[0]
    assert (row["before_ns"], row["after_ns"], row["grew"]) == (100 * MS, 800 * MS, True)
    assert "700 ms more per run" in prose(after, "--diff", saved("before.bin", before.data))


def test_one_bad_run_is_no_growth() -> None:
    """Both later sides have the same mean."""
    before = job(*[[disk(MS)]] * 3)
    assert grown(before, job(*[[disk(4 * MS)]] * 3)) == [("disk", "fdatasync")]
    assert not grown(before, job([disk(MS)], [disk(10 * MS)], [disk(MS)]))


def test_repeats_are_no_growth() -> None:
    """The work varies by 5% from run to run, the disk by 15% and a neighbour by 50%."""
    random = Random(1)

    def repeat(runs: int) -> Waiting:
        return job(*([disk(round(20 * MS * random.lognormvariate(0, 0.15))),
                      neighbour(round(2 * MS * random.lognormvariate(0, 0.5)), b"cron")]
                     for _ in range(runs)),
                   cpu_ns=round(40 * MS * random.lognormvariate(0, 0.05 * (runs == 1))), steps=10)

    assert not any(grown(repeat(runs), repeat(runs)) for runs in (1, 3) * 20)
    assert "No cause grew" in prose(repeat(1), "--diff", saved("before.bin", repeat(1).data))


def test_stalled_machine_is_no_growth() -> None:
    """A hypervisor makes every second step take nine times as long, on the CPU and off it."""
    trace = Waiting()
    trace.start(1, b"job")
    for factor in [1, 9] * 50:
        trace.step(1, factor * 4 * MS, disk(factor * 4 * MS))
    trace.exit(1, 0)
    assert not grown(job([disk(4 * MS)]), trace.end())
    assert grown(job([]), trace) == [("disk", "fdatasync")]


def test_another_neighbour_is_no_growth() -> None:
    assert not grown(job([neighbour(4 * MS, b"one")]), job([neighbour(4 * MS, b"other")]))


def test_longer_recording_is_no_growth() -> None:
    def daemon(steps: int, wait: Wait, cpu_ns: int = MS) -> Waiting:
        trace = Waiting(MACHINE_SCOPE)
        trace.start(1, b"daemon")
        for _ in range(steps):
            trace.step(1, cpu_ns, idle(10 * MS - cpu_ns - wait.ns), wait)
        return trace.end()

    assert not grown(daemon(100, disk(MS)), daemon(500, disk(MS)))
    row = compared(daemon(500, disk(MS)), daemon(100, disk(8 * MS)))[0]
    assert row["grew"] and round(row["after_ns"] / row["before_ns"]) == 8
    slow = saved("before.bin", daemon(100, disk(8 * MS)).data)
    assert "it may only have done more" in prose(daemon(100, disk(MS), 5 * MS), "--diff", slow)


def test_shorter_life_is_no_growth() -> None:
    """The same work, in a program that was there at the start and then lives for less long."""
    def machine(rest_ns: int) -> Waiting:
        trace = Waiting(MACHINE_SCOPE)
        trace.start(1, b"job")
        trace.step(1, 4 * MS, disk(200 * MS))
        trace.step(1, MS, idle(rest_ns))
        if rest_ns == MS:
            trace.exit(1, 0)
        trace.clocks[2] = START + 5000 * MS
        return trace.end()

    assert not grown(machine(4000 * MS), machine(MS))


def test_slower_program_among_many_gets_its_cause() -> None:
    """Its service time is surely up, but the disk is only a quarter of its working time."""
    def machine(*waits: Wait) -> Waiting:
        trace = Waiting(MACHINE_SCOPE, ["user-share", "replies"])
        for thread in range(1, 21):
            trace.start(thread, b"p%d" % thread)
            trace.step(thread, MS)
        for _ in range(200):
            trace.step(1, 4 * MS, *waits, counts={"replies": 1},
                       service_ns=MS // 2 + sum(wait.ns for wait in waits))
        return trace.end()

    assert "p1 spent 1.50 ms more per reply blocked on disk" in prose(
        machine(disk(3 * MS // 2)), "--diff", saved("before.bin", machine().data))


def test_server_is_compared_per_reply() -> None:
    def server(steps: int, *waits: Wait) -> Waiting:
        trace = Waiting(MACHINE_SCOPE, ["user-share", "replies"])
        trace.start(1, b"db")
        for _ in range(steps):
            trace.step(1, MS, *waits, counts={"replies": 1},
                       service_ns=MS + sum(wait.ns for wait in waits))
        return trace.end()

    assert prose(server(200, disk(4 * MS)), "--diff",
                 saved("before.bin", server(1000).data)).startswith(
        "db spent 4.00 ms more per reply blocked on disk, in fdatasync (from 0 s to 4.00 ms).")


def test_side_without_causes_is_said() -> None:
    new, old = job([disk(6 * MS)]), command()
    for before, after, side in [(saved("old.bin", old.data), new, "the earlier side"),
                                (enrolled("print", old), new, "the earlier side"),
                                (saved("new.bin", new.data), old, "the later side")]:
        assert as_json(after, "--diff", before)["programs"][0]["causes"] is None
        words = prose(after, "--diff", before)
        assert f"Causes are not compared: {side}" in words and "disk" not in words


def test_series() -> None:
    trace = Waiting()
    trace.start(1, b"job")
    trace.step(1, MS, disk(6 * MS), neighbour(2 * MS, b"hog"), counts={"page-faults": 3})
    trace.step(1, 2 * MS, idle(5 * MS), counts={"page-faults": 0})
    first, second = as_json(trace.end(), "--series")["slices"]
    assert first["causes"] == [{"kind": "disk", "ns": 6 * MS}, {"kind": "neighbour", "ns": 2 * MS},
                               {"kind": "code", "ns": MS}]
    assert (second["causes"], second["idle_ns"]) == ([{"kind": "code", "ns": 2 * MS}], 5 * MS)
    rows = as_csv(trace, "--series")
    assert list(rows[0])[14:17] == ["reference_per_cycle", "page-faults", "code_ns"]
    assert [(row["disk_ns"], row["idle_ns"]) for row in rows] == [("6000000", "0"),
                                                                  ("0", "5000000")]
    assert "(disk 6.00 ms, neighbour 2.00 ms, code 1.00 ms) page-" in prose(trace, "--series")
    assert as_json(command(), "--series")["slices"][0]["causes"] is None
    assert as_csv(command(), "--series")[0]["disk_ns"] == ""


def test_graph_follows_the_chain() -> None:
    for options in (), ("--program", "client"):
        assert [(wait["program"], wait["kind"], wait["name"], wait["ns"], wait["recorded"])
                for wait in as_json(chain(), "--graph", *options)["waits"]] == [
            ("client", "peer", "db", 800 * MS, True),
            ("client", "neighbour", 'hog "\\', 100 * MS, False),
            ("db", "disk", "fdatasync", 600 * MS, False)]
        tree = text(chain(), "--graph", *options).split("who waits for whom")[1]
        assert re.search(r"\nclient .*\n├─ .*db +80% +800 ms +100\n│  ├─ db: .*disk.* 75% .*\n"
                         r"│  └─ db: .*code +25% .*\n└─ .*hog.* 10% .*\n\n", tree), tree
    assert as_json(command(), "--graph")["waits"] is None
    assert "No program waited" in text(job([]), "--graph")


def test_graph_as_dot() -> None:
    drawn = subprocess.run(["dot", "-Tplain"], input=text(chain(), "--graph", "--dot"), text=True,
                           capture_output=True, check=True).stdout
    names = dict(re.findall(r'^node (\w+) [^"]*"(\[?\w+\]?)', drawn, re.MULTILINE))
    assert sorted((names[tail], names[head], share) for tail, head, share in re.findall(
        r"^edge (\w+) (\w+) .*\\n(\d+%)", drawn, re.MULTILINE)) == [
        ("client", "db", "80%"), ("client", "hog", "10%"), ("db", "[disk]", "75%")]
    assert len(names) == 4 and "quiet" in text(chain(), "--graph", "--dot", "--all")


def waits_of(timeline: Timeline, tid: int) -> list[tuple[str, float, float]]:
    return [(event["args"]["kind"], event["ns"] / MS, event["end"] / MS)
            for event in timeline.of("wait") if event["tid"] == tid]


def test_timeline_has_each_wait_and_its_waker() -> None:
    timeline = Timeline(chain())
    assert waits_of(timeline, 101) == [span for at in range(0, 1000, 10) for span in (
        ("peer", at, at + 8), ("neighbour", at + 8, at + 9))]
    assert waits_of(timeline, 102) == [("disk", at + 3, at + 9) for at in range(0, 1000, 10)]
    assert not waits_of(timeline, 103)
    looks = {(event["name"], event["cname"]) for event in timeline.of("wait")}
    assert len(looks) == len(dict(looks)) == len({colour for _, colour in looks}) == 3
    arrows = timeline.arrows()
    assert [arrow for arrow in arrows if arrow[3] == 101] == [
        ("wake", (at + 8) * MS, 102, 101) for at in range(0, 1000, 10)]
    assert ("wake", 12 * MS, 101, 102) in arrows


def test_timeline_leaves_a_servers_first_wait_blank() -> None:
    trace = Waiting(MACHINE_SCOPE)
    trace.start(1, b"db")
    trace.hang(1, Wait(100 * MS, POLL, flags=SERVER))
    trace.clocks[1] = START
    trace.step(1, MS, Wait(900 * MS, POLL, party=b"client"))
    trace.step(1, MS, disk(MS))
    assert waits_of(Timeline(trace.end()), 101) == [("disk", 901, 902)]


def test_timeline_has_a_track_for_an_outsider() -> None:
    timeline = Timeline(job([peer(MS, b"db")], steps=2))
    assert [timeline.threads[arrow[2]] for arrow in timeline.arrows()] == ["wake-ups by db"] * 2


def test_timeline_keeps_the_time_of_waits_within_slices() -> None:
    trace = Waiting()
    trace.start(1, b"job")
    for _ in range(50):
        trace.step(1, MS, disk(3 * MS), within=[neighbour(2 * MS, b"hog")])
    trace.exit(1, 0)
    assert waits_of(Timeline(trace.end()), 101) == [span for at in range(0, 300, 6) for span in (
        ("disk", at, at + 3), ("neighbour", at + 4, at + 6))]


def test_timeline_has_a_wait_that_never_ended() -> None:
    trace = Waiting(MACHINE_SCOPE)
    for thread in 1, 2, 3:
        trace.start(thread, b"p%d" % thread)
    trace.step(1, MS, disk(9 * MS))
    trace.hang(1, Wait(990 * MS, CALL, FLOCK))
    trace.hang(2, Wait(1000 * MS, CALL, FLOCK))
    trace.hang(3, idle(1000 * MS))
    timeline = Timeline(trace.end())
    assert waits_of(timeline, 101) == [("disk", 0, 9), ("lock", 10, 1000)]
    assert waits_of(timeline, 102) == [("lock", 0, 1000)] and not timeline.arrows()
    part = Timeline(trace, "--from", "0.005", "--to", "0.5")
    assert waits_of(part, 101) == [("disk", 5, 9), ("lock", 10, 500)]


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
