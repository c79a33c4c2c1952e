#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The sparklines and the colours of --rank, for a program whose rates are planted."""
import contextlib
import os
import pty
import re
import subprocess
import sys
import tty
from random import Random

from support.traces import MS, Trace, run_tests, text

COLOUR = re.compile(r"\x1b\[\d+m")


def planted(name: str = "loads") -> Trace:
    """The middle third runs at 3/7 of the speed, and has misses. `name` misses the first sixth."""
    random = Random(1)
    trace = Trace(["instructions", "misses", name, "noise", "syscalls"])
    trace.start(1, b"app")
    for index in range(480):
        slow = index // 160 == 1
        counts = {"instructions": 3_000_000 if slow else 7_000_000, "misses": 900 * slow,
                  name: 100 if slow else 700, "noise": random.randrange(990, 1010), "syscalls": 2}
        if index < 80:
            del counts[name]
        trace.run(1, 5 * MS, counts, {int(slow): 2})
    return trace


def on_terminal(trace: Trace, *options: str, **variables: str) -> str:
    master, slave = pty.openpty()
    tty.setraw(slave)
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    output = b""
    with subprocess.Popen(["appfp-read", "-", "--rank", *options], stdin=subprocess.PIPE,
                          stdout=slave, env={**environment, "TERM": "xterm", **variables}) as child:
        os.close(slave)
        assert child.stdin
        child.stdin.write(trace.data)
        child.stdin.close()
        with contextlib.suppress(OSError):
            while chunk := os.read(master, 4096):
                output += chunk
    os.close(master)
    assert child.returncode == 0
    return output.decode()


def sparklines(table: str) -> dict[str, str]:
    heading, *rows = table[table.index("  event "):].split("\n\n")[0].splitlines()
    return {row.split()[0]: row[heading.index("over the run"):] for row in rows}


def test_lines_follow_the_rates_and_leave_gaps() -> None:
    lines = sparklines(text(planted(), "--rank", "--all"))
    width = len(lines["noise"])
    # Columns that straddle a change are left out of the comparison.
    places = [width // 4, width // 2, width - 1]
    assert width >= 12 and set(lines["noise"]) == {"█"}
    for name, truth in (("instructions", "█▁█"), ("misses", "▁█▁"), ("loads", "█▁█"),
                        ("syscalls:write", "▁█▁"), ("syscalls:read", "█▁█")):
        assert "".join(lines[name][place] for place in places) == truth, name
    assert width - len(lines["loads"].lstrip()) in (width // 6 - 1, width // 6)


def test_a_program_with_no_ranking_has_them_too() -> None:
    trace = Trace(["user-share", "faults"])
    trace.start(1, b"app")
    for index in range(240):
        trace.run(1, 5 * MS, {"faults": (170, 130, 100)[index // 80]}, ticks=(20, 0))
    lines = sparklines(text(trace, "--rank"))
    assert (lines["user-share"], lines["faults"]) == ("█" * 24, "█" * 8 + "▄" * 8 + "▁" * 8)


def test_the_table_fits_whatever_the_names() -> None:
    for length in 5, 22, 23, 70:
        table = text(planted("x" * length), "--rank", "--all").split("\n\n")[1]
        assert max(map(len, table.splitlines())) <= 100 and "▁" in table


def test_colour_is_for_terminals_and_moves_nothing() -> None:
    trace = planted()
    plain, coloured = text(trace, "--rank", "--all"), on_terminal(trace, "--all")
    assert "\x1b" not in plain and COLOUR.sub("", coloured) == plain
    codes = {row.split()[0]: COLOUR.findall(row)[:1] for row in coloured.splitlines() if "|" in row}
    assert (codes["misses"], codes["loads"], codes["noise"]) == (
        ["\x1b[31m"], ["\x1b[36m"], ["\x1b[2m"])
    assert on_terminal(trace, "--all", NO_COLOR="") == coloured
    assert on_terminal(trace, "--all", NO_COLOR="1") == plain
    assert on_terminal(trace, "--all", TERM="dumb") == plain
    assert "\x1b" not in on_terminal(trace, "--json") + on_terminal(trace, "--csv")


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
