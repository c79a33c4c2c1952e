#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Fills the working directory with the first inputs of each target, and the commands' files."""
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random

import cause_views
import changed_files
import discovery_views
import named_metrics
import servers
import symbols
import timeline
from binaries import binaries, threads
from support.packing import packed
from support.pipeline import MEMORY, perf_stat, rotating, skylake
from support.stacks import DIRECTORY, job
from support.traces import MS, Trace
from support.waits import disk
from support.watching import Load, Machine
from support.workload import EVENTS, PHASES, command, enrolled, without_pmu

STORED = Path(__file__).resolve().parents[1] / "unit"
CHOICES = 48  # at least as many as reader.c has commands
SECOND = 10 ** 9
PERF_FORMS: list[Callable[[str, str, int], str]] = [
    lambda t, e, n: f"{t:>16} {n:>18,}      {e}:u   # 1.2 a second  (50.00%)",
    lambda t, e, n: f"{t},{n},,{e},{SECOND},100.00,,",
    lambda t, e, n: f"{t};CPU0;{n};;{e};/a;{SECOND};75,00\n{t};CPU1;<not counted>;;{e};/b;0;0,00",
    lambda t, e, n: f"{t}\tjob-12\t{n}\t\t{e}\t{SECOND}\t100.00",
    lambda t, e, n: f"{t} S0-D0-C1 2 {n} cpu_core/{e}/ (60%)\n{t} S0-D0-C2 1 9 cpu_atom/{e}/ (40%)",
    lambda t, e, n: (f'{{"interval" : {t}, "counter-value" : "{n}.000000", "unit" : "", '
                     f'"event" : "{e}", "event-runtime" : {SECOND}, "pcnt-running" : 100.00}}'),
]
FORMULAS = [
    "ipc=instructions / cycles",
    "kernel=d_ratio(cycles:k, cycles) if has_event(cycles:k) else -ipc",
    r"!odd=max(cpu@event\=0x11@ % 7, min(1e3, a)) * (ipc > 1 | ipc < .5 & a ^ 1)",
    "odd=#smt_on + #num_cores * source_count(a) - strcmp_cpuid_str(0x410fd0c0) / #slots",
    r"bound=topdown\-be\-bound / slots if 1 else #system_tsc_freq / duration_time + bound",
]
METRICS = json.dumps([
    {"EventName": "a", "Encoding": "cpu/event=0x2a,period=9/", "BriefDescription": "An event"},
    {"EventName": "topdown.slots_p", "Encoding": "cpu_core/event=0xa4,umask=1/", "Deprecated": "1"},
    {"MetricName": "bound", "Unit": "cpu_core", "MetricExpr": r"mem\-stores / slots"},
    *({"MetricName": name, "MetricExpr": formula, "MetricGroup": "Top;All", "ScaleUnit": "100%"}
      for name, formula in (line.split("=", 1) for line in FORMULAS)), *named_metrics.OWN])
EVENT_LISTS = [
    "cycles:u,instructions:kh, page-faults,r01c4:ppp,L1-dcache-load-misses",
    "cpu/event=0xc4,umask=2,inv,period=1000,name='my name'/u,cpu/open-ended,umask=1/,msr/aperf/",
    "cpu_core/cycles/,cpu_atom/mem-stores/k,amd/event=0xfff,filter=3,config1=0/,mem-stores",
    "sched:sched_waking,syscalls:read,kmem:*,syscalls,replies,user-share,progress",
    "atom::L2_RQSTS:SELF:u,INST_RETIRED:ANY_P:c=1,all,bottlenecks,*-misses:u",
    f"top,ipc,a:u,bound # a comment\n{METRICS}",
    "a,b\n  a\n       [An event]\n        cpu/event=0x2a,period=9/\n",
]
JIT_MAP = """1000 40 LazyCompile:*run /srv/app.js:12
0x1020 0x100 Ljava/lang/String;::hashCode
ffffffffffffff00 100 _ZNSt6vectorIiSaIiEE12emplace_backIJRKiEEEDpOT_
2000 10 _ZN4core3fmt5write17h0123456789abcdefE
3000 10 _RINvNtCs1234_4core3mem4swapFG_RL0_hEuAjKj8_DNtB2_u6f_5gaaEL_ECs5_3app
"""


