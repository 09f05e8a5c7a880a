"""Credentials that are written in the source."""

import ast
import re
from collections.abc import Iterator

from rave.flow import names
from rave.flow.program import digest
from rave.flow.summary import Alert, Place
from rave.python.lowering.tree import last_word, statements
from rave.python.module import PythonModule

_HINT = re.compile(r"pass[wp]|pwd|_pass|secret|[_ipsegn-]key|token|://\w+:")
_PASSWORD = re.compile(r"\w*(password|passwd|passphrase|pwd)|\w*(db|admin|mail|smtp|ftp)_pass")
_SECRET = re.compile(
    r"(\w*_)?(secret(_?key)?|api_?key|access_?key|private_?key|signing_?key|encryption_?key|jwt_key"
    r"|(auth|access|api|bearer|admin|bot|github|slack|service|internal|webhook)_?token)"
)
_KNOWN_KEY = re.compile(
    r"\b(AKIA[0-9A-Z]{16}|gh[pousr]_[A-Za-z0-9]{36}|sk_live_[A-Za-z0-9]{16,}|xox[bp]-[\w-]{20,})\b"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY-----(\\n|\s)+[A-Za-z0-9+/]{40}"
)
_URL_WITH_PASSWORD = re.compile(r"[\w+]+://\w+:(?!pass(word)?@(host|example))[^\s{}<>%$@/*]{3,}@\w")
_LITERAL = re.compile(
    r"(?![<{$%*/-]|https?:|[A-Z]+_[A-Z_]+$|[a-z_]+(\.\w+){2,}$|\S+\.(html|txt|pem|key|json)$)\S{3,}"
)
_NAMES_A_LABEL = re.compile(
    r"(^|_)(field|param|header|type|error|err|action|event|env|label|url|msg|attr|option|grant|reset"
    r"|change|forgot|invalid|wrong|missing|confirm|no|show|view|template)_"
)
_IS_A_LABEL = re.compile(
    r"(?i)x-[\w-]+|required|invalid|missing|string|text|hidden|redacted|none|null|true|false|bearer"
    r"|_\w+"
)
_IS_A_PLACEHOLDER = re.compile(
    r"(?i).*(.)\1{5}.*|.*[^\0-\x7f].*|empty|dummy|n/a|.*placeholder.*|.*=[a-z_]+|.*your[-_ ].*"
)
_LOGIN_KEYS = {"user", "username", "host"}
_FROM_ENVIRONMENT = re.compile(r"(getenv|environ\.get|environ\.setdefault|config|env|env\.str)$")
_READS_ENVIRONMENT = re.compile(r"getenv|environ")
_REMOVE_DEFAULT = "Remove this default, so that the program stops if the variable is not set."


def alerts(module: PythonModule) -> Iterator[Alert]:
    lines = enumerate(module.text.lower().split("\n"), start=1)
    hinted = {
        n for n, line in lines if ("'" in line or '"' in line or "(" in line) and _HINT.search(line)
    }
    for statement in statements(module.tree.body, into_functions=True) if hinted else ():
        body = getattr(statement, "body", None)
        last = body[0].lineno if body else statement.end_lineno or statement.lineno
        is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if not is_docstring and not hinted.isdisjoint(range(statement.lineno, last + 1)):
            for weakness, literal in _in_statement(statement):
                first, end = module.statement_at(literal.lineno)
                text, place = _text(literal), Place(module.path, first)
                is_open = bool(_IS_A_PLACEHOLDER.fullmatch(text)) or _is_unused(module, statement)
                fix = _REMOVE_DEFAULT if _READS_ENVIRONMENT.search(module.lines[first - 1]) else ""
                yield Alert(weakness, place, end, is_open=is_open, literal=digest(text), fix=fix)
    for match in _KNOWN_KEY.finditer(module.text):
        first, end = module.statement_at(module.text.count("\n", 0, match.start()) + 1)
        yield Alert("hard-coded-secret", Place(module.path, first), end)


def _is_unused(module: PythonModule, statement: ast.stmt) -> bool:
    """It fills a table that its module never reads, and that no framework takes for a setting."""
    if not isinstance(statement, ast.Assign) or statement.col_offset:
        return False
    name, value = last_word(statement.targets[0]), statement.value
    is_table = isinstance(value, ast.Dict) or (
        isinstance(value, ast.Call) and last_word(value.func).lower().endswith("dict")
    )
    return is_table and name.islower() and module.text.count(name) == 1


def _in_statement(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    own = [
        n
        for n in ast.iter_child_nodes(statement)
        if isinstance(n, ast.expr | ast.arguments | ast.withitem)
    ]
    for node in (statement, *(inner for child in own for inner in ast.walk(child))):
        if isinstance(node, ast.Constant) and _URL_WITH_PASSWORD.match(_text(node)):
            yield "hard-coded-password", node
        for name, value, is_used in _pairs(node):
            word = names.words(name)
            weakness = (
                "hard-coded-password"
                if _PASSWORD.fullmatch(word)
                else "hard-coded-secret"
                if _SECRET.fullmatch(word)
                else ""
            )
            for literal in _fallbacks(value) if weakness else ():
                text = _text(literal)
                if _LITERAL.fullmatch(text) and not _is_label(name, text, is_used):
                    yield weakness, literal


def _is_label(name: str, text: str, is_used: bool) -> bool:
    """As in `RESET_PASSWORD = "reset-password"`, which names something and opens nothing."""
    word = names.words(name)
    if _IS_A_LABEL.fullmatch(text) or (
        _NAMES_A_LABEL.search(word) and not re.search(r"\w\d{2}", text)
    ):
        return True
    return names.words(text) == word and not is_used and name != "SECRET_KEY"


def _pairs(node: ast.AST) -> Iterator[tuple[str, ast.expr, bool]]:
    """Names with their values, and whether the value is plainly used as what the name says."""
    match node:
        case ast.Assign():
            yield from ((_name(target), node.value, False) for target in node.targets)
        case ast.AnnAssign(value=ast.expr() as value):
            yield _name(node.target), value, False
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
            yield _name(left), right, True
            yield _name(right), left, True
        case ast.Call():
            yield from ((each.arg, each.value, True) for each in node.keywords if each.arg)
            if len(node.args) == 2 and _FROM_ENVIRONMENT.search(ast.unparse(node.func)):
                yield _text(node.args[0]), node.args[1], False
        case ast.Dict():
            entries = [(_text(k), v) for k, v in zip(node.keys, node.values, strict=True) if k]
            is_login = any(
                k.lower() in _LOGIN_KEYS and names.words(_text(v)) != k.lower() for k, v in entries
            )
            yield from ((key, value, is_login) for key, value in entries)
        case ast.arguments():
            pairs = zip(node.args[::-1], node.defaults[::-1], strict=False)
            yield from ((parameter.arg, default, False) for parameter, default in pairs)


def _fallbacks(value: ast.expr) -> list[ast.expr]:
    match value:
        case ast.BoolOp(ast.Or(), options):
            return options[-1:]
        case ast.Call(function, [_, default]) if _FROM_ENVIRONMENT.search(ast.unparse(function)):
            return [default]
    return [value]


def _name(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
        case ast.Subscript(_, key) | ast.Call(ast.Attribute(_, "get"), [key, *_]):
            return _text(key)
    return ""


def _text(node: ast.expr) -> str:
    value = node.value if isinstance(node, ast.Constant) else ""
    return (
        value.decode("latin-1")
        if isinstance(value, bytes)
        else value
        if isinstance(value, str)
        else ""
    )
