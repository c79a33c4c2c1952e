# SPDX-License-Identifier: GPL-2.0-only
"""The counts that a CPU would give for planted shares of its cycles, and inputs made of them."""
import json
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any, NamedTuple

from .traces import MS, Trace, read

Rates = Mapping[str, float]  # each event's count per cycle


class Shares(NamedTuple):
    memory: float
    branch: float
    frontend: float
    core: float

    @property
    def work(self) -> float:
        return 1 - sum(self)


MEMORY = Shares(0.58, 0.06, 0.08, 0.10)
BRANCH = Shares(0.08, 0.40, 0.12, 0.10)


def skylake(planted: Shares) -> dict[str, float]:
    """Four slots a cycle. Memory waits for DRAM for 70% of its stalls, and 10% for each cache."""
    memory = planted.memory
    return {"instructions": 4 * planted.work, "cycles": 1,
            "uops_retired.retire_slots": 4 * planted.work,
            "uops_issued.any": 4 * planted.work + 3 * planted.branch,
            "int_misc.recovery_cycles": planted.branch / 4,
            "idq_uops_not_delivered.core": 4 * planted.frontend,
            "cycle_activity.stalls_total": memory + planted.core / 2,
            "exe_activity.1_ports_util": planted.core / 4,
            "exe_activity.2_ports_util": planted.core / 4 / planted.work,
            "cycle_activity.stalls_mem_any": memory, "cycle_activity.stalls_l1d_miss": 0.9 * memory,
            "cycle_activity.stalls_l2_miss": 0.8 * memory,
            "cycle_activity.stalls_l3_miss": 0.7 * memory}


def perf_stat(rates: Rates, spell: Callable[[str], str] = str) -> bytes:
    """Six intervals of a billion cycles each."""
    return "".join(f"{second}.000000000;{round(rate * 1e9)};;{spell(event)};1000000000;100.00;;\n"
                   for second in range(1, 7) for event, rate in rates.items()).encode()


def rotating(slices: Iterable[Rates], seed: int = 1, others: int = 0) -> Trace:
    """Three events a turn, in a new order on each lap, beside others that only take turns.

    The clock wanders, so that rates per second would be wrong.
    """
    random, rows = Random(seed), list(slices)
    names = [*rows[0], *(f"other{number}" for number in range(others))]
    trace, lap = Trace(names), list[str]()
    trace.start(1, b"app")
    for rates in rows:
        lap = lap or random.sample(names[2:], len(names) - 2)
        turn, lap, cycles = names[:2] + lap[:3], lap[3:], random.uniform(5e6, 15e6)
        trace.run(1, 5 * MS, {event: round(cycles * rates.get(event, 0.01)) for event in turn})
    trace.exit(1, 0)
    return trace.end()


def ranked(data: bytes | bytearray, *options: str) -> Any:
    done = read(bytes(data), "--rank", "--json", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["programs"][0]


def shares_of(entry: Any) -> dict[str, float]:
    """A part, such as DRAM, is there under its own name."""
    kinds = entry["bottlenecks"]
    return ({kind["kind"]: kind["share"] for kind in kinds}
            | {part["name"]: part["share"] for kind in kinds for part in kind["parts"]})


def words(data: bytes | bytearray, *options: str) -> str:
    """The text, with its lines joined."""
    done = read(bytes(data), *options)
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.decode().split())
