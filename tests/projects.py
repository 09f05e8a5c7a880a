"""Small projects in the current folder, and their git history."""

import subprocess
from pathlib import Path


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def edit(name, old, new):
    assert old in Path(name).read_text()
    write({name: Path(name).read_text().replace(old, new)})


def git(*arguments):
    author = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    subprocess.run(["git", *author, *arguments], check=True, capture_output=True)


def commit(files):
    write(files)
    git("init")
    git("add", ".")
    git("commit", "--allow-empty", "-m", "Start")


SEATS = """#include <stdio.h>
static int taken[12];
int book(int seat) {
    if (seat < 0 || seat > 11) return 1;
    taken[seat] = 1;
    return 0;
}
int main(void) {
    int seat;
    if (scanf("%d", &seat) != 1) return 1;
    return book(seat);
}
"""
OVERBOOKED = SEATS.replace("> 11", "> 12")
PING = """import os
from flask import Flask, request
app = Flask(__name__)

@app.route("/ping")
def ping():
    os.system("ping -c " + str(int(request.args["n"])) + " localhost")
    return "sent"
"""
INJECTED = PING.replace('str(int(request.args["n"]))', 'request.args["n"]')
