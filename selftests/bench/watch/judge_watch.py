#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""judge_watch.py DIR [GROUP...]: compares what --watch says of each trace with what was planted."""
import json
import re
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

WITHIN_SECONDS = 5
# The growth of the reader's memory in the second half of a trace that is not flat. By then, the
# busiest stage has filled the buffer of --keep.
GROWTH_KILOBYTES = 1000
LONG_SECONDS = 240
CLOCK, RECORDING = 5, 2


def read(trace: Path, *options: str) -> str:
    command = ["appfp-read", str(trace), "--json", *options]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def reports(trace: Path) -> list[Any]:
    return [json.loads(line) for line in read(trace, "--watch").splitlines()]


def epoch_of_start(trace: Path) -> float:
    """--summary gives only the whole second."""
    with trace.open("rb") as file:
        data = file.read(1 << 20)
    offset, start = 16, 0
    while True:
        kind, size, _, now, realtime = struct.unpack_from("<HHIQQ", data, offset)
        if kind == RECORDING:
            start = now
        if kind == CLOCK:
            return float(realtime - (now - start)) / 1e9
        offset += size


def service_ns(trace: Path, program: str, *span: str) -> float:
    """By --summary. It is infinite if the program sent no reply."""
    found, = json.loads(read(trace, "--program", program, *span))["programs"]
    return float(found["service"]["mean_ns"] if found["service"] else "inf")


def describe(report: Any) -> str:
    return f"{report['time_ns'] / 1e9:.0f} s {report['kind']} {report['program']}: " \
        + str(report["message"])


def judge_slow(trace: Path, planting: str, planted: str, program: str, kind: str,
               name: str = ".*") -> bool:
    """The delay counts from the start of the command that plants the cause."""
    began, done = (float(epoch) - epoch_of_start(trace) for epoch in (planting, planted))
    factor = (service_ns(trace, program, "--from", f"{done + 1}") /
              service_ns(trace, program, "--to", f"{began}"))
    found = reports(trace)
    own = [report for report in found if report["program"] == program]
    delay = own[0]["time_ns"] / 1e9 - began if own else float("nan")
    cause = own[0]["cause"] if own else None
    passed = bool(len(own) == 1 and found[0]["time_ns"] / 1e9 > began and delay <= WITHIN_SECONDS
                  and cause and cause["kind"] == kind and re.fullmatch(name, cause["name"] or ""))
    verdict = "ok" if passed else "MISSED" if own or factor >= 2 else "mild"
    print(f"{verdict:6} {trace.stem:26} service time x{factor:<6.1f} reported after {delay:.1f} s")
    for report in found:
        print(f"{'':6} {describe(report)}")
    return verdict != "MISSED"


def peak_kilobytes(trace: Path) -> list[int]:
    """Those of a reader with every option, after each quarter of the trace."""
    peaks = []
    with tempfile.TemporaryDirectory() as folder, trace.open("rb") as file, subprocess.Popen(
            ["appfp-read", "-", "--watch", "--keep", "10", "-o", folder, "--metrics",
             f"{folder}/appfp.prom"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL) as watch:
        assert watch.stdin
        while quarter := file.read(trace.stat().st_size // 4 + 1):
            watch.stdin.write(quarter)
            watch.stdin.flush()
            time.sleep(0.2)
            status = Path(f"/proc/{watch.pid}/status").read_text()
            peaks.append(int(status.split("VmHWM:")[1].split()[0]))
    return peaks


def judge_healthy(trace: Path) -> bool:
    found, summary = reports(trace), json.loads(read(trace))
    seconds = summary["inputs"][0]["duration_ns"] / 1e9
    replies = sum(each["service"]["replies"] for each in summary["programs"] if each["service"])
    peaks = peak_kilobytes(trace) if seconds >= LONG_SECONDS else []
    grew = bool(peaks) and peaks[-1] > peaks[1] + GROWTH_KILOBYTES
    print(f"{'ALARM' if found else 'GREW' if grew else 'ok':6} {trace.stem:26} "
          f"{len(found)} reports in {seconds:.0f} s and {replies:,} replies" +
          f"; kB by quarter: {peaks}" * bool(peaks))
    for report in found:
        print(f"{'':6} {describe(report)}")
    return not found and not grew


def judge(expected: Path) -> bool:
    trace, words = expected.with_suffix(".bin"), expected.read_text().split()
    if not trace.exists() or not words:
        print(f"MISSED {trace.stem}: the scene did not run to its end")
        return False
    return judge_healthy(trace) if words == ["silence"] else judge_slow(trace, *words)


def judge_group(group: Path) -> bool:
    print(f"\n{group.name}")
    return all([judge(path) for path in sorted(group.glob("*.expected"))])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    groups = sorted({path.parent for path in Path(sys.argv[1]).glob("*/*.expected")
                     if path.parent.name in (sys.argv[2:] or [path.parent.name])})
    if not groups:
        sys.exit(f"{sys.argv[1]} has no GROUP/SCENE.expected")
    sys.exit(not all([judge_group(group) for group in groups]))
