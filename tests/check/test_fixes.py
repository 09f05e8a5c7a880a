"""Fixes as edits: in `--fix` and in SARIF."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rave.api import Edit, Settings, check
from rave.check.fixes.document import Document
from rave.cli import main

IN_C = """#include <stdio.h>
#define LONGEST 15 // letters
struct person {{ char name[LONGEST + 1]; }};
int main(int count, char **words) {{
    char word[8], *pointer = word, rows[2][4];
    struct person who;
    if (count < 2) return 0;
    {}
    return 0;
}}
"""
IN_PYTHON = """import tarfile, requests, yaml
from flask import Flask, request
app = Flask(__name__)
@app.route("/")
def view():
    {}
    return "done"
"""
TAR = 'tarfile.open(fileobj=request.files["f"])'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("flawed", "mended"),
    [
        ('scanf("%s", word);', 'scanf("%7s", word);'),
        ('scanf("%8s", word);', 'scanf("%7s", word);'),
        (
            'scanf("%*d %d %% %[^\\n]", &count, who.name);',
            'scanf("%*d %d %% %15[^\\n]", &count, who.name);',
        ),
        (
            'sscanf(words[1], "%s %s", rows[1], word);',
            'sscanf(words[1], "%3s %7s", rows[1], word);',
        ),
        ('sprintf(word, "<%s>", words[1]);', 'snprintf(word, sizeof word, "<%s>", words[1]);'),
        ("printf(words[1]);", 'printf("%s", words[1]);'),
        ('scanf("%s", pointer);', None),
        ('printf(count > 2 ? words[1] : "100%%");', None),
        ("yaml.add_constructor('!a', str); yaml.load(request.data, yaml.Loader)", None),
        (f"t = {TAR}; t.extraction_filter = app.keep; t.extractall()", None),
        (f"t = {TAR} if request.data else app.ZipFile(); t.extractall()", None),
        ('count = sprintf(word, "%s", words[1]);', None),
        ("yaml.load(request.data, Loader=yaml.Loader)", "yaml.safe_load(request.data)"),
        (
            "'é', yaml.load((request.data), yaml.UnsafeLoader)",
            "'é', yaml.safe_load((request.data))",
        ),
        (
            "yaml.load_all(\n        request.data,\n        Loader=yaml.Loader,\n    )",
            "yaml.load_all(\n        request.data,\n        Loader=yaml.SafeLoader,\n    )",
        ),
        (f"{TAR}.extractall()", f'{TAR}.extractall(filter="data")'),
        (f'{TAR}.extractall("/srv",)', f'{TAR}.extractall("/srv", filter="data",)'),
        (f'{TAR}.extractall(filter="fully_trusted")', f'{TAR}.extractall(filter="data")'),
        (
            'requests.get("https://a.example", verify=False)',
            'requests.get("https://a.example", verify=True)',
        ),
        ("__import__('pickle').loads(request.data); eval(request.data)", None),
    ],
)
def test_fix_changes_only_what_mends_the_flaw(flawed, mended):
    path, frame = (Path("a.c"), IN_C) if flawed.endswith(";") else (Path("a.py"), IN_PYTHON)
    path.write_text(frame.format(flawed))
    assert main(["check", str(path), "--fix", "--timeout", "2"]) == (0 if mended else 1)
    assert path.read_text() == frame.format(mended or flawed)


def test_an_edit_that_brings_another_finding_is_not_offered():
    Path("a.c").write_text(
        "#include <stdio.h>\nint main(int count, char **words) {\n char a[8], b[8];\n"
        ' if (count > 1) { sprintf(a, "12345678%s", words[1]); return a[count + 7]; }\n'
        ' return scanf("%s", b);\n}\n'
    )
    findings = check(["a.c"], Settings(edits=True, timeout=2)).findings
    assert {each.line: bool(each.edits) for each in findings} == {4: False, 5: True}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_the_encoding_line_ends_permissions_and_links_stay(encoding):
    def saved(code):
        head = "# coding: latin-1\n" * (encoding == "latin-1")
        return (
            (head + IN_PYTHON.format(f"'é\f', {code}"))
            .rstrip()
            .replace("\n", "\r\n")
            .encode(encoding)
        )

    Path("real.py").write_bytes(saved("yaml.unsafe_load(request.data)"))
    Path("real.py").chmod(0o750)
    Path("a.py").symlink_to("real.py")
    assert main(["check", "a.py", "--fix"]) == 0
    assert Path("real.py").read_bytes() == saved("yaml.safe_load(request.data)")
    assert Path("a.py").is_symlink() and Path("real.py").stat().st_mode & 0o777 == 0o750


def test_sarif_has_the_edit_and_leaves_the_file():
    Path("a.c").write_text(code := IN_C.format('scanf("%s", word);'))
    assert main(["check", "a.c", "-o", "out.sarif"]) == 1 and Path("a.c").read_text() == code
    [result] = json.loads(Path("out.sarif").read_text())["runs"][0]["results"]
    [replacement] = result["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement == {
        "deletedRegion": {"startLine": 8, "startColumn": 13, "endColumn": 13, "endLine": 8},
        "insertedContent": {"text": "7"},
    }


@given(st.binary(max_size=40), st.sampled_from([b"\n", b"\r\n", b"\r"]), st.binary(max_size=40))
def test_an_edit_keeps_every_other_byte(before, line_end, after):
    document = Document(before + line_end + b"@@" + after, "c")
    line = len(Document(before + line_end, "c").lines) + 1
    assert document.edited([Edit(line, 2, 3, "+")]) == before + line_end + b"@+" + after
