# SPDX-License-Identifier: GPL-2.0-only
"""Builds small ELF files, and threads that run in them, as the first inputs of two targets."""
import struct
import subprocess
from pathlib import Path

BASE, STACK, GENERATED = 0x7F0000000000, 0x7FFC00000000, 0x10000
FP, SP, PC, REGISTERS, STACK_WORDS = 6, 7, 16, 17, 64
# `odd` keeps registers in other registers, behind expressions and as values, as assembly does.
SOURCE = r"""
namespace shapes {
template <typename T> static inline __attribute__((always_inline)) T twice(T (*get)(int), int n)
{ return get(n) + get(n + 1); }
struct circle { int area(int (*)(int)); };
int circle::area(int (*get)(int)) { return 3 * twice(get, 1); }
}
extern "C" int outside(int);
int grow(int n) { char room[n]; return outside(room[0]) + shapes::circle().area(outside); }
__asm__(".globl odd; .type odd, @function; odd: .cfi_startproc; .cfi_signal_frame; nop;"
        ".cfi_register 3, 12; .cfi_escape 0x14, 6, 1; nop;"
        ".cfi_escape 0x0f, 3, 0x77, 8, 0x06; nop;"
        ".cfi_escape 0x10, 16, 9, 0x77, 0, 0x32, 0x34, 0x1e, 0x22, 0x08, 8, 0x1c; nop;"
        ".cfi_undefined 16; ret; .cfi_endproc; .size odd, . - odd");
"""
BUILDS = [["g++", "-gdwarf-4"], ["g++", "-gdwarf-5", "-gz"], ["g++", "-g", "-m32"],
          ["clang++", "-gdwarf-5", "-ffunction-sections"], ["g++", "-s"]]


def build(command: list[str], path: str) -> bytes:
    subprocess.run([*command, "-xc++", "-", "-O1", "-w", "-shared", "-fPIC", "-nostdlib",
                    "-o", path, "-Wl,--build-id=0x12345678,-z,noseparate-code,-z,norelro"],
                   input=SOURCE.encode(), check=True)
    return Path(path).read_bytes()


def binaries() -> list[bytes]:
    """It leaves debug/stripped, whose link to its debug file names the harness's input."""
    Path("debug").mkdir()
    files = [build(command, "debug/input") for command in BUILDS]
    build(BUILDS[0], "debug/stripped")
    subprocess.run("objcopy --only-keep-debug stripped input &&"
                   "objcopy -S --add-gnu-debuglink=input stripped", shell=True, check=True,
                   cwd="debug")
    return [*files, Path("debug/input").read_bytes(), Path("debug/stripped").read_bytes()]


def threads() -> list[bytes]:
    """Each is a file and unwinder.c's struct thread, with frames and returns on its stack."""
    file = build(["g++", "-s"], "thread.so")
    rows = map(str.split, subprocess.check_output(["nm", "-D", "--defined-only", "thread.so"],
                                                  text=True).splitlines())
    places = [BASE + int(row[0], 16) for row in rows]
    places += [min(places) - 32, GENERATED]  # among the linker's stubs, and in no file
    maps = [BASE, BASE + len(file), 0, 1, GENERATED, 2 * GENERATED, 0, 0, *[0] * 8]
    stack = [places[word // 2 % len(places)] + 2 if word % 2 else STACK + 8 * word + 16
             for word in range(STACK_WORDS)]
    found = []
    for place in places:
        registers = [0] * REGISTERS
        registers[FP], registers[SP], registers[PC] = STACK + 16, STACK, place
        found.append(file + b"".join(struct.pack("<Q", word) for word in maps + registers + stack))
    return found
