"""Files that are no source of an application: what a build makes, and tests."""

import os
import re

_DECLARATIONS = re.compile(r"\.d\.[cm]?ts$")
_OF_QT = re.compile(r"\s*<(?:\?xml|!DOCTYPE TS)\b")
_VIDEO_PACKET = 188
_MINIFIED_NAME = re.compile(r"[.-]min\.[cm]?js$")
_BUNDLED = re.compile(
    r"(?m)^//# sourceMappingURL=|\b__webpack_require__\(|^var __(?:commonJS|toESM) ="
)
_BANNER = re.compile(r"(?is)\s*/\*[*!].{0,400}?(?:\bv?\d+\.\d+\.\d+|@license)")
_BUILD_FOLDERS = frozenset({"dist", ".output", ".vercel", ".yarn", "lcov-report"})
_LONGEST_MEAN_LINE, _SMALLEST_MINIFIED = 300, 3_000
_SMALLEST_LIBRARY = 40_000
_TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "__mocks__", "spec", "e2e", "cypress"})
_TEST_FILE = re.compile(r".*[.-](test|spec|stories|cy)\.\w+|tests?\.\w+")


def kind_of_product(path: str, text: str, top: str) -> str:
    """Why it is taken for the output of a tool. Empty if it is not."""
    if _DECLARATIONS.search(path):
        return "type declarations"
    if path.endswith(".ts") and _OF_QT.match(text):
        return "Qt translation"
    if not path.endswith((".js", ".mjs", ".cjs", ".html")):
        return ""
    is_dense = len(text) > max(_SMALLEST_MINIFIED, _LONGEST_MEAN_LINE * (text.count("\n") + 1))
    if is_dense or _MINIFIED_NAME.search(path):
        return "minified"
    if _BUNDLED.search(text) or not _BUILD_FOLDERS.isdisjoint(path[len(top) :].split(os.sep)):
        return "built bundle"
    return "built bundle" if len(text) > _SMALLEST_LIBRARY and _BANNER.match(text) else ""


def is_video(content: bytes) -> bool:
    """An MPEG stream, whose suffix is TypeScript's. Each of its packets starts with a `G`."""
    return b"\0" in content and set(content[::_VIDEO_PACKET]) == {ord("G")}


def is_test(path: str, text: str, root: str) -> bool:
    """A folder that a framework turns into a URL may have any name."""
    *folders, name = path[len(root) :].split(os.sep)
    routed = next((n for n, each in enumerate(folders) if each in ("pages", "api")), len(folders))
    is_routed = os.path.splitext(name)[0] in ("route", "page") or routed < len(folders)
    if is_routed and "export" in text and not re.search(r"\b(it|test|describe)\(", text):
        return False
    return bool(_TEST_FILE.fullmatch(name)) or not _TEST_FOLDERS.isdisjoint(folders)
