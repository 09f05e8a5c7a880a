"""Which of the user's instructions is being carried out, as Python's call stack shows it."""

from types import FrameType

from rave.c.frontend.ir import Instruction

SITES = "__sites__"
"""In the globals of the user's translated code: the instruction that each line carries out."""
MOST_CALLS = 12


def site_of(frame: FrameType | None, skipped: int = 0) -> Instruction | None:
    """The innermost of the user's instructions, or the call that is `skipped` further out."""
    while frame:
        if table := frame.f_globals.get(SITES):
            if not skipped:
                site: Instruction = table[frame.f_lineno]
                return site
            skipped -= 1
        frame = frame.f_back
    return None


def stack_of(frame: FrameType | None) -> tuple[Instruction, ...]:
    """The innermost of the user's instructions, then the calls that led there."""
    sites: list[Instruction] = []
    while frame and len(sites) < MOST_CALLS:
        if table := frame.f_globals.get(SITES):
            sites.append(table[frame.f_lineno])
        frame = frame.f_back
    return tuple(sites)
