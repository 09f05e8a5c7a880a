"""Whether a sink tolerates a hole, given what the hole can hold and where it stands."""

import functools

from rave.flow import facts
from rave.flow.facts import Facts, Harmless, Mark
from rave.flow.models.schema import Weakness

_parsed = functools.cache(facts.parse)


def is_safe(weakness: Weakness, known: Facts) -> bool:
    if Mark.FIXED in known or Harmless(weakness.kind) in known:
        return True
    if Mark.NUMBER in known and not weakness.numbers:
        return True
    return any(known >= _parsed(needed) for needed in weakness.safe_with)


def is_worth_reporting(weakness: Weakness, known: Facts) -> bool:
    """Of a sink that stays open."""
    return any(known >= _parsed(needed) for needed in weakness.doubts_with)


def is_unsure(weakness: Weakness, known: Facts, steps: int) -> bool:
    """Whether the way from the input is too uncertain to fail a check on."""
    is_long = 0 < weakness.sure_within < steps
    return is_long or any(known >= _parsed(needed) for needed in weakness.unsure_with)


def remedy(weakness: Weakness, known: Facts) -> str:
    return next((each.fix for each in weakness.fixes if known >= _parsed(each.given)), "")
