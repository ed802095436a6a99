"use strict";
// The study's text reaches the page through text nodes alone. The controls' values live in the address, after "#".

const data = JSON.parse(document.getElementById("data").textContent);
const { pictures, captions } = data;
const byId = (id) => document.getElementById(id);
const form = byId("controls");
const PAGE = 48;
const CAPTIONS_OPEN = 5;
const CONCEPT_FROM = 1; // standard deviations above the mean
const languageNames = new Map(data.languages.map(({ code, name }) => [code, name]));

let view; // what the controls say
let selection; // [picture, its captions that pass the filters], in order
let searchable;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");

// Each order gives a picture's key, the highest first. A picture without one comes last.
const negated = (value) => (value == null ? null : -value);
const ORDERS = {
  name: { title: "Name", key: () => 0 },
  "p-high": { title: "P, high first", key: (picture) => view.p[picture] },
  "p-low": { title: "P, low first", key: (picture) => negated(view.p[picture]) },
  "predicted-high": { title: "Predicted high", needs: "score", key: (picture) => view.score[picture] },
  "predicted-low": { title: "Predicted low", needs: "score", key: (picture) => negated(view.score[picture]) },
  error: {
    title: "Error, worst first",
    needs: "score",
    key: (picture) => (view.score[picture] == null ? null : -view.y[picture] * view.score[picture]),
  },
  concept: { title: "Concept, best first", needs: "concept", key: (picture) => view.concept.scores[picture] },
};

function addMenu(title, name, options) {
  const select = element("select", { name });
  for (const [value, text] of options) select.add(new Option(text, value));
  form.append(element("label", {}, title, select));
}

function addControls() {
  const named = (entries) => entries.map(({ code, name }) => [code, name]);
  addMenu("Property", "property", named(data.properties));
  addMenu("Captions", "label", [["", "All"], ["yes", "With the property"], ["no", "Without it"]]);
  addMenu("Language", "language", [["", "All"], ...named(data.languages)]);
  data.variables.forEach(({ name, levels }, number) => {
    const inOrder = [...levels].sort(new Intl.Collator("en", { numeric: true }).compare);
    addMenu(name, `variable${number}`, [["", "All"], ...inOrder.map((level) => [level, level])]);
  });
  const phrases = data.concepts.map(({ phrase }) => [phrase, phrase]);
  if (phrases.length) addMenu("Concept", "concept", [["", "Any"], ...phrases]);
  const orders = Object.entries(ORDERS).filter(([, { needs }]) => needs !== "concept" || phrases.length);
  addMenu("Sort by", "sort", orders.map(([value, { title }]) => [value, title]));
}

function readControls() {
  const value = (name) => form.elements[name]?.value ?? "";
  const property = data.properties.find(({ code }) => code === value("property"));
  const language = value("language") || data.pooled;
  view = {
    property,
    search: folded(value("search")).trim(),
    language: value("language"),
    label: value("label"),
    levels: data.variables
      .map(({ levels, values }, number) => [values, levels.indexOf(value(`variable${number}`))])
      .filter(([, level]) => level >= 0),
    concept: data.concepts.find(({ phrase }) => phrase === value("concept")),
    p: property?.p[language] ?? [],
    y: property?.y[language] ?? [],
    score: property?.score[language] ?? [],
  };
  const available = { score: view.score.length > 0, concept: Boolean(view.concept) };
  const sort = form.elements.sort;
  for (const option of sort.options) option.disabled = available[ORDERS[option.value].needs] === false;
  if (sort.selectedOptions[0].disabled) sort.value = "name";
  view.order = ORDERS[sort.value];
}

const labelOf = (caption) => view.property?.labels[caption] ?? null;
const standing = (caption) => (labelOf(caption) === null ? "ineligible" : labelOf(caption) ? "yes" : "no");

function select() {
  if (view.search) searchable ??= { texts: captions.text.map(folded), names: pictures.image_id.map(folded) };
  const found = new Map();
  captions.picture.forEach((picture, caption) => {
    if (view.language && captions.language[caption] !== view.language) return;
    if (view.label && standing(caption) !== view.label) return;
    if (view.levels.some(([values, level]) => values[caption] !== level)) return;
    if (view.concept && !(view.concept.scores[picture] >= CONCEPT_FROM)) return;
    if (view.search && !searchable.texts[caption].includes(view.search) && !searchable.names[picture].includes(view.search)) return;
    if (found.has(picture)) found.get(picture).push(caption);
    else found.set(picture, [caption]);
  });
  const key = ([picture]) => view.order.key(picture) ?? -Number.MAX_VALUE;
  selection = [...found].sort((a, b) => key(b) - key(a));
}

// Spans count characters as Python does, not UTF-16 units.
function pieces(caption, property) {
  const characters = Array.from(captions.text[caption]);
  const found = [];
  let done = 0;
  for (const [start, end] of property?.spans[caption] || []) {
    found.push([characters.slice(done, start).join(""), false], [characters.slice(start, end).join(""), true]);
    done = end;
  }
  return [...found, [characters.slice(done).join(""), false]];
}

function captionItem(caption) {
  const language = captions.language[caption];
  const marked = pieces(caption, view.property).map(([text, isEvidence]) => (isEvidence ? element("mark", {}, text) : text));
  const item = element("li", { className: standing(caption), lang: language, dir: "auto" }, ...marked);
  const levels = data.variables.map(({ levels, values }) => levels[values[caption]]);
  item.title = [languageNames.get(language), ...levels].filter(Boolean).join(", ");
  if (labelOf(caption) !== null && !view.property.binary) {
    item.append(" ", element("span", { className: "small" }, `(${labelOf(caption)})`));
  }
  return item;
}

