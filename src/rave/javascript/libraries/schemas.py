"""What passes a schema of Zod or Fastify, express-validator, or NestJS's validation of a class."""

from collections.abc import Iterator

from rave.flow.data import comparisons, containers
from rave.flow.facts import FIXED, NO_FACTS, NUMBER, Facts, without
from rave.flow.interpret import parameters
from rave.flow.machine import Machine
from rave.flow.program import Question
from rave.flow.tracking import pieces
from rave.flow.values import layout
from rave.flow.values.heap import facts_of, showing
from rave.flow.values.values import (
    NONE,
    NOTHING,
    SOME_TEXT,
    UNKNOWN,
    Call,
    Class,
    External,
    Items,
    Value,
    const,
    join,
    join_all,
    of,
)
from rave.javascript.builtins import arrays, callbacks, objects, operators, patterns, texts

INERT_KINDS = frozenset(
    "number int bigint boolean date uuid guid cuid2 ulid nanoid datetime ipv4".split()
)
CHOICES = frozenset({"enum", "nativeEnum", "literal"})
INERT_DECORATORS = frozenset(
    "IsInt IsNumber IsNumberString IsBoolean IsDate IsUUID IsEnum IsIn IsAlpha"
    " IsAlphanumeric IsMongoId".split()
)
INERT_PIPES = frozenset(f"Parse{each}Pipe" for each in "Int Float Bool UUID Enum".split())
INERT_CHECKS = frozenset(
    "isInt isBoolean isDate isUUID isIn isAlpha isAlphanumeric isMongoId".split()
)
NOT_IN_DATES = "<>'\"`$;&|()*/\\{[_"
"""`IsDateString` lets a line break stand between the day and the time."""
_OF_JSON_TYPE = {
    "string": operators.SCALAR,
    **dict.fromkeys(("integer", "number", "boolean"), NUMBER),
}
_PLACES = {"body()": "body", "query()": "query", "param()": "params"}
_MAKERS = ("zod", "drizzle-zod")
_MAX_DEPTH = 6


def is_schema(value: Value) -> bool:
    return any(isinstance(atom, External) and atom.package in _MAKERS for atom in value.atoms)


def call(m: Machine, callee: External, call: Call) -> Value:
    """`parse`, `safeParse` and their asynchronous twins."""
    assert callee.parent
    parsed = checked(m, of(callee.parent), call.get(0) or UNKNOWN)
    if not callee.word.startswith("safe"):
        return parsed
    fields = [("success", UNKNOWN), ("data", parsed), ("error", UNKNOWN)]
    return of(containers.new_entries(m, fields))


def checked(m: Machine, schema: Value, value: Value, depth: int = 0) -> Value:
    """What the schema makes of the value. A mere object stands for a schema of its fields."""
    if shape := layout.entries_of(schema):
        return _with_fields(m, [(str(k), v) for k, v in shape], value, depth)
    if not (isinstance(last := schema.only, External) and is_schema(schema)) or depth > _MAX_DEPTH:
        return value
    given = value
    for step in last.ancestry()[::-1]:
        if step.call and step.parent:
            value = _step(m, step.parent.word, step.call, value, given, depth + 1)
    return value


def _with_fields(m: Machine, shape: list[tuple[str, Value]], value: Value, depth: int) -> Value:
    fields = [(name, checked(m, each, m.attribute(value, name), depth)) for name, each in shape]
    return of(containers.new_entries(m, fields))


def _known(m: Machine, value: Value, facts: Facts) -> Value:
    return UNKNOWN.holding(pieces.derived(m, value.taints, facts=facts))


def _step(m: Machine, word: str, call: Call, value: Value, given: Value, depth: int) -> Value:
    first = call.get(0) or NOTHING
    if word in INERT_KINDS or word in CHOICES:
        return _known(m, value, FIXED if word in CHOICES else NUMBER)
    match word:
        case "string" | "email" | "url" | "cuid":  # Zod 3 lets a CUID hold nearly anything
            return Value(SOME_TEXT.atoms, pieces.derived(m, value.taints, facts=operators.SCALAR))
        case "object" | "strictObject":
            return checked(m, first, value, depth)
        case "extend" | "merge" | "and":
            return objects.merged(m, value, checked(m, first, given, depth))
        case "passthrough" | "loose" | "catchall":
            return objects.merged(m, given, value)
        case "pick" | "omit":
            named, fields = dict(layout.entries_of(first)), layout.entries_of(value)
            if named and word == "pick" and not fields:  # of a schema that we cannot read
                fields = [(key, m.attribute(value, str(key))) for key in named]
            kept = [(k, v) for k, v in fields if (k in named) is (word == "pick")]
            return of(containers.new_entries(m, kept)) if fields else value
        case "array":
            element = containers.element(m, value) if first.atoms else value
            return arrays.any_of(m, checked(m, first, element, depth))
        case "optional" | "nullable" | "pipe" if first.atoms:
            return checked(m, first, value, depth)
        case "or":
            return join(value, checked(m, first, given, depth))
        case "union" | "discriminatedUnion" if call.positional:
            listed = call.positional[-1].only
            options = layout.leading(listed) if isinstance(listed, Items) else []
            return join_all(checked(m, each, value, depth) for each in options or [NOTHING])
        case "regex" if expression := patterns.compiled(first):
            return _passing(m, value, patterns.search(m, expression, value))
        case "startsWith":
            return _passing(m, value, texts.call(m, value, word, call))
        case "refine":
            return _passing(m, value, callbacks.now(m, first, value))
        case "transform":
            return join(callbacks.now(m, first, value), UNKNOWN)
    return value


