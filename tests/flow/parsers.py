"""Awkward texts, and what real parsers make of them."""

import ast
import os
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from hypothesis import strategies as st

PIECES = [
    *"\n\r\t <>'\"`$;&|()*/.:\\{[]+-_%#?@=,x1é\u2028",
    *("..", "../", "//", "**", "--", "/**/", "-->", "{{1}}", "$(echo x)", "<b>", " or ", " onx=1 "),
    *("javascript:", "https://", "other.example"),
]
SITE = "site.example"


def texts(pieces=PIECES, size=6):
    return st.lists(st.sampled_from(pieces), max_size=size).map("".join)


def shell(script):
    """What it prints and which files it makes, in an empty folder and with no program to find."""
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            ["/bin/sh", "-c", script],
            cwd=folder,
            env={"PATH": folder},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=10,
        )
        return done.stdout.decode(errors="replace"), os.listdir(folder)


def for_shell(text):
    """Without a slash it cannot name anything outside that folder."""
    return text.replace("/", "")


def rows(statement):
    """None if SQLite refuses it."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript("CREATE TABLE t (a); INSERT INTO t VALUES (7), (8)")
        try:
            return database.execute(statement).fetchall()
        except sqlite3.Error:
            return None


def code_shape(code):
    """The kinds of its nodes, or None if it is no Python."""
    try:
        return [type(node) for node in ast.walk(ast.parse(code))]
    except SyntaxError:
        return None


class _Tags(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tags = []

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, attrs))


def tags(page):
    parser = _Tags()
    parser.feed(page)
    parser.close()
    return parser.tags


def page_shape(page):
    return [(tag, [name for name, _ in attributes]) for tag, attributes in tags(page)]


def host(link):
    """Where it leads from a page of SITE. A browser reads a backslash as a slash."""
    try:
        return urlsplit(urljoin(f"https://{SITE}/a/b", link.replace("\\", "/"))).netloc
    except ValueError:
        return None


def is_within(folder, path):
    return os.path.commonpath([folder, os.path.normpath(path)]) == folder
