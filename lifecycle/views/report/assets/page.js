"use strict";

// The data is a pool: lists and objects hold the indexes of earlier values, and the last value is the root.
const pool = JSON.parse(document.getElementById("data").textContent);
pool.forEach((value, at) => {
  if (value === null || typeof value !== "object") return;
  pool[at] = Array.isArray(value)
    ? value.map((index) => pool[index])
    : Object.fromEntries(Object.entries(value).map(([key, index]) => [key, pool[index]]));
});

const asked = new URLSearchParams(location.search).get("lang") || navigator.language;
const lang = asked.startsWith("zh") ? "zh" : "en";
const { words, frameworks, chapters, panels } = pool.at(-1)[lang];
const [header, main, dialog] = ["header", "main", "dialog"].map((tag) => document.querySelector(tag));
let framework = Object.keys(frameworks)[0];
let view = null; // the address of what is under the dialog

// All text goes in through append(), so none of it is ever read as markup.
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function inline(part) {
  if (typeof part === "string") return part;
  return part.type === "Link" ? make("a", { href: part.to }, part.text) : part.text && make("code", {}, part.text);
}

function block({ type, level, text, parts, rows, summary }) {
  if (type === "Heading") return make(`h${level}`, {}, text);
  if (type === "Paragraph") return make("p", {}, parts.map(inline));
  const row = (tag) => (cells) => make("tr", {}, cells.map((cell) => make(tag, {}, inline(cell))));
  const table = make("table", {}, make("thead", {}, row("th")(rows[0])), make("tbody", {}, rows.slice(1).map(row("td"))));
  return summary ? make("details", {}, make("summary", {}, summary), table) : table;
}

function mapView() {
  const drawing = document.getElementById(`${framework}-${lang}`).content.cloneNode(true);
  const hint = make("p", { class: "quiet" }, words.hint);
  return [hint, make("div", { class: "drawing" }, drawing), frameworks[framework].tallies.map(block)];
}

function matrixView(query) {
  const { choices, intro, key } = frameworks[framework];
  const selects = Object.entries(choices).map(([name, pairs]) => {
    const options = [["", words.all], ...pairs].map(([value, text]) => new Option(text, value, false, value === query.get(name)));
    return make("label", {}, `${words[name]} `, make("select", { name }, options));
  });
  const form = make("form", {}, selects, make("output", {}));
  const holder = make("div", {});
  const chosen = () => [...new FormData(form)].filter(([, value]) => value);
  const redraw = () => holder.replaceChildren(grid(Object.fromEntries(chosen()), form.querySelector("output")));
  form.addEventListener("change", () => {
    view = `#matrix/${framework}?${new URLSearchParams(chosen())}`;
    history.replaceState(null, "", view);
    redraw();
    drawHeader("matrix");
  });
  redraw();
  return [make("p", {}, intro), form, holder, key.map(block)];
}

function grid(filter, counter) {
  const { cells, choices } = frameworks[framework];
  const [faults, anomalies] = [new Map(choices.fault), new Map(choices.anomaly)];
  const passes = (cell) =>
    Object.entries(filter).every(([name, value]) => (name === "anomaly" ? cell.anomalies.includes(value) : cell[name] === value));
  const shown = cells.filter(passes);
  counter.value = `${words.shown}: ${shown.length}`;
  const setups = choices.setup.filter(([name]) => shown.some((cell) => cell.setup === name));
  const draw = (cell) => {
    if (!cell?.address) return make("small", {}, cell?.caller);
    const left = cell.anomalies.map((name) => make("b", { class: "bad" }, anomalies.get(name)));
    const caller = make("small", {}, cell.confirmed ? "✓ " : "", cell.caller.split(/(?=[A-Z])/).map((word) => [word, make("wbr", {})]));
    return make("a", { href: cell.address, class: left.length ? "damaged" : "clean" }, caller, left);
  };
  const rows = [...faults].flatMap(([fault, summary]) =>
    choices.mode.map(([mode]) => {
      const row = shown.filter((cell) => cell.fault === fault && cell.mode === mode);
      const name = make("th", { scope: "row" }, summary, make("small", {}, fault));
      const columns = setups.map(([setup]) => make("td", {}, draw(row.find((cell) => cell.setup === setup))));
      return row.length && make("tr", {}, name, make("th", { scope: "row" }, mode), columns);
    }),
  );
  const head = [words.fault, words.mode, ...setups.map(([, title]) => title)].map((text) => make("th", { scope: "col" }, text));
  return make("table", { class: "grid" }, make("thead", {}, make("tr", {}, head)), make("tbody", {}, rows));
}

