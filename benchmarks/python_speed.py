"""CPU time and memory of the Python engine on a folder, beside Bandit's on the same files.

    python benchmarks/python_speed.py [FOLDER]

Without a folder it reads the installed Snakemake.
"""

import resource
import sys
import time
from pathlib import Path

import snakemake
from measure import finish, tell

from rave.core.detector import Source
from rave.patterns.bandit import Bandit
from rave.python.analysis import analyse, library
from rave.python.testing import is_test
from rave.tools.cache import Cache


def main() -> None:
    sys.setrecursionlimit(10_000)  # as `rave check` does
    root = Path(sys.argv[1] if sys.argv[1:] else snakemake.__path__[0]).resolve()
    texts = {str(path): path.read_text(errors="replace") for path in sorted(root.rglob("*.py"))}
    texts = {path: text for path, text in texts.items() if not is_test(path, text, str(root))}
    lines = sum(text.count("\n") for text in texts.values())
    started = time.process_time()
    analyse(texts, library())
    ours = time.process_time() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    sources = [Source(path, "python", text) for path, text in texts.items()]
    bandit = Bandit(Cache(fresh=True), str).scan(sources).cpu_seconds
    tell(f"CPU time for {lines:,} lines of Python, against Bandit's", ours, bandit, "s")
    tell("  memory", megabytes, 2000, "MB")
    finish()


if __name__ == "__main__":
    main()
