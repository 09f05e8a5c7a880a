import json
import re

import pytest
import yaml
from conftest import ROOT
from study.configs import load, merged

from rave.bmc.flags import Flags
from rave.core.errors import RaveError
from rave.study.config import Analyser, Config, effect
from rave.study.config.claims import load_claims
from rave.study.config.configuration import FlagChanges
from rave.study.datasets import manifest
from rave.study.run import provenance


def refusal(text):
    with pytest.raises(RaveError) as error:
        load(text)
    return str(error.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("limts: {}", "unknown key 'limts' (did you mean 'limits'?)"),
        ("limits: {cpu_second: 1}", "limits: unknown key 'cpu_second' (did you mean 'cpu_seconds'"),
        ("limits: 5", "limits: should be a mapping of keys to values, not 5"),
        ("limits: {1: 2}", "limits: unknown key 1"),
        ("shard_size: true", "shard_size: should be a valid integer, not True"),
        ("mirror: ''", "mirror: String should have at least 1 character"),
        ("cache: 3", "cache: 3 is not a path"),
        ("cwes: overflow", "cwes: 'overflow' is not a CWE"),
        ("datasets: []", "datasets: should name one or more"),
        ("study: reference", "study: 'reference' is reserved"),
        ("study: ../up", "study: '../up' is not a name"),
        ("routing: {190: {tier: Low}}", "routing: 190 is not a CWE; write it like CWE-190"),
        ("routing: {CWE-1: {}}", "routing.CWE-1: the key 'tier' is missing"),
        ("routing: {CWE-1: {tier: high}}", "not one of Low, Medium, High (did you mean 'High'?)"),
        ("corpora: {x: {manifest: a.csv}}", "corpora.x: needs either `folder`, or `url`"),
        ("configurations: {x: {tool: cpcheck}}", "(did you mean 'cppcheck'?)"),
        ("configurations: {x: {flags: {unwnd: 1}}}", "x.flags: unknown key 'unwnd' (did you mean"),
        ("configurations: {x: {flags: {unwind: 0}}}", "x.flags.unwind: should be greater than"),
        ("configurations: {x: {flags: {extra: --a}}}", "extra: should be a list, not '--a'"),
        ("configurations: {x: {extends: x}}", "leads in a circle"),
        ("configurations: {x: {extends: unifrom}}", "not defined (did you mean 'uniform'?)"),
        ("configurations: {x: {skip: [julet]}}", "x.skip: 'julet' is not one of"),
        ("configurations: {x: {only: formia}}", "x.only: 'formia' is not one of"),
        ("configurations: {rave: {enabled: false}}", "rave: cannot be disabled"),
        ("configurations: {all: {}}", "the name 'all' is reserved"),
        ("weights: {w: {alpha: 0.9}}", "weights.w: alpha, beta and gamma sum to 1.5"),
        ("weights: {w: {medium_from: 0.9}}", "medium_from is above high_from"),
        ("targets: {t: {tables: [metric]}}", "(did you mean 'metrics'?)"),
        ("draw: {formai: {classes: {CWE-1: '('}}}", "is not a regular expression"),
        ("draw: {formai: {rare: {class: CWE-1}}}", "not among `classes`"),
    ],
)
def test_a_mistake_is_named_by_key_and_cause(text, cause):
    assert cause in refusal(text)


def test_mistakes_are_reported_together():
    shown = refusal("{limts: 1, seed: -1, limits: {memory_mib: 1}}")
    assert all(key in shown for key in ("limts", "seed", "limits.memory_mib"))


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("configurations: {cppcheck: {flags: {unwind: 3}}}", "cppcheck.flags.unwind"),
        ("configurations: {x: {extends: gcc-fanalyzer, flags: {solver: z3}}}", "x.flags.solver"),
        ("configurations: {bandit: {flags: {extra: [-ll]}}}", "bandit.flags.extra"),
        ("configurations: {rave-blind: {flags: {unwind: 3}}}", "rave-blind.flags.unwind"),
        ("configurations: {cppcheck: {esbmc: ./old}}", "cppcheck.esbmc"),
        ("routing: {CWE-78: {flags: {unwind: 3}}}", "routing.CWE-78.flags.unwind"),
        ("corpora: {juliet: {folder: here, archive: new.zip}}", "corpora.juliet.archive"),
        ("compare_with: [unifrom]", "compare_with"),
    ],
)
def test_a_setting_without_effect_is_refused_but_still_read_from_a_finished_study(text, key):
    assert f"{key}: would have no effect" in refusal(text)
    assert Config.parse(merged(text)).study == "paper"


