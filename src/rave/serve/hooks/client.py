"""`rave hook AGENT`: pass an event to the server of its project, which is started if need be."""

import fcntl
import json
import os
import socket
import sys
import time
from contextlib import suppress

from rave.serve.hooks import agents, places
from rave.serve.hooks.events import Answer, Event, Moment

MAX_EVENT_BYTES = 64 * 2**20
SECONDS_TO_ANSWER = 25


def main(agent: str) -> int:
    """It never exits 2, which some agents take for an order to go on."""
    try:
        if agent not in agents.AGENTS:
            raise ValueError(f"there is no agent {agent!r}, only {', '.join(agents.AGENTS)}")
        payload = json.loads(sys.stdin.buffer.read(MAX_EVENT_BYTES))
        if not isinstance(payload, dict):
            raise ValueError("it is not a JSON object")
        event = agents.read(agent, payload)
    except (ValueError, RecursionError) as error:
        print(
            f"rave: nothing was checked. The hook cannot read its event: {error}.", file=sys.stderr
        )
        return 1
    output = {}
    if event.moment:
        answer = _answer(event, agents.takes_context(agent, payload))
        output = agents.written(agent, event.moment, answer)
        if answer.to_person:  # which is all that some agents show
            print(answer.to_person, file=sys.stderr)
    print(json.dumps(output))
    return 0


def _answer(event: Event, is_heard: bool) -> Answer:
    deadline = time.monotonic() + SECONDS_TO_ANSWER
    request = json.dumps({"moment": event.moment, "session": event.session, "is_heard": is_heard})
    try:
        answers = [_ask(root, request, deadline) for root in _roots(event)]
    except Exception as error:
        return _failure(event, str(error).rstrip(".") or repr(error))
    if event.moment is Moment.STOP:
        with suppress(OSError):
            os.unlink(places.named(".failed", event.session, event.folders))
    return Answer(*("\n\n".join(filter(None, texts)) for texts in zip(*answers, strict=True)))


def _failure(event: Event, why: str) -> Answer:
    """The agent is sent back once, to put it right or to say so."""
    notice = f"RAVE-Code failed, so the changes have NOT been checked: {json.dumps(why[-600:])}."
    if event.moment is not Moment.STOP:
        return Answer(to_person=notice)
    try:
        mark = places.named(".failed", event.session, event.folders)
        is_repeated = os.path.exists(mark)
        os.unlink(mark) if is_repeated else os.close(os.open(mark, os.O_CREAT, 0o600))
    except OSError:
        is_repeated = event.is_continuing
    order = " If your edits have caused this, put it right. Otherwise tell the user."
    return Answer("" if is_repeated else notice + order, notice)


def _roots(event: Event) -> list[str]:
    """The session's projects so far. An agent may stop in another folder than it has edited."""
    notes = places.named(".roots", event.session, os.environ.get("RAVE_CACHE"))
    earlier: list[str] = []
    if event.session.split()[1:]:  # it has an id
        with suppress(OSError, ValueError), open(notes) as stream:
            earlier = list(filter(os.path.isdir, json.load(stream)))
    roots = list(earlier)
    for folder in map(os.path.realpath, event.folders):
        if not os.path.isdir(folder):
            raise OSError(f"{folder} is not a folder")
        root = _marked(folder, ".git") or _marked(folder, "pyproject.toml")
        if root or not earlier:
            roots += [root or folder] * ((root or folder) not in roots)
    if roots != earlier:
        with open(notes, "w") as stream:
            json.dump(roots, stream)
    return roots


def _marked(folder: str, mark: str) -> str:
    """The nearest folder that has it, other than the home folder."""
    while folder not in (os.path.dirname(folder), os.path.expanduser("~")):
        if os.path.exists(os.path.join(folder, mark)):
            return folder
        folder = os.path.dirname(folder)
    return ""


def _ask(root: str, request: str, deadline: float) -> Answer:
    for _ in range(2):  # a server may end just as it is asked
        try:
            with _connected(root) as connection, connection.makefile("rb") as stream:
                connection.settimeout(max(0.1, deadline - time.monotonic()))
                connection.sendall(request.encode() + b"\n")
                line = stream.readline()
        except TimeoutError:
            late = f"the check has not ended after {SECONDS_TO_ANSWER} s. It goes on, so try again"
            raise TimeoutError(late) from None
        except ConnectionError:
            continue
        if line:
            reply = json.loads(line)
            if "failure" in reply:
                raise RuntimeError(reply["failure"])
            return Answer(**reply)
    raise OSError(f"its server has ended. The log is {places.of_project(root, '.log')}")


def _connected(root: str) -> socket.socket:
    address, connection = places.of_project(root, ".sock"), socket.socket(socket.AF_UNIX)
    with open(places.of_project(root, ".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if connection.connect_ex(address):
            _start_server(root, address)
            connection.close()
            connection = socket.socket(socket.AF_UNIX)
            connection.connect(address)
    return connection


def _start_server(root: str, address: str) -> None:
    """It inherits a socket that listens already, and none of the pipes that the agent waits on."""
    import subprocess

    with suppress(FileNotFoundError):
        os.unlink(address)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    if cache := environment.get("RAVE_CACHE"):
        environment["RAVE_CACHE"] = os.path.abspath(os.path.expanduser(cache))
    with (
        socket.socket(socket.AF_UNIX) as listener,
        open(places.of_project(root, ".log"), "w") as log,
    ):
        listener.bind(address)
        listener.listen(64)
        subprocess.Popen(
            [sys.executable, "-P", "-m", "rave.serve.hooks.server", root],
            cwd=root,
            env=environment,
            stdin=listener.fileno(),
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
