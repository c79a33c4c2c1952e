#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Measures appfp-read's matching with default settings, and fails if a target is missed.

measure.py hardware DIR    DIR/PROGRAM/CLOCK-runN.csv, as perf stat -I -x, prints them
measure.py programs DIR    the traces that the job beside this file has recorded
measure.py conditions DIR ENROLLED:TESTED...
                           DIR/PROGRAM/CONDITION-runN.*, from perf stat -I. Each pair names the
                           conditions of the enrolled and the tested runs, as in local:remote.
"""
import functools
import json
import math
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

FOLDS = 3
TURNS = 4
LIBRARY_SIZE = 10_000
SMALL_LIBRARIES = 1, 2, 3

# The least share named first, the least of known runs accepted, and the most of unknown ones.
Targets = tuple[float, float, float]
NO_TARGETS = (0, 0, 1)
FEW_STRANGERS = (0, 0, 0.02)
Runs = dict[str, list[Path]]
Span = tuple[float, float] | None
PARTS: list[tuple[str, Span, Targets]] = [("Whole runs", None, (0.95, 0.9, 0.02)),
                                          ("First half", (0, 0.5), (0.95, 0.85, 0.02)),
                                          ("Middle half", (0.25, 0.75), (0.95, 0.85, 0.02))]


@dataclass
class Score:
    first: list[bool] = field(default_factory=list)
    known: list[bool] = field(default_factory=list)
    misnamed: list[bool] = field(default_factory=list)
    unknown: list[bool] = field(default_factory=list)

    def add_ranks(self, results: Iterable[tuple[str, Any]]) -> None:
        self.first += [[one["name"] for one in result["candidates"][:1]] == [name]
                       for name, result in results]

    def add_decisions(self, results: Iterable[tuple[str, Any]], enrolled: Sequence[str]) -> None:
        for name, result in results:
            if name in enrolled:
                self.known.append(result["match"] == name)
                self.misnamed.append(result["match"] not in (name, None))
            else:
                self.unknown.append(result["match"] is not None)

    def report(self, case: str, targets: Targets) -> bool:
        columns = (self.first, self.known, self.misnamed, self.unknown)
        first, known, _, unknown = (sum(column) / max(len(column), 1) for column in columns)
        met = first >= targets[0] and known >= targets[1] and unknown <= targets[2]
        print_row(case, [f"{sum(c)} of {len(c)}" for c in columns],
                  "" if met else "  MISSED")
        return met


def print_row(case: str, cells: Iterable[str], remark: str = "") -> None:
    print(f"{case:36}" + "".join(f"{cell:>17}" for cell in cells) + remark, flush=True)


def read(*arguments: object) -> str:
    return subprocess.run(["appfp-read", *map(str, arguments)], check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def new_folder(work: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=work))


def enrol(work: Path, runs: Runs) -> Path:
    library = new_folder(work)
    for name, paths in runs.items():
        read(*paths, "--fingerprint", "--name", name, "-o", library / f"{name}.fp")
    return library


def match(library: Path, runs: Runs) -> list[tuple[str, Any]]:
    names = [name for name, paths in runs.items() for _ in paths]
    paths = [path for paths in runs.values() for path in paths]
    results = json.loads(read(*paths, "--match", library, "--json"))["results"]
    return list(zip(names, results, strict=True))


@functools.cache
def slice_times(path: Path) -> list[float]:
    rows = read(path, "--series", "--csv").splitlines()[1:]
    return sorted(int(row.split(",")[0]) / 1e9 for row in rows)


def match_span(library: Path, runs: Runs, begin: float, end: float) -> list[tuple[str, Any]]:
    """Selects a span of each run, by the share of its slices."""
    results = []
    for name, paths in runs.items():
        for path in paths:
            times = slice_times(path)
            output = read(path, "--match", library, "--json", "--from",
                          times[int(begin * len(times))], "--to", times[int(end * len(times))])
            results += [(name, result) for result in json.loads(output)["results"]]
    return results


def part_of(work: Path, whole: Path, names: Iterable[str]) -> Path:
    library = new_folder(work)
    for name in names:
        (library / f"{name}.fp").symlink_to(whole / f"{name}.fp")
    return library


def leave_each_out(work: Path, score: Score, whole: Path, tested: Runs,
                   judge: Callable[[Path, Runs], list[tuple[str, Any]]] = match) -> None:
    """Each run meets the whole library, and the library without its own program."""
    names = [path.stem for path in whole.iterdir()]
    results = judge(whole, tested)
    score.add_ranks(result for result in results if result[0] in names)
    score.add_decisions(results, names)
    for name in tested.keys() & names:
        rest = [other for other in names if other != name]
        score.add_decisions(judge(part_of(work, whole, rest), {name: tested[name]}), rest)


def try_split(work: Path, score: Score, enrolled: Runs, tested: Runs, middle: bool) -> None:
    def results(library: Path) -> list[tuple[str, Any]]:
        return match_span(library, tested, 0.25, 0.75) if middle else match(library, tested)

    whole = enrol(work, enrolled)
    score.add_ranks(results(whole))
    for fold in range(FOLDS):
        kept = [name for i, name in enumerate(sorted(enrolled)) if i % FOLDS != fold]
        score.add_decisions(results(part_of(work, whole, kept)), kept)


def clock_of(path: Path) -> str:
    return path.stem.rpartition("-run")[0]


def same_clock(work: Path, runs: Runs, middle: bool = False) -> Score:
    score = Score()
    for one in next(iter(runs.values())):
        enrolled = {name: [p for p in paths if p.name == one.name] for name, paths in runs.items()}
        tested = {name: [p for p in paths if p.name != one.name and clock_of(p) == clock_of(one)]
                  for name, paths in runs.items()}
        try_split(work, score, enrolled, tested, middle)
    return score


def unseen_clock(work: Path, runs: Runs) -> Score:
    score = Score()
    for clock in sorted({clock_of(path) for paths in runs.values() for path in paths}):
        enrolled = {name: [p for p in runs[name] if clock_of(p) != clock] for name in runs}
        tested = {name: [p for p in runs[name] if clock_of(p) == clock] for name in runs}
        try_split(work, score, enrolled, tested, False)
    return score


def rotate(path: Path, folder: Path, shift: int) -> Path:
    """A copy in which each event but the reference is counted in one interval of TURNS."""
    intervals: dict[str, int] = {}
    events: dict[str, int] = {}
    lines = []
    for line in path.read_text().splitlines():
        cells = line.split(",")
        if len(cells) > 5 and cells[3] != "instructions":
            turn = intervals.setdefault(cells[0], len(intervals)) + shift
            if (turn - events.setdefault(cells[3], len(events))) % TURNS:
                cells[1], cells[4], cells[5] = "<not counted>", "0", "0.00"
        lines.append(",".join(cells) + "\n")
    (folder / path.name).write_text("".join(lines))
    return folder / path.name


def cpu_seconds(command: Sequence[object]) -> float:
    best = math.inf
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        best = min(best, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return best


def large_library(work: Path, runs: Runs) -> bool:
    models = [json.loads(path.read_text()) for path in
              enrol(work, {name: paths[:1] for name, paths in runs.items()}).iterdir()]
    library = new_folder(work)
    size = sum((library / f"{i}.fp").write_text(
        json.dumps(models[i % len(models)] | {"name": f"p{i}"}, indent=1))
        for i in range(LIBRARY_SIZE))
    ours = cpu_seconds(["appfp-read", next(iter(runs.values()))[-1], "--match", library, "--json"])
    peer = cpu_seconds([sys.executable, "-c", "import json, pathlib, sys\n"
                        "for p in pathlib.Path(sys.argv[1]).iterdir(): json.loads(p.read_text())",
                        library])
    print(f"\nOne run against {LIBRARY_SIZE} fingerprints ({size / 1e6:.0f} MB): {ours:.2f} s of "
          f"CPU time; Python's json takes {peer:.2f} s to parse them{'  MISSED' * (ours >= 1)}")
    return ours < 1


def find_runs(folder: Path, pattern: str) -> Runs:
    runs = {path.name: sorted(path.glob(pattern)) for path in sorted(folder.glob("*/"))}
    if not any(runs.values()):
        sys.exit(f"{folder} has no PROGRAM/{pattern}")
    return {name: paths for name, paths in runs.items() if paths}


def hardware(work: Path, data: Path) -> list[bool]:
    runs = find_runs(data, "*-run*.csv")
    folders = {name: new_folder(work) for name in runs}
    rotated = {name: [rotate(path, folders[name], i) for i, path in enumerate(paths)]
               for name, paths in runs.items()}
    return [same_clock(work, runs).report("Same clock, 1 run enrolled", (0.99, 0.95, 0.02)),
            unseen_clock(work, runs).report("Unseen clock, the others enrolled", (0.99, 0.9, 0.1)),
            same_clock(work, rotated).report("Same clock, events in 1 of 4", (0.97, 0, 1)),
            unseen_clock(work, rotated).report("Unseen clock, events in 1 of 4", (0.97, 0, 1)),
            same_clock(work, runs, True).report("Same clock, middle half", NO_TARGETS),
            large_library(work, runs)]


def first_and_rest(folder: Path) -> tuple[Runs, Runs]:
    runs = find_runs(folder, "*.trace")
    return ({name: [folder / name / "enrolled.trace"] for name in runs},
            {name: [p for p in paths if p.stem != "enrolled"] for name, paths in runs.items()})


def match_part(span: Span, library: Path, runs: Runs) -> list[tuple[str, Any]]:
    return match_span(library, runs, *span) if span else match(library, runs)


def programs(work: Path, data: Path) -> list[bool]:
    """The first rows have the tuning programs. The others have a library of all the programs."""
    (known, again), (held_out, later), (servers, loaded) = (
        first_and_rest(data / group) for group in ("known", "held-out", "servers"))
    unrelated, _ = first_and_rest(data / "unrelated")
    library, met = enrol(work, known), []
    for case, span, targets in PARTS:
        results = match_part(span, library, again | find_runs(data / "unrelated", "*.trace"))
        score = Score()
        score.add_ranks(result for result in results if result[0] in known)
        score.add_decisions(results, list(known))
        met.append(score.report(case, targets))
    library = enrol(work, known | unrelated | held_out | servers)
    for case, span, tested in [*((f"{case}, held out", span, later) for case, span, _ in PARTS),
                               ("Servers, held out", None, loaded)]:
        score = Score()
        leave_each_out(work, score, library, tested, functools.partial(match_part, span))
        met.append(score.report(case, (0.8, 0.8, 0.15)))
    return met + [large_library(work, known)]


@functools.cache
def summary_of(work: Path, path: Path) -> Path | None:
    """A run with all its events, in a form that is quick to read. None if it is too short."""
    summary = new_folder(work) / path.stem
    done = subprocess.run(["appfp-read", path, "--fingerprint", "--name", "run", "--events", "64",
                           "-o", summary], capture_output=True)
    return None if done.returncode else summary


def usable_runs(work: Path, data: Path, condition: str) -> Runs:
    return {name: [path for path in paths if summary_of(work, path)]
            for name, paths in find_runs(data, f"{condition}-run*").items()}


def try_small(work: Path, whole: Path, tested: Runs, size: int) -> Score:
    """Each program is in one library, with those that follow it by name."""
    names, score = sorted(path.stem for path in whole.iterdir()), Score()
    for kept in (names[i:i + size] for i in range(0, len(names) - size + 1, size)):
        results = match(part_of(work, whole, kept), tested)
        score.add_ranks(result for result in results if result[0] in kept)
        score.add_decisions(results, kept)
    return score


def try_conditions(work: Path, data: Path, pair: str) -> list[bool]:
    """Enrols each program's first run, then its second and so on. Small libraries take one."""
    enrolled, tested = (usable_runs(work, data, condition) for condition in pair.split(":"))
    score, small = Score(), {}
    for index in range(max(map(len, enrolled.values()))):
        chosen = {name: [paths[index]] for name, paths in enrolled.items() if index < len(paths)}
        whole = enrol(work, chosen)
        others = {name: [summary for path in paths if [path] != chosen.get(name)
                         if (summary := summary_of(work, path))] for name, paths in tested.items()}
        others = {name: paths for name, paths in others.items() if paths}
        leave_each_out(work, score, whole, others)
        if not index:
            small = {size: try_small(work, whole, others, size) for size in SMALL_LIBRARIES}
    return [score.report(pair, FEW_STRANGERS),
            *(one.report(f"  in libraries of {n}", FEW_STRANGERS) for n, one in small.items())]


def conditions(work: Path, data: Path) -> list[bool]:
    return [met for pair in sys.argv[3:] for met in try_conditions(work, data, pair)]


def main() -> int:
    kinds = {"hardware": hardware, "programs": programs, "conditions": conditions}
    if len(sys.argv) < 3 or sys.argv[1] not in kinds:
        sys.exit(__doc__)
    print_row("", ["named first", "known accepted", "known misnamed", "unknown accepted"])
    with tempfile.TemporaryDirectory() as work:
        return 0 if all(kinds[sys.argv[1]](Path(work), Path(sys.argv[2]))) else 1


if __name__ == "__main__":
    sys.exit(main())
