"""What a framework makes of the value that a route returns."""

import re

from rave.flow.data import containers
from rave.flow.machine import Machine
from rave.flow.models.schema import Role
from rave.flow.sinks import payloads
from rave.flow.sinks.ledger import Landing
from rave.flow.values import layout
from rave.flow.values.values import Call, External, Function, Items, Value, texts


def send(m: Machine, value: Value, *, as_html: bool | None, filtered: bool = False) -> None:
    """Without `as_html`, its own text decides. A declared model leaves out other fields."""
    if not filtered:
        payloads.reach(m, Landing("response", m.place), [value])
    if as_html or (as_html is None and any("</" in text for text in texts(value))):
        payloads.reach(m, Landing("page", m.place), [value])


def send_to_server(m: Machine, function: Function, is_html: str, value: Value) -> None:
    """A function that a server calls directly returns the parts of a body, or a mapping."""
    body = dict(layout.entries_of(value)).get("body", value)
    if any(isinstance(atom, Items) for atom in body.atoms):
        body = containers.element(m, body)
    send(m, body, as_html=bool(is_html and re.search(is_html, function.text)))


def show_in_template(m: Machine, function: Function, value: Value) -> bool:
    """True if a decorator names a template for what the function returns."""
    for decorator in function.applied:
        maker = decorator.parent
        if (
            isinstance(maker, External)
            and Role.RENDER_RESULT in maker.known.roles
            and decorator.call
        ):
            m.render(
                maker, Call(m.place, [*decorator.call.positional[:1], value], decorator.call.named)
            )
            return True
    return False
