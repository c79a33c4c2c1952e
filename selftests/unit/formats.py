#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Text, JSON, CSV and the page are written from one document, and so must say the same."""
import json
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

from discovery_views import mark, pipeline
from support.traces import MS, START, Trace, as_csv, as_json, read, run_tests, text
from support.workload import FOLDER, command, enrolled, saved
from symbols import Sampled

NOTE = 0
Record = Mapping[str, Any]


def as_cell(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def expect_lines(trace: Trace, options: Sequence[str], records: Sequence[Record]) -> None:
    """Each line of CSV has the values of its record, and nothing where that has none."""
    lines = as_csv(trace, *options)
    assert len(lines) == len(records) > 0, options
    for line, record in zip(lines, records):
        for column, cell in line.items():
            value = record.get(column)
            assert float(cell) == value if type(value) is float else cell == as_cell(value), (
                options, column, cell, value)


def test_csv_of_a_flat_list_has_its_records() -> None:
    sampled = Sampled()
    sampled.sample()
    sampled.sample(2)
    for trace, view, key, inner in [(command(40), "--summary", "programs", "totals"),
                                    (command(40), "--series", "slices", "counts"),
                                    (sampled, "--samples", "samples", ""),
                                    (pipeline(), "--actions", "actions", "")]:
        expect_lines(trace, [view], [record | record.get(inner, {})
                                     for record in as_json(trace, view)[key]])


def test_csv_of_a_nested_list_takes_only_named_values_from_outside() -> None:
    trace = command().end()
    [program] = as_json(trace, "--rank")["programs"]
    assert program["slices"] and program["unranked"]
    shared = {key: program[key] for key in ("core", "reference", "rates_per")}
    expect_lines(trace, ["--rank"], [event | shared | {"program": "job", "event": event["name"]}
                                     for event in program["events"] + program["unranked"]])

    options = "--diff", saved("before", command(speed=2).end().data)
    [program] = as_json(trace, *options)["programs"]
    expect_lines(trace, options, [row | {"program": "job"} for row in program["measures"]])

    options = "--match", enrolled("job", trace)
    [result] = as_json(trace, *options)["results"]
    [candidate] = result["candidates"]
    expect_lines(trace, options, [result | candidate | {"rank": 1, "candidate": "job"}])


def test_table_shows_the_figures_of_json() -> None:
    [program] = as_json(command(), "--rank")["programs"]
    lines = text(command(), "--rank", "--all").splitlines()
    assert program["events"]
    for event in program["events"]:
        line = next(line for line in lines if line.split()[:1] == [event["name"]])
        assert line.split()[2 if event["family"] else 1] == f"{event['r']:+.2f}", line
        assert f" {event['slices']} " in line, line
        assert f" {event['low']:+.2f} to {event['high']:+.2f} " in line, line


def test_page_has_the_summarys_words() -> None:
    page = Path(FOLDER.name, "page.html")
    assert read(command().data, "--report", "-o", str(page)).returncode == 0
    [data] = re.findall(r'type="application/json">(.*?)</script>', page.read_text())
    words = " ".join(" ".join(block.values()) for block in json.loads(data)["recording"])
    assert words.split() == text(command(), "--summary").split("\n\n")[0].split()


def test_streamed_seconds_are_rounded_as_by_printf() -> None:
    random = Random(1)
    times = sorted([0, 1, 499, 500, 501, 1500, 2500, 999_999_499, 999_999_501, 10 ** 15 + 1] +
                   [random.randrange(10 ** digits) for digits in range(1, 16) for _ in range(9)])
    trace = Trace(["instructions"])
    trace.start(1, b"job")
    for time in times:
        trace.now = START + time
        mark(trace, 1, NOTE, b"probe")
    lines = [line for line in text(trace, "--actions").splitlines() if "probe" in line]
    assert [line.split()[0] for line in lines] == [f"{time / 1e9:.6f}" for time in times]


def test_long_name_in_a_stream_keeps_the_columns() -> None:
    trace = Trace(["instructions"])
    for thread, name in (1, b"short"), (2, b"a-name-beyond-its-column"):
        trace.start(thread, name)
        trace.run(thread, MS, {"instructions": 7})
    heading, short, above, rest = text(trace, "--series", "--by", "program").splitlines()[:4]
    assert above == " " * heading.index("program") + "a-name-beyond-its-column"
    assert short.index("instructions=") == rest.index("instructions=") == heading.index("counts")


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
