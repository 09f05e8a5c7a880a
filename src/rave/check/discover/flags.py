"""What a compiler's flags mean for the analysis. A flag that is not known rules out `safe`."""

import re

_HARMLESS = re.compile(
    # What is written, and what is said about it.
    r"-(c|x ?c|S|E|s|v|w|H|P|pipe|pedantic(-errors)?|Qunused-arguments|save-temps.*)"
    r"|-(o.+|M[A-Z]*|M[FTQJ].+)"
    r"|-W(?!l,.*--(wrap|defsym)).*|-g.*|-R.*"
    r"|--(verbose|coverage|param.*|serialize-diagnostics.*|no-warnings)"
    # Linking.
    r"|-[lL].*|-(static.*|shared.*|rdynamic|(no-?)?pie|nostdlib|nodefaultlibs|pg?|rtlib=.*|stdlib=.*)"
    r"|-(no-canonical-prefixes|(no-)?integrated-as)|--(gcc-toolchain|driver-mode=gcc|target=).*"
    # How code is made, which leaves the meaning of a correct program as it is.
    r"|-O[0-3sgz]?"
    r"|-f(no-)?(pic|PIC|pie|PIE|plt|lto.*|fat-lto-objects|use-l.*|visibility.*|semantic-interposition"
    r"|diagnostics-.*|(ansi-escape-codes|(color|caret)-diagnostics)|message-length.*|show-.*|max-errors.*"
    r"|error-limit.*|.*backtrace-limit.*|analyzer.*|syntax-only|(debug|file|macro|coverage)-prefix-map.*"
    r"|debug-.*|standalone-debug|limit-debug-info|dwarf2-cfi-asm|eliminate-unused-debug-.*|var-tracking.*"
    r"|(asynchronous-)?unwind-tables|exceptions|omit-frame-pointer|(function|data)-sections|ident"
    r"|stack-(protector.*|clash-protection|check|usage)|cf-protection.*|hardened|zero-call-used-regs.*"
    r"|trivial-auto-var-init.*|zero-init-padding-bits.*|sanitize.*|profile-.*|test-coverage|coverage-mapping"
    r"|strict-(aliasing|overflow)|delete-null-pointer-checks|trapv|builtin.*|hosted|freestanding|asm"
    r"|inline.*|unroll.*|peel-loops|tree-.*|ipa-.*|align-.*|(slp-)?vectorize|gcse.*|schedule-.*|graphite.*"
    r"|optimize-.*|expensive-optimizations|reorder-.*|jump-tables|merge-constants|strength-reduce|addrsig"
    r"|keep-.*|tls-model.*|pch-.*|record-gcc-switches|random-seed.*|canonical-system-headers|time-.*|rtti"
    r"|dollars-in-identifiers|signed-bitfields|(exec|input)-charset=(?i:utf-?8)|fp-contract=off|permissive"
    r"|excess-precision=.*|float-store|working-directory|verbose-asm|dump-.*|opt-info.*)"
    r"|-fno-(fast-math|finite-math-only|unsafe-math-optimizations|openmp|ms-extensions|short-wchar)"
    r"|-f(math-errno|signed-zeros|trapping-math)"
    r"|-m(64|(arch|tune|cpu|cmodel|tls-dialect|indirect-branch|function-return)=.*|fpmath=sse|retpoline)"
    r"|-m(no-)?(omit-leaf-frame-pointer|red-zone|stackrealign|fentry|shstk|prefer-vector-width.*|vzeroupper)"
)
_INSTRUCTIONS = (
    "mmx|s?sse|avx|fma|f16c|bmi|lzcnt|popcnt|v?aes|v?pclmul|sha|adx|rdrnd|rdseed|crc32|cx16|movbe"
    "|xop|gfni|amx|xsave|rtm"
)
_OPTIMISES = "-O[1-3sgz]?"
# These mean something only to code that asks for one of the macros which they define or remove.
_MACROS = {
    _OPTIMISES: "__OPTIMIZE__|__OPTIMIZE_SIZE__|__NO_INLINE__",
    rf"-march=(?!x86-64$).*|-m(no-)?({_INSTRUCTIONS}).*": rf"__(?i:{_INSTRUCTIONS})\w*__",
    r"-f(pic|PIC|pie|PIE)": "__(pic|PIC|pie|PIE)__",
    r"-fsanitize=.*": r"__SANITIZE_\w+__|\w+_sanitizer",
    r"-fstack-protector.*": r"__SSP\w*__",
    r"-fcf-protection.*": "__CET__",
    r"-ffreestanding|-fno-hosted": "__STDC_HOSTED__",
    r"-fexceptions": "__EXCEPTIONS",
}


def macros_of(flag: str) -> str:
    """A regular expression for the macros by which code can tell that it is given, if any."""
    return next((names for flags, names in _MACROS.items() if re.fullmatch(flags, flag)), "")


def definitions_of(flag: str) -> list[str]:
    """The options that give its macros, if they are known."""
    if not re.fullmatch(_OPTIMISES, flag):
        return []
    for_size = ["-D__OPTIMIZE_SIZE__"] * (flag in ("-Os", "-Oz"))
    # The C library's own headers must go on calling the functions that have models.
    return ["-U_FORTIFY_SOURCE", "-D__OPTIMIZE__", *for_size]


def is_harmless(flag: str) -> bool:
    """But for its macros."""
    return bool(_HARMLESS.fullmatch(flag) or macros_of(flag))
