"""Which files Bandit is given, and which of its reports count."""

import sysconfig
from pathlib import Path

import pytest
from bandit.core.extension_loader import MANAGER

from rave.api import Settings, check
from rave.patterns import bandit_tests
from rave.tools import bandit

INSTALLED = {
    *MANAGER.plugins_by_id,
    *(each["id"] for listed in MANAGER.blacklist.values() for each in listed),
}
FIRING = {
    "B103": [
        "import os\nos.chmod('a', 0o777)",
        "os.fchmod(\n    f(a, b),\n    511,\n)",
        "from os import chmod as c\nc('a', 0o666)",
    ],
    "B108": ["a = '/tmp/a'", 'a = """/var/tmp/a"""', "a = f'/dev/shm/{b}'"],
    "B306": [
        "import tempfile\ntempfile.mktemp()",
        "type A = int\nfrom tempfile import mktemp as m\nm()",
    ],
    "B312": ["from telnetlib import Telnet\nTelnet('a')"],
    "B321": ["import ftplib as f\nf.FTP('a')"],
    "B504": ["import ssl\nssl.wrap_socket(a)", "from ssl import wrap_socket as w\nw(a)"],
    "B507": ["from paramiko import AutoAddPolicy\na.set_missing_host_key_policy(b.AutoAddPolicy)"],
    "B508": ["from pysnmp.hlapi import CommunityData\nCommunityData('a', mpModel=0)"],
    "B509": ["from pysnmp.hlapi import UsmUserData\nUsmUserData('a')"],
    "B601": ["import paramiko\nparamiko.SSHClient().exec_command('ls')"],
    "B612": [
        "import logging.config\nlogging.config.listen(9)",
        "from logging import config\nconfig.listen(9)",
        "from logging.config import listen as hear\nhear(9)",
        "import logging as log\nlog.config.listen(9)",
    ],
    "B613": ["a = 1  # \u202e"],
}
GUESSED = "import subprocess\nsubprocess.run('ls ' + str(1), shell=True)\n"


def test_every_test_of_the_installed_bandit_is_noise_a_guess_or_has_triggers():
    dropped = (*bandit_tests.NOISE, *bandit_tests.GUESSES)
    remaining = {each for each in INSTALLED if not each.startswith(dropped)}
    assert remaining == bandit_tests.TRIGGERS.keys() & INSTALLED
    assert FIRING.keys() == bandit_tests.TRIGGERS.keys()


def test_each_remaining_test_fires(tmp_path):
    cases = [(test, code) for test, codes in FIRING.items() for code in codes]
    assert all(bandit_tests.may_trigger(code) for _, code in cases)
    for number, (test, code) in enumerate(cases):
        (tmp_path / f"{test}_{number}.py").write_text(f"{code}\n")
    findings = check([tmp_path]).findings
    fired = {(Path(each.path).stem, rule) for each in findings for rule in each.rules}
    wanted = enumerate(test for test, _ in cases)
    assert {(f"{test}_{n}", f"bandit:{test}") for n, test in wanted if test in INSTALLED} <= fired


def test_a_guess_is_dropped_even_in_a_file_that_bandit_reads(tmp_path):
    (tmp_path / "a.py").write_text(GUESSED + FIRING["B306"][0])
    assert [each.rules for each in check([tmp_path]).findings] == [("bandit:B306",)]


def test_bandit_does_not_start_if_no_file_qualifies(tmp_path, monkeypatch):
    monkeypatch.setattr(bandit, "find", lambda: pytest.fail("Bandit was looked for"))
    (tmp_path / "a.py").write_text(GUESSED)
    (tmp_path / "not_python.py").write_text("def (:\n")
    report = check([tmp_path], Settings(cache=False))
    assert [each.verdict for each in report.programs] == ["no-finding", "unsupported"]


def test_few_lines_of_ordinary_code_qualify():
    library = Path(sysconfig.get_path("stdlib"))
    packages = ("asyncio", "email", "http", "importlib", "json", "unittest", "wsgiref", "xml")
    texts = [path.read_text("utf-8") for each in packages for path in (library / each).glob("*.py")]
    qualifying = filter(bandit_tests.may_trigger, texts)
    assert sum(map(len, qualifying)) < 0.1 * sum(map(len, texts))
