#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""appfp-read names the bottleneck that was planted, by the best method that the events allow."""
import json
import re
import sys
import tempfile
from pathlib import Path
from random import Random
from typing import Any

from support.pipeline import (BRANCH, MEMORY, Rates, Shares, perf_stat, ranked, rotating,
                              shares_of, skylake, words)
from support.traces import MS, as_json, run_tests, text
from support.waits import Waiting, disk

BASE = {"instructions": 1.0, "cycles": 1.0}
KINDS = re.compile("memory|branch|front end|core|TLB", re.I)


def expect(entry: Any, planted: Shares, within: float = 1e-4) -> None:
    found = shares_of(entry)
    for kind, share in planted._asdict().items():
        assert abs(found[kind] - share) < within, (kind, share, found)


def first(rates: Rates) -> tuple[str, str]:
    best = ranked(perf_stat(rates))["bottlenecks"][0]
    return best["kind"], best["method"]


def test_top_down_gives_the_planted_shares_largest_first() -> None:
    entry = ranked(perf_stat(skylake(MEMORY)))
    expect(entry, MEMORY)
    assert [kind["kind"] for kind in entry["bottlenecks"]] == "memory core frontend branch".split()
    assert {kind["method"] for kind in entry["bottlenecks"]} == {"top-down"}
    assert set(entry["bottlenecks"][2]["events"]) == {
        "cycles", "idq_uops_not_delivered.core", "uops_retired.retire_slots"}
    assert abs(shares_of(entry)["DRAM"] - 0.7 * 0.58) < 1e-4
    assert entry["bottleneck"] == "memory" and abs(entry["useful_share"] - 0.18) < 1e-4


def test_the_first_sentence_has_the_evidence_and_a_remedy_follows() -> None:
    said = words(perf_stat(skylake(MEMORY) | {"LLC-load-misses": 0.031 * 0.72}), "--rank",
                 "--program", "app")
    assert said.startswith("app: Memory takes 58% of cycles, mostly DRAM (31 LLC misses per 1,000 "
                           "instructions)."), said
    assert "The usual remedy: make the data smaller" in said


def test_every_spelling_of_the_events() -> None:
    vendor = {"cycles": "cpu_clk_unhalted.thread", "instructions": "inst_retired.any"}
    for spell in (lambda name: name + ":u", lambda name: f"cpu_core/{name}/",
                  lambda name: f"cpu/{name}/u", lambda name: vendor.get(name, name).upper(),
                  lambda name: "skl::" + name.upper().replace(".", ":") if "." in name else name):
        expect(ranked(perf_stat(skylake(BRANCH), spell)), BRANCH)


def test_events_of_the_kernel_alone_are_not_mixed_in() -> None:
    kernel = {name + ":k": rate for name, rate in skylake(MEMORY).items() if "." in name}
    expect(ranked(perf_stat(kernel | skylake(BRANCH))), BRANCH)


def test_a_busy_sibling_halves_the_slots() -> None:
    rates = skylake(MEMORY) | {"cycles": 2, "cpu_clk_unhalted.one_thread_active": 1e-6,
                               "cpu_clk_unhalted.ref_xclk": 0.02}
    expect(ranked(perf_stat(rates)), MEMORY)


def test_page_walks_are_taken_out_of_memory() -> None:
    rates = skylake(MEMORY) | {"dtlb_load_misses.walk_active": 0.4} | {
        f"cycle_activity.stalls_l{level}_miss": 0.1 for level in ("1d", 2, 3)}
    found = shares_of(ranked(perf_stat(rates)))
    assert first(rates) == ("tlb", "top-down")
    assert abs(found["tlb"] - 0.4) < 1e-4 and abs(found["memory"] - 0.18) < 1e-4, found


def test_little_is_lost() -> None:
    misses = {"instructions": 3, "cycles": 1, "branch-misses": 1e-4, "cache-misses": 1e-4}
    for rates in skylake(Shares(0.04, 0.02, 0.03, 0.05)), misses:
        sentence = ranked(perf_stat(rates))["bottleneck_sentence"]
        assert sentence.startswith("Little is lost") and not KINDS.search(sentence), sentence
        assert ranked(perf_stat(rates))["bottleneck"] is None
        assert "remedy" not in words(perf_stat(rates), "--rank")
    assert "explain little" in words(perf_stat(misses | {"instructions": 0.2}), "--rank")


