#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The page's flame graph, in Chromium, on traces whose stacks are known."""
import sys
from random import Random

import page
from page import HOSTILE, SHOWN, check_page, show, words
from report import PAGE
from support.browser import Browser
from support.stacks import Stacked, job
from support.traces import run_tests
from support.waits import Waiting

browser: Browser


def widths() -> dict[str, int]:
    """Each box's, in percent of the graph."""
    return dict(browser.each("#flame .boxes button", """[e.textContent,
        Math.round(100 * e.offsetWidth / e.parentNode.offsetWidth)]"""))


def box(label: str) -> str:
    return f'#flame .boxes [title^="{label}"]'


def test_widths_and_colours() -> None:
    show(job())
    assert widths() == {"all": 100, "job": 100, "main": 100, "compress": 30, "parse": 20,
                        "read": 10, "vfs_read": 10, "copy_to_user": 10, "commit": 50,
                        "fdatasync": 50, "vfs_fsync": 50, "schedule": 50}
    assert browser.each(box("main") + " i", "[e.className, e.style.width]") == [
        ["kind-code", "40%"], ["kind-syscall", "10%"], ["kind-disk", "50%"]]
    assert browser.each("#flame .kernel") == ["vfs_read", "copy_to_user", "vfs_fsync", "schedule"]
    browser.look(400)
    assert browser.value("document.documentElement.scrollWidth") <= 400
    assert widths()["commit"] == 50


def test_zoom_with_the_mouse_and_the_keys() -> None:
    show(job())
    browser.click(box("parse"))
    assert widths() == {"all": 100, "job": 100, "main": 100, "parse": 100, "read": 50,
                        "vfs_read": 50, "copy_to_user": 50}
    assert words("#flame .reading") == (
        "parse: 40 ms, 20% of the working time (own code 50%, system calls 50%)")
    browser.click(box("main"))
    for key in "ArrowDown", "ArrowRight", "ArrowRight", "Enter":
        browser.press(key)
    assert widths()["commit"] == 100 and "parse" not in widths()
    browser.click("#flame .reset")
    assert widths()["commit"] == 50
    check_page()


def test_search_counts_a_stack_once() -> None:
    show(job())
    browser.click("#flame input")
    browser.call("Input.insertText", text="READ")
    assert browser.each("#flame .found") == ["read", "vfs_read"]
    assert words("#flame .status").endswith("20 ms, 10% of the working time.")


def test_a_cause_narrows_the_graph() -> None:
    show(job())
    browser.click("#tree .row:has(.kind-disk) button")
    assert set(widths().items()) == {(name, 100) for name in (
        "all", "job", "main", "commit", "fdatasync", "vfs_fsync", "schedule")}
    assert words("#flame .status") == "Only disk: fdatasync: 100 ms, 50% of the working time. "
    browser.click("#flame [value=code]")
    assert widths() == {"all": 100, "job": 100, "main": 100, "compress": 75, "parse": 25}
    browser.click("#flame [value=code]")
    assert widths()["commit"] == 50
    check_page()


def test_many_stacks_keep_their_time_in_a_small_page() -> None:
    random, trace = Random(1), Stacked()
    trace.start(1, HOSTILE)
    for _ in range(2000):
        trace.work(1, ";".join(f"f{random.randrange(60)}" for _ in range(20)), 1)
    trace.work(1, "main;k:" + "x" * 5000, 2000)
    flame = show(trace.end())["programs"][0]["spent"]["flame"]
    assert sum(ns for *_, ns in flame["ends"]) == 4e9 and PAGE.stat().st_size < 400_000
    assert {name: width for name, width in widths().items() if width > 10} == {
        "all": 100, SHOWN: 100, "main": 50, "x" * 120 + "…": 50}
    assert "[small calls]" in widths()


def test_no_graph_without_samples() -> None:
    trace = Waiting()
    trace.start(1, b"job")
    trace.step(1, 10 ** 8)
    show(trace.end())
    assert browser.each("#flame", "e.hidden") == [True] and not browser.each("#tree button")


if __name__ == "__main__":
    browser = page.browser = Browser()
    status = run_tests(globals())
    browser.close()
    sys.exit(status)
