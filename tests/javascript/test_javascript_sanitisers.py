"""Each claim that something is cleared, against the real package under Node.

`make test` installs the packages. oracle/driver.mjs has the helpers that the code here calls.
"""

import json
import os
import random
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest
from flow import parsers
from flow.parsers import PIECES
from javascript_checks import analysis_of

from rave.flow.models.library import _choices
from rave.flow.models.schema import listed
from rave.javascript import models
from rave.javascript.libraries import schemas

ORACLE = Path(__file__).with_name("oracle")
FOLDER = "/srv/files"
UUID = "3f2c8a1e-5b7d-4c9a-8e6f-1a2b3c4d5e6f"
SAMPLES = [
    *("7", "-1.5", "true", "abc", "a.txt", "192.0.2.1", UUID, "507f1f77bcf86cd799439011"),
    *("2024-01-02", "2024-01-02T03:04:05Z", "a@example.org", "https://example.org/a"),
    *("cjld2cjxh0000qzrmn831i7rn", "01ARZ3NDEKTSV4RRFFQ69G5FAV", "V1StGXR8_Z5jdHi6B-myT"),
]
ATTACKS = [
    *("<script>x</script>", "<img src=x onerror=x>", "<svg onload=x>", "</script><b>", "<!--"),
    *("<a href='javascript:x'>a</a>", "<b onclick=x>a</b>", "' or 1 --", "\\' or 1 --", "a;echo x"),
    *("../../etc/a", "a/../../b", "../files2/a", " javascript:x", "java\nscript:x", "(a+)+"),
]
_RANDOM = random.Random(0)
_MIXED = ["".join(_RANDOM.choices(PIECES + ATTACKS, k=_RANDOM.randint(2, 5))) for _ in range(80)]
TEXTS = [*SAMPLES, *PIECES, *ATTACKS, *_MIXED]
STRUCTURES = [
    *(7, -1.5, True, [], ["7"], ["7", "';<b>"], ["';<b>"], [["';<b>"]], ["abc", "';<b>"]),
    *({"$ne": 1}, [{"$ne": 1}], {"';<b>": "';<b>"}, {"length": 3}, {"toHTML": "<b>"}),
    *({"id": "';<b>"}, {"op": ";echo x"}, {"op": "glob", "pattern": ";echo x"}),
]
POOLS = {"texts": TEXTS, "any": [*TEXTS, *STRUCTURES]}


