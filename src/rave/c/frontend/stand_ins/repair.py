"""Compile a file whose headers are missing: mend what the compiler complains of, and try again."""

import re
import time
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rave.c.frontend.compiler import Compiler, Diagnostic, NotCompilableError, Result
from rave.c.frontend.stand_ins import declarations, doubts, standard, syntax, unsure, usage
from rave.c.frontend.stand_ins.declarations import ANALYSED, COMPARED, Kind, StandIn, Value, Variant
from rave.c.frontend.stand_ins.edits import Edits, Form
from rave.c.frontend.text import Text, is_name, names_in

_MOST_ROUNDS = 60
# Each shows what a stand-in has to be.
_TELLING = (
    *("-Wsystem-headers", "-Wimplicit-function-declaration", "-Wint-conversion", "-Wformat"),
    *("-Wint-to-pointer-cast", "-Wconditional-type-mismatch", "-Wvisibility"),
)
_TYPE = re.compile(r"unknown type name '(\w+)'")
_IDENTIFIER = re.compile(r"use of undeclared identifier '(\w+)'")
_FUNCTION = re.compile(
    r"(?:call to undeclared|implicit declaration of|implicitly declaring) "
    r"(?:library )?function '(\w+)'"
)
_TAG = re.compile(r"incomplete .*?'(?:const |volatile )*((?:struct|union|enum) \w+)(?:\[\d*\])*'")
_UNSEEN_TAG = re.compile(r"declaration of '((?:struct|union) \w+)' will not be visible")
_CALLED = re.compile(r"\b(?!defined\b|__has_|__is_)([A-Za-z_]\w*)\s*\(")
_ACCESS = re.compile(
    "member reference|no member named|subscripted value is not|indirection requires pointer"
    "|called object type|subscript of pointer to|incomplete type 'void' is not assignable"
)
_NOT_CONSTANT = re.compile(
    "constant expression|compile-time constant|constant size|variable length array|variable-sized"
)
_NEEDS_STRING = re.compile("initializer list or string literal|expected string literal")
_NEEDS_POINTER = re.compile(
    r"integer to pointer conversion|from smaller integer type|pointer/integer type mismatch"
    r"|format specifies type '[^']*\*'"
)
_NEEDS_REAL = re.compile("format specifies type 'double'")
_SOURCE_TYPE = re.compile(
    r"(?:passing|returning|from|expression of type|integer type|argument has type) "
    r"'(?:const )?(\w+)'"
)


class _Complaint(NamedTuple):
    """A diagnostic, at a token of one of the user's files."""

    edits: Edits
    offset: int
    at: int
    is_error: bool
    message: str


