# SPDX-License-Identifier: GPL-2.0-only
"""upstream.py PORT SECONDS: a web server that sleeps for that long before each answer."""
import socket
import sys
import time

with socket.create_server(("127.0.0.1", int(sys.argv[1]))) as server:
    while True:
        with server.accept()[0] as connection:
            connection.recv(4096)
            time.sleep(float(sys.argv[2]))
            connection.sendall(b"HTTP/1.0 200 OK\r\nContent-Length: 3\r\n\r\nok\n")
