"""ESBMC's Python front end, set up so that it cannot execute the program.

It imports every module that the program names. So the program gets a file name that no `import`
can reach, and an interpreter with no packages, which also keeps the result from depending on
what happens to be installed.
"""

import atexit
import functools
import hashlib
import shutil
import sys
import tempfile
import venv
from dataclasses import replace

from rave.tools.run import Tool

SOURCE_NAME = "the-program.py"


def isolated(esbmc: Tool) -> Tool:
    identity = "{} on bare Python {}.{}".format(esbmc.sha256, *sys.version_info)
    return replace(
        esbmc,
        name="esbmc-python",
        sha256=hashlib.sha256(identity.encode()).hexdigest(),
        environment={"PATH": f"{_bare_python()}/bin", "PYTHONPATH": "", "BROWSER": ""},
    )


@functools.cache
def _bare_python() -> str:
    folder = tempfile.mkdtemp(prefix="rave-python-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    venv.create(folder, symlinks=True)
    return folder
