# SPDX-License-Identifier: GPL-2.0-only
"""clients.py PORT CLIENTS PAUSE REQUEST: the clients all ask at once, and then pause, for ever."""
import contextlib
import socket
import sys
import time


def ask(port: int, count: int, pause: float, request: bytes) -> None:
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(socket.create_connection(("127.0.0.1", port)))
                   for _ in range(count)]
        while True:
            for client in clients:
                client.sendall(request)
            if not all(client.recv(1 << 16) for client in clients):
                return
            time.sleep(pause)


while True:
    with contextlib.suppress(ConnectionError):
        ask(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]), sys.argv[4].encode())
    time.sleep(0.1)
