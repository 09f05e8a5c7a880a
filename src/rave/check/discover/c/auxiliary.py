"""Which of a project's files are its tests, examples and samples, going by their paths."""

import os
import re

_WORDS = re.compile(
    r"(^|[^a-z])((unit)?test(s|ing|suite|data|cases?)?|examples?|samples?|demos?|bench(marks?)?"
    r"|fuzz\w*|corpus|corpora|seeds?|fixtures?|regress\w*)([^a-z]|$)"
)
_IN_CAMEL_CASE = re.compile(r"(^|/)[tT]est[A-Z]")


def is_auxiliary(path: str, top: str) -> bool:
    """What `top` itself is called does not count."""
    inside = os.path.relpath(path, top)
    return bool(_WORDS.search(inside.lower()) or _IN_CAMEL_CASE.search(inside))
