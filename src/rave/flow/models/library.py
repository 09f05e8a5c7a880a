"""Look up what the models say of a dotted name."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec import structs

from rave.flow.models import files
from rave.flow.models.schema import (
    Alias,
    Framework,
    Label,
    Matcher,
    Meaning,
    Misuse,
    ModelFile,
    Propagator,
    Role,
    Sanitiser,
    Sink,
    Source,
    Validator,
    Weakness,
    listed,
)

_M = TypeVar("_M", bound=Matcher)
_PACKAGE = re.compile(r"(@[\w-]+/)?[\w-]+")
_WORTH_FINDING = (Role.REGISTER, Role.MOUNT, Role.SETTINGS, Role.INTERFACE, Role.RESOLVER)


@dataclass(frozen=True, slots=True)
class Knowledge:
    aliases: tuple[Alias, ...] = ()
    sources: tuple[Source, ...] = ()
    sinks: tuple[Sink, ...] = ()
    misuses: tuple[Misuse, ...] = ()
    sanitisers: tuple[Sanitiser, ...] = ()
    validators: tuple[Validator, ...] = ()
    propagators: tuple[Propagator, ...] = ()
    meanings: tuple[Meaning, ...] = ()
    roles: frozenset[Role] = frozenset()


NO_KNOWLEDGE = Knowledge()


class _Index:
    def __init__(self, patterns: Iterable[tuple[str, Matcher]]) -> None:
        self._by_last: dict[str, list[tuple[list[str], Matcher]]] = defaultdict(list)
        self._open_ended: list[tuple[list[str], Matcher]] = []
        self._known: dict[str, Knowledge] = {}
        for pattern, matcher in patterns:
            last = pattern.rpartition(".")[2]
            group = self._open_ended if "*" in last else self._by_last[last]
            group.append((pattern.split("*"), matcher))

    def __getitem__(self, name: str) -> Knowledge:
        if (known := self._known.get(name)) is None:
            candidates = (*self._by_last.get(name.rpartition(".")[2], ()), *self._open_ended)
            found = {
                id(matcher): matcher
                for pieces, matcher in candidates
                if name.startswith(pieces[0]) and _matches(pieces, name)
            }
            known = self._known[name] = _knowledge(list(found.values())) if found else NO_KNOWLEDGE
        return known


class _Words:
    """The last word of each name that matters, by the package that must be imported to use it."""

    def __init__(
        self,
        of_user: Iterable[tuple[str, Matcher]],
        ours: Iterable[tuple[str, Matcher]],
        weaknesses: Collection[Weakness],
    ) -> None:
        self.significant: dict[str, set[str]] = defaultdict(set)
        self.dangerous: dict[str, set[str]] = defaultdict(set)
        dangerous = {each.kind for each in weaknesses if Label.UNTRACED in each.doubts}
        # The other sinks matter only where input is, and a source's word leads there.
        alone = {each.kind for each in weaknesses if each.in_ledger} | {"program", "arguments"}
        for name, matcher in of_user:
            self.significant[""].add(_word_for(name, matcher))
        for name, matcher in ours:
            kinds = set(listed(matcher.kind)) if isinstance(matcher, Sink) else alone
            if not kinds.isdisjoint(alone) and (word := _word_for(name, matcher)):
                for package in matcher.imports or [_package_of(name)]:
                    self.significant[package].add(word)
                    if isinstance(matcher, Sink) and not kinds.isdisjoint(dangerous):
                        self.dangerous[package].add(word)


def _package_of(name: str) -> str:
    package, dot, _ = name.partition(".")
    package = package.rstrip("*")
    return (
        package if dot and _PACKAGE.fullmatch(package) and package not in ("web", "setting") else ""
    )


class Library:
    def __init__(self, ours: Iterable[ModelFile], own: Sequence[ModelFile] = ()) -> None:
        self.own = tuple(own)
        models = [*own, *ours]
        # A user's `ship` also means `warehouse.ship`, and applies to the project's own functions.
        of_user = [(start + name, each) for name, each in _patterns(own) for start in ("", "*.")]
        patterns = [*of_user, *_patterns(models[len(own) :])]
        self._exact = {name.removesuffix("()") for name, _ in patterns}
        self.external = _Index(patterns)
        self.internal = _Index(of_user)
        self.packages = frozenset(package for model in models for package in model.packages)
        self.weaknesses = {each.id: each for model in models for each in model.weaknesses}
        for name, fix in (each for model in models[::-1] for each in model.advice.items()):
            if name in self.weaknesses:  # a user's model may be meant for another language
                self.weaknesses[name] = structs.replace(self.weaknesses[name], fix=fix)
        self.by_kind: dict[str, list[Weakness]] = defaultdict(list)
        for weakness in self.weaknesses.values():
            self.by_kind[weakness.kind].append(weakness)
        self.counted = {each.kind for each in self.weaknesses.values() if each.in_ledger}
        self._words = _Words(of_user, patterns[len(of_user) :], self.weaknesses.values())
        self.signatures = [signature for model in models for signature in model.signatures]
        self.programs = [program for model in models for program in model.programs]
        self.parameters = {s.parameter: s for s in _sources(models) if s.parameter}
        self.variables = {s.variable: s for s in _sources(models) if s.variable}
        named = [name for source in _sources(own) for name in listed(source.match)]
        cues = [words[-1] for name in named if (words := re.findall(r"\w+", name))]
        cues += [*self.parameters, *self.variables]
        patterns_of_cues = [re.escape(cue) for cue in (*cues, *(c for m in models for c in m.cues))]
        self.cue = re.compile("|".join(patterns_of_cues))
        """Matches the text of a function that may read a source."""
        self._frameworks = [framework for model in models for framework in model.frameworks]

    def significant_words(self, packages: frozenset[str]) -> set[str]:
        """Those by which a module that imports these packages can name a source or a sink."""
        return set().union(*(self._words.significant.get(each, ()) for each in ("", *packages)))

    def dangerous_words(self, packages: frozenset[str]) -> set[str]:
        """Those of them for the sinks that are reported if they stay open."""
        return set().union(*(self._words.dangerous.get(each, ()) for each in ("", *packages)))

    def names_exactly(self, name: str) -> bool:
        """Whether a model has this very name, and not merely a pattern that fits it."""
        return name in self._exact

    def framework(self, packages: frozenset[str]) -> Framework | None:
        return next((f for f in self._frameworks if not packages.isdisjoint(f.imports)), None)


def _sources(models: Sequence[ModelFile]) -> list[Source]:
    return [source for model in models for source in model.sources]


def _patterns(models: Sequence[ModelFile]) -> Iterator[tuple[str, Matcher]]:
    for matcher in (matcher for model in models for matcher in model.matchers()):
        for pattern in listed(matcher.match):
            yield from ((name, matcher) for name in _choices(pattern))


def _word_for(name: str, matcher: Matcher) -> str:
    registers = isinstance(matcher, Meaning) and matcher.role in _WORTH_FINDING
    if not (registers or isinstance(matcher, Source | Sink | Misuse)):
        return ""
    if isinstance(matcher, Source) and not matcher.is_cue:
        return ""
    # `verify=False` says more than the `get` that it is passed to.
    keywords = [key for key, pattern in matcher.when.items() if pattern in ("True", "False")]
    words = ["headers"] if ".headers." in name else re.findall(r"\w+", name)[-1:]
    return next((word for word in (*keywords, *words) if word.isidentifier()), "")


def _choices(pattern: str) -> list[str]:
    if not (choice := files.CHOICE.search(pattern)):
        return [pattern]
    start, ends = pattern[: choice.start()], _choices(pattern[choice.end() :])
    return [start + option.strip() + end for option in choice[1].split(",") for end in ends]


def _matches(pieces: list[str], name: str) -> bool:
    """`pieces` are what lies between the stars."""
    if len(pieces) == 1:
        return name == pieces[0]
    at = len(pieces[0])
    for piece in pieces[1:-1]:
        if (at := name.find(piece, at)) < 0:
            return False
        at += len(piece)
    return name.endswith(pieces[-1], at)


def _knowledge(matchers: list[Matcher]) -> Knowledge:
    def only(kind: type[_M]) -> tuple[_M, ...]:
        return tuple(each for each in matchers if isinstance(each, kind))

    return Knowledge(
        only(Alias),
        only(Source),
        only(Sink),
        only(Misuse),
        only(Sanitiser),
        only(Validator),
        only(Propagator),
        only(Meaning),
        frozenset(each.role for each in only(Meaning)),
    )
