#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""--changes, on traces that are written by hand, or beside random changes to a real directory."""
import os
import stat
import struct
import sys
import tempfile
from pathlib import Path
from random import Random
from typing import Any

from support.traces import MS, Trace, as_csv, as_json, run_tests, text

CHANGE, OUTCOME, ROOT = 44, 45, 46
MAKE, DELETE, RENAME, LINK, SYMLINK, TRUNCATE, MODE, EXECUTE = 0, 1, 2, 3, 4, 5, 6, 11
UNSURE, CUT, ELSEWHERE = 2, 4, 32
FOLLOWS_CHANGES, BLIND_TO_CHANGES = 4, 128
FILE, FOLDER = stat.S_IFREG | 0o644, stat.S_IFDIR | 0o755
IO_URING_ENTER, IO_SUBMIT = 426, 209
Listing = dict[str, tuple[int, bytes]]


class Changing(Trace):
    def __init__(self, follows: int = FOLLOWS_CHANGES, blind: int = 0) -> None:
        super().__init__(["user-share", "syscalls"])
        self.record(48, struct.pack("<6I", 1, 1, 0, blind, 0, follows))
        self.start(1, b"sh")
        self.start(2, b"tool", 1)
        self.objects = 100

    def attempt(self, op: int, path: str, second: str = "", mode: int = FILE, other: int = 0,
                flags: int = 0, thread: int = 1) -> None:
        self.now += MS
        self.record(CHANGE, struct.pack("<2Q4H16x", thread, 0, op, flags, mode, other)
                    + f"{path}\0{second}\0".encode())

    def conclude(self, error: int = 0, thread: int = 1) -> None:
        self.record(OUTCOME, struct.pack("<QI4x", thread, error))

    def change(self, op: int, path: str, second: str = "", **rest: int) -> None:
        self.attempt(op, path, second, **rest)
        self.conclude(thread=rest.get("thread", 1))

    def open(self, path: str, created: bool = False, mode: int = FILE) -> int:
        self.objects += 1
        self.record(49, struct.pack("<2Q3I2H", self.objects, 0, 0, 0, mode, 1, 0)
                    + path.encode() + b"\0")
        self.record(50, struct.pack("<2Q2i2I", 1, self.objects, 3, -1, 1, 2 | 8 * created))
        return self.objects

    def write(self, number: int) -> None:
        self.record(51, struct.pack("<4Q2I", 1, number, 0, 1, 0, 1))

    def listed(self, *options: str) -> list[tuple[str, ...]]:
        return [tuple(filter(None, (change["action"], change["path"], change["to"])))
                for change in as_json(self, "--changes", *options)["changes"]]


def take_listing(top: str) -> Listing:
    return {str(path): (path.stat().st_mode, b"" if path.is_dir() else path.read_bytes())
            for path in Path(top).rglob("*")}


def mode_of(path: str) -> int:
    return os.stat(path).st_mode if os.path.exists(path) else 0


def change_at_random(trace: Changing, top: str, random: Random, late: list[int]) -> None:
    """Whether a change is made is up to the kernel. Writes are told late, as the module does."""
    path, second = (os.path.join(top, *random.choices("abc", k=random.choice((1, 1, 2, 2, 3))))
                    for _ in range(2))
    mode, other, new_mode = mode_of(path), mode_of(second), random.choice((0o700, 0o755))
    op = random.choice((MAKE, MAKE, DELETE, RENAME, RENAME, MODE, -1, -1))
    try:
        if op == -1:
            with open(path, "ab") as file:
                file.write(random.randbytes(8))
            late.append(trace.open(path, not mode, mode_of(path)))
        elif op == MAKE:
            trace.attempt(op, path, mode=stat.S_IFDIR)
            os.mkdir(path)
        elif op == DELETE:
            trace.attempt(op, path, mode=mode)
            (os.rmdir if stat.S_ISDIR(mode) else os.unlink)(path)
        elif op == MODE:
            trace.attempt(op, path, mode=mode, other=stat.S_IFMT(mode) | new_mode)
            os.chmod(path, new_mode)
        elif path != second:
            trace.attempt(op, path, second, mode, other)
            os.rename(path, second)
        trace.conclude()
    except OSError as error:
        trace.conclude(error.errno)


def replay(before: Listing, after: Listing, changes: list[dict[str, Any]]) -> Listing:
    """Takes from `after` only what a change names, and asserts that the change is a true one."""
    moves = {c["path"]: c["to"] for c in changes if c["action"] in ("renamed", "deleted")}
    assert moves.keys() <= before.keys()
    files: Listing = {}
    arrived: Listing = {}
    for path, file in before.items():
        top = next((str(at) for at in (Path(path), *Path(path).parents)
                    if moves.get(str(at)) or str(at) == path and path in moves), None)
        if top is None:
            files[path] = file
        elif moves[top]:
            (arrived if top == path else files)[moves[top] + path[len(top):]] = file
    files |= arrived
    for change in changes:
        path, action = change["path"], change["action"]
        if action == "created" or action == "written" and change["replaced"]:
            assert (path in files) == change["replaced"], change
            files[path] = after[path]
        elif action == "written":
            assert after[path][1] not in (file[1] for file in before.values()), change
            files[path] = files[path][0], after[path][1]
        elif action == "mode":
            assert int(change["after"], 8) == stat.S_IMODE(after[path][0]), change
            files[path] = after[path][0], files[path][1]
    return files


