"""The page of `rave check`, in a real browser."""

import contextlib
from dataclasses import replace

import pytest
from browser import clipped_views, go, opened
from playwright.sync_api import expect

from rave.api import check
from rave.check.settings import Settings
from rave.report import html, json

MARKUP = "</noscript><img src=x onerror=\"document.title='run'\">"
FILES = {
    "lib/share.c": "#include <stdio.h>\nint main(void) {\n  int n = 1;\n"
    f'  scanf("%d", &n);\n  return 9 / n; // {MARKUP}\n}}\n',
    "fine.c": "int main(void) { int n = 3; return 9 / n; }\n",
    "unknown.c": "int elsewhere(void);\nint main(void) { return elsewhere(); }\n",
    "broken.c": "int main( {\n",
    "web/jobs.py": "import os\n\ndef start(name):\n    os.system(name)\n",
    "web/views.py": "from flask import request\nfrom jobs import start\n\n"
    "def view():\n    start(request.args['name'])\n",
    "known.py": "eval(input())  # rave: ignore\n",
    "other.cpp": "int x;\n",
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("code")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    with contextlib.chdir(folder):
        return check(["."], Settings(jobs=1))


def written(report, folder):
    (folder / "check.html").write_text(html.render(report))
    return folder / "check.html"


def titles(page):
    return page.locator(".item:visible h2")


def test_only_a_finished_proof_counts_as_checked_in_full(report):
    extents = {each.path: html.extent(each) for each in report.programs}
    assert [extents[path] for path in ("fine.c", "unknown.c", "broken.c", "known.py")] == [
        "checked in full",
        "partly checked",
        "not checked",
        "only scanned",
    ]


def test_it_leads_with_the_greatest_risk_and_keeps_filters_in_the_address(report, tmp_path):
    with opened(written(report, tmp_path)) as page:
        expect(titles(page).first).to_contain_text("web/")
        expect(titles(page).last).to_contain_text("lib/share.c:5")
        page.get_by_label("Status").first.select_option("proved")
        expect(titles(page)).to_have_count(1)
        expect(page.locator(".listing .flaw")).to_contain_text(MARKUP)
        expect(page.locator(".listing .step")).to_contain_text("scanf")
        expect(page.locator(".item dl")).to_contain_text('Standard input"0', use_inner_text=False)
        page.reload()
        expect(titles(page)).to_contain_text(["lib/share.c"])
        page.go_back()
        expect(titles(page)).to_have_count(len(report.findings))

        page.get_by_label("File or folder").first.press_sequentially("web/views")
        expect(titles(page)).to_have_count(1)
        page.locator(".steps button", has_text="web/views.py:5").first.click()
        expect(page.locator(".listing .current")).to_contain_text("request.args")
        expect(page.locator(".listing .flaw")).to_contain_text("os.system")
        page.go_back()
        expect(titles(page)).to_have_count(len(report.findings))
        for filters, found in (("tier=Low", 1), ("cwe=CWE-369&tier=High", 0), ("cwe=CWE-1", 0)):
            go(page, f"findings?{filters}")
            expect(titles(page)).to_have_count(found)

        page.locator(".notice a[href$='extent=partly+checked']").click()
        expect(page.locator(".item:visible", has_text="unknown.c")).to_contain_text("elsewhere")
        expect(page.locator("#programs .items")).not_to_contain_text("fine.c")
        go(page, "suppressed")
        expect(titles(page)).to_contain_text(["known.py:1"])
        go(page, "remarks")
        expect(page.locator("#remarks")).to_contain_text("1 file: C++")
        assert not clipped_views(page)


def test_every_step_has_its_line_with_secrets_masked(tmp_path):
    filler = "".join(f"    count{number} = {number}\n" for number in range(20))
    (tmp_path / "far.py").write_text(
        "import os\nfrom flask import request\n\ndef view():\n    token = 'hunter2hunter2'\n"
        f"    name = request.args['name']\n{filler}    os.system(name)\n"
    )
    with contextlib.chdir(tmp_path):
        far = check(["."], Settings(jobs=1))
    [finding] = (each for each in far.findings if each.cwe == 78)
    lines = dict(finding.listing["far.py"])
    assert {step.line for step in finding.flow} >= {6, 27} and 15 not in lines
    assert "request.args" in lines[6] and lines[5] == "    token = '****'"
    assert "hunter2" not in html.render(far) and "count17" not in json.render(far)


def test_a_long_report_has_pages_and_is_whole_without_scripts(report, tmp_path):
    many = [replace(report.findings[-1], line=line) for line in range(1, 121)]
    path = written(replace(report, findings=many), tmp_path)
    with opened(path) as page:
        go(page, "findings?status=proved&page=2")
        page.get_by_role("link", name="Next").click()
        expect(titles(page)).to_have_count(20)
        expect(titles(page).first).to_contain_text("share.c:101")
    with opened(path, java_script_enabled=False) as page:
        assert page.locator("#findings article").count() == 120
