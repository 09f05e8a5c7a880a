"""Each sanitiser and validator of the models, against the function that it names."""

import ast
import base64
import binascii
import datetime
import hashlib
import html
import io
import ipaddress
import json
import math
import os
import pkgutil
import random
import re
import secrets
import shlex
import tempfile
import time
import uuid
from pathlib import Path, PurePosixPath
from pickletools import genops
from urllib.parse import quote, urlencode, urlsplit

import django.conf
import flask
import marshmallow
import pymysql
import pytest
import sqlalchemy
import tornado.httputil
import werkzeug.security
import werkzeug.utils
from django import forms, urls
from django.core.exceptions import SuspiciousOperation
from django.core.files.uploadedfile import UploadedFile
from django.template import Context, Engine
from django.test import RequestFactory
from django.utils import _os as django_os
from django.utils import html as django_html
from django.utils import http as django_http
from django.utils.text import slugify
from flow import parsers
from flow.parsers import PIECES, SITE, texts
from hypothesis import given
from hypothesis import strategies as st
from ldap3.core.exceptions import LDAPInvalidDnError
from ldap3.operation.search import parse_filter
from ldap3.utils.conv import escape_filter_chars
from ldap3.utils.dn import escape_rdn, parse_dn
from markupsafe import Markup, escape
from psycopg import sql
from python_checks import analysis_of

from rave.flow.models.library import _choices
from rave.flow.models.schema import listed
from rave.python import models

FOLDER = "/srv/files"
REFUSALS = (ValueError, ArithmeticError, SuspiciousOperation, tornado.httputil.HTTPInputError)
SAMPLES = ["7", "-1.5e3", "2024-01-02", "192.0.2.1", "::1%a", str(uuid.UUID(int=1)), "a.txt"]
INPUTS = st.tuples(texts(size=3), st.sampled_from(["", *SAMPLES]), texts(size=3)).map("".join)
FIXED_INPUTS = [*PIECES, *SAMPLES, *(start + end for start in SAMPLES for end in PIECES[:24])]
TABLE = sqlalchemy.table("t", sqlalchemy.column("a"))
COLUMN, QUERY = TABLE.c.a, sqlalchemy.select(TABLE)


class Urls:
    urlpatterns = (urls.path("<path:rest>", print, name="page"),)


if not django.conf.settings.configured:
    django.conf.settings.configure(USE_I18N=False)
APP = flask.Flask("site")
APP.add_url_rule("/<path:rest>", "page")


def url_for(text):
    with APP.test_request_context():
        return flask.url_for("page", rest=text, q=text, _anchor=text)


def reverse(function):
    return lambda text: str(function("page", Urls, [text.replace("\n", "") or "a"]))


def cleaned_data(text):
    # Only a URLField refuses a script's scheme. The engine does not know a field's class here.
    form = type("Form", (forms.Form,), {"a": forms.URLField()})({"a": text, "b" + text: 1})
    form.is_valid()
    return form.cleaned_data


def loaded(text):
    schema = marshmallow.Schema.from_dict({"a": marshmallow.fields.Str()})()
    try:
        return schema.load({"a": text, "b" + text: 1})
    except marshmallow.ValidationError as error:
        return error.valid_data


def header(text):
    return tornado.httputil.HTTPHeaders.parse(f"A: {text}\r\n")["A"]


def temporary(make):
    def name(_):
        with make() as made:
            return os.path.basename(getattr(made, "name", made))

    return name


def mkstemp(_):
    descriptor, path = tempfile.mkstemp()
    os.close(descriptor)
    os.remove(path)
    return os.path.basename(path)


def mkdtemp(_):
    os.rmdir(path := tempfile.mkdtemp())
    return os.path.basename(path)


def resolved(text):
    return PurePosixPath(os.path.normpath(os.path.join(FOLDER, text)))


def strptime(text):
    return datetime.datetime.strptime(text, "%Y-%m-%d")


def encoding(function):
    return lambda text: function(text.encode()).decode()


