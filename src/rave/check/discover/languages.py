"""A file's language. Those that are not checked are known too, so that they can be counted."""

import os
import re

from rave.source.javascript import SUFFIXES
from rave.source.javascript.pages import COMPONENTS, PAGES

FLOW_LANGUAGES = ("python", "javascript")
"""Those that the flow engine analyses. TypeScript counts as JavaScript."""
_CHECKED = {
    **dict.fromkeys((".c", ".h"), "c"),
    **dict.fromkeys((".py", ".pyw", ".wsgi", ".ipynb"), "python"),
    **dict.fromkeys((*SUFFIXES, *COMPONENTS), "javascript"),
}
_SCRIPTS = ("", ".cgi", ".fcgi")
_PYTHON = re.compile(rb"#!.*[/ !](?:python|pypy)[\d.]*\b|#!.*\buv run\b")
_JAVASCRIPT = re.compile(rb"#!.*[/ !](?:node|deno|bun|tsx|ts-node)\b")
_INTERPRETERS = {
    "Perl": rb"perl",
    "PHP": rb"php",
    "Ruby": rb"ruby",
    "Shell": rb"(?:ba|da|k|z)?sh",
}
_LONGEST_FIRST_LINE = 256
_SUFFIXES = {
    "Assembly": "s asm",
    "C#": "cs",
    "C++": "cc cpp cxx c++ hh hpp hxx ino",
    "CUDA": "cu cuh",
    "Cython": "pyx pxd",
    "Dart": "dart",
    "Elixir": "ex exs",
    "Erlang": "erl",
    "Fortran": "f f90 f95",
    "Go": "go",
    "Haskell": "hs",
    "Java": "java",
    "Julia": "jl",
    "Kotlin": "kt kts",
    "Lex or Yacc": "l y",
    "Lua": "lua",
    "Objective-C": "m mm",
    "OCaml": "ml",
    "Perl": "pl pm",
    "PHP": "php",
    "PowerShell": "ps1",
    "R": "r",
    "Ruby": "rb",
    "Rust": "rs",
    "Scala": "scala",
    "Shell": "sh bash zsh",
    "Solidity": "sol",
    "Swift": "swift",
    "Zig": "zig",
}
_BY_SUFFIX = {f".{each}": name for name, listed in _SUFFIXES.items() for each in listed.split()}


def language_of(path: str) -> str:
    """`c`, `python`, `javascript` or empty. A script is known by its first line."""
    if known := _CHECKED.get(_suffix(path)):
        return known
    line = _first_line(path)
    return "python" if _PYTHON.match(line) else "javascript" if _JAVASCRIPT.match(line) else ""


def language_of_code(path: str) -> str:
    """The same, but a page is checked for its scripts."""
    return language_of(path) or ("javascript" if is_page(path) else "")


def is_page(path: str) -> bool:
    return path.lower().endswith(PAGES)


def is_c(path: str) -> bool:
    return _CHECKED.get(_suffix(path)) == "c"


def other_language_of(path: str) -> str:
    if known := _BY_SUFFIX.get(_suffix(path)):
        return known
    line = _first_line(path)
    return next(
        (name for name, each in _INTERPRETERS.items() if re.match(rb"#!.*\b(%s)\b" % each, line)),
        "",
    )


def _suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def _first_line(path: str) -> bytes:
    """Empty unless it may be a script."""
    try:
        if os.path.isfile(path) and (_suffix(path) in _SCRIPTS or os.access(path, os.X_OK)):
            with open(path, "rb") as stream:
                return stream.readline(_LONGEST_FIRST_LINE)
    except OSError:
        pass
    return b""
