"""What `rave check` does for Python, on JavaScript, TypeScript and the scripts of pages."""

import gzip
import io
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from projects import commit, edit, write

from rave.api import check
from rave.check.files import Files
from rave.cli import main

HEAD = 'const app = require("express")(), { exec } = require("child_process");\n'
PING = HEAD + 'app.get("/ping", (req, res) => {\n  exec("ping " + req.query.host);\n});\n'
WORKSPACE = {
    "package.json": '{"private": true}',
    "tsconfig.json": '{"compilerOptions": {"paths": {"~/*": ["./lib/*"]}}}',
    "lib/whole.ts": "export const count = (text: string) => Number(text);\n",
    "lib/plain.ts": "export const count = (text: string) => text;\n",
    "app.ts": 'import { count } from "~/whole";\n'
    + PING.replace("req.query.host", "count(req.query.n)"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


@pytest.fixture
def rave(capfd):
    def run(*arguments):
        status = main(["check", "--format", "json", *arguments])
        out, err = capfd.readouterr()
        document = json.loads(out) if out.startswith("{") else {"exit_code": status}
        return document | {
            "out": out,
            "err": err,
            "found": sorted((each["path"], each["line"]) for each in document.get("findings", ())),
            "by_path": {each["path"]: each for each in document.get("programs", ())},
        }

    return run


def marked(files):
    lines = ((path, *e) for path, text in files.items() for e in enumerate(text.split("\n"), 1))
    return sorted((path, number) for path, number, line in lines if "counts" in line)


SUPPRESSED = {
    "server.js": HEAD
    + """app.get("/", (req, res) => {
  exec(req.query.a) // rave: ignore[CWE-78] no semicolon ends this
  exec(req.query.counts)
  /* rave: ignore[CWE-78] the whole statement */
  exec(
    req.query.b
  );
  /**
   * rave: ignore
   */
  exec(req.query.c);
  exec("// rave: ignore " + req.query.counts);
  exec(`/* rave: ignore */ ${req.query.counts}`);
  exec(req.query.counts); // rave: ignore[CWE-89] another weakness
  // rave: ignore not what is inside its callback
  exec("ls", () => {
    exec(req.query.counts);
  });
});
""",
    "view.tsx": """export const View = ({}: {}, h = location.hash) => (
  <div>
    {/* rave: ignore[CWE-79] above */}
    <p dangerouslySetInnerHTML={{ __html: h }} />
    <p dangerouslySetInnerHTML={{ __html: h }} /> {/* rave: ignore[CWE-79] beside */}
    <p dangerouslySetInnerHTML={{ __html: location.hash }} id="counts" />
  </div>
);
""",
    "view.vue": """<template>
  <!-- rave: ignore[CWE-79] the whole tag -->
  <p
    v-html="h"></p>
  <p v-html="h" id="counts"></p>
</template>
<script setup lang="ts">
const h: string = location.hash
</script>
""",
    "page.html": """<p>It's <a href="#top">here</a></p>
<script>
  /*
    rave: ignore[CWE-79] over two lines */
  document.write(location.hash);
  document.write(`#rave: ignore ${location.hash} counts`);
  document.write(
    location.hash); // rave: ignore
</script>
""",
}


def test_a_comment_suppresses_its_own_statement_and_no_other(rave):
    write(SUPPRESSED)
    report = rave(".")
    assert report["found"] == marked(SUPPRESSED) and len(report["suppressed"]) == 8
    assert [(e["path"], e["line"]) for e in report["warnings"]] == [
        ("server.js", 15),
        ("server.js", 16),
    ]


def test_the_comment_that_an_editor_offers_fits_its_place_and_is_obeyed(rave):
    write(SUPPRESSED)
    offered = {}
    for path, line in reversed(marked(SUPPRESSED)):
        outline = Files()[os.path.abspath(path)]
        first = outline.statement(line).start
        offered[path] = outline.as_comment("rave: ignore", first)
        lines = [*outline.lines[: first - 1], offered[path], *outline.lines[first - 1 :]]
        write({path: "\n".join(lines)})
    assert offered == {
        **dict.fromkeys(("server.js", "page.html"), "/* rave: ignore */"),
        "view.tsx": "{/* rave: ignore */}",
        "view.vue": "<!-- rave: ignore -->",
    }
    assert rave(".")["exit_code"] == 0


@pytest.mark.parametrize("name", ["known.json", "known.sarif"])
def test_a_baseline_outlasts_edits_but_covers_no_copy_in_another_route(rave, name):
    commit({"server.js": PING})
    assert main(["check", ".", "-o", name]) == 1
    write({"server.js": "// A server.\n\n" + PING.replace("  exec", "  res.end();\n      exec")})
    assert rave(".", "--baseline", name)["exit_code"] == 0
    write({"server.js": PING.replace("/ping", "/copy") + PING.removeprefix(HEAD)})
    assert rave(".", "--baseline", name)["found"] == [("server.js", 3)]


@pytest.mark.parametrize(
    "change",
    [
        lambda: edit("lib/whole.ts", "Number(text)", "text"),
        lambda: edit("tsconfig.json", "lib/*", "lib/plain.ts"),
        lambda: os.remove("lib/whole.ts"),
    ],
    ids=["an import", "the paths", "a deletion"],
)
def test_a_diff_has_what_a_change_breaks_in_other_files(rave, change):
    commit(WORKSPACE)
    assert rave("--diff", "HEAD")["found"] == []
    change()
    assert rave("--diff", "HEAD")["found"] == [("app.ts", 4)]


def test_a_diff_leaves_out_what_no_change_bears_on(rave):
    commit(WORKSPACE | {"old.js": PING})
    edit("lib/whole.ts", "Number(text)", "text")
    assert rave("--diff", "HEAD")["found"] == [("app.ts", 4)]
    assert rave("--staged")["found"] == []


def test_a_package_is_a_project_without_git(rave):
    write(WORKSPACE)
    assert rave("app.ts")["found"] == []
    edit("lib/whole.ts", "Number(text)", "text")
    assert rave("lib/whole.ts")["found"] == rave("app.ts")["found"] == [("app.ts", 4)]


def test_standard_input_is_known_by_its_look_or_its_name(rave, monkeypatch):
    def given(text, *options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return rave("-", *options)

    assert given(PING)["found"] == [("stdin.js", 3)]
    assert given(WORKSPACE["lib/plain.ts"])["by_path"].keys() == {"stdin.js"}
    page = "<script>eval(location.hash)</script>"
    assert given(page, "--stdin-name", "a.html")["found"] == [("a.html", 1)]
    assert "JavaScript or TypeScript" in given(PING, "--stdin-name", "a.rb")["err"]


ORDERS = {
    "orders.ts": """import { readOrder, approve } from "@shop/orders";
import * as depot from "depot";
depot.ship(approve(readOrder() as string));
depot.ship(readOrder()); // counts
""",
    "orders.html": "<p>Orders</p>\n<script>\ndepot.ship(readOrder()); // counts\n</script>\n",
}


def test_one_model_file_serves_both_languages(rave):
    files = ORDERS | {"orders.py": "import depot, shop\ndepot.ship(shop.readOrder())  # counts\n"}
    model = """
weaknesses: [{id: order, kind: order, cwe: CWE-20, message: An order is not checked.}]
sources: [{match: readOrder()}]
sanitisers: [{match: "@shop/orders.approve", kinds: [order]}]
sinks: [{match: depot.ship, kind: order}, {match: depot.link, kind: link}]
"""
    write(files | {"model.yaml": model})
    report = rave(".", "--models", "model.yaml")
    assert report["found"] == marked(files) and report["exit_code"] == 1


@pytest.mark.skipif(not shutil.which("semgrep"), reason="needs Semgrep")
def test_a_rule_runs_on_typescript_and_on_pages(rave):
    rule = """rules:
  - id: order
    mode: taint
    languages: [javascript, typescript]
    message: An order is not checked.
    pattern-sources: [pattern: readOrder()]
    pattern-sanitizers: [pattern: approve(...)]
    pattern-sinks: [pattern: $D.ship(...)]
    metadata: {cwe: CWE-20}
"""
    write(ORDERS | {"rules/order.yaml": rule})
    assert rave(".", "--rules", "rules")["found"] == marked(ORDERS)


SECRETS = [
    'const dbPassword: string = "@";',
    'jwt.sign({ id: 1 }, "@");',
    'if (req.body.password === "@") res.end();',
    'if ("@" !== req.headers["x-api-key"]) res.end();',
    "const secret = process.env.SECRET || '@';",
    "const apiKey = process.env.KEY ?? `@`;",
    'connect({ user: "bob", password: "@" });',
    'logIn("bob", "@");',
    'signUp("bob", "@");',
    "const url = `postgres://bob:@@${host}/db`;",
    'const jwtSecret = Buffer.from("@");',
    'app.use(cookieParser("@"));',
    '<Form password="@" />;',
]


def test_secrets_are_masked_in_every_format_and_in_the_cache(tmp_path, monkeypatch, capfd):
    lines = (
        f'{each.replace("@", f"Zq{n}xHidden93k", 1)} exec("{n}" + req.query.a);'
        for n, each in enumerate(SECRETS)
    )
    helpers = "function logIn(user: string, password: string) {}\n"
    helpers += "const signUp = async (user, password) => {};\n"
    write(
        {
            "server.tsx": helpers + PING.replace("  exec", "\n".join(lines) + "\nexec"),
            "broken.js": 'const password = = "ZqaxHidden93k";\n',
            "page.html": "<p>It's here</p><script>const password = `ZqbxHidden93k`, apiKey =\n"
            '  "ZqcxHidden93k"; eval(location.hash)\n</script>',
        }
    )
    monkeypatch.setenv("RAVE_CACHE", str(cache := tmp_path / "cache"))
    for kind in ("text", "json", "sarif", "html"):
        assert main(["check", ".", "--format", kind]) == 2
        shown = "".join(capfd.readouterr())
        assert "Hidden" not in shown and "server.tsx" in shown and "page.html" in shown
    for path in filter(Path.is_file, cache.rglob("*")):
        content = path.read_bytes()
        assert b"Hidden" not in (gzip.decompress(content) if path.suffix == ".gz" else content)


def test_what_tools_have_made_is_passed_over_and_counted(rave, capfd):
    flaw = "eval(location.hash);"
    write(
        {
            "own.js": flaw,
            "package.json": "{}",
            **dict.fromkeys(("node_modules/a/index.js", "dist/a.js", "a.min.js"), flaw),
            "dist/index.html": f"<script>{flaw}</script>",
            "dense.js": flaw * 200,
            "types.d.ts": "declare const a: string;\n",
            "german.ts": '<?xml version="1.0"?>\n<!DOCTYPE TS>\n<TS></TS>\n',
            "clip.ts": "G".ljust(188, "\0") * 3,
        }
    )
    assert main(["check", "."]) == 1
    out = capfd.readouterr().out
    counts = ("2 built bundle", "2 minified", "1 installed", "1 type decl", "1 Qt", "1 video")
    assert "Passed over 8 paths" in out and all(each in out for each in counts)
    assert rave("a.min.js")["found"] == [("a.min.js", 1)]
    assert rave("--force-exclude", "a.min.js", "dist/index.html")["exit_code"] == 0


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ts", b"let a = 1;\nlet b: = 2;\n", "syntax error on line 2"),
        ("a.vue", b"<p></p>\n<script>\nlet a = (;\n</script>", "syntax error on line 3"),
        ("templates/a.js", b"let a = {{ a }};\nlet b = (;\n", "syntax error on line"),
        ("a.js", PING.encode("utf-16"), "save it as UTF-8"),
        ("a.ts", b"let a;\n" * 300_000, "limit of 2 MiB"),
        ("a.js", b"a = " + b"[\n" * 20_000 + b"]" * 20_000, "nested"),
    ],
    ids=["syntax", "component", "template", "UTF-16", "size", "nesting"],
)
def test_a_file_that_cannot_be_read_fails_the_check_and_hides_no_other(rave, name, content, cause):
    write({"server.js": PING, name: ""})
    Path(name).write_bytes(content)
    report = rave(".")
    assert report["exit_code"] == 2 and re.search(cause, report["by_path"][name]["problem"])
    assert report["found"] == [("server.js", 3)]


def test_windows_line_ends_wide_characters_and_a_nul_move_no_finding(rave):
    text = '\ufeff/* é😀 */ const end = "\0";\n' + PING
    Path("server.js").write_bytes(text.replace("\n", "\r\n").encode())
    assert rave(".")["found"] == [("server.js", 4)]


def test_a_python_template_is_checked_for_both_languages(rave):
    files = {
        "app.py": """from flask import Flask, render_template, request
app = Flask(__name__)
@app.route("/")
def index():
    return render_template("index.html", name=request.args["name"])
""",
        "templates/index.html": """<p>{{ name|safe }} counts</p>
<script>
  {% if name %}const name = {{ name|tojson }};{% endif %}
  document.body.innerHTML = location.hash; // counts
</script>
""",
        "templates/either.html": "<script>a = {% if b %}1{% else %}2{% endif %}</script>",
        "templates/settings.js": "{% load static %}\nconst a = {{ a }};\n",
    }
    commit(files)
    report = rave(".")
    assert report["exit_code"] == 1 and ("templates/index.html", 4) in report["found"]
    assert len(report["found"]) == 2 and rave("templates/index.html")["found"] == report["found"]
    for name in ("templates/either.html", "templates/settings.js"):
        assert "its scripts (syntax error on line 1" in report["by_path"][name]["unchecked"][0]


def test_settings_that_cannot_be_read_are_named(tmp_path):
    (tmp_path / "package.json").write_text("{}")
    (tmp_path / "app.ts").write_text("import { run } from '@lib/run'\nrun()\n")
    (tmp_path / "tsconfig.json").write_text('{"compilerOptions": {')
    (program,) = check([tmp_path]).programs
    assert [each for each in program.unchecked if "tsconfig.json" in each]
    (tmp_path / "tsconfig.json").write_text('{"compilerOptions": {}}')
    assert not check([tmp_path]).programs[0].unchecked