function line([depth, text, note, tone]) {
  const element = make("div", {}, make("span", { class: tone }, text), note && make("span", { class: "note" }, note));
  element.style.paddingLeft = `${depth * 1.5}ch`;
  return element;
}

// Lines come depth first, so a span's bar reaches over the deeper lines that follow it.
function waterfall(lines) {
  return lines.map((one, at) => {
    let end = at + 1;
    while (end < lines.length && lines[end][0] > one[0]) end++;
    const bar = make("i", {});
    bar.style.marginLeft = `${(100 * at) / lines.length}%`;
    bar.style.width = `${(100 * (end - at)) / lines.length}%`;
    return make("div", { class: `step ${one[3]}` }, line(one), make("div", {}, bar));
  });
}

function turn([heading, sections], open) {
  const parts = sections.map(([key, title, lines]) => [
    make("h4", {}, title, key === "spans" && make("small", { class: "note" }, words.steps)),
    make("div", { class: "lines" }, key === "spans" ? waterfall(lines) : lines.map(line)),
  ]);
  return make("details", { class: "turn", open: open && "open" }, make("summary", {}, heading), parts);
}

function openPanel(address) {
  const panel = panels[address];
  const isCell = address.startsWith("#cell/");
  const sides = isCell ? ["call", "stream"].map((mode) => panels[address.replace(/[^/]*$/, mode)]).filter(Boolean) : [panel];
  const close = make("button", { type: "button" }, words.close);
  close.addEventListener("click", () => dialog.close());
  // A cell's first turn is the healthy one, so it starts folded.
  const columns = sides.map((side) =>
    make("section", {}, isCell && make("h3", {}, side.mode), side.blocks.map(block), side.turns?.map((one, at) => turn(one, !isCell || at > 0))),
  );
  dialog.className = panel.turns ? "wide" : "";
  dialog.replaceChildren(make("div", { class: "bar" }, make("h2", { id: "panel-title" }, panel.title), close), make("div", { class: "sides" }, columns));
  if (dialog.open) close.focus();
  else dialog.showModal();
  dialog.scrollTop = 0;
}

function drawHeader(current) {
  const link = (href, text, here) => make("a", { href, "aria-current": here && "page" }, text);
  const own = ["map", "matrix", "labs"];
  const views = [...own, ...Object.keys(chapters)].map((name) => link(own.includes(name) ? `#${name}/${framework}` : `#${name}`, words[name], name === current));
  const others = Object.entries(frameworks).map(([id, { name }]) => link(`#${current}/${id}`, name, id === framework));
  const language = link(`?lang=${lang === "en" ? "zh" : "en"}${view}`, words.language);
  header.replaceChildren(make("b", {}, "lifecycle"), make("nav", {}, views), make("nav", {}, own.includes(current) && others), make("nav", {}, language));
}

function show(address) {
  const [path, query] = address.slice(1).split("?");
  const [name, id] = path.split("/");
  if (Object.hasOwn(frameworks, id)) framework = id;
  const views = {
    map: mapView,
    matrix: () => matrixView(new URLSearchParams(query)),
    labs: () => frameworks[framework].labs.map(block),
    ...Object.fromEntries(Object.entries(chapters).map(([key, blocks]) => [key, () => blocks.map(block)])),
  };
  view = address;
  main.replaceChildren(make("div", {}, Object.hasOwn(views, name) ? views[name]() : make("p", {}, words.missing)));
  document.title = frameworks[framework].title;
  drawHeader(name);
}

function route() {
  const address = location.hash || "#map";
  if (Object.hasOwn(panels, address)) {
    if (view === null) show(`#map/${address.split("/")[1]}`);
    openPanel(address);
  } else {
    if (address !== view) show(address);
    dialog.close();
  }
}

dialog.addEventListener("close", () => {
  if (!dialog.open && Object.hasOwn(panels, location.hash)) history.pushState(null, "", view);
});
dialog.addEventListener("click", (event) => {
  const box = dialog.getBoundingClientRect();
  const outside = event.clientX < box.left || event.clientX > box.right || event.clientY < box.top || event.clientY > box.bottom;
  if (event.target === dialog && outside) dialog.close();
});
addEventListener("hashchange", route);
document.documentElement.lang = lang;
route();
