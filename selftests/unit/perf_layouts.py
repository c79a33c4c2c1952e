#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Awkward runs of perf stat -I, each in all the layouts of tools/perf/util/stat-display.c."""
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from support.traces import read, run_tests

SECOND = 10 ** 9
SPEED = [n * 10 ** 8 for n in (10, 18, 7, 14, 21, 9, 16, 12, 19, 11)]
MISSES = [3 * 10 ** 6 - speed // 1000 for speed in SPEED]  # so r is -1
PERCENT = [50, 75, 25, 50, 75, 25, 75, 50, 75, 25]
UNCOUNTED, UNSUPPORTED = "<not counted>", "<not supported>"


@dataclass
class Row:
    event: str
    count: float | str
    percent: float = 100
    enabled_ns: int = SECOND
    unit: str = ""
    place: str = ""
    cgroup: str = ""

    def value(self, grouping: str = "") -> str:
        if isinstance(self.count, str):
            return self.count
        return f"{self.count:{grouping}.{2 if self.unit else 0}f}"

    def run_ns(self) -> int:
        return round(self.enabled_ns * self.percent / 100)

    def places(self) -> list[str]:
        return [self.place, "2"] if self.place.startswith("S") else [self.place] * bool(self.place)


Layout = Callable[[str, Row], str]
Intervals = Callable[[int], Sequence[Row]]


def as_text(time: str, row: Row) -> str:
    return (f"{time:>16} {'  '.join(row.places())} {row.value(','):>18} {row.unit:4} "
            f"{row.event:32} {row.cgroup}" + f"  ({row.percent:.2f}%)" * (row.percent < 100))


def as_german(time: str, row: Row) -> str:
    return f"{time:>16}" + as_text(time, row)[16:].translate(str.maketrans(",.", ".,"))


def as_json(time: str, row: Row) -> str:
    key = {"C": "cpu", "S": "core", "": "unused"}.get(row.place[:1], "thread")
    members = {key: row.place, "counter-value": row.value(), "unit": row.unit, "event": row.event,
               "cgroup": row.cgroup, "event-runtime": row.run_ns(), "pcnt-running": row.percent}
    return f'{{"interval" : {time}, ' + json.dumps(members, separators=(", ", " : "))[1:]


def separated(gap: str) -> Layout:
    """Each row is followed by a line of one more metric."""
    return lambda time, row: gap.join(
        [f"{time:>16}", *row.places(), row.value(), row.unit, row.event,
         *[row.cgroup] * bool(row.cgroup), str(row.run_ns()), f"{int(row.percent)}.00", "0.52",
         f"M/sec\n{time:>16}", *row.places(), "", "", "", "", "0.31", "frontend cycles idle"])


LAYOUTS = [as_text, as_german, as_json, separated(","), separated(" : ")]


def written(intervals: Intervals, layout: Layout = LAYOUTS[3], length: int = 10) -> bytes:
    return "".join(layout(f"{index + 1}.000000000", row) + "\n"
                   for index in range(length) for row in intervals(index % 10)).encode()


def in_layouts(intervals: Intervals) -> Iterator[bytes]:
    return (written(intervals, layout) for layout in LAYOUTS)


def output(data: bytes, *options: str) -> Any:
    done = read(data, "--json", *options)
    assert done.returncode == 0, (done.stderr, data[:500])
    return json.loads(done.stdout)


def clock(ns: int = SECOND, place: str = "") -> Row:
    return Row("task-clock", ns / 1e6, enabled_ns=ns, unit="msec", place=place)


def usual(i: int) -> list[Row]:
    return [clock(), Row("instructions", SPEED[i]), Row("cache-misses", MISSES[i])]


def expect_misses(data: bytes, *options: str, name: str = "cache-misses", times: float = 1,
                  warning: str = "") -> Any:
    """The event falls in a straight line, and has its whole total. Returns the first program."""
    result = output(data, "--rank", *options)
    program = result["programs"][0]
    event, = (event for event in program["events"] if event["name"] == name)
    assert event["r"] < -0.999 and abs(event["total"] / sum(MISSES) / times - 1) < 1e-3, (
        event, data[:500])
    notes = [note for note in result["notes"] if "elapsed time stands in" not in note]
    assert [warning in note for note in notes] == [True] * bool(warning), (notes, data[:500])
    return program


def test_any_separator_is_read() -> None:
    for gap in (*"/:'\" -._#%|\\*(<=x§\t", " | ", "::", " ,", ", ", "  ", "SEP", '","'):
        for place in "", "CPU3", "S0-D0-C1", "pool-2 a/b:1-417":
            data = written(lambda i: [replace(row, place=place) for row in usual(i)],
                           separated(gap))
            assert expect_misses(data)["cpu_ns"] == 10 * SECOND


def test_a_name_or_cgroup_may_hold_the_separator() -> None:
    for gap in "/: ,":
        for form in "{}", "{}:u", "cpu_core/{}/u", "cpu_core/{}:u/":
            for cgroup in "", "system.slice/web.service", "/":
                data = written(lambda i: [replace(row, event=form.format(row.event), cgroup=cgroup)
                                          for row in usual(i)[1:]], separated(gap))
                program = expect_misses(data, name="cache-misses" + ":u" * (form != "{}"))
                assert program["name"] == (cgroup or "standard input")


def test_a_briefly_awake_thread_erases_nothing() -> None:
    def intervals(i: int) -> list[Row]:
        brief = [clock(50000), Row("instructions", 40000, enabled_ns=50000),
                 Row("cache-misses", 10, enabled_ns=50000)]
        brief[missed] = Row(brief[missed].event, UNCOUNTED, 0)
        rows = [replace(row, place=busy) for row in usual(i)]
        rows += [replace(row, place=idle) for row in brief] * (i % 3 != 1 or "-" not in busy)
        return [row for row in rows if clocked or not row.unit]

    for busy, idle in ("worker-101", "timer-102"), ("CPU0", "CPU1"), ("S0", "S1"):
        for missed, clocked in (1, True), (2, True), (2, False):
            for data in in_layouts(intervals):
                expect_misses(data)


def test_an_idle_cpu_weighs_by_its_work_and_not_by_its_time() -> None:
    idle = [clock(), Row("instructions", 40000), Row("cache-misses", UNCOUNTED, 0)]
    expect_misses(written(lambda i: [replace(row, place="CPU0") for row in usual(i)] +
                          [replace(row, place="CPU1") for row in idle]))


def test_a_missed_thread_is_estimated_unless_it_did_most() -> None:
    def intervals(i: int) -> list[Row]:
        other = [Row("instructions", SPEED[i] * share), Row("cache-misses", UNCOUNTED, 0)]
        return ([replace(row, place="a-1") for row in usual(i)[1:]] +
                [replace(row, place="b-2") for row in other])

    share = 0.25
    expect_misses(written(intervals), times=1.25)
    share = 3
    event, = output(written(intervals), "--rank")["programs"][0]["unranked"]
    assert "never counted" in event["reason"] and "total" not in event


def test_energy_is_a_reference_by_the_name_that_perf_prints() -> None:
    for data in in_layouts(
            lambda i: [Row("power/energy-pkg/", 10 + SPEED[i] / 2e8, unit="Joules"), *usual(i)]):
        for name in "power/energy-pkg/", "energy-pkg", "power/energy-pkg/ (microJoules)":
            assert expect_misses(data, "--reference", name)["reference_total"] == 168.5e6


def test_unscaled_counts_are_scaled_and_scaled_ones_are_not() -> None:
    def intervals(i: int) -> list[Row]:
        return [replace(row, percent=percent, count=float(row.count) * (percent / 100) ** unscaled)
                for row, percent in zip(usual(i), percents(i))]

    choices: list[Callable[[int], list[float]]] = [
        lambda i: [100, 100, PERCENT[i] + 0.75],
        lambda i: [100, PERCENT[9 - i], PERCENT[i]],
        lambda i: [100, PERCENT[i], PERCENT[i]],
        lambda i: [40, 40, 40],
    ]
    for percents in choices:
        for unscaled in False, True:
            for data in in_layouts(intervals):
                if percents(0)[0] < 100 and b"400000000 " not in data.replace(b",", b" "):
                    continue  # Text has no run time to show that the clock is unscaled.
                program = expect_misses(data, warning="--no-scale" * unscaled)
                assert abs(program["reference_total"] / sum(SPEED) - 1) < 1e-6


def test_unscaled_counts_are_found_while_the_load_varies() -> None:
    load = [0.2, 0.15, 0.95, 0.5, 0.3, 0.8, 0.2, 0.6, 0.4, 0.9]
    program, = output(written(lambda i: [
        clock(), Row("cycles", SECOND * load[i]), Row("instructions", SPEED[i] * load[i]),
        Row("cache-misses", MISSES[i] * load[i] * PERCENT[i] / 100, PERCENT[i])]),
        "--rank")["programs"]
    event, = (event for event in program["events"] if event["name"] == "cache-misses")
    assert abs(event["total"] - sum(n * part for n, part in zip(MISSES, load))) < 100, event


def test_percentages_that_change_with_the_phase_are_not_taken_for_no_scale() -> None:
    def intervals(i: int) -> list[Row]:
        return [*usual(i), Row("tlb-misses", 10 ** (5 + i % 2), 40 + 20 * (i % 2))]

    expect_misses(written(intervals, length=200), times=20)


def test_unscaled_hybrid_counts_stay_as_printed() -> None:
    def intervals(i: int) -> list[Row]:
        return [clock(), *(Row(f"{core}/{row.event}/", float(row.count) * percent / 100, percent)
                           for core, percent in (("cpu_core", PERCENT[i]),
                                                 ("cpu_atom", 100 - PERCENT[i]))
                           for row in usual(i)[1:])]

    for data in in_layouts(intervals):
        big = output(data, "--rank")["programs"][0]
        assert big["reference_total"] == sum(n * p // 100 for n, p in zip(SPEED, PERCENT))
        assert big["events"][0]["r"] < -0.999


def test_software_events_are_kept_while_no_type_of_core_is_counted() -> None:
    def intervals(i: int) -> list[Row]:
        return [clock(), *(Row(f"{core}/instructions/", UNCOUNTED if i == 4 else SPEED[i], 50)
                           for core in ("cpu_core", "cpu_atom"))]

    assert output(written(intervals), "--summary")["programs"][0]["cpu_ns"] == 10 * SECOND


def test_types_of_core_are_summed_beside_energy() -> None:
    def intervals(i: int) -> list[Row]:
        return [Row("power/energy-pkg/", 10 + SPEED[i] / 2e8, unit="Joules"),
                *(Row(f"{core}/{row.event}/", float(row.count) * part / 100)
                  for core, part in (("cpu_core", PERCENT[i]), ("cpu_atom", 100 - PERCENT[i]))
                  for row in usual(i)[1:])]

    for data in in_layouts(intervals):
        assert expect_misses(data, "--reference", "energy-pkg")["reference_total"] == 168.5e6


def test_cycles_are_found_under_any_name() -> None:
    """One CPU is nearly idle, and the other's load varies."""
    def intervals(i: int) -> list[Row]:
        load = PERCENT[9 - i] / 100
        counts = {cycles: SECOND, "instructions": SPEED[i], "cache-misses": MISSES[i]}
        return [Row(form.format(event), count * part, place=place)
                for event, count in counts.items()
                for place, part in (("CPU0", load), ("CPU1", .01))]

    for cycles in "cycles", "cpu-cycles", "CPU_CLK_UNHALTED.THREAD", "ref-cycles", "cpu_cycles":
        for form in "{}:u", "cpu_core/{}/", "{} [cpu]", "armv8_pmuv3_0/{}/u":
            event, = output(written(intervals, as_text), "--rank")["programs"][0]["events"]
            assert event["name"].startswith("cache-misses") and event["r"] < -0.999, event


def test_two_events_of_one_name_are_two_rows() -> None:
    def intervals(i: int) -> list[Row]:
        rows = [*usual(i)[:2], Row("uops", first(i), percent), Row("uops", MISSES[i], percent)]
        return [replace(row, place=place) for row in rows for place in places]

    cases: list[tuple[Callable[[int], float], int]] = [
        (lambda i: SPEED[i] * 0.3, 100), (lambda i: SPEED[i] * 0.3, 50),
        (lambda i: SPEED[i] * sum(MISSES) / sum(SPEED), 100)]
    for first, percent in cases:
        for places in [""], ["CPU0", "CPU1"]:
            for data in in_layouts(intervals):
                program = expect_misses(data, name="uops#2", times=len(places), warning="uops#2")
                assert {event["name"]: round(event["r"]) for event in program["events"]} == {
                    "uops": 1, "uops#2": -1}


def test_one_event_in_two_groups_is_one_row() -> None:
    for percent, error in (100, 0.001), (30, 0.3):
        for data in in_layouts(lambda i: [
                *usual(i), Row("cache-misses", MISSES[i] * (1 + error * (-1) ** i), percent)]):
            assert len(expect_misses(data)["events"]) == 1


def without_pmu(counter: float | str | None) -> Intervals:
    hardware = [] if counter is None else [
        Row(name, counter, enabled_ns=0 if isinstance(counter, str) else SECOND // 2)
        for name in (f"{core}/{event}/u" for core in ("cpu_core", "cpu_atom")
                     for event in ("cycles", "instructions", "branches"))]
    return lambda i: [clock(SECOND // 2), Row("page-faults:u", MISSES[i] // 100),
                      Row("major-faults:u", 0), *hardware]


def test_with_no_reference_there_are_totals_and_the_reason() -> None:
    for counter, words in ((None, "add instructions"), (UNSUPPORTED, "no PMU"),
                           (0, "PMU does not count"), (UNCOUNTED, "fewer events")):
        for data in in_layouts(without_pmu(counter)):
            program, = output(data, "--rank")["programs"]
            totals = {event["name"]: event["total"] for event in program["unranked"]
                      if "total" in event}
            assert totals == {"task-clock": 5 * SECOND, "page-faults:u": sum(MISSES) / 100,
                              "major-faults:u": 0}
            assert ("PMU" in program["reason"]) == ("PMU" in words)
            assert program["cpu_ns"] == 5 * SECOND
        advice = " ".join(read(data, "--rank").stdout.decode().split())
        assert words in advice and "--reference (page-faults:u)" in advice, advice
        assert "longer" not in advice
        assert output(data, "--summary")["programs"][0]["cpu_ns"] == 5 * SECOND
        assert len(output(data, "--series")["slices"]) == 10


def test_runs_with_no_pmu_are_enrolled_matched_and_compared() -> None:
    job = without_pmu(UNSUPPORTED)
    stranger = written(lambda i: [clock(), Row("page-faults:u", 900), Row("major-faults:u", 5000)])
    with tempfile.TemporaryDirectory() as folder:
        before, enrolled = Path(folder, "before.csv"), f"{folder}/job.fp"
        before.write_bytes(written(job))
        subprocess.run(["appfp-read", before, "--fingerprint", "--name", "job", "-o", enrolled],
                       check=True, capture_output=True)
        longer = written(job, as_json, length=20)
        for view in "--match", "--watch":
            assert b"job" in read(longer, view, folder).stdout
        assert read(longer, "--match", folder, "--expect", "job").returncode == 0
        assert read(stranger, "--match", folder, "--expect", "job").returncode == 3
        for baseline in str(before), enrolled:
            rows = {line.split()[0]: line for line in
                    read(longer, "--diff", baseline).stdout.decode().splitlines() if line}
            assert "+100%" in rows["cpu-time"] and "+100%" in rows["page-faults:u"], rows
            assert "+100%" in rows["elapsed"], rows
        assert read(longer, "--report", "-o", f"{folder}/page.html").returncode == 0


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
