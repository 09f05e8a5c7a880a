"""Secrets that are written in the source reach no output, and ordinary words are left alone."""

import gzip
import json
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rave.api import Finding, RaveError, Scan, Settings, Step, check
from rave.check.files import Files
from rave.check.outline import Outline
from rave.check.secrets import search
from rave.check.secrets.literals import unescaped
from rave.check.secrets.mask import Secrets
from rave.report import html, sarif, text
from rave.report import json as json_report


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("RAVE_CACHE", str(tmp_path / "cache"))


def shown(name, code, flagged=False):
    Path(name).write_text(code)
    findings = [Finding(798, name, 1, "", ("mine",))] * flagged
    return "\n".join(Secrets(findings, [name], Files()).lines(name))


def everything_written(report):
    outputs = [form.render(report) for form in (text, json_report, sarif, html)]
    for path in filter(Path.is_file, Path("../cache").rglob("*")):
        unpack = gzip.decompress if path.suffix == ".gz" else zlib.decompress
        outputs.append(unpack(path.read_bytes()).decode())
    return "\n".join([*outputs, repr(report)])


# What stands between « and » is masked, and nothing else is.
PYTHON = [
    'token: str = "«Zq7-tulip»"',
    'user, password = "bob", "«tulips»"',
    'password, user = ("«tulips»", "bob")',
    'os.system("curl -s -u bob:«tulips» localhost")',
    'run(["mysql", "--password", "«tulips»", "shop"])',
    'run(["sshpass", "-p", "«tulips»", "ssh"])',
    'token: Optional[str] = "«marigold»"',
    'self.api_key: Final[str] = b"«Zq7»"',
    'PASSPHRASE = "«correct horse battery staple»"',
    'token = "«my little pony rides»"',
    'SECRET_KEY = "«my super secret key»"',
    'password = ("«Zq7»"\n    "«tulip»")',
    'password = "«Zq7»" + "«tulip»"',
    'password = "«Zq7\\"tu\\x6cip»"',
    'password = """«Zq7»\n«tulip»"""',
    'password = "«pässwörd-密码»"',
    'app.config["SECRET_KEY"] = "«tulips»"',
    'secret = os.environ.get("APP_NAME") or "«tulips»"',
    'value = os.getenv("DB_PASSWORD", "«tulips»")',
    'key: SecretStr = SecretStr("«Zq7tulip»")',
    'db_password: str = Field(default="«tulips»")',
    'connect(host="localhost", user="admin", password="«admin»")',
    'DB = {"host": "localhost", "user": "shop", "password": "«Zq7»", "port": "5432"}',
    'PASSWORDS = {"alice": "«Zq7tulip»", "bob": "«marigold»"}',
    'def f(user="bob", token: str = "«Zq7tulip»", mode="fast"): pass',
    'if request.form["password"] == "«tulips»" and mode == "fast": pass',
    'if "«tulips»" == form.get("password"): pass',
    'hmac.compare_digest(token, "«Zq7tulip»")',
    'smtp.login("bob", "«tulips»")',
    'def enter(user, password): pass\nenter("bob", "«tulips»")',
    'URL = "postgresql://shop:«Zq7@tu/lip%21»@db:5432/shop"',
    'class User:\n    def __init__(self, name, password): pass\nUser("bob", "«tulips»")',
    'URL = "redis://:«tulips»@cache"',
    'DSN = "host=db user=shop password=«tulips» dbname=shop"',
    "DSN = \"host=db password='«two tulips»' dbname=shop\"",
    'DSN = "Server=db;Uid=sa;Pwd=«two tulips»;Encrypt=yes"',
    'DSN = "Server=db;PWD={«a;b c»};Encrypt=yes"',
    'DSN = f"host={host} password=«tulips»"',
    'get("https://example.org/?page=2&api_key=«Zq7tulip»&sort=name")',
    'headers = {"Authorization": "Bearer «Zq7tulip99»"}',
    'body = \'{"user": "bob", "password": "«tulips»"}\'',
    'password = "«marigold»"\nrun("login «marigold» now")  # «marigold», not marigolds',
    'password = "«password»"\nname = form["password"]  # the password',
    'password = "«test»"\nlabel = "the latest test"',
    'password_prompt = "Password:"\nprint("Password:")',
    'password = getpass("Enter your password: ")',
    'PASSWORD_FIELD = "password"\nTOKEN_URL = "https://example.org/token"',
    'token = "identifier"\ntoken_type = "bearer"\nif token == "while": pass',
    'key = "user_name"\nsorted(rows, key="created_at")\nMAX_TOKENS = 4096',
    'if token == "«open-sesame»": pass',
    'for token in line.split():\n    if token == "multiply": pass',
    'tokens = {"root": [(r"0x[0-9a-f]+", "number")]}\nkey = f"{name}_level{n}"',
    'NAMES = {TOKEN_EOF: "end of template"}\nRESET_PASSWORD = "reset-password"',
    'password = parser.get(section, "password")',
    'send("X-Api-Key: «Zq7tulip9»")  # password: «tulip42», token: see above',
    'errors["password"] = "Password is required"',
    'URL = f"postgresql://shop:{password}@db/shop"',
    'URL = "http://localhost:8080/users/@me"',
    "run(\"SELECT 1 FROM users WHERE password = '%s' AND token=?\")",
    'run("SELECT 1 WHERE password=\'" + password + "\' AND name=\'" + name + "\'")',
    'password = row["password_hash"]\nbypass = "always-on"\nauthor = "Ann Lee"',
]
C = [
    '#define ADMIN_PASSWORD "«two tulips»"',
    '#define API_TOKEN ("«Zq7»" \\\n  "«tulip»")',
    'static const char password[32] = "«\\x5aq7\\164ulip»";',
    "char password[] = {'«t»', '«u»', '«l»', '«i»', '«p»', «0»};",
    "unsigned char key[4] = {«0x2b», «0x7e», «0x15», «0x16»};",
    "int f() { return pw[0] == '«t»' && pw[1] == '«u»' && pw[2] == '«l»' && pw[3] == '«i»'; }",
    'const char *passwords[] = {"«tulips»", "«marigold»"};',
    'struct login it = {.user = "bob", .password = "«tulips»"};',
    'typedef struct { char name[9]; char password[9]; } User;\nUser all[] = {{"bob", "«tulips»"}};',
    'void f() { strncpy(it->password, "«tulips»", 9); puts("done"); }',
    'int f() { return !strcmp("«two tulips»", password) && !strcmp(name, "root"); }',
    'void f() { mysql_real_connect(c, "localhost", "shop", "«tulips»", "sales", 0); }',
    'void f() { PQconnectdb("user=shop password=«tulips»"); }',
    'const wchar_t *secret = L"«tulips»";',
    "int secret_pin = «482193»;",
    '#define PASSWORD_PROMPT "Password: "\n#define MAX_PASSWORD 1024',
    'void f() { token = strtok(s, " ,;"); if (!strcmp(token, "add")) scanf("%9s", password); }',
    '#define TLS_RSA_PSK_WITH_NULL_SHA "RSA-PSK-NULL"\n#define SECRET_FLAG 4096',
    'char *right = "«tulips»", *hi = "hello";\nint f(int i) { return password[i] != right[i]; }',
    '#define EXPECTED "«tulips»"\nint f() { return strcmp(it->password, EXPECTED); }',
    "int keys[] = {1, 2, 3, 4, 5};",
    'void f() { password[strcspn(password, "\\r\\n")] = \'\\0\'; printf("Is %s", password); }',
]


