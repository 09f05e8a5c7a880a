"""Put stand-ins in the place of the expressions and statements that do not compile.

Each is overwritten with a short macro and blanks, so that all else keeps its line and column.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from rave.c.frontend.stand_ins import syntax
from rave.c.frontend.stand_ins.declarations import NUMBER, STOP, UNKNOWN, Value
from rave.c.frontend.stand_ins.syntax import Span, Variables
from rave.c.frontend.stand_ins.usage import ASSIGNMENTS
from rave.c.frontend.text import Directive, Item, Text, is_name

_LOOP = re.compile("for|each|loop|iter|while|walk|scan", re.IGNORECASE)
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_FIRST_MADE_UP_LABEL = 10**9


class Form(Enum):
    OBJECT = auto()
    """A member or an element of something unknown. It can be assigned to."""
    VALUE = auto()
    """A call, a condition or a statement."""
    SETTING = auto()
    """A macro's name, behind a call that gives values to the variables that it may set."""
    TEXT = auto()
    """Fixed text."""


@dataclass
class Edit:
    span: Span
    form: Form
    template: str = "%s"
    """What surrounds the stand-in."""
    arguments: tuple[str, ...] = ()
    """For the unknown function, which may change what they point to."""
    value: Value = Value.NUMBER
    variable: str = ""
    """For an object, what it is called in the report and what it stays the same under."""


