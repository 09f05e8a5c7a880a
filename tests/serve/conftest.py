import os
import shutil
import tempfile

import psutil
import pytest


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """An empty current folder, with sockets of its own. Its servers end with the test."""
    (root := tmp_path.resolve() / "project").mkdir()
    monkeypatch.chdir(root)
    monkeypatch.setenv("XDG_RUNTIME_DIR", sockets := tempfile.mkdtemp(dir="/tmp"))
    yield root
    for process in psutil.process_iter(["cmdline"]):
        words = process.info["cmdline"] or [""]
        if "rave.serve.hooks.server" in words and words[-1].startswith(os.fspath(root.parent)):
            process.kill()
    shutil.rmtree(sockets)