CALLS = {
    # A name that is not here is imported, and called with the text.
    **dict.fromkeys(("escape", "flask.escape"), escape),
    **{f"{m}Markup().format": Markup("{}").format for m in ("", "flask.", "markupsafe.")},
    **{f"{m}Markup().join": lambda t: Markup().join([t]) for m in ("", "flask.", "markupsafe.")},
    **{f"{m}Markup().__mod__": Markup("%s").__mod__ for m in ("", "flask.", "markupsafe.")},
    **{f"{m}Markup().__add__": Markup().__add__ for m in ("", "flask.", "markupsafe.")},
    **{f"{m}secure_filename": werkzeug.utils.secure_filename for m in ("", "*.")},
    **{f"{m}slugify": slugify for m in ("", "*.")},
    "cgi.escape": lambda text: html.escape(text, quote=False),
    "pipes.quote": shlex.quote,
    "shlex.join": lambda text: shlex.join([text]),
    "safe_join": lambda text: werkzeug.security.safe_join(FOLDER, text) or FOLDER,
    "*.safe_join": lambda text: django_os.safe_join(FOLDER, text),
    "io.BytesIO": lambda text: io.BytesIO(text.encode()),
    "os.path.splitext()[]": lambda text: os.path.splitext(text)[1],
    "pathlib.*.name": lambda text: Path(text).name,
    "pathlib.*.stem": lambda text: Path(text).stem,
    "pathlib.*.suffix": lambda text: Path(text).suffix,
    "os.getcwd": lambda _: os.getcwd(),
    "os.getpid": lambda _: os.getpid(),
    "tempfile.gettempdir": lambda _: tempfile.gettempdir(),
    "tempfile.mkdtemp": mkdtemp,
    "tempfile.mkstemp": mkstemp,
    "tempfile.TemporaryDirectory": temporary(tempfile.TemporaryDirectory),
    "tempfile.NamedTemporaryFile": temporary(tempfile.NamedTemporaryFile),
    "urllib.parse.urlencode": lambda text: urlencode({text: text}),
    "django.utils.http.urlencode": lambda text: django_http.urlencode({text: text}),
    "django.utils.html.format_html": lambda text: django_html.format_html("{}", text),
    "django.utils.html.format_html_join": lambda t: django_html.format_html_join("", "{}", [[t]]),
    "django.template.loader.render_to_string": lambda text: (
        Engine().from_string("{{ a }}").render(Context({"a": text}))
    ),
    "django.urls.reverse": reverse(urls.reverse),
    "django.urls.reverse_lazy": reverse(urls.reverse_lazy),
    "flask.url_for": url_for,
    "web.request.FILES[].name": lambda text: UploadedFile(name=text).name,
    "web.request.headers[]": header,
    "web.request.META[]": lambda text: RequestFactory().get("/" + quote(text)).META["SERVER_NAME"],
    "*.cleaned_data": cleaned_data,
    "marshmallow.*.load": loaded,
    "round": lambda text: round(float(text)),
    "ord": lambda text: ord(text[:1] or "a"),
    "min": lambda text: min(len(text), 3),
    "math.*": lambda text: math.floor(float(text)),
    "*.strptime": strptime,
    "*.fromisoformat": datetime.datetime.fromisoformat,
    "*.fromtimestamp": lambda text: datetime.date.fromtimestamp(len(text)),
    "datetime.date": lambda text: datetime.date(int(text), 1, 1),
    "datetime.datetime": lambda text: datetime.datetime(int(text), 1, 1),
    "datetime.timedelta": lambda text: datetime.timedelta(int(text)),
    **{f"datetime.*.{n}": lambda _: datetime.datetime.now() for n in ("now", "utcnow", "today")},
    "time.time": lambda _: time.time(),
    "time.strftime": lambda text: time.strftime("%Y-%m-%d", time.gmtime(len(text))),
    "*.hex": lambda text: text.encode().hex(),
    "*.hexlify": encoding(binascii.hexlify),
    "*.b32encode": encoding(base64.b32encode),
    "base64.b64encode": encoding(base64.b64encode),
    "base64.standard_b64encode": encoding(base64.standard_b64encode),
    "base64.urlsafe_b64encode": encoding(base64.urlsafe_b64encode),
    "*.hexdigest": lambda text: hashlib.sha256(text.encode()).hexdigest(),
    "uuid.uuid1": lambda text: uuid.uuid1(len(text)),
    "uuid.uuid3": lambda text: uuid.uuid3(uuid.NAMESPACE_URL, text),
    "uuid.uuid4": lambda _: uuid.uuid4(),
    "uuid.uuid5": lambda text: uuid.uuid5(uuid.NAMESPACE_URL, text),
    "secrets.token_hex": lambda text: secrets.token_hex(len(text)),
    "secrets.token_urlsafe": lambda text: secrets.token_urlsafe(len(text)),
    "random.randint": lambda text: random.randint(0, len(text)),
    "random.random": lambda _: random.random(),
    "random.randrange": lambda text: random.randrange(len(text)),
    "*.escape_filter_chars": escape_filter_chars,
    "*.escape_rdn": lambda text: escape_rdn(f"a{text}a"),
    "*.escape_string": pymysql.converters.escape_string,
    "psycopg*.sql.Identifier": lambda text: "1 AS " + sql.Identifier(text).as_string(),
    # PostgreSQL has its own form for a text with a backslash, which SQLite does not read.
    "psycopg*.sql.Literal": lambda text: sql.Literal(text.replace("\\", "")).as_string(),
    "*.where": lambda text: QUERY.where(text == COLUMN),
    "*.filter": lambda text: QUERY.filter(text),
    "*.filter_by": lambda text: QUERY.filter_by(a=text),
    "*.like": COLUMN.like,
    "*.ilike": COLUMN.ilike,
    "*.contains": COLUMN.contains,
    "*.in_": lambda text: COLUMN.in_([text]),
    "*.bindparams": lambda text: sqlalchemy.text("SELECT :a").bindparams(a=text),
    "sqlalchemy*.values": lambda text: TABLE.insert().values(a=text),
    **{
        f"sqlalchemy*.{n}": getattr(sqlalchemy, n) for n in ("select", "update", "insert", "delete")
    },
    **{f"sqlalchemy*.{n}": getattr(QUERY, n) for n in ("order_by", "limit", "offset", "join")},
}
CHECKS = {
    # Each gives the value that has passed, or None.
    "*.strptime": lambda text: strptime(text) and text,
    "*.is_relative_to": lambda t: str(resolved(t)) if resolved(t).is_relative_to(FOLDER) else None,
    "*.relative_to": lambda t: resolved(t).relative_to(FOLDER) and str(resolved(t)),
    "*.parents": lambda t: str(resolved(t)) if Path(FOLDER) in resolved(t).parents else None,
    "*.parent": lambda t: str(resolved(t)) if resolved(t).parent == Path(FOLDER) else None,
    "os.path.commonpath": lambda t: (
        str(resolved(t)) if os.path.commonpath([FOLDER, resolved(t)]) == FOLDER else None
    ),
    "os.path.commonprefix": lambda t: (
        str(resolved(t))
        if os.path.commonprefix([f"{FOLDER}/", str(resolved(t))]) == f"{FOLDER}/"  # noqa: RUF071
        else None
    ),
    **{
        f"urllib.parse.{name}().scheme": lambda t: t if urlsplit(t).scheme == "https" else None
        for name in ("urlparse", "urlsplit")
    },
    **{
        f"django.utils.http.{name}": lambda text: (
            django.utils.encoding.iri_to_uri(text)
            if django_http.url_has_allowed_host_and_scheme(text, {SITE})
            else None
        )
        for name in ("url_has_allowed_host_and_scheme", "is_safe_url")
    },
}
DECLARES = "It escapes nothing. It is a sink itself, so the flaw is reported there, once."
UNTESTED = {
    **dict.fromkeys(["Markup", "markupsafe.Markup", "flask.Markup"], DECLARES),
    **dict.fromkeys(["django.utils.safestring.mark_safe", "django.utils.html.mark_safe"], DECLARES),
    "*.escape_html": "It is a project's own function, known only by its name.",
    "*.digest": "Its bytes may be any, but they cannot be chosen.",
    "*.escape_dn_chars": "python-ldap has no wheel.",
    "*.filter_format": "python-ldap has no wheel.",
    "*.quote_ident": "It needs a connection to a server.",
    "*.mogrify": "It needs a connection to a server.",
    "psycopg*.sql.Placeholder": "The driver replaces it while it is connected to a server.",
    "bson*.ObjectId": "pymongo is not installed.",
    "quart.url_for": "Quart is not installed. It builds URLs with Werkzeug, as Flask does.",
    "*.validated_data": "Django REST framework is not installed.",
    "*.construct_event": "It clears no kind.",
    **dict.fromkeys(
        ["socket.gethostbyname", "socket.getaddrinfo", "*.is_private", "*.is_global"],
        "What the check is worth depends on a name server, and on what the program does next.",
    ),
}


