#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The man pages, --help and the programs' parsers agree."""
import re
import subprocess
import sys
from functools import cache
from xml.etree import ElementTree

from support.traces import run_tests
from support.usage import TOP, Option, commands, help_of, options

HELP = ("-h", "--help", "")


@cache
def page(name: str) -> ElementTree.Element:
    return ElementTree.fromstring(subprocess.check_output(
        ["/usr/bin/rst2xml", "--strict", TOP / f"Documentation/man/{name}.rst"]))


def describe(group: ElementTree.Element) -> Option:
    names = [name.text or "" for name in group.iter("option_string")]
    (value,) = {option.findtext("option_argument", "") for option in group}
    return "".join(names[:-1]), names[-1], value.strip("<>")


def documented(part: ElementTree.Element) -> set[Option]:
    found = [describe(group) for group in part.iter("option_group")]
    assert len(found) == len(set(found)), "an option is described twice"
    return set(found)


def command_sections() -> dict[str, ElementTree.Element]:
    return {section.findtext("title", ""): section
            for section in page("appfp.1").findall("section[title='COMMANDS']/section")}


def expect_same(name: str, in_help: set[Option], in_page: set[Option]) -> None:
    assert in_help == in_page, (
        f"{name}: only in --help: {in_help - in_page}; only in the man page: {in_page - in_help}")


def test_commands_agree() -> None:
    assert list(command_sections()) == commands()
    synopsis = page("appfp.1").findall("section[title='SYNOPSIS']//line/strong[1]")
    assert [line.text for line in synopsis] == [f"appfp {command}" for command in commands()]


def test_options_of_appfp_agree() -> None:
    (general,) = page("appfp.1").findall("section[title='OPTIONS']")
    assert {name for _, name, _ in documented(general)} == set(
        re.findall(r"--\w+", help_of("appfp")))
    for command, section in command_sections().items():
        expect_same(command, options("appfp", command), documented(section) | {HELP})


def test_options_of_appfp_read_agree() -> None:
    expect_same("appfp-read", options("appfp-read"), documented(page("appfp-read.1")))


def test_prose_names_only_real_options() -> None:
    known = options("appfp-read").union(*(options("appfp", command) for command in commands()))
    for name in "appfp.1", "appfp-read.1", "appfp.4":
        named = set(re.findall(r"--\w[\w-]*", " ".join(page(name).itertext())))
        unknown = named - {long for _, long, _ in known}
        assert not unknown, f"{name} names {unknown}"


def test_every_option_is_accepted() -> None:
    """The parser stops at the first option that it does not know, so nothing is carried out."""
    for words in [["appfp-read"], *(["appfp", command] for command in commands())]:
        for short, long, value in options(*words) - {HELP}:
            for name in filter(None, (short, long)):
                given = [name, "1"] if value else [name]
                done = subprocess.run([*words, *given, "--last"], capture_output=True, text=True)
                assert done.returncode == 2 and "Unknown option --last" in done.stderr, done
    for program in "appfp", "appfp-read":
        assert subprocess.check_output([program, "--version"], text=True).startswith(program)


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
