# SPDX-License-Identifier: GPL-2.0-only
"""Writes traces from the specification in uapi/appfp/trace.h, and runs appfp-read on them."""
import csv
import io
import json
import struct
import subprocess
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

MS = 1_000_000
START = 1000 * MS
MACHINE_SCOPE, COMMAND_SCOPE = 0, 1
AUDIT_ARCH_X86_64 = 0xC000003E
OWN_EVENTS = {"user-share": 0, "syscalls": 1, "progress": 2, "replies": 3}
IMPLIED = 1 << 18
SLICE_CAUSES, SERVICE_NS = 1 << 1, 0x803
ENOENT = 2


class Trace:
    """The first event is the reference, and one named "broken" did not open.

    The events are implied if the module chose them, as it does in a default recording.
    """

    def __init__(self, events: Sequence[str], scope: int = COMMAND_SCOPE,
                 implied: bool = False) -> None:
        self.data = bytearray(b"\x89appfp\r\n" + struct.pack("<II", 1, 16))
        self.now = START
        self.indexes = {name: index for index, name in enumerate(events)}
        self.record(1, struct.pack("<4I16s72s64s", events[0] != "user-share", 2,
                                   AUDIT_ARCH_X86_64, 0, b"x86_64", b"6.1.0", b"A CPU"))
        self.record(2, struct.pack("<QII", 5 * MS, scope, 1))
        for name, index in self.indexes.items():
            self.record(3, struct.pack("<HBB3I4Q", index, index == 0, 0, IMPLIED * implied,
                                       ENOENT if name == "broken" else 0,
                                       0xFFFFFFFF if name in OWN_EVENTS else 4,
                                       OWN_EVENTS.get(name, 0), 0, 0, 0) + name.encode() + b"\0")

    def record(self, kind: int, body: bytes) -> None:
        body += bytes(-len(body) % 8)
        self.data += struct.pack("<HHIQ", kind, 16 + len(body), 0, self.now) + body

    def task(self, kind: int, thread: int, image: int, parent: int) -> None:
        self.record(kind, struct.pack("<5Q4I16s", thread, thread, image, parent, 0, 100 + thread,
                                      100 + thread, 0, 2 if parent else 1, b"comm"))

    def start(self, thread: int, name: bytes, parent: int = 0) -> None:
        """A process of one thread, with the pid 100 + thread."""
        if parent:
            self.task(19, thread, parent, parent)
        self.record(16, struct.pack("<Q", thread) + name + b"\0")
        self.task(20, thread, thread, parent)

    def exit(self, thread: int, status: int) -> None:
        self.record(22, struct.pack("<QII", thread, status, 0))

    def lose(self, count: int, kind: int = 0) -> None:
        self.record(7, struct.pack("<QII", count, kind, 0))

    def end(self, survivors: int = 0) -> Self:
        self.record(8, struct.pack("<IIQ", survivors, 0, 0))
        return self

    def run(self, thread: int, cpu_ns: int, counts: Mapping[str, int],
            calls: Mapping[int, int] = {}, ticks: tuple[int, int] = (0, 0),
            service_ns: int = 0) -> None:
        entries = [self.indexes[name] << 48 | count for name, count in counts.items()]
        entries += [number << 48 | count for number, count in calls.items()]
        start = self.now
        self.now += cpu_ns
        causes = struct.pack("<HHIQ", 1, 0, 0, SERVICE_NS << 48 | service_ns) * (service_ns > 0)
        self.record(32, struct.pack(f"<7Q2I2HI{len(entries)}Q", thread, thread, 0, 0, start,
                                    cpu_ns, 0, *ticks, len(counts), len(calls),
                                    SLICE_CAUSES * bool(causes), *entries) + causes)


def read(data: bytes, *options: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["appfp-read", "-", *options], input=data, capture_output=True,
                          timeout=120)


def text(trace: Trace, *options: str) -> str:
    done = read(trace.data, *options)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def as_json(trace: Trace, *options: str) -> Any:
    return json.loads(text(trace, "--json", *options), parse_constant=refuse_constant)


def as_csv(trace: Trace, *options: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text(trace, "--csv", *options)), strict=True))


def run_tests(names: Mapping[str, object]) -> int:
    """Runs the functions whose names start with test_, and reports them as TAP."""
    tests: dict[str, Callable[[], None]] = {
        name: test for name, test in names.items() if name.startswith("test_") and callable(test)}
    status = 0
    print(f"1..{len(tests)}")
    for number, (name, test) in enumerate(tests.items(), 1):
        try:
            test()
            print(f"ok {number} {name}")
        except Exception:
            print("# " + traceback.format_exc().replace("\n", "\n# "))
            print(f"not ok {number} {name}")
            status = 1
    return status