def perf_output(form: Callable[[str, str, int], str]) -> bytes:
    lines = ["# started on Thu Jan  1 00:00:00 1970"]
    for index in range(12):
        instructions, ratios = PHASES[index // 3 % 2]
        counts = [instructions, 10 ** 7, *(instructions * ratio // 1000 for ratio in ratios[:2])]
        lines += [form(f"{index + 1}.000000000", *row) for row in zip(EVENTS, counts)]
    return "\n".join([*lines, " Performance counter stats for './job':", ""]).encode()


def fingerprint(trace: Trace) -> bytes:
    return Path(enrolled("job", trace)).read_bytes()


def compressed(data: bytes, *options: str) -> bytes:
    """In two frames, which need not end with a record."""
    return b"".join(subprocess.run(["zstd", *options], input=part, capture_output=True,
                                   check=True).stdout for part in (data[:1001], data[1001:]))


def stored(pattern: str) -> list[bytes]:
    return [path.read_bytes() for path in sorted(STORED.glob(f"*-[0-9]*/{pattern}"))]


def traces_of_views() -> list[Trace]:
    """Each has the records that only some views read."""
    changing, sampled, random = changed_files.Changing(), symbols.Sampled(), Random(1)
    with tempfile.TemporaryDirectory() as top:
        for _ in range(40):
            changed_files.change_at_random(changing, top, random, [])
    for flags in range(0, 128, 9):
        sampled.sample(flags=flags)
    topdown = rotating([skylake(MEMORY)] * 60)
    topdown.record(0x8012, bytes(8) + b"ipc\0instructions / cycles\x00100%\0\0")
    slowed = Machine().launch(1, b"db", "/db.service").serve(10)
    return [changing, sampled, topdown, slowed.serve(5, Load(20, 2, 4, [disk(78 * MS)])),
            cause_views.chain(), discovery_views.pipeline(), servers.attached(slices=60),
            timeline.family()]


def once_failed() -> list[bytes]:
    """Only clang's sanitizer sees what went wrong with these, so no unit test can keep them."""
    cpu_first = Trace(EVENTS)
    del cpu_first.data[16:]
    cpu_first.record(4, bytes(72))
    return [cpu_first.data]


def write(name: str, data: bytes) -> None:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data)


def main() -> None:
    counted, calling = command(120, phase=10), without_pmu(60, progress=5)
    stacked = job(steps=2)
    prints = [fingerprint(counted), fingerprint(calling)]
    views = [trace.data for trace in traces_of_views()]
    seeds = {
        "trace": [counted.data, calling.data, command(4).data, stacked.data, *stored("*.bin"),
                  packed(calling.data), packed(stacked.data), *map(packed, stored("[dr]*.bin")),
                  *views, *map(packed, views), *once_failed()],
        "compressed": [compressed(counted.data), compressed(calling.data, "--no-check"),
                       compressed(perf_output(PERF_FORMS[1]), "--no-check"),
                       compressed(prints[1], "--no-check"), *stored("*.zst")],
        "perf": [*map(perf_output, PERF_FORMS), perf_stat(skylake(MEMORY))],
        "fingerprint": [*prints, *stored("*.fp")],
        "metrics": [METRICS.encode()],
        "formula": ["\n".join(FORMULAS).encode()],
        "events": [text.encode() for text in EVENT_LISTS],
        "unwinder": threads(),
        "binary": binaries(),
        "jit": [JIT_MAP.encode()],
    }
    write("counted.bin", counted.data)
    write("calling.bin", calling.data)
    write("stacked.bin", stacked.data)
    write("metrics.json", METRICS.encode())
    shutil.copytree(DIRECTORY.name, "binaries", dirs_exist_ok=True)
    write("known/counted.fp", prints[0])
    write("known/calling.fp", prints[1])
    write("library/whole.fp", prints[0])
    shutil.rmtree("seeds", ignore_errors=True)
    for target, files in seeds.items():
        for number, data in enumerate(files):
            for choice in range(CHOICES):
                write(f"seeds/{target}/{number}-{choice}", data + bytes([choice]))


if __name__ == "__main__":
    main()