def is_number(result):
    return re.fullmatch(r"[\w\s.,:+=(){}-]*", str(result))


def is_one_word(result):
    return len(shlex.split(result)) == 1 and shlex.quote(shlex.split(result)[0]) == result


def is_confined(result):
    if isinstance(result, io.IOBase):
        return not isinstance(result, os.PathLike)
    return parsers.is_within(FOLDER, os.path.join(FOLDER, str(result)))


def is_no_script_link(result):
    link = result.get("a", "") if isinstance(result, dict) else result
    return urlsplit(link).scheme != "javascript"


def is_clean(result):
    shape = parsers.page_shape(f"{result}<hr>")
    return shape[-1] == ("hr", []) and all(each == ("b", []) for each in shape[:-1])


def is_ldap_value(result):
    if ("\\" in result and not re.search(r"\\[0-9a-f]{2}", result)) or re.search("[()*]", result):
        try:
            return len(parse_dn(f"cn={result},o=b")) == 2
        except LDAPInvalidDnError:  # a name that is refused names nobody else
            return True
    return len(parse_filter(f"(cn=a{result})", None, False, False, None, False).elements) == 1


def binds_its_values(result):
    return not re.search("['\";]|--|/\\*", str(result).replace("'%'", ""))


def is_one_line(result):
    return not re.search("[\r\n]", result)


