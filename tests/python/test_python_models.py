"""Every model against its own examples, and model files of the user's."""

import pytest
from python_checks import cwes, write

from rave.api import RaveError, Settings, check
from rave.flow.models import files
from rave.python import models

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


def test_a_model_of_the_users_is_followed_across_files(tmp_path):
    model = """
        weaknesses: [{id: unchecked-order, kind: order, cwe: CWE-20, message: Not approved.}]
        sources: [{match: read_order()}]
        sanitisers: [{match: approve, kinds: [order]}]
        sinks: [{match: ship, kind: order}]
    """
    main = """
        from depot import send
        from shop import approve, read_order
        send(approve(read_order()))
        send(read_order())
    """
    depot = "def ship(order): ...\ndef send(order):\n    ship(order)\n"
    write(tmp_path, {"m.yaml": model, "app/main.py": main, "app/depot.py": depot})
    [finding] = check([tmp_path / "app"], Settings(models=[tmp_path / "m.yaml"])).findings
    assert (finding.cwe, finding.line, finding.flow[0].line) == (20, 3, 5)
    assert finding.path.endswith("depot.py") and finding.flow[0].path.endswith("main.py")


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("", "Expected `object`"),
        ("sinks: [", "Cannot read the model"),
        ("sink: []", "unknown field `sink`"),
        ("sinks: [{match: f}]", "missing required field `kind`"),
        ("sinks: [{match: f, kind: sqll}]", "no weakness has the kind sqll"),
        ("sinks: [{kind: sql}]", "has no `match`"),
        ("sinks: [{match: f(...) x, kind: sql}]", "not a dotted name"),
        ("sinks: [{match: f, kind: sql, when: {a: '('}}]", "unterminated"),
        ("sources: [{match: '" + "{a,b}" * 20 + "'}]", "more than 1000 names"),
        ("misuses: [{match: f, weakness: none}]", "no weakness has the id none"),
        ("weaknesses: [{id: x, cwe: high, message: m}]", "is not a CWE"),
        ("weaknesses: [{id: sql-injection, cwe: 89, message: m}]", "two weaknesses"),
        pytest.param("[" * 100 + "]" * 100, "nested more than 50", id="deep"),
        pytest.param(BOMB, "more than 200,000", id="aliases"),
        pytest.param("#" * 2**21, "1 MiB", id="large"),
    ],
)
def test_a_bad_model_is_named_with_its_fault(tmp_path, model, cause):
    write(tmp_path, {"m.yaml": model, "a.py": ""})
    with pytest.raises(RaveError, match=cause) as raised:
        check([tmp_path / "a.py"], Settings(models=[tmp_path / "m.yaml"]))
    assert "m.yaml" in str(raised.value)
