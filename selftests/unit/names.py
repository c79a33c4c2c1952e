#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Names of addresses, in binaries that real compilers made. binutils and LLVM give the truth."""
import json
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from support.traces import MS, Trace, as_json, run_tests, text

BASE = 0x7F0000000000
KERNEL, IP, PLACE = 2, 8, 1 << 15
IN_KERNEL, IN_VDSO, IN_PROCESS = range(3)
LINK = "-g -O2 -fPIC -shared -nostdlib -Wl,--build-id=0x12345678"
SOURCE = """
#define INLINE static inline __attribute__((always_inline))
volatile int sink;
namespace shop {
INLINE void inner(int n) { for (int i = 0; i < n; i++)
    sink = sink * 3 + i; }
INLINE void middle(int n) { sink = 1;
    inner(n);
    { int twice = 2 * n; inner(twice); } }
template <class T> struct Till { T add(T); };
template <class T> __attribute__((noinline)) T Till<T>::add(T n) { middle(n); return sink; }
template struct Till<long>;
static __attribute__((noinline)) void hidden(int n) { middle(n + 1); }
static __attribute__((noinline)) void hidden(char *p) { inner(*p); }
void outer(int n, char *p) { hidden(n); hidden(p);
    middle(n); }
}
"""


def shell(command: str) -> str:
    return subprocess.check_output(["sh", "-ec", command], text=True)


class Sampled(Trace):
    """One process that has the file mapped. In these libraries, an address is also an offset."""

    def __init__(self, path: str, addresses: Iterable[int] = ()) -> None:
        super().__init__(["instructions"])
        self.record(3, struct.pack("<HBB3I4Q", 1, 2, 0, 0, 0, 1, 0, 0, 0, 9) + b"cpu-clock\0")
        self.start(1, b"one")
        file = struct.pack("<QIIQQ", 77, 8, 1, 9999, 5) if path.startswith("/") else bytes(32)
        self.record(34, struct.pack("<3Q", BASE, BASE + (1 << 30), 0) + file +
                    struct.pack("<II", 101, 0) + path.encode() + b"\0")
        self.record(0x8001, file + struct.pack("<I60s", 4, b"\x12\x34\x56\x78"))
        for address in addresses:
            self.sample(BASE + address)

    def sample(self, ip: int, flags: int = IP) -> None:
        self.now += MS
        self.record(33, struct.pack("<2Q2I2HI4Q", 1, 1, 101, 101, 1, flags, 0, 9, ip, 0, 0))

    def function(self, space: int, start: int, size: int, name: bytes, pid: int = 0) -> None:
        self.record(0x8002, struct.pack("<QQII", start, size, space, pid) + name + b"\0")

    def rows(self, *options: str) -> Any:
        return as_json(self, "--samples", *options)["samples"]

    def top(self, *options: str) -> list[tuple[str | None, int]]:
        rows = as_json(self, "--samples", "--top", *options)["events"][0]["functions"]
        return [(row["function"], row["samples"]) for row in rows]

    def notes(self, *options: str) -> str:
        return " ".join(as_json(self, "--samples", *options)["notes"])


def functions(file: str) -> list[tuple[range, str]]:
    rows = [line.split() for line in shell(f"nm -nS --defined-only {file}").splitlines()]
    return [(range(int(row[0], 16), int(row[0], 16) + int(row[1], 16)), row[3])
            for row in rows if len(row) == 4 and row[2] in "tTW"]


def every_byte(file: str) -> list[int]:
    return [address for bounds, _ in functions(file) for address in bounds]


def check_lines(file: str, like: str, path: str = "", *options: str) -> None:
    """LLVM is the judge, since binutils 2.40 misreads clang's DWARF 5."""
    addresses = every_byte(like)
    rows = Sampled(path or os.path.abspath(file), addresses).rows(*options)
    truths = json.loads(shell(f"llvm-symbolizer --output-style=JSON --no-demangle -e {like} " +
                              " ".join(map(hex, addresses))))
    assert len(rows) == len(truths) > 100
    for row, truth in zip(rows, truths):
        frames = truth["Symbol"]
        assert (row["line"] or 0) == frames[0]["Line"], (row, truth)
        assert not row["line"] or row["source"].endswith("shop.cc")
        assert bool(row["inlined"]) == (len(frames) > 1), (row, truth)
        assert len(frames) == 1 or row["inlined"].split("::")[-1] in frames[0]["FunctionName"]
    assert {row["inlined"].split("::")[-1] for row in rows if row["inlined"]} == {"inner", "middle"}


