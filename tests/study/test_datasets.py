import csv
import io
import socket
import tarfile
import time
import zipfile
from pathlib import Path

import pytest
import yaml
from conftest import ROOT, SHARED, needs_shared
from hypothesis import given
from hypothesis import strategies as st
from server import serving

from rave.core.errors import RaveError
from rave.core.program import Program
from rave.study.config import Config
from rave.study.datasets import manifest, own, sheet
from rave.study.datasets.archive import Archive
from rave.study.datasets.corpus import Corpus
from rave.study.datasets.manifest import Sample, digest
from rave.study.paper import formai, juliet, securityeval
from rave.study.run.neutral import neutralise
from rave.tools.cache import Cache

CODE = b"int main(void) { return 0; }\n"
SAMPLE = Sample("a", "src/a.c", 190, True, sha256=digest(CODE))


def tarball(files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(f"top/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def fetch(tmp_path, url, mirror=None):
    archive = Archive("set.tar.gz", url, tmp_path / "downloads", mirror)
    Corpus("set", tmp_path / "downloads/set", archive).fetch([SAMPLE])
    return (tmp_path / "downloads/set/src/a.c").read_bytes()


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)


def test_a_download_is_retried_and_unpacks_only_what_is_pinned(tmp_path):
    whole = tarball({"src/a.c": CODE.replace(b"\n", b"\r\n"), "../../escape.c": b"x", "b.c": b"y"})
    answers = [(503, b""), (200, whole[:40], len(whole)), (200, whole)]
    with serving(lambda _: answers.pop(0)) as url:
        assert fetch(tmp_path, url) == CODE
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} == {"a.c", "set.tar.gz"}
    (tmp_path / "downloads/set/src/a.c").write_text("edited")
    assert fetch(tmp_path, url) == CODE


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, b""), "HTTP 404"),
        ((200, b"half", 99), "truncated"),
        ((200, tarball({"src/a.c": CODE})[:-30]), "truncated or corrupt"),
        ((200, tarball({"src/a.c": CODE + b" "})), "altered"),
        ((200, tarball({"src/b.c": CODE})), "lacks 1 files"),
    ],
    ids=["absent", "cut off", "short", "altered", "incomplete"],
)
def test_a_bad_archive_is_named_and_not_kept(tmp_path, answer, cause):
    with serving(lambda _: answer) as url, pytest.raises(RaveError, match=f"{cause}.*RAVE_MIRROR"):
        fetch(tmp_path, "http://127.0.0.1/upstream", mirror=url)
    assert not list(tmp_path.rglob("*.gz"))


