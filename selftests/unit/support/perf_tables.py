# SPDX-License-Identifier: GPL-2.0-only
"""perf's own tables of each CPU's events and metrics."""
import functools
import json
import os
import re
import subprocess
from pathlib import Path

from .usage import TOP

Entry = dict[str, str]


@functools.cache
def root() -> Path:
    """PERF_TABLES can name the tools/perf/pmu-events/arch of a newer Linux than Debian's."""
    script = TOP / "selftests/scripts/perf-tables"
    return Path(os.environ.get("PERF_TABLES")
                or subprocess.check_output([script], text=True).strip())


@functools.cache
def cpu_map(arch: str) -> list[tuple[str, str]]:
    lines = (root() / arch / "mapfile.csv").read_text().splitlines()
    rows = [line.split(",") for line in lines if line.endswith(",core")]
    return [(row[0].replace("[:xdigit:]", "0-9A-F"), f"{arch}/{row[2]}") for row in rows]


def folder_of(model: str) -> str | None:
    """The model is as a trace spells it, with a stepping after it on x86 or without."""
    if model.startswith("0x"):
        return next((folder for midr, folder in cpu_map("arm64")
                     if int(midr, 16) == int(model, 16)), None)
    return next((folder for pattern, folder in cpu_map("x86")
                 if re.fullmatch(pattern + "(-.)?", model)), None)


def read(paths: list[Path]) -> list[Entry]:
    files = [json.loads(path.read_text()) for path in paths]
    return [entry for file in files if isinstance(file, list) for entry in file]


@functools.cache
def entries(folder: str) -> list[Entry]:
    """Arm's tables refer to the architecture's by name."""
    common = read(sorted((root() / folder.split("/")[0]).glob("*.json")))
    standard = {(entry.get("EventName") or entry["MetricName"]).lower(): entry for entry in common}
    return [standard.get(entry.get("ArchStdEvent", "").lower(), {}) | entry
            for entry in read(sorted((root() / folder).glob("*.json")))]


def config_of(event: Entry) -> int:
    """As the format files of the kernel's drivers lay the fields out."""
    def field(key: str) -> int:
        return int(event.get(key, "0").split(",")[0], 0)

    code = field("EventCode")
    if "ArchStdEvent" in event:
        return code
    return (code & 0xff | code >> 8 << 32 | field("UMask") << 8 | field("EdgeDetect") << 18
            | field("AnyThread") << 21 | field("Invert") << 23 | field("CounterMask") << 24)