def as_written(marked):
    return marked.replace("«", "").replace("»", "")


@pytest.mark.parametrize(
    ("name", "marked"), [*(("a.py", x) for x in PYTHON), *(("a.c", x) for x in C)]
)
def test_what_is_masked(name, marked):
    parts = marked.replace("»", "«").split("«")
    expected = "".join("****" if number % 2 else part for number, part in enumerate(parts))
    assert shown(name, as_written(marked)) == expected


def test_of_a_flagged_line_only_the_secret_is_masked():
    code = 'connect(host="localhost", database="shop", password="tulips")\nprint("localhost shop")'
    assert shown("a.py", code, flagged=True) == code.replace("tulips", "****")
    assert shown("a.py", 'AES.new(b"sixteen byte key")', flagged=True) == 'AES.new(b"****")'


COMPARES = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static const char password[] = %s;
int main(int argc, char **argv) {
    char line[99] = "";
    int zero = 0;
    %s
    return 1 / zero;
}
"""
READS = [
    "if (!fgets(line, 99, stdin) || strncmp(line, password, sizeof password - 1)) return 0;",
    "if (argc < 2 || strcmp(argv[1], password)) return 0;",
    'if (!getenv("A") || strncmp(getenv("A"), password, 9)) return 0;',
    "for (int i = 0; password[i]; i++) if (getchar() != (unsigned char)password[i]) return 0;",
    'for (int i = 0; i < 9; i++) if (scanf("%c", line) != 1 || *line != password[i]) return 0;',
]


@pytest.mark.parametrize("reads", READS)
def test_a_counterexample_does_not_tell_the_secret(reads):
    Path("a.c").write_text(COMPARES % ('"Zq7é\\x51~" "Jw密 ' + "Zq7~" * 12 + '"', reads))
    report = check(["a.c"])
    [proved] = (each for each in report.findings if each.cwe == 369)
    written = everything_written(report)
    assert not [part for part in ("Zq7", "Q~J", "7~Z", "密", "xc3", "xe5") if part in written]
    notes = " ".join(step.note for step in proved.flow)
    assert "****" in notes and not any(f'"{byte}"' in notes for byte in "Zq7~")
    assert not any(f" {ord(byte)}" in notes for byte in "Zq~")


def test_a_secret_in_a_file_that_is_not_utf_8():
    Path("a.c").write_text(COMPARES % ('"Zq\xe97\xe8Jw"', READS[1]), "latin-1")
    report = check(["a.c"])
    assert 369 in [each.cwe for each in report.findings]
    assert "Zq" not in everything_written(report)


def test_code_that_is_quoted_and_cut_short_is_masked():
    secret = "Zq7 " * 20
    code = f'char password[4];\nint main(void) {{ strcpy(password, "Z" "{secret}"); }}\n'
    Path("a.c").write_text(f"#include <string.h>\n{code}")
    report = check(["a.c"])
    assert 787 in [each.cwe for each in report.findings]
    assert "Zq7" not in everything_written(report)


def test_the_rest_of_a_counterexample_stays():
    test = 'if (argc < 3 || strcmp(argv[1], "admin") || strcmp(argv[2], password)) return 0;'
    Path("a.c").write_text(COMPARES % ('"admin123"', test))
    [proved] = (each for each in check(["a.c"]).findings if each.cwe == 369)
    assert proved.input.arguments == ("admin", "****")


def test_a_secret_in_a_file_without_findings_is_masked_elsewhere_and_not_cached():
    Path("settings.py").write_text('token: str = "Zq7tulip99"\n')
    Path("app.py").write_text(
        "import os\nfrom flask import request\ndef f():\n"
        '    os.system("send Zq7tulip99 " + request.args["Zq7tulip99"])\n'
    )
    first, second = check(["."]), check(["."])
    assert [each.cwe for each in first.findings] == [78] and first.findings == second.findings
    assert "Zq7" not in everything_written(second)


def test_a_secret_that_is_given_with_d_is_masked_and_not_cached():
    Path("a.c").write_text(
        "#include <string.h>\n"
        "int main(int argc, char **argv) { return argc > 1 ? 1 / strcmp(argv[1], API_KEY) : 0; }"
    )
    report = check(["a.c"], Settings(jobs=1, define=['API_KEY="Zq7tulip"']))
    assert [each.cwe for each in report.findings] == [369]
    assert "tulip" not in everything_written(report)


def test_the_fuzzer_s_corpus_keeps_no_piece_of_a_secret():
    Path("a.c").write_text(
        "#include <stdio.h>\n#include <string.h>\n"
        'static const char password[] = "Zq7tulip-and-more";\n'
        "int main(void) {\n"
        "    char start[8];\n"
        "    unsigned long count = 0;\n"
        "    while (fread(start, 1, 8, stdin) == 8) if (!memcmp(start, password, 8)) count++;\n"
        "    return count == 123456789;\n"
        "}\n"
    )
    report = check(["a.c"], Settings(jobs=1, timeout=3))
    assert "in the sandbox" in str(report.programs[0].log)
    assert "tulip" not in everything_written(report)


def test_errors_and_detectors_are_masked():
    class Quotes:
        def scan(self, sources):
            path, line = sources[0].path, sources[0].text
            return Scan(
                [Finding(20, path, 1, line, ("mine",), flow=(Step(path, 1, line),), fix=line)]
            )

    Path("a.c").write_text('char *password = "Zq7 tulip";\nint f(int n) { return n; }\n')
    Path("b.c").write_text('#define TOKEN "Zq7marigold"\n#error the token is Zq7marigold\n')
    report = check(["."], Settings(detectors=[Quotes()]))
    assert "the token is ****" in report.programs[1].problem
    assert "Zq7" not in everything_written(report)
    with pytest.raises(RaveError, match=r"\*{4}"):
        check(["a.c"], Settings(entry_points=["Zq7 tulip"]))


@given(st.binary(max_size=20))
def test_escapes_are_read_as_python_writes_them(data):
    assert unescaped(repr(data)[2:-1]) == data.decode("latin-1")


PIECES = ["password", "key", "=", "==", ":", ",", '"', "'", '"""', "\\", "\n", "#", "define", "0x"]


@given(st.lists(st.sampled_from([*PIECES, *"()[]{} 7é;"])), st.sampled_from(["c", "python", ""]))
def test_any_text_can_be_searched(pieces, language):
    outline = Outline("".join(pieces), language)
    for secret in search.secrets_in(outline, [1], search.signatures([outline])):
        assert all(outline.text[span.start : span.end] == span.text for span in secret.spans)


def test_json_stays_json_when_a_secret_looks_like_its_syntax():
    Path("a.py").write_text('password = "suspected"\n')
    [finding] = json.loads(json_report.render(check(["a.py"])))["findings"]
    assert (finding["status"], finding["excerpt"]) == ("suspected", [[1, 'password = "****"']])