class Edits:
    """Of one file. Each method says whether it has changed anything."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.lost: list[str] = []
        """The functions that were dropped."""
        self.skipped: set[int] = set()
        """The lines of the statements that were replaced whole."""
        self.incomplete: list[str] = []
        """The functions in which such a statement hid a call or an index."""
        self._edits: dict[Span, Edit] = {}
        self._blanked: set[tuple[int, int]] = set()

    def __bool__(self) -> bool:
        return bool(self._edits or self._blanked)

    def at(self, index: int) -> Edit | None:
        return next((each for span, each in self._edits.items() if span.holds(index)), None)

    def blank(self, directive: Directive) -> bool:
        if directive.name not in ("error", "include", "pragma"):
            return False
        before = len(self._blanked)
        self._blanked.add((directive.start, directive.end))
        return len(self._blanked) > before

    def replace_access(self, at: int) -> bool:
        """Such as `a->b.c`, `a[i]` or `*a`, where `a` is a stand-in."""
        text, function = self.text, self._function_around(at)
        if function is None or self.at(at):
            return False
        start = at
        while text[start] == "*":
            start += 1
        span = syntax.postfix_expression(text, start)
        span = Span(min(at, span.first), span.last)
        if text[span.last] == ")" and text.partner(span.last) > start:  # a call
            return self._replace_value(span, function)
        spelled = "".join(text[i] for i in span.indices if text[i][-1] not in "\"'")
        edit = Edit(span, Form.OBJECT, variable=f"{spelled[:40]} in {function.function}")
        variables = Variables(text, function, span.first)
        if text[span.first + 1] == "->" and variables.declaration(text[span.first]):
            edit.arguments = (text[span.first],)
        return self._add(edit)

    def replace_call(self, name: int) -> bool:
        """Of a macro whose arguments are no expressions."""
        function = self._function_around(name)
        span = Span(name, self.text.partner(name + 1))
        return bool(function and not self.at(name) and self._replace_value(span, function))

    def let_it_set(self, name: int) -> bool:
        """A macro can assign to a variable that it is given."""
        text, function = self.text, self._function_around(name)
        if function is None or self.at(name):
            return False
        variables = Variables(text, function, name)
        given = (
            text[each.first] for each in syntax.arguments(text, name + 1) if len(each.indices) == 1
        )
        unset = tuple(f"&{each}" for each in given if variables.may_be_unset(each))
        edit = Edit(Span(name, name), Form.SETTING, f"(%s, {text[name]})", unset)
        return bool(unset) and self._add(edit)

    def declare_early(self, function: Item, user: Item) -> bool:
        """Its prototype was in a missing header."""
        text = self.text
        head = text.spelled(function.first, text.partner(function.parameters))
        span = Span(user.first, user.first)
        earlier = self._edits[span].template if span in self._edits else text[user.first]
        return head not in earlier and self._add(Edit(span, Form.TEXT, f"{head}; {earlier}"))

    def give_up_on(self, at: int) -> bool:
        """On the least that holds an error: a statement, a member, a declaration or a function."""
        text, item = self.text, self.text.item_at(at)
        if item is None:
            return False
        if function := self._function_around(at):
            return self._replace_statement(at, function) or self._drop(item, item.body)
        span = syntax.statement(text, at)
        outer = text.enclosing(span.first)
        if outer >= 0 and {"struct", "union"} & {text[outer - 1], text[outer - 2]}:
            if span not in self._edits and not item.function:
                return self._add(Edit(span, Form.TEXT, f"{NUMBER} __rave_member_{at}"))
        return self._drop(item, item.first)

    def _replace_statement(self, at: int, function: Item) -> bool:
        text, span = self.text, syntax.statement(self.text, at)
        if not function.body < span.first <= span.last < function.last:
            return False
        known = self._edits.get(span)
        if known and known.form is not Form.OBJECT:
            return self._simplify(known)
        if text[span.first - 1] == "case":
            return self._add(Edit(span, Form.TEXT, str(_FIRST_MADE_UP_LABEL + at)))
        self.skipped.add(self._line(span.first))
        if head := self._macro_head(span):
            is_loop = _LOOP.search(text[head.first])
            template = "while (%s)" if is_loop else "switch (%s) default:"
            return self._replace_value(head, function, template)
        if any(is_name(text[at]) and text[at + 1] in ("(", "[") for at in span.indices):
            self.incomplete.append(function.function)
        template = "return %s" if text[span.first] == "return" else "%s"
        return self._replace_value(span, function, template + ";" * (text[span.last + 1] in "{}"))

    def _macro_head(self, span: Span) -> Span | None:
        """As in `FOR_EACH(item, list) { ... }`, or a macro that brings its own semicolon."""
        text = self.text
        last = text.partner(span.first + 1) if text[span.first + 1] == "(" else span.first
        follows = text[last + 1]
        starts_statement = follows == "{" or (last > span.first and follows[0].isalpha())
        return Span(span.first, last) if is_name(text[span.first]) and starts_statement else None

    def _simplify(self, edit: Edit) -> bool:
        """The stand-in itself does not compile."""
        if edit.arguments:
            edit.arguments = ()
        elif edit.template.startswith("return"):
            edit.form, edit.template = Form.TEXT, STOP
        else:
            return False
        return True

    def _replace_value(self, span: Span, function: Item, template: str = "%s") -> bool:
        text, arguments = self.text, {}
        variables = Variables(text, function, span.first)
        for at in span.indices:
            if text[at - 1] not in (".", "->") and variables.declaration(name := text[at]):
                is_changed = text[at + 1] in ASSIGNMENTS or text[at - 1] in ("&", "++", "--")
                if is_changed or template.startswith("while") or variables.may_be_unset(name):
                    arguments[name] = f"&{name}"
                arguments.setdefault(name, name)
        return self._add(Edit(span, Form.VALUE, template, tuple(arguments.values())))

    def _drop(self, item: Item, first: int) -> bool:
        """From its body on, a function keeps its declaration."""
        span = Span(first, item.last)
        if span in self._edits:
            return False
        words = [self.text[at] for at in span.indices]
        if item.function:
            self.lost.append(item.function)
        elif "{" in words and not {"return", *syntax.CONTROLS}.isdisjoint(words):
            self.lost.append(next(filter(is_name, words), "a function"))  # of an unusual form
        return self._add(Edit(span, Form.TEXT, ";"))

    def _add(self, edit: Edit) -> bool:
        overlapping = [
            span
            for span in self._edits
            if span.first <= edit.span.last and edit.span.first <= span.last
        ]
        if not all(
            edit.span.holds(span.first) and edit.span.holds(span.last) for span in overlapping
        ):
            return False
        for span in overlapping:
            del self._edits[span]
        self._edits[edit.span] = edit
        return True

    def _function_around(self, at: int) -> Item | None:
        item = self.text.item_at(at)
        return item if item and item.function and at > item.body else None

    def _line(self, index: int) -> int:
        return self.text.line_of(self.text.tokens[index].start)

    def applied(self, definitions: list[str]) -> bytes:
        """The file's new text. What the prelude needs for it is added to `definitions`."""
        text, content = self.text, bytearray(self.text.content)
        for start, end in self._blanked:
            content[start:end] = _blanks(content[start:end])
        for span, edit in sorted(self._edits.items(), reverse=True):
            for token in text.tokens[span.first : span.last + 1]:
                content[token.start : token.end] = _blanks(content[token.start : token.end])
            start, end = text.tokens[span.first].start, text.tokens[span.last].end
            name = "".join(_macro_name(len(definitions)))
            definitions.append(_definition(name, edit))
            is_joined = (
                start
                and text.tokens[span.first - 1].end == start
                and text[span.first - 1][-1].isalnum()
            )
            word = b" " * bool(is_joined) + name.encode()
            room = len(content[start:end]) - len(content[start:end].lstrip(b" "))
            content[start : start + min(room, len(word))] = word
        return bytes(content)


def _definition(macro: str, edit: Edit) -> str:
    if edit.form is Form.TEXT:
        return f"#define {macro} {edit.template}"
    function = f"{UNKNOWN}_pointer" if edit.value is Value.POINTER else UNKNOWN
    if edit.form is not Form.OBJECT:
        call = f"({edit.value.value}){function}({', '.join(edit.arguments)})"
        return f"#define {macro} {edit.template % call}"
    label = edit.variable + " (a real number)" * (edit.value is Value.REAL)
    variable = f"__rave_object_{macro}"
    declaration = f'extern {edit.value.value} {variable} __asm__("{label}");'
    if edit.value is Value.POINTER:  # each is another, or freeing two would be freeing one twice
        declaration, address = "", "(void **)__rave_stand_in_object(0)"
    else:
        address = f"&{variable}"
    # Whatever the member is, the pointer to its structure must be good.
    checks = "".join(f"__RAVE_TOUCH({each}), " for each in edit.arguments)
    return f"{declaration}\n#define {macro} (*({checks}{address}))"


def _macro_name(number: int) -> Iterator[str]:
    yield "$"
    while True:
        number, digit = divmod(number, len(_DIGITS))
        yield _DIGITS[digit]
        if not number:
            return


def _blanks(text: bytearray) -> bytes:
    return re.sub(rb"[^\r\n]", b" ", text)
