"""Analyse JavaScript and TypeScript files as one application."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from rave.core.boundary import EVERYWHERE, Boundary
from rave.core.overlay import DISK, Overlay
from rave.flow import analysis, snapshot
from rave.flow.models.library import Library
from rave.flow.models.schema import ModelFile
from rave.flow.program import Module
from rave.flow.summary import Summary
from rave.javascript import models, secrets
from rave.javascript.interpreter import JavaScriptInterpreter
from rave.javascript.module import JavaScriptModule
from rave.javascript.project import JavaScriptProject
from rave.javascript.web.explorer import JavaScriptExplorer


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
    """`texts` has the code by absolute path. Templates and settings are read from around it."""
    project = JavaScriptProject(texts, boundary, overlay)
    m = JavaScriptInterpreter(project, library)
    front_end = analysis.FrontEnd(
        m, partial(JavaScriptExplorer, m), _inspect, Path(__file__).parent
    )
    result = analysis.analyse(front_end, cache, store or snapshot.Store())
    unchecked = dict(result.unchecked)
    for settings, path in project.resolver.unreadable().items():
        shown = os.path.relpath(settings, os.path.dirname(path))
        left = f"the imports that {shown} maps, since it is too large or not valid JSON"
        unchecked[path] = [*unchecked.get(path, ()), left]
    return replace(result, unchecked=unchecked)


def _inspect(module: Module, summary: Summary) -> None:
    assert isinstance(module, JavaScriptModule)
    summary.alerts += secrets.alerts(module)
