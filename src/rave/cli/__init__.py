"""The `rave` command. Each subcommand imports only what it needs, to start quickly."""

import io
import os
import sys
from collections.abc import Sequence

from rave.core.errors import RaveError


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    if len(words) == 2 and words[0] == "hook" and not words[1].startswith("-"):
        from rave.serve.hooks import client  # an agent waits, so not even the parser is loaded

        return client.main(words[1])
    import signal

    from rave.cli.commands import parser

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    options = parser().parse_args(words)
    try:
        status: int = options.run(options)
        if not sys.stdout.closed:  # a server closes it
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (RaveError, OSError) as error:
        print(f"rave: {error}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        print(f"rave: {error}. The study's commands need `make setup` in a clone.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status
