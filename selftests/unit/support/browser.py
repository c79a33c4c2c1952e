# SPDX-License-Identifier: GPL-2.0-only
"""Drives one page of headless Chromium, through the DevTools protocol on a pair of pipes."""
import base64
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]
KEYS = {"Tab": 9, "Enter": 13, "End": 35, "Home": 36, "ArrowRight": 39, "ArrowDown": 40}
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Browser:
    """`problems` has what the page wrote to the console, threw, or was refused."""

    def __init__(self) -> None:
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >&2', "sh", *FLAGS,
             f"--user-data-dir={self.profile.name}", *["--no-sandbox"] * (os.geteuid() == 0)],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)
        self.unread = b""
        self.calls = 0
        self.arrived = False
        self.problems: list[Any] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log":
            self.call(f"{domain}.enable")

    def close(self) -> None:
        """Chromium ends when its pipe does."""
        self.process.communicate()
        self.profile.cleanup()

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 20)
            assert more, "chromium has ended, or is not on PATH"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        self.arrived |= message.get("method") == "Page.frameStoppedLoading"
        if message.get("method") in ("Runtime.consoleAPICalled", "Runtime.exceptionThrown",
                                     "Log.entryAdded"):
            self.problems.append(message["params"])
        return message

    def call(self, method: str, **params: object) -> Any:
        assert self.process.stdin
        self.calls += 1
        session = {} if method.startswith("SystemInfo.") else self.session
        request = {"id": self.calls, "method": method, "params": params, **session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.calls:
            pass
        assert "result" in message, message
        return message["result"]

    def value(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, awaitPromise=True,
                           returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector: str, expression: str = "e.textContent") -> Any:
        """The expression's value for each element `e`, once the page has been drawn."""
        return self.value(f"{TWO_FRAMES}.then(() => Array.from("
                          f"document.querySelectorAll({json.dumps(selector)}), e => {expression}))")

    def look(self, width: int = 1280, height: int = 900, dark: bool = False) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}])

    def navigate(self, method: str, **params: object) -> None:
        """Makes the call, and waits for the new document or for the move within this one."""
        self.arrived = False
        self.call(method, **params)
        while not self.arrived:
            self.receive()
        self.value(TWO_FRAMES)

    def open(self, page: Path, fragment: str = "") -> None:
        self.navigate("Page.navigate", url=page.absolute().as_uri() + fragment)

    def reload(self) -> None:
        self.navigate("Page.reload")

    def go(self, steps: int) -> None:
        """-1 is the Back button, and 1 is Forward."""
        history = self.call("Page.getNavigationHistory")
        self.navigate("Page.navigateToHistoryEntry",
                      entryId=history["entries"][history["currentIndex"] + steps]["id"])

    def click(self, selector: str) -> None:
        """With the mouse, so that it fails where something else lies on top."""
        [(x, y)] = self.each(selector, """{
            e.scrollIntoView({block: "center"});
            const box = e.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2]; }""")
        for kind in "mouseMoved", "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, key: str) -> None:
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=KEYS[key],
                      text="\r" * (key == "Enter"))

    def screenshot(self) -> bytes:
        self.value(TWO_FRAMES)
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
