#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Fills the working directory with the first inputs of each target, and the commands' files."""
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from support.packing import packed
from support.stacks import DIRECTORY, job
from support.traces import Trace
from support.workload import EVENTS, PHASES, command, enrolled, without_pmu

STORED = Path(__file__).resolve().parents[1] / "unit"
COMMANDS = 48  # at least as many as reader.c has
SECOND = 10 ** 9
PERF_FORMS: list[Callable[[str, str, int], str]] = [
    lambda t, e, n: f"{t:>16} {n:>18,}      {e}:u   # 1.2 a second  (50.00%)",
    lambda t, e, n: f"{t},{n},,{e},{SECOND},100.00,,",
    lambda t, e, n: f"{t};CPU0;{n};;{e};/a;{SECOND};75,00\n{t};CPU1;<not counted>;;{e};/b;0;0,00",
    lambda t, e, n: f"{t}\tjob-12\t{n}\t\t{e}\t{SECOND}\t100.00",
    lambda t, e, n: f"{t} S0-D0-C1 2 {n} cpu_core/{e}/ (60%)\n{t} S0-D0-C2 1 9 cpu_atom/{e}/ (40%)",
    lambda t, e, n: (f'{{"interval" : {t}, "counter-value" : "{n}.000000", "unit" : "", '
                     f'"event" : "{e}", "event-runtime" : {SECOND}, "pcnt-running" : 100.00}}'),
]


def perf_output(form: Callable[[str, str, int], str]) -> bytes:
    lines = ["# started on Thu Jan  1 00:00:00 1970"]
    for index in range(12):
        instructions, ratios = PHASES[index // 3 % 2]
        counts = [instructions, 10 ** 7, *(instructions * ratio // 1000 for ratio in ratios[:2])]
        lines += [form(f"{index + 1}.000000000", *row) for row in zip(EVENTS, counts)]
    return "\n".join([*lines, " Performance counter stats for './job':", ""]).encode()


def fingerprint(trace: Trace) -> bytes:
    return Path(enrolled("job", trace)).read_bytes()


def compressed(data: bytes, *options: str) -> bytes:
    """In two frames, which need not end with a record."""
    return b"".join(subprocess.run(["zstd", *options], input=part, capture_output=True,
                                   check=True).stdout for part in (data[:1001], data[1001:]))


def stored(pattern: str) -> list[bytes]:
    return [path.read_bytes() for path in sorted(STORED.glob(f"version-*/{pattern}"))]


def write(name: str, data: bytes) -> None:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data)


def main() -> None:
    counted, calling = command(120, phase=10), without_pmu(60, progress=5)
    stacked = job(steps=2)
    prints = [fingerprint(counted), fingerprint(calling)]
    seeds = {
        "trace": [counted.data, calling.data, command(4).data, stacked.data, *stored("*.bin"),
                  packed(calling.data), packed(stacked.data), *map(packed, stored("[dr]*.bin"))],
        "compressed": [compressed(counted.data), compressed(calling.data, "--no-check"),
                       compressed(perf_output(PERF_FORMS[1]), "--no-check"),
                       compressed(prints[1], "--no-check"), *stored("*.zst")],
        "perf": [perf_output(form) for form in PERF_FORMS],
        "fingerprint": [*prints, *stored("*.fp")],
    }
    write("counted.bin", counted.data)
    write("calling.bin", calling.data)
    write("stacked.bin", stacked.data)
    shutil.copytree(DIRECTORY.name, "binaries", dirs_exist_ok=True)
    write("known/counted.fp", prints[0])
    write("known/calling.fp", prints[1])
    write("library/whole.fp", prints[0])
    shutil.rmtree("seeds", ignore_errors=True)
    for target, files in seeds.items():
        for number, data in enumerate(files):
            for choice in range(COMMANDS):
                write(f"seeds/{target}/{number}-{choice}", data + bytes([choice]))


if __name__ == "__main__":
    main()
