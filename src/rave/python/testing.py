"""Which files are tests, and so no part of the application."""

import os
import re
from collections.abc import Iterable

_TEST_FILE = re.compile(r"(test_.*|.*_tests?|tests?)\.py")
_TEST_CODE = re.compile(r"^\s*((async )?def test|(import|from) (pytest|unittest))", re.MULTILINE)


def common_folder(paths: Iterable[str]) -> str:
    return os.path.commonpath([os.path.dirname(path) for path in paths])


def is_test(path: str, text: str, root: str) -> bool:
    *folders, name = path[len(root) :].split(os.sep)
    if name == "conftest.py" or not {"tests", "test", "test_utils"}.isdisjoint(folders):
        return True
    if any(folder.startswith("test_") for folder in folders) and _TEST_CODE.search(text):
        return True
    return bool(_TEST_FILE.fullmatch(name) and _TEST_CODE.search(text))
