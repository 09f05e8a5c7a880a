"""What the fuzzer learns about an input, and how it changes one."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rave.c.fuzz import nesting, operands, simplifying, structure
from rave.c.fuzz.dictionary import Dictionary
from rave.c.fuzz.mutation import Mutator
from rave.c.fuzz.records import Splicer
from rave.c.fuzz.sandbox import Outcome
from rave.c.fuzz.structure import Length, Structure
from rave.c.inputs import material
from rave.c.inputs.case import STREAMS, Call, Case

WORDS = Dictionary([b"word"], [7], [16], [b"word"])
PAYLOADS = st.lists(st.binary(min_size=1, max_size=12).map(lambda data: data.hex().encode()))
VALUES = st.lists(st.integers(-(2**63), 2**63 - 1) | st.binary()).map(tuple)
CASES = st.builds(
    Case,
    st.tuples(*[st.binary()] * STREAMS),
    st.lists(st.binary()).map(tuple),
    st.lists(st.builds(Call, st.text(), VALUES)).map(tuple),
)


def framed(payloads, order="little"):
    return b"MAG\0\0\0\0\0" + b"".join(
        b"\xaa" + len(each).to_bytes(2, order) + each for each in payloads
    )


def parsed(text, order="little"):
    """The payloads of the whole frames, and whether nothing is left."""
    at, payloads = 8, []
    while (
        text.startswith(b"MAG\0\0\0\0\0") and text[at : at + 1] == b"\xaa" and at + 3 <= len(text)
    ):
        end = at + 3 + int.from_bytes(text[at + 1 : at + 3], order)
        if end > len(text):
            break
        payloads.append(text[at + 3 : end])
        at = end
    return payloads, at == len(text)


def survey_of(text, blocks_of):
    """As the sandbox would, for a parser in Python."""
    wanted = blocks_of(text)

    def outcome(blocks):
        return Outcome(hash(frozenset(blocks)), len(wanted - blocks), 500 * len(blocks))

    return lambda texts: [outcome(blocks_of(each)) for each in texts]


@pytest.mark.parametrize("order", ["little", "big"])
@given(PAYLOADS.filter(lambda each: 0 < len(each) < 5), st.binary(max_size=600))
def test_records_and_their_lengths_are_learnt_and_kept_right(order, payloads, new):
    text = framed(payloads, order)

    def blocks_of(each):
        found, is_whole = parsed(each, order)
        return {*range(len(found)), *["end"] * (is_whole and len(found) == len(payloads))}

    survey = survey_of(text, blocks_of)
    learnt = structure.learn(text, 200, survey, Random(0))

    ends = [len(framed(payloads[: count + 1])) for count in range(len(payloads))]
    assert learnt.cuts == ends
    assert [(each.start, each.end) for each in learnt.lengths] == [
        (end - len(payload), end) for end, payload in zip(ends, payloads, strict=True)
    ]
    changed = learnt.replaced(*learnt.lengths[0][2:], new)
    assert parsed(changed, order) == ([new, *payloads[1:]], True)
    assert len(parsed(learnt.coloured, order)[0]) == len(payloads) and learnt.coloured != text


def test_an_inner_length_grows_with_the_outer_one():
    text = b"\x04\x00\x02ab"
    nested = Structure(text, [], [Length(0, None, 1, 5), Length(2, None, 3, 5)])
    assert nested.replaced(5, 5, b"cd") == b"\x06\x00\x04abcd"


def test_an_extreme_number_is_made_plain():
    def blocks(text):
        return (
            {0} if text[:2] == b"IM" and 0 < int.from_bytes(text[2:4], "little") < 1025 else set()
        )

    text = b"IM\x00\x04\x9c\x37"
    assert simplifying.simplified(text, 99, survey_of(text, blocks), Random(0)) == b"IM\1\0\0\0"


def test_names_that_must_agree_are_made_plain_together():
    def blocks(text):
        lines = [each.split() for each in text.splitlines()]
        declared = {each[1] for each in lines if each[:1] == [b"let"] and each[1:]}
        return {0 for each in lines if each[:1] == [b"use"] and declared.intersection(each[1:])}

    text = b"let xq7\nnoise\nuse xq7\n"
    plain = simplifying.simplified(text, 99, survey_of(text, blocks), Random(0))
    assert plain == b"let a\nuse a\n"


@pytest.mark.parametrize(
    ("text", "seen", "wanted", "expected"),
    [
        (b"xx\x34\x12", 0x1234, 0xBEEF, b"xx\xef\xbe"),
        (b"xx\x12\x34", 0x1234, 0xBEEF, b"xx\xbe\xef"),
        (b"size=1234;", 1234, -5, b"size=-5;"),
    ],
)
def test_an_operand_is_replaced_however_it_is_written(text, seen, wanted, expected):
    assert expected in operands.with_number(text, seen, wanted, 32)


@given(st.lists(st.binary(), min_size=1, max_size=4), st.integers(0, 1000))
def test_the_same_seed_gives_the_same_mutants(texts, seed):
    def mutants():
        chance = Random(seed)
        mutator = Mutator(chance, WORDS)
        splicer = Splicer(chance, mutator)
        learnt = [Structure(each, list(range(1, len(each) + 1, 3))) for each in texts]
        for each in learnt:
            splicer.remember(each)
        return [*mutator.mutants(texts[0], 30), *splicer.mutants(learnt[0], 30)]

    assert mutants() == mutants()
    assert len(set(mutants())) > 10


def test_what_nests_is_repeated_until_the_stack_is_full():
    def depth(text):
        return 100 * (len(text[2:]) - len(text[2:].lstrip(b"["))) * text.startswith(b"x=")

    assert depth(nesting.pumped(b"x=[[1]]", 200, depth)) > 8 * 2**20
    assert nesting.pumped(b"x=[[1]]", 200, lambda text: min(depth(text), 5000)) is None


def test_an_empty_chunk_nests_even_if_others_follow_it():
    def depth(text):
        at, end = 2, len(text)
        while text[at : at + 1] == b"L":
            end, outer = at + 5 + int.from_bytes(text[at + 1 : at + 5], "little"), end
            if end > outer:
                break
            at += 5
        return 100 * (at // 5)

    text = b"v1" + b"L\0\0\0\0" * 30
    assert depth(text) == 100
    assert depth(nesting.pumped(text, 100, depth)) > 8 * 2**20


@given(st.lists(CASES, max_size=3))
def test_a_corpus_comes_back_from_the_cache_as_it_was(corpus):
    assert material.from_json(material.to_json(corpus)) == corpus


@given(CASES, st.data(), st.binary())
def test_one_text_of_a_case_is_replaced(case, data, new):
    index = data.draw(st.integers(0, len(case.texts) - 1))
    assert case.with_text(index, new).texts == [*case.texts[:index], new, *case.texts[index + 1 :]]
