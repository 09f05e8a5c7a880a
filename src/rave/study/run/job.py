"""What every workflow script needs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rave.core.errors import RaveError
from rave.tools.system import die_with_parent


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """End with Snakemake, and put a failure's cause on the terminal and in the job's log."""
    die_with_parent()
    log = Path(snakemake.log[0])
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(130)
    except (RaveError, OSError) as error:
        message = f"\nError: {error}\n"
        if isinstance(error, OSError):
            message += "Check the disk and its permissions, then repeat the command.\n"
        print(message, file=sys.stderr)
        log.write_text(message)
        sys.exit(1)
    log.write_text("Finished.\n")
