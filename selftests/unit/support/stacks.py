# SPDX-License-Identifier: GPL-2.0-only
"""Writes traces that have call stacks, from the specification in uapi/appfp/stacks.h."""
import functools
import struct
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from support.traces import COMMAND_SCOPE, MS
from support.waits import OPEN, TICK_NS, Wait, Waiting

PLACES, STACKS = 1 << 5, 1 << 6
BUILD_ID, FUNCTION, CODE, FRAMES, RUN, WAIT = 0x8001, 0x8002, 0x8020, 0x8021, 0x8022, 0x8023
CUT, FILE, KERNEL = 1, 2, 5
IN_USER = 0xFFFF
DIRECTORY = tempfile.TemporaryDirectory()
# Each function is on the line of its place in the list, and `hash` has `mix` inlined into it.
APP = ["main", "parse", "compress", "commit", "nap", "serve", *(f"f{n}" for n in range(60))]
INLINING = """static inline __attribute__((always_inline)) void mix(void) {
    __asm__ volatile(".globl in_mix\\nin_mix: nop"); }
void hash(void) { mix(); }"""


@functools.cache
def libraries() -> dict[Path, dict[str, int]]:
    """The offset of each function, which in such a library is also its address."""
    found = {}
    for name, functions, more in ("app", APP, INLINING), ("libc.so.6", ["fdatasync", "read"], ""):
        path, source = Path(DIRECTORY.name, name), Path(DIRECTORY.name, f"{name}.c")
        source.write_text("".join(f"void {function}(void) {{}}\n" for function in functions) + more)
        subprocess.run(["cc", source, "-g", "-w", "-shared", "-nostdlib", "-o", path,
                        f"-Wl,--build-id=0x{name[:3].encode().hex()}00"], check=True)
        rows = map(str.split, subprocess.check_output(["nm", "-D", path], text=True).splitlines())
        found[path] = {function: int(offset, 16) for offset, _, function in rows}
        subprocess.run(["strip", "-N", "in_mix", "-K", "main", "-x", "--keep-section=.debug*",
                        path], check=True)
    return found


class Stacked(Waiting):
    """A stack is written as "main;commit;fdatasync;k:vfs_fsync". A "..." stands for lost callers.

    With `moved`, the libraries are not where the trace says.
    """

    def __init__(self, scope: int = COMMAND_SCOPE, whole: bool = True, moved: bool = False) -> None:
        super().__init__(scope)
        self.data[self.data.index(struct.pack("<QI", 5 * MS, scope)) + 12] |= (
            PLACES | STACKS * whole)
        self.frames: dict[tuple[int, str], int] = {}
        self.places = {"...": (1, 0)}
        self.record(CODE, struct.pack("<4I32xx", 1, CUT, 0, 0))
        self.record(CODE, struct.pack("<4I32xx", 2, KERNEL, 0, 0))
        for code, (path, offsets) in enumerate(libraries().items(), 3):
            file = struct.pack("<QIIQQ", code, 8, 1, 9999, 5)
            build_id = b"gone" if moved else path.name[:3].encode()
            self.record(BUILD_ID, file + struct.pack("<I60s", 4, build_id))
            self.record(CODE, struct.pack("<4I", code, FILE, 0, 0) + file + bytes(path) + b"\0")
            self.places.update({name: (code, offset) for name, offset in offsets.items()})

    def place(self, name: str) -> tuple[int, int]:
        if name not in self.places:
            self.places[name] = 2, len(self.places) << 32
            self.record(FUNCTION, struct.pack("<2Q2I", self.places[name][1], 64, 0, 0) +
                        name.removeprefix("k:").replace("|", ";").encode() + b"\0")
        return self.places[name]

    def frame(self, stack: str) -> int:
        caller = 0
        for name in stack.split(";"):
            if (caller, name) not in self.frames:
                self.frames[caller, name] = len(self.frames) + 1
                self.record(FRAMES, struct.pack("<4IQ", len(self.frames), 1, caller,
                                                *self.place(name)))
            caller = self.frames[caller, name]
        return caller

    def work(self, thread: int, stack: str, ms: int, call: int = IN_USER,
             sample_ns: int = MS) -> None:
        """The thread is on a CPU, and has a sample and a slice in each millisecond."""
        ticks, in_call = MS // TICK_NS, call != IN_USER
        for _ in range(ms):
            start = self.clocks[thread]
            self.now = start + MS // 2
            self.record(RUN, struct.pack("<3QIH", thread, thread, sample_ns, self.frame(stack),
                                         call))
            self.now = self.clocks[thread] = start + MS
            self.record(32, struct.pack("<7Q2I2HI2HIQ", thread, thread, 0, 0, start, MS, 0,
                                        ticks * (not in_call), ticks * in_call, 0, 0, 2, in_call, 0,
                                        0, call << 48 | ticks))

    def wait_record(self, thread: int, stack: str, wait: Wait) -> None:
        self.record(WAIT, struct.pack("<2Q2I", thread, thread, self.frame(stack), 0) + wait.pack())

    def wait(self, thread: int, stack: str, wait: Wait) -> None:
        self.now = self.clocks[thread] + wait.ns
        self.wait_record(thread, stack, wait)
        self.step(thread, 0, wait)

    def hang_in(self, thread: int, stack: str, wait: Wait) -> None:
        self.hang(thread, wait)
        self.wait_record(thread, stack, replace(wait, flags=wait.flags | OPEN))


def job(parse: int = 2, compress: int = 6, disk: int = 10, steps: int = 10,
        moved: bool = False) -> Stacked:
    """In each step it computes in two functions, reads for 2 ms, and waits for the disk."""
    trace = Stacked(moved=moved)
    trace.start(1, b"job")
    for _ in range(steps):
        trace.work(1, "main;parse", parse)
        trace.work(1, "main;compress", compress)
        trace.work(1, "main;parse;read;k:vfs_read;k:copy_to_user", 2, call=0)
        trace.wait(1, "main;commit;fdatasync;k:vfs_fsync;k:schedule", Wait(disk * MS, 5, 75))
    trace.exit(1, 0)
    trace.end()
    return trace
