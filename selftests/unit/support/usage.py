# SPDX-License-Identifier: GPL-2.0-only
"""What the programs' --help says."""
import re
import subprocess
from pathlib import Path

TOP = Path(__file__).resolve().parents[3]
# The short name, the long one and the value's name; what is absent is empty.
Option = tuple[str, str, str]


def help_of(*words: str) -> str:
    return subprocess.run([*words, "--help"], check=True, capture_output=True, text=True).stdout


def commands() -> list[str]:
    return re.findall(r"^  (\w+) ", help_of("appfp"), re.MULTILINE)


def options(*words: str) -> set[Option]:
    return set(re.findall(r"^ +(?:(-\w), )?(--[\w-]+)(?:=(\S+))?", help_of(*words), re.MULTILINE))
