#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""--graph, --profile and --actions as their users meet them, and a ranking against progress."""
import os
import stat
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from xml.etree import ElementTree

from support.traces import MS, Trace, as_csv, as_json, read, run_tests, text

FILE, PIPE = 1, 2
READ, WRITE, PRCTL, IO_URING_ENTER = 0, 1, 157, 426
ROLE = 2
HOSTILE = '"\\N<b>&amp;&x;\x1b[2J\uffff'
SHOWN = '"\\N<b>&amp;&x;\\x1b[2J\\u{ffff}'


def define(trace: Trace, number: int, kind: int, name: str, mode: int = 0) -> None:
    trace.record(49, struct.pack("<2Q3I2H", number, 0, 0, 0, mode, kind, 0) + name.encode() + b"\0")


def move(trace: Trace, process: int, number: int, taken: int, given: int) -> None:
    trace.record(51, struct.pack("<4Q2I", process, number, taken, given, taken > 0, given > 0))


def mark(trace: Trace, thread: int, kind: int, words: bytes) -> None:
    trace.record(60, struct.pack("<Q2I", thread, kind, 0) + words + b"\0")


def pipeline(output: str = "/out") -> Trace:
    """sh runs seq | sort > output."""
    trace = Trace(["user-share", "syscalls"])
    trace.record(48, struct.pack("<6I", 1, 1, 0, 0, 0, 0))
    trace.start(1, b"sh")
    trace.start(2, b"seq", 1)
    trace.start(3, b"sort", 1)
    define(trace, 10, PIPE, "pipe:[7]")
    define(trace, 11, FILE, "/lib/libc.so")
    define(trace, 12, FILE, output)
    for row in (2, 11, 8, 0), (2, 10, 0, 60), (2, 10, 0, 40), (3, 10, 100, 0), (3, 12, 0, 90):
        move(trace, *row)
    mark(trace, 3, ROLE, b"sorter")
    trace.run(2, 2 * MS, {"syscalls": 3}, {READ: 1, WRITE: 2})
    trace.run(3, 3 * MS, {"syscalls": 5}, {READ: 4, IO_URING_ENTER: 1})
    trace.record(8, bytes(8))
    return trace


def test_graph_has_the_fixed_shape() -> None:
    trace = pipeline()
    graph = as_json(trace, "--graph")
    assert graph["complete"] is False and "io_uring" in graph["gaps"][0]
    assert as_json(trace, "--graph", "--program", "seq")["complete"] is True
    assert [(p["pid"], p["name"], p["joined_by"]) for p in graph["processes"]] == [
        (101, "sh", "root"), (102, "seq", "fork"), (103, "sort", "fork")]
    assert [(o["id"], o["kind"], o["name"]) for o in graph["objects"]] == [
        (10, "pipe", "pipe:[7]"), (11, "file", "/lib/libc.so"), (12, "file", "/out")]
    keys = ("pid", "object", "read_bytes", "written_bytes")
    edges = [(102, 11, 8, 0), (102, 10, 0, 100), (103, 10, 100, 0), (103, 12, 0, 90)]
    assert [tuple(edge[key] for key in keys) for edge in graph["edges"]] == edges
    assert [tuple(int(row[key]) for key in keys)
            for row in as_csv(trace, "--graph") if row["object"]] == edges
    trace.lose(1)
    assert as_json(trace, "--graph", "--program", "seq")["complete"] is False
    assert "Not complete: the recording lost 1 record." in text(trace, "--graph", "--pid", "102")


def test_tree_folds_unless_all() -> None:
    tree = text(pipeline(), "--graph")
    assert "pipe:[7]: wrote 100 B; with sort 103" in tree and "libc" not in tree
    assert "/lib/libc.so: read 8 B" in text(pipeline(), "--graph", "--all")


def test_tree_names_what_was_read_but_for_libraries_and_the_like() -> None:
    named = {"/etc/shadow": 0o640, "/home/ann/.ssh/id_rsa": 0o644, "/data/input": 0o644,
             "/usr/lib/tool/token": 0o600, "/src/private": 0o600}
    folded = ["/etc/ld.so.cache", "/usr/lib/locale/C.utf8/LC_CTYPE", "/opt/libtool.so.1",
              *(f"/src/part{number}.c" for number in range(30))]
    settings = [f"/etc/setting{number}" for number in range(30)]
    trace = pipeline()
    for number, name in enumerate([*named, *folded, *settings], 20):
        define(trace, number, FILE, name, stat.S_IFREG | named.get(name, 0o644))
        move(trace, 2, number, 1, 0)
    tree = text(trace, "--graph")
    assert [name for name in [*named, *folded] if name in tree] == list(named)
    assert "/src/part*.c \u00d730" in tree and "read 69 files" in tree


