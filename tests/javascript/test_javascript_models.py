"""Every model against its own examples."""

import pytest
from javascript_checks import cwes

from rave.flow.models import files
from rave.javascript import models

MODELS = models.built_in()
EXAMPLES = [
    pytest.param(example, id=f"{name}-{number}")
    for name, model in MODELS.items()
    for number, example in enumerate(model.examples)
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_example(example):
    assert cwes(example.code) == ([example.cwe] if example.cwe else [])


@pytest.mark.parametrize("name", sorted(MODELS.keys() - {"weaknesses"}))
def test_a_model_is_valid_and_has_both_kinds_of_example(name):
    files.validate(MODELS[name], list(MODELS.values()))
    assert {example.cwe is None for example in MODELS[name].examples} == {True, False}