def test_a_default_that_cannot_be_deleted_is_not_held_against_a_file():
    config = load("{routing: {CWE-190: {tier: Low}}, corpora: {juliet: {folder: here}}}")
    assert config.routed_flags(config.configurations["rave"], 190) is None


def test_a_setting_without_effect_is_refused_in_the_defaults_too(tmp_path):
    written = merged("configurations: {cppcheck: {flags: {unwind: 3}}}")
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(written))
    with pytest.raises(RaveError, match="would have no effect"):
        effect.load(written, tmp_path / "config.yaml")


def test_one_tools_arguments_do_not_reach_another():
    config = load("""
        routing: {CWE-190: {flags: {extra: [--k-induction]}}}
        configurations:
          uniform: {flags: {extra: [--no-slice]}}
          lint: {extends: rave, tool: cppcheck}
    """)
    extra = {name: each.flags.extra for name, each in config.configurations.items()}
    assert (extra["esbmc-python"], extra["lint"]) == (("--no-slice",), ())
    assert config.routed_flags(config.configurations["lint"], 190).extra == ()
    assert config.routed_flags(config.configurations["rave"], 190).extra == ("--k-induction",)


def test_a_configuration_for_one_dataset_stays_off_the_others():
    recipe = load().configurations["recipe-10s"]
    assert [recipe.skips(name) for name in ("formai", "juliet", "mine")] == [False, True, True]
    asked = load("run: {recipe-10s: juliet}").configurations["recipe-10s"]
    assert [asked.skips(name) for name in ("formai", "juliet")] == [True, False]


def test_every_flag_can_be_configured():
    assert FlagChanges.model_fields.keys() == Flags.__dataclass_fields__.keys()


def test_the_example_in_the_readme():
    [example] = re.findall(r"```yaml\n(.*?)```", (ROOT / "config/README.md").read_text(), re.S)
    config = load((ROOT / "config/demo.yaml").read_text(), example)
    deep = config.configurations["deep"]
    assert (deep.tool, deep.flags.unwind, deep.flags.solver) == (Analyser.ESBMC, 64, "z3")
    assert (config.sweeps["rave-eager"].alpha, config.sweeps["rave-common"].high_from) == (0.4, 0.7)


def test_what_is_recorded_is_what_was_written():
    assert load().written() == merged()
    narrowed = load("{datasets: 'Juliet, formai', cwes: '476,CWE-190', fresh: 'true'}")
    again = Config.parse(narrowed.written())
    assert again.narrowing == {"datasets": ["formai", "juliet"], "cwes": [190, 476]} and again.fresh


def test_a_damaged_provenance_is_named(tmp_path):
    record = json.loads((ROOT / "results/reference/provenance.json").read_bytes())
    record["tools"]["uniform"][0]["verson"] = record["tools"]["uniform"][0].pop("version")
    (tmp_path / "provenance.json").write_text(json.dumps(record))
    with pytest.raises(RaveError, match=r"tools\.uniform\.0: unknown key 'verson' \(did you mean"):
        provenance.read(tmp_path)


def test_a_bad_claim_is_named(tmp_path):
    (tmp_path / "claims.yaml").write_text("- {section: '1', claim: a, publishd: 1}")
    with pytest.raises(RaveError, match=r"claim 1: unknown key 'publishd' \(did you mean"):
        load_claims(tmp_path / "claims.yaml")


def test_all_bad_rows_of_a_pinned_manifest_are_named(tmp_path):
    (tmp_path / "m.csv").write_text(
        "sample,path,cwe,vulnerable,support\n"
        "a,../a.c,190,yes,\nb,b.c,,0,/b.h\nc,c.c,,0,c.py\nc,d.c,,0,\ne,e.c,,0,,more\n"
    )
    with pytest.raises(RaveError) as error:
        manifest.read(tmp_path / "m.csv")
    for problem in (
        "line 2: path: '../a.c' is not a source file inside the dataset",
        "line 2: cwe.0: '190' is not a CWE",
        "line 2: vulnerable: 'yes' is not one of 0, 1",
        "line 3: support.0: '/b.h' is not a path inside the dataset",
        "line 4: c.py is not in the language of c.c",
        "c is listed 2 times",
        "line 6: 'more' is beyond the last column",
    ):
        assert problem in str(error.value)
