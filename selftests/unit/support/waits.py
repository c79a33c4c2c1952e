# SPDX-License-Identifier: GPL-2.0-only
"""Writes traces that have causes, from the specification in uapi/appfp/causes.h."""
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from support.traces import COMMAND_SCOPE, MS, SERVICE_NS, SLICE_CAUSES, START, Trace

RECORDING_CAUSES, RECORDING_TICKS = 1 << 3, 1 << 4
CPU, QUOTA, CALL, IO, POLL, ACCEPTED, CONNECTED = 2, 3, 4, 5, 12, 13, 14
ASKING, OPEN, SERVER = 1 << 1, 1 << 6, 1 << 7
READ, WAIT4, FLOCK, FDATASYNC, NO_CALL = 0, 61, 73, 75, 0x800
TICK_NS = 250_000


@dataclass(frozen=True)
class Wait:
    """The party is a member's thread, an outsider's name, whose pid is 900, or a quota's cgroup."""
    ns: int
    reason: int
    call: int = NO_CALL
    party: int | bytes = 0
    flags: int = 0
    count: int = 1

    def pack(self, flags: int = 0) -> bytes:
        if isinstance(self.party, bytes):
            party = struct.pack("<2I16s", 2, 900, self.party)
        elif self.reason == QUOTA:
            party = struct.pack("<2I2Q", 4, 0, self.party, 0)
        else:
            party = struct.pack("<2I2Q", 1, 100 + self.party, self.party, self.party)
        return struct.pack("<2QI2BH", self.ns, self.ns // self.count, self.count, self.reason,
                           self.flags | flags, self.call) + (party if self.party else bytes(24))


def disk(ns: int) -> Wait:
    return Wait(ns, IO, FDATASYNC)


def neighbour(ns: int, party: int | bytes) -> Wait:
    return Wait(ns, CPU, party=party)


def peer(ns: int, party: int | bytes) -> Wait:
    return Wait(ns, CONNECTED, READ, party, ASKING)


def idle(ns: int, party: int | bytes = 0) -> Wait:
    """A server waits for a request."""
    return Wait(ns, ACCEPTED, READ, party)


class Waiting(Trace):
    """Each thread has a clock of its own, which begins when the thread does."""

    def __init__(self, scope: int = COMMAND_SCOPE,
                 events: Sequence[str] = ("user-share", "page-faults")) -> None:
        super().__init__(events, scope)
        self.data[self.data.index(struct.pack("<QII", 5 * MS, scope, 1)) + 12] |= (
            RECORDING_CAUSES | RECORDING_TICKS)
        self.clocks: dict[int, int] = {}

    def start(self, thread: int, name: bytes, parent: int = 0) -> None:
        super().start(thread, name, parent)
        self.clocks[thread] = self.now

    def step(self, thread: int, cpu_ns: int, *before: Wait, within: Sequence[Wait] = (),
             counts: Mapping[str, int] = {}, service_ns: int = 0) -> None:
        """The thread waits, and then has a slice in user mode, with more waits in it."""
        waits = [*before, *within]
        start = self.clocks[thread] + sum(wait.ns for wait in before)
        self.now = self.clocks[thread] = start + cpu_ns + sum(wait.ns for wait in within)
        entries = [self.indexes[name] << 48 | count for name, count in counts.items()]
        service = [SERVICE_NS << 48 | service_ns] * (service_ns > 0)
        self.record(32, struct.pack(
            f"<7Q2I2HI{len(entries)}Q2HI{len(service)}Q", thread, thread, 0, 0, start, cpu_ns,
            sum(wait.ns for wait in waits if wait.reason == CPU), cpu_ns // TICK_NS, 0,
            len(entries), 0, SLICE_CAUSES, *entries, len(service), len(waits), 0, *service)
            + b"".join(wait.pack() for wait in waits))

    def hang(self, thread: int, wait: Wait) -> None:
        """The thread begins a wait that nobody ends."""
        self.now = self.clocks[thread] = self.clocks[thread] + wait.ns
        self.record(36, struct.pack("<Q", thread) + wait.pack(OPEN))

    def exit(self, thread: int, status: int) -> None:
        self.now = self.clocks[thread]
        super().exit(thread, status)

    def end(self, survivors: int = 0) -> "Waiting":
        self.now = max(START, *self.clocks.values())
        super().end(survivors)
        return self