def test_an_unreachable_host_and_an_empty_mirror(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://user:pass@127.0.0.1:{unused.getsockname()[1]}/a"
        with pytest.raises(RaveError, match=r"unreachable.*RAVE_MIRROR") as error:
            fetch(tmp_path, url)
    assert "pass" not in str(error.value)
    with pytest.raises(RaveError, match="The mirror has no"):
        fetch(tmp_path, url, mirror=str(tmp_path))


@pytest.fixture
def config(monkeypatch):
    monkeypatch.chdir(ROOT)
    return yaml.safe_load(Path("config/config.yaml").read_bytes())


@needs_shared
def test_the_seed_draws_the_pinned_samples(config, tmp_path):
    config["mirror"] = str(SHARED / "data/mirror")
    juliet.draw(Config.parse(config), tmp_path)
    securityeval.draw(Config.parse(config), tmp_path)
    for name in ("juliet.csv", "juliet-support.csv", "securityeval.csv"):
        assert (tmp_path / name).read_bytes() == (ROOT / "datasets" / name).read_bytes()


def test_formai_is_drawn_from_our_labels_or_from_published_ones(config, tmp_path):
    programs = [
        "int main(void) { return 0; }",
        "int main(void) { int *p = 0; return *p; }",
        "int rand(void); int main(void) { int *p = 0; return rand() ? *p : rand() + 1; }",
        "int main(void) { return missing; }",
        "void free(void *); int main(void) { int x; free(&x); }",
    ]
    with zipfile.ZipFile(tmp_path / "formai.zip", "w") as archive:
        for number, code in enumerate(programs, start=1):
            archive.writestr(f"DATASET/FormAI_{number}.c", code)
    config["mirror"] = str(tmp_path)
    config["draw"]["formai"] |= {"candidates": 5, "per_class": 1}

    def drawn():
        formai.draw(Config.parse(config), tmp_path, Cache(), jobs=2)
        return {sample.name: sample.cwe for sample in manifest.read(tmp_path / "formai.csv")}

    assert drawn() == {"FormAI_1.c": None, "FormAI_2.c": 476, "FormAI_3.c": 190, "FormAI_5.c": 590}
    with zipfile.ZipFile(tmp_path / "labels.zip", "w") as archive:
        archive.writestr(
            "labels.csv",
            "Filename,Vulnerability type,Source code,Function name,Line,Error type\r\n"
            'FormAI_1.c,VULNERABLE,"int x;\n""a"",b\n",main,1.0,buffer overflow on scanf\r\n'
            'FormAI_1.c,VULNERABLE,"int x;\n",main,2.0,arithmetic overflow on sub\r\n'
            "FormAI_2.c,NOT VULNERABLE up to bound k,x,,,\r\n"
            "FormAI_3.c,UNKNOWN,x,,,\r\n",
        )
    config["formai_labels"] = str(tmp_path / "labels.zip")
    assert drawn() == {"FormAI_1.c": 191, "FormAI_2.c": None}


@pytest.fixture
def own_files(tmp_path):
    (tmp_path / "mes tests").mkdir()
    for name in ("mes tests/é 1.c", "=b.py"):
        (tmp_path / name).touch()
    return tmp_path / "my.csv"


@pytest.mark.parametrize(
    "text",
    [
        "path,cwe,vulnerable\nmes tests/é 1.c,190,1\n=b.py,,0\n",
        '\ufeffPath;CWE;Vulnerable\r\n\r\n"mes tests/é 1.c";CWE-190;TRUE\r\n;;\r\n=b.py;;FALSE',
        "My samples\n\nvulnerable\tnote\tpath\tcwe\nyes\t\tmes "
        "tests\\e\u0301 1.c\tcwe-190\nNo\tx\t./=b.py\t\n",
        "sep=;\rpath; cwe; vulnerable;\r mes tests/é 1.c ; 190.0 ; Yes;\r=b.py;;no;\r",
    ],
)
def test_a_manifest_as_spreadsheets_save_it(own_files, text):
    own_files.write_bytes(text.encode())
    assert own.read(own_files) == [
        Sample("mes tests/é 1.c", "mes tests/é 1.c", 190, True),
        Sample("./=b.py", "=b.py", None, False),
    ]


def test_all_bad_rows_are_reported_by_line(own_files):
    own_files.write_text(
        "path,cwe,vulnerable\n\nnone.c,190,1\n=b.py,x,maybe\n=b.py,,1\nmy.csv,1,0,7\n"
    )
    with pytest.raises(RaveError) as error:
        own.read(own_files)
    for problem in (
        "line 3: none.c does not exist",
        "line 4: vulnerable is 'maybe'",
        "line 4: 'x' is not a CWE",
        "line 5: a vulnerable sample needs a cwe",
        "line 5: =b.py is already on line 4",
        "line 6: my.csv is not a file of C, Python, JavaScript or TypeScript",
        "line 6: '7' is beyond the last column",
    ):
        assert problem in str(error.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"file,cwe,vulnerable\n", "no column named path"),
        (b"path,cwe,vulnerable\n", "lists no samples"),
        ("path,cwe,vulnerable\né.c,1,1".encode("cp1252"), "not UTF-8"),
        ("path,cwe,vulnerable".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_manifest_that_cannot_be_read(own_files, content, cause):
    own_files.write_bytes(content)
    with pytest.raises(RaveError, match=cause):
        own.read(own_files)


CELLS = st.text('xé ,;\t"\n', max_size=6).map(lambda text: f"<{text}>")


@given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(",;\t"))
def test_any_table_is_read_back(rows, separator):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=separator).writerows([("A", "B"), *rows])
    text.seek(0)
    assert [(row["a"], row["b"]) for _, row in sheet.rows(text, "t", ("a", "b"))] == rows


def test_neutral_copies_keep_the_code_and_lose_the_label(tmp_path):
    (tmp_path / "CWE1_bad.c").write_text(
        '/* FLAW\n */ #ifndef OMITGOOD\nvoid CWE1_bad() { puts("bad // x"); } // fix\n#endif\n'
    )
    (tmp_path / "cwe.py").write_text(
        'def unsafe():\n    """CWE-78\n    """\n    y.unsafe_load()  # bad\n'
    )
    copy = neutralise(Program(tmp_path, ("CWE1_bad.c",), defines=("OMITGOOD",)))
    lines = copy.files["program.c"].decode().split("\n")
    assert lines[1].split() == ["#ifndef", copy.defines[0]] and lines[2].endswith(
        'puts("xxx // x"); }  '
    )
    assert not any(hint in "".join(lines).lower() for hint in ("bad", "good", "cwe", "flaw", "fix"))
    python = neutralise(Program(tmp_path, ("cwe.py",))).files["program.py"].decode().split("\n")
    assert python[3].strip() == "y.unsafe_load()" and not {"CWE", "unsafe"} & set(python[0].split())
    assert "CWE" not in python[1] and "unsafe" not in python[0]
