#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Each model and each encoding of <appfp/cpu_events.h>, against perf's own tables."""
import functools
import subprocess
import sys
import tempfile
from pathlib import Path

from support import perf_tables
from support.traces import run_tests
from support.usage import TOP

# For each line "MODEL PMU", it prints a line of NAME=CONFIG for that core's raw events.
PROGRAM = r"""#include <appfp/cpu_events.h>
int main(void)
{
    char model[32], pmu[32];

    while (scanf("%31s %31s", model, pmu) == 2) {
        const struct appfp_cpu_event *row = NULL;

        while ((row = appfp_core_next_event(appfp_core_of(model, pmu), row)))
            if (row->type == PERF_TYPE_RAW)
                printf("%s=%llu ", row->name, row->config);
        putchar('\n');
    }
}
"""
PROMISED = """skylake skylakex cascadelakex icelake icelakex tigerlake rocketlake sapphirerapids
    emeraldrapids graniterapids alderlake alderlaken amdzen2 amdzen3 amdzen4 amdzen5 neoverse-n1
    neoverse-v1 neoverse-n2-v2""".split()
Core = tuple[str, str]


def every_core() -> list[Core]:
    cores = [(f"GenuineIntel-6-{model:X}-{stepping}", pmu) for model in range(256)
             for stepping in (4, 7) for pmu in ("cpu_core", "cpu_atom")]
    cores += [(f"AuthenticAMD-{family}-{model:X}", "cpu") for family in (6, 21, 23, 25, 26)
              for model in range(256)]
    return cores + [(f"0x410f{part:03x}0", "armv8_pmuv3_0") for part in range(0xd00, 0xe00)]


def ask(cores: list[Core]) -> dict[Core, dict[str, int]]:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "events")
        subprocess.run(["gcc", "-xc", "-Wall", "-Werror", f"-I{TOP}/uapi", "-o", program, "-"],
                       input=PROGRAM, text=True, check=True)
        lines = subprocess.check_output([program], text=True,
                                        input="".join(f"{m} {p}\n" for m, p in cores))
    return {core: {name: int(config) for name, config in (w.split("=") for w in line.split())}
            for core, line in zip(cores, lines.splitlines(), strict=True)}


@functools.cache
def ours() -> dict[Core, dict[str, int]]:
    return {core: events for core, events in ask(every_core()).items() if events}


def perfs(folder: str, pmu: str) -> dict[str, int]:
    events = [entry for entry in perf_tables.entries(folder) if "EventName" in entry]
    hybrid = any(event.get("Unit") == "cpu_atom" for event in events)
    return {event["EventName"].lower(): perf_tables.config_of(event) for event in events
            if event.get("Unit") == (pmu if hybrid else None)}


def test_each_encoding_is_perfs() -> None:
    checked = set()
    for (model, pmu), events in ours().items():
        folder = perf_tables.folder_of(model)
        if not folder or (folder, pmu, *events) in checked:
            continue
        checked.add((folder, pmu, *events))
        known = perfs(folder, pmu)
        for name, config in events.items():
            base, _, cmask = name.partition(".cmask")
            assert base in known, f"{folder} has no {base} on {pmu}"
            assert config == known[base] | int(cmask or 0) << 24, f"{name} of {folder}"
    assert len(checked) >= len(PROMISED)


def test_each_promised_cpu_has_events() -> None:
    """perf's patterns for AMD take in models that were never made, so one of each is enough."""
    folders = {core: (perf_tables.folder_of(core[0]) or "").split("/")[-1] for core in every_core()}
    assert set(PROMISED) <= {folders[core] for core in ours()}
    for core, folder in folders.items():
        if folder in PROMISED and not folder.startswith("amd") and core[1] != "cpu_atom":
            assert core in ours(), f"{core} of {folder}"
    assert ("GenuineIntel-6-97-4", "cpu_atom") in ours()


def test_revision_does_not_matter_and_vendor_does() -> None:
    cores = ["0x410fd0c0", "0x413fd0c1", "0x420fd0c0", "CentaurHauls-6-5E", "HygonGenuine-25-1"]
    first, revised, *others = ask([(model, "cpu") for model in cores]).values()
    assert first and first == revised and not any(others)


def test_a_hybrid_cpu_has_no_name_twice() -> None:
    """A default trace has the names without their PMUs."""
    big, small = (ours()["GenuineIntel-6-97-4", pmu] for pmu in ("cpu_core", "cpu_atom"))
    assert not big.keys() & small.keys()


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