def test_lines_and_inlined_functions_from_gcc() -> None:
    check_lines("gcc.so", "gcc.so")


def test_lines_and_inlined_functions_from_clang() -> None:
    assert ".debug_aranges" not in shell("readelf -SW clang.so")
    check_lines("clang.so", "clang.so")


def test_debug_files_inside_a_root() -> None:
    shell("objcopy --only-keep-debug gcc.so lib.so\n"
          "objcopy -S --add-gnu-debuglink=lib.so gcc.so bare")
    for number, place in enumerate(["usr/lib/debug/.build-id/12/345678.debug",
                                    "opt/a/.debug/lib.so", "usr/lib/debug/opt/a/lib.so"]):
        shell(f"install -D bare {number}/opt/a/lib.so; install -D lib.so {number}/{place}")
        check_lines("", "gcc.so", "/opt/a/lib.so", "--symbols", str(number))
    shell("install -D bare links/opt/a/other; install -D lib.so links/store/x\n"
          "ln -s /store/x links/opt/a/lib.so")
    check_lines("", "gcc.so", "/opt/a/other", "--symbols", "links")


def test_names_that_dwz_moved_away() -> None:
    shell("cp gcc.so dwz.so; cp gcc.so twin.so; dwz -m common -M common dwz.so twin.so")
    check_lines("dwz.so", "gcc.so")
    shell("rm common; mkfifo common")
    assert all(row["function"] for row in Sampled(os.path.abspath("dwz.so"),
                                                  every_byte("gcc.so")).rows())


def test_stripped_function_is_one_row() -> None:
    shell("objcopy -S gcc.so stripped.so")
    trace = Sampled(os.path.abspath("stripped.so"), every_byte("gcc.so"))
    sizes = [len(bounds) for bounds, symbol in functions("gcc.so") if "hidden" in symbol]
    assert len(sizes) == 2
    assert sorted(count for name, count in trace.top() if not name) == sorted(sizes)
    assert all(f" stripped.so+{bounds.start:#x} " in text(trace, "--samples", "--top")
               for bounds, symbol in functions("gcc.so") if "hidden" in symbol)
    assert re.search(f"{sum(sizes)} samples in \\S+: it is stripped; give --symbols", trace.notes())
    assert not Sampled(os.path.abspath("gcc.so"), every_byte("gcc.so")).notes().count("No names")


def test_advice_names_the_debug_package() -> None:
    for owner, package in [("liblzma5:amd64", "liblzma5-dbgsym"), ("libc6:arm64", "libc6-dbg"),
                           ("libpython3.11", "python3.11-dbg")]:
        shell("rm -rf system; mkdir -p system/usr/lib system/var/lib/dpkg/info; cd system\n"
              "objcopy -S ../gcc.so usr/lib/x.so; cd var/lib/dpkg/info\n"
              f"printf '/.\\n/lib/x.so.1\\n' >x.list; printf '/.\\n/lib/x.so\\n' >{owner}.list")
        trace = Sampled("/usr/lib/x.so", every_byte("gcc.so"))
        assert f"install {package}," in trace.notes("--symbols", "system")


def names_for(symbols: list[str]) -> list[str]:
    Path("symbols.c").write_text("".join(
        f'void f{i}(void) __asm__("{symbol}"); void f{i}(void) {{}}\n'
        for i, symbol in enumerate(symbols)))
    shell(f"cc {LINK} -O0 symbols.c -o symbols.so")
    starts = {symbol: bounds.start for bounds, symbol in functions("symbols.so")}
    rows = Sampled(os.path.abspath("symbols.so"), [starts[symbol] for symbol in symbols]).rows()
    assert [row["symbol"] for row in rows] == symbols
    return [row["function"] for row in rows]


