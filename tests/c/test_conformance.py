"""Each result that a real library function gives must be one that its model allows.

The files in `conformance/` hold probes, written as `probe.h` explains. Each runs natively in its
settings, and the checker must then reach the same sequence of observations in the same code. A
probe fails if the model excludes an outcome. It is skipped if the checker says that it left the
outcome out, since a program is then not `safe`; `pytest -rs` lists those.
"""

import functools
from dataclasses import replace

import pytest
from oracle.conformance import PROBES, misses, observe, probes

CASES = [(path.stem, name) for path in sorted(PROBES.glob("*.c")) for name in probes(path)]


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    @functools.cache
    def judge(topic):
        source, scratch = PROBES / f"{topic}.c", tmp_path_factory.mktemp(topic)
        outcomes = observe(source, scratch)
        return outcomes, misses(source, outcomes, scratch)

    return judge


@pytest.mark.parametrize(("topic", "probe"), CASES)
def test_the_model_allows_what_the_library_does(topic, probe, judged):
    outcomes, missed = judged(topic)
    assert any(each.probe == probe for each in outcomes), "the probe has seen nothing"
    missed = [each for each in missed if each.outcome.probe == probe]
    if excluded := [str(each) for each in missed if not each.unchecked]:
        pytest.fail("\n".join(["the model excludes:", *excluded]), pytrace=False)
    if missed:
        pytest.skip("\n".join([f"{probe} is left out:", *map(str, missed)]))


def test_an_outcome_that_cannot_be_is_told_from_one_that_is_left_out(tmp_path):
    source = tmp_path / "made_up.c"
    source.write_text(
        f'#include "{PROBES}/probe.h"\n'
        'PROBE(known, "") { SEE(1); SEE(strlen("ab")); SEE(3); }\n'
        'PROBE(unknown, "") { SEE(1); __asm__("pause"); SEE(2); }\n'
        'PROBE(mixed, "") { if (EACH(int, 0, 1)) __asm__("pause"); SEE(2); }\n'
    )
    known, unknown, plain, with_assembly = observe(source, tmp_path)

    def falsified(outcome):
        first, second, *rest = outcome.seen
        return replace(outcome, seen=(first, second._replace(value=9), *rest))

    outcomes = [known, falsified(known), unknown, falsified(plain), with_assembly]
    found = misses(source, outcomes, tmp_path)

    assert sorted((str(each.outcome), bool(each.unchecked)) for each in found) == [
        ("[friendly] 1 is 1, 2 is 2", True),
        ('[friendly] 1 is 1, strlen("ab") is 9', False),
        ("[friendly] case is 0, 2 is 9", False),
        ("[friendly] case is 1, 2 is 2", True),
    ]
