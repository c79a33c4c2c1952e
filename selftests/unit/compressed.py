#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""appfp-read on what the zstd program has compressed, and its progress bar."""
import json
import os
import pty
import re
import struct
import subprocess
import sys
import time
from collections.abc import Callable
from random import Random
from typing import IO

from support.traces import START, read, run_tests
from support.workload import command, enrolled, saved

TRACE = bytes(command().data)
PERF = "".join(f"{tick / 10:.9f},{1000 * tick + weight},,{name},100000000,100.00,,\n"
               for tick in range(1, 40)
               for weight, name in enumerate(("instructions", "cycles"))).encode()
# An unknown type of record, which is skipped: a trace of any size that is quick to read.
FILLER = struct.pack("<HHIQ", 0x7000, 32768, 0, START) + bytes(32752)


def zstd(data: bytes, *options: str) -> bytes:
    return subprocess.run(["zstd", *options], input=data, capture_output=True, check=True).stdout


def frames(data: bytes, size: int) -> list[bytes]:
    return [zstd(data[at:at + size]) for at in range(0, len(data), size)]


def flipped(data: bytes) -> bytes:
    """In the checksum, so that nothing else gives the damage away."""
    return data[:-1] + bytes([data[-1] ^ 1])


def same(packed: bytes, plain: bytes, *options: str) -> None:
    got, wanted = read(packed, *options), read(plain, *options)
    assert (got.returncode, got.stdout, got.stderr) == (0, wanted.stdout, wanted.stderr), got


def test_every_way_to_compress() -> None:
    skippable = struct.pack("<III", 0x184D2A50, 4, 0)
    for packed in (zstd(TRACE), zstd(TRACE, "--long=31", "--no-check"), skippable + zstd(TRACE),
                   zstd(b"") + b"".join(frames(TRACE, 9999))):
        same(packed, TRACE, "--rank", "--json")
    for size in (1 << 20) - len(TRACE), 3 << 20:
        long = TRACE[:16] + (FILLER * 96)[:size // len(FILLER) * len(FILLER)] + TRACE[16:]
        same(zstd(long), long, "--series", "--csv")
    exact = (TRACE + FILLER * 32)[:1 << 20]
    same(zstd(exact), exact, "--json")


def test_perf_and_fingerprints() -> None:
    same(zstd(PERF), PERF, "--rank", "--json")
    done = subprocess.run(["appfp-read", saved("job.csv.zst", zstd(PERF)), "--rank", "--json"],
                          capture_output=True, check=True)
    assert json.loads(done.stdout)["programs"][0]["name"] == "job"
    path = enrolled("job", command())
    with open(path, "rb") as file:
        fingerprint = file.read()
    same(zstd(fingerprint), fingerprint, "--match", os.path.dirname(path))


def test_a_cut_keeps_the_whole_blocks() -> None:
    first, second = frames(TRACE, 30000)
    for cut in 1, 5, len(second) // 2:
        same(first + second[:cut], TRACE[:30000], "--json")
    same(first + second[:-2], TRACE, "--json")
    done = read(first[:50])
    assert done.returncode == 1 and b"ends inside its first" in done.stderr, done
    assert b"empty" in read(zstd(b"")).stderr


def test_damage_keeps_the_frames_before_it() -> None:
    first, second = frames(TRACE, 30000)
    noise = b"".join(FILLER[:16] + Random(seed).randbytes(32752) for seed in range(10))
    for rest in flipped(second), flipped(zstd(TRACE[30000:] + noise)), bytes(4096):
        done = read(first + rest, "--series", "--csv")
        [line] = done.stderr.decode().splitlines()
        assert done.returncode == 1 and f"frame at byte {len(first)} is damaged" in line, line
        assert done.stdout == read(TRACE[:30000], "--series", "--csv").stdout
    done = read(flipped(first))
    assert done.returncode == 1 and not done.stdout and b"is damaged" in done.stderr, done
    done = read(zstd(PERF) + flipped(zstd(PERF)), "--csv")
    assert done.returncode == 1 and done.stdout == read(PERF, "--csv").stdout, done


def test_damage_in_a_long_frame_casts_doubt() -> None:
    done = read(flipped(zstd(TRACE + FILLER * 40)), "--rank", "--csv")
    assert done.returncode == 1 and b"may hold wrong values" in done.stderr, done


def on_terminal(feed: Callable[[IO[bytes]], None], *arguments: str) -> bytes:
    """What reaches standard error."""
    master, slave = pty.openpty()
    with subprocess.Popen(["appfp-read", *arguments], stdin=subprocess.PIPE, stderr=slave,
                          stdout=subprocess.DEVNULL, env={**os.environ, "TERM": "xterm"}) as reader:
        assert reader.stdin
        feed(reader.stdin)
    os.write(slave, b"$")
    shown = b""
    while not shown.endswith(b"$"):
        shown += os.read(master, 4096)
    os.close(master)
    os.close(slave)
    assert reader.returncode == 0
    return shown[:-1]


def slowly(data: bytes) -> Callable[[IO[bytes]], None]:
    """More than a pipe holds goes first, so the reader has begun when the pause does."""
    def feed(pipe: IO[bytes]) -> None:
        pipe.write(data + FILLER * 3)
        pipe.flush()
        time.sleep(1.1)
        pipe.write(FILLER)
    return feed


def test_progress() -> None:
    shown = on_terminal(slowly(TRACE), "-", saved("next.bin", TRACE), "--rank")
    assert re.search(rb"read 1\d\d kB of standard input", shown), shown
    assert re.search(rb"\[#{20}\] 100% of \d\d\.\d kB  next.bin", shown), shown
    assert shown.count(b"%") == 1 and shown.endswith(b"\033[K\0338"), shown


def test_no_progress() -> None:
    live = command()
    live.record(5, struct.pack("<QQ", time.time_ns() + 120 * 10 ** 9, 0))
    assert not on_terminal(slowly(bytes(live.data)), "-")
    assert b"\033" not in on_terminal(slowly(TRACE), "-", "--samples")


sys.exit(run_tests(globals()))
