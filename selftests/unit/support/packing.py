# SPDX-License-Identifier: GPL-2.0-only
"""Rewrites a trace of format 1 in format 2, from the specifications in uapi/appfp/."""
import struct
from collections.abc import Iterator
from itertools import groupby

RECORDING, EVENT, SLICE, PACKED_SLICE, RUN, PACKED_RUNS = 2, 3, 32, 38, 0x8022, 0x8024
HARDWARE, CLOCK, PREDICTED_EVENT = 1 << 16, 1 << 17, 1 << 22
OWN, USER_SHARE, SYSCALLS, SAMPLED = 0xFFFFFFFF, 0, 1, 2
PROVISIONAL, CAUSES = 1, 2
PREDICTED, WAIT_NS, CALL, SEVERAL = 2, 4, 0x20, 0x40
MEMBER, CGROUP, EMPTY_PARTIES = 1, 4, (0, 3, 5)

Entries = list[tuple[int, int]]


def records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The type and the bytes of each whole record."""
    at = 16
    while at + 16 <= len(data):
        kind, size = struct.unpack_from("<HH", data, at)
        if at + size > len(data):
            return
        yield kind, bytes(data[at:at + size])
        at += size


def number(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value % 128 + 128]) + number(value // 128)


def offset(difference: int) -> bytes:
    return number(2 * difference if difference >= 0 else -2 * difference - 1)


def time(ns: int) -> bytes:
    high, low = divmod(ns % 2 ** 64, 2 ** 23)
    return (low + 2 ** 23 * bool(high)).to_bytes(3, "little") + number(high) * bool(high)


def pair(*values: int) -> bytes:
    first, second = (min(value, 15) for value in values)
    return bytes([first + 16 * second]) + b"".join(number(v) for v in values if v >= 15)


def tallies(entries: Entries) -> bytes:
    return b"".join(struct.pack("<H", 16 * key + value) if 0 < value < 15 else
                    struct.pack("<H", 16 * key + 15) + number(value) for key, value in entries)


def entries_at(record: bytes, at: int, count: int) -> Entries:
    return [divmod(entry, 2 ** 48) for entry in struct.unpack_from(f"<{count}Q", record, at)]


def wait(record: bytes, at: int, thread: int) -> bytes:
    ns, longest, count, reason, flags, call, kind, pid, first, second = struct.unpack_from(
        "<QQIBBHIIQQ", record, at)
    party = {MEMBER: offset(first - thread) + offset(second - first), CGROUP: number(first),
             **dict.fromkeys(EMPTY_PARTIES, b"")}.get(kind, b"\x10" + record[at + 32:at + 48])
    return (bytes([reason | CALL | SEVERAL, flags]) + number(call) + time(ns) + number(count) +
            time(longest) + number(8 * pid + kind) + party)


def sealed(kind: int, cpu_and_time: bytes, body: bytes) -> bytes:
    body += bytes(-len(body) % 8)
    return struct.pack("<HH", kind, 16 + len(body)) + cpu_and_time + body


def runs(plain: list[bytes]) -> bytes:
    body, last = b"", (0, 0, 0)
    for record in plain:
        at, thread, image, ns, frame, key = struct.unpack_from("<4QIH", record, 8)
        body += (number(frame) + time(at - last[0]) + offset(thread - last[1]) +
                 offset(image - thread) + offset(ns - last[2]) + number((key + 2) % 2 ** 16))
        last = at, thread, ns
    return sealed(PACKED_RUNS, plain[0][4:16], body)


class Packer:
    def __init__(self) -> None:
        self.start = self.interval_ns = 0
        self.predicted: set[int] = set()
        self.derived: set[int] = set()

    def event(self, record: bytes) -> bytes:
        index, role, _, flags, error, kind, config = struct.unpack_from("<HBB3IQ", record, 16)
        if error or role == SAMPLED or flags & HARDWARE or (kind, config) == (OWN, USER_SHARE):
            return record
        self.predicted.add(index)
        if flags & CLOCK or (kind, config) == (OWN, SYSCALLS):
            self.derived.add(index)
        return record[:20] + struct.pack("<I", flags | PREDICTED_EVENT) + record[24:]

    def slice(self, record: bytes) -> bytes:
        (thread, image, cgroup, interval, start, cpu_ns, wait_ns, user, kernel, nr_counts, nr_calls,
         flags) = struct.unpack_from("<7Q2I2HI", record, 16)
        counts = entries_at(record, 88, nr_counts)
        calls = entries_at(record, 88 + 8 * nr_counts, nr_calls)
        at = 88 + 8 * (nr_counts + nr_calls)
        nr_causes, nr_waits = struct.unpack_from("<HH", record, at) if flags & CAUSES else (0, 0)
        causes = entries_at(record, at + 8, nr_causes) if nr_causes else []
        predicts = self.predicted <= dict(counts).keys()
        if predicts:
            counts = [(index, count) for index, count in counts if index not in self.derived and
                      (count or index not in self.predicted)]
        body = b"".join([
            bytes([flags & PROVISIONAL | PREDICTED * predicts | WAIT_NS]), number(thread),
            offset(image - thread), number(cgroup), number(interval),
            time(start - self.start - interval * self.interval_ns), time(cpu_ns), time(wait_ns),
            pair(user, kernel), pair(len(counts), nr_calls), pair(nr_causes, nr_waits),
            *(number(index) + number(count) for index, count in counts), tallies(calls),
            tallies(causes),
            *(wait(record, at + 8 + 8 * nr_causes + 48 * i, thread) for i in range(nr_waits))])
        return sealed(PACKED_SLICE, record[4:16], body)

    def record(self, kind: int, record: bytes) -> bytes:
        if kind == RECORDING:
            self.start, self.interval_ns = struct.unpack_from("<QQ", record, 8)
        if kind == EVENT:
            return self.event(record)
        return self.slice(record) if kind == SLICE else record


def packed(data: bytes) -> bytes:
    packer = Packer()
    parts = [data[:8], struct.pack("<II", 2, 16)]
    for kind, group in groupby(records(data), lambda pair: pair[0]):
        plain = [record for _, record in group]
        parts += [runs(plain)] if kind == RUN else [packer.record(kind, each) for each in plain]
    return b"".join(parts)
