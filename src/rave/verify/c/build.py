"""An instrumented program, and the ESBMC runs that put questions to it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from rave.detect.c.candidates import MATRIX, Candidates
from rave.detect.c.link import Linked
from rave.detect.c.syntax import Node
from rave.detect.c.weaknesses import Weakness
from rave.tools.process import Limits
from rave.tools.run import Run, Tool
from rave.verify.c import library
from rave.verify.c.depth import LONG_PREFIX, MAX_TURNS, Depth
from rave.verify.c.harness import START, harness
from rave.verify.c.instrument import Instrumenter
from rave.verify.c.rewriter import Notes
from rave.verify.c.ruled_out import RuledOut


class Cut(Enum):
    """Why an execution is not followed to its end."""

    OPEN = "turns of a loop that depend on input"
    TURNS = "turns of a loop"
    STRING = "unknown characters or elements"
    INPUT = "characters of input"
    RECURSION = "nested recursive calls"
    MODEL = "something without a full model"


QUESTIONS: tuple[Weakness | Cut, ...] = (*Weakness, *Cut)
"""A run's question is a candidate's number times 64, plus an index into this."""
_FLAGS = (
    *("--no-library", "--function", START, "--include-file", "rave.h", "-Wno-everything"),
    "-Dmain=main_",  # ESBMC ends an execution when a function named main returns
    # Every check is an assertion of ours, so that it can be named, and then ruled out.
    *("--no-pointer-check", "--no-bounds-check", "--no-div-by-zero-check", "--no-align-check"),
    *("--no-vla-size-check", "--no-pointer-relation-check", "--force-malloc-success"),
    "--show-stacktrace",
)
_ALLOCATOR = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=65535:glibc.malloc.mxfast=0"}
"""Symbolic execution frees and allocates small blocks all the time. This saves a third of it."""


@dataclass(frozen=True)
class Query:
    entry: int
    depth: Depth
    flaws: bool = True
    cuts: frozenset[Cut] = frozenset()
    audit: bool = False
    steps: int = 0
    """If set, each execution ends after so many instructions. Such a run can only find flaws."""


class Build:
    def __init__(self, program: Linked) -> None:
        self.program = program
        self.candidates = Candidates(program)
        self.notes = Notes()
        self._plain = self._files(audit=False)

    @cached_property
    def _audited(self) -> dict[str, bytes]:
        return self._files(audit=True)

    def is_asserted(self, sink: int) -> bool:
        return any(f"__rave_met_SINK_{sink}(".encode() in text for text in self._plain.values())

    @property
    def needs_audit(self) -> bool:
        return bool(self.notes.may_fail or self.notes.checks_memory_is_set)

    def run(self, esbmc: Tool, query: Query, ruled_out: RuledOut, limits: Limits) -> Run:
        files = self._audited if query.audit else self._plain
        sources = [name for name in files if name.endswith(".c")]
        arguments = (
            *sources,
            *_FLAGS,
            # For backward gotos and recursion through pointers. The rest have bounds of their own.
            *("--unwind", str(query.depth.recursion + 1)),
            *(("--depth", str(query.steps)) if query.steps else ()),
            *(() if query.cuts else ("--no-unwinding-assertions",)),
        )
        files = {**files, "settings.h": self._settings(query, ruled_out)}
        return Run(replace(esbmc, environment=_ALLOCATOR), arguments, files, limits)

    def _files(self, *, audit: bool) -> dict[str, bytes]:
        instrumenter = Instrumenter(self.candidates, self.notes, audit=audit)
        texts = [instrumenter.file(file) for file in self.program.files]
        texts[0] += harness(self.candidates, self.notes)
        units = {f"unit{index}.c": text.encode("latin-1") for index, text in enumerate(texts)}
        return units | library.files("".join(texts))

    def _settings(self, query: Query, ruled_out: RuledOut) -> bytes:
        depth, notes, candidates = query.depth, self.notes, self.candidates.by_number.values()
        first_cut = len(Weakness)
        pointers = 0 if self.program.has_main else len(self.program.entries[query.entry].parameters)
        unasked = [
            f"((q) >> 6 == {c.number} && ((q) & 63) < {first_cut})" for c in candidates if c.unknown
        ]
        unasked += [
            f"(q) == {site * 64 + QUESTIONS.index(what)}" for site, what in ruled_out.questions
        ]
        lifetimes = " || ".join(
            f"((q) & 63) == RAVE_{name}" for name in ("USE_AFTER_FREE", "DANGLING")
        )
        unasked += [f"(({lifetimes}) && (value) == {site})" for site in ruled_out.origins]
        unasked += [f"((q) & 63) < {first_cut}"] * (not query.flaws)
        unasked += [f"((q) & 63) == RAVE_{cut.name}" for cut in Cut if cut not in query.cuts]
        names = {function.name for _, function in self.program.library_calls}
        macros = {
            **{question.name: index for index, question in enumerate(QUESTIONS)},
            "WORTH_ASKING(q, value)": f"!({' || '.join(sorted(unasked)) or 0})",
            "REPORTED(site)": _one_of(
                site
                for site, _ in ruled_out.questions
                if not _yields_pointer(self.candidates.by_number[site].node)
            ),
            "MAY_HAVE_ENDED(site)": _one_of(
                c.number for c in candidates if Weakness.USE_AFTER_FREE in c.weaknesses
            ),
            "MAY_FAIL(site)": _one_of(notes.may_fail),
            "MAY_LEAK(site)": _one_of(notes.may_leak),
            "IS_LONG(site)": _one_of(depth.long_inputs),
            "IS_CALLERS(object)": " || ".join(
                f"(object) == __rave_callers[{i}]" for i in range(pointers)
            )
            or 0,
            "MUTEXES_ARE_PLAIN": int("pthread_mutexattr_settype" not in names),
            "HAS_NO_SIZE(site)": _one_of(c.number for c in candidates if MATRIX in c.unknown),
            "SMALL": int(depth.small_numbers),
            "STEPS": query.steps,
            "ENTRY": query.entry,
            "AUDIT": int(query.audit),
            "VARIABLES": len(notes.variables),
            "POINTERS": max(len(entry.parameters) for entry in self.program.entries),
            "SPARE": 0 if self.program.has_main else 64,
            "LENGTH": depth.length,
            "ELEMENTS": depth.elements,
            "NESTING": depth.recursion,
            "LARGEST": MAX_TURNS,
            "LONG": depth.long_length,
            "LONG_PREFIX": LONG_PREFIX,
            **{f"OPEN_{site}": turns for site, turns in depth.open_turns.items()},
            **{f"TURNS_{site}": turns for site, turns in depth.turns.items()},
        }
        return "".join(
            f"#define RAVE_{name} ({value})\n" for name, value in macros.items()
        ).encode()


def _yields_pointer(node: Node) -> bool:
    """A flaw there is never stepped over: each use of the wild pointer would be another."""
    is_set = node.user.kind == "assign" and node.user.children[0].bare is node
    return node.type.kind == "pointer" and node.kind != "call" and not is_set


def _one_of(sites: Iterable[int]) -> str:
    return " || ".join(f"(site) == {site}" for site in sorted(set(sites))) or "0"
