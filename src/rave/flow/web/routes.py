"""The table of routes, with what registrations and gates in other modules add to each."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace

from rave.flow.summary import NO_TRAITS, Route, Summary, Trait

_ADMINISTRATIVE = re.compile(r"(?i)(^|/)(admin|internal|manage(ment)?|staff)(/|$)")
_ENTRANCE = re.compile(r"(?i)log.?in|sign.?(in|up)|regist|forgot|verify|callback|install")
_OF_ADMIN = re.compile(r"\.admin(_\w+|\.[a-z]\w*)$")


def table_of(summaries: Sequence[Summary], mentioned: Container[str]) -> list[Route]:
    registered = defaultdict(list)
    for registration in (each for summary in summaries for each in summary.registrations):
        registered[registration.name].append(registration)
    gates = dict.fromkeys(
        gate
        for summary in summaries
        for gate in summary.gates
        if not gate.needs_mention or gate.needs_mention in mentioned
    )
    latest = {(each.name, each.place): each for summary in summaries for each in summary.routes}
    routes = []
    for route in latest.values():
        entries, word = registered.get(route.name, []), route.name.rpartition(".")[2]
        if not (route.certain or entries) and (word in mentioned or word.startswith("_")):
            continue
        outer, url = NO_TRAITS, route.url or ""
        for entry in entries[:1]:
            methods = route.methods or entry.methods
            route = replace(route, url=route.url or entry.url, methods=methods)
            outer |= entry.traits
        for gate in () if Trait.PUBLIC in route.traits else gates:
            if gate.router in ("", route.router) and re.match(gate.urls, url):
                if gate.prefix:
                    route = replace(route, url=gate.prefix + (route.url or ""))
                outer |= gate.traits | (gate.by_path if is_administrative(route) else NO_TRAITS)
        routes.append(
            replace(route, traits=route.traits | outer, outer_guards=route.outer_guards | outer)
        )
    return routes


def is_administrative(route: Route) -> bool:
    return has_administrative_url(route) or bool(_OF_ADMIN.search(route.name))


def is_entrance(route: Route) -> bool:
    """Whether it is for those who have not logged in yet."""
    return Trait.PASSWORD in route.traits or bool(_ENTRANCE.search(route.url or ""))


def has_administrative_url(route: Route) -> bool:
    return bool(_ADMINISTRATIVE.search(route.url or ""))


def is_numeric(url: str, name: str) -> bool:
    """Whether the URL's pattern lets only a number, or as harmless a word, into this parameter."""
    forms = (
        rf"<(int|float|uuid|slug|any\(.*?\)):{name}>",
        rf"[<{{]{name}:(int|float|uuid|\\d\+)[>}}]",
        rf"\(\?P<{name}>(\\d|\[0-9\]|\[-?\\w-?\]|\\w)\+\)",
    )
    groups = re.findall(r"\((?!\?)([^()]*)\)", url)  # unnamed ones are passed by position
    by_position = bool(groups) and all(re.fullmatch(r"(\\d|\[0-9\])\+", each) for each in groups)
    return by_position or any(re.search(form, url) for form in forms)
