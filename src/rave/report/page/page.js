"use strict";
// The address says all that is shown: `#target?filter=value`. The target is a view or a part of one.
const PAGE_SIZE = 50;
const narrow = matchMedia("(max-width: 60rem)");
const contents = document.querySelector("nav details");
const pageTitle = document.title;
// By a view's id, what fills it: `(view, filters)`, which may be asynchronous.
const fillers = {};
let typingIn = null;

// Text reaches the page through `append`, and so stays text.
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function address() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  const named = document.getElementById(new URLSearchParams(`id=${name}`).get("id"));
  const target = named?.closest(".view") ? named : document.querySelector(".view");
  return { target, view: target.closest(".view"), filters: new URLSearchParams(query) };
}

function link(id, filters) {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value)).toString();
  return `#${encodeURIComponent(id)}${query && "?"}${query}`;
}

function changed(changes, id) {
  const { target, filters } = address();
  return link(id ?? target.id, { ...Object.fromEntries(filters), ...changes });
}

function hasWords(text, words) {
  const lower = text.toLowerCase();
  return (words ?? "").toLowerCase().split(/\s+/).every((word) => lower.includes(word));
}

// One page of `matching`, out of `total`. `draw` makes an item's element.
function showPage(view, filters, matching, total, draw) {
  const pages = Math.max(1, Math.ceil(matching.length / PAGE_SIZE));
  const page = Math.min(pages, Math.max(1, parseInt(filters.get("page")) || 1));
  const tally = view.querySelector(".tally");
  const all = `${total} ${tally.dataset.noun}${total === 1 ? "" : "s"}`;
  tally.textContent = matching.length === total ? all : `${matching.length} of ${all}`;
  const shown = matching.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  view.querySelector(".items").replaceChildren(...shown.map(draw));
  const to = (number, text) =>
    number >= 1 && number <= pages ? [element("a", { href: changed({ page: number }) }, text)] : [];
  const place = pages > 1 ? [element("span", {}, `Page ${page} of ${pages}`)] : [];
  view.querySelector(".pager").replaceChildren(...to(page - 1, "Previous"), ...place, ...to(page + 1, "Next"));
}

function fitTables(view) {
  const tables = [...view.querySelectorAll("table")];
  const tooWide = () => tables.filter((each) => each.offsetWidth > each.parentElement.clientWidth);
  for (const table of tables) table.className = "";
  for (const table of tooWide()) table.className = "tight";
  for (const table of tooWide()) {
    const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
    for (const row of table.tBodies[0].rows) {
      headings.forEach((heading, column) => { row.cells[column].dataset.heading = heading; });
    }
    table.className = "stacked";
  }
}

function centre(line) {
  const listing = line.closest(".listing");
  listing.scrollTop = line.offsetTop - listing.clientHeight / 2;
}

function showLine(line) {
  line.closest(".listing").querySelector(".current")?.classList.remove("current");
  line.classList.add("current");
  centre(line);
}

async function fill() {
  const { view, filters } = address();
  for (const each of document.querySelectorAll(".view")) each.classList.toggle("shown", each === view);
  for (const entry of document.querySelectorAll("nav > details > ul > li > a")) {
    entry.ariaCurrent = entry.hash === `#${view.id}` ? "page" : null;
  }
  for (const control of view.querySelectorAll(".filters [name]")) {
    const value = filters.get(control.name) ?? "";
    // A link may ask for what this report does not have. The filter must show that.
    if (control.options && ![...control.options].some((option) => option.value === value)) {
      control.add(new Option(value));
    }
    if (control.value !== value) control.value = value;
  }
  await (fillers[view.id] ?? fillers.other)?.(view, filters);
  fitTables(view);
  const heading = view.querySelector("h1").textContent;
  document.title = heading === pageTitle ? pageTitle : `${heading} · ${pageTitle}`;
}

function focusOn(part) {
  const heading = part.querySelector("h1, h2, figcaption") ?? part;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}

async function arrive(event) {
  typingIn = null;
  if (narrow.matches) contents.open = false;
  await fill();
  const { target, view } = address();
  const left = history.state;
  if (left) scrollTo(0, left.scroll);
  else if (target === view) scrollTo(0, 0);
  else target.scrollIntoView();
  const followed = left && [...view.querySelectorAll("a")].find((each) => each.hash === left.link);
  if (followed) followed.focus({ preventScroll: true });
  else if (event) focusOn(target);
}

function onFilter({ target: control }) {
  if (!control.matches(".filters [name]")) return;
  const to = changed({ [control.name]: control.value, page: "" }, control.closest("[id]").id);
  // A word that is typed is one step back, not one for each letter.
  history[typingIn === control ? "replaceState" : "pushState"](null, "", to);
  typingIn = control.options ? null : control;
  fill();
}

function onClick({ target }) {
  const followed = target.closest("a[href^='#']");
  if (followed) history.replaceState({ scroll: scrollY, link: followed.hash }, "");
  if (target.matches(".skip")) focusOn(address().view);
  if (target.matches(".steps button")) {
    const { path, line } = target.dataset;
    const lines = target.closest(".trace").querySelectorAll(`.listing [data-line="${line}"]`);
    const marked = [...lines].find((each) => each.dataset.path === path);
    if (marked) showLine(marked);
  }
}

function start() {
  history.scrollRestoration = "manual";
  addEventListener("hashchange", arrive);
  let width = innerWidth;
  addEventListener("resize", () => {
    // A phone changes the height whenever it hides its address bar.
    if (width !== innerWidth) fitTables(address().view);
    width = innerWidth;
  });
  narrow.addEventListener("change", () => { contents.open = !narrow.matches; });
  document.addEventListener("input", onFilter);
  document.addEventListener("click", onClick);
  arrive();
}
