"""A worker's side of the pipe: answer one request after another, each under limits."""

import gc
import io
import math
import os
import pickle
import resource
import select
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rave.core.errors import RaveError
from rave.tools import system

OUT_OF_MEMORY = 12
"""The exit status of a worker that has no memory left."""
_LARGE_REQUEST_SECONDS = 0.5
_SECONDS_BETWEEN_COLLECTIONS = 5
_IDLE_SECONDS = 3


@dataclass(frozen=True)
class Order:
    request: Any
    cpu_seconds: float
    """The worker is killed if the request takes longer."""


@dataclass(frozen=True)
class Reply:
    result: Any
    """The answer, or the `RaveError` that stands in its place."""
    cpu_seconds: float
    """All that the worker and its children have used since it started."""


def own_cpu_seconds() -> float:
    """Of this process and its finished children."""
    own = resource.getrusage(resource.RUSAGE_SELF), resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(each.ru_utime + each.ru_stime for each in own)


def serve(
    answer: Callable[[Any], object],
    memory_bytes: int,
    recursion_limit: int,
    memory: int = resource.RLIMIT_AS,
) -> None:
    """Until standard input ends."""
    orders, replies = io.BufferedReader(io.FileIO(0)), sys.stdout.buffer
    sys.stdout = sys.stderr
    sys.setrecursionlimit(recursion_limit)
    system.limit_memory(memory, memory_bytes, OUT_OF_MEMORY)
    system.lower_limit(resource.RLIMIT_CORE, 0)
    gc.freeze()
    gc.set_threshold(100_000, 20, 20)
    collected = own_cpu_seconds()
    try:
        while orders.peek(1):
            started = own_cpu_seconds()
            pickle.dump(_reply(answer, pickle.load(orders)), replies)
            replies.flush()
            now = own_cpu_seconds()
            is_large = now - started > _LARGE_REQUEST_SECONDS
            if is_large or now - collected > _SECONDS_BETWEEN_COLLECTIONS:
                # The next request is to have all the memory, but often there is none.
                if select.select([orders], [], [], _IDLE_SECONDS)[0] and not orders.peek(1):
                    break
                gc.collect()
                collected = now
    except MemoryError:
        os._exit(OUT_OF_MEMORY)  # there may be no room for a reply


def _reply(answer: Callable[[Any], object], order: Order) -> Reply:
    used = system.cpu_seconds_against_limit()
    system.lower_limit(resource.RLIMIT_CPU, math.ceil(used + order.cpu_seconds))
    try:
        result = answer(order.request)
    except RaveError as error:
        result = error
    return Reply(result, own_cpu_seconds())