class Repair:
    def __init__(self, compiler: Compiler, attempt: Callable[[Sequence[str]], Result]) -> None:
        """`attempt` compiles the file, with these further arguments."""
        self._compiler, self._attempt = compiler, attempt
        self._files: dict[str, Edits] = {}
        self._stand_ins: dict[str, StandIn] = {}
        self._is_main_hidden = False
        self._headers: list[str] = []
        """The standard ones that the missing ones seem to include."""
        self._included: set[str] = set()
        """Those of them that the last run had."""

    @property
    def lost(self) -> list[str]:
        dropped = (name for each in self._files.values() for name in each.lost)
        return list(dict.fromkeys([*dropped, *["main"] * self._is_main_hidden]))

    @property
    def incomplete(self) -> list[str]:
        names = {name for each in self._files.values() for name in each.incomplete}
        return sorted(names.difference(self.lost))

    @property
    def skipped(self) -> dict[str, list[int]]:
        """By file, the lines of the statements that are taken for calls of an unknown function."""
        return {path: sorted(each.skipped) for path, each in self._files.items() if each.skipped}

    def compiled(self, undecided: Set[str] | None) -> Result:
        """If no header is missing, `undecided` has all the macros that may be defined unseen."""
        for _ in range(_MOST_ROUNDS):
            compared = result = self._run(COMPARED)
            if self._mend(compared):
                continue
            if compared.ir is not None and (self._stand_ins or any(self._files.values())):
                result = self._run(ANALYSED)
            if result.ir is not None and compared.ir is not None:
                texts = {path: each.text for path, each in self._files.items()}
                doubtful = unsure.lines(texts, self._stand_ins, undecided)
                is_empty = "\ndefine " not in result.ir
                self._is_main_hidden = is_empty and unsure.hides_main(texts, undecided)
                kept = (
                    each
                    for each in result.diagnostics
                    if each.line not in doubtful.get(each.path, ())
                )
                ir = doubts.marked(result.ir, compared.ir, doubtful)
                return replace(result, ir=ir, diagnostics=tuple(kept))
            if result is compared or not self._mend(result):
                break
        raise NotCompilableError(result.cause)

    def _run(self, variant: Variant) -> Result:
        definitions: list[str] = []
        for path, edits in self._files.items():
            if edits:
                self._compiler.replace(path, edits.applied(definitions))
        prelude = declarations.prelude(self._stand_ins, self._headers, variant)
        forced = self._compiler.forced("\n".join([prelude, *definitions, ""]).encode("latin-1"))
        result = self._attempt([*_TELLING, *forced])
        self._included = set(self._headers)
        for path in result.files:
            if path not in self._files:
                self._files[path] = Edits(Text(self._compiler.content(path)))
        return result

    def _mend(self, result: Result) -> bool:
        """One error causes others, so each remedy waits until the milder ones are of no use."""
        complaints = list(self._complaints(result.diagnostics))
        for remedies in (
            (self._mend_directive, self._declare_string, self._declare_type),
            (self._declare_value, self._declare_function, self._declare_tag),
            (self._refine, self._replace_expression),
        ):
            if sum(remedy(each) for each in self._timed(complaints) for remedy in remedies):
                return True
        return self._give_up([each for each in complaints if each.is_error])

    def _timed(self, complaints: Sequence[_Complaint]) -> Iterator[_Complaint]:
        """Mending takes time too, of which a hostile file could ask any amount."""
        for each in complaints:
            started = time.thread_time()
            yield each
            self._compiler.charge(time.thread_time() - started)

    def _complaints(self, diagnostics: Sequence[Diagnostic]) -> Iterator[_Complaint]:
        for path, line, column, is_error, message in diagnostics:
            if (edits := self._files.get(path)) is not None:
                offset = edits.text.offset(line, column)
                yield _Complaint(
                    edits, offset, max(0, edits.text.index_at(offset)), is_error, message
                )

    @property
    def _texts(self) -> list[Text]:
        return [each.text for each in self._files.values()]

    @cached_property
    def _own_names(self) -> set[str]:
        """The macros and types that the files define."""
        names: set[str] = set()
        for text in self._texts:
            macros = (each.rest for each in text.directives if each.name == "define")
            names.update(name for rest in macros for name in names_in(rest)[:1])
            names.update(
                text[each.last - 1] for each in text.items if text[each.first] == "typedef"
            )
        return names

    def _declare(self, name: str, kind: Kind) -> bool:
        header = standard.header_of(name)
        if name in self._stand_ins or name.startswith(("$", "__rave")):
            return False
        if header is None or header in self._included:
            self._stand_ins[name] = StandIn(kind)
        elif header not in self._headers:
            self._headers.append(header)
        return True

    def _mend_directive(self, complaint: _Complaint) -> bool:
        directive = complaint.edits.text.directive_at(complaint.offset)
        if directive is None or not complaint.is_error:
            return False
        if directive.name not in ("if", "elif"):
            return complaint.edits.blank(directive)
        called = sorted(set(_CALLED.findall(directive.rest)) - self._own_names)
        return bool(sum(self._declare(name, Kind.FALSE_WITH_ARGUMENTS) for name in called))

    def _declare_string(self, complaint: _Complaint) -> bool:
        """After another string, the parser does not even look a name up."""
        text, at = complaint.edits.text, complaint.at
        if not (complaint.is_error and text[at - 1].endswith('"') and is_name(name := text[at])):
            return False
        is_unknown = name not in self._own_names and usage.is_capitalised(name)
        return is_unknown and self._declare(name, usage.of_identifier(name, self._texts))

    def _declare_type(self, complaint: _Complaint) -> bool:
        """Or the macros that keep a declaration from being parsed."""
        named = _TYPE.match(complaint.message) or _IDENTIFIER.match(complaint.message)
        name = named[1] if named else ""

        def is_unknown(word: str) -> bool:
            is_like_macro = (word.isupper() or word.startswith("_")) and word not in self._own_names
            is_new = word not in self._stand_ins and not word.startswith("__attribute")
            return is_new and (word == name or is_like_macro) and not standard.header_of(word)

        if not complaint.is_error or complaint.edits.at(complaint.at):
            return False
        if name or complaint.message.startswith(("expected", "type specifier", "function cannot")):
            found = usage.decorations(complaint.edits.text, complaint.at, is_unknown)
            if sum(self._declare(*each) for each in found.items()):
                return True
        if _TYPE.match(complaint.message):
            return self._declare(name, Kind.TYPE)
        is_type = name and usage.of_identifier(name, self._texts) is Kind.TYPE
        return bool(is_type) and self._declare(name, Kind.TYPE)

    def _declare_value(self, complaint: _Complaint) -> bool:
        named = _IDENTIFIER.match(complaint.message)
        if named is None or named[1] in self._stand_ins:
            return False
        if self._is_defined_later(complaint, named[1]):
            return self._declare_early(complaint, named[1])
        return self._declare(named[1], usage.of_identifier(named[1], self._texts))

    def _declare_function(self, complaint: _Complaint) -> bool:
        named = _FUNCTION.match(complaint.message)
        if named is None or (name := named[1]) in self._stand_ins:
            return False
        if self._is_defined_later(complaint, name):
            return self._declare_early(complaint, name)
        kind = usage.of_function(name, self._texts)
        is_new = self._declare(name, kind)
        if name in self._stand_ins and kind is Kind.FUNCTION and usage.is_capitalised(name):
            for edits in self._files.values():
                for at in edits.text.occurrences.get(name, ()):
                    edits.let_it_set(at)
        return is_new

    def _is_defined_later(self, complaint: _Complaint, name: str) -> bool:
        functions = complaint.edits.text.functions
        return any(each.function == name and each.first > complaint.at for each in functions)

    def _declare_early(self, complaint: _Complaint, name: str) -> bool:
        text = complaint.edits.text
        user = text.item_at(complaint.at)
        function = next(each for each in text.functions if each.function == name)
        return user is not None and complaint.edits.declare_early(function, user)

    def _declare_tag(self, complaint: _Complaint) -> bool:
        if unseen := _UNSEEN_TAG.match(complaint.message):
            return self._declare(unseen[1], Kind.OPAQUE_TAG)
        tag = _TAG.search(complaint.message) if complaint.is_error else None
        known = self._stand_ins.get(tag[1]) if tag else None
        if known and known.kind is Kind.OPAQUE_TAG:
            known.kind = Kind.TAG
            return True
        return tag is not None and self._declare(tag[1], Kind.TAG)

    def _refine(self, complaint: _Complaint) -> bool:
        """A stand-in that was taken for a number or a variable turns out to be something else."""
        text, message = complaint.edits.text, complaint.message
        if _NEEDS_POINTER.search(message):
            return self._use_as(complaint, Value.POINTER)
        if _NEEDS_REAL.search(message):
            return self._use_as(complaint, Value.REAL)
        if _NEEDS_STRING.search(message):
            kinds, new = {Kind.CONSTANT, Kind.LABEL, Kind.VARIABLE}, Kind.STRING
        elif _NOT_CONSTANT.search(message):
            kinds, new = {Kind.VARIABLE, Kind.FUNCTION}, Kind.LABEL
        else:
            return False
        names = {text[at] for at in syntax.statement(text, complaint.at).indices}
        wrong = [
            each for name, each in self._stand_ins.items() if name in names and each.kind in kinds
        ]
        for each in wrong:
            each.kind = Kind.LIMIT if each.kind is Kind.FUNCTION else new
        return bool(wrong)

    def _use_as(self, complaint: _Complaint, value: Value) -> bool:
        edits, at, text = complaint.edits, complaint.at, complaint.edits.text
        if "from smaller integer type" in complaint.message:
            at = text.partner(at) + 1
        elif "initializing" in complaint.message and text[at + 1] == "=":
            at += 2
        elif text[at] in ("=", "?"):
            at += 1
        edit = edits.at(at)
        source = _SOURCE_TYPE.search(complaint.message)
        candidates = (
            edit if edit and edit.form is not Form.SETTING else self._stand_ins.get(text[at]),
            self._stand_ins.get(source[1]) if source else None,
        )
        for each in candidates:
            if each and each.value is Value.NUMBER:
                each.value = value
                return True
        return False

    def _replace_expression(self, complaint: _Complaint) -> bool:
        edits, text = complaint.edits, complaint.edits.text
        if not complaint.is_error:
            return False
        if _ACCESS.match(complaint.message):
            return edits.replace_access(complaint.at)
        call = text.enclosing(complaint.at)
        callee = self._stand_ins.get(text[call - 1]) if text[call] == "(" else None
        is_not_expression = complaint.message.startswith(("expected", "unexpected type"))
        return bool(callee and is_not_expression) and edits.replace_call(call - 1)

    def _give_up(self, errors: Sequence[_Complaint]) -> bool:
        """What follows a syntax error in the same function may be its echo, and must wait."""
        done: set[tuple[int, object]] = set()
        changed = False
        for edits, _, at, _, message in self._timed(errors):
            function = (id(edits), edits.text.item_at(at))
            statement = (id(edits), syntax.statement(edits.text, at))
            if edits.text.tokens and done.isdisjoint((function, statement)):
                changed |= edits.give_up_on(at)
                done.add(function if message.startswith(("expected", "extraneous")) else statement)
        return changed
