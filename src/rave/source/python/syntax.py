"""Parse Python 3.8 to 3.14, whichever interpreter runs us."""

import ast
import warnings
from contextlib import suppress

from rave.source.python import newer_syntax


class ParseError(Exception):
    """The message says why a file is not Python."""


def parse(text: str) -> tuple[ast.Module, str]:
    """The tree, and the text in a form that this interpreter accepts, with the same lines."""
    try:
        try:
            return _tree(text), text
        except SyntaxError as error:
            with suppress(newer_syntax.MalformedError):
                older = newer_syntax.rewrite(text)
                return _tree(older), older
            raise error
    except SyntaxError as error:
        raise ParseError(f"syntax error on line {error.lineno}: {error.msg}") from error
    except ValueError as error:
        raise ParseError(f"it is not Python: {error}") from error
    except (RecursionError, MemoryError) as error:
        raise ParseError("it is nested too deeply for Python's parser") from error


def in_older_syntax(text: str) -> str:
    """For the tools that parse with the running interpreter."""
    with suppress(ParseError):
        return parse(text)[1]
    return text


def _tree(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)