PROOFS = {
    "number": is_number,
    "shell word": is_one_word,
    "sql literal": lambda result: [r[1:] for r in parsers.rows(f"SELECT {result}, 2")] == [(2,)],
    "code literal": lambda result: isinstance(ast.parse(result, mode="eval").body, ast.Constant),
    "escaped quotes": lambda result: not re.search(r"""['"\\]""", re.sub(r"(?s)\\.", "", result)),
    "clean markup": is_clean,
    "host": lambda result: parsers.host(result) == SITE,
    "redirect": lambda result: parsers.host(result) == SITE,
    "link": is_no_script_link,
    "html": lambda result: parsers.page_shape(f"<a b='{result}'>{result}") == [("a", ["b"])],
    "path": is_confined,
    "probe": is_confined,
    "option": lambda result: not str(result).startswith("-"),
    "size": lambda result: result <= 3,
    "deserialisation": lambda result: "GLOBAL" not in str([o.name for o, *_ in genops(result)]),
    "fields": lambda result: result.keys() <= {"a"},
    "regex": lambda result: all(str(kind) == "LITERAL" for kind, _ in re._parser.parse(result)),
    "nosql": lambda result: isinstance(result, str),
    "ldap": is_ldap_value,
    "sql": binds_its_values,
    "log": is_one_line,
    "header": is_one_line,
    "lines": is_one_line,
    "all": lambda result: re.fullmatch(r"\w+", result) or os.path.isdir(result),
}


def entries(section):
    for model in models.built_in().values():
        for entry in getattr(model, section):
            if "referer" in entry.when.get("0", ""):  # this rests on what a browser sends
                continue
            for name in (name for pattern in listed(entry.match) for name in _choices(pattern)):
                yield name, entry


def imported(name):
    return pkgutil.resolve_name(name if "." in name else f"builtins.{name}")


def sanitiser(name, entry):
    name = name.replace("sqlmodel", "sqlalchemy")  # which it exports again
    if entry.when.get("1|safe") == "''":
        return lambda text: imported(name)(text, safe="")
    return CALLS.get(name) or imported(name)


def validator(name):
    return CHECKS.get(name) or (lambda text: (imported(name)(text), text)[1])


def results(function, inputs):
    for text in inputs:
        try:
            result = function(text)
        except (*REFUSALS, sqlalchemy.exc.ArgumentError):
            continue
        if result is not None:
            yield result


