const unpacked = new Map();
const TONES = { "found": "good", "missed": "bad", "false alarm": "bad", "flagged": "bad", "flagged, off target": "middling", "not analysed": "middling" };

// Undefined if the page has no such part.
function unpack(name) {
  const packed = document.getElementById(`packed-${name}`);
  if (packed && !unpacked.has(name)) {
    const bytes = Uint8Array.from(atob(packed.textContent), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(name, new Response(stream).json());
  }
  return unpacked.get(name);
}

function term(name) {
  const definition = [...document.querySelectorAll("[data-term]")].find((each) => each.dataset.term === name);
  return definition ? element("button", { type: "button", class: "term", popovertarget: definition.id }, name) : name;
}

function badge(outcome) {
  return element("span", { class: `badge ${TONES[outcome] ?? ""}` }, outcome);
}

function sampleAt(index, number) {
  const [dataset, name, cwe, label, group] = index.samples[number];
  return { number, dataset, name, cwe, label, group };
}

function described({ dataset, group, cwe, label }) {
  return [dataset, group, cwe, label && `labelled ${label}`].filter(Boolean).join(" · ");
}

// What `configuration` made of a sample, if it saw it.
function resultOf(index, number, configuration) {
  const note = index.notes[index.kinds[configuration]?.[number]];
  return note && { configuration, outcome: note[0], verdict: note[1], why: note[2], runOf: note[3] || configuration };
}

fillers.other = (view, filters) => {
  for (const tally of view.querySelectorAll(".tally")) {
    const section = tally.closest("[id]");
    const table = section.querySelector("table");
    const wanted = [...table.tHead.rows[0].cells]
      .map((heading) => [heading.cellIndex, filters.get(`${section.id}.${heading.dataset.column}`)])
      .filter(([, value]) => value);
    const rows = [...table.tBodies[0].rows];
    for (const row of rows) {
      const texts = [...row.cells].map((cell) => cell.textContent);
      row.hidden = !wanted.every(([column, value]) => texts[column] === value)
        || !hasWords(texts.join(" "), filters.get(`${section.id}.text`));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    tally.textContent = shown < rows.length ? `${shown} of ${rows.length} rows` : "";
  }
};

fillers.samples = async (view, filters) => {
  const index = await unpack("index");
  const from = filters.get("from");
  const set = from && (await unpack(`sets-${from}`))?.[filters.get("cell")];
  let numbers = from ? [] : [...index.samples.keys()];
  let heading = from ? "This report has no such count" : "All samples";
  const origin = view.querySelector(".origin");
  origin.replaceChildren();
  if (set) {
    let number = 0;
    numbers = set.gaps.map((gap) => (number += gap));
    heading = `${numbers.length} ${numbers.length === 1 ? "sample" : "samples"}: ${set.title}`;
    const datasets = new Set(numbers.map((each) => sampleAt(index, each).dataset));
    heading += ` (${[...datasets, set.configuration].filter(Boolean).join(", ")})`;
    origin.append(element("a", { href: link(from, {}) }, set.origin), element("br", {}), set.meaning);
  }
  view.querySelector("h1").textContent = heading;

  const configuration = filters.get("configuration") || set?.configuration;
  const outcome = filters.get("outcome");
  view.querySelector("[name=configuration] option").textContent = set?.configuration || "any";
  const results = ({ number }) => (configuration ? [configuration] : Object.keys(index.kinds))
    .map((name) => resultOf(index, number, name)).filter((each) => each && (!outcome || each.outcome === outcome));
  const matching = numbers.map((number) => sampleAt(index, number)).filter((sample) =>
    ["dataset", "group", "cwe", "label"].every((key) => !filters.get(key) || sample[key] === filters.get(key))
    && hasWords(sample.name, filters.get("name"))
    && (!(outcome || filters.get("configuration")) || results(sample).length));
  showPage(view, filters, matching, numbers.length, (sample) => {
    const [result] = configuration || outcome ? results(sample) : [];
    const href = link("sample", { dataset: sample.dataset, name: sample.name, configuration: result?.configuration });
    return element("div", { class: "item" },
      element("p", {}, element("a", { href }, sample.name), " ", element("span", { class: "note" }, described(sample))),
      result ? element("p", {}, badge(result.outcome), ` ${result.configuration}: ${result.why}`) : "");
  });
};

// A step is `file:12  x = 1` from ESBMC, and `line 12: text` or `path:12: text` from the others.
function stepsOf(run, others) {
  const ownFile = run.log.match(/^\$ esbmc\S* (?:'([^']*)'|(\S+))/)?.slice(1).join("") ?? "";
  const named = (path, file) => `/${path}`.endsWith(`/${file}`);
  return run.counterexample.split("\n").filter(Boolean).map((text) => {
    if (text.startsWith("violated: ")) {
      return { path: "", line: run.line, place: run.line && `line ${run.line}`, note: text, isFlaw: true };
    }
    const [, indent, file, line, gap, note] = text.match(/^( *)(?:line |(.+?):)(\d+)(:? +)(.*)$/) ?? [];
    if (!line) return { note: text };
    const path = !file || named(ownFile, file) ? "" : Object.keys(others).find((each) => named(each, file));
    const place = path === "" ? `line ${line}` : `${file}:${line}`;
    return { path, line: Number(line), place, note, isFlaw: !indent && gap.startsWith(":") };
  });
}

function trace({ source, others }, run) {
  const steps = run ? stepsOf(run, others) : [];
  const listing = element("div", { class: "listing", tabindex: 0, role: "region", "aria-label": "Source" });
  const lines = new Map();
  for (const [path, text] of source === null ? [] : [["", source], ...Object.entries(others)]) {
    if (path) listing.append(element("strong", {}, path));
    text.replace(/\r?\n$/, "").split(/\r?\n/).forEach((code, place) => {
      const line = element("div", { "data-path": path, "data-line": place + 1 }, code);
      lines.set(`${path}:${place + 1}`, line);
      listing.append(line);
    });
  }
  if (source === null) listing.append(element("p", { class: "absent" },
    "Recorded results hold no dataset source. The command above downloads this sample; then ",
    element("code", {}, "snakemake reference"), " shows it here."));
  const items = steps.map(({ path, line, place, note, isFlaw }) => {
    const marked = lines.get(`${path}:${line}`);
    marked?.classList.add(isFlaw ? "flaw" : "step");
    const where = marked ? element("button", { type: "button", "data-path": path, "data-line": line }, place) : place;
    return element("li", {}, ...(place ? [where, ": "] : []), isFlaw ? element("strong", {}, note) : note);
  });
  const beside = items.length ? [element("div", { tabindex: 0, role: "region", "aria-label": "Steps" }, element("ol", { class: "steps" }, ...items))] : [];
  return element("div", { class: "trace" }, listing, ...beside);
}

function resultTable(results, runs) {
  const headings = ["configuration", "outcome", "verdict", "CPU seconds", "why"];
  const rows = results.map((each) => element("tr", {},
    element("td", {}, element("a", { href: changed({ configuration: each.configuration }) }, each.configuration)),
    element("td", {}, badge(each.outcome)),
    element("td", {}, term(each.verdict)),
    element("td", { class: "n" }, runs[each.runOf]?.seconds.toFixed(2) ?? ""),
    element("td", { class: "long" }, each.why)));
  return element("div", {}, element("table", {},
    element("thead", {}, element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text)))),
    element("tbody", {}, ...rows)));
}

