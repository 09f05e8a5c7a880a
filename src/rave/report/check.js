// Each item waits in a <noscript>, which a browser does not parse. So a long report opens
// quickly, and a viewer that forbids scripts still shows all of it.
function passes(item, name, wanted) {
  const value = item.getAttribute(`data-${name}`);
  if (value === null) return true;
  if (name !== "file") return value.split("\n").includes(wanted);
  const start = `/${wanted.replace(/^\.?\//, "")}`.toLowerCase();
  return value.split("\n").some((path) => `/${path}`.toLowerCase().includes(start));
}

function fillList(view, filters) {
  const items = [...view.querySelectorAll("noscript")];
  if (!view.querySelector(".items")) return;
  const wanted = [...filters].filter(([, value]) => value);
  const matching = items.filter((item) => wanted.every((filter) => passes(item, ...filter)));
  showPage(view, filters, matching, items.length, (item) => {
    const holder = document.createElement("template");
    holder.innerHTML = item.textContent; // escaped when the page was written
    return holder.content;
  });
  for (const flaw of view.querySelectorAll(".listing .flaw")) centre(flaw);
}

fillers.other = fillList;
