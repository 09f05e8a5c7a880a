"""The constants of a settings module or class."""

import os
import re

from rave.flow.machine import Machine
from rave.flow.values.values import Value
from rave.flow.web import settings

_HOME = re.compile(r"(?i)settings|config|conf\b")
_NOT_DEPLOYED = re.compile(r"(?i)dev|test|local|debug|example|template|global|default")


def check_variable(m: Machine, name: str, value: Value) -> None:
    """Unless it is meant for development alone."""
    folder, file = m.module.path.split(os.sep)[-2:]
    owner = m.frame.owner.code.name if m.frame.owner else ""
    is_home = _HOME.search(f"{folder} {file} {owner}") or "INSTALLED_APPS" in m.frame.scope.fields
    if is_home and not _NOT_DEPLOYED.search(f"{file} {owner}"):
        settings.check(m, name, value)
