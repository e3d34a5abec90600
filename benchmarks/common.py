"""What the benchmarks share."""

import json
import time
from collections.abc import Callable, Iterator
from typing import Any

import httpx
import numpy as np

Query = dict[str, Any]

DEMO_METHODS = ("mw2", "semi-automatic", "ev", "l2")
rng = np.random.default_rng()  # unseeded on purpose: no run has seen these observations before


def fresh() -> Query:
    theta1, theta2 = rng.uniform(-2, 2, 2).round(3).tolist()
    return {"theta1": theta1, "theta2": theta2, "seed": int(rng.integers(2**32))}


def timed(work: Callable[..., Any], *arguments: Any) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def timed_lines(client: httpx.Client, path: str, query: Query) -> Iterator[tuple[float, Any]]:
    """Each line of a reply that was really computed, with the seconds until it had arrived."""
    began = time.perf_counter()
    with client.stream("GET", f"/api/{path}", params=query) as reply:
        if not reply.raise_for_status().headers["server-timing"].startswith("compute"):
            raise RuntimeError("a cached reply must not count")
        arrivals = [(time.perf_counter() - began, line) for line in reply.iter_lines()]
    return ((seconds, json.loads(line)) for seconds, line in arrivals)


def last_line(client: httpx.Client, path: str, query: Query) -> tuple[float, Any]:
    return list(timed_lines(client, path, query))[-1]


def spread(seconds: list[float]) -> str:
    return f"{1000 * np.median(seconds):,.0f} ms (slowest of {len(seconds)}: {1000 * max(seconds):,.0f})"


def say(what: str, figure: str) -> None:
    print(f"{what:<58} {figure}", flush=True)
