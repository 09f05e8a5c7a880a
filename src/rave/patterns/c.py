"""Secrets, weak cryptography and unsafe files in C, and injection in files that do not compile."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from rave.core.detector import Scan, Source
from rave.core.finding import Finding, Step
from rave.patterns import c_flows
from rave.patterns.c_text import CText

_SECRET_NAME = re.compile(
    r"(.*[.>])?\w*(password|passwd|passphrase|secret|secret_?key|api_?key|(auth|access|api)_?token"
    r"|(aes|private|encryption)_?key)",
    re.IGNORECASE,
)
_SECRET_TEXT = re.compile(r'"(?!(quit|exit)")[^\s%"]{4,}"')
_DEFINE = re.compile(r'^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+("[^"\n]*")', re.MULTILINE)
_COPY_OR_COMPARE = re.compile(r"strn?(cpy|cmp)")
_DATABASE_LOGIN = re.compile("mysql_real_connect")
_BROKEN = re.compile(
    r"MD[245](_Init)?|SHA1(_Init)?|RC[24]|DES_\w*encrypt|BF_\w*encrypt|AES_ecb_encrypt"
    r"|EVP_(md[245]|sha1|rc[24]\w*|des_\w+|bf_\w+|aes_\d+_ecb)"
)
_KEY_GENERATION = re.compile(r"RSA_generate_key(_ex)?|EVP_PKEY_CTX_set_rsa_keygen_bits")
_LEAST_RSA_BITS = 2048
_UNGUESSABLE = re.compile(
    r"(\w*_)?(password|nonce|salt|iv|otp|session_?(id|token|key)"
    r"|(secret|private|aes|encryption)_?key)",
    re.IGNORECASE,
)
_RANDOM = re.compile(r"\b(rand|random)\s*\(\s*\)")
_TEMPORARY_NAME = re.compile("mktemp|tmpnam|tempnam")
_RECEIVE = re.compile("recv")
_CHANGE_MODE = re.compile("f?chmod")
_OTHERS_WRITE = re.compile(r"^0[0-7]{2}[2367]$|^(S_I\w+\s*\|\s*)*S_I(WOTH|RWXO)\b")


@dataclass(frozen=True)
class _Rule:
    id: str
    cwe: int
    message: str
    fix: str

    def finding(self, path: str, line: int, flow: tuple[Step, ...] = ()) -> Finding:
        return Finding(
            self.cwe, path, line, self.message, (f"flow:{self.id}",), flow=flow, fix=self.fix
        )


def _written_secrets(source: CText) -> Iterator[int]:
    for assignment in source.assignments(_SECRET_NAME):
        if _SECRET_TEXT.fullmatch(assignment.value.text):
            yield assignment.offset
    for call in source.calls(_COPY_OR_COMPARE):
        pair = [argument.text for argument in call.arguments[:2]]
        if any(map(_SECRET_TEXT.fullmatch, pair)) and any(map(_SECRET_NAME.fullmatch, pair)):
            yield call.offset
    for define in _DEFINE.finditer(source.text):
        if _SECRET_NAME.fullmatch(define[1]) and _SECRET_TEXT.fullmatch(define[2]):
            yield define.start(1)
    for call in source.calls(_DATABASE_LOGIN):
        if any(re.fullmatch('".+"', password.text) for password in call.arguments[3:4]):
            yield call.offset


def _broken_algorithms(source: CText) -> Iterator[int]:
    return (call.offset for call in source.calls(_BROKEN))


def _short_keys(source: CText) -> Iterator[int]:
    defined = dict(re.findall(r"#[ \t]*define[ \t]+(\w+)[ \t]+(\d+)\b", source.code))
    for call in source.calls(_KEY_GENERATION):
        position = 0 if call.function == "RSA_generate_key" else 1
        for argument in call.arguments[position : position + 1]:
            bits = defined.get(argument.code, argument.code)
            if re.fullmatch("[0-9]{1,9}", bits) and int(bits) < _LEAST_RSA_BITS:
                yield call.offset


def _predictable_secrets(source: CText) -> Iterator[int]:
    assignments = source.assignments(_UNGUESSABLE)
    return (each.offset for each in assignments if _RANDOM.search(each.value.code))


def _temporary_names(source: CText) -> Iterator[int]:
    return (call.offset for call in source.calls(_TEMPORARY_NAME))


def _writable_by_all(source: CText) -> Iterator[int]:
    for call in source.calls(_CHANGE_MODE):
        if any(_OTHERS_WRITE.search(mode.code) for mode in call.arguments[1:2]):
            yield call.offset


_PATTERNS: dict[_Rule, Callable[[CText], Iterator[int]]] = {
    _Rule(
        "c-hard-coded-password",
        798,
        "A password or key is written in the source.",
        "Read it from the environment or a protected file, and change the one that was exposed.",
    ): _written_secrets,
    _Rule(
        "c-weak-cryptography",
        327,
        "This cipher, mode or hash function is broken.",
        "Use AES-GCM to encrypt and SHA-256 to hash.",
    ): _broken_algorithms,
    _Rule(
        "c-short-key", 326, "This RSA key is shorter than 2048 bits.", "Use at least 2048 bits."
    ): _short_keys,
    _Rule(
        "c-predictable-secret",
        338,
        "rand is predictable, and this value has to be secret.",
        "Use getrandom or arc4random_buf.",
    ): _predictable_secrets,
    _Rule(
        "c-temporary-name",
        377,
        "Another user can make a file of this name before the program opens it.",
        "Use mkstemp or tmpfile.",
    ): _temporary_names,
    _Rule(
        "c-writable-by-all",
        732,
        "This lets every user write to the file.",
        "Give the right to write to the owner alone.",
    ): _writable_by_all,
}
_SQL_INJECTION = _Rule(
    "c-sql-injection",
    89,
    "Input is built into an SQL statement.",
    "Use a prepared statement, and bind the input as a parameter.",
)
_COMMAND_INJECTION = _Rule(
    "c-command-injection",
    78,
    "Input reaches a shell.",
    "Start the program with execv and separate arguments.",
)


class CPatterns:
    def scan(self, sources: Sequence[Source]) -> Scan:
        started = time.thread_time()
        findings = [each for source in sources if source.language == "c" for each in _scan(source)]
        return Scan(findings, cpu_seconds=time.thread_time() - started)


def _scan(source: Source) -> Iterator[Finding]:
    text = CText(source.text)
    for rule, matches in _PATTERNS.items():
        for line in sorted(set(map(text.line, matches(text)))):
            yield rule.finding(source.path, line)
    if source.compiles:
        return
    received = {call.offset for call in text.calls(_RECEIVE)}
    for flow in c_flows.flows(text):
        rule = _COMMAND_INJECTION if flow.to_shell else _SQL_INJECTION
        first, *later = map(text.line, flow.offsets)
        line = text.line(flow.offsets[-1])
        steps = (
            Step(source.path, first, "input is read"),
            *(Step(source.path, each, "it is copied") for each in later[:-1]),
            Step(source.path, line, rule.message),
        )
        yield replace(rule.finding(source.path, line, steps), remote=flow.offsets[0] in received)
