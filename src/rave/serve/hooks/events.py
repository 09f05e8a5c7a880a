"""What an agent's event means to us, and what we answer, whichever agent it is."""

from enum import StrEnum, auto
from typing import NamedTuple


class Moment(StrEnum):
    START = auto()
    PROMPT = auto()
    EDIT = auto()
    """A tool has run, which may have changed files."""
    STOP = auto()
    END = auto()


class Event(NamedTuple):
    moment: Moment | None
    """None for one that we do not act on."""
    session: str
    folders: list[str]
    is_continuing: bool = False
    """Whether a hook has already sent the agent back to work in this turn."""


class Answer(NamedTuple):
    to_agent: str = ""
    """At a stop, this sends it back to work."""
    to_person: str = ""
