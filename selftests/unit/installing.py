#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""make install and uninstall under DESTDIR. What needs a kernel is left to make test-install."""
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from support.traces import run_tests
from support.usage import TOP

UNIT = "lib/systemd/system/appfp-watch.service"
EXPECTED = {
    "bin/appfp", "bin/appfp-read", "include/appfp/mark.h", "include/appfp/trace.h", UNIT,
    "share/man/man1/appfp.1", "share/man/man1/appfp-read.1", "share/man/man4/appfp.4",
    "share/bash-completion/completions/appfp", "share/bash-completion/completions/appfp-read",
    "share/doc/appfp/start.rst", "share/doc/appfp/report.png",
}


def make(root: str, *words: str) -> subprocess.CompletedProcess[str]:
    """Takes the programs under test as they are, and has a umask that must not reach the files."""
    programs = Path(shutil.which("appfp") or "").parent
    return subprocess.run(
        ["make", "-s", "-C", TOP, "-o", "tools", f"BIN={programs}", f"DESTDIR={root}", "KDIR=/none",
         *words], env={"PATH": os.environ["PATH"]}, umask=0o077, capture_output=True, text=True)


def made(root: str, *words: str) -> None:
    done = make(root, *words)
    assert done.returncode == 0 and not done.stderr, done.stderr


def files(root: str | Path) -> set[str]:
    return {str(path.relative_to(root)) for path in Path(root).rglob("*") if not path.is_dir()}


def check_tools(prefix: Path) -> None:
    assert EXPECTED <= files(prefix), EXPECTED - files(prefix)
    for path in prefix.rglob("*"):
        executable = path.is_dir() or path.parent.name == "bin"
        assert path.stat().st_mode & 0o777 == (0o755 if executable else 0o644), path
    assert "exec /opt/x/bin/appfp-read " in (prefix / UNIT).read_text()
    for header in prefix.glob("include/appfp/*"):
        subprocess.run(["gcc", "-fsyntax-only", "-I", prefix / "include", header], check=True)


def test_tools_come_and_go() -> None:
    with tempfile.TemporaryDirectory(suffix=" x") as root:
        made(root, "install-tools", "PREFIX=/opt/x")
        assert all(name.startswith("opt/x/") for name in files(root))
        check_tools(Path(root, "opt/x"))
        Path(root, "opt/x/bin/other").touch()
        made(root, "uninstall", "PREFIX=/opt/x")
        assert files(root) == {"opt/x/bin/other"} and not list(Path(root).rglob("*appfp*"))


def test_nothing_is_installed_when_something_lacks() -> None:
    with tempfile.TemporaryDirectory() as root:
        assert "no kernel headers" in make(root, "install").stderr
        assert "python3-docutils" in make(root, "install-tools", "RST2MAN=none").stderr
        assert not os.listdir(root)


def test_module_leaves_every_kernel_but_stays_in_dkms() -> None:
    kept = {"lib/modules/b/updates/other.ko", "lib/modules/c/updates/dkms/appfp.ko"}
    with tempfile.TemporaryDirectory() as root:
        for name in *kept, "lib/modules/a/updates/appfp.ko", "lib/modules/b/updates/appfp.ko.xz":
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).touch()
        made(root, "uninstall")
        assert files(root) == kept


def test_dkms_sources_come_and_go() -> None:
    version = subprocess.check_output(["appfp", "--version"], text=True).split()[1]
    assert f"\n## {version}\n" in (TOP / "CHANGELOG.md").read_text()
    with tempfile.TemporaryDirectory() as root:
        made(root, "install-dkms")
        source = Path(root, f"usr/src/appfp-{version}")
        assert f'PACKAGE_VERSION="{version}"' in (source / "dkms.conf").read_text()
        assert files(source / "kmod") == files(TOP / "kmod")
        Path(root, "var/lib/dkms/appfp", version).mkdir(parents=True)
        assert "dkms remove" in make(root, "uninstall-dkms").stderr and source.exists()
        shutil.rmtree(Path(root, "var"))
        made(root, "uninstall-dkms")
        assert not source.exists()


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