def test_stalls() -> None:
    stalled = BASE | {"stalled-cycles-frontend": 0.1, "stalled-cycles-backend": 0.7}
    assert first(BASE | {"cycle_activity.stalls_l2_miss": 0.5}) == ("memory", "stalls")
    assert first(stalled | {"cache-misses": 0.003}) == ("memory", "stalls")
    assert first(stalled | {"cache-misses": 1e-5}) == ("core", "stalls")
    assert first(stalled) == ("backend", "stalls")
    assert first(BASE | {"stall_frontend": 0.5, "stall_backend": 0.1}) == ("frontend", "stalls")
    # Sandy Bridge counts the back end's stalls in both events.
    assert first(stalled | {"stalled-cycles-frontend": 0.8}) == ("backend", "stalls")


def test_a_penalty_is_called_an_estimate() -> None:
    rates = BASE | {"branch-misses": 0.015, "LLC-load-misses": 0.001}
    entry, said = ranked(perf_stat(rates)), words(perf_stat(rates), "--rank")
    assert first(rates) == ("branch", "penalty") and entry["bottlenecks"][0]["estimate"]
    assert abs(shares_of(entry)["branch"] - 0.3) < 1e-4
    assert "likely bottleneck, at an estimated 30% of cycles (15 mispredictions per" in said, said
    assert "Not known from these events: the TLB, the front end, the core." in said


def test_overlapping_events_are_not_added_up() -> None:
    once = BASE | {"LLC-load-misses": 0.002, "branch-misses": 0.004}
    repeats = {"cache-misses": 0.002, "L2-load-misses": 0.002, "L1-dcache-load-misses": 0.002,
               "LLC-loads": 0.002, "branch-load-misses": 0.004}
    found = shares_of(ranked(perf_stat(once | repeats)))
    assert abs(found["memory"] - 0.16) < 1e-4 and abs(found["branch"] - 0.08) < 1e-4, found
    assert 0.5 < shares_of(ranked(perf_stat(once | {"LLC-load-misses": 0.1})))["memory"] < 0.75


def test_events_that_a_hypervisor_leaves_at_zero_are_not_believed() -> None:
    dead = dict.fromkeys(skylake(MEMORY), 0.0) | BASE | {"cache-misses": 0.0}
    assert ranked(perf_stat(dead))["bottlenecks"] == []
    assert first(dead | {"branch-misses": 0.01}) == ("branch", "penalty")


def test_zero_is_no_count_of_what_any_program_does() -> None:
    data = perf_stat(BASE | {"branches": 0.0, "branches:k": 0.0, "cache-misses": 0.0})
    totals = json.loads(words(data, "--summary", "--json"))["programs"][0]["totals"]
    assert "branches" not in totals and totals["branches:k"] == totals["cache-misses"] == 0, totals
    assert re.search("Not counted, since they cannot be zero.*: branches\\.", words(data, "--rank"))


def test_each_phase_has_its_bottleneck() -> None:
    trace = rotating([skylake(MEMORY)] * 400 + [skylake(BRANCH)] * 400)
    slow, fast = ranked(trace.data)["phases"]
    expect(slow, MEMORY, 0.02)
    expect(fast, BRANCH, 0.02)
    said = words(trace.data, "--rank")
    assert re.search("A: Memory takes 5[789]%.* B: Branch misprediction takes (39|40|41)%", said)


