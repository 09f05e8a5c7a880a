"""The public code that the benchmarks read, as the studies pin it. None of it is built or run."""

from collections.abc import Callable
from pathlib import Path

import yaml

from rave.study.config import Config
from rave.study.datasets.archive import Archive
from rave.study.datasets.corpus import archive_of


def config() -> Config:
    """The paper's, with the datasets of the other studies."""
    paper, *others = (
        yaml.safe_load(Path(f"config/{name}.yaml").read_bytes())
        for name in ("config", "generators", "tools")
    )
    for study in others:
        paper["corpora"] |= study["corpora"]
    return Config.parse(paper)


def members(dataset: str, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    settings = config()
    archive = archive_of(settings, dataset.removesuffix("-js"))
    if dataset == "xast-js":  # another folder of the same download, which a mirror keeps apart
        archive = Archive("xast-js.tar.gz", archive.url, settings.downloads, settings.mirror)
    return dict(archive.members(wanted))
