"""A group of JavaScript and TypeScript samples, from its folder to its verdicts."""

from projects import write
from study.configs import load

from rave.study.run import analysers, code
from rave.study.run.plan import Plan
from rave.study.run.task import Repetition, Task
from rave.tools.cache import Cache

SERVER = """import express from "express"; // vulnerable
import { same } from "texts";
import { link } from "@shop/pages";
express().get("/", (req, res) => link(same(req.query.to)));
"""
CODE = {
    "one/app/app.ts": SERVER,
    "one/app/src/texts.ts": "export const same = (text: string) => text;\n",
    "one/app/tsconfig.json": '{"compilerOptions": {"paths": {"*": ["./src/*"]}}}',
    "one/app/src/types.d.ts": "declare const a: string;\n",
    "one/app/dist/app.js": "eval(location.hash);\n",
    "one/app/node_modules/a/index.js": "eval(location.hash);\n",
    "one/broken.ts": "let a: = 1;\n",
    "one/view.jsx": "/* Shows it. */\n\nexport const View = () => <p>// text</p>;\n",
    "model.yaml": 'sinks: [{match: "@shop/pages.link", kind: link}]\n',
}


def test_samples_are_found_measured_and_checked_with_the_users_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(CODE)
    config = load(
        f"{{groups: {{one: {tmp_path}/one}}, sample_is: folder, run: [mine],"
        f" configurations: {{mine: {{tool: rave, models: [{tmp_path}/model.yaml]}}}}}}"
    )
    [dataset] = Plan(config).datasets.values()
    mine, cache = config.configurations["mine"], Cache(tmp_path / "cache")
    assert "models" in [each.name for each in analysers.check_tools([mine]).root["mine"]]
    seen = {}
    for sample in dataset.samples:
        program = dataset.corpus.program(sample)
        task = Task(config, mine, program, Repetition(cache), tmp_path)
        [observation] = analysers.analyse([task], [sample])
        measured = code.measure(program, (), cache)
        seen[sample.task] = (
            len(program.sources),
            measured.lines,
            measured.compiles,
            observation.verdict,
        )
    assert seen == {
        "app": (2, 5, "yes", "suspected"),
        "broken": (1, 1, "no", "unsupported"),
        "view": (1, 1, "yes", "no-finding"),
    }
