"""Digests of a file's functions and variables that do not change when lines move."""

import hashlib
import re

from rave.c.frontend.module import Module

_NOTE, _ATTRIBUTES = re.compile(r"!\d+"), re.compile(r"#\d+")
_LINE_OF_ASSERTION = re.compile(r"(@__assert_fail\([^,]*,[^,]*, i32 \w* ?)\d+")
_LITERAL = re.compile(r"@(\.str(?:\.\d+)?)\b")


def digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def of_symbols(module: Module) -> dict[str, str]:
    """A string literal has none, for the compiler numbers them. It is part of what uses it."""
    variables = {
        name: f"{linkage} {is_constant} {_without_notes(rest)}"
        for name, (linkage, is_constant, rest) in module.variable_texts.items()
    }
    functions = {
        name: _LINE_OF_ASSERTION.sub(r"\1", _ATTRIBUTES.sub("", _NOTE.sub("", text)))
        for name, text in module.function_texts.items()
    }
    return {
        name: digest(_LITERAL.sub(lambda found: variables.get(found[1], found[0]), text))
        for name, text in (variables | functions).items()
        if not _LITERAL.fullmatch(f"@{name}")
    }


def _without_notes(text: str) -> str:
    return re.sub(r", !dbg !\d+$", "", text)
