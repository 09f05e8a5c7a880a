"""benchmarks/planted.py, on the applications that were written without sight of the engine."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "benchmarks/planted.py"
SETS = sorted(Path(__file__).with_name("applications").iterdir())


@pytest.mark.parametrize("folder", SETS, ids=lambda folder: folder.name)
def test_most_planted_flaws_are_found_and_little_else(folder):
    command = [sys.executable, SCRIPT, *sorted(folder.iterdir()), "--wrong"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0 and run.stdout.count(" met\n") == 2, run.stdout + run.stderr
