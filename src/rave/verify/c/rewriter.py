"""The base of the instrumenter: copy source text, with chosen parts replaced."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field

from rave.detect.c.candidates import Candidates
from rave.detect.c.syntax import Node
from rave.detect.c.weaknesses import Weakness


@dataclass
class Notes:
    """What rewriting found out, by candidate number. The settings of a run refer to it."""

    loops: dict[int, bool] = field(default_factory=dict)
    """Whether each loop is light."""
    may_fail: set[int] = field(default_factory=set)
    may_leak: set[int] = field(default_factory=set)
    text_inputs: dict[int, float] = field(default_factory=dict)
    """The most characters that each can take."""
    sink_text: int = 0
    """The most characters of its own that the program puts around input at a sink."""
    variables: dict[str, int] = field(default_factory=dict)
    """The first read of each environment variable."""
    unknown_calls: dict[int, str] = field(default_factory=dict)
    buffer_sizes: set[int] = field(default_factory=set)
    checks_memory_is_set: bool = False

    @property
    def longest_input(self) -> float:
        return max(self.text_inputs.values(), default=0)


class Rewriter:
    def __init__(self, candidates: Candidates, notes: Notes, *, audit: bool) -> None:
        """The audit adds what is too costly for every run: reads of memory that was never set."""
        self.candidates = candidates
        self.program = candidates.program
        self.flow = candidates.flow
        self.notes = notes
        self.audit = audit
        self.checked_ahead: set[Node] = set()
        """Accesses that a check before their loop covers."""
        self.set_ahead: set[Node] = set()
        self._temporaries = itertools.count()

    def emit(self, node: Node) -> str:
        rewrite = getattr(self, f"_{node.kind}", None)
        return str(rewrite(node)) if rewrite else self.splice(node)

    def splice(self, node: Node, replaced: Mapping[Node, str] | None = None) -> str:
        """The node's own text around its rewritten children."""
        text, position, parts = node.unit.text, node.start, []
        for child in node.children:
            if position <= child.start and child.end <= node.end:
                given = replaced.get(child) if replaced else None
                parts += [
                    text[position : child.start],
                    self.emit(child) if given is None else given,
                ]
                position = child.end
        parts.append(text[position : node.end])
        return "".join(parts)

    def temporary(self) -> str:
        return f"__rave_{next(self._temporaries)}"


def code(weakness: Weakness) -> str:
    return f"RAVE_{weakness.name}"


def c_string(text: str) -> str:
    return '"' + "".join(f"\\{ord(character):03o}" for character in text) + '"'
