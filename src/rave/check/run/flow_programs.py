"""Check files as one application: our analysis in a worker and, for Python, Bandit beside it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rave.check.discover.imports import Imports
from rave.check.discover.languages import is_page
from rave.check.files import Files
from rave.check.outline import Outline
from rave.check.run import workers
from rave.check.run.private_cache import PrivateCache
from rave.check.run.requests import FLOW_MEMORY_BYTES, FlowRequest
from rave.check.run.serving import Order
from rave.check.run.workers import Workers
from rave.check.settings import Settings
from rave.core.detector import Scan, Source
from rave.core.errors import RaveError
from rave.patterns import bandit, bandit_tests
from rave.python import testing
from rave.source.javascript import kinds
from rave.source.javascript.pages import without_tags
from rave.source.python import syntax
from rave.tools import cancellation
from rave.tools.process import Ending

# The engine ends by its own limits of work. This is for when they fail.
BACKSTOP_SECONDS, BACKSTOP_SECONDS_PER_LINE = 30, 0.001
_TEST_CODE = ("test code, which is no part of the application",)


class FlowPrograms:
    def __init__(
        self,
        language: str,
        settings: Settings,
        files: Files,
        cache: PrivateCache,
        pool: Workers,
        stores: bool,
    ) -> None:
        self._files, self._cache, self._workers, self._stores = files, cache, pool, stores
        self._language, self._models = language, read_models(settings.models)
        self._bandit = bandit.Bandit(cache, syntax.in_older_syntax)

    def scan(self, sources: Sequence[Source], context: Sequence[Source]) -> Scan:
        """`context` is the rest of their application."""
        given = {each.path: each.text for each in sorted((*sources, *context), key=_path)}
        tests = _tests(self._language, given, self._files)
        texts = {path: text for path, text in given.items() if path not in tests}
        if self._language == "python":
            scan = self._with_bandit(texts, {each.path for each in sources} - tests)
        else:
            scan = _excusing_templates(self._analyse(texts), texts)
        return replace(scan, unchecked={**scan.unchecked, **dict.fromkeys(tests, _TEST_CODE)})

    def _with_bandit(self, texts: Mapping[str, str], asked: set[str]) -> Scan:
        with cancellation.current().pool(1) as beside:
            analysis = beside.submit(self._analyse, texts)
            triggering = {path for path in asked if self._files[path].derived(_may_trigger)}
            first = self._ask_bandit(texts, triggering)
            ours = analysis.result()
        unfinished = asked.intersection(ours.unread).difference(ours.unsupported, triggering)
        second = self._ask_bandit(texts, unfinished)
        credible = (
            each
            for each in (*first.findings, *second.findings)
            if each.path in ours.unread or not bandit_tests.is_guess(each)
        )
        return replace(
            ours,
            findings=[*ours.findings, *credible],
            unread={**first.unread, **second.unread, **ours.unread},
            cpu_seconds=ours.cpu_seconds + first.cpu_seconds + second.cpu_seconds,
        )

    def _analyse(self, texts: Mapping[str, str]) -> Scan:
        folder = self._cache.folder.absolute() if self._cache.is_on_disk else None
        boundary, templates = self._files.boundary, self._files.overlay.without(texts)
        request = FlowRequest(texts, self._models, folder, boundary, templates, self._stores)
        lines = sum(text.count("\n") for text in texts.values())
        order = Order(request, BACKSTOP_SECONDS + BACKSTOP_SECONDS_PER_LINE * lines)
        try:
            (answer, snapshots), seconds = self._workers.ask(workers.FLOW[self._language], order)
        except workers.WorkerError as error:
            if cancellation.current().is_cancelled:
                raise InterruptedError from None
            why = _cause(error.ending, order.cpu_seconds)
            return Scan(unread=dict.fromkeys(texts, why), cpu_seconds=error.cpu_seconds)
        except RaveError as error:
            return Scan(unread=dict.fromkeys(texts, str(error)))
        scan: Scan = answer
        for path, snapshot in snapshots.items():
            self._cache.put_snapshot(snapshot, path)
        return replace(scan, cpu_seconds=seconds)

    def _ask_bandit(self, texts: Mapping[str, str], paths: Iterable[str]) -> Scan:
        sources = [Source(path, "python", texts[path]) for path in sorted(paths)]
        try:
            return self._bandit.scan(sources)
        except RaveError as error:
            return Scan(unread={each.path: str(error) for each in sources})


def cpu_shares(scan: Scan, sources: Sequence[Source]) -> dict[str, float]:
    """The scan's time, divided by size among those of `sources` that were not passed over."""
    analysed = [each for each in sources if scan.unchecked.get(each.path) != _TEST_CODE]
    sizes = {each.path: len(each.text) + 1 for each in analysed or sources}
    total = sum(sizes.values())
    return {path: scan.cpu_seconds * size / total for path, size in sizes.items()}


def _excusing_templates(scan: Scan, texts: Mapping[str, str]) -> Scan:
    """A template's script may be valid only once it is rendered."""
    pages = [
        path
        for path in scan.unsupported
        if is_page(path) or _is_template(path, texts.get(path, ""))
    ]
    return replace(
        scan,
        unread={path: why for path, why in scan.unread.items() if path not in pages},
        unsupported=[path for path in scan.unsupported if path not in pages],
        unchecked={**scan.unchecked, **{p: [f"its scripts ({scan.unread[p]})"] for p in pages}},
    )


def _is_template(path: str, text: str) -> bool:
    """Whether it lies among templates, and has tags that choose text or is valid without any."""
    from rave.source.javascript.syntax import closest  # not for a check of Python alone

    if "templates" not in path.split(os.sep) or (code := without_tags(text)) == text:
        return False
    return "{%" in text or not closest(code, path)[0].has_error


def read_models(places: Sequence[str | Path]) -> Sequence[object]:
    """Here and not in the worker, so that a bad one ends the check before it starts."""
    if not places:
        return ()
    from rave.flow.models import files
    from rave.javascript import models as javascript
    from rave.python import models as python

    # One file may speak of both languages, so it is validated against the weaknesses of both.
    ours = python.built_in() | {
        f"{k}.js": v for k, v in javascript.built_in().items() if k != "weaknesses"
    }
    return files.of_user([Path(each) for each in places], ours.values())


def _tests(language: str, texts: Mapping[str, str], files: Files) -> set[str]:
    """The test code that the application does not import. If there is no other, it was meant."""
    root = testing.common_folder(texts)
    is_test = testing.is_test if language == "python" else kinds.is_test
    tests = {path for path, text in texts.items() if is_test(path, text, root)}
    if not tests or not (application := [path for path in texts if path not in tests]):
        return set()
    imports = Imports(language, texts, os.path.dirname(root), files)
    return tests.difference(imports.with_imports(application))


def _path(source: Source) -> list[str]:
    return source.path.split(os.sep)


def _may_trigger(outline: Outline) -> bool:
    return bandit_tests.may_trigger(outline.text)


def _cause(ending: Ending, cpu_seconds: float) -> str:
    remedy = "Check fewer files at a time, or leave some out with --exclude"
    return {
        Ending.CPU_LIMIT: f"the engine overran its {cpu_seconds:.0f} s of CPU time. {remedy}",
        Ending.MEMORY_LIMIT: (
            f"the engine needs more than its {FLOW_MEMORY_BYTES // 10**9} GB of memory. {remedy}"
        ),
        Ending.KILLED: workers.KILLED,
    }.get(ending, "the engine crashed")
