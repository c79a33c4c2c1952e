#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Families, phases and the time per instruction, as --rank shows them for planted programs."""
import sys
from random import Random

from support.traces import MS, Trace, as_csv, as_json, run_tests, text


def planted(runs: int) -> Trace:
    """Misses slow the middle of each run, and more so in later runs. The work stays the same."""
    random = Random(1)
    trace = Trace(["instructions", "uops", "branches", "misses", "fills", "timer"])
    for run in range(1, runs + 1):
        trace.start(run, b"app")
        for low, high, work in ((1, 2, 300e6), (30, 40 + 10 * run, 100e6), (1, 2, 400e6)):
            while work > 0:
                per_instruction = random.uniform(low, high) / 1000
                done = int(5 * MS / (0.5 + 50 * per_instruction))
                misses = int(done * per_instruction)
                trace.run(run, 5 * MS, {
                    "instructions": done, "uops": done * 6 // 5, "branches": done // 7,
                    "misses": misses, "fills": 2 * misses, "timer": random.randint(900, 1100)})
                work -= done
        trace.exit(run, 0)
    return trace


def rows(table: str) -> list[str]:
    return [line.split()[0] for line in table.splitlines() if " to " in line and "|" in line]


def test_only_the_table_folds_families() -> None:
    trace = planted(1)
    events = as_json(trace, "--rank")["programs"][0]["events"]
    family = {event["name"]: event["family"] for event in events}
    assert family["uops"] == family["branches"] == "instructions" and family["timer"] is None
    assert family["misses"] == family["fills"] and family["fills"] in ("misses", "fills")
    assert {row["event"]: row["family"] or None for row in as_csv(trace, "--rank")} == family
    table = text(trace, "--rank")
    assert rows(table) == [family["misses"], events[0]["name"], "timer"]
    assert "Only restates instructions" in table and "more, which" not in table
    assert all(name in table for name in family)
    assert rows(text(trace, "--rank", "--all")) == sorted(
        family, key=lambda name: [family["misses"], "instructions", None].index(family[name]))


def test_only_the_cause_moves_with_the_time_per_instruction() -> None:
    events = {e["name"]: e for e in as_json(planted(1), "--rank")["programs"][0]["events"]}
    assert events["misses"]["cpi_r"] > 0.99 and abs(events["uops"]["cpi_r"]) < 0.01
    assert events["timer"]["cpi_r_raw"] > 0.9 and events["timer"]["cpi_r"] < 0.2


def test_repeated_runs_share_their_phases() -> None:
    for runs in (1, 5):
        trace = planted(runs)
        [program] = as_json(trace, "--rank")["programs"]
        fast, slow = program["phases"]
        [span] = slow["spans"]
        assert program["runs"] == runs and len(fast["spans"]) == 2
        assert abs(span["from"] - 300e6) < 15e6 and abs(span["to"] - 400e6) < 15e6
        assert (span["start_ns"] is None) == (runs > 1)
        assert [event["name"] for event in slow["events"]] in (["misses"], ["fills"])
        assert ("5 runs aligned on instructions: A B A" in text(trace, "--rank")) == (runs > 1)


def test_a_system_call_marks_a_phase() -> None:
    trace = Trace(["user-share", "syscalls"])
    trace.start(1, b"app")
    for index in range(600):
        writes = index // 20 % 3 == 1
        trace.run(1, 5 * MS, {"syscalls": 9}, {int(writes): 9}, (5, 15) if writes else (19, 1))
    [program] = as_json(trace, "--rank")["programs"]
    assert [[(e["name"], e["per_cpu_second"], e["elsewhere"]) for e in phase["events"]]
            for phase in program["phases"]] == [[("syscalls:read", 1800, 0)],
                                                [("syscalls:write", 1800, 0)]]
    assert program["events"][0]["cpi_r"] is None and "CPI" not in text(trace, "--rank")


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
