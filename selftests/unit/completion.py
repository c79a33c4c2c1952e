#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Bash completion, called as readline calls it."""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from support.traces import run_tests
from support.usage import TOP, commands, options

SCRIPT = """
. /usr/share/bash-completion/bash_completion
. "$1"
COMP_LINE=$2 COMP_POINT=${#2} COMP_WORDS=("${@:3}") COMP_CWORD=$(($# - 3))
read -r _ _ function _ < <(complete -p "$3")
# It works only under readline.
compopt() { :; }
"$function" "$3" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""


def offers(line: str) -> set[str]:
    words = re.findall(r"[=:]|[^ =:]+", line) + [""] * line.endswith(" ")
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "library").mkdir()
        Path(directory, "last run.bin").touch()
        done = subprocess.run(["bash", "-c", SCRIPT, "bash", TOP / "tools/completion.bash", line,
                               *words], cwd=directory, capture_output=True, text=True)
    assert not done.stderr, done.stderr
    return set(done.stdout.splitlines()) - {""}


def test_commands() -> None:
    assert offers("appfp ") == {*commands(), "--help", "--version"}
    assert offers("appfp re") == {"record"}
    assert offers("appfp nonsense -") == set()


def test_options_and_views() -> None:
    for words in [["appfp-read"], *(["appfp", command] for command in commands())]:
        assert offers(" ".join([*words, "-"])) == {long for _, long, _ in options(*words)}
    assert offers("appfp-read a.bin --ran") == {"--rank"}


def test_files() -> None:
    for line in "appfp-read l", "appfp-read --rank l", "appfp-read --diff l", "appfp record -o l":
        assert offers(line) == {"library", "last run.bin"}, line
    assert offers("appfp-read --match l") == offers("appfp-read --watch=l") == {"library"}
    assert offers("appfp-read --name l") == set()


def test_events() -> None:
    assert offers("appfp record -e page-f") == offers("appfp events page-f") == {"page-faults"}
    assert offers("appfp config --event=cs,minor-f") == {"cs,minor-faults"}
    assert offers("appfp-read --reference task-c") == {"task-clock"}


def test_choices() -> None:
    assert offers("appfp record --repeat ") == {"auto"}
    assert offers("appfp record --user roo") == {"root"}
    refusal = subprocess.run(["appfp-read", "-", "--by=?"], capture_output=True, text=True).stderr
    (choices,) = re.findall(r"takes (.*), not", refusal)
    assert offers("appfp-read --by ") == set(re.split(", | or ", choices))


def test_recorded_command() -> None:
    assert "appfp-read" in offers("appfp record -e cs -- appfp-r")
    assert offers("appfp record -- appfp-read --ran") == {"--rank"}


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
