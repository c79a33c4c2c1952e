#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""appfp-read on the output of perf stat -I, against NumPy on the rates that were planted."""
import json
import sys
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import numpy

from support.traces import read, run_tests

Row = tuple[str, str, int]  # the time, the event and its count
SECOND = 10 ** 9
RANDOM = Random(1)
SPEED = [RANDOM.randrange(500, 900) * 10 ** 6 for _ in range(10)]
MISSES = [10 ** 7 - speed // 100 + RANDOM.randrange(10 ** 6) for speed in SPEED]
EVEN = [1.0] * 10


def rows(busy: list[float] = EVEN) -> Iterator[Row]:
    """Ten intervals of a second, in which the program runs for these parts."""
    for index, part in enumerate(busy):
        yield f"{index + 1}.000000000", "instructions", round(SPEED[index] * part)
        yield f"{index + 1}.000000000", "misses", round(MISSES[index] * part)


def true_r(weights: list[float] = EVEN) -> float:
    matrix = numpy.cov(SPEED[1:-1], MISSES[1:-1], aweights=weights[1:-1])
    return float(matrix[0, 1] / (matrix[0, 0] * matrix[1, 1]) ** 0.5)


def written(form: Callable[[str, str, int], str], busy: list[float] = EVEN) -> str:
    return "".join(form(*row) + "\n" for row in rows(busy))


def plain(time: str, event: str, count: int) -> str:
    return f"{time:>16} {count:>18,}      {event}"


def comma(time: str, event: str, count: int) -> str:
    return f"{time},{count},,{event},{SECOND},100.00,,"


def programs(text: str, *options: str) -> Any:
    done = read(text.encode(), "--rank", "--json", *options)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return json.loads(done.stdout)["programs"]


def expect_r(text: str, truth: float, *options: str) -> Any:
    program, = programs(text, *options)
    assert abs(program["events"][0]["r"] - truth) < 1e-5, (program, truth)
    return program


def test_every_form_ranks_alike() -> None:
    forms: list[Callable[[str, str, int], str]] = [
        plain, comma,
        lambda t, e, n: plain(t, e + ":u", n).replace(",", ".") + "  (100,00%)\r",
        lambda t, e, n: f"{t},{n},{e}",
        lambda t, e, n: f"{t}\t{n}\t\t{e}\t{SECOND}\t100,00",
        lambda t, e, n: f'{{"interval" : {t}, "counter-value" : "{n}.000000", "event" : "{e}"}}',
        lambda t, e, n: comma(t + ",CPU0", e, n // 4) + "\n" + comma(t + ",CPU1", e, n - n // 4),
        lambda t, e, n: (plain(t, f"cpu_core/{e}/", n) +
                         f"\n{t} <not counted>      cpu_atom/{e}/ (0.00%)"),
        lambda t, e, n: (f"#  time  counts unit events\n{plain(t, e, n)} # 1.2 a\n{t}   # 3 b\n"
                         f"page 3, of 4\n\n{t} <not supported>      gone"),
    ]
    for form in forms:
        assert expect_r(written(form), true_r())["reference_total"] == sum(SPEED)


def test_a_multiplexed_reference_has_a_total_for_the_whole_run() -> None:
    def sometimes(time: str, event: str, count: int) -> str:
        counted = int(float(time)) % 5 == 2
        clock = f"{time},1000.00,msec,task-clock,{SECOND},100.00,,"
        if event != "instructions":
            return comma(time, event, 700) + "\n" + clock
        return comma(time, event, 5000) if counted else f"{time},<not counted>,,{event},0,0.00,,"

    program, = programs(written(sometimes))
    totals = {event["name"]: event.get("total") for event in program["unranked"]}
    assert (program["reference_total"], totals["misses"]) == (50000, 7000), program


def test_rates_are_for_time_on_a_cpu() -> None:
    busy = [0.5, 0.1, 0.9, 0.3, 1, 0.2, 0.6, 0.4, 0.8, 0.5]

    def part(time: str) -> float:
        return busy[int(float(time)) - 1]

    def clocked(time: str, event: str, count: int) -> str:
        return f"{plain(time, event, count)}\n{time} {part(time) * 1000:,.2f} msec task-clock"

    def multiplexed(time: str, event: str, count: int) -> str:
        return f"{time},{count},,{event},{round(part(time) * SECOND / 4)},25.00,,"

    for form in clocked, multiplexed:
        assert expect_r(written(form, busy), true_r(busy))["cpu_ns"] == 5.3 * SECOND


def test_idle_and_uncounted_intervals_are_left_out() -> None:
    weights = [1, 0, 1, 1, 0, 1, 1, 1, 1, 1.0]
    expect_r(written(plain, [weight or 0.001 for weight in weights]), true_r(weights))
    expect_r(written(comma, weights), true_r(weights))
    expect_r(written(lambda t, e, n: comma(t, e, n) if e != "misses" or t[0] not in "25"
                     else f"{t},<not counted>,,{e},0,0.00,,"), true_r(weights))


def test_hybrid_counts_are_not_scaled_twice() -> None:
    big, small = programs(written(
        lambda t, e, n: (f"{t},{n},,cpu_core/{e}/,{SECOND * 3 // 4},75.00,,\n"
                         f"{t},{n // 2},,cpu_atom/{e}/,{SECOND // 4},25.00,,")))
    assert (big["core"], big["reference_total"]) == ("cpu_core", sum(SPEED) * 3 / 4)
    assert (small["core"], small["reference_total"]) == ("cpu_atom", sum(SPEED) / 8)
    assert small["cpu_ns"] == 2.5 * SECOND


def test_threads_are_summed_or_split() -> None:
    text = written(lambda t, e, n: comma(t + ",a-7", e, n) + "\n" + comma(t + ",b-8", e, 2 * n))
    assert expect_r(text, true_r())["reference_total"] == 3 * sum(SPEED)
    assert expect_r(text, true_r(), "--program", "b")["reference_total"] == 2 * sum(SPEED)
    assert [program["tid"] for program in programs(text, "--by", "thread")] == [7, 8]


def test_appended_runs_are_pooled_and_named() -> None:
    assert expect_r(written(comma) * 2, true_r())["used_slices"] == 16
    text = written(plain) + " Performance counter stats for '/bin/gzip -9 a/b':\n  12  misses\n"
    assert expect_r(text * 2, true_r())["name"] == "gzip"


def test_a_cut_line_is_never_misread() -> None:
    text = written(comma)
    for cut in range(len(text) - 42, len(text), 3):
        program = expect_r(text[:cut], true_r())
        assert program["cpu_ns"] == 10 * SECOND and not program["unranked"], text[:cut]


def test_a_whole_last_line_needs_no_line_end() -> None:
    text = written(lambda t, e, n: f"{comma(t, e, n)}\n{t},<not counted>,,rare,0,0.00,,")
    assert b"cut inside" not in read(text[:-1].encode(), "--summary").stdout
    assert b"cut inside" in read(text[:-6].encode(), "--summary").stdout


def test_a_broken_line_is_reported() -> None:
    lines = written(plain).splitlines()
    lines[5] = lines[5][:32] + " Page"
    done = read("\n".join(lines).encode(), "--rank", "--json")
    assert b"1 unreadable line" in done.stderr and b"line 6" in done.stderr
    assert b"Page" not in done.stdout


def test_refusals_give_the_remedy() -> None:
    other = written(comma).replace("instructions", "requests")
    for text, words in (("1.000000000,<not supported>,,instructions,0,100.00,,\n"
                         "2.000000000,<not supported>,,instructions,0,100.00,,\n",
                         b"count another measure of work"),
                        ("12,,instructions,900,100.00,,\n", b"perf stat -I"),
                        (" Performance counter stats for 'a':\n 1 instructions\n", b"totals")):
        done = read(text.encode())
        assert done.returncode == 1 and words in done.stderr, done.stderr
    done = read(other.encode(), "--reference", "replies")
    assert done.returncode == 1 and b"--reference (requests, misses)" in done.stderr, done.stderr
    expect_r(other, true_r(), "--reference", "requests")


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