def test_profile() -> None:
    trace = pipeline()
    profile = as_json(trace, "--profile")
    sort = profile["processes"][2]
    assert (sort["parent"], sort["cpu_ns"], sort["unseen"]) == (101, 3 * MS, ["io_uring"])
    assert sort["syscalls"] == sort["threads"][0]["syscalls"] == {"read": 4, "io_uring_enter": 1}
    assert sort["threads"][0]["role"] == "sorter"
    pipe = profile["objects"][0]
    assert (pipe["users"], pipe["read_bytes"]) == ([102, 103], 100)
    assert [row["syscalls:read"] for row in as_csv(trace, "--profile")
            if row["component"] == "thread"] == ["0", "1", "4"]
    assert "io_uring is not counted" in text(trace, "--profile")


def test_without_discovery() -> None:
    trace = Trace(["user-share"])
    trace.start(1, b"sh")
    trace.start(2, b"cat", 1)
    mark(trace, 0, 0, b"=deploy")
    for view in "--graph", "--profile", "--actions":
        table = text(trace, view)
        assert "cat" in table and "--discover" in table
        assert as_json(trace, view)["complete"] is False
    assert as_json(trace, "--profile")["processes"][0]["syscalls"] is None
    assert as_json(trace, "--actions")["actions"][-1]["mark"] == "=deploy"
    assert [row["action"] for row in as_csv(trace, "--actions")] == ["exec", "fork", "exec", "note"]


def test_picture_is_private_and_its_names_are_text() -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, picture = Path(folder, "trace"), Path(folder, "graph.svg")
        source.write_bytes(pipeline("/" + HOSTILE + "\x01" * 4000).data)
        source.chmod(0o640)
        picture.touch(0o644)
        subprocess.run(["appfp-read", source, "--graph", "-o", picture], check=True)
        assert stat.S_IMODE(picture.stat().st_mode) == 0o600
        assert sorted(os.listdir(folder)) == ["graph.svg", "trace"]
        lines = ElementTree.parse(picture).iter("{http://www.w3.org/2000/svg}text")
        assert "/" + SHOWN + "\\x01" * 4000 in "".join(line.text or "" for line in lines)


def test_refusals() -> None:
    for options in ("--dot", "--json"), ("-o", "a.png"), ("-",):
        done = read(pipeline().data, "--graph", *options)
        assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (2, b"", 1), done
    for view in "--graph", "--profile", "--actions", "--changes":
        done = read(pipeline().data, view, "--json", "--pid", "9")
        assert (done.returncode, done.stdout) == (1, b"") and b"nothing matches" in done.stderr


def test_deep_chain_of_forks() -> None:
    trace = Trace(["user-share"])
    for thread in range(1, 20001):
        trace.start(thread, b"sh", thread - 1)
    lines = text(trace, "--graph").splitlines()
    assert max(map(len, lines)) < 200 and "at depth 19999" in lines[19999]


def test_random_facts_are_survived() -> None:
    random = Random(1)
    trace = pipeline()
    for _ in range(4000):
        words = [random.choice((0, 0, 1, 1, 2, 3, 10, 11, 1 << 32 | 1, 1 << 48 | 1 << 16 | 2))
                 for _ in range(random.choice((3, 8, 13, 41)))]
        trace.record(random.randrange(43, 62), struct.pack(f"<{len(words)}Q", *words))
    for view in "--graph", "--profile", "--actions", "--changes":
        assert as_json(trace, view)["damaged"] > 0
        assert "\x1b" not in text(trace, view)
    assert text(trace, "--graph", "--dot", "--all").endswith("}\n")


def test_sparse_progress_finds_what_slows_it() -> None:
    """A unit takes 8 ms, or 24 ms while the program faults, so most slices have none."""
    random = Random(1)
    trace = Trace(["progress", "faults", "noise", "syscalls"])
    trace.start(1, b"app")
    done = 0.0
    for index in range(1000):
        slow = index // 50 % 2
        units = int(done + 5 / (24 if slow else 8)) - int(done)
        done += 5 / (24 if slow else 8)
        trace.run(1, 5 * MS, {"progress": units, "faults": 500 * slow + random.randrange(99),
                              "noise": random.randrange(99), "syscalls": units},
                  {PRCTL: units} if units else {})
    [program] = as_json(trace, "--rank")["programs"]
    faults, noise = program["events"]
    assert program["reference_total"] == int(done)
    assert faults["name"] == "faults" and faults["high"] < -0.3
    assert noise["low"] < 0 < noise["high"]


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
