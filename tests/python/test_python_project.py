"""Several files: imports, the cache, test code, and what Bandit may add."""

import pytest
from python_checks import analysis_in, write

from rave.api import check
from rave.flow.entries.explorer import Explorer

PROJECT = {
    "src/shop/__init__.py": "from .tools import *\n",
    "src/shop/tools.py": """
        import os
        def tidy(text):
            return text.strip()
        def run(text):
            os.system(text)
    """,
    "src/shop/other.py": "from shop import tidy\ndef name():\n    return tidy('a')\n",
    "src/shop/alone.py": "def nothing():\n    return 0\n",
    "main.py": "import shop as s\ndef main():\n    s.run(s.tidy(input()))\n",
}


def places(analysis):
    return [(each.path.rpartition("/")[2], each.line) for each in analysis.findings]


@pytest.mark.parametrize(
    ("name", "old", "new", "expected", "again"),
    [
        ("src/shop/alone.py", "0", "1", [6], {"alone"}),
        ("src/shop/tools.py", "text.strip()", "'ls'", [], {"tools", "other", "main"}),
        ("src/shop/tools.py", "import os", "import os\n\n", [8], {"tools", "main"}),
        ("src/shop/__init__.py", "from .tools import *", "", [], {"shop", "other", "main"}),
    ],
)
def test_an_edit_costs_what_depends_on_it(tmp_path, monkeypatch, name, old, new, expected, again):
    write(folder := tmp_path / "project", PROJECT)
    assert places(analysis_in(folder, tmp_path)) == [("tools.py", 6)]
    (folder / name).write_text((folder / name).read_text().replace(old, new))
    afresh, analysed, start = analysis_in(folder), set(), Explorer.__init__

    def noting(self, machine, module):
        analysed.add(module.name.rpartition(".")[2])
        start(self, machine, module)

    monkeypatch.setattr(Explorer, "__init__", noting)
    assert analysis_in(folder, tmp_path) == afresh
    reached = [each.line for each in afresh.findings if each.message.startswith("Input")]
    assert (reached, analysed) == (expected, again)


def test_a_file_beside_a_script_hides_the_library_of_its_name(tmp_path):
    own = "import os\ndef put(job):\n    os.system(job)\n"
    write(tmp_path, {"queue.py": own, "main.py": "import queue\nqueue.put(input())\n"})
    assert places(analysis_in(tmp_path)) == [("queue.py", 3)]


def test_a_damaged_cache_counts_as_none(tmp_path):
    write(tmp_path / "project", PROJECT)
    first = analysis_in(tmp_path / "project", tmp_path)
    [stored] = (tmp_path / "python").iterdir()
    stored.write_bytes(stored.read_bytes()[:-9])
    assert analysis_in(tmp_path / "project", tmp_path) == first


def test_a_broken_file_and_a_missing_template_are_said(tmp_path):
    page = "import flask, broken\nflask.render_template('a.html', q=flask.request.args['q'])\n"
    write(tmp_path, {"app.py": page + "eval(broken.f(input()))", "broken.py": "def f(:\n"})
    report = check([tmp_path])
    app, broken = report.programs
    assert app.unchecked == ["the template a.html, which was not found"]
    assert "line 1" in broken.problem and broken.verdict == "unsupported" and report.exit_code == 2
    assert [finding.cwe for finding in report.findings] == [94]


def test_test_code_is_passed_over_unless_it_is_all_there_is(tmp_path):
    write(tmp_path, {"app.py": "", "tests/test_app.py": "PASSWORD = 'tulip-42'\n"})
    report = check([tmp_path])
    assert not report.findings and "test code" in report.programs[1].unchecked[0]
    assert [finding.cwe for finding in check([tmp_path / "tests"]).findings] == [259]


def test_a_folder_named_like_a_test_is_passed_over_only_where_it_holds_tests(tmp_path):
    secret = "PASSWORD = 'tulip-42'\n"
    files = {"test_shop/plugin.py": f"import pytest\n{secret}", "test_shop/app.py": secret}
    write(tmp_path, {"main.py": "", **files})
    assert [finding.path[-6:] for finding in check([tmp_path]).findings] == ["app.py"]


NAME = "import hashlib\ndef name(text):\n    return hashlib.md5(text).hexdigest()\n"
QUERY = "def find(db, name):\n    db.execute(f\"SELECT a FROM t WHERE b = '{name}'\")\n"


@pytest.mark.parametrize(
    ("code", "rules"),
    [
        (QUERY, [("flow:sql-injection",)]),
        (QUERY + "find(db, 'a')", []),
        (QUERY + "if __name__ == '__main__':\n    find(db, 'a')", [("flow:sql-injection",)]),
        (QUERY + "find(db, input())", [("flow:sql-injection",)]),
        (NAME, [("flow:weak-hash",)]),
        (NAME + "def path(text):\n    return 'cache/' + name(text)", []),
        ("import pickle\npickle.load(open('a', 'rb'))", [("flow:unsafe-deserialisation",)]),
        ("import requests\nrequests.get('https://example.org')", [("flow:no-timeout",)]),
        ("type A = int\nimport tempfile\ntempfile.mktemp()", [("bandit:B306",)]),
    ],
)
def test_bandit_adds_only_what_the_analysis_does_not_judge(tmp_path, code, rules):
    write(tmp_path, {"a.py": code})
    assert [finding.rules for finding in check([tmp_path]).findings] == rules


def test_a_fixture_of_pytest_is_not_a_view(tmp_path):
    code = "import pytest\n{}def saved(request, name):\n    return open(name)\n"
    write(tmp_path, {"plugin.py": code.format("@pytest.fixture\n"), "views.py": code.format("")})
    assert [finding.path[-8:] for finding in check([tmp_path]).findings] == ["views.py"]
