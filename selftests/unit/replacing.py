#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Which files appfp-read replaces, and which it refuses to."""
import json
import os
import signal
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from support.traces import START, run_tests
from support.workload import FOLDER, command, enrolled, saved

TRACE = saved("trace", command(100).data)
LIBRARY = enrolled("job", command(100))
# Each takes the file's name next.
VIEWS = {
    "a timeline": ["--timeline", "-o"],
    "a report": ["--report", "-o"],
    "a graph": ["--graph", "-o"],
    "a fingerprint": ["--fingerprint", "--name", "job", "-o"],
    "a file of metrics": ["--watch", LIBRARY, "--metrics"],
}


def place(data: bytes | None = None, name: str = "out.svg") -> Path:
    """In a folder of its own. Only --graph minds what a name ends in."""
    path = Path(tempfile.mkdtemp(dir=FOLDER.name), name)
    if data is not None:
        path.write_bytes(data)
    return path


def write(view: str, path: Path, *options: str) -> bytes:
    subprocess.run(["appfp-read", TRACE, *VIEWS[view], path, *options], check=True,
                   capture_output=True)
    assert os.listdir(path.parent) == [path.name]
    return path.read_bytes()


def refused(path: Path, cause: str, *arguments: str | Path, stdin: int | None = None) -> None:
    """Unless it is given, standard input never ends: so the refusal comes before the work."""
    before = path.read_bytes(), os.listdir(path.parent)
    endless, writer = os.pipe()
    done = subprocess.run(["appfp-read", *arguments], stdin=stdin or endless, text=True,
                          capture_output=True, timeout=60)
    os.close(endless)
    os.close(writer)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done
    assert cause in done.stderr, done
    assert (path.read_bytes(), os.listdir(path.parent)) == before


def test_only_the_same_kind_is_replaced() -> None:
    outputs = {view: write(view, place(b"")) for view in VIEWS}
    outputs["a trace"] = Path(TRACE).read_bytes()
    for view, options in VIEWS.items():
        for kind, data in outputs.items():
            path = place(data)
            if kind == view:
                os.utime(path, (0, 0))
                write(view, path)
                assert path.stat().st_mtime
            else:
                refused(path, f"it is {kind}, not {view};", "-", *options, path)


def test_files_of_other_tools_need_force() -> None:
    picture = subprocess.run(["dot", "-Tsvg"], input=b"digraph mine {a}", capture_output=True)
    for view, name, data in (
            ("a timeline", "t.json", b'{"displayTimeUnit":"ns","traceEvents":[\n{"name":"x"}]}'),
            ("a report", "index.html", b"<!DOCTYPE html>\n<title>Home</title>\n"),
            ("a graph", "mine.svg", picture.stdout),
            ("a fingerprint", "job.fp", b'{"name": "job"}'),
            ("a file of metrics", "node.prom", b"# HELP backups_total Backups.\n")):
        path = place(data, name)
        refused(path, f"is not {view} from appfp", "-", *VIEWS[view], path)
        assert write(view, path, "--force") != data


def test_a_fingerprint_is_replaced_only_by_its_own_program() -> None:
    """However it has been reformatted."""
    other = json.loads(Path(LIBRARY).read_text()) | {"name": "other"}
    path = place(json.dumps(dict(reversed(other.items()))).encode("utf-8-sig"))
    enrol = ["-", *VIEWS["a fingerprint"], str(path)]
    refused(path, "the fingerprint of other, not of job", *enrol)
    refused(path, "the fingerprint of other, not of job", *enrol, "--add", "--force")
    write("a fingerprint", path, "--name", "other")
    assert json.loads(write("a fingerprint", path, "--force"))["name"] == "job"


def test_an_input_is_never_replaced() -> None:
    path = place(Path(TRACE).read_bytes())
    hard, soft = place(), place()
    os.link(path, hard)
    soft.symlink_to(path)
    for options in VIEWS.values():
        for source, output in (path, hard), (soft, path), (path, soft):
            refused(output, "it is an input", source, "--force", *options, output)
        with path.open() as file:
            refused(path, "standard input", "-", "--force", *options, path, stdin=file.fileno())


def test_a_library_is_an_input() -> None:
    path = place(Path(LIBRARY).read_bytes(), "job.fp")
    refused(path, "it is an input", "-", "--force", "--report", "--match", path.parent, "-o", path)
    refused(path, "it is an input", "-", "--force", "--watch", path, "--metrics", path)
    refused(path, "it is an input", path, "--fingerprint", "--add", "-o", path)


def test_a_name_of_255_bytes() -> None:
    for view in VIEWS:
        path = place(name="n" * 251 + ".svg")
        assert write(view, path) and write(view, path)


def reading(view: str, path: Path) -> subprocess.Popen[bytes]:
    """It has read more than a pipe holds, so it has begun its file."""
    reader = subprocess.Popen(["appfp-read", "-", *VIEWS[view], path], stdin=subprocess.PIPE,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert reader.stdin
    reader.stdin.write(command(100).data + struct.pack("<HHIQ", 6, 16, 0, START) * 10000)
    reader.stdin.flush()
    return reader


def test_sigkill_leaves_nothing() -> None:
    path = place()
    with reading("a timeline", path) as reader:
        reader.kill()
        reader.communicate()
    assert reader.returncode == -signal.SIGKILL and not os.listdir(path.parent)


def test_a_file_that_appears_meanwhile_is_kept() -> None:
    path = place()
    with reading("a report", path) as reader:
        path.write_text("notes")
        assert b"is not a report" in reader.communicate()[1]
    assert reader.returncode == 1 and path.read_text() == "notes"


def test_messages_stay_out_of_the_file() -> None:
    """The warning about the loss has no standard error to go to."""
    trace, path = command(100), place()
    trace.lose(1)
    subprocess.run(["sh", "-c", 'appfp-read - --report -o "$0" >&- 2>&-', path], input=trace.data)
    assert path.read_text().startswith("<!DOCTYPE html>")


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
