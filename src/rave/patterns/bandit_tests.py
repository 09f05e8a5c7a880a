"""What each of Bandit's tests is worth, and what a file must hold for a useful one to fire."""

import re

from rave.core.finding import Finding

# These remark on an import, an assert, an ignored exception or a process started without a
# shell. None is a flaw in itself, and a gate that stops on them gets switched off.
NOISE = ("B101", "B110", "B112", "B4", "B603", "B606", "B607")
_NOISE_IF_LOW = ("B602", "B604", "B605")  # a shell command that is a constant
# These are precautions: they are reported, but fail no check by default.
ADVICE = (
    "B104",  # listening on all addresses
    "B108",  # a path in /tmp
    "B113",  # a request without a timeout
    "B504",  # TLS with the default version, which is the best that both sides have
    "B601",  # any command run over SSH. If input reaches it, our own analysis reports a flaw.
)
# These judge from the look of a line what our analysis judges from its data. They count only in
# a file that it could not finish.
GUESSES = (
    *("B105", "B106", "B107"),  # a name like a password's
    "B311",  # any use of random
    *("B608", "B610", "B611"),  # text like SQL
    *("B602", "B604", "B605", "B609"),  # a shell
    *("B102", "B307", "B301", "B302", "B506"),  # eval, exec and deserialisation
    *("B614", "B615"),  # loading and downloading a model
    *("B308", "B703", "B701", "B702", "B704"),  # markup that is not escaped
    *("B310", "B202"),  # urlopen and extractall
    *(f"B{number}" for number in range(313, 321)),  # XML
    *("B303", "B324"),  # a weak hash, which may only make a name
    *("B304", "B305", "B505"),  # a weak cipher, mode or key
    *("B502", "B503"),  # an old version of TLS
    *("B501", "B323"),  # a certificate that is not checked
    "B201",  # Flask's debug mode
    "B104",  # the text 0.0.0.0
    "B113",  # a request whose timeout it does not see
)
# Each other test, with patterns that are all in any file where it fires. They are the names that
# Bandit's source compares with, undotted, since an import can split a name or give it an alias.
TRIGGERS = {
    # Under another name, or with a constant mode that may let others write or execute.
    "B103": (r"(?s)chmod\w*\s*(?:as\b|\(.{0,400}?,[\s(]*(?:stat\.|(?!0o[0-7]?[04]{2}\b)\d))",),
    "B108": (r"/(?<=['\"]/)(?:tmp|var/tmp|dev/shm)",),
    "B306": ("mktemp", "tempfile"),
    "B312": ("telnetlib",),
    "B321": ("ftplib",),
    "B504": ("wrap_socket", r"ssl(?:\.wrap_socket|\s+import\b|\s+as\b)"),
    "B507": ("set_missing_host_key_policy", "paramiko"),
    "B508": ("CommunityData", "pysnmp"),
    "B509": ("UsmUserData", "pysnmp"),
    "B601": ("exec_command", "paramiko"),
    "B612": (r"listen\b", r"logging(?:\.config|\s+import\b)|import logging as", "config"),
    "B613": ("[\u200f\u202a-\u202e\u2066-\u2069]",),  # characters that reorder text
}


def is_noise(test: str, severity: str) -> bool:
    return test.startswith(NOISE) or (test in _NOISE_IF_LOW and severity == "LOW")


def is_guess(finding: Finding) -> bool:
    return finding.rules[0].endswith(GUESSES)


def may_trigger(text: str) -> bool:
    """Whether a test that is neither noise nor a guess could fire on it."""
    return any(all(re.search(each, text) for each in needed) for needed in TRIGGERS.values())
