#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""A copy of <appfp/mark.h> serves alone, in C and in C++, and is harmless with no recording."""
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HEADER = Path(__file__).resolve().parents[2] / "uapi/appfp/mark.h"
COMPILERS = [["gcc", "-xc", "-std=c99"], ["g++", "-xc++", "-std=c++98"]]
STRICT = ["-O2", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-pedantic", "-Werror"]
PROGRAM = """#include "mark.h"
int main(void)
{
    errno = EDOM;
    appfp_mark_note("note");
    appfp_mark_phase("phase");
    appfp_mark_role("role");
    appfp_mark_progress(1);
    return errno != EDOM;
}
"""


def works(compiler: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as directory:
        shutil.copy(HEADER, directory)
        built = subprocess.run([*compiler, *STRICT, "-"], input=PROGRAM, text=True, cwd=directory)
        return not built.returncode and not subprocess.run(Path(directory, "a.out")).returncode


def main() -> int:
    results = [works(compiler) for compiler in COMPILERS]
    print(f"1..{len(results)}")
    for number, (compiler, passed) in enumerate(zip(COMPILERS, results), 1):
        print(f"{'ok' if passed else 'not ok'} {number} {compiler[0]}")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
