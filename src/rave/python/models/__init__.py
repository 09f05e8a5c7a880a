"""What is known of Python's libraries: one data file for each."""

from pathlib import Path

from rave.flow.models import files
from rave.flow.models.schema import ModelFile


def built_in() -> dict[str, ModelFile]:
    return files.built_in(Path(__file__).parent)
