# SPDX-License-Identifier: GPL-2.0-only
"""A machine whose servers answer requests, and ways to look at what --watch makes of it."""
import json
import os
import select
import struct
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .traces import MACHINE_SCOPE, MS, Trace, text
from .waits import Wait, Waiting, idle

TICK = 100 * MS
ROUND, CGROUP, FORK = 6, 17, 19
SLICE_IMAGE_OFFSET = 24


@dataclass(frozen=True)
class Load:
    """What a thread does in each tenth of a second. It waits for requests for the rest."""
    replies: int = 100
    cpu_ms: float = 10
    service_ms: float = 0.08
    waits: Sequence[Wait] = ()
    client: int | bytes = 0
    ipc: float = 1


class Machine(Waiting):
    def __init__(self) -> None:
        super().__init__(MACHINE_SCOPE, ["instructions", "loads", "replies"])
        struct.pack_into("<Q", self.data, self.data.index(struct.pack("<Q", 5 * MS)), TICK)
        self.cgroups: dict[int, int] = {}
        self.images: dict[int, int] = {}
        self.ids: dict[str, int] = {}

    def launch(self, thread: int, name: bytes, cgroup: str = "/") -> "Machine":
        number = self.cgroups[thread] = self.ids.setdefault(cgroup, len(self.ids) + 1)
        self.record(CGROUP, struct.pack("<Q", number) + b"name\0" + cgroup.encode() + b"\0")
        self.start(thread, name)
        return self

    def fork(self, thread: int, parent: int) -> None:
        self.task(FORK, thread, parent, parent)
        self.clocks[thread], self.images[thread] = self.now, parent
        self.cgroups[thread] = self.cgroups[parent]

    def work(self, thread: int, load: Load) -> None:
        cpu_ns, offset = round(load.cpu_ms * MS), len(self.data)
        rest = self.now + TICK - self.clocks[thread] - cpu_ns - sum(wait.ns for wait in load.waits)
        self.step(thread, cpu_ns, *[idle(rest, load.client)] * (rest > 0), within=load.waits,
                  counts={"instructions": round(cpu_ns * load.ipc), "replies": load.replies,
                          "loads": round(cpu_ns * load.ipc / 3)},
                  service_ns=round(load.replies * load.service_ms * MS))
        struct.pack_into("<2Q", self.data, offset + SLICE_IMAGE_OFFSET,
                         self.images.get(thread, thread), self.cgroups[thread])

    def serve(self, seconds: float, loads: Load | Mapping[int, Load] = Load()) -> "Machine":
        """A single load is that of thread 1."""
        for _ in range(round(seconds * 10)):
            began = self.now
            for thread, load in ({1: loads} if isinstance(loads, Load) else loads).items():
                self.work(thread, load)
                self.now = began
            self.now += TICK
            self.record(ROUND, b"")
        return self


def watch(trace: Trace, *options: str) -> list[Any]:
    return [json.loads(line) for line in text(trace, "--watch", *options, "--json").splitlines()]


@cache
def promtool() -> str:
    script = Path(__file__).resolve().parents[2] / "scripts/promtool"
    return subprocess.check_output([script], text=True).strip()


def checked_metrics(path: str) -> dict[str, float]:
    """The samples of a file that promtool has passed."""
    metrics = Path(path).read_text()
    subprocess.run([promtool(), "check", "metrics"], input=metrics.encode(), check=True)
    samples = [line.rsplit(" ", 1) for line in metrics.splitlines() if not line.startswith("#")]
    assert len(dict(samples)) == len(samples)
    return {name: float(value) for name, value in samples}


def peak_kilobytes(trace: Trace, *options: str) -> int:
    """As of the first report. The sanitizer is told to reuse freed memory at once."""
    asan = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0:malloc_context_size=0"
    with subprocess.Popen(["appfp-read", "-", "--watch", *options], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, env=os.environ | {"ASAN_OPTIONS": asan}) as live:
        assert live.stdin and live.stdout
        live.stdin.write(trace.data)
        live.stdin.flush()
        assert select.select([live.stdout], [], [], 120)[0]
        peak = int(Path(f"/proc/{live.pid}/status").read_text().split("VmHWM:")[1].split()[0])
        live.communicate()
    return peak