def test_shares_come_back_while_a_hundred_other_events_rotate() -> None:
    """The program changes its phase several times in a lap, and ends with as much of each."""
    mean = Shares(*((a + b) / 2 for a, b in zip(MEMORY, BRANCH)))
    slices = [skylake(MEMORY if index // 10 % 2 else BRANCH) for index in range(1000)]
    for seed in range(5):
        expect(ranked(rotating(slices, seed, others=100).data), mean, 0.02)


def test_phases_that_no_line_fits_come_back_too() -> None:
    """The front end is highest at the middle speed. Each event gets some 25 turns."""
    phases = [MEMORY] * 26 + [BRANCH] * 14 + [Shares(0.14, 0.05, 0.50, 0.07)] * 20
    mean = Shares(*(sum(column) / len(phases) for column in zip(*phases)))
    for seed in range(5):
        expect(ranked(rotating(map(skylake, phases * 15), seed, others=100).data), mean, 0.005)


def test_intervals_cover_the_truth_and_are_not_much_too_wide() -> None:
    """Memory and branches trade cycles at one speed, so the reference cannot tell when."""
    misses, widths, errors = 0, 0.0, 0.0
    for seed in range(60):
        random = Random(seed)
        moved = [random.uniform(0, 0.3) for _ in range(200)]
        slices = [skylake(Shares(0.5 - part, 0.05 + part, 0.1, 0.1)) for part in moved]
        for kind in ranked(rotating(slices, seed).data)["bottlenecks"]:
            part = sum(moved) / len(moved)
            truth = {"memory": 0.5 - part, "branch": 0.05 + part}.get(kind["kind"])
            if truth:
                misses += not kind["low"] <= truth <= kind["high"]
                widths += (kind["high"] - kind["low"]) / 2
                errors += abs(kind["share"] - truth)
    assert misses <= 10 and widths < 4 * errors, (misses, widths, errors)


def working(wait_ns: int) -> bytes:
    """A memory-bound program that waits for the disk before each 5 ms of its own code."""
    counts = {event: round(rate * 1e7) for event, rate in skylake(MEMORY).items()}
    trace = Waiting(events=list(counts))
    trace.start(1, b"app")
    for _ in range(100):
        trace.step(1, 5 * MS, disk(wait_ns), counts=counts)
    trace.exit(1, 0)
    return bytes(trace.end().data)


def test_the_bottleneck_opens_the_answer_only_where_own_code_leads() -> None:
    said = words(working(5 * MS // 4), "--rank")
    assert said.startswith("app spent 80% of its working time in its own code, where memory takes "
                           "58% of cycles, mostly DRAM"), said
    assert re.search("own code 80% 500 ms [│ ]*├─ memory, mostly DRAM 46% 290 ms", said), said
    sentence, rest = words(working(20 * MS), "--rank").split("each).", 1)
    assert "on disk" in sentence and "memory" not in sentence and "Memory takes 58%" in rest


def test_diff_names_the_kind_whose_cost_rose() -> None:
    """Only memory's cycles for each instruction change, which lowers every other share."""
    before, after = Shares(0.2, 0.2, 0.1, 0.1), Shares(0.6, 0.1, 0.05, 0.05)
    with tempfile.TemporaryDirectory() as folder:
        earlier, enrolled = Path(folder, "before.bin"), f"{folder}/before.fp"
        earlier.write_bytes(rotating([skylake(before)] * 600).data)
        words(earlier.read_bytes(), "--fingerprint", "--name", "app", "-o", enrolled)
        later = rotating([skylake(after)] * 1200, 2)
        for path in str(earlier), enrolled:
            rows = as_json(later, "--diff", path)["programs"][0]["bottlenecks"]
            assert [row["kind"] for row in rows if row["changed"]] == ["memory"], rows
            assert abs(rows[0]["before_share"] - 0.2) + abs(rows[0]["after_share"] - 0.6) < 0.02
            assert abs(rows[0]["after_cpi"] - 0.75) < 0.03
        said = words(later.data, "--diff", str(earlier))
        assert "The cost of memory rose most: from 0.1" in said and "After: memory takes" in said
        assert "The cost of" not in words(rotating([skylake(before)] * 600, 3).data, "--diff",
                                          str(earlier))


def test_the_timeline_names_the_bottleneck_of_each_stretch() -> None:
    trace = rotating([skylake(MEMORY)] * 400 + [skylake(BRANCH)] * 400, others=30)
    with tempfile.TemporaryDirectory() as folder:
        text(trace, "--timeline", "-o", f"{folder}/out.json")
        events = json.loads(Path(folder, "out.json").read_text())["traceEvents"]
    spans = [event for event in events if event.get("cat") == "bottleneck"]
    early = [span for span in spans if span["ts"] + span["dur"] <= 2e6]
    late = [span for span in spans if span["ts"] >= 2e6]
    assert len(early) > 5 and len(late) > 5 and sum(span["dur"] for span in spans) > 3.8e6
    assert {(span["name"], span["args"]["memory %"]) for span in early} == {
        ("memory, mostly DRAM", 58)}
    assert {(span["name"], span["args"]["branch %"]) for span in late} == {
        ("branch misprediction", 40)}


def test_events_that_restate_the_reference_do_not_lead_the_table() -> None:
    random = Random(1)
    speeds = [random.uniform(0.5, 2) for _ in range(300)]
    trace = rotating({"instructions": speed, "cycles": 1, "uops": 1.2 * speed,
                      "loads": speed ** 1.3 * random.uniform(0.25, 0.35),
                      "misses": random.uniform(0.01, 0.03) / speed} for speed in speeds)
    assert [event["name"] for event in ranked(trace.data)["events"]] == ["uops", "loads", "misses"]
    rows = re.findall(r"^  (uops|loads|misses) ", text(trace, "--rank"), re.M)
    assert rows == ["misses", "uops", "loads"], rows


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