def test_demangling() -> None:
    symbols = [symbol for _, symbol in functions("gcc.so")] + [
        "_ZN4core3fmt5write17h0123456789abcdefE", "_RNvNtCs1234_7mycrate3foo3bar", "_Zoo", "main"]
    names = names_for(symbols)
    assert names == shell("c++filt --no-verbose " + " ".join(symbols)).splitlines()
    assert {"shop::Till<long>::add(long)", "core::fmt::write", "mycrate::foo::bar"} < set(names)


def test_symbol_that_stands_for_terabytes_stays_mangled() -> None:
    """Each parameter is a template whose arguments are the one before it, twice."""
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    symbol = "_Z1f1pIiiE" + "".join(f"S_IS{digit}_S{digit}_E" for digit in digits)
    assert len(shell("c++filt " + symbol[:120])) > 20000
    pack = "_Z1fDp1pI" + "S_I" * 37 + "iiE" + "".join(f"S{digit}_E" for digit in digits) + "E"
    assert names_for([symbol, pack]) == [symbol, pack]


def test_damaged_binary_is_survived() -> None:
    chance = random.Random(1)
    for lap in range(int(os.environ.get("LAPS", 40))):
        name = ("gcc.so", "clang.so")[lap % 2]
        data = bytearray(Path(name).read_bytes())
        used = [at for at, byte in enumerate(data) if byte]
        for at in chance.sample(used, chance.choice([3, 20, 100])):
            data[at] = chance.choice([0, 0x7F, 0x80, 0xFF, chance.randrange(256)])
        Path("damaged.so").write_bytes(data)
        addresses = range(0x1000, 0x1400, 8)
        assert len(Sampled(os.path.abspath("damaged.so"), addresses).rows()) == len(addresses), lap


def test_object_file_in_the_place_of_a_binary_is_survived() -> None:
    """Its first section is at address 0, for which libdw asks its caller."""
    shell("g++ -g -r -Wl,--build-id=0x12345678 shop.cc -o object.o")
    assert Sampled(os.path.abspath("object.o"), [0x100]).top() == [(None, 1)]


def test_kernel_and_module_places() -> None:
    trace = Sampled("")
    trace.function(IN_KERNEL, 1 << 32, 0x80, b"vfs_read")
    trace.function(IN_KERNEL, 2 << 32, 0x80, b"ext4_readdir [ext4]")
    for place in 1 << 32 | 0x10, 2 << 32 | 0x7F, 0, 3 << 32:
        trace.sample(place, KERNEL | PLACE)
    assert [(row["function"], row["file"], row["offset"], row["ip"]) for row in trace.rows()] == [
        ("vfs_read", "[kernel]", "0x10", None), ("ext4_readdir", "[ext4]", "0x7f", None),
        (None, "[kernel]", None, None), (None, "[kernel]", None, None)]


def test_vdso() -> None:
    trace = Sampled("[vdso]")
    trace.function(IN_VDSO, 0x900, 0x10, b"__vdso_time")
    trace.sample(BASE + 0x90F)
    trace.sample(BASE + 0x910)
    assert [row["function"] for row in trace.rows()] == ["__vdso_time", None]


def test_generated_code_is_reused_or_named_late() -> None:
    trace = Sampled("")
    trace.function(IN_PROCESS, BASE, 0x100, b"of another process", 102)
    trace.sample(BASE)
    assert trace.top() == [(None, 1)] and "--perf-basic-prof" in trace.notes("--top")
    for name, count in (b"first", 4), (b"second\x1b", 3):
        trace.function(IN_PROCESS, BASE + 0x100 + count, 0x100, name, 101)
        for _ in range(count):
            trace.sample(BASE + 0x180)
    trace.exit(1, 0)
    trace.function(IN_PROCESS, BASE, 1, b"late", 101)
    assert trace.top() == [("first", 4), ("second\\x1b", 3), ("late", 1)]
    assert "No names" not in trace.notes("--top") and "only --top" in trace.notes()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        Path("shop.cc").write_text(SOURCE)
        shell(f"g++ {LINK} shop.cc -o gcc.so; clang++ {LINK} shop.cc -o clang.so")
        sys.exit(run_tests(globals()))
