#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""--report's page, in Chromium."""
import base64
import math
import os
import re
import struct
import sys
from itertools import combinations
from random import Random
from statistics import linear_regression
from typing import Any

from cause_views import chain
from discovery_views import mark, pipeline
from report import NOTE, PAGE, PHASE, floats, machine, named, perf_stat, planted, report
from support.browser import Browser
from support.pipeline import BRANCH, MEMORY, rotating, skylake
from support.traces import MS, Trace, as_json, read, run_tests
from support.waits import CALL, WAIT4, Wait, Waiting, disk, neighbour
from support.workload import EVENTS, FOLDER, command, enrolled, saved, without_pmu, work
from symbols import Sampled

HOSTILE = b"</script><img src=x onerror=alert(1)><!--'\"&amp;@DATA@\x01\x1b\xff\xe2\x80\xae"
SHOWN = "</script><img src=x onerror=alert(1)><!--'\"&amp;@DATA@\\x01\\x1b\\xff\\u{202e}"
browser: Browser


def show(trace: Trace | bytes, *options: str) -> Any:
    data = report(trace, *options)
    browser.look()
    browser.open(PAGE)
    check_page()
    return data


def check_page() -> None:
    [page] = browser.each("body", "e.outerHTML.split('<script')[0]")
    problems, browser.problems = browser.problems, []
    assert not problems, problems
    assert not re.search(r"NaN|undefined|Infinity|\[object|>null", page), page


def words(selector: str) -> str:
    return " ".join(browser.each(selector))


def test_the_page_shows_the_bottleneck_and_each_phase_s() -> None:
    show(rotating([skylake(MEMORY)] * 600 + [skylake(BRANCH)] * 200))
    assert words("h1").startswith("app: Memory takes 4"), words("h1")
    assert re.search("DRAM.*usual remedy.*Phase AMemory takes 58%.*Phase BBranch misprediction",
                     words("#cycles")), words("#cycles")
    names = browser.each("#ranking .name")
    assert names.index("uops_retired.retire_slots") > names.index("cycle_activity.stalls_total")
    show(planted())
    assert browser.each("#cycles", "e.hidden") == [True]