def verify(function, entry, inputs):
    """Returns how many of the inputs the function accepted."""
    removes, claims = getattr(entry, "removes", ""), getattr(entry, "marks", ())
    claims = [*claims, *(entry.kinds or ())] or ([] if removes else ["all"])
    found = []
    for result in results(function, inputs):
        assert set(removes).isdisjoint(str(result) if removes else ""), result
        try:
            failed = [claim for claim in claims if not PROOFS[claim](result)]
        except sqlalchemy.exc.CompileError:
            failed = []
        assert not failed, result
        found.append(result)
    return len(found)


CASES = [
    *((name, sanitiser, each) for name, each in entries("sanitisers") if name not in UNTESTED),
    *((name, validator, each) for name, each in entries("validators") if name not in UNTESTED),
]


def function_of(name, role, entry):
    return sanitiser(name, entry) if role is sanitiser else validator(name)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[1].__name__}-{case[0]}")
def test_a_claim_holds_for_each_awkward_character(case):
    accepted = verify(function_of(*case), case[2], FIXED_INPUTS)
    assert accepted or case[2].kinds == ("sql",)  # SQLAlchemy refuses plain text in most places


@pytest.mark.filterwarnings("ignore")
@given(st.lists(INPUTS | st.text(st.characters(codec="utf-8", min_codepoint=1)), max_size=4))
def test_all_claims_hold_for_generated_texts(inputs):
    for case in CASES:
        verify(function_of(*case), case[2], inputs)


def test_each_excuse_is_for_an_entry():
    assert UNTESTED.keys() <= {name for name, _ in (*entries("sanitisers"), *entries("validators"))}


def test_what_these_functions_let_through():
    assert str(ipaddress.ip_address("::1%;echo")).endswith(";echo")
    assert "\n" in json.dumps([1], indent=1)
    assert time.strftime("<b>") == "<b>"
    assert "\n" in RequestFactory().get("/a%0Ab").META["PATH_INFO"]


IMPORTS = """
import bleach, html, ipaddress, json, os, requests, shlex, tempfile, time
from django.http import HttpResponse
from urllib.parse import parse_qs, quote_plus, urlparse
text = request.args["text"]
"""


@pytest.mark.parametrize(
    ("code", "cwe"),
    [
        ("os.system(f'ping {ipaddress.ip_address(text)}')", 78),
        ("os.system(f'ping {ipaddress.IPv4Address(text)}')", None),
        ("os.system(f'echo `cat {shlex.quote(text)}`')", 78),
        ("os.system(f'echo \"$(cat {shlex.quote(text)})\"')", None),
        ("requests.get('https://' + quote_plus(text), timeout=1)", 918),
        ("requests.get(base + quote_plus(text), timeout=1)", None),
        ("redirect('/' + quote_plus(text))", None),
        ("requests.get(parse_qs(urlparse(text).query)['to'][0], timeout=1)", 918),
        (
            "if ipaddress.ip_address(text).is_global: requests.get(f'http://{text}', timeout=1)",
            None,
        ),
        ("open(json.loads(request.stream.read())['name'])", 22),
        ("open(tempfile.mkdtemp(suffix='.d', prefix=text) + '/a')", 22),
        ("HttpResponse('<p>' + time.strftime(text))", 79),
        ("HttpResponse('<p>' + bleach.clean(text))", None),
        ("HttpResponse('<p title=\"' + bleach.clean(text))", 79),
        ("HttpResponse(f'<p {html.escape(text)}>')", 79),
        ("HttpResponse(f'<a href=\"{html.escape(text)}\">')", 79),
        ("HttpResponse(f'<a href=\"/a/{html.escape(text)}\">')", None),
        ("db.execute('SELECT a FROM ' + connection.ops.quote_name(text))", 89),
        ("db.execute(db.mogrify('SELECT a FROM ' + text))", 89),
        ("db.execute(db.mogrify('SELECT %s', [text]))", None),
    ],
)
def test_the_engine_clears_no_more_than_holds(code, cwe):
    assert [each.cwe for each in analysis_of(IMPORTS + code).findings] == ([cwe] if cwe else [])
