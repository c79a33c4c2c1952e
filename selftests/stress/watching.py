#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""MINUTES=N watching.py: in a guest, runs the watcher while tenants come and go, and prints TAP.

Each tenant is a new program in a new cgroup with a CPU quota. Every other one is a server.
The watcher's memory must be flat once its tables are full, which they are after half of the time.
"""
import itertools
import os
import socket
import subprocess
import time
from pathlib import Path

CGROUPS = Path("/sys/fs/cgroup")
WATCH = "appfp-read - --watch --metrics metrics --keep 30 -o kept"
TENANTS_PER_SECOND = 16
REQUESTS = 10
SAMPLES = 12
MOST_GROWTH_KILOBYTES = 500


def kilobytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().split("RssAnon:")[1].split()[0])


def run_tenant(listener: socket.socket, number: int) -> None:
    """It is cat, which answers on a socket, or else only runs into its quota."""
    program, cgroup = Path(f"tenant-{number}").resolve(), CGROUPS / f"tenant-{number:064}.scope"
    os.link("cat", program)
    cgroup.mkdir()
    (cgroup / "cpu.max").write_text("1000 10000")
    with socket.create_connection(listener.getsockname()) as client:
        with listener.accept()[0] as accepted:
            tenant = subprocess.Popen([program], stdin=accepted.fileno(), stdout=accepted.fileno())
        (cgroup / "cgroup.procs").write_text(str(tenant.pid))
        for _ in range(number % 2 * REQUESTS):
            client.send(b"?")
            client.recv(1)
    tenant.wait()
    cgroup.rmdir()
    program.unlink()


def churn(watcher: int, seconds: float) -> list[int]:
    """Returns the watcher's memory at even steps of the time."""
    listener, began = socket.create_server(("127.0.0.1", 0)), time.monotonic()
    sizes: list[int] = []
    for number in itertools.count():
        run_tenant(listener, number)
        time.sleep(max(0, began + number / TENANTS_PER_SECOND - time.monotonic()))
        if time.monotonic() - began >= seconds * (len(sizes) + 1) / SAMPLES:
            sizes.append(kilobytes(watcher))
            print(f"# {time.monotonic() - began:.0f} s, {number} tenants: {sizes[-1]} kB",
                  flush=True)
        if len(sizes) == SAMPLES:
            break
    return sizes


def main() -> None:
    subprocess.run(["sh", "-ec", f"""cp /bin/cat .; mkdir kept
        mountpoint -q {CGROUPS} || mount -t cgroup2 none {CGROUPS}
        echo +cpu >{CGROUPS}/cgroup.subtree_control"""], check=True)
    with open("/dev/appfp", "rb") as device:
        watcher = subprocess.Popen(WATCH.split(), stdin=device, stdout=subprocess.DEVNULL)
    print("1..2", flush=True)
    sizes = churn(watcher.pid, 60 * float(os.environ["MINUTES"]))
    is_flat = sizes[-1] - sizes[SAMPLES // 2 - 1] <= MOST_GROWTH_KILOBYTES
    print("ok" if is_flat else "not ok", "1 the watcher's memory is flat")
    is_watching = 'kind="throttled"' in Path("metrics").read_text() and watcher.poll() is None
    print("ok" if is_watching else "not ok", "2 the watcher has seen the quotas")
    watcher.terminate()
    watcher.wait()


if __name__ == "__main__":
    main()