def test_random_changes_lead_from_before_to_after() -> None:
    for seed in range(int(os.environ.get("ROUNDS", 60))):
        with tempfile.TemporaryDirectory() as top:
            random, trace = Random(seed), Changing()
            late: list[int] = []
            for _ in range(40):
                change_at_random(Changing(), top, random, [])
            before = take_listing(top)
            for _ in range(random.choice((10, 40, 160))):
                change_at_random(trace, top, random, late)
            for number in late:
                trace.write(number)
            report, after = as_json(trace.end(), "--changes"), take_listing(top)
            assert report["complete"] and replay(before, after, report["changes"]) == after, seed


def test_changes_count_in_the_order_in_which_they_began() -> None:
    trace = Changing()
    trace.attempt(RENAME, "/log", "/log.1", thread=2)
    trace.write(trace.open("/log", created=True))
    trace.conclude(thread=2)
    assert trace.end().listed() == [("renamed", "/log", "/log.1"), ("created", "/log"),
                                    ("written", "/log")]
    assert trace.listed("--program", "tool") == [("renamed", "/log", "/log.1")]
    assert [(row["action"], row["pid"], row["program"]) for row in as_csv(trace, "--changes")] == [
        ("renamed", "102", "tool"), ("created", "101", "sh"), ("written", "101", "sh")]


def test_text_has_a_line_for_each_path() -> None:
    trace = Changing()
    trace.write(trace.open("/etc/.new", created=True))
    trace.change(MODE, "/etc/.new", other=stat.S_IFREG | 0o600)
    trace.change(RENAME, "/etc/.new", "/etc/key", other=FILE)
    trace.change(TRUNCATE, "/log")
    trace.write(trace.open("/log"))
    trace.change(SYMLINK, "/bin/\x1b[2J", "../opt/tool", mode=stat.S_IFLNK)
    trace.change(DELETE, "/old", mode=FOLDER)
    trace.write(trace.open("/proc/7/comm"))
    trace.change(EXECUTE, "/bin/sh")
    trace.change(EXECUTE, "/bin/sh")
    lines = text(trace.end(), "--changes").splitlines()[1:]
    assert [" ".join(line.split()[2:]) for line in lines] == [
        "linked /bin/\\x1b[2J -> ../opt/tool", "replaced /etc/key, mode 0600", "rewritten /log",
        "deleted /old/", "executed /bin/sh \u00d72"]
    assert trace.listed()[0] == ("linked", "/bin/\\x1b[2J", "/opt/tool")
    assert "renamed /etc/.new to /etc/key" in text(trace, "--actions")
    assert "No file was changed." in text(Changing().end(), "--changes")


def test_a_container_has_its_own_paths() -> None:
    trace = Changing()
    trace.change(MAKE, "/data", mode=FOLDER)
    trace.record(ROOT, struct.pack("<Q2I", 2, 0, 41) + b"\0")
    trace.change(DELETE, "/data", mode=FOLDER, flags=ELSEWHERE)
    assert [(c["action"], c["root"]) for c in as_json(trace.end(), "--changes")["changes"]] == [
        ("created", None), ("deleted", "0:41:2")]


def expect_gap(trace: Trace, words: str, in_graph: bool = False) -> None:
    report = as_json(trace.end(), "--changes")
    assert report["complete"] is False and report["changes"] == []
    assert words in " ".join(report["gaps"]), report["gaps"]
    assert "No file" not in text(trace, "--changes")
    assert as_json(trace, "--graph")["complete"] is not in_graph


def test_complete_only_where_nothing_can_be_missing() -> None:
    expect_gap(Changing(follows=0), "did not record changes")
    assert as_json(Changing(follows=0).end(), "--actions")["complete"] is False
    expect_gap(Changing(blind=BLIND_TO_CHANGES), "no hook for changes")
    for flags in 0, UNSURE:
        trace = Changing()
        trace.attempt(DELETE, "/f", flags=flags)
        expect_gap(trace, "the outcome of 1 change, the first to /f")
    trace = Changing()
    trace.change(DELETE, "", flags=CUT)
    expect_gap(trace, "too long")
    trace = Changing()
    trace.attempt(DELETE, "/f")
    trace.lose(2)
    trace.conclude()
    expect_gap(trace, "lost 2 records", in_graph=True)
    trace = Changing()
    trace.exit(2, 0x8B)
    expect_gap(trace, "tool (pid 102) dumped core")
    for call, name in (IO_URING_ENTER, "io_uring"), (IO_SUBMIT, "AIO"):
        trace = Changing()
        trace.run(2, MS, {"syscalls": 1}, {call: 1})
        expect_gap(trace, f"tool (pid 102) used {name}", in_graph=True)


def test_absurd_changes_are_survived() -> None:
    random, trace = Random(1), Changing()
    for _ in range(4000):
        path, second = ("/".join(random.choices(["", "a", "b", ".."], k=random.randrange(4)))
                        for _ in range(2))
        trace.change(random.randrange(13), path, second, other=random.choice((0, FOLDER)),
                     flags=random.choice((0, 0, 0, 8, 16, 32, 64, 128)))
    assert trace.end().listed() and text(trace, "--changes") and text(trace, "--actions")


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
