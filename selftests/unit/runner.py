#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The test runner must notice every way in which a test program can go wrong."""
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent.parent / "scripts"

# A name, a program, and its true numbers of passes, failures and skips.
CASES = [
    ("passes", r"printf '1..2\nok 1\nok 2 b\n'", (2, 0, 0)),
    ("plan comes last", r"printf 'ok 1\n1..1'", (1, 0, 0)),
    ("failure counts once", r"printf '1..2\nok 1\nnot ok 2\n'; exit 1", (1, 1, 0)),
    ("failure with status 0", r"printf '1..1\nnot ok 1\n'", (0, 1, 0)),
    ("skip", r"printf '1..1\nok 1 a # SKIP no PMU\n'", (0, 0, 1)),
    ("all skipped", r"printf '1..0 # SKIP no PMU\n'; exit 4", (0, 0, 1)),
    ("too few results", r"printf '1..2\nok 1\n'", (1, 1, 0)),
    ("too many results", r"printf '1..1\nok 1\nok 2\n'", (2, 1, 0)),
    ("crash after the last result", r"printf '1..1\nok 1\n'; kill -KILL $$", (1, 1, 0)),
    ("runner dies", r"printf '1..1\nok 1\n'; kill -KILL $PPID", (1, 1, 0)),
    ("silence", "true", (0, 1, 0)),
    ("empty plan", "echo 1..0", (0, 1, 0)),
]
# One job runs ./program between the two results of another job.
OTHER = r"printf '1..2\nok 1\n'; : >started; cat ended; echo ok 2"
SIDE_BY_SIDE = """mkfifo started ended; export LOG=other
    "$0/test-job" here '' ./other & cat started; "$0/test-job" here '' ./program; : >ended; wait"""
ALONE = '"$0/run-tap" ./program'


def verdict(runner: str, script: str) -> tuple[str, bool]:
    with tempfile.TemporaryDirectory() as directory:
        for name, text in ("program", script), ("other", OTHER):
            Path(directory, name).write_text(f"#!/bin/sh\n{text}\n")
            Path(directory, name).chmod(0o700)
        run = subprocess.run(["env", "LIMIT=", "sh", "-c", runner, SCRIPTS], cwd=directory,
                             capture_output=True)
    tally = subprocess.run(["awk", "-f", SCRIPTS / "tally.awk"], input=run.stdout,
                           capture_output=True)
    return tally.stdout.decode().splitlines()[-1], tally.returncode == 0


def main() -> int:
    status = 0
    cases = [(ALONE, *case) for case in CASES] + [
        (SIDE_BY_SIDE, "jobs side by side", r"printf '1..2\nok 1\nnot ok 2\n'", (3, 1, 0)),
        (SIDE_BY_SIDE, "one of two jobs is cut short", r"printf '1..2\nok 1\n'", (3, 1, 0))]
    print(f"1..{len(cases)}")
    for number, (runner, name, script, (passed, failed, skipped)) in enumerate(cases, 1):
        seen = verdict(runner, script)
        if seen == (f"{passed} passed, {failed} failed, {skipped} skipped", not failed):
            print(f"ok {number} {name}")
        else:
            print(f"# got {seen}\nnot ok {number} {name}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
