#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""A trace of format 2 gives the same answers as the trace of format 1 that it was packed from."""
import json
import sys
from pathlib import Path
from typing import Any

from support.packing import PACKED_RUNS, PACKED_SLICE, packed, records
from support.stacks import job
from support.traces import read, run_tests

VERSION_1 = Path(__file__).resolve().parent / "version-1"


def answer(data: bytes, view: str) -> Any:
    return json.loads(read(data, view, "--json").stdout)


def test_each_view_is_the_same() -> None:
    for name in "discover.bin", "rotation.bin":
        data = (VERSION_1 / name).read_bytes()
        assert len(packed(data)) < len(data)
        for options in ["--rank", "--json"], ["--summary", "--json"], ["--series", "--csv"]:
            old, new = read(data, *options), read(packed(data), *options)
            assert (new.returncode, new.stdout, new.stderr) == (0, old.stdout, old.stderr), options


def test_stacks_and_causes_are_the_same() -> None:
    data = bytes(job(steps=20).data)
    assert any(kind == PACKED_RUNS for kind, _ in records(packed(data)))
    for options in ["--stacks"], ["--samples", "--json"], ["--rank", "--json"]:
        old, new = read(data, *options), read(packed(data), *options)
        assert (new.returncode, new.stdout, new.stderr) == (0, old.stdout, old.stderr), options


def test_damage_to_one_slice_loses_only_that_slice() -> None:
    data = packed((VERSION_1 / "rotation.bin").read_bytes())
    victim = [record for kind, record in records(data) if kind == PACKED_SLICE][20]
    damaged = data.replace(victim, victim[:16].ljust(len(victim), b"\xff"))
    assert [answer(trace, "--summary")["damaged"] for trace in (data, damaged)] == [0, 1]
    before, after = (answer(trace, "--series")["slices"] for trace in (data, damaged))
    assert len(after) == len(before) - 1


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
