#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""appfp-read's shares are within 0.1 point of perf's own formulas, which Python evaluates."""
import re
import sys
from collections.abc import Mapping
from random import Random

from support import perf_tables
from support.pipeline import perf_stat, ranked, shares_of
from support.traces import run_tests

NAME = re.compile(r"(?<![\w.])(?!(?:if|else|min|max|d_ratio)\b)[#a-zA-Z](?:[\w.@]|\\.)*")
INTEL = {"memory": "tma_memory_bound", "core": "tma_core_bound", "frontend": "tma_frontend_bound",
         "branch": "tma_bad_speculation", "latency": "tma_fetch_latency",
         "mispredictions": "tma_branch_mispredicts"}
LEVELS = {"L1": "tma_l1_bound", "L2": "tma_l2_bound", "L3": "tma_l3_bound",
          "DRAM": "tma_dram_bound", "stores": "tma_store_bound"}
# The range of an event's count per cycle, by the first pattern that its name matches.
RANGES = [(r"(cpu_clk_unhalted.(thread|core)|ls_not_halted_cyc|cpu_cycles)$", 1, 1),
          (r"thread_any", 1.2, 1.6), (r"one_thread_active", 0.005, 0.01), (r"ref_xclk", 0.02, 0.02),
          (r"stalls_total", 0.5, 0.6), (r"stalls_mem_any|bound_on_loads", 0.4, 0.5),
          (r"stalls_l1d_miss", 0.3, 0.4), (r"stalls_l2_miss", 0.2, 0.3),
          (r"stalls_l3_miss|ports_util|load_not_complete", 0.1, 0.2), (r"not_complete", 0.3, 0.6),
          (r"uops_issued|de_src_op_disp", 1.1, 1.3), (r"retire_slots|ex_ret_ops", 0.8, 1),
          (r"cycles_0_uops|cmask=0x|mispredict|fetch-lat", 0.02, 0.05),
          (r"not_delivered|no_ops_from|fe.bound|bad-spec|mem-bound", 0.4, 0.6),
          (r"be.bound|retiring", 1.2, 1.8), (r"", 0.005, 0.02)]


class Perf:
    """Evaluates a CPU's metrics, and makes up a count for each event that they ask for."""

    def __init__(self, folder: str, unit: str, counts: Mapping[str, float], seed: int) -> None:
        self.metrics = {entry["MetricName"]: entry["MetricExpr"]
                        for entry in perf_tables.entries(folder)
                        if "MetricExpr" in entry and entry.get("Unit", unit) == unit}
        self.constants = {"#SMT_on": 0.0, "#core_wide": 1.0, "#has_pmem": 0.0,
                          "duration_time": 6.0} | dict(counts)
        self.counts = {name: count for name, count in counts.items() if name[0] != "#"}
        self.random = Random(seed)

    def value(self, name: str) -> float:
        if name in self.metrics:
            formula = re.sub(r"strcmp_cpuid_str\(0x410fd493\)[^^]*\^ 1", "#mended",
                             self.metrics[name])
            return float(eval(NAME.sub(lambda match: f"value({match[0]!r})", formula),
                              {"value": self.value, "d_ratio": lambda a, b: a / b}))
        if name[0] == "#" or name == "duration_time":
            return self.constants[name]
        event = re.sub(r"^cpu\w*@([^,]*)@$", r"\1", name.replace("\\", "").lower())
        event = event.replace("@", "/")
        low, high = next(row[1:] for row in RANGES if re.search(row[0], event))
        return 6 * round(1e9 * self.counts.setdefault(event, self.random.uniform(low, high)))

    def ours(self) -> dict[str, float]:
        return shares_of(ranked(perf_stat({"instructions": 1} | self.counts)))


def compare(truth: Mapping[str, float], ours: Mapping[str, float]) -> None:
    assert all(0 < share < 1 for share in truth.values()), truth
    assert all(abs(ours[name] - share) < 0.001 for name, share in truth.items()), (truth, ours)


