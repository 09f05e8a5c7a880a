"""The subcommands of `rave`, and their options."""

import argparse
from importlib.metadata import version
from pathlib import Path

from rave.cli import check, risk, serve


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rave", description="Risk-aware verification of C, Python and JavaScript."
    )
    parser.add_argument("--version", action="version", version=f"rave {version('rave-code')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    check.describe(commands.add_parser("check", help="check files and folders"))
    risk.describe(
        commands.add_parser("risk", help="show a CWE's risk score and where it comes from")
    )
    serve.describe(commands)

    compare = commands.add_parser(
        "compare", help="set two results folders of the study side by side"
    )
    compare.epilog = "Exits 1 if a verdict differs for a reason other than a time or memory limit."
    compare.add_argument("a", metavar="A", type=Path)
    compare.add_argument("b", metavar="B", type=Path)
    compare.set_defaults(run=_compare)

    rerun = commands.add_parser("rerun", help="repeat one run of the study, without the cache")
    rerun.add_argument("folder", type=Path, help="a results folder")
    for name in ("dataset", "sample", "configuration"):
        rerun.add_argument(name)
    rerun.set_defaults(run=_rerun)

    pack = commands.add_parser("pack", help="pack a finished study into one archive")
    pack.add_argument("folder", type=Path, help="a results folder")
    pack.add_argument("archive", type=Path, help="the .zip file to write")
    pack.add_argument(
        "--with-source", action="store_true", help="include the samples' code and the tools' logs"
    )
    pack.set_defaults(run=_pack)

    unpack = commands.add_parser("unpack", help="verify an archive and rebuild its tables")
    unpack.epilog = "Needs no network and no analyser. Exits 1 if a rebuilt table differs."
    unpack.add_argument("archive", type=Path)
    unpack.add_argument("folder", type=Path, help="a new folder")
    unpack.set_defaults(run=_unpack)
    return parser


def _compare(options: argparse.Namespace) -> int:
    from rave.study.present.compare import compare

    account, disagree = compare(options.a, options.b)
    print(account)
    return int(disagree)


def _pack(options: argparse.Namespace) -> int:
    from rave.study.archive import pack

    print(pack(options.folder, options.archive, with_source=options.with_source))
    return 0


def _unpack(options: argparse.Namespace) -> int:
    from rave.study.archive import unpack

    account, differs = unpack(options.archive, options.folder)
    print(account)
    return int(differs)


def _rerun(options: argparse.Namespace) -> int:
    from rave.study.run.rerun import rerun

    print(rerun(options.folder, options.dataset, options.sample, options.configuration))
    return 0
