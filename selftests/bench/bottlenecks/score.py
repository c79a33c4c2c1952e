#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""usage: score.py DIR

How often appfp-read names the known bottleneck first, in output of perf stat -I from real CPUs.

DIR, or each folder in it, has PROGRAM/CONDITION-runN.csv (or .txt) and TRUTH.tsv. That has the
columns `program`, `kinds` (those that count as right, with commas) and `slowdown` (on remote
memory, or empty). Each run is judged alone. The condition `plain` has only cache events, so only
its memory share is judged. In `remote` the memory was on the other socket, where the kinds may not
hold, so it is counted apart.
"""
import csv
import json
import statistics
import subprocess
import sys
from collections import defaultdict
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from scipy.stats import spearmanr


class Run(NamedTuple):
    program: str
    condition: str
    method: str
    first: str
    memory: float
    named: bool


def judge(path: Path) -> Run:
    output = subprocess.run(["appfp-read", path, "--rank", "--json"], check=True,
                            stdout=subprocess.PIPE).stdout
    program = max(json.loads(output)["programs"], key=itemgetter("cpu_ns"))
    found = program["bottlenecks"] or [{"kind": "none", "method": "no method"}]
    return Run(path.parent.name, path.name.rpartition("-run")[0], found[0]["method"],
               found[0]["kind"], sum(kind["share"] for kind in found if kind["kind"] == "memory"),
               program["bottleneck"] is not None)


def print_hits(title: str, runs: list[Run], kinds: dict[str, list[str]]) -> None:
    for label, wanted in ("memory-bound", True), ("others", False):
        group = [run for run in runs if ("memory" in kinds[run.program]) == wanted]
        wrong = [run for run in group if run.first not in kinds[run.program]]
        if not group:
            continue
        print(f"  {title}, {label}: right first in {len(group) - len(wrong)} of {len(group)} runs"
              f" ({1 - len(wrong) / len(group):.0%}) of {len({run.program for run in group})}"
              f" programs; {sum(not run.named for run in group)} too small to be named")
        for program, first in sorted({(run.program, run.first) for run in wrong}):
            print(f"    {program}: {first}, not {' or '.join(kinds[program])}")


def print_correlation(title: str, runs: list[Run], slowdowns: dict[str, float]) -> None:
    programs = sorted({run.program for run in runs} & slowdowns.keys())
    shares = [statistics.median(run.memory for run in runs if run.program == program)
              for program in programs]
    if len(programs) > 2:
        rho = spearmanr(shares, [slowdowns[program] for program in programs])[0]
        print(f"  {title}: the memory share has a rank correlation of {rho:.2f} with the slowdown"
              f" on remote memory, over {len(programs)} programs")


def measure(folder: Path) -> None:
    with open(folder / "TRUTH.tsv") as file:
        truth = list(csv.DictReader(file, delimiter="\t"))
    kinds = {row["program"]: row["kinds"].split(",") for row in truth}
    slowdowns = {row["program"]: float(row["slowdown"]) for row in truth if row["slowdown"]}
    groups: dict[tuple[str, str], list[Run]] = defaultdict(list)
    for program in kinds:
        for run in map(judge, sorted((folder / program).glob("*-run*"))):
            apart = run.condition if run.condition in ("plain", "remote") else ""
            groups[apart, run.method].append(run)
    print(folder)
    for (apart, method), runs in sorted(groups.items()):
        title = f"{method} ({apart})" if apart else method
        if apart != "plain":
            print_hits(title, runs, kinds)
        if apart != "remote":
            print_correlation(title, runs, slowdowns)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    top = Path(sys.argv[1])
    truths = [*top.glob("TRUTH.tsv"), *sorted(top.glob("*/TRUTH.tsv"))]
    if not truths:
        sys.exit(f"{top} has no TRUTH.tsv, and neither has a folder in it")
    for name in truths:
        measure(name.parent)
