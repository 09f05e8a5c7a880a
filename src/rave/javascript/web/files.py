"""Next.js and its kin, which find routes, pages and actions by the files that export them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from rave.flow.entries.views import Kind, View
from rave.flow.machine import Machine
from rave.flow.program import WHOLE, Module
from rave.flow.summary import Gate, Trait
from rave.flow.values import layout
from rave.flow.values.values import NOTHING, Call, Function, Items, Value
from rave.javascript.builtins import callbacks, modules
from rave.javascript.web import handlers, inputs, middleware, routers

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_LOADERS = {"loader": "get", "action": "post", "load": "get"}
_ROUTED = re.compile(r".*?/(?:app|pages|routes)(/.*?)(?:/?(?:route|page|index|\+server))?\.\w+")
_TURNS_AWAY = re.compile(r"\b(redirect|notFound|unauthorized|forbidden|require\w+|protect)\(")
_DIRECTIVE = r"""(?:\s|//[^\n]*|/\*[\s\S]*?\*/)*+["']use server["']"""


def views(m: Machine, module: Module) -> Iterator[View]:
    name = os.path.splitext(os.path.basename(module.path))[0]
    routed = _ROUTED.fullmatch(module.path[len(os.path.dirname(m.project.root)) :])
    has_actions = bool(re.match(_DIRECTIVE, module.text))
    if not (routed or has_actions or name in ("middleware", "proxy", "route", "page")):
        return
    url = re.sub(r"/\([^/]*\)", "", routed[1]) if routed else ""
    exports, router = modules.exports_of(m, module.path), _router(module)
    for word, value in exports.items():
        is_api = word == "default" and f"{os.sep}pages{os.sep}api{os.sep}" in module.path
        is_loader = word in _LOADERS and f"{os.sep}routes{os.sep}" in module.path
        if word in _METHODS or is_api or is_loader:
            found = handlers.view(m, Kind.ROUTE, value, partial(handlers.after, m, [value]), url)
            yield from (handlers.at(each, _LOADERS.get(word, word), router) for each in found)
        elif word == "getServerSideProps":
            page = exports.get("default", NOTHING)
            for each in handlers.view(m, Kind.ROUTE, value, partial(_request_alone, m), url):
                yield handlers.at(_with_page(m, each, page), "get", router)
        elif word == "default" and name == "page" and routed:
            found = handlers.view(m, Kind.ROUTE, value, partial(_within_layouts, m, module), url)
            yield from (handlers.at(each, "get", router) for each in found)
        elif word in ("default", "generateMetadata") and name in ("page", "layout"):
            yield from handlers.view(m, Kind.HANDLER, value, partial(_request_alone, m), url)
        elif has_actions and callbacks.is_callable(value):
            yield from action(m, value)
        elif word in ("middleware", "proxy", "default") and "next" in " ".join(module.imports):
            if name in ("middleware", "proxy"):
                _note_middleware(m, module, value, exports.get("config", NOTHING))
                yield from handlers.view(m, Kind.HANDLER, value, partial(_request_alone, m))


def _router(module: Module) -> str:
    """The folder that has the middleware, and beside it the folder of routes."""
    folder = os.path.dirname(module.path)
    while os.path.basename(folder) not in ("app", "pages", "routes", ""):
        folder = os.path.dirname(folder)
    is_middleware = Path(module.path).stem in ("middleware", "proxy")
    return os.path.dirname(module.path if is_middleware else folder)


def _request_alone(m: Machine) -> Call:
    return Call(m.place, [inputs.given(m, "request")])


def _within_layouts(m: Machine, page: Module) -> Call:
    """A layout that can turn a visitor away guards the pages in its folder and below."""
    for folder in Path(page.path).parents[::-1]:
        for path in (str(folder / f"layout{suffix}") for suffix in (".tsx", ".jsx", ".js")):
            if outer := m.project.module_at(path):
                m.depend(path, WHOLE)
                if _TURNS_AWAY.search(outer.text):
                    shown = modules.exports_of(m, path).get("default", NOTHING)
                    middleware.run(m, shown, _request_alone(m))
    return _request_alone(m)


def _with_page(m: Machine, view: View, page: Value) -> View:
    """What it returns is sent to the browser, and given to the page."""

    def respond(value: Value) -> None:
        options = dict(layout.entries_of(value))
        if view.respond and (properties := options.get("props")):
            view.respond(properties)
            if page.atoms:
                callbacks.now(m, page, properties)
        if target := dict(layout.entries_of(options.get("redirect", NOTHING))).get("destination"):
            callbacks.now(
                m, m.attribute(inputs.given(m, "response"), "redirect", calling=True), target
            )

    return replace(view, respond=respond)


def is_action(function: Function) -> bool:
    """Whether its own body starts with the directive."""
    if not function.code.is_async or "use server" not in function.text or not function.code.body:
        return False
    lines = function.scope.module.lines[function.code.line - 1 : function.code.line + 1]
    return bool(re.search(rf"\{{{_DIRECTIVE}", "\n".join(lines)))


def action(m: Machine, value: Value) -> Iterator[View]:
    """Anyone can call it, with any arguments and at any URL."""

    def arguments() -> Call:
        return Call(m.place, inputs.all_sent(m, middleware.wrapped(value)[-1]))

    yield from (
        handlers.at(each, "post") for each in handlers.view(m, Kind.ROUTE, value, arguments)
    )


def _note_middleware(m: Machine, module: Module, handler: Value, config: Value) -> None:
    """It guards the URLs that its matcher names. An action has none."""
    traits = middleware.traits_of(m, [handler]) | middleware.of_libraries(m, handler)
    matcher = dict(layout.entries_of(config)).get("matcher", NOTHING)
    entries = layout.leading(matcher.only) if isinstance(matcher.only, Items) else [matcher]
    listed = [dict(layout.entries_of(each)).get("source", each).string or "" for each in entries]
    starts = [re.sub(r"/:\w+[*+?]$", "", each) for each in listed]
    patterns = [each if "(" in each else routers.pattern_of(each) for each in starts]
    with suppress(re.error):
        re.compile(urls := "|".join(patterns))
        gate = Gate(
            _router(module), traits & {Trait.LOGIN}, by_path=traits, urls=f"(?=/)(?:{urls})"
        )
        m.visit.summary.gates.append(gate)
