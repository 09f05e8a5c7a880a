"""Check Python files as one application: our analysis, and Bandit where it has a say."""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rave.check.discover import python_imports
from rave.check.run.private_cache import PrivateCache
from rave.check.settings import Settings
from rave.check.triage.merge import same_weakness
from rave.core.boundary import Boundary
from rave.core.detector import Scan, Source
from rave.core.errors import RaveError
from rave.core.finding import Finding
from rave.patterns import bandit
from rave.python.analysis import Analysis, analyse
from rave.python.models import files
from rave.python.models.library import Library
from rave.python.resolve import project
from rave.source.python import syntax

_TEST_CODE = "test code, which is no part of the application"


def in_older_syntax(text: str) -> str:
    """For the tools that parse with the running interpreter."""
    with suppress(syntax.ParseError):
        return syntax.parse(text)[1]
    return text


class PythonPrograms:
    """A detector that must be given all files at once."""

    def __init__(
        self, settings: Settings, cache: PrivateCache, stop: threading.Event, boundary: Boundary
    ) -> None:
        self._boundary = boundary
        self._library = Library(files.of_user([Path(each) for each in settings.models]))
        self._folder = cache.folder if cache.is_on_disk else None
        self._save = cache.put_snapshot
        self._bandit, self._stop = bandit.Bandit(cache, in_older_syntax), stop

    def scan(self, sources: Sequence[Source]) -> Scan:
        texts = {source.path: source.text for source in sources if source.language == "python"}
        if not texts:
            return Scan()
        root = project.common_folder(texts)
        tests = {path for path, text in texts.items() if project.is_test(path, text, root)}
        application = [path for path in texts if path not in tests]
        if tests:
            top = os.path.dirname(root)
            tests.difference_update(
                python_imports.with_imports(application, top, lambda path: texts.get(path, ""))
            )
        tests = tests if application else set()  # then they were asked for
        texts = {path: text for path, text in texts.items() if path not in tests}
        started = time.thread_time()
        ours = analyse(texts, self._library, self._folder, self._stop, self._save, self._boundary)
        seconds = time.thread_time() - started
        try:
            theirs = self._bandit.scan([source for source in sources if source.path in texts])
        except RaveError as error:
            theirs = Scan(unread=dict.fromkeys(texts, str(error)))
        return Scan(
            [*ours.findings, *_credible(theirs.findings, ours)],
            {**theirs.unread, **ours.problems},
            seconds + theirs.cpu_seconds,
            {**ours.unchecked, **dict.fromkeys(tests, (_TEST_CODE,))},
            ours.refused,
        )


def _credible(reports: Iterable[Finding], ours: Analysis) -> Iterator[Finding]:
    """Bandit's guesses count where our analysis agrees, or cannot tell."""
    agreeing, doubting = _by_line(ours.findings), _by_line(ours.doubts)
    for report in reports:
        place = report.path, report.line
        if not bandit.is_guess(report) or report.path in ours.problems:
            yield report
        elif agreed := _about(report, agreeing[place]):
            yield replace(agreed, rules=report.rules, flow=(), fix="")  # for the merger to join
        elif doubt := _about(report, doubting[place]):
            yield replace(report, flow=doubt.flow, fix=doubt.fix, entry_point=doubt.entry_point)


def _about(report: Finding, findings: list[Finding]) -> Finding | None:
    return next((each for each in findings if same_weakness(report.cwe, each.cwe)), None)


def _by_line(findings: Iterable[Finding]) -> dict[tuple[str, int], list[Finding]]:
    """Each under the lines of its statement, and those that its flow passes."""
    index = defaultdict(list)
    for finding in findings:
        lines = range(finding.line, max(finding.line, finding.end_line) + 1)
        places = {(finding.path, line) for line in lines}
        for place in places | {(step.path, step.line) for step in finding.flow}:
            index[place].append(finding)
    return index
