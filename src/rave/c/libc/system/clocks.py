"""Clocks, and waiting."""

from calendar import timegm
from dataclasses import dataclass
from typing import Any

from rave.c.checked.weaknesses import Weakness
from rave.c.libc.state.process import Process
from rave.c.libc.state.registry import primitive
from rave.c.machine import terms
from rave.c.machine.operations import UNLIMITED
from rave.c.machine.terms import Value

_WALL, _UPTIME, _PROCESSOR = range(3)
_SECOND = 10**9
_NOW = 1_800_000_000
_LONGEST_STEP = 3600
_LONGEST_UPTIME = 2**31
_MOST_READINGS = 80
_STARTS = {
    _WALL: (timegm((2023, 1, 1, 0, 0, 0)), timegm((2031, 1, 1, 0, 0, 0)) - 1, _NOW),
    _UPTIME: (0, _LONGEST_UPTIME, 1000),
    _PROCESSOR: (0, _LONGEST_STEP, 0),
}


@dataclass
class _Clock:
    seconds: Value
    nanoseconds: Value = 0
    slept: Value = 0
    """In nanoseconds, since the last reading."""
    is_absolute: bool = False
    """Whether its mere value can matter, as the processor's time does, which starts near zero."""

    def state(self) -> Any:
        return (self.seconds, self.nanoseconds) if self.is_absolute else None


@dataclass
class _Readings:
    first_way: tuple[int, int]
    """The clock and the unit of the first."""
    variables: int = 0
    """Of those that were taken in that way."""
    are_mixed: bool = False

    def state(self) -> Any:
        return self.are_mixed


def _clock(process: Process, which: int) -> _Clock | None:
    clock = process.parts.get(f"clock {which}")
    return clock if isinstance(clock, _Clock) else None


@primitive("__rave_tick")
def _tick(process: Process, which: Value, unit: Value, fraction: Value) -> Value:
    """The seconds of a clock. The rest goes to `fraction`, in units of so many nanoseconds."""
    path, which, unit = process.path, terms.concrete(which), terms.concrete(unit)
    clock = _clock(process, which)
    is_free = path.count("ticks") < _MOST_READINGS
    part: Value = path.fresh("fraction", 0, _SECOND // unit - 1, 0) if is_free else 0
    if clock is None:
        start = path.fresh("start", *_STARTS[which])
        if which == _UPTIME:
            path.assume((start + 1) * _SECOND > process.slept)
            path.doubt(start, lambda: start > 0)
        clock = process.parts[f"clock {which}"] = _Clock(start, is_absolute=which == _PROCESSOR)
    elif is_free:
        clock.seconds += _step(process, clock, which, part * unit + unit - 1)
    else:
        path.leave_out(f"other times after the first {_MOST_READINGS}")
        clock.seconds += 2 + terms.bounds(clock.slept)[1] // _SECOND
    clock.nanoseconds, clock.slept = part * unit, 0
    _drift(process, which, clock)
    seconds = clock.seconds
    moment = seconds * _SECOND + clock.nanoseconds
    path.note(lambda: f"finds the clock at {_told(seconds, part, unit)}", False, about=moment)
    _doubt_agreement(process, which, unit, moment)
    if fraction:
        process.memory.store(fraction, 8, 8, part)
    return seconds


def _doubt_agreement(process: Process, which: int, unit: int, moment: Value) -> None:
    """Each clock runs on its own here, and forgets a fine reading when a coarse one is taken."""
    path, readings = process.path, process.parts.setdefault("readings", _Readings((which, unit)))
    assert isinstance(readings, _Readings)
    readings.are_mixed |= readings.first_way != (which, unit)
    if readings.are_mixed:
        path.doubt(moment, lambda: not path.rests_on() & readings.variables)
    elif isinstance(moment, terms.Term):
        readings.variables |= moment.variables


def _told(seconds: Value, part: Value, unit: int) -> str:
    decimals = f"{terms.concrete(part) * unit:09}".rstrip("0")
    return f"{terms.concrete(seconds)}.{decimals}".rstrip(".")


def _step(process: Process, clock: _Clock, which: int, latest: Value) -> Value:
    """The seconds that have passed. `latest` is the most nanoseconds that the new reading means."""
    path = process.path
    most = _LONGEST_STEP + terms.bounds(clock.slept)[1] // _SECOND
    usual = 1 - terms.concrete(-clock.slept) // _SECOND
    step: Value = path.fresh("elapsed", -_LONGEST_STEP * (which == _WALL), most + 2, usual)
    goes_forward = step * _SECOND + latest - clock.nanoseconds >= clock.slept
    if which == _WALL:  # somebody can set it
        path.doubt(step * _SECOND + latest, lambda: goes_forward)
    else:
        path.assume(goes_forward)
    path.assume((step - _LONGEST_STEP) * _SECOND <= clock.slept)
    return step


def _drift(process: Process, which: int, clock: _Clock) -> None:
    process.path.drifting[f"clock {which}"] = (clock.seconds, clock.nanoseconds, clock.slept)


@primitive("__rave_wait")
def _wait(process: Process, count: Value) -> None:
    path = process.path
    if path.is_input(count) and not path.holds(count < UNLIMITED, Weakness.SLEEP):
        path.flag(Weakness.SLEEP)
    process.checkpoint()
    process.machine.threads.pause()


@primitive("__rave_is_interrupted")
def _is_interrupted(process: Process) -> int:
    return process.has_handlers and process.fails("sleep")


@primitive("__rave_pass_time")
def _pass_time(process: Process, seconds: Value, nanoseconds: Value) -> None:
    if len(process.machine.threads.all) == 1:
        process.slept += seconds * _SECOND + nanoseconds
    for which in (_WALL, _UPTIME):
        # Threads sleep side by side.
        if (clock := _clock(process, which)) and len(process.machine.threads.all) == 1:
            clock.slept += seconds * _SECOND + nanoseconds
            _drift(process, which, clock)
