"""What each word of a command line can do: name the program, be a script, or be an option."""

import re
from collections.abc import Iterator, Sequence

from rave.flow.facts import Mark
from rave.flow.machine import Machine
from rave.flow.models.schema import Program
from rave.flow.sinks import ledger
from rave.flow.summary import Place
from rave.flow.values import layout
from rave.flow.values.taint import Taint
from rave.flow.values.values import NOTHING, Items, Slot, Value, held, held_by, texts

_END_OF_OPTIONS = frozenset({"--", "--end-of-options"})
_SEPARATOR = re.compile(r"[;|&\n]")


def of_list(m: Machine, value: Value, place: Place) -> None:
    """A list of arguments, or a text that is split into one."""
    _of_text(m, value.taints, place)
    for items in (atom for atom in value.atoms if isinstance(atom, Items)):
        rest = items.fields.get(Slot.REST, NOTHING)
        if words := layout.leading(items):
            of_words(m, words, place, rest)
        else:
            _of_text(m, held(rest), place)


def of_program(m: Machine, program: Value, arguments: Value, place: Place) -> None:
    """A program, and the list of its arguments."""
    for items in (atom for atom in arguments.atoms if isinstance(atom, Items)):
        rest = items.fields.get(Slot.REST, NOTHING)
        of_words(m, [program, *layout.leading(items)], place, rest)


def of_words(m: Machine, words: Sequence[Value], place: Place, rest: Value = NOTHING) -> None:
    """`rest` stands for any number of later words, in any order."""
    if not words:
        return
    ledger.reach(m, "executable", held(words[0]), place)
    for program in _programs(m, texts(words[0])):
        if program.takes_value:
            options(m, words[1:], place, rest, program.takes_value)
        if program.is_remote_shell:
            remote = _after_first_operand(words[1:], program.takes_value)
            ledger.reach(m, "command", held_by([*remote, rest] if remote else ()), place)
        for position, word in enumerate(words[1:], start=1):
            if _may_match(program.script_after, word):
                script = words[position + 1] if position + 1 < len(words) else rest
                ledger.reach(m, "command", held(script), place)
                break


def options(
    m: Machine, words: Sequence[Value], place: Place, rest: Value = NOTHING, takes_value: str = ""
) -> None:
    """The words that the program would take for an option if they began with a dash."""
    exposed: list[Taint] = []
    previous = NOTHING
    for word in (*words, rest):
        if _END_OF_OPTIONS.issuperset(texts(word)):
            break
        is_among_others = word is rest and (
            _may_match(takes_value, rest) or not _END_OF_OPTIONS.isdisjoint(texts(rest))
        )
        if not is_among_others and not _may_match(takes_value, previous):
            exposed += held(word)
        previous = word
    ledger.reach(m, "option", exposed, place)


def options_in_text(m: Machine, taints: Sequence[Taint], place: Place) -> None:
    """Quoting a word, or splitting the text without a shell, leaves it free to be an option."""
    for taint in taints:
        words = _SEPARATOR.split(taint.before)[-1].split()
        if words and taint.before.endswith(" ") and _END_OF_OPTIONS.isdisjoint(words):
            for program in _programs(m, words[:1]):
                if program.takes_value and not re.fullmatch(program.takes_value, words[-1]):
                    word = taint.then(taint.place, facts=m.heap.facts(taint))
                    word.before = ""
                    ledger.reach(m, "option", [word], place)


def _after_first_operand(words: Sequence[Value], takes_value: str) -> Sequence[Value]:
    for position, (previous, word) in enumerate(zip([NOTHING, *words], words, strict=False)):
        if not texts(word)[0].startswith("-") and not _may_match(takes_value, previous):
            return words[position + 1 :]
    return ()


def _of_text(m: Machine, taints: Sequence[Taint], place: Place) -> None:
    # An object that code we did not follow has made from input may hold it anywhere.
    first = [t for t in taints if " " not in t.before and Mark.ALTERED not in t.facts]
    ledger.reach(m, "executable", first, place)
    options_in_text(m, taints, place)


def _programs(m: Machine, paths: Sequence[str]) -> Iterator[Program]:
    names = [re.split(r"[/\\]", path)[-1].removesuffix(".exe") for path in paths]
    for program in m.library.programs:
        if any(re.fullmatch(program.name, name) for name in names):
            yield program


def _may_match(pattern: str, word: Value) -> bool:
    return bool(pattern) and any(re.fullmatch(pattern, text) for text in texts(word))
