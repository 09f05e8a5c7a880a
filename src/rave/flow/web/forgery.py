"""Judge from the table of routes what another site can make a user's browser do."""

from collections.abc import Iterator, Sequence

from rave.core.finding import Step
from rave.flow.summary import Action, Alert, Medium, Route, Touch, Trait
from rave.flow.web.access import changes
from rave.flow.web.guards import is_people

_UNSAFE_METHODS = frozenset({"POST", "PUT", "PATCH", "DELETE"})
_NEEDS_A_SECRET = frozenset({Trait.SIGNED, Trait.VERIFIES})


def alerts(routes: Sequence[Route], *, has_defence: bool) -> Iterator[Alert]:
    exposed = [r for r in routes if Trait.LOGIN in r.traits and not r.traits & _NEEDS_A_SECRET]
    for route in exposed:
        uses_cookies = route.traits & {Trait.COOKIE_SESSION, Trait.CSRF_BY_DEFAULT}
        acts = changes(route) or Trait.FORM_INPUT in route.traits
        if Trait.CSRF_EXEMPT in route.traits and uses_cookies and acts and route.methods != {"GET"}:
            yield Alert("csrf-exempt", route.place)
        elif Trait.COOKIE_SESSION in route.traits:
            if any(_is_by_link(route, touch) for touch in route.touches):
                yield Alert("change-by-get", route.place)
    if not has_defence:
        yield from _without_tokens(exposed)


def _is_by_link(route: Route, touch: Touch) -> bool:
    """Whether following a link makes a change that the link's own text chooses."""
    if touch.action is Action.READ or touch.store.medium is not Medium.DATABASE:
        return False
    is_told_apart = route.traits & {Trait.FORM_INPUT, Trait.BODY_INPUT} or (
        Trait.METHOD_CHECK in touch.guards - route.outer_guards
    )
    if (route.methods and "GET" not in route.methods) or is_told_apart:
        return False
    if touch.action is Action.CREATE:
        return touch.by_input and bool(route.methods)
    return bool(touch.key) or (touch.action is Action.DELETE and is_people(touch.store.name))


def _without_tokens(routes: Sequence[Route]) -> Iterator[Alert]:
    """One flaw, however many forms it affects."""
    places = [
        route.place
        for route in routes
        if route.traits >= {Trait.COOKIE_SESSION, Trait.FORM_INPUT}
        and Trait.CSRF_BY_DEFAULT not in route.traits
        and route.methods & _UNSAFE_METHODS
        and changes(route)
    ]
    if places:
        others = tuple(Step(*place, "this route is affected") for place in places[1:])
        yield Alert("csrf-absent", places[0], flow=others)
