#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""usage: pages.py READER GENERATOR"""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support.browser import Browser

# An hour of slices on one CPU, with 300 rotating events, takes this much.
MEGABYTES = "131"
SHAPES = ["rotating", "no-pmu", "cpus", "programs"]
MOST_BYTES, MOST_SECONDS = 5e6, 2


def cost(*command: str | Path) -> str:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert not status, command
    return f"{usage.ru_utime + usage.ru_stime:6.2f} s {usage.ru_maxrss / 1000:4.0f} MB"


def cpu_times(browser: Browser) -> dict[int, float]:
    return {p["id"]: p["cpuTime"] for p in browser.call("SystemInfo.getProcessInfo")["processInfo"]}


def measure(browser: Browser, page: Path, name: str, costs: str) -> bool:
    """The CPU time is that of all of Chromium's processes, which a busy host does not stretch."""
    before = cpu_times(browser)
    browser.open(page)
    seconds = browser.value("performance.now()") / 1000
    cpu = sum(time - before.get(pid, 0) for pid, time in cpu_times(browser).items())
    assert not browser.problems, browser.problems
    size = page.stat().st_size
    print(f"{name:10} {costs:33} {size / 1e6:5.2f} MB {seconds:6.2f} s {cpu:6.2f} s", flush=True)
    return bool(size < MOST_BYTES and seconds < MOST_SECONDS)


def main(folder: Path, reader: str, generator: str) -> int:
    trace, page, browser = folder / "trace", folder / "page.html", Browser()
    browser.look()
    print(f"{'Trace':10} {'--rank':>16} {'--report':>16} {'Page':>8} {'Opens':>8} {'CPU':>8}")
    page.write_text("<!DOCTYPE html><title>Empty</title>")
    met = measure(browser, page, "empty page", "")
    for shape in SHAPES:
        with trace.open("wb") as file:
            subprocess.run([generator, shape, MEGABYTES], stdout=file, check=True)
        costs = f"{cost(reader, trace, '--rank')} {cost(reader, trace, '--report', '-o', page)}"
        met &= measure(browser, page, shape, costs)
    browser.close()
    return not met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch), *sys.argv[1:]))