fillers.sample = async (view, filters) => {
  const index = await unpack("index");
  const number = index.samples.findIndex(([dataset, name]) => dataset === filters.get("dataset") && name === filters.get("name"));
  const content = view.querySelector(".content");
  view.querySelector("h1").textContent = number < 0 ? "This report has no such sample" : filters.get("name");
  content.replaceChildren();
  if (number < 0) return;

  const asked = location.hash;
  const evidence = (await unpack(`chunk-${Math.floor(number / index.chunk)}`))[number % index.chunk];
  if (location.hash !== asked) return;
  const { runs } = evidence;
  const results = Object.keys(index.kinds).map((name) => resultOf(index, number, name)).filter(Boolean);
  const chosen = results.find((each) => each.configuration === filters.get("configuration"))
    ?? results.find((each) => runs[each.runOf]?.counterexample) ?? results[0];
  const run = runs[chosen.runOf];
  const finders = results.filter((each) => each.outcome === "found" && each.runOf === each.configuration);
  const names = finders.flatMap((each) => [", ", term(each.configuration)]).slice(1);
  const instead = chosen.outcome !== "missed" ? []
    : finders.length ? [" Found by ", ...names, "."] : [" No configuration finds it."];
  // A sweep that skips a sample has no run to repeat, but the baseline's is the one that it saves.
  const command = (run ?? runs.uniform).command;
  content.replaceChildren(
    element("p", { class: "note" }, described(sampleAt(index, number))),
    element("p", { class: "why" }, badge(chosen.outcome), " ", element("strong", {}, term(chosen.configuration)), `: ${chosen.why}`, ...instead),
    element("p", { class: "note" }, run ? "To repeat it, from the top of the repository:" : "To run it all the same:"),
    element("pre", { class: "command" }, command),
    trace(evidence, run),
    run?.log ? element("details", {}, element("summary", {}, "Log"), element("pre", {}, run.log)) : "",
    element("h2", {}, "Every configuration on this sample"),
    resultTable(results, runs));
  content.querySelector(".steps li:has(strong) button")?.click();
};
