"""The lines that may rest on what is missing, even where the compiler leaves no trace of that.

The preprocessor picks a branch, and the compiler folds a condition, before there is any IR.
"""

from collections.abc import Iterator, Mapping, Set

from rave.c.frontend.stand_ins import standard
from rave.c.frontend.stand_ins.declarations import Kind, StandIn
from rave.c.frontend.text import OPENS_CONDITION, Directive, Item, Text, is_name, names_in

_MADE_UP_VALUES = (Kind.CONSTANT, Kind.LABEL, Kind.STRING, Kind.CONVERSION, Kind.LIMIT)
_PRINTING = ("printf", "fprintf", "puts", "fputs")
"""Nothing rests on what is only printed."""


def lines(
    texts: Mapping[str, Text], stand_ins: Mapping[str, StandIn], undecided: Set[str] | None
) -> dict[str, set[int]]:
    """By file. Without `undecided`, a missing header may define any macro that no file does."""
    conditions = _Conditions(texts, undecided)
    names = {name for name, each in stand_ins.items() if each.kind in _MADE_UP_VALUES}
    definitions = [each for text in texts.values() for each in _definitions(text, conditions)]
    unsure = (name for defined, used in definitions if used is None for name in defined)
    # A type that is defined in case the system lacks it means the same either way.
    names.update(each for each in unsure if not (each.endswith("_t") and standard.header_of(each)))
    dependants: dict[str, list[set[str]]] = {}
    for defined, used in definitions:
        for name in used or ():
            dependants.setdefault(name, []).append(defined)
    pending = list(names)
    while pending:
        for defined in dependants.get(pending.pop(), ()):
            pending += defined - names
            names |= defined
    return {path: set(_lines(text, names, stand_ins, conditions)) for path, text in texts.items()}


class _Conditions:
    def __init__(self, texts: Mapping[str, Text], undecided: Set[str] | None) -> None:
        self._undecided = undecided
        self._settled = {"defined"}
        for text in texts.values():
            for each in text.directives:
                if each.name == "define" and not self._without_guard(text, each.conditions):
                    self._settled.update(names_in(each.rest)[:1])

    def is_unsure(self, text: Text, directive: Directive) -> bool:
        """Whether it tests a macro whose definition may be missing."""
        is_test = directive.name in (*OPENS_CONDITION, "elif")
        if not is_test or not self._without_guard(text, (directive,)):
            return False
        tested = names_in(directive.rest)
        if self._undecided is not None:
            return not self._undecided.isdisjoint(tested)
        return any(name not in self._settled and not name.startswith("_") for name in tested)

    def stretches(self, text: Text) -> Iterator[tuple[int, int]]:
        """From each such test to its `#endif`, and each `#include` amid code, by offsets."""
        opened: list[int | None] = []
        for each in text.directives:
            is_unknown = each.name in ("include", "embed") and self._undecided is None
            if is_unknown and _is_amid_code(text, each):
                yield each.start, each.end
            opened += [None] * (each.name in OPENS_CONDITION)
            if opened and opened[-1] is None and self.is_unsure(text, each):
                opened[-1] = each.start
            if opened and each.name == "endif" and (start := opened.pop()) is not None:
                yield start, each.end

    @staticmethod
    def _without_guard(text: Text, conditions: tuple[Directive, ...]) -> list[Directive]:
        return [each for each in conditions if not text.guard or each.start != text.guard.start]


def _is_amid_code(text: Text, directive: Directive) -> bool:
    item = text.item_at(text.index_at(directive.start))
    tokens = text.tokens
    return bool(item and tokens[item.first].start < directive.start < tokens[item.last].start)


def hides_main(texts: Mapping[str, Text], undecided: Set[str] | None) -> bool:
    """Whether `main` stands under a test of a macro whose definition may be missing."""
    conditions = _Conditions(texts, undecided)
    return any(
        start <= text.tokens[each.first].start <= end
        for text in texts.values()
        for each in text.functions
        if each.function == "main"
        for start, end in conditions.stretches(text)
    )


def _definitions(text: Text, conditions: _Conditions) -> Iterator[tuple[set[str], set[str] | None]]:
    """The names that a macro or a declaration defines and uses; None if it is unsure in itself."""
    stretches = list(conditions.stretches(text))

    def is_unsure(start: int, end: int) -> bool:
        return any(first <= end and start <= last for first, last in stretches)

    for directive in text.directives:
        if directive.name == "define" and (names := names_in(directive.rest)):
            yield {names[0]}, None if is_unsure(directive.start, directive.end) else set(names[1:])
    for item in text.items:
        if not item.function:
            used = {token.text for token in text.tokens[item.first : item.last]}
            span = text.tokens[item.first].start, text.tokens[item.last].end
            yield set(_declared(text, item)), None if is_unsure(*span) else used


def _declared(text: Text, item: Item) -> Iterator[str]:
    """Its variables with a size or a value, its constants, and the type that it names."""
    for at in range(item.first, item.last):
        outer = text.enclosing(at) if text[at - 1] in ("{", ",") and text[at + 1] in ",}" else -1
        is_constant = "enum" in (text[outer - 1], text[outer - 2])
        is_type = text[item.first] == "typedef" and at == item.last - 1 and text[at - 1] != "}"
        if is_name(text[at]) and (text[at + 1] in ("[", "=") or is_constant or is_type):
            yield text[at]


def _lines(
    text: Text, names: Set[str], stand_ins: Mapping[str, StandIn], conditions: _Conditions
) -> Iterator[int]:
    for name in names:
        for at in text.occurrences.get(name, ()):
            is_argument = text[at + 1] in (",", ")") or text[at + 1].endswith('"')
            if not (is_argument and text[text.enclosing(at) - 1] in _PRINTING):
                yield text.line_of(text.tokens[at].start)
    for at in text.occurrences.get("sizeof", ()):
        operand = [text[index] for index in range(at + 1, max(at + 1, text.partner(at + 1)) + 1)]
        is_compared = {text[at - 1], text[at + len(operand) + 1]} & {
            "<",
            ">",
            "<=",
            ">=",
            "==",
            "!=",
        }
        if (is_compared and stand_ins) or any(word in stand_ins for word in operand):
            yield text.line_of(text.tokens[at].start)
    for start, end in conditions.stretches(text):
        yield from range(text.line_of(start), text.line_of(end) + 1)
