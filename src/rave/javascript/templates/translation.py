"""Turn a template into JavaScript with the same lines, in which each output is a call."""

import functools
import re
from collections.abc import Iterator

from rave.flow.facts import Mark
from rave.flow.values.contexts import Page

SHOW, LOCALS, INCLUDE = "$show", "locals", "include"
_EJS_TAG = re.compile(r"(?s)<%(?!%)([-=#_]?)(.*?)[-_]?%>")
_TRAILING = re.compile(r"\s//[^\n'\"`]*\Z|;\s*\Z")
_HANDLEBARS_TAG = re.compile(r"(?s)\{\{~?(!--.*?--|\{.*?\}|.*?)~?\}\}")
_HANDLEBARS_PATH = re.compile(r"((?:\.\./)*)(@root\.)?(?:this\b\.?|\./?)?([\w.]*)")
_PUG_LOOP = re.compile(r"(?:each|for) +(\w+)(?: *, *\w+)? +(?:in|of) +(.+)")
_PUG_CODE = re.compile(r"- *(?:var|let|const) +(\w+ *=.*[^{[(,])$")
_PUG_UNESCAPED = re.compile(r"[\w.#-]*(?:\(.*?\))?!= *(.+)")
_PUG_LINK = re.compile(r"\bhref *= *([A-Za-z_][\w.]*)[ ,)]")
_PUG_INTERPOLATION = re.compile(r"([!#])\{([^{}]+)\}")
_ANY = "[$any]"


def _show(expression: str, context: Mark, is_escaped: bool) -> str:
    return f";{SHOW}({context.value!r}, {str(is_escaped).lower()}, {expression});"


def _line_ends(text: str) -> str:
    return "\n" * text.count("\n")


@functools.lru_cache(maxsize=512)
def translated(text: str, path: str) -> str:
    if path.endswith((".pug", ".jade")):
        return "\n".join(_pug(text))
    return "".join(_ejs(text) if "<%" in text or path.endswith(".ejs") else _handlebars(text))


def _ejs(text: str) -> Iterator[str]:
    page, at = Page(), 0
    for tag in _EJS_TAG.finditer(text):
        page.read(between := text[at : tag.start()])
        yield _line_ends(between)
        code, at = _TRAILING.sub(lambda found: _line_ends(found[0]), tag[2]), tag.end()
        if tag[1] in ("-", "="):
            yield _show(code, page.context(), tag[1] == "=")
            page.read("x")
        else:
            is_open = code.rstrip().endswith(("{", "}"))
            yield _line_ends(code) if tag[1] == "#" else code + (" " if is_open else ";")


def _handlebars(text: str) -> Iterator[str]:
    page, at, contexts = Page(), 0, [LOCALS]
    named: set[str] = set()

    def reference(word: str) -> str:
        if not (found := _HANDLEBARS_PATH.fullmatch(word)):
            return "null"
        start = contexts[0 if found[2] else max(0, len(contexts) - 1 - len(found[1]) // 3)]
        keys = list(filter(None, found[3].split(".")))
        if keys and keys[0] in named:
            start = f"$_{keys.pop(0)}"
        return start + "".join(f"[{key!r}]" for key in keys)

    for tag in _HANDLEBARS_TAG.finditer(text):
        page.read(between := text[at : tag.start()])
        yield _line_ends(between)
        inner, at = tag[1].strip(), tag.end()
        first, *others = inner.strip("{}&> ").split() or [""]
        if first in ("#each", "#with") and others:
            value = reference(others[0]) + _ANY * (first == "#each")
            contexts.append(f"${len(contexts)}")
            yield f"var {contexts[-1]} = {value};"
            for name in re.findall(r"\bas \|\s*(\w+)", inner):
                named.add(name)
                yield f"var $_{name} = {contexts[-1]};"
        elif first in ("/each", "/with") and contexts[1:]:
            contexts.pop()
        elif inner.startswith(">"):
            yield f"{INCLUDE}({first!r}, {contexts[-1]});"
        elif inner[:1] not in "#/!^" and first != "else":
            helper = f"$helper({', '.join(map(reference, others))})"
            yield _show(
                helper if others else reference(first), page.context(), inner[0] not in "{&"
            )
            page.read("x")
        yield _line_ends(tag[0])


def _pug(text: str) -> Iterator[str]:
    script = None
    for line in text.split("\n"):
        code, indent = line.strip(), len(line) - len(line.lstrip())
        script = None if code and script is not None and indent <= script else script
        shown = [
            _show(
                expression, Mark.IN_TEXT if script is None else Mark.IN_SCRIPT_STRING, sign == "#"
            )
            for sign, expression in _PUG_INTERPOLATION.findall(code)
        ]
        shown += [_show(each, Mark.AS_LINK, True) for each in _PUG_LINK.findall(code)]
        if script is not None:
            pass
        elif re.match(r"script\b.*\.$", code):
            script = indent
        elif found := _PUG_LOOP.fullmatch(code):
            shown.append(f"var {found[1]} = ({found[2]}){_ANY};")
        elif found := _PUG_CODE.match(code):
            shown.append(f"var {found[1]};")
        elif found := re.fullmatch(r"(?:include|extends) +(\S+)", code):
            shown.append(f"{INCLUDE}({found[1]!r});")
        elif found := _PUG_UNESCAPED.fullmatch(code):
            shown.append(_show(found[1], Mark.IN_TEXT, False))
        yield "" if code.startswith("//") else "".join(shown)
