#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""perf's named metrics in --rank, from a list and from a trace."""
import json
import struct
import sys
from typing import Any

from bottleneck_formulas import Perf
from support import perf_tables
from support.pipeline import MEMORY, perf_stat, ranked, rotating, skylake, words
from support.traces import read, run_tests
from support.workload import saved

EVENT = {"EventName": "e", "Encoding": "cpu/event=1/"}
RATES = {"instructions": 2, "cycles": 1, "cycles:k": 0.25, "loads": 0.5}
OWN = [{"MetricName": name, "MetricExpr": formula, "ScaleUnit": scale, "MetricGroup": group}
       for name, formula, scale, group in [
           ("ipc", "INST_RETIRED.ANY / CPU_CLK_UNHALTED.THREAD", "", "Top"),
           ("kernel", "CPU_CLK_UNHALTED.THREAD_P:k / CPU_CLK_UNHALTED.THREAD", "100%", "Top;Os"),
           ("user", "cycles:u / cycles", "100%", "Os"),
           ("speed", "loads / duration_time", "1e-6M/s", ""),
           ("lacking", "ipc * stores", "", ""), ("circle", "1 + circle", "", ""),
           ("broken", "1 +", "", "")]]


def listing(metrics: list[dict[str, str]]) -> tuple[str, str]:
    return "--perf-list", saved("list.json", json.dumps([EVENT, *metrics]).encode())


def values(entry: Any) -> dict[str, Any]:
    return {metric["name"]: metric["reason"] or metric["value"] for metric in entry["metrics"]}


def test_a_list_gives_each_metric_that_has_its_events() -> None:
    assert values(ranked(perf_stat(RATES), *listing(OWN))) == {"ipc": 2, "kernel": 25, "speed": 500}
    assert "kernel 25 % 25 to 25 speed 500 M/s" in words(perf_stat(RATES), "--rank", *listing(OWN))
    assert "metrics" not in ranked(perf_stat(RATES))


def test_a_metric_that_is_asked_for_says_what_it_lacks() -> None:
    asked = "--perf-metrics", "os,lacking,circle,broken"
    assert values(ranked(perf_stat(RATES), *listing(OWN), *asked)) == {
        "kernel": 25, "user": "it needs cycles:u", "lacking": "it needs stores",
        "circle": "its formula has no value here", "broken": "the formula ends too early"}


def test_wrong_options_get_one_line() -> None:
    for options, status, message in [
            (("--perf-metrics", "ipc"), 2, b"needs --perf-list"),
            ((*listing(OWN), "--perf-metrics", "ipx"), 1, b"no metric or group 'ipx'"),
            (("--perf-list", saved("bad.json", b"[")), 1, b"perf list -j")]:
        done = read(perf_stat(RATES), "--rank", *options)
        assert (done.returncode, done.stderr.count(b"\n")) == (status, 1), done
        assert message in done.stderr, done


def test_a_trace_carries_its_metrics() -> None:
    trace = rotating([skylake(MEMORY)] * 100)
    for helper, text in (0, b"dram\0stalls / cycles\x00100%\0\0"), (
            1, b"stalls\0cycle_activity.stalls_l3_miss\0\0\0"):
        trace.record(0x8012, struct.pack("<II", helper, 0) + text)
    [metric] = ranked(trace.data)["metrics"]
    assert (metric["name"], metric["unit"]) == ("dram", "%") and abs(metric["value"] - 40.6) < 0.01


def test_perf_s_own_metrics_have_the_values_that_python_gives_them() -> None:
    """Those are left out that ask about the machine, as with #num_packages."""
    for folder in "x86/skylakex", "x86/sapphirerapids", "x86/amdzen4":
        perf, truth = Perf(folder, "cpu", {"cycles": 1, "instructions": 1}, 1), {}
        metrics = [entry for entry in perf_tables.entries(folder) if "MetricExpr" in entry]
        for name in perf.metrics:
            try:
                truth[name] = perf.value(name)
            except (KeyError, NameError, SyntaxError, TypeError, ZeroDivisionError):
                continue
        plain = [{key: entry[key] for key in ("MetricName", "MetricExpr")} for entry in metrics]
        ours = values(ranked(perf_stat(perf.counts), *listing(plain)))
        wrong = {name: (value, ours.get(name)) for name, value in truth.items()
                 if name not in ours or abs(ours[name] - value) > 1e-4 * abs(value) + 1e-6}
        assert len(truth) > 70 and not wrong, (folder, len(truth), wrong)


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
