"""Analyse Python files as one application."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from rave.core.boundary import EVERYWHERE, Boundary
from rave.core.overlay import DISK, Overlay
from rave.flow import analysis, snapshot
from rave.flow.models.library import Library
from rave.flow.models.schema import ModelFile
from rave.flow.program import Module
from rave.flow.summary import Summary
from rave.python import models, secrets
from rave.python.interpreter import PythonInterpreter
from rave.python.module import PythonModule
from rave.python.project import PythonProject
from rave.python.web.explorer import PythonExplorer

_CSRF_DEFENCE = re.compile(r"(?i)[cx]srf(?!.?exempt)|samesite|same_site|FlaskForm|SeaSurf")


def library(own: Sequence[ModelFile] = ()) -> Library:
    return Library(models.built_in().values(), own)


def analyse(
    texts: Mapping[str, str],
    library: Library,
    cache: Path | None = None,
    store: snapshot.Store | None = None,
    boundary: Boundary = EVERYWHERE,
    overlay: Overlay = DISK,
) -> analysis.Analysis:
    """`texts` has the code by absolute path. Templates are read from the folders around it."""
    m = PythonInterpreter(PythonProject(texts, library.packages, boundary, overlay), library)
    front_end = analysis.FrontEnd(m, partial(PythonExplorer, m), _inspect, Path(__file__).parent)
    return analysis.analyse(front_end, cache, store or snapshot.Store())


def _inspect(module: Module, summary: Summary) -> None:
    assert isinstance(module, PythonModule)
    summary.alerts += secrets.alerts(module)
    summary.guards_csrf = bool(_CSRF_DEFENCE.search(" ".join(module.mentions)))
