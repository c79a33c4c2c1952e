#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The encodings that appfp takes from libpfm4, against perf's copy of Intel's lists."""
import functools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support import perf_tables
from support.traces import run_tests
from support.usage import TOP

# For each name that it reads and knows, it prints the name, the config and the config1.
PROGRAM = r"""#include <stdio.h>
#include "record/events/native.h"
int main(void)
{
    char name[256];
    struct event event = { 0 };

    while (scanf("%255s", name) == 1)
        if (native_lookup(name, &event, NULL))
            printf("%s %lu %lu\n", name, event.config[0], event.config[1]);
}
"""
SOURCES = "record/events/native.c record/events/corrections.c input/event.c".split()
FOLDERS = dict(hsw="haswell", hsw_ep="haswellx", bdw="broadwell", bdw_ep="broadwellx",
               skl="skylake", skx="skylakex", clx="cascadelakex", icl="icelake", icx="icelakex",
               spr="sapphirerapids")
# The lists give a fixed counter's event a made-up code, which perf replaces with the ordinary one.
FIXED = {0x100: 0xc0, 0x200: 0x3c}
# libpfm4 reaches the same counts another way: cycles in which no uop retired, by uops and not by
# slots, and all cycles, as those with under 10 uops and not under 16.
EQUIVALENT = {0x018001c2: {0x018002c2}, 0x0a8001c2: {0x108001c2, 0x108002c2}}
Encoding = tuple[int, int]
BUILD = tempfile.TemporaryDirectory()


@functools.cache
def program() -> Path:
    path, library = Path(BUILD.name, "encode"), TOP / "tools/lib"
    glib = subprocess.check_output(["pkg-config", "--cflags", "--libs", "glib-2.0"], text=True)
    subprocess.run(["gcc", "-D_GNU_SOURCE", f"-I{TOP}/uapi", f"-I{library}", "-ffunction-sections",
                    "-Wl,--gc-sections", "-o", path, *(library / source for source in SOURCES),
                    "-xc", "-", *glib.split(), "-lpfm"], input=PROGRAM, text=True, check=True)
    return path


def encode(table: str, names: list[str]) -> dict[str, Encoding]:
    lines = subprocess.check_output([program()], input="\n".join(names), text=True,
                                    env=os.environ | {"LIBPFM_FORCE_PMU": table})
    return {name: (int(config), int(config1))
            for name, config, config1 in map(str.split, lines.splitlines())}


def ordinary(encoding: Encoding) -> Encoding:
    config, config1 = encoding
    return config & ~0xffff | FIXED.get(config & 0xffff, config & 0xffff), config1


def test_each_encoding_is_intels() -> None:
    for table, folder in FOLDERS.items():
        listed = {event["EventName"]: (perf_tables.config_of(event),
                                       int(event.get("MSRValue", "0"), 0))
                  for event in perf_tables.entries(f"x86/{folder}")
                  if "EventName" in event and "Unit" not in event}
        ours = encode(table, list(listed))
        assert len(ours) > 200, table
        wrong = [name for name in ours if ordinary(ours[name]) != ordinary(listed[name])
                 and listed[name][0] not in EQUIVALENT.get(ours[name][0], ())]
        assert not wrong, f"{table}: {wrong}"


def test_a_correction_keeps_modifiers_and_other_events() -> None:
    expected = {"ARITH:IDIV_ACTIVE:c=3:i": (0x38008b0, 0), "spr::uops_retired.ms:u": (0x4c2, 8),
                "TOPDOWN:SLOTS": (0x400, 0)}
    assert encode("spr", list(expected)) == expected


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
