#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""judge_causes.py DIR: compares what appfp-read says of each trace with what was planted."""
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

# A healthy program is blamed for a kind of cause that has this share of its working time.
BLAMED = 0.10
# These name nobody, and an emulator spends much time in them.
BLAMELESS = {"code", "syscall", "interrupt", "other"}

Cause = dict[str, Any]


def rank(trace: Path, program: str, *options: str) -> str:
    command = ["appfp-read", str(trace), "--rank", "--program", program, *options]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def causes_of(trace: Path, program: str) -> list[Cause]:
    programs = json.loads(rank(trace, program, "--json"))["programs"]
    return next((each.get("causes", []) for each in programs if each["name"] == program), [])


def first_sentence(trace: Path, program: str) -> str:
    paragraphs = [" ".join(each.split()) for each in rank(trace, program).split("\n\n")]
    sentence = rf"{re.escape(program)} (spent|was|had) .*?\.(?= |$)"
    found = re.search(sentence, "\n".join(paragraphs), re.MULTILINE)
    return found[0] if found else paragraphs[0]


def miss_of_first(causes: list[Cause], kind: str, name: str = ".*") -> str:
    if causes[0]["kind"] == kind and re.fullmatch(name, causes[0]["name"] or ""):
        return ""
    return f"{kind} {name} was planted"


def miss_of_only(causes: list[Cause], *kinds: str) -> str:
    shares: Counter[str] = Counter()
    for cause in causes:
        shares[cause["kind"]] += cause["share"]
    return ", ".join(f"{kind} has {share:.0%}" for kind, share in shares.items()
                     if share >= BLAMED and kind not in BLAMELESS.union(kinds))


def judge(expected: Path) -> bool:
    trace = expected.with_suffix(".bin")
    if not trace.exists() or not expected.read_text():
        print(f"MISSED {trace.stem}: the scene did not run to its end")
        return False
    rule, program, *words = expected.read_text().split()
    try:
        causes = causes_of(trace, program)
    except subprocess.CalledProcessError as error:
        print(f"MISSED {trace.stem}: {error.stderr.strip()}")
        return False
    if not causes:
        print(f"MISSED {trace.stem}: {program} has no causes")
        return False
    miss = miss_of_first(causes, *words) if rule == "first" else miss_of_only(causes, *words)
    print(f"{'MISSED' if miss else 'ok':6} {trace.stem:28} {causes[0]['share']:4.0%} "
          f"{causes[0]['kind']} {causes[0]['name'] or ''}{f' ({miss})' if miss else ''}\n"
          f"{'':6} {first_sentence(trace, program)}")
    return not miss


def judge_group(group: Path) -> bool:
    print(f"\n{group.name}")
    passed = {path.stem: judge(path) for path in sorted(group.glob("*.expected"))}
    slow = [ok for name, ok in passed.items() if not name.endswith("-healthy")]
    healthy = [ok for name, ok in passed.items() if name.endswith("-healthy")]
    print(f"{sum(slow)} of {len(slow)} planted causes were named first" +
          f", and {sum(healthy)} of {len(healthy)} healthy twins passed" * bool(healthy))
    return all(passed.values())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    groups = sorted({path.parent for path in Path(sys.argv[1]).glob("*/*.expected")})
    if not groups:
        sys.exit(f"{sys.argv[1]} has no GROUP/SCENE.expected")
    sys.exit(not all([judge_group(group) for group in groups]))
