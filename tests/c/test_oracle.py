"""The checker against gcc's sanitisers, and the oracle's own rules against made-up reports."""

import shutil
from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest
from oracle import native, world
from oracle.__main__ import main
from oracle.draft import Draft
from oracle.generator import LINES, generate
from oracle.hostile import HAZARDS
from oracle.judge import judge, rave
from oracle.native import Toolchain
from oracle.program import Input, Program, load, save

from rave.core.finding import Input as Counterexample

pytestmark = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc and its sanitisers")

FLAWED = Program(
    "flawed",
    """
    #include <stdio.h>
    #include <stdlib.h>
    int main(void) {
        char *block = malloc(2);
        block[1 + (getchar() == 'x')] = 0;
        free(block);
    }
    """,
    "made-up",
    (Input("x"),),
)


@pytest.fixture(scope="module")
def toolchain(tmp_path_factory):
    return Toolchain(tmp_path_factory.mktemp("toolchain"))


def saying(verdict, *findings):
    programs = [SimpleNamespace(verdict=verdict)]
    return lambda path: SimpleNamespace(programs=programs, findings=findings)


@pytest.mark.parametrize("seed", range(60))
def test_the_checker_agrees_with_the_sanitisers(seed, toolchain):
    program = generate(seed)
    assert not judge(program, toolchain, rave).disagreements, program.source


def test_an_offset_with_more_values_than_a_length_can_count_is_followed(toolchain):
    assert judge(generate(100883, hostile=False), toolchain, rave).counts["flawed: found"] == 1


def test_a_seed_fixes_a_small_program():
    for seed in range(200):
        assert generate(seed) == generate(seed)
        assert generate(seed).source.count("\n") in LINES


def test_a_false_safe_is_caught(toolchain):
    assert judge(FLAWED, toolchain, saying("safe")).counts["DISAGREEMENT: false safe"] == 1
    assert not judge(FLAWED, toolchain, saying("bounded-safe")).disagreements


@pytest.mark.parametrize(
    ("given", "rule", "outcome"),
    [
        (Input("x"), "c:bounds", "proofs: confirmed"),
        (Input(failed_allocations=(1,)), "c:null", "proofs: confirmed"),
        (Input(failed_allocations=(2,)), "c:null", "DISAGREEMENT: false proof"),
        (None, "c:bounds", "DISAGREEMENT: false proof"),
        (Input(arguments=("a\0b",)), "c:bounds", "DISAGREEMENT: impossible input"),
        (Input("y"), "c:uninitialised", "proofs: unseen by sanitisers"),
        (Input(conditions=("fopen fails",)), "c:null", "proofs: not replayable"),
        (Input(files={"../outside": ""}), "c:bounds", "proofs: not replayable"),
    ],
)
def test_a_proof_is_replayed(given, rule, outcome, toolchain):
    finding = SimpleNamespace(cwe=787, line=6, status="proved", rules=(rule,), input=given)
    assert judge(FLAWED, toolchain, saying("violated", finding)).counts[outcome] == 1


@pytest.mark.parametrize("hazard", HAZARDS, ids=lambda hazard: hazard.name)
def test_a_hazard_shows_only_in_the_hostile_world(hazard, toolchain, tmp_path):
    draft = Draft(Random(0))
    draft.begin_fragment()
    hazard.add_to(draft, faulty=True)
    (tmp_path / "a.c").write_text(draft.source())
    binary = toolchain.build(tmp_path / "a.c")
    assert native.run(binary, draft.sample(0)) == native.Run()
    assert native.run(binary, world.changed(draft.sample(0), *draft.trigger)).failure


def test_half_of_the_flawed_and_of_the_correct_programs_are_in_the_hostile_world():
    kinds = Counter((bool(each.fault), each.hostile) for each in map(generate, range(5, 45)))
    assert list(kinds.values()) == [10] * 4


LONG = "x" * 200_000
COUNTS_BYTES = """
    #include <assert.h>
    #include <stdio.h>
    int main(int argc, char **argv) {
        FILE *file = argc > 1 ? fopen(argv[1], "r") : stdin;
        int seeks = ftell(file) == 0, count = 0;
        while (getc(file) != EOF) count++;
        assert(!ferror(file) && (seeks || count != 200000));
        fclose(file);
    }
"""


@pytest.mark.parametrize(
    ("given", "fails"),
    [
        (Counterexample(LONG), False),
        (Counterexample(LONG, stdin_kind="pipe"), True),
        (Counterexample(stdin_kind="folder"), True),
        (Counterexample(arguments=("a",), files={"a": LONG}), False),
        (Counterexample(arguments=("a",), files={"a": LONG}, kinds={"a": "fifo"}), True),
        (Counterexample(arguments=("a",), files={"a": ""}, kinds={"a": "folder"}), True),
    ],
)
def test_a_replay_obeys_the_kinds_of_files(given, fails, toolchain):
    program = Program("counts", COUNTS_BYTES, "made-up", ())
    finding = SimpleNamespace(cwe=617, line=8, status="proved", rules=("c:assert",), input=given)
    assert (
        judge(program, toolchain, saying("violated", finding)).counts["proofs: confirmed"] == fails
    )


def test_saved_programs_can_be_judged_again(tmp_path, capsys):
    for seed in (0, 1, 2, 3):
        save(generate(seed), tmp_path, [])
    assert load(tmp_path / "seed1.c").inputs[0].stdin == generate(1).inputs[0].stdin
    assert main(["--folder", str(tmp_path), "--native-only"]) == 0
    assert "meant to be" not in capsys.readouterr().out