function figures(picture) {
  const [p, y, score] = [view.p[picture], view.y[picture], view.score[picture]];
  const line = element("p", {}, element("strong", {}, p == null ? "No P" : `P = ${Number(p.toFixed(2))}`));
  if (score != null) {
    const side = (value) => (value > 0 ? "high" : "low");
    const className = side(y) === side(score) ? "" : "wrong";
    line.append(`, ${side(y)}. `, element("span", { className }, `Predicted ${side(score)} (${score.toFixed(2)})`));
  }
  return line;
}

function card([picture, own]) {
  const name = pictures.image_id[picture];
  const hitsFirst = [...own].sort((a, b) => Boolean(labelOf(b)) - Boolean(labelOf(a)));
  const list = (shown) => element("ul", {}, ...shown.map(captionItem));
  const text = element("figcaption", {}, element("p", { className: "small", title: pictures.collection[picture] }, name));
  text.append(figures(picture), list(hitsFirst.slice(0, CAPTIONS_OPEN)));
  const rest = hitsFirst.slice(CAPTIONS_OPEN);
  if (rest.length) {
    const more = element("details", {}, element("summary", {}, `${rest.length} more`));
    more.addEventListener("toggle", () => more.append(list(rest)), { once: true });
    text.append(more);
  }
  const figure = element("figure", { className: "card" }, text);
  if (pictures.file[picture]) {
    const onerror = () => (byId("lost").hidden = false);
    figure.prepend(element("img", { loading: "lazy", alt: `Picture ${name}`, onerror, src: pictures.file[picture] }));
  }
  return figure;
}

function showMore() {
  const grid = byId("grid");
  grid.append(...selection.slice(grid.childElementCount, grid.childElementCount + PAGE).map(card));
  byId("more").hidden = grid.childElementCount >= selection.length;
}

function update() {
  readControls();
  select();
  const total = selection.reduce((sum, [, own]) => sum + own.length, 0);
  byId("count").textContent = `${counted(selection.length, "picture")}, ${counted(total, "caption")}`;
  byId("description").textContent = view.property ? `${view.property.name}: ${view.property.description}` : "";
  byId("save").disabled = !total;
  byId("grid").replaceChildren();
  showMore();
}

// As in viscon's other CSV files, an apostrophe keeps a spreadsheet from running text as a formula.
function csvField(value) {
  if (typeof value !== "string") return String(value ?? "");
  return `"${value.replace(/^(\s*[=+\-@]|[\t\r])/, "'$1").replaceAll('"', '""')}"`;
}

function csvColumns() {
  const columns = new Map();
  const add = (name, value) => (columns.has(name) ? add(`${name}_`, value) : columns.set(name, value));
  add("collection", (picture) => pictures.collection[picture]);
  add("image_id", (picture) => pictures.image_id[picture]);
  add("language", (_, caption) => captions.language[caption]);
  add("caption", (_, caption) => captions.text[caption]);
  for (const property of data.properties) {
    const { code, labels, binary, spans } = property;
    add(code, (_, caption) => (binary && labels[caption] !== null ? Boolean(labels[caption]) : labels[caption]));
    const evidence = (caption) => pieces(caption, property).flatMap(([text, isEvidence]) => (isEvidence ? [text] : []));
    add(`${code}_evidence`, (_, caption) => (spans[caption] ? evidence(caption).join(" | ") : null));
  }
  for (const { name, levels, values } of data.variables) add(name, (_, caption) => levels[values[caption]]);
  add("property", () => view.property?.code);
  add("p_language", () => view.language || data.pooled);
  add("p", (picture) => view.p[picture]);
  add("y", (picture) => view.y[picture]);
  add("score", (picture) => view.score[picture]);
  if (view.concept) {
    add("concept", () => view.concept.phrase);
    add("concept_score", (picture) => view.concept.scores[picture]);
  }
  add("study", () => data.about.study);
  add("synthetic", () => data.about.synthetic);
  return columns;
}

function save() {
  const columns = csvColumns();
  const line = (values) => `${values.map(csvField).join(",")}\r\n`;
  const readers = [...columns.values()];
  const rows = selection.flatMap(([picture, own]) => own.map((caption) => line(readers.map((read) => read(picture, caption)))));
  const href = URL.createObjectURL(new Blob(["\ufeff", line([...columns.keys()]), rows.join("")], { type: "text/csv" }));
  element("a", { href, download: `${data.about.study}-selection.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function followAddress() {
  form.reset();
  for (const [name, value] of new URLSearchParams(location.hash.slice(1))) {
    const control = form.elements.namedItem(name);
    if (control && (!control.options || [...control.options].some((option) => option.value === value))) control.value = value;
  }
  update();
}

function followControls() {
  update();
  history.replaceState(null, "", `#${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`);
}

addControls();
followAddress();
addEventListener("hashchange", followAddress);
form.addEventListener("input", followControls);
form.addEventListener("submit", (event) => event.preventDefault());
byId("reset").addEventListener("click", () => {
  form.reset();
  followControls();
});
byId("save").addEventListener("click", save);
byId("more").addEventListener("click", showMore);