def check(folder: str, names: Mapping[str, str], counts: Mapping[str, float] = {},
          unit: str = "cpu") -> None:
    """perf's levels are stalled cycles, which appfp scales to add up to memory's share."""
    for seed in range(5):
        perf = Perf(folder, unit, counts, seed)
        truth = {name: perf.value(metric) for name, metric in names.items()}
        if names is INTEL:
            levels = {name: perf.value(metric) for name, metric in LEVELS.items()}
            truth |= {name: truth["memory"] * share / sum(levels.values())
                      for name, share in levels.items()}
        compare(truth, perf.ours())


def slots(width: int) -> dict[str, float]:
    parts = {"fe-bound": 0.15, "bad-spec": 0.1, "retiring": 0.3, "be-bound": 0.45}
    return {"topdown.slots": width} | {f"topdown-{name}": width * part
                                       for name, part in parts.items()}


def test_skylake() -> None:
    for folder in "x86/skylake", "x86/skylakex", "x86/cascadelakex":
        check(folder, INTEL)
        check(folder, INTEL, {"#SMT_on": 1, "cpu_clk_unhalted.thread_any": 1.9})
        check(folder, INTEL, {"#core_wide": 0, "cpu_clk_unhalted.one_thread_active": 0.018})


def test_ice_lake_to_emerald_rapids() -> None:
    for folder in "x86/icelake", "x86/icelakex", "x86/tigerlake":
        check(folder, INTEL, slots(5))
    for folder in "x86/sapphirerapids", "x86/emeraldrapids":
        check(folder, INTEL, slots(6))


def test_programmable_events_give_what_the_metrics_register_does() -> None:
    programmable = {"topdown.slots": "topdown.slots_p", "topdown-retiring": "uops_retired.slots",
                    "topdown-fe-bound": "idq_uops_not_delivered.core",
                    "topdown-be-bound": "topdown.backend_bound_slots",
                    "topdown-mem-bound": "topdown.memory_bound_slots",
                    "topdown-br-mispredict": "topdown.br_mispredict_slots"}
    for folder, width in ("x86/icelakex", 5), ("x86/sapphirerapids", 6):
        perf = Perf(folder, "cpu", slots(width) | {"cycles": 1}, 1)
        truth = {name: perf.value(metric) for name, metric in INTEL.items()}
        del perf.counts["topdown-bad-spec"]
        perf.counts = {programmable.get(name, name): count for name, count in perf.counts.items()}
        compare(truth, perf.ours())


def test_alder_lake() -> None:
    check("x86/alderlake", INTEL, slots(6), "cpu_core")
    check("x86/alderlake", {"frontend": "tma_frontend_bound", "backend": "tma_backend_bound",
                            "branch": "tma_bad_speculation", "latency": "tma_ifetch_latency",
                            "mispredictions": "tma_branch_mispredicts"},
          {"topdown_fe_bound.frontend_latency": 0.2}, "cpu_atom")


def test_zen() -> None:
    both = {"frontend": "frontend_bound", "branch": "bad_speculation"}
    stalls = "de_no_dispatch_per_slot.backend_stalls"
    check("x86/amdzen4", both | {"memory": "backend_bound_memory", "core": "backend_bound_cpu",
                                 "latency": "frontend_bound_latency",
                                 "mispredictions": "bad_speculation_mispredicts"}, {stalls: 4.3})
    check("x86/amdzen5", both | {"memory": "backend_bound_by_memory",
                                 "core": "backend_bound_by_cpu",
                                 "latency": "frontend_bound_by_latency",
                                 "mispredictions": "bad_speculation_from_mispredicts"},
          {stalls: 6.3})


def test_neoverse() -> None:
    """The first is an N2 from before r0p3, which counts one empty slot too many in each cycle."""
    for width, excess in (5, 1), (5, 0), (8, 0):
        perf = Perf("arm64/arm/neoverse-n2-v2", "cpu", {
            "#slots": width, "#mended": 1 - excess, "op_spec": 0.3 * width,
            "op_retired": 0.25 * width, "stall_slot": 0.7 * width + excess,
            "stall_slot_frontend": 0.2 * width + excess, "stall_slot_backend": 0.5 * width}, 1)
        truth = {name: perf.value(metric) / 100 for name, metric in (
            ("frontend", "frontend_bound"), ("backend", "backend_bound"),
            ("branch", "bad_speculation"))}
        compare(truth, perf.ours())


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