def mutants(sample):
    """With a piece at either end, and in the place of a character."""
    for piece in PIECES:
        yield from (piece + sample, sample + piece)
        for at in sorted({_RANDOM.randrange(len(sample)), len(sample) // 2}):
            yield sample[:at] + piece + sample[at + 1 :]


MUTANTS = {sample: list(mutants(sample)) for sample in SAMPLES}
"""A check is also given those of each sample that it accepts."""


class Case(NamedTuple):
    code: str
    """A JavaScript function, which refuses by throwing or by returning nothing."""
    claims: tuple[str, ...]
    inputs: str = "any"
    mutates: bool = False


class Outcome(NamedTuple):
    type: str
    text: str
    holds: list[str]
    """The claims that only JavaScript can judge, as far as they hold."""


# What each claim means.

DATE = (
    r"\d{4}/\d\d/\d\d|\d{4}-\d\d-\d\d[\d :.Z]*|Invalid [dD]ate"
    r"|\w{3},? \w{2,3} \w{2,3} -?\d+ [\d:]+ GMT[\d+-]*"
)
QUOTED = r"""'(?:[^'\\]|\\.|'')*'|E'(?:[^'\\]|\\\\|'')*'|"(?:[^"]|"")*"|`(?:[^`]|``)*`"""


def is_number(result):
    """As for Python's `int`, white space may stand around it."""
    text = result.text.strip()
    is_word = re.fullmatch(r"[\w.,:+-]*", text, re.ASCII) and ".." not in text
    return result.type == "date" or is_word or re.fullmatch(DATE, text)


def is_one_word(result):
    if "/" in result.text:  # so that a failure could not name a file outside the shell's folder
        return False
    return parsers.shell(f"set -- {result.text}; printf %s $#") == ("1", [])


def is_sql_literal(result):
    """By the rules that MySQL and PostgreSQL share, since neither runs here."""
    return re.fullmatch(rf"(?:{QUOTED})(?:\.(?:{QUOTED}))*", result.text.strip(), re.DOTALL)


def is_clean(result):
    """It leaves no tag open, and has none that runs anything."""
    *tags, last = parsers.tags(f"{result.text}<hr id=end>") or [None]
    attributes = [f"{name}={value}" for _, each in tags for name, value in each]
    return (
        last == ("hr", [("id", "end")])
        and all(tag != "script" for tag, _ in tags)
        and not any(re.match(r"on|\w+=\s*javascript:", each) for each in attributes)
    )


def is_script_literal(result):
    return "script literal" in result.holds and not re.search("[<>]", result.text)


PROOFS = {
    "number": is_number,
    "size": lambda result: result.type == "number" and not float(result.text) > 3,
    "shell word": is_one_word,
    "sql literal": is_sql_literal,
    "sqlite literal": lambda r: [row[1:] for row in parsers.rows(f"SELECT {r.text}, 2")] == [(2,)],
    "code literal": lambda result: "code literal" in result.holds,
    "script literal": is_script_literal,
    "regex": lambda result: "regex" in result.holds,
    "clean markup": is_clean,
    "nosql": lambda result: result.type not in ("object", "array"),
    "link": lambda result: result.text == "https:",
    "path": lambda result: parsers.is_within(FOLDER, result.text),
    "resolved": lambda result: os.path.normpath(result.text) == result.text,
    "claims": lambda result: result.text == "owner",
    "fields": lambda result: json.loads(result.text).keys() <= {"a"},
}


def holds(claim, result):
    return (
        claim[3:] not in result.text
        if len(claim) == 4 and claim[:3] == "no "
        else (PROOFS[claim](result))
    )


# The model files.

GLOBALS = """
    parseInt parseFloat Number BigInt Math JSON btoa isFinite encodeURI encodeURIComponent
""".split()
PURIFIER = "(purifier => x => purifier.sanitize(x))(require('dompurify')(window()))"
KEY = "'the key of the tests, which is long enough'"


def verified(code):
    return f"x => firstAccepted(tokens(x, {KEY}), async token => ({code}).sub)"


def inside(package, given):
    path = f"require('path').join('{FOLDER}', x)" if "resolved" in given else f"`{FOLDER}/${{x}}`"
    return f"x => require('{package}')({path}, '{FOLDER}') ? {path} : null"


CALLS = {
    # A name that is not here is looked up in its package, and called with the input.
    "Date": "x => new Date(x)",
    "Math.*": """x => Object.getOwnPropertyNames(Math)
        .filter(name => Math[name].call).map(name => Math[name](x, x))""",
    "Math.min": "x => Math.min(x, 3)",
    **{f"uuid.{name}": f"x => require('uuid').{name}({{x}})" for name in ("v1", "v4", "v7")},
    "nanoid.nanoid": "x => require('nanoid').nanoid(x.length)",
    "crypto.randomUUID": "x => require('crypto').randomUUID({x})",
    "*.ObjectId": "x => new (require('bson').ObjectId)(x)",
    "*.byteLength": "x => Buffer.byteLength(x)",
    "*.digest": """x => ['hex', 'base64url']
        .map(form => require('crypto').createHash('sha256').update(x).digest(form))""",
    "URLSearchParams().toString": "x => new URLSearchParams({[x]: x}).toString()",
    **{
        f"{n}.stringify": f"x => require('{n}').stringify({{[x]: x}})"
        for n in ("qs", "querystring")
    },
    **{f"{n}{c}.sanitize": PURIFIER for n in ("dompurify", "DOMPurify") for c in ("", "()")},
    "isomorphic-dompurify().sanitize": """(purifier => x => purifier.sanitize(x))
        (require('isomorphic-dompurify')(window()))""",
    "slugify": "x => require('slugify')(x, {strict: true})",
    "shell-quote.quote": "x => require('shell-quote').quote([x]).replaceAll('/', 'a')",
    **{f"path.parse().{n}": f"x => require('path').parse(x).{n}" for n in ("name", "base", "ext")},
    # The link's scheme is the one that a browser reads.
    "URL().protocol": """x => new URL(x).protocol === 'https:'
        ? new URL(x, 'ftp://a').protocol : null""",
    "url.parse().protocol": """x => require('url').parse(x).protocol === 'https:'
        ? new URL(x, 'ftp://a').protocol : null""",
    "jsonwebtoken.verify": verified(f"require('jsonwebtoken').verify(token, {KEY})"),
    "jsonwebtoken.verifyAsync": verified(
        f"await new (require('@nestjs/jwt').JwtService)({{secret: {KEY}}}).verifyAsync(token)"
    ),
    "jose.jwtVerify": verified(
        f"(await require('jose').jwtVerify(token, Buffer.from({KEY}))).payload"
    ),
    "fs.realpath": "x => require('fs').promises.realpath(`${process.cwd()}/./${x}`)",
    "fs.realpathSync": "x => require('fs').realpathSync(`${process.cwd()}/./${x}`)",
    "upload.originalname": "async x => (await upload(x)).originalname",
    "upload.filename": "async x => (await upload(x, {dest: '.'})).filename",
    "upload.path": "async x => (await upload(x, {dest: '.'})).path",
}
FOR_TEXTS = re.compile(r"(mysql|sqlstring|pg).*|.*escape(RegExp|-string-regexp)")
"""`test_what_is_cleared_all_the_same` shows what the first of these do with an object."""
BROWSER = "It rests on what a browser sends, or says only where the value is read."
UNTESTED = {
    "RegExp.escape": "It needs Node 24.",
    r"web.request.(headers.*|host|hostname)": BROWSER,
    r"web.request.(url|originalUrl|path|nextUrl)": BROWSER,
    r"(location|document|browser|next|react-router|vue-router|\*\.\$route|addEvent).*": BROWSER,
    r"web.request.(body|text|formData|parseBody|arrayBuffer|json)(\(\))?": "It clears no kind.",
    r"process.env.*|Date.now\(\)|fs.readdir.*": "It says who chooses the value, not what it holds.",
    r"dns.*|net.isIP": "What the check is worth depends on what the program does next.",
}


def entries():
    """Each name with its entry and what that claims."""
    for model in models.built_in().values():
        claimed = [
            *((each, each.kinds) for each in model.validators),
            *((each, each.safe) for each in model.sources if each.safe and not each.mentions),
            *((each, [each.marks]) for each in model.propagators if each.marks),
        ]
        for each in model.sanitisers:
            claims = [*(each.kinds or ()), *each.marks, *(f"no {c}" for c in each.removes)]
            claimed.append((each, claims or ["all"]))
        for entry, claims in claimed:
            for name in (name for pattern in listed(entry.match) for name in _choices(pattern)):
                yield re.sub(r"^web\.request\.files?(\[]|\.\*)?\.", "upload.", name), entry, claims


def is_excused(name):
    return any(re.fullmatch(each, name) for each in UNTESTED)


def case_of(name, entry, claims):
    package, dot, rest = name.partition(".")
    start = package if package in GLOBALS else f"require('{package.rstrip('*')}')"
    call, is_check = f"{start}{dot}{rest}(x)", hasattr(entry, "raises")
    code = CALLS.get(name) or (f"x => {call} ? x : null" if is_check else f"x => {call}")
    if name in ("path-is-inside", "is-path-inside"):
        code = inside(name, entry.given)
    if "sqlite" in name:
        claims = [each.replace("sql ", "sqlite ") for each in claims]
    inputs = "texts" if FOR_TEXTS.fullmatch(name) else "any"
    return Case(code, tuple(claims), inputs, is_check and "claims" not in claims)


MODELLED = {case_of(*each): each[0] for each in entries() if not is_excused(each[0])}


# Schemas and options. The engine and Node are each given the same code.


class Use(NamedTuple):
    name: str
    program: str
    """It has SINK where the sink goes, with the value as `v`."""
    code: str


def routed(imports, checks, body):
    return f"{imports}\nconst app = require('express')()\n" + (
        f"app.get('/', {checks}async (req, res) => {{ {body}; SINK }})"
    )


def computed(expression):
    program = routed("", "", f"const x = req.body.a; const v = {expression}")
    return Use(expression, program, f"x => {expression}")


def checked(test, value="x"):
    program = routed("", "", f"const x = req.body.a; const v = {value}; if (!{test}) return")
    return Use(f"{test} for {value}", program, f"x => (v => {test} ? v : null)({value})")


def zod(schema, version="zod", read=""):
    body = f"const v = {schema}.parse(req.body.a){read}"
    code = f"(z => (schema => x => schema.parse(x){read})({schema}))(require('{version}').z)"
    return Use(f"{version} {schema}", routed("import { z } from 'zod'", "", body), code)


def zod_field(schema, field):
    use = zod(schema, read=f".{field}")
    code = use.code.replace("parse(x)", "parse({a: 7, b: 7, " + field + ": x})")
    return use._replace(name=f"{use.name}.{field}", code=code)


def express(chain):
    imports = "import { body, validationResult } from 'express-validator'"
    body = "if (!validationResult(req).isEmpty()) return res.end(); const v = req.body.a"
    code = f"express(require('express-validator').body('a').{chain})"
    return Use(f"express-validator {chain}", routed(imports, f"body('a').{chain}, ", body), code)


def fastify(rule):
    rule = json.dumps(rule)
    program = f"""const app = require('fastify')()
        app.get('/', {{schema: {{body: {{type: 'object', properties: {{a: {rule}}}}}}}}},
          async (req, res) => {{ const v = req.body.a; SINK }})"""
    return Use(f"fastify {rule}", program, f"fastify({rule})")


def controller(declarations, parameter, value):
    return f"""import {{ Body, Controller, Get, ValidationPipe }} from '@nestjs/common'
        {declarations}
        app.useGlobalPipes(new ValidationPipe({{whitelist: true}}))
        @Controller() export class Things {{
          @Get() list({parameter}) {{ const v = {value}; SINK }}
        }}"""


def decorated(*decorators):
    names = ", ".join(each.partition("(")[0] for each in decorators)
    declarations = f"""import {{ {names} }} from 'class-validator'
        class Sent {{ {" ".join("@" + each for each in decorators)} a: any }}"""
    made = f"(({{{names}}}) => [{', '.join(decorators)}])(require('class-validator'))"
    code = f"(pipe => async a => (await pipe({{a}})).a)(nest({made}, {{whitelist: true}}))"
    return Use(" ".join(decorators), controller(declarations, "@Body() sent: Sent", "sent.a"), code)


def piped(pipe):
    name = pipe.partition("(")[0]
    imports = f"import {{ {name} }} from '@nestjs/common'"
    made = pipe.replace(name, f"new (require('@nestjs/common').{name})")
    code = f"(pipe => x => pipe.transform(x, {{}}))({made})"
    return Use(pipe, controller(imports, f"@Body('a', new {pipe}) a: any", "a"), code)


SINKS = {
    # For each claim, a sink that is cleared by it, and the weakness otherwise.
    "number": ("db.query('SELECT a FROM t WHERE b = ' + v)", 89),
    "nosql": ("require('mongoose').model('T').findOne({a: v})", 943),
    "no '": ("db.query(`SELECT a FROM t WHERE b = '${v}'`)", 89),
    "no <": ("res.send('<p>' + v)", 79),
    "clean markup": ("res.send('<p>' + v)", 79),
    "script literal": ("res.send('<script>a = ' + v + '</script>')", 79),
    "path": ("require('fs').readFileSync(v)", 22),
}
ARGUMENTS = {"In": "['abc', '7']", "Enum": "{A: 'abc', B: '7'}"}
OF_ZOD_STRINGS = "date uuid cuid2 ulid nanoid datetime".split()
IN_ZOD_4 = {"bigint": "coerce.bigint", "date": "coerce.date", "datetime": "iso.datetime"}
CHOICES = {"enum": ARGUMENTS["In"], "nativeEnum": ARGUMENTS["Enum"], "literal": "'abc'"}
WORD = "/^[a-z0-9]+$/"


def with_arguments(word):
    return f"{word}({ARGUMENTS.get(re.sub('^([iI]s|Parse)|Pipe$', '', word), '')})"


def inert_uses():
    """One for each word that the engine trusts, so that a new word is tested as well."""
    for word in sorted(schemas.INERT_KINDS):
        yield zod(f"z.{IN_ZOD_4.get(word, word)}()")
        if word in OF_ZOD_STRINGS:
            yield zod(f"z.string().{word}()", "zod/v3")
    for word in sorted(schemas.CHOICES):
        yield from (zod(f"z.{word}({CHOICES[word]})", each) for each in ("zod", "zod/v3"))
    for word in sorted(schemas.INERT_DECORATORS - {"IsDate"}):
        yield decorated(with_arguments(word))
    dated = decorated("IsDate()")  # JSON has no dates
    yield dated._replace(code=dated.code.replace("({a})", "({a: Date.parse(a) ? new Date(a) : a})"))
    yield from (piped(with_arguments(word)) for word in sorted(schemas.INERT_PIPES))
    yield from (express(with_arguments(word)) for word in sorted(schemas.INERT_CHECKS))


CLEARED = [
    *(("number", use) for use in inert_uses()),
    *(("number", fastify({"type": each})) for each in ("integer", "number", "boolean")),
    ("number", fastify({"enum": ["abc"]})),
    ("number", fastify({"type": "string", "pattern": WORD[1:-1]})),
    ("number", decorated(f"Matches({WORD})")),
    ("number", decorated("IsOptional()", "IsInt()")),
    ("number", express("optional().isInt()")),
    ("number", express("not().isEmpty().isInt()")),
    ("number", zod(f"z.string().regex({WORD})")),
    ("number", zod(f"z.string().refine(t => {WORD}.test(t))")),
    ("number", zod("z.coerce.number()")),
    ("number", zod("z.string().pipe(z.uuid())")),
    ("number", zod("z.string().transform(t => parseInt(t))")),
    ("number", zod("z.optional(z.number())")),
    ("number", zod("z.array(z.coerce.number())", read="[0]")),
    ("number", zod("z.union([z.number(), z.uuid()])")),
    ("number", zod("z.number().or(z.uuid())")),
    ("number", zod_field("z.object({a: z.number()})", "a")),
    ("number", zod_field("z.object({a: z.number()}).extend({b: z.number()})", "b")),
    ("number", zod_field("z.object({a: z.number(), b: z.any()}).pick({a: true})", "a")),
    *(("nosql", zod(f"z.{each}()")) for each in ("string", "email", "url")),
    *(("nosql", decorated(f"{each}()")) for each in ("IsString", "IsEmail", "IsUrl")),
    ("nosql", zod("z.string().cuid()", "zod/v3")),
    ("nosql", decorated("IsDateString()")),
    ("no '", decorated("IsDateString()")),
    ("nosql", express("isString()")),
    ("nosql", fastify({"type": "string"})),
    ("number", checked("require('validator').isAlphanumeric(v)")),
    ("path", checked(f"require('is-path-inside')(v, '{FOLDER}')", f"`{FOLDER}/${{x}}`")),
    (
        "path",
        checked(
            f"require('path-is-inside')(v, '{FOLDER}')", f"require('path').join('{FOLDER}', x)"
        ),
    ),
    ("no <", computed("require('qs').stringify({a: x})")),
    ("no <", computed("require('he').encode(x)")),
    ("no <", computed("require('html-entities').encode(x)")),
    ("clean markup", computed("require('sanitize-html')(x, {allowedTags: ['b']})")),
    ("script literal", computed("require('serialize-javascript')(x)")),
]
NOT_CLEARED = [
    ("number", zod("z.string().cuid()", "zod/v3")),
    ("number", zod("z.string()")),
    ("number", zod("z.number().or(z.string())")),
    ("number", zod("z.union([z.number(), z.string()])")),
    ("number", zod_field("z.object({a: z.number()}).passthrough()", "b")),
    ("number", zod_field("z.object({b: z.number()}).extend({b: z.string()})", "b")),
    ("number", express("not().isInt()")),
    ("number", express("if(() => false).isInt()")),
    ("number", express("isAlpha('en-US', {ignore: ` ';`})")),
    ("number", decorated("ValidateIf(() => false)", "IsInt()")),
    ("number", decorated("IsString()")),
    ("number", decorated("IsDateString()")),
    ("number", fastify({"pattern": WORD[1:-1]})),
    ("number", fastify({"type": ["integer", "string"]})),
    ("nosql", zod("z.any()")),
    ("nosql", express("not().isString()")),
    ("number", checked("require('validator').isAlphanumeric(v, 'en-US', {ignore: ` ';`})")),
    ("path", checked(f"require('path-is-inside')(v, '{FOLDER}')", f"`{FOLDER}/${{x}}`")),
    ("no <", computed("require('qs').stringify({a: x}, {encode: false})")),
    ("no <", computed("require('he').encode(x, {allowUnsafeSymbols: true})")),
    ("no <", computed("require('html-entities').encode(x, {mode: 'nonAsciiPrintableOnly'})")),
    (
        "clean markup",
        computed("require('sanitize-html')(x, {allowedTags: false, allowVulnerableTags: true})"),
    ),
    ("clean markup", computed("require('sanitize-html')(x, {allowedAttributes: false})")),
    ("script literal", computed("require('serialize-javascript')(x, {unsafe: true})")),
]


def case_for(claim, use):
    return Case(use.code, (claim,), mutates=claim != "clean markup")  # which is slow to judge


STRIPPED = [
    Case(
        "x => require('zod').z.object({a: require('zod').z.any()}).parse({a: 1, [x]: 1})",
        ("fields",),
    ),
    Case(
        """(pipe => x => pipe({a: 1, [x]: 1}))
            (nest([require('class-validator').IsInt()], {whitelist: true}))""",
        ("fields",),
    ),
]
DATES = Case(
    decorated("IsDateString()").code, tuple(f"no {c}" for c in schemas.NOT_IN_DATES), mutates=True
)
OBJECT_IN_SQL = Case("x => require('mysql').escape({a: 1})", ("sql literal",))
PARENT = Case("x => require('path').basename('a/..')", ("no /",))
CASES = [
    *MODELLED,
    *(case_for(*each) for each in (*CLEARED, *NOT_CLEARED)),
    *STRIPPED,
    DATES,
    OBJECT_IN_SQL,
    PARENT,
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Gives what a case returns for the inputs that it accepts. One process runs them all."""
    assert (ORACLE / "node_modules").is_dir(), "Run `make oracle`, which needs Node and npm."
    task = {"cases": [each._asdict() for each in CASES], "pools": POOLS, "mutants": MUTANTS}
    done = subprocess.run(
        ["node", ORACLE / "driver.mjs"],
        input=json.dumps(task),
        cwd=tmp_path_factory.mktemp("uploads"),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    found = dict(zip(CASES, json.loads(done.stdout), strict=True))

    def of(case):
        assert found[case]["outcomes"], f"It accepts nothing: {found[case]['error']}"
        return [Outcome(**each) for each in found[case]["outcomes"]]

    return of


def failures(case, results):
    return [(c, each.text) for each in results(case) for c in case.claims if not holds(c, each)]


def reported(claim, use):
    """Even if only as being of unknown origin."""
    sink, cwe = SINKS[claim]
    findings = analysis_of(use.program.replace("SINK", sink), "app.ts").findings
    return any(each.cwe == cwe for each in findings)


@pytest.mark.parametrize("case", MODELLED, ids=MODELLED.values())
def test_a_claim_of_a_model_holds(case, results):
    """A new entry fails here until its package is in oracle/ and its claim has a proof."""
    assert not failures(case, results)


def test_each_call_and_excuse_is_for_an_entry():
    names = {name for name, _, _ in entries()}
    assert CALLS.keys() <= {name for name in names if not is_excused(name)}
    assert [each for each in UNTESTED if not any(re.fullmatch(each, n) for n in names)] == []


@pytest.mark.parametrize(("claim", "use"), CLEARED, ids=[use.name for _, use in CLEARED])
def test_what_the_engine_clears_is_safe(claim, use, results):
    assert not failures(case_for(claim, use), results)
    assert not reported(claim, use)


@pytest.mark.parametrize(("claim", "use"), NOT_CLEARED, ids=[use.name for _, use in NOT_CLEARED])
def test_what_lets_an_attack_through_is_reported(claim, use, results):
    assert failures(case_for(claim, use), results)
    assert reported(claim, use)


@pytest.mark.parametrize("case", STRIPPED, ids=["zod", "nest"])
def test_fields_that_are_not_declared_are_dropped(case, results):
    assert not failures(case, results)


def test_a_date_string_lacks_what_it_is_said_to(results):
    assert not failures(DATES, results)


def test_what_is_cleared_all_the_same(results):
    """Known limits: to report these would be to report the usual fixes."""
    assert [each.text for each in results(OBJECT_IN_SQL)] == ["`a` = 1"]
    assert [each.text for each in results(PARENT)] == [".."]


def test_the_packages_are_pinned_and_tied_to_no_registry():
    wanted = json.loads((ORACLE / "package.json").read_text())["dependencies"]
    locked = json.loads((ORACLE / "package-lock.json").read_text())["packages"]
    assert wanted == {name: locked[f"node_modules/{name}"]["version"] for name in wanted}
    assert all("integrity" in each and "resolved" not in each for n, each in locked.items() if n)
