"""Run each function of a module that can matter as an entry point.

A finding needs a source, a sink or a misuse. A function that names none can only lead to one
through another function, so it waits until one that it names is seen to be wanted.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain

from rave.flow.entries import views
from rave.flow.entries.views import View
from rave.flow.facts import Mark
from rave.flow.interpret import functions, parameters
from rave.flow.machine import Machine
from rave.flow.models.schema import Label
from rave.flow.program import WORD, Module
from rave.flow.summary import Summary
from rave.flow.values.values import Call, Class, External, Function, Scope, held
from rave.flow.visit import Defined, OutOfFuelError, UnreachableError, Visit
from rave.flow.web import records

TOO_DEEP = "it is nested too deeply to be analysed in full"
SMALL_MODULE = 5000
"""In characters."""
_ALLOWANCE_IN_SMALL_MODULE = 20
_ALLOWANCE_NEAR_DANGER = 60
_PROVIDED = (Label.REMOTE, Label.LOCAL)
_DEFINES_OR_HOLDS_SECRETS = re.compile(r"\n\s+@|passw|token|secret")


@dataclass(eq=False)
class _Entry:
    """An outermost function, with what is defined in it."""

    function: Function
    action: Callable[[], None]
    has_run: bool = False
    heeded: set[str] = field(default_factory=set)
    entered: set[str] = field(default_factory=set)
    skipped: set[str] = field(default_factory=set)

    @cached_property
    def text(self) -> str:
        return self.function.scope.module.without_prose(self.function.text)

    @cached_property
    def words(self) -> set[str]:
        words, aliases = set(WORD.findall(self.text)), self.function.scope.module.aliases
        return words.union(aliases[each] for each in words & aliases.keys()) - {self.function.name}


class Explorer(ABC):
    def __init__(self, m: Machine, module: Module) -> None:
        self.m, self.module = m, module
        self._entries: list[_Entry] | None = None
        self._done: set[object] = set()
        self._current: _Entry | None = None
        self._is_small = self.is_small()
        self._significant = m.library.significant_words(module.imports)
        self._aliases = {new for new, old in module.aliases.items() if old in self._significant}
        self._dangerous = m.library.dangerous_words(module.imports) & module.calls

    @abstractmethod
    def declared_view(self, defined: Defined) -> View | None:
        """How a library will call this function, to judge by its decorators, class and shape."""

    @abstractmethod
    def handed_views(self, callee: External, call: Call) -> Iterable[View]:
        """The same for those that this call gives to a library."""

    @abstractmethod
    def examine(self, declared: Class) -> None:
        """Note what a class that derives from a library's tells that library to do."""

    @property
    @abstractmethod
    def serves_requests(self) -> bool: ...

    def is_small(self) -> bool:
        """Whether every function of it is an entry point."""
        return len(self.module.text) < SMALL_MODULE

    def exported_views(self) -> Iterable[View]:
        """Those that a framework finds by the file that exports them."""
        return ()

    def other_entries(self) -> Iterable[Callable[[], None]]:
        """What else can start a run of the module's code, to judge by what it exports."""
        return ()

    def run(self, wanted: Set[str]) -> Summary:
        """It may be called again, with more names of functions whose callers must be run."""
        loaded = self.m.load(self.module)
        with self.m.apart(loaded.visit, loaded.scope):
            if self._entries is None:
                self._entries = []
                self._explore(loaded.visit, self._entries)
                for action in self.other_entries():
                    self._enter(loaded.scope, action)
            for entry in self._entries:
                self._consider(entry, wanted)
        loaded.visit.summary.unresolved = self._unresolved(wanted, loaded.visit)
        return loaded.visit.summary

    def _consider(self, entry: _Entry, wanted: Set[str]) -> None:
        news = entry.words.intersection(wanted) - entry.heeded - entry.entered if wanted else set()
        news |= entry.skipped.intersection(wanted) - entry.heeded
        entry.heeded |= news
        if entry.has_run and not news.isdisjoint(entry.skipped):
            self._done.clear()
        elif entry.has_run or not (news or self._matters(entry)):
            return
        self._current, entry.has_run = entry, True
        self._enter(entry.function.scope, entry.action)

    def _matters(self, entry: _Entry) -> bool:
        if self._is_small or not entry.words.isdisjoint(self._aliases):
            return True
        text = entry.text
        if any(self._is_in_use(word, text) for word in entry.words & self._significant):
            return True
        return bool(_DEFINES_OR_HOLDS_SECRETS.search(text) or self.m.library.cue.search(text))

    def _is_in_use(self, word: str, text: str) -> bool:
        """Whether it can name something of a library there, unlike a variable of that name."""
        return word in self.module.imported or bool(re.search(rf"\.{word}\b|\b{word}[(=.]", text))

    def _unresolved(self, wanted: Set[str], top_level: Visit) -> set[str]:
        missed, named = set(), {function.name for function in top_level.called}
        for entry in (self._entries or ()) if wanted else ():
            missed |= entry.words.intersection(wanted) - entry.entered
            named |= entry.words.intersection(wanted)
        return missed | (self.module.uses.intersection(wanted) - named)

    def _explore(self, visit: Visit, outermost: list[_Entry] | None = None) -> None:
        """Go on into what a visit defined, while the variables that it closes over still exist."""
        handed = (self.handed_views(*each) for each in visit.handed)
        for view in chain(self.exported_views() if outermost is not None else (), *handed):
            if self._is_new((view.function.code, view.kind)):
                self._done.add(view.function.code)
                self._start(view.function, partial(views.serve, self.m, view), outermost, True)
        for declared in visit.classes:
            if declared.scope.module is self.module and declared.foreign:
                if self._is_new(declared.code):
                    self._enter(declared.scope, partial(self.examine, declared))
        for defined in visit.defined:
            function = defined.function
            if function.scope.module is not self.module or not self._is_new(function.code):
                continue
            if own := self.declared_view(defined):
                self._start(function, partial(views.serve, self.m, own), outermost, True)
            elif function not in visit.called or (
                function.scope.outer is None and function.code.name
            ):
                self._start(function, partial(self._call_from_outside, function), outermost, False)

    def _start(
        self,
        function: Function,
        action: Callable[[], None],
        outermost: list[_Entry] | None,
        is_view: bool,
    ) -> None:
        entry = _Entry(function, action, has_run=is_view)
        if outermost is not None:
            outermost.append(entry)
            self._current = entry
        if is_view or (outermost is None and (function.code.name or self._matters(entry))):
            self._enter(function.scope, action)

    def is_own(self, call: Call) -> bool:
        return call.place.path == self.module.path

    def _is_new(self, code: object) -> bool:
        new = code not in self._done
        self._done.add(code)
        return new

    def _enter(self, scope: Scope, action: Callable[[], None]) -> None:
        m = self.m
        visit = Visit(m.visit.summary, calls=m.visit.calls, costly_runs=m.visit.costly_runs)
        with m.apart(visit, scope):
            start = m.heap.checkpoint()
            try:
                with suppress(UnreachableError):
                    action()
                records.check_strays(m)
                if self._current:
                    self._current.entered.update(function.name for function in visit.called)
                    self._current.skipped |= visit.skipped
                self._explore(visit)
            except RecursionError:
                visit.summary.problem = TOO_DEEP
            except OutOfFuelError:
                visit.summary.problem = "a function in it needs more work than the limit allows"
            finally:
                m.heap.undo(start)

    def _call_from_outside(self, function: Function) -> None:
        m = self.m
        m.line, m.visit.reads_memory = function.code.line, self.serves_requests
        if any(f"{word}(" in function.text for word in self._dangerous):
            m.visit.allowance = _ALLOWANCE_NEAR_DANGER
        elif self._is_small:
            m.visit.allowance = _ALLOWANCE_IN_SMALL_MODULE
        call = m.from_caller(function).having(parameters.receiver(m, function))
        taints = held(functions.run(m, function, call))
        returns_input = any(t.label in _PROVIDED and Mark.ALTERED not in t.facts for t in taints)
        if returns_input and function.name not in m.special.common:
            m.visit.summary.wanted.add(function.qualified)
