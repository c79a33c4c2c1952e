#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""appfp-read --samples, on traces written from the specification and a library built here."""
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from support.traces import MS, START, Trace, as_csv, as_json, read, run_tests, text

BASE = 0x7F0000000000
KERNEL_IP = 0xFFFFFFFF81000000
HARDWARE_TIME, KERNEL, IP, ADDRESS, LATENCY, SOURCE = 1, 2, 8, 16, 32, 64
DIRECTORY = tempfile.TemporaryDirectory()
LIBRARY = Path(DIRECTORY.name, "lib,\x1b.so")


def build_library() -> int:
    """Returns the offset of its function, which in such a library is also its address."""
    subprocess.run(["cc", "-xc", "-", "-shared", "-nostdlib", "-Wl,--build-id=0x12345678",
                    "-o", LIBRARY], input=b"int busy(void) { return 1; }", check=True)
    return int(subprocess.check_output(["nm", "-D", LIBRARY]).split()[0], 16)


BUSY = build_library()


class Sampled(Trace):
    """Two processes, of which the first has the library mapped."""

    def __init__(self) -> None:
        super().__init__(["instructions"])
        self.record(3, struct.pack("<HBB3I4Q", 1, 2, 1, 1 << 16, 0, 0, 0, 0, 0, 9) + b"cycles:p\0")
        for thread, name in (1, b"one"), (2, b"two"):
            self.start(thread, name)
            self.run(thread, MS, {"instructions": 1})
        self.map(ctime=5)
        self.record(0x8001, self.file(5) + struct.pack("<I60s", 4, b"\x12\x34\x56\x78"))

    @staticmethod
    def file(ctime: int) -> bytes:
        return struct.pack("<QIIQQ", 77, 8, 1, 9999, ctime)

    def map(self, ctime: int) -> None:
        self.record(34, struct.pack("<3Q", BASE, BASE + (1 << 20), 0) + self.file(ctime) +
                    struct.pack("<II", 101, 0) + bytes(LIBRARY) + b"\0")

    def sample(self, thread: int = 1, ip: int = BASE + BUSY, flags: int = IP,
               step: int = MS) -> None:
        self.now += step
        self.record(33, struct.pack("<2Q2I2HI4Q", thread, thread, 100 + thread, 100 + thread, 1,
                                    flags, 31, 9, ip, 0xABC, 0x42))


def test_rows_are_in_time_order_with_exact_times() -> None:
    trace = Sampled()
    trace.sample(flags=IP | HARDWARE_TIME | ADDRESS | LATENCY | SOURCE, step=2**55 + 1)
    trace.sample(2, KERNEL_IP, IP | KERNEL, step=-1)
    trace.lose(3)
    assert text(trace, "--samples", "--csv").startswith("time_ns,event,pid,tid,cpu,clock,ip,")
    first, second = as_csv(trace, "--samples")
    assert list(first.values())[:7] == [str(START + 2 * MS + 2**55), "cycles:p", "102", "102", "0",
                                        "software", hex(KERNEL_IP)]
    assert (first["file"], first["function"], first["latency"]) == ("[kernel]", "", "")
    assert (int(second["time_ns"]), second["clock"]) == (trace.now + 1, "hardware")
    assert [second[key] for key in ("data_address", "latency", "data_source")] == [
        "0xabc", "31", "0x42"]
    assert as_json(trace, "--samples")["lost"] == 3


def test_names_need_the_mapping_and_its_version() -> None:
    trace = Sampled()
    trace.sample()
    trace.sample(2)
    trace.map(ctime=6)
    trace.sample()
    trace.map(ctime=5)
    trace.sample()
    trace.lose(1)
    trace.sample()
    rows = as_json(trace, "--samples")["samples"]
    assert [row["function"] for row in rows] == ["busy", None, None, "busy", None]
    assert [row["offset"] for row in rows] == [hex(BUSY), None, hex(BUSY), hex(BUSY), None]
    assert "\x1b" not in text(trace, "--samples") + text(trace, "--samples", "--top")


def test_selection_and_top() -> None:
    trace = Sampled()
    for thread in 1, 1, 2, 1:
        trace.sample(thread)
    for options, count in ((["--pid", "102"], 1), (["--program", "one"], 3),
                           (["--from", "0.004", "--to", "0.006"], 2)):
        assert len(as_csv(trace, "--samples", *options)) == count, options
    assert [(row["function"], row["samples"], row["share"])
            for row in as_csv(trace, "--samples", "--top")] == [("busy", "3", "0.75"),
                                                                ("", "1", "0.25")]


def test_nothing_to_list() -> None:
    result = as_json(Trace(["instructions"]), "--samples")
    assert result["samples"] == [] and "--sample cpu-clock" in result["notes"][-1]
    assert not read(b"not a trace", "--samples", "--json").stdout


def notes(trace: Trace, *options: str) -> str:
    return " ".join(as_json(trace, "--samples", *options)["notes"])


def test_advice_names_why_samples_are_missing() -> None:
    """The numbers are those of enum appfp_loss."""
    assert "shorter --period" in notes(Sampled())
    for kind, advice in [(1, "longer --period"), (2, "were lost or"), (3, "other tracers"),
                         (4, "max_sample_rate"), (5, "fewer events"), (6, "appfp record -a")]:
        trace = Sampled()
        trace.record(7, struct.pack("<QII", 1, kind, 0))
        assert advice in notes(trace) and "shorter" not in notes(trace), kind
        trace.sample()
        selected = notes(trace, "--program", "two")
        assert "The selection holds no sample" in selected and (advice in selected) == (kind != 2)


def test_period_that_cannot_be_shorter() -> None:
    """The software events with these numbers are major-faults and cpu-clock."""
    for config, period, ran, cause in [(6, 1, True, "never occurred"),
                                       (0, 10000, True, "too short"),
                                       (0, 1003001, False, "nothing ran")]:
        trace = Trace(["instructions"])
        trace.record(3, struct.pack("<HBB3I4Q", 1, 2, 0, 0, 0, 1, config, 0, 0, period) + b"e\0")
        trace.start(1, b"job")
        if ran:
            trace.run(1, 9000, {"instructions": 1})
        assert cause in notes(trace) and "--period" not in notes(trace)


def test_advice_for_a_moved_file_works() -> None:
    trace = Sampled()
    trace.sample()
    with tempfile.TemporaryDirectory() as elsewhere:
        moved = LIBRARY.rename(Path(elsewhere, LIBRARY.name))
        advice, rows = notes(trace), as_csv(trace, "--samples", "--symbols", elsewhere)
        moved.rename(LIBRARY)
    assert "give --symbols a directory" in advice and rows[0]["function"] == "busy"


def test_damaged_records_are_left_out() -> None:
    trace = Sampled()
    trace.record(0x8001, trace.file(5) + struct.pack("<I60s", 61, b""))
    trace.record(0x8000, bytes(72))
    trace.record(0x8000, b"")
    trace.sample()
    result = as_json(trace, "--samples")
    assert result["damaged"] == 3 and result["samples"][0]["function"] == "busy"


if __name__ == "__main__":
    with DIRECTORY:
        sys.exit(run_tests(globals()))