def _passing(m: Machine, value: Value, test: Value) -> Value:
    checks = comparisons.shown(test, True)
    taints = (taint.then(m.place, facts=facts_of(taint, checks)) for taint in value.taints)
    return Value(value.atoms, tuple(taints))


def by_json_schema(m: Machine, call: Call) -> Value:
    """Fastify's check of a route's parameters, query and body, which runs like a middleware."""
    schema, request = call.positional[:2]
    for part, rules in layout.entries_of(schema):
        sent = m.attribute(request, "query" if part == "querystring" else str(part))
        for name, rule in layout.entries_of(
            dict(layout.entries_of(rules)).get("properties", NOTHING)
        ):
            rule_of, value = dict(layout.entries_of(rule)), m.attribute(sent, str(name))
            facts = _OF_JSON_TYPE.get(rule_of.get("type", NOTHING).string or "", NO_FACTS)
            m.heap.assume(showing(value.taints, FIXED if "enum" in rule_of else facts))
            pattern = patterns.make(m, rule_of.get("pattern", UNKNOWN), const(""))
            # A pattern says nothing of a list or an object, so it needs a type beside it.
            if facts and (expression := patterns.compiled(pattern)):
                m.heap.assume(comparisons.shown(patterns.search(m, expression, value), True))
    return NONE


def by_express_validator(m: Machine, chain: External, request: Value) -> None:
    """`body("age").isInt()` refuses nothing by itself. The route must ask for the result."""
    start, *steps = [each for each in chain.ancestry()[::-1] if each.call] or [chain]
    name = start.call and (start.call.get(0) or NOTHING).string
    if name and start.word in _PLACES and m.ask(Question.MENTIONS, r"validationResult\("):
        value = m.attribute(m.attribute(request, _PLACES[start.word]), name)
        demanded = set(_demanded(steps))
        if demanded & INERT_CHECKS:
            m.heap.assume(showing(value.taints, NUMBER))
        elif "isString" in demanded:
            m.heap.assume(showing(value.taints, operators.SCALAR))


def _demanded(steps: list[External]) -> Iterator[str]:
    """The checks that are not conditional, negated, or told to pass over some characters."""
    previous = ""
    for step in steps:
        if (word := step.word.removesuffix("()")) == "if":
            return
        options = step.call.get(1) if step.call else None
        if previous != "not" and "ignore" not in dict(layout.entries_of(options or NOTHING)):
            yield word
        previous = word


def piped(m: Machine, value: Value, pipes: list[Value]) -> Value:
    """After NestJS's pipes, or the decorators of class-validator."""
    atoms = [atom for each in pipes for atom in each.atoms if isinstance(atom, External)]
    if any(atom.word == "ValidateIf()" for atom in atoms):
        return value
    for atom in atoms:
        word = atom.word.removesuffix("()")
        if word in INERT_DECORATORS or word in INERT_PIPES:
            value = _known(m, value, NUMBER)
        elif word in ("IsString", "IsEmail", "IsUrl"):
            value = _step(m, "string", Call(m.place), value, value, 0)
        elif word == "IsDateString":
            value = _known(m, value, operators.SCALAR | without(NOT_IN_DATES))
        elif word == "Matches" and atom.call:
            value = _step(m, "regex", atom.call, value, value, 0)
    return value


def validated(m: Machine, declared: Class, value: Value) -> Value:
    """A class checks nothing unless a validation pipe is in use."""
    if not m.ask(Question.MENTIONS, r"ValidationPipe.*[(),]"):
        return value
    fields = [
        (name, piped(m, m.attribute(value, name), [parameters.types(m, types, owner.scope)]))
        for name, (types, owner) in declared.typed_fields().items()
    ]
    listed = of(containers.new_entries(m, fields))
    if fields and m.ask(Question.MENTIONS, r"whitelist:\s*true"):
        return listed
    return objects.merged(m, value, listed)
