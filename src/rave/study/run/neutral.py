"""Copies of samples from which nothing but the code can be learnt.

Comments and docstrings go, and so do file names and every identifier or message that hints at
the label. Lines stay where they are.
"""

import ast
import functools
import hashlib
import io
import re
import tokenize
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import cast

from rave.check.script_outline import ScriptOutline
from rave.core.program import Program
from rave.source.javascript import SUFFIXES
from rave.source.python import syntax

_remembered = functools.lru_cache(maxsize=256)
"""A dataset's shared files come with every sample, and each sample with every configuration."""
_HINT = r"(?i:cwe_?\d|bad|good|flaw|vuln|insecure|unsafe|fixed)"
_HINTING_NAME = re.compile(rf"\b(?!EBAD)(?=[A-Za-z_])\w*{_HINT}\w*")
_INCLUDE_BY_PATH = re.compile(rb'#\s*include\s*"[^"\n]*/')
_CONDITIONAL = re.compile(rb"\s*#\s*(ifdef|ifndef|if|elif|else|endif)\b\s*(\w*)")
_C_TOKEN = re.compile(
    r"""(?P<include>\#[ \t]*include[^\n/]*(?:/[^\n/*][^\n/]*)*)|(?P<comment>//[^\n]*|/\*.*?\*/)"""
    r"""|(?P<text>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|(?P<name>\w+)""",
    re.DOTALL,
)


@dataclass(frozen=True)
class Copy:
    files: dict[str, bytes]
    sources: tuple[str, ...]
    include_dirs: tuple[str, ...]
    defines: tuple[str, ...]

    def options(self) -> tuple[str, ...]:
        return (*(f"-I{folder}" for folder in self.include_dirs), *(f"-D{d}" for d in self.defines))


def neutralise(program: Program) -> Copy:
    own, contents = PurePosixPath(program.sources[0]), program.read()
    name = _neutral_name(program, contents[str(own)])
    if own.suffix == ".py":
        contents = {path: _in_our_syntax(content) for path, content in contents.items()}
        defined = frozenset[str]().union(*map(_defined_hints, contents.values()))
        files = {path: _python(content, defined) for path, content in contents.items()}
    elif own.suffix in SUFFIXES:
        files = contents | {path: _javascript(contents[path]) for path in program.sources}
    else:
        files = {path: _c(content) for path, content in contents.items()}
    files = {name if path == str(own) else path: content for path, content in files.items()}
    defines = tuple(_HINTING_NAME.sub(_renamed, define) for define in program.defines)
    return Copy(files, (name, *program.sources[1:]), program.include_dirs, defines)


def with_defines_applied(copy: Copy) -> Copy:
    """For a tool that cannot be told macros: blank what `#ifdef` and `#ifndef` of them rule out."""
    defined = {define.partition("=")[0].encode() for define in copy.defines}
    if not defined:
        return copy
    files = {name: _unifdef(content, defined) for name, content in copy.files.items()}
    return replace(copy, files=files)


def _unifdef(content: bytes, defined: set[bytes]) -> bytes:
    lines = content.split(b"\n")
    taken: list[bool | None] = []  # for each open conditional; None if it is not about `defined`
    for number, line in enumerate(lines):
        was_out = False in taken
        if match := _CONDITIONAL.match(line):
            word, name = match.groups()
            if word.startswith(b"if"):
                taken.append(word == b"ifdef" if word != b"if" and name in defined else None)
            elif taken and word == b"endif":
                taken.pop()
            elif taken and taken[-1] is not None:
                taken[-1] = not taken[-1] and (word == b"else" or None)
        elif was_out:
            lines[number] = b""
    return b"\n".join(lines)


def _neutral_name(program: Program, content: bytes) -> str:
    own = PurePosixPath(program.sources[0])
    if own.suffix in (".py", *SUFFIXES) and len(program.sources) > 1:
        return str(own)  # the others may import it
    if own.suffix in SUFFIXES and program.headers:
        return str(own)  # a package.json may name it
    # A folder can name the CWE too. It has to stay only if headers are found relative to it.
    folders = {str(PurePosixPath(header).parent) for header in program.headers}
    relative = folders - set(program.include_dirs) or (folders and _INCLUDE_BY_PATH.search(content))
    folder = own.parent if relative else PurePosixPath()
    name = f"program{own.suffix}"
    while str(folder / name) in program.sources[1:] + program.headers:
        name = f"the_{name}"
    return str(folder / name)


def _renamed(match: re.Match[str]) -> str:
    return f"n{hashlib.sha256(match[0].encode()).hexdigest()[:10]}"


@_remembered
def _c(content: bytes) -> bytes:
    def neutral(token: re.Match[str]) -> str:
        if token["comment"]:
            return " " + "\n" * token[0].count("\n")
        if token["text"]:  # the same length, since a buffer's size may depend on it
            return re.sub(_HINT, lambda hint: "x" * len(hint[0]), token[0])
        return _HINTING_NAME.sub(_renamed, token[0]) if token["name"] else token[0]

    return _C_TOKEN.sub(neutral, content.decode("latin-1")).encode("latin-1")


@_remembered
def _javascript(content: bytes) -> bytes:
    """Only its comments go. A name may be a property's, which a library gives its meaning."""
    return ScriptOutline(
        content.decode("utf-8-sig", "replace"), "javascript"
    ).without_comments.encode()


@_remembered
def _in_our_syntax(content: bytes) -> bytes:
    """Python that is newer than this interpreter would keep its comments otherwise."""
    with suppress(UnicodeError, syntax.ParseError):
        text = content.decode("utf-8-sig")
        if (older := syntax.parse(text)[1]) != text:
            return older.encode()
    return content


@_remembered
def _defined_hints(content: bytes) -> frozenset[str]:
    try:
        nodes = list(ast.walk(ast.parse(content)))
    except (SyntaxError, ValueError):
        return frozenset()
    names = {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)}
    names |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return frozenset(filter(_HINTING_NAME.search, names))


@_remembered
def _python(content: bytes, defined: frozenset[str]) -> bytes:
    try:
        tree = ast.parse(content)
        tokens = list(tokenize.tokenize(io.BytesIO(content).readline))
    except (SyntaxError, ValueError, tokenize.TokenError):
        return content  # for the tool to reject
    nodes = list(ast.walk(tree))
    prose = {
        n.lineno for n in nodes if isinstance(n, ast.Expr) and isinstance(n.value, ast.Constant)
    }
    kept = []
    for token in tokens:
        text = token.string
        if token.type == tokenize.COMMENT:
            text = ""
        elif token.type == tokenize.STRING and token.start[0] in prose:
            text = '"""' + "\n" * text.count("\n") + '"""'
        elif token.type == tokenize.NAME and text in defined:
            text = _HINTING_NAME.sub(_renamed, text)
        elif token.type == tokenize.STRING and text[:2].lower().strip("'\"r") == "f":
            text = _HINTING_NAME.sub(lambda m: _renamed(m) if m[0] in defined else m[0], text)
        kept.append(token._replace(string="utf-8" if token.type == tokenize.ENCODING else text))
    return cast(bytes, tokenize.untokenize(kept))