def test_plots_are_per_cycle_where_the_ranking_is() -> None:
    """The clock varies fourfold. Per cycle, one phase has 2 instructions and the other 0.5."""
    trace = Trace(["instructions", "cycles", "misses"])
    trace.start(1, b"job")
    for index in range(200):
        cycles, slow = 4_000_000 * (1 + index % 4), index >= 100
        trace.run(1, 5 * MS, {"instructions": cycles // 2 if slow else 2 * cycles, "cycles": cycles,
                              "misses": cycles // (100 if slow else 1000)})
    [program] = show(trace)["programs"]
    points = floats(named(program, "misses")["plot"]["points"])
    assert set(zip(points[::4], points[1::4])) == {(1e6, 2e9), (1e7, 5e8)}
    assert "this event per cycle" in words("#event svg text")
    for part in "taken as instructions per cycle", "2/cycle", "0.5/cycle", "misses (×10)":
        assert part in words("body"), part


def test_scatter_shows_where_a_rare_event_occurred() -> None:
    """One slice in 500 has faults and a call of fsync, and is slow. All of them call read."""
    random = Random(4)
    trace = Trace(["instructions", "faults", "syscalls"])
    trace.start(1, b"job")
    rates, speeds = [], []
    for index in range(6000):
        faults = random.randrange(20, 40) * (index % 500 == 7)
        speed = random.randrange(6_000_000, 10_000_000) - 100_000 * faults
        trace.run(1, 5 * MS, {"instructions": speed, "faults": faults, "syscalls": 5 + faults},
                  {0: 5, 74: faults} if faults else {0: 5})
        rates.append(200 * faults)
        speeds.append(200 * speed)
    [program] = show(trace)["programs"]
    for name in "faults", "syscalls:fsync":
        plot = named(program, name)["plot"]
        assert sorted(filter(None, floats(plot["points"])[::4])) == sorted(filter(None, rates))
        slope, intercept = linear_regression(rates, speeds)
        assert math.isclose(plot["slope"], slope) and math.isclose(plot["intercept"], intercept)
        browser.open(PAGE, f"#event={name}")
        places = browser.each("#event circle", "e.cx.baseVal.value")
        assert sum(place > min(places) for place in places) == 12
        assert len(browser.each("#event circle.ring")) >= 10
        assert "It occurred in 12 of the 6,000 slices" in words("#event")
    check_page()


def test_answer_comes_first() -> None:
    trace = planted()
    trace.lose(7)
    show(trace)
    assert words("h1") == "job runs slower when misses is frequent"
    ran, moves, trust, missing = browser.each("#answer dd")
    assert "2.00 s on a CPU" in ran and "95% interval" in trust and "400 slices" in trust
    assert "misses" in moves and not re.search("uops|fills|noise", moves)
    assert "lost 7 records" in missing and "2 events did not open or had no turn" in missing
    assert "its records are missing" in words("#run .legend")
    assert browser.each("#ranking label .who") == ["misses+1", "uopsrestates", "noise"]
    misses = named(as_json(trace, "--rank")["programs"][0], "misses")
    for kind, ends in ("bar", (misses["r"], 0)), ("interval", (misses["low"], misses["high"])):
        [(left, width)] = browser.each(f"#ranking [value=misses] ~ .track .{kind}",
                                       "[e.style.left, e.style.width].map(parseFloat)")
        assert math.dist((left / 50 - 1, (left + width) / 50 - 1), ends) < 1e-4


def test_what_is_left_out_is_said() -> None:
    """A stalled slice takes four intervals. 72 of them beside 200 others are 59% of the time."""
    for stalled, said in (0, "Every event was counted."), (1, " 2% "), (72, " 59% "):
        random = Random(6)
        trace = Trace(["instructions", "misses"])
        trace.start(1, b"job")
        for index in range(200 + stalled):
            trace.run(1, (20 if index < stalled else 5) * MS,
                      {"instructions": random.randrange(10 ** 6, 10 ** 7), "misses": index % 9})
        show(trace.end())
        missing = browser.each("#answer dd")[3]
        assert said in missing and ("leaves out" in missing) == (stalled > 0), missing
        assert bool(words("#answer .warning")) == (stalled == 72) == ("No record" not in missing)
        assert "records are missing" not in words("#run")


def test_fitted_line_meets_the_points_per_cycle() -> None:
    """The clock changes at every slice, and one slice in 50 has no count of cycles."""
    random = Random(7)
    trace = Trace(["instructions", "cycles", "misses"])
    trace.start(1, b"job")
    for index in range(1000):
        cycles, slow = random.randrange(4, 20) * 10 ** 6, index >= 500
        trace.run(1, 5 * MS, {"instructions": cycles // 2 if slow else 2 * cycles,
                              "misses": cycles // (100 if slow else 5000),
                              **({"cycles": cycles} if index % 50 else {})})
    [program] = show(trace)["programs"]
    assert "instructions per cycle, which was 1.2" in words("#answer")
    assert "second" not in words("#run, #event svg") and browser.each(".heat .name") == ["misses"]
    [(x1, y1, x2, y2)] = browser.each(".fit", "[e.x1, e.y1, e.x2, e.y2].map(c => c.baseVal.value)")
    places = browser.each("#event circle", "[e.cx, e.cy].map(c => c.baseVal.value)")
    assert places and all(abs(y1 + (x - x1) * (y2 - y1) / (x2 - x1) - y) < 1 for x, y in places)
    assert set(floats(named(program, "misses")["plot"]["rates"])) == {2e5, 1e7}
    browser.each(".lanes", "e.focus()")
    browser.press("Home")
    assert browser.each(".readout div div") == ["instructions: 2/cycle", "misses: 2e-4/cycle"]


def test_user_share_over_time_is_that_of_the_total() -> None:
    """A tick comes about every 250 microseconds, so half of the briefer slices have one."""
    trace = Trace(["user-share", "page-faults"])
    trace.start(1, b"job")
    for _ in range(300):
        trace.run(1, 4 * MS, {"page-faults": 0}, ticks=(16, 0))
        for index in range(8):
            trace.run(1, MS // 8, {"page-faults": 9}, ticks=(0, index % 2))
    [program] = show(trace)["programs"]
    assert {round(share, 2) for share in floats(program["run"]["reference"])} == {0.8}
    assert "80% of it in user mode" in words("#answer")


def test_choosing_an_event() -> None:
    show(planted())
    assert words("#event h2") == words("#series .name") == "misses"
    assert len(browser.each("#event circle")) == 400 and "Folded in" in words("#event")
    browser.click("#ranking [value=uops]")
    assert words("#event h2") == words("#series .name") == "uops"
    browser.press("ArrowDown")
    assert words("#event h2") == "noise" and browser.each(".heat :checked", "e.value") == ["noise"]
    browser.press("Tab")
    browser.press("Enter")
    assert browser.each("#ranking .follower .name") == ["fills"]
    browser.click(".heat [value=late]")
    assert "Not ranked" in words("#event") and len(browser.each("#series .uncounted")) == 1
    browser.each(".lanes", "e.focus()")
    for key, reading in ("Home", "late: not counted"), ("End", "late: 0/s"):
        browser.press(key)
        assert reading in words(".readout")
    check_page()


def choice() -> tuple[int, str]:
    """The chosen program's place and the chosen event, once all parts of the page agree on them."""
    [place] = browser.each("#programs :checked", "Number(e.value)")
    [name] = browser.each("#programs label:has(:checked) .name")
    event = words("#event h2")
    assert words("h1").startswith(name + " "), (name, words("h1"))
    assert browser.each("#ranking :checked, .heat :checked", "e.value") == [event, event]
    assert words("#series .name") == event
    check_page()
    return place, event


def follow_link(fragment: str) -> None:
    """As one who was sent the link, and has not seen the page."""
    browser.navigate("Page.navigate", url="about:blank")
    browser.open(PAGE, fragment)


def test_history_keeps_the_choice() -> None:
    show(machine(3))
    first = choice()
    browser.click("#programs [value='1']")
    second = choice()
    browser.click("#ranking label:nth-child(2) input")
    third = choice()
    assert (first[0], second[0], third[0]) == (0, 1, 1) and second != third
    browser.navigate("Page.navigate", url="about:blank")
    for steps, expected in (-1, third), (-1, second), (-1, first), (1, second), (1, third):
        browser.go(steps)
        assert choice() == expected
    browser.reload()
    assert choice() == third
    browser.click("#programs [value='0']")
    assert choice() == first


def test_walk_with_keys_is_one_step_back() -> None:
    show(machine(4))
    browser.click("#programs [value='1']")
    for place in 2, 3:
        browser.press("ArrowDown")
        assert choice()[0] == place
    for steps, place in (-1, 1), (1, 3):
        browser.go(steps)
        assert choice()[0] == place


def test_links_to_sections_keep_the_choice() -> None:
    def is_at_ranking() -> bool:
        return bool(browser.each("#ranking", "Math.round(e.getBoundingClientRect().top)") == [60])

    show(machine(3))
    browser.look(height=400)
    browser.click("#programs [value='2']")
    chosen = choice()
    link = "nav [data-section=ranking]"
    [fragment] = browser.each(link, "e.hash")
    for _ in range(2):
        browser.click(link)
        assert choice() == chosen and is_at_ranking()
        browser.value("scrollTo(0, 0)")
    browser.reload()
    assert choice() == chosen and not is_at_ranking()
    follow_link(fragment)
    assert choice() == chosen and is_at_ranking()
    follow_link("#ranking")
    assert choice()[0] == 0 and is_at_ranking()


def test_link_holds_any_name() -> None:
    """Two of the programs have one name, and the event is folded into another's row."""
    odd = "a&event=b #%2+\u00e9"
    twin = Trace(["user-share", "page-faults"])
    twin.start(1, odd.encode())
    twin.run(1, 5 * MS, {"page-faults": 3}, ticks=(1, 1))
    show(planted(name=odd.encode(), event=odd), saved("twin.bin", twin.data),
         saved("hostile.bin", planted(300, HOSTILE, odd).data))
    assert browser.each("#programs .name") == [odd, SHOWN, odd]
    for place, event in (2, "page-faults"), (1, odd), (0, odd):
        browser.click(f"#programs [value='{place}']")
        follow_link(browser.value("location.hash"))
        assert choice() == (place, event) and not words("#unknown")
    browser.click("#ranking button")
    browser.click("#ranking [value=fills]")
    follow_link(browser.value("location.hash"))
    assert choice() == (0, "fills")


def test_unknown_name_in_the_address_is_said() -> None:
    show(machine(3))
    _, event = choice()
    for fragment, place, said in [
            ("#program=p9", 0, "The program in the address is not on this page. It shows p1 "),
            ("#program=p2&nth=2", 0, "The program in"), ("#program=%E0%&nth=length", 0, "The prog"),
            ("#program=p2&nth=length", 0, "The program in"), ("#%&&=&section=%00", 0, ""),
            ("#program=p2&event=__proto__", 1, f"The event in the address is not on this page. "
             f"It shows {event} ")]:
        browser.open(PAGE, fragment)
        assert choice() == (place, event) and words("#unknown").startswith(said), fragment
        assert bool(said) == bool(words("#unknown"))
    browser.click("#programs [value='2']")
    assert choice()[0] == 2 and not words("#unknown")


def test_heat_map_leaves_out_what_was_not_counted() -> None:
    show(planted())
    assert words("#run .flag") == "job" and words("#run .letter") == "A B A B"
    pixels = "[...e.getContext('2d').getImageData(0, 0, e.width, 1).data]"
    [light] = browser.each("[value=late] ~ canvas", pixels)
    assert light[3::4] == [0] * 200 + [255] * 200
    browser.look(dark=True)
    [dark] = browser.each("[value=late] ~ canvas", pixels)
    assert dark[3::4] == light[3::4] and dark[-2] < 80 < 200 < light[-2]
    check_page()


def check_nothing_is_clipped() -> None:
    """No box hides or scrolls a part of its content, and no text leaves the screen."""
    clipped = browser.each("html, main *, header *", """e.clientWidth && !e.closest(".picture") &&
        (e.tagName === "HTML" || getComputedStyle(e).overflowX !== "visible") &&
        (e.scrollWidth > e.clientWidth + 1 || e.matches(".name") && e.scrollHeight > e.clientHeight)
        && e.textContent.slice(0, 80)""")
    assert not any(clipped), list(filter(None, clipped))
    for left, right in browser.each("svg text", "[e.getBoundingClientRect()].flatMap("
                                    "box => [box.left, box.right])"):
        assert 0 <= left <= right <= browser.value("innerWidth")


def test_narrow_screen_clips_nothing() -> None:
    long = "a-name-that-goes-on-and-on-" * 3
    sampled = Sampled()
    sampled.data[sampled.data.index(struct.pack("<QII", 5 * MS, 1, 1)) + 12] = 7
    sampled.sample(1)
    for trace, options in [(planted(name=long.encode(), event=long), ()), (without_pmu(200), ()),
                           (planted(), (saved(long, planted(name=long.encode()).data),)),
                           (pipeline("/" + long), ()), (sampled, ("--symbols", FOLDER.name))]:
        show(trace, *options)
        browser.look(400)
        browser.each("details", "e.open = true")
        check_nothing_is_clipped()
    show(machine(3))
    browser.look(400)
    assert all(browser.each("#programs .aside", "e.offsetHeight"))
    assert "95% interval" in browser.value("document.getElementById('event').innerText")


def test_each_mark_has_its_label() -> None:
    """A few close marks have their texts, and many have their numbers in the list."""
    for count in 3, 30:
        trace = Trace(EVENTS)
        trace.start(1, b"job")
        work(trace, 1, 100)
        for number in range(count):
            mark(trace, 1, NOTE, b"the cache is warm %d" % number)
            work(trace, 1, 1 + number % 3)
        show(trace)
        for width in 1280, 400:
            browser.look(width)
            labels = browser.each("#run .flag")
            boxes = browser.each("#run .flag", "e.getBoundingClientRect().toJSON()")
            assert not any(a["y"] == b["y"] and a["right"] > b["left"] and b["right"] > a["left"]
                           for a, b in combinations(boxes, 2))
            check_nothing_is_clipped()
            if count == 3:
                assert labels == [f"the cache is warm {number}" for number in range(3)]
                continue
            ends = [[int(end) for end in label.split("\u2013")] for label in labels]
            assert [n for end in ends for n in range(end[0], end[-1] + 1)] == [*range(1, 31)]
            assert browser.each("#marks[open] tr:last-child td")[::3] == [
                "30", "the cache is warm 29"]
        check_page()


def test_counts_of_events_agree() -> None:
    random = Random(8)
    trace = Trace(["instructions", "misses", "zero", "syscalls", "never", "broken"])
    trace.start(1, b"job")
    for _ in range(200):
        calls = {number: random.randrange(1, 99) for number in range(20)}
        trace.run(1, 5 * MS, {"instructions": random.randrange(10 ** 6, 10 ** 7), "zero": 0,
                              "misses": random.randrange(999), "syscalls": sum(calls.values())},
                  calls)
    show(trace.end())
    assert "Ranked: 2 of the 4 counted events and 20 system calls, 22 in all" in words("#ranking")
    assert "Events4, against" in words("#recording") and "among 22" in words("#answer")
    browser.click("#ranking button")
    assert len(browser.each("#ranking label")) == 22 and not re.search(r"\d", words("button"))
    server = Trace(["user-share", "replies", "page-faults"], implied=True)
    server.start(1, b"db")
    for _ in range(200):
        server.run(1, 5 * MS, {"replies": random.randrange(1, 99),
                               "page-faults": random.randrange(99)}, ticks=(10, 10), service_ns=MS)
    show(server.end())
    assert "move with repliesRanked: 1 of the 2 counted" in words("#ranking")
    assert "Events2, against" in words("#recording")


def script(name: bytes = b"saver") -> Waiting:
    """A shell runs a program that computes for 0.5 s, and then one that syncs for 1.5 s."""
    trace = Waiting()
    trace.start(1, b"sh")
    trace.start(2, b"packer", 1)
    for _ in range(100):
        trace.step(2, 4 * MS, neighbour(MS, name))
    trace.exit(2, 0)
    mark(trace, 1, PHASE, b"save")
    trace.start(3, name, 1)
    for _ in range(150):
        trace.step(3, MS, disk(9 * MS))
    trace.exit(3, 0)
    trace.hang(1, Wait(2000 * MS, CALL, WAIT4))
    return trace.end()


def is_on_first_screen(selector: str) -> bool:
    return bool(browser.each(selector, "e.offsetHeight > 0 && "
                             "e.getBoundingClientRect().bottom < innerHeight") == [True])


def test_first_screen_says_where_the_time_went() -> None:
    show(script())
    assert words("h1").startswith("sh spent 68% of its working time blocked on disk, in fdatasync")
    assert all(map(is_on_first_screen, ["#tree", "#causes", "#members"]))
    assert browser.each("#tree .depth1", "[...e.children].map(cell => cell.textContent)")[0] == [
        "disk: fdatasync", "", "68%", "1.35 s", "150 \u00d7 9 ms, worst 9 ms"]
    assert browser.each("#tree .bar", "[e.className, parseFloat(e.style.width)]") == [
        ["bar kind-disk", 67.5], ["bar kind-code", 27.5], ["bar kind-neighbour", 5]]
    assert browser.each("#members .name") == ["saver", "packer", "sh"]
    assert browser.each("#members .aside") == [
        "90% blocked on disk, in fdatasync", "80% in its own code", "idle"]
    assert words("#tree .next code").startswith("appfp record") and "ranking" not in words("h1, h2")
    assert words("#causes .flag") == "save"
    assert browser.each("#causes .legend > span") == ["own code", "neighbour", "disk"]
    # The colour at half the height of one thread, before the mark and after it.
    assert browser.each("#causes .layer", """[0.12, 0.6].map(at => e.isPointInFill(
        new DOMPoint(at * e.getBBox().width, 100)))""") == [[True, True], [True, False],
                                                            [True, False]]


def test_causes_over_a_short_part() -> None:
    columns = show(script(), "--from", "1.5", "--to", "1.6")["programs"][0]["spent"]["columns"]
    assert (columns["start_ns"], columns["width_ns"]) == (1500 * MS, MS)
    assert floats(columns["kinds"][-1]["threads"])[10:20] == [1] * 9 + [0]
    assert "1.54 s" in browser.each("#causes text")


def test_machine_opens_with_what_is_short() -> None:
    trace = chain()
    for thread in range(4, 9):
        trace.start(thread, b"p%d" % thread)
        trace.step(thread, MS)
    show(trace)
    opening = words("h1")
    assert opening.startswith("The machine is short of disk") and "db suffers" in opening
    assert words("#tree h2").startswith("db spent 75%") and is_on_first_screen("#tree")
    browser.click("#programs [value='1']")
    assert words("#tree h2").startswith("client spent 80%") and words("h1") == opening
    assert "Meanwhile db" in words("#tree") and len(browser.each("#programs label")) == 4
    assert browser.each("#programs .legend > span") == ["own code", "neighbour", "disk", "peer"]
    follow_link("#program=p8")
    assert words("#programs label:has(:checked) .name") == "p8" == words("#tree h2").split()[0]
    check_page()


def test_first_screen_warns_of_loss() -> None:
    trace = script()
    trace.lose(7)
    show(trace)
    assert "lost 7 records" in words("#answer .warning")


def test_causes_fit_a_narrow_screen() -> None:
    for trace in chain(), script(HOSTILE):
        show(trace)
        browser.look(400)
        check_nothing_is_clipped()
    assert SHOWN[:16] in words("#tree") and SHOWN in words("#members")
    assert not browser.each("img")


def test_other_inputs() -> None:
    show(without_pmu(200))
    assert words("h1") == "job has no ranking" and "A PMU is needed" in words("#answer")
    assert "syscalls:read" in words("#ranking") and not browser.each(".interval")
    show(perf_stat())
    assert "runs slower when misses" in words("h1") and "perf stat" in words("#recording")
    show(perf_stat().replace(b",100000000,100.00,,", b""))
    assert "elapsed time stands in" in words("#answer")
    show(Trace(EVENTS))
    assert "Nothing ran" in words("#answer")
    show(machine(20))
    assert len(browser.each("#programs label")) == 16 and "and 4 more" in words("#programs")
    browser.click("#programs [value='15']")
    assert words("h1") == "p16 has no ranking" and "too short" in words("#answer")
    check_page()


def test_match() -> None:
    library = os.path.dirname(enrolled("known", command()))
    show(command(), "--match", library)
    assert "job matches known" in words("#match")
    for name, status in ("known", 0), ("other", 3):
        assert read(command().data, "--report", "-o", str(PAGE), "--match", library,
                    "--expect", name).returncode == status


def test_hottest_functions() -> None:
    trace = Sampled()
    # The recording's flags, which say that it has addresses and mappings.
    trace.data[trace.data.index(struct.pack("<QII", 5 * MS, 1, 1)) + 12] = 7
    for thread in 1, 1, 2, 1:
        trace.sample(thread)
    show(trace, "--symbols", FOLDER.name)
    assert browser.each("#functions td")[1:4] == ["75.0%", "3", "busy"]
    assert "lib,\\x1b.so" in words("#functions")
    assert browser.each("#functions .bar", "e.style.width") == ["75%", "25%"]


def test_bottleneck_shows_among_events_that_come_with_progress() -> None:
    """They rise far more than the speed does, and so keep their places above it."""
    random = Random(3)
    names = [f"e{number}" for number in range(30)]
    trace = Trace(["instructions", "stalls", *names])
    trace.start(1, b"job")
    for _ in range(300):
        speed = random.randrange(1000, 2000)
        trace.run(1, 5 * MS, {"instructions": speed, "stalls": random.randrange(2000, 3500) - speed,
                              **{name: max(0, speed - random.randrange(500, 1400))
                                 for name in names}})
    [program] = show(trace)["programs"]
    assert program["events"][-1]["name"] == "stalls" and "slower when stalls" in words("h1")
    assert browser.each("#ranking .later .name") == ["stalls"] == browser.each(".heat .later .name")


def test_names_are_text() -> None:
    show(planted(name=HOSTILE, event="<b>@SCRIPT@</b>"))
    assert words("h1") == f"{SHOWN} runs slower when <b>@SCRIPT@</b> is frequent"
    assert SHOWN in words("#run details") and not browser.each("img, main b")
    browser.look(360)
    assert browser.each("html", "e.scrollWidth <= e.clientWidth") == [True]
    trace = pipeline("/</script></text><script>alert(1)</script>\x1b")
    trace.start(4, HOSTILE, 1)
    picture = base64.b64decode(show(trace)["graph"]["svg"])
    assert b"&lt;/script&gt;" in picture and b"<script" not in picture and b"<img" not in picture
    assert browser.each("img", "e.naturalWidth > 100") == [True]
    assert SHOWN in words("#graph pre") and SHOWN in words("#profile")
    assert "pipe:[7]: wrote 100 B" in words("#graph pre") and "sorter" in words("#profile")
    assert len(browser.each("script")) == 2


def test_policy_stops_what_is_slipped_in() -> None:
    report(planted())
    PAGE.write_text(PAGE.read_text().replace(
        "<main>", "<main><script>window.slipped = 1</script><img src=report.html>"))
    browser.open(PAGE)
    problems, browser.problems = browser.problems, []
    assert browser.value("window.slipped") is None and browser.each("h1")
    assert sum("Content Security Policy" in str(problem) for problem in problems) == 2


if __name__ == "__main__":
    browser = Browser()
    status = run_tests(globals())
    browser.close()
    sys.exit(status)
