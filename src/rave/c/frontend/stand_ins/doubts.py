"""Mark in the IR what rests on a stand-in, so that the engine draws no conclusion from it.

It is what differs between two compilations with other made-up sizes and values. Such a number
gets an unknown term added, which is zero in every run: a check that depends on it is left open.
An array of made-up length becomes an object without bounds. The models are in `libc/system`.
"""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field

from rave.c.frontend.debug import Debug
from rave.c.frontend.ir import Place
from rave.c.frontend.module import NAMED_TYPE

_FUNCTION = re.compile(r"^(define [^@\n]*(@\S+?)\(.*)\n((?s:.*?))\n\}$", re.MULTILINE)
_GLOBAL = re.compile(r"^(@[-\w.$]+) = (?!private)([\w ]*?\b(?:global|constant)) (.*)", re.MULTILINE)
_TYPE_NAME = re.compile(r"%(?:struct|union)\.[\w.$]+")
_LOCAL = re.compile(r"%(?!struct\.|union\.)[-\w.$]+")
_REMARKS = re.compile(r",? ![\w.]+ !\d+|, align \d+| #\d+| align \d+")
_NOTE = re.compile(r", !dbg !(\d+)")
_INSTRUCTION = re.compile(r"  (?:(%\S+) = )?(\w+)")
_LITERAL = re.compile(r"(\bi(?:8|16|32|64))( (?:\w+ )*?|(?: [^ ,]+), )(-?\d+|poison)(?=[,)]|$)")
_RESULT = re.compile(r" = (?:load|call) (?:[a-z]+ )*?(i(?:8|16|32|64))\b")
_STEP = re.compile(r"(.*getelementptr (?:inbounds |nuw |nusw )*)(.*?), ptr ([%@][-\w.$]+)(, .*)")
_ARRAY = re.compile(r"\[(\d+) x ")
_FOLDED_CHECK = "br i1 false"
_GLOBAL_NAME = re.compile(r"@[-\w.$]+")
_INTRINSIC = re.compile(r"@llvm\.(?!mem)|@__ubsan_")
_ACCESS = re.compile(r"(.*?\b((?:load|store) (?:volatile )?\w+)[^%]*(?:%\S+, )?ptr )(%[-\w.$]+),")
_NO_BOUND = str(2**62)


def marked(ir: str, other: str, unsure: Mapping[str, Set[int]]) -> str:
    """`unsure` has, by file, the lines after which a function proves nothing."""
    return _Marker(ir, other, unsure).marked()


class _Compiled:
    def __init__(self, ir: str) -> None:
        self.debug = Debug(ir)
        self.bodies = {name: body.split("\n") for _, name, body in _FUNCTION.findall(ir)}
        self.types: dict[str, str] = dict(NAMED_TYPE.findall(ir))
        self.globals = {name: _REMARKS.sub("", rest) for name, _, rest in _GLOBAL.findall(ir)}

    def key(self, line: str) -> tuple[Place | None, str]:
        """An instruction's place and what it does. A variable is known by its name."""
        note, text = _NOTE.search(line), _REMARKS.sub("", line)
        if " = alloca " in line:
            return None, text
        return self.debug.place(note[1]) if note else None, _LOCAL.sub("%", text)


@dataclass
class _Function:
    """What is known of the one that is being marked."""

    first_unsure: Mapping[str, int]
    """By file, the line from which on it proves nothing."""
    uses: Counter[str]
    """How often each value is named."""
    others: dict[Place | None, set[str]] = field(default_factory=dict)
    """By place, its instructions in the other compilation."""
    origins: dict[str, str] = field(default_factory=dict)
    """By name, the operation that gives each value."""
    made_up: set[str] = field(default_factory=set)
    """The variables whose size is made up."""
    is_marked: bool = False
    """Whether the current block has told the engine that it rests on a stand-in."""

    def is_unsure(self, place: Place | None) -> bool:
        return place is not None and place.line >= self.first_unsure.get(place.path, math.inf)


