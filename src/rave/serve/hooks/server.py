"""The process that keeps one project's workspace warm between an agent's events.

`client.py` starts it, with a listening socket as its standard input.
"""

import glob
import json
import os
import signal
import socket
import sys
import threading
import time
import traceback
from collections import OrderedDict
from contextlib import suppress

from rave.check.review.background import Background
from rave.check.workspace import Workspace
from rave.core.errors import RaveError
from rave.serve.hooks import places
from rave.serve.hooks.conversation import Conversation
from rave.serve.hooks.events import Answer, Moment

IDLE_SECONDS, MOST_SERVERS, MOST_SESSIONS = 30 * 60, 4, 8
_SECONDS_BETWEEN_LOOKS = 2


class Server:
    def __init__(self, listener: socket.socket, root: str) -> None:
        self._listener, self._root = listener, root
        self._address: str = listener.getsockname()
        self._inodes = self._present_inodes()
        self._workspace = Workspace(is_patient=True)
        self._background = Background(self._workspace)
        self._conversations: OrderedDict[str, Conversation] = OrderedDict()
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()

    def serve(self) -> None:
        self._listener.settimeout(_SECONDS_BETWEEN_LOOKS)
        with self._workspace:
            while True:
                try:
                    connection, _ = self._listener.accept()
                except TimeoutError:
                    if self._is_unwanted():
                        return
                    continue
                with suppress(OSError):
                    os.utime(self._address)
                thread = threading.Thread(target=self._handle, args=[connection], daemon=True)
                self._threads = [thread, *filter(threading.Thread.is_alive, self._threads)]
                thread.start()

    def _present_inodes(self) -> list[int]:
        return [os.stat(path).st_ino for path in (self._address, self._root)]

    def _is_unwanted(self) -> bool:
        """Its project or its socket is gone, or it is idle and others have been used since."""
        try:
            if self._present_inodes() != self._inodes or not os.path.exists(os.getcwd()):
                return True
            used = os.stat(self._address).st_mtime
        except OSError:
            return True
        if any(each.is_alive() for each in self._threads):
            return False
        later = 0
        for other in glob.glob(os.path.join(glob.escape(os.path.dirname(self._address)), "*.sock")):
            with suppress(OSError):
                later += os.stat(other).st_mtime > used
        return not self._conversations or later >= MOST_SERVERS or time.time() - used > IDLE_SECONDS

    def _handle(self, connection: socket.socket) -> None:
        with suppress(OSError), connection, connection.makefile("rb") as stream:
            try:
                request = json.loads(stream.readline())
                moment = Moment(request["moment"])
                reply = self._answer(request["session"], moment, request["is_heard"])._asdict()
            except RaveError as error:
                reply = {"failure": str(error)}
            except Exception as error:  # its words could quote a secret, so only the log has them
                traceback.print_exc()
                reply = {"failure": f"{type(error).__name__}. The log is {self._address[:-5]}.log"}
            connection.sendall(json.dumps(reply).encode() + b"\n")

    def _answer(self, session: str, moment: Moment, is_heard: bool) -> Answer:
        with self._lock:
            if moment is Moment.END:
                self._conversations.pop(session, None)
                return Answer()
            if session not in self._conversations:
                parts = (self._workspace, self._background, self._root)
                self._conversations[session] = Conversation(*parts, session, moment)
            self._conversations.move_to_end(session)
            conversation = self._conversations[session]
            if len(self._conversations) > MOST_SESSIONS:
                self._conversations.popitem(last=False)
        return conversation.answer(moment, is_heard)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), socket.socket(fileno=os.dup(0)) as inherited:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        places.remove_old_notes()
        Server(inherited, sys.argv[1]).serve()
