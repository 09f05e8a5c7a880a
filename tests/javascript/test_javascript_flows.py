"""Generated programs are run under Node. Input that gets to the sink there must be reported."""

import json
import random
import subprocess

import pytest
from javascript_checks import analysis_of, sure

# Each is an expression in which § stands for the value so far.
CARRIERS = [
    "`a${§}`",
    "'a' + §",
    "[0, §][1]",
    "[...[§], 'b'].join('-')",
    "({ a: § }).a",
    "({ a: §, b: 'b' }).b",
    "({ ...{ a: § }, b: 'b' }).a",
    "({ a: §, ...{ a: 'b' } }).a",
    "({ a: { b: § } })?.a?.b",
    "(({ a }) => a)({ a: § })",
    "(({ a, ...rest }) => rest.b)({ a: 1, b: § })",
    "(([, second = 'b']) => second)(['a', §])",
    "((a, b = a) => b)(§)",
    "((...all) => all[all.length - 1])('a', §)",
    "(function () { return arguments[1] })('a', §)",
    "(function () { return this.a }).call({ a: § })",
    "(function (a, b) { return b }).bind(null, 'a')(§)",
    "((a) => () => a)(§)()",
    "(() => { let a = 'a'; const set = (b) => { a = b }; set(§); return a })()",
    "(() => { let a = §; a = 'a'; return a })()",
    "(() => { try { throw § } catch (caught) { return caught } })()",
    "(() => { let all = ''; for (const each of ['a', §]) all += each; return all })()",
    "(() => { const o = { a: § }; for (const key in o) return o[key] })()",
    "(() => { switch (1) { case 0: return 'a'; default: return § } })()",
    "(() => { let a; found: for (;;) { for (;;) { a = §; break found } } return a })()",
    "(() => { let a; up: for (const n of [1]) { for (;;) { a = §; continue up } } return a })()",
    "(() => { const all = []; all.push(§); return all.pop() })()",
    "[§].map((each) => each + 'a')[0]",
    "['a', §].reduce((all, each) => all + each, '')",
    "[§].filter(Boolean).find((each) => each)",
    "new Map([['a', §]]).get('a')",
    "[...new Set([§])][0]",
    "Object.values({ a: § })[0]",
    "Object.assign({}, { a: § }).a",
    "Object.fromEntries([['a', §]]).a",
    "JSON.parse(JSON.stringify({ a: § })).a",
    "new Box(§).content",
    "new Crate(§).open()",
    "new Old(§).open()",
    "[...twice(§)][1]",
    "tag`a${§}b`",
    "(null ?? §)",
    "('a' && §)",
    "(§, 'a')",
    "String(§).trim().split('/').join('')",
    "`${Number(§)}`",
]
PRELUDE = """
class Box { #held; constructor(held) { this.#held = held } get content() { return this.#held } }
class Crate extends Box { constructor(held) { super(held) } open() { return super.content } }
function Old(held) { this.held = held }
Old.prototype.open = function () { return this.held }
function* twice(each) { yield 'a'; yield each }
function tag(texts, value) { return texts[0] + value }
"""
DRIVER = """
const results = JSON.parse(require('fs').readFileSync(0, 'utf8')).map((code) => {
  let reached = false
  const app = { get: (_, handler) => handler({ query: { text: 'MARK' } }, {}) }
  const execSync = (command) => { reached = String(command).includes('MARK') }
  new Function('app', 'require', code)(app, () => ({ execSync }))
  return reached
})
console.log(JSON.stringify(results))
"""


def program(carriers):
    steps = "".join(
        f"  const v{n + 1} = {each.replace('§', f'v{n}')}\n" for n, each in enumerate(carriers)
    )
    route = f"  const v0 = req.query.text\n{steps}  execSync('echo ' + v{len(carriers)})\n"
    start = "const { execSync } = require('child_process')"
    return f"{start}{PRELUDE}app.get('/', (req, res) => {{\n{route}}})\n"


@pytest.fixture(scope="module")
def outcomes():
    """For each program, whether Node gets input to the sink and what is reported."""
    chooser = random.Random(23)
    chains = [[each] for each in CARRIERS] + [chooser.choices(CARRIERS, k=4) for _ in range(150)]
    programs = list(map(program, chains))
    run = subprocess.run(
        ["node", "-e", DRIVER], input=json.dumps(programs), capture_output=True, text=True
    )
    assert not run.returncode, run.stderr
    reported = (analysis_of(code, "app.js").findings for code in programs)
    return list(zip(chains, json.loads(run.stdout), reported, strict=True))


def test_input_that_reaches_the_sink_is_reported(outcomes):
    assert sum(reached for _, reached, _ in outcomes) > 100
    assert not [chain for chain, reached, reported in outcomes if reached and not reported]


def test_input_that_is_dropped_is_not_reported(outcomes):
    assert sum(not reached for _, reached, _ in outcomes) > 30
    assert not [chain for chain, reached, reported in outcomes if sure(reported) and not reached]