class _Marker:
    def __init__(self, ir: str, other: str, unsure: Mapping[str, Set[int]]) -> None:
        self._ir, self._unsure = ir, unsure
        self._ours, self._theirs = _Compiled(ir), _Compiled(other)
        ours, theirs = self._ours, self._theirs
        self._globals = {
            name for name, text in ours.globals.items() if theirs.globals.get(name, text) != text
        }
        self._types = {name for name, text in ours.types.items() if theirs.types.get(name) != text}
        while (
            new := {name for name, text in ours.types.items() if self._has_made_up_layout(text)}
            - self._types
        ):
            self._types |= new
        self._numbers = itertools.count()

    def marked(self) -> str:
        return _GLOBAL.sub(self._global, _FUNCTION.sub(self._function, self._ir))

    def _has_made_up_layout(self, text: str) -> bool:
        return not self._types.isdisjoint(_TYPE_NAME.findall(text))

    def _global(self, match: re.Match[str]) -> str:
        """An array of made-up length is left undefined, so the engine knows no bounds for it."""
        ours, theirs = match[3], self._theirs.globals.get(match[1], match[3])
        lengths = (_ARRAY.findall(text.partition("] ")[0]) for text in (ours, theirs))
        if ours.startswith(("[", "<{")) and next(lengths) != next(lengths):
            return f"{match[1]} = external global i8"
        return match[0]

    def _function(self, match: re.Match[str]) -> str:
        lines = match[3].split("\n")
        function = _Function(self._first_unsure_line(lines), Counter(_LOCAL.findall(match[3])))
        for place, text in map(self._theirs.key, self._theirs.bodies.get(match[2], ())):
            function.others.setdefault(place, set()).add(text)
        body = (new for line in lines for new in self._line(line, function))
        return "\n".join([match[1], *body, "}"])

    def _line(self, line: str, function: _Function) -> Iterator[str]:
        instruction = _INSTRUCTION.match(line)
        if instruction is None:
            function.is_marked &= line.startswith(" ")  # or else a block starts
            yield line
            return
        name, op = instruction.groups()
        place, text = self._ours.key(line)
        others = function.others.get(place, set())
        differs = text not in others or not self._globals.isdisjoint(_GLOBAL_NAME.findall(line))
        if place and place.line in self._unsure.get(place.path, ()):
            differs |= "poison" in line or _FOLDED_CHECK in line  # both values may be wrong
        function.origins[name] = op
        if op == "alloca":
            function.made_up.update([name] * (differs or self._has_made_up_layout(line)))
            yield line
        elif differs and ".with.overflow." in line:
            yield from self._instruction(line, others)
        elif "!nosanitize" in line or op == "phi" or _INTRINSIC.search(line):
            yield _without_made_up_bound(line, others) if differs else line
            if "@llvm.lifetime.start" in line and _LOCAL.findall(line)[0] in function.made_up:
                yield _call(f"void @__rave_stand_in_contents(ptr {_LOCAL.findall(line)[0]})", line)
        else:
            step = _STEP.match(line)
            uses_layout = step is not None and self._has_made_up_layout(step[2])
            is_in_variable = step and function.origins.get(step[3], "alloca") == "alloca"
            is_doubtful = (uses_layout and not is_in_variable) or function.is_unsure(place)
            if not function.is_marked and (is_doubtful or (differs and op in ("call", "switch"))):
                function.is_marked = True
                yield _call("void @__rave_stand_in_used()", line)
            if step and (differs or uses_layout):
                yield from self._step(step, others)
            elif differs and op != "switch":
                yield from self._access(line, function, others)
            else:
                yield line

    def _access(self, line: str, function: _Function, others: Set[str]) -> Iterator[str]:
        """Through a pointer to a made-up type, nothing is known but the first byte."""
        access = _ACCESS.match(line)
        if access and function.origins.get(access[3]) == "load":
            if not any(f" {access[2]}" in other for other in others):
                zero, address = self._new_name(), self._new_name()
                yield _call(f"void @__rave_stand_in_access(ptr {access[3]})", line)
                yield _call("i64 @__rave_stand_in_zero()", line, zero)
                yield f"  {address} = getelementptr i8, ptr {access[3]}, i64 {zero}{_note_of(line)}"
                line = f"{access[1]}{address}, align 1{_note_of(line)}"
        yield from self._instruction(line, others, function.uses[line.split()[0]] > 1)

    def _first_unsure_line(self, lines: list[str]) -> dict[str, int]:
        """By file. A line that was folded away has no instruction, so the range counts."""
        notes = _NOTE.findall("\n".join(lines)) + re.findall(
            r"#dbg_declare.*!(\d+)\)", "\n".join(lines)
        )
        places = list(filter(None, map(self._ours.debug.place, notes)))
        heads = (
            self._ours.debug.head(scope)
            for note in notes[:1]
            for scope in self._ours.debug.scopes(note)
        )
        places += filter(None, heads)
        first = {}
        for path in {place.path for place in places}:
            own = [place.line for place in places if place.path == path]
            unsure = self._unsure.get(path, ())
            if found := next((n for n in range(min(own), max(own) + 1) if n in unsure), 0):
                first[path] = found
        return first

    def _step(self, step: re.Match[str], others: Set[str]) -> Iterator[str]:
        """A `getelementptr`: into an array, into a structure, or along a pointer."""
        start, kind, base, rest = step.groups()
        steps = filter(None, map(_STEP.match, others))
        if kind.startswith("[") and all(
            _ARRAY.findall(each[2]) != _ARRAY.findall(kind) for each in steps
        ):
            other = self._new_name()
            yield _call(f"ptr @__rave_stand_in_object(ptr {base})", rest, other)
            yield f"{start}{kind}, ptr {other}{rest}"
        elif index := re.fullmatch(r", (i32|i64) ([^ ,]+)(, !.*)?", rest):
            doubted = self._new_name()
            yield from self._doubted(doubted, index[1], index[2], rest)
            yield f"{start}{kind}, ptr {base}, {index[1]} {doubted}{index[3] or ''}"
        else:
            yield from self._instruction(step[0], others) if kind.startswith("[") else [step[0]]

    def _instruction(self, line: str, others: Set[str], is_used: bool = False) -> Iterator[str]:
        shared = set(re.findall(r"(?<= )-?\d+(?=[,)]|$)", "\n".join(others), re.MULTILINE))
        before: list[str] = []

        def doubt(literal: re.Match[str]) -> str:
            if literal[3] in shared or literal[2].endswith("align "):
                return literal[0]
            name = self._new_name()
            before.extend(self._doubted(name, literal[1], literal[3].replace("poison", "0"), line))
            return literal[1] + literal[2] + name

        changed = _LITERAL.sub(doubt, line)
        yield from before
        if (result := _RESULT.search(changed)) and is_used:
            name, _, rest = changed.strip().partition(" = ")
            plain = self._new_name()
            yield f"  {plain} = {rest}"
            yield from self._doubted(name, result[1], plain, line)
        else:
            yield changed

    def _doubted(self, name: str, kind: str, value: str, line: str) -> Iterator[str]:
        zero = self._new_name()
        yield _call(f"{kind} @__rave_stand_in_zero()", line, zero)
        yield f"  {name} = add {kind} {value}, {zero}{_note_of(line)}"

    def _new_name(self) -> str:
        return f"%stand.in.{next(self._numbers)}"


def _without_made_up_bound(check: str, others: Set[str]) -> str:
    """For one of the instructions that test an index against an array's length."""
    bound = re.search(r"icmp u(?:lt|le) i64 \S+ (\d+)", check)
    if bound and not any(other.endswith(f", {bound[1]}") for other in others):
        return check[: bound.start(1)] + _NO_BOUND + check[bound.end(1) :]
    return check.replace(_FOLDED_CHECK, "br i1 true")


def _call(call: str, line: str, result: str = "") -> str:
    """At the place of the instruction `line`."""
    return f"  {result}{' = ' * bool(result)}call {call}{_note_of(line)}"


def _note_of(line: str) -> str:
    note = _NOTE.search(line)
    return note[0] if note else ""
